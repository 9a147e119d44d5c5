"""Which predicted spans are right. Spans are sorted, distinct rows of group, start and end."""

import numpy as np

from scoring.table import Flags, Ints, sort_keys

Pairs = tuple[Ints, Ints]
"""Row numbers in the gold and in the prediction."""


def pair_exact(gold: Ints, predicted: Ints, overlaps: Pairs | None = None) -> Pairs:
    """Pairs equal rows: spans with the same start and end, or the same names."""
    keys = sort_keys(np.concatenate([gold.T, predicted.T], axis=1).T)
    order = np.argsort(keys, kind="stable")  # Merges the two sorted halves.
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    return order[same], order[same + 1] - len(gold)


def pair_contained(gold: Ints, predicted: Ints, overlaps: Pairs | None = None) -> Pairs:
    """Pairs as many predictions as possible, each with a gold span that it lies inside."""
    g, p = overlaps or overlapping(gold, predicted)
    inside = (gold[:, 1][g] <= predicted[:, 1][p]) & (predicted[:, 2][p] <= gold[:, 2][g])
    return _one_to_one(g[inside], p[inside], len(gold), len(predicted))


def pair_partial(gold: Ints, predicted: Ints, overlaps: Pairs | None = None) -> Pairs:
    """Pairs as many predictions as possible, each with a gold span that it overlaps."""
    return _one_to_one(*overlaps or overlapping(gold, predicted), len(gold), len(predicted))


def overlapping(gold: Ints, predicted: Ints) -> Pairs:
    """Returns all pairs that share a character."""
    sides = [np.flatnonzero(is_span(rows)) for rows in (gold, predicted)]

    def offsets(column: int) -> Ints:
        """Returns that edge of both sides' spans, on one axis that runs through all groups."""
        gold_edges = (gold[:, 0] << 32) + gold[:, column]
        predicted_edges = (predicted[:, 0] << 32) + predicted[:, column]
        return np.concatenate([gold_edges[sides[0]], predicted_edges[sides[1]]])

    starts, ends = offsets(1), offsets(2)
    # In the order of their starts, a span overlaps those of the other side that start before it
    # ends. Counting each side along that order says which those are.
    order = np.argsort(starts, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    reach, size = np.searchsorted(starts[order], ends), len(sides[0])
    golds = np.concatenate([[0], (order < size).cumsum()])
    g1, p1 = _ranges(*(at[:size] - golds[at[:size]] for at in (place, reach)))
    p2, g2 = _ranges(golds[place[size:]], golds[reach[size:]])
    return sides[0][np.concatenate([g1, g2])], sides[1][np.concatenate([p1, p2])]


def is_span(rows: Ints) -> Flags:
    """Returns which rows are real spans. The others hold no character, and overlap nothing."""
    return (rows[:, 1] >= 0) & (rows[:, 1] < rows[:, 2])


def _ranges(low: Ints, high: Ints) -> Pairs:
    """Returns pairs of a row's number and each number from its `low` up to its `high`."""
    sizes = high - low
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return rows, np.arange(len(rows)) + (high - sizes.cumsum())[rows]


def _one_to_one(g: Ints, p: Ints, golds: int, predictions: int) -> Pairs:
    """Returns as many of the pairs as share no row. Only those with a rival need a search."""
    rivals = (np.bincount(g, minlength=golds)[g] > 1) | (
        np.bincount(p, minlength=predictions)[p] > 1
    )
    if not rivals.any():
        return g, p
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    edges = np.ones(rivals.sum(), dtype=np.int8), (g[rivals], p[rivals])
    partner = maximum_bipartite_matching(csr_array(edges, (golds, predictions)), "column")
    matched = np.flatnonzero(partner >= 0)
    return np.append(g[~rivals], matched), np.append(p[~rivals], partner[matched])
