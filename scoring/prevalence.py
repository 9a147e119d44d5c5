"""How many mentions a corpus really has, from a tagger's count and a random sample of gold.

This is prediction-powered inference (Angelopoulos et al. 2023), with the tagger's count weighted
by how well it predicts, and an interval that is widened for counts that are small or skewed.
"""

from typing import NamedTuple

import numpy as np

from scoring.scores import Floats

FEWEST_PASSAGES = 8
"""With fewer, too little is known of how they vary."""
_LEAST_JUMP = 0.5
"""How far one more error moves a count, at the least, going by the skew of those seen."""


class Sample(NamedTuple):
    """For each passage: its mentions in the gold, those that the tagger found, and its words."""

    gold: Floats
    found: Floats
    words: Floats


class Estimate(NamedTuple):
    """A number with its 95% interval."""

    value: float
    low: float
    high: float


def corrected_count(sample: Sample, tagged: float, words: float) -> Estimate | None:
    """Estimates the true number of mentions in texts of `words` words, from the `tagged` number.

    The sample is drawn from those texts, each passage with the same chance. Too few give None.
    """
    from scipy.special import stdtrit

    size, seen, unread = len(sample.words), sample.gold.sum(), words - sample.words.sum()
    if size and unread <= 0:
        return Estimate(seen, seen, seen)
    if size < FEWEST_PASSAGES or unread >= words:
        return None
    gold = _beyond_length(sample.gold, sample.words)
    predicted = _beyond_length(sample.found, sample.words)
    # One made-up passage on which the tagger is right steadies the weight for a rare label.
    weight = np.clip((gold @ predicted + 1) / (predicted @ predicted + 1), 0, 1)
    errors, scale = gold - weight * predicted, unread / sample.words.sum()
    missed = seen - weight * sample.found.sum()
    value = seen + max(0, weight * (tagged - sample.found.sum()) + scale * missed)
    # Errors are counts, so more of them would also vary more: a score interval, as for Poisson's.
    quantile, spread = stdtrit(size - 2, 0.975), errors @ errors
    skew = (errors**3).sum() / (spread + 1)
    # A label that most passages lack comes in bursts, and the largest may not have been drawn.
    unseen = np.mean(sample.gold == 0) ** 3 * (sample.gold @ sample.gold + 1) / (seen + 1)
    per_error = np.array([max(_LEAST_JUMP, -skew), max(_LEAST_JUMP, skew) + unseen])
    jumps = per_error * quantile**2 / 2 * scale
    variance = spread * size / (size - 2) * scale * (scale + 1)
    down, up = jumps + np.sqrt(jumps**2 + quantile**2 * variance)
    return Estimate(value, max(seen, value - down), value + up)


def scaled_count(sample: Sample, tagged: float, words: float) -> Estimate | None:
    """Returns the tagger's count times the gold's ratio to it, for a sample of texts' beginnings.

    What follows, such as a bibliography, has names at another rate, so words say nothing of it.
    """
    if not 0 < sample.found.sum() < tagged:
        return corrected_count(sample, tagged, words)
    return corrected_count(sample._replace(words=sample.found), tagged, tagged)


def _beyond_length(counts: Floats, words: Floats) -> Floats:
    """What is left of the counts once the passages' lengths are allowed for."""
    return np.asarray(counts - words * counts.sum() / words.sum())
