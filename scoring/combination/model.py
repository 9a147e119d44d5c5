"""A regularised logistic model of whether a name is right, in which overlapping names compete.

A name's score is a weighted sum of its traits. Its odds of being right are exp(score), divided by
1 plus the same for each of its rivals, so an answer about one name also tells about its rivals.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from scoring.combination.features import Described, Trait
from scoring.scores import Floats, recall_share
from scoring.table import Flags, Ints
from tagwise.corpus.model import Mention


def joined(parts: Sequence[Described]) -> Described:
    """Returns the names of several texts as one table."""
    firsts = np.cumsum([0, *(len(part.names) for part in parts)])
    return Described(
        [name for part in parts for name in part.names],
        np.concatenate([part.traits for part in parts]),
        np.concatenate([part.rivals + first for part, first in zip(parts, firsts, strict=False)]),
    )


def chances(names: Described, weights: Floats) -> Floats:
    """Returns how likely each name is to be right."""
    scores, (own, other) = names.traits @ weights, names.rivals.T
    competition = np.bincount(own, _odds(scores[other]), len(scores))
    return np.asarray(expit(scores - np.log1p(competition)))


def fit(names: Described, rows: Ints, right: Flags, traits: Sequence[Trait]) -> Floats:
    """Returns the likeliest weights, given whether the names in these rows are right."""
    expected, doubt = np.array([(trait.expected, trait.doubt) for trait in traits], dtype=float).T
    place = np.full(len(names.traits), -1)
    place[rows] = np.arange(len(rows))
    pairs = names.rivals[place[names.rivals[:, 0]] >= 0]
    of, traits_of_names, rivals = place[pairs[:, 0]], names.traits[rows], names.traits[pairs[:, 1]]

    def cost(shift: Floats) -> tuple[float, Floats]:
        weights = expected + doubt * shift
        odds = _odds(rivals @ weights)
        total = 1 + np.bincount(of, odds, len(rows))
        log_odds = traits_of_names @ weights - np.log(total)
        error = expit(log_odds) - right
        slope = error @ traits_of_names - (odds * (error / total)[of]) @ rivals
        misfit = (np.logaddexp(0, log_odds) - right * log_odds).sum()
        return misfit + shift @ shift / 2, doubt * slope + shift

    best = minimize(cost, np.zeros(len(traits)), jac=True, method="L-BFGS-B", tol=1e-6)
    return np.asarray(expected + doubt * best.x)


def threshold(likely: Floats, beta: float, unfound: float = 0) -> float:
    """Returns the least chance that a name needs, for the highest expected F-score.

    `unfound` is the number of real names that no tagger found, as far as that is known.
    """
    ranked, share = np.sort(likely)[::-1], recall_share(beta)
    kept = np.arange(1, len(ranked) + 1)
    scores = ranked.cumsum() / (share * (ranked.sum() + unfound) + (1 - share) * kept)
    # One more name raises F as long as its chance is above this.
    return float(min(0.95, (1 - share) * scores.max(initial=0)))


def likeliest(names: Sequence[Mention], likely: Floats, wanted: Flags) -> tuple[Mention, ...]:
    """Returns the wanted names of one text, with their chances. Of rivals the likeliest stays."""
    taken, kept = bytearray(max((name.end for name in names), default=0)), []
    for row in sorted(np.flatnonzero(wanted).tolist(), key=lambda row: -likely[row]):
        start, end, label = names[row][:3]
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(Mention(start, end, label, confidence=round(float(likely[row]), 2)))
    return tuple(sorted(kept, key=lambda name: name.start))


def _odds(scores: Floats) -> Floats:
    return np.asarray(np.exp(scores.clip(max=40)))
