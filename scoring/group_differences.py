"""A score in a group of documents: how exact it is, and whether groups differ by more than chance.

Names in one document are right or wrong together, so documents are the unit throughout.
"""

import numpy as np

from scoring.prevalence import Estimate
from scoring.scores import Floats, recall_share
from scoring.table import Ints

_SHUFFLES = 999


def ratio_interval(right: Floats, total: Floats) -> Estimate:
    """Returns the summed `right` in percent of the summed `total`, with Wilson's 95% interval.

    Both are by document. The more the documents differ, the fewer names they are worth.
    """
    from scipy.special import stdtrit

    documents, names = int(np.count_nonzero(total)), total.sum()
    share = right.sum() / (names or 1)
    if documents < 2:
        return Estimate(100 * share, 0, 100)
    variance = ((right - share * total) ** 2).sum() * documents / (documents - 1) / names**2
    worth = min(names, share * (1 - share) / variance) if variance > 1e-12 else names
    pull = stdtrit(documents - 1, 0.975) ** 2 / worth
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = 100 * (share + pull / 2 + np.array([-half, half])) / (1 + pull)
    return Estimate(100 * share, max(0, low), min(100, high))


def score_intervals(counts: Floats, beta: float) -> dict[str, float]:
    """Returns the `_low` and `_high` end of each measure, from TP, FP and FN by document."""
    tp, fp, fn = counts.T
    ends: dict[str, float] = {}
    for measure, share in {"precision": 0, "recall": 1, "f": recall_share(beta)}.items():
        _, low, high = ratio_interval(tp, tp + share * fn + (1 - share) * fp)
        ends |= {f"{measure}_low": low, f"{measure}_high": high}
    return ends


def chance_of_difference(right: Floats, total: Floats, groups: Ints) -> float:
    """Returns how often shuffled groups differ as much in `right` over `total` (a p-value)."""
    right, groups, total = right[total > 0], groups[total > 0], total[total > 0]
    if len(set(groups)) < 2:
        return 1.0
    surplus, random = right - total * right.sum() / total.sum(), np.random.default_rng(0)

    def spread(grouping: Ints) -> float:
        return float(
            (np.bincount(grouping, surplus) ** 2 / np.bincount(grouping, total).clip(1e-9)).sum()
        )

    seen = spread(groups) - 1e-9
    as_large = sum(spread(random.permutation(groups)) >= seen for _ in range(_SHUFFLES))
    return (as_large + 1) / (_SHUFFLES + 1)
