"""Estimates how many real names no tagger has.

Each is counted once, in one of two ways. A name that some candidate overlaps is a near miss, and
comes up in the answers about those candidates. Any other comes up in the questions about words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.scores import Floats
from scoring.spot_check.pool import Pool, PooledName
from scoring.spot_check.unmarked import UnmarkedWords
from tagwise.corpus.model import Mention, squeeze

_HEAVY_TAILS = 1.2
"""A bootstrap of a few very unequal values is too narrow, so it is stretched by this power."""
_BORROWED = 2.0
"""How many answers' worth a kind of candidate takes from all kinds together."""
_WORTH = 0.5
"""What an answer counts for in the intervals, since a kind's strata are asked about unevenly."""


class Found(NamedTuple):
    """What one answer adds to the names that no tagger has."""

    share: float
    label: str


class MissedNames:
    """Weighs the names that answers give, under one mode."""

    def __init__(self, pool: Pool, words: UnmarkedWords, mode: str) -> None:
        self._pool, self._words, self._mode = pool, words, mode

    def near(self, candidate: PooledName, name: Mention) -> Found:
        """Returns a candidate's share in the name that it should have been."""
        rivals = self._overlapping(candidate.document, name)
        return Found(self._worth(candidate.document, name) / max(1, len(rivals)), name.label)

    def unmarked(self, word: PooledName, name: Mention) -> Found:
        """Returns a word's share in its name, as much of it as it has of the name's weight."""
        weigh = self._words.weight
        if self._overlapping(word.document, name):
            return Found(0, name.label)
        share = weigh(*word[:3]) / max(weigh(word.document, name.start, name.end), weigh(*word[:3]))
        return Found(share * self._worth(word.document, name), name.label)

    def _overlapping(self, document: str, name: Mention) -> list[PooledName]:
        return [
            c for c in self._words.candidates[document] if c.start < name.end and name.start < c.end
        ]

    def _worth(self, document: str, name: Mention) -> float:
        """Nothing, if it is not scored or a candidate stands for it. A bag has a name once."""
        if name.label and name.label not in self._pool.labels:
            return 0
        if self._mode == "bag":
            text = self._words.texts[document]
            words = text[name.start : name.end]
            others = (c for c in self._words.candidates[document] if c.label == name.label)
            if any(squeeze(text[c.start : c.end]) == squeeze(words) for c in others):
                return 0
            return 1 / max(1, text.count(words))
        if self._mode == "partial":
            return float(all(c.label != name.label for c in self._overlapping(document, name)))
        return float(PooledName(document, *name.key) not in self._pool.rows)


def near_miss_draws(
    shares: Sequence[float],
    kinds: Sequence[int],
    wrong_left: Floats,
    random: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Returns the expected share of a near miss in a wrong candidate of each kind, and draws of it.

    `shares` are those of the wrong candidates that were asked about. `wrong_left` has a row a draw
    and a column a kind.
    """
    count = wrong_left.shape[1]
    asked, total = np.bincount(kinds, minlength=count), np.bincount(kinds, shares, count)
    overall = (total.sum() + 0.25) / (asked.sum() + 1)
    hits, misses = total + _BORROWED * overall, asked - total + _BORROWED * (1 - overall)
    return hits / (hits + misses), random.beta(_WORTH * hits, _WORTH * misses, wrong_left.shape)


def unmarked_draws(
    shares: Floats, weights: Floats, weight_left: float, count: int, random: np.random.Generator
) -> tuple[float, Floats]:
    """Returns how many names the unmarked words hold, and `count` draws of that.

    The words that were asked about have these `shares` and `weights`. Their shares count as they
    are, and their mean per weight stands for the words left (Hansen and Hurwitz). The draws are a
    Bayesian bootstrap. Every other one has one more name than came up, as a Poisson count's exact
    interval has at its high end.
    """
    per_weight = shares / weights
    unseen = 1 / np.median(weights)
    times = random.exponential(size=(count, len(shares) + 1))
    times[::2, -1] = 0
    rates = times @ np.append(per_weight, unseen) / times.sum(axis=1)
    if rate := per_weight.mean():
        rates = rate * (rates / rate) ** _HEAVY_TAILS
    return shares.sum() + weight_left * rate, shares.sum() + weight_left * rates
