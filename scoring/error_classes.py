"""Puts each gold and predicted mention of a document in exactly one class."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from scoring.matching import overlapping, pair_exact
from scoring.table import Ints, sort_keys, tabulate
from tagwise import palette
from tagwise.corpus.columns import pack
from tagwise.corpus.model import Annotation, Mention

CLASSES = {
    "correct": "Correct",
    "wrong label": "Wrong label",
    "too long": "Too long",
    "too short": "Too short",
    "shifted": "Shifted",
    "split": "Split",
    "merged": "Merged",
    "both wrong": "Wrong label and edges",
    "missed": "Missed altogether",
    "spurious": "Not in the gold",
}
CLASS_MEANINGS = {
    "correct": "The same words and the same label as in the gold.",
    "wrong label": "The same words as in the gold, with another label.",
    "too long": "The right label, but with more than the gold's name.",
    "too short": "The right label, but only a part of the gold's name.",
    "shifted": "The right label, but it leaves out one end of the name and runs past the other.",
    "split": "One name in the gold, cut into several.",
    "merged": "Several names in the gold, taken as one.",
    "both wrong": "It overlaps a name in the gold, but neither its label nor its edges are right.",
    "missed": "A name in the gold for which the tagger has nothing.",
    "spurious": "A name from the tagger for which the gold has nothing (spurious).",
}
CLASS_COLOURS = {
    "correct": palette.GREEN,
    "wrong label": palette.PINK,
    "too long": palette.BLUE,
    "too short": palette.SKY,
    "shifted": "#44aa99",
    "split": "#8e6bbf",
    "merged": palette.YELLOW,
    "both wrong": "#a0764b",
    "missed": palette.ORANGE,
    "spurious": palette.RED,
}
WRONG_SPAN = ("too long", "too short", "shifted", "split", "merged")

Key = tuple[int, int, str]
"""A start, an end and a label. Mentions with the same key count once."""
CODES = {name: code for code, name in enumerate(CLASSES)}


class Verdicts:
    """For each row of one side, its class among `CODES`, and the row on the other side that it is
    held against, or -1."""

    def __init__(self, rows: Ints, alone: str) -> None:
        self.rows = rows
        self.error = np.full(len(rows), CODES[alone], np.int8)
        self.against = np.full(len(rows), -1)

    def settle(self, error: int | Ints, rows: Ints, others: Ints) -> None:
        """Gives rows their class. A row keeps the first verdict that it gets."""
        distinct, first = np.unique(rows, return_index=True)
        first = first[self.against[distinct] < 0]
        self.error[rows[first]] = np.broadcast_to(error, rows.shape)[first]
        self.against[rows[first]] = others[first]


def classify(
    gold: Sequence[Mention], predicted: Sequence[Mention]
) -> tuple[dict[Mention, str], dict[Mention, str]]:
    """Returns the class of each gold and of each predicted mention, under exact matching.

    Mentions that differ only in their claimed text, confidence or link are all there, with the same
    class. Count them once, by `mention.key`.
    """
    tables = tabulate(*([pack("", Annotation(tuple(side)))] for side in (gold, predicted)))
    verdicts, names = judge(*(table.places.rows for table in tables)), list(CLASSES)
    on_gold, on_predicted = (
        dict(zip(side, [names[code] for code in v.error[t.places.of]], strict=True))
        for side, t, v in zip((gold, predicted), tables, verdicts, strict=True)
    )
    return on_gold, on_predicted


def judge(gold: Ints, predicted: Ints) -> tuple[Verdicts, Verdicts]:
    """Returns the verdicts on both sides, which are rows as in `MentionTable.places`.

    The closest likeness decides. A mention that is settled by the same span, whether with the right
    label or not, explains no other mention.
    """
    on_gold, on_predicted = Verdicts(gold, "missed"), Verdicts(predicted, "spurious")

    def settle(error: int | Ints, g: Ints, p: Ints) -> None:
        on_gold.settle(error, g, p)
        on_predicted.settle(error, p, g)

    def unsettled(g: Ints, p: Ints) -> tuple[Ints, Ints]:
        both = (on_gold.against[g] < 0) & (on_predicted.against[p] < 0)
        return g[both], p[both]

    settle(CODES["correct"], *pair_exact(gold, predicted))
    g, p = unsettled(*overlapping(gold, predicted))
    distance = np.abs(gold[g, 1] - predicted[p, 1]) + np.abs(gold[g, 2] - predicted[p, 2])
    closest_first = np.argsort(sort_keys(np.stack([distance, g, p], axis=1)))
    g, p, same_span = g[closest_first], p[closest_first], distance[closest_first] == 0
    settle(CODES["wrong label"], g[same_span], p[same_span])
    g, p = unsettled(g, p)
    _one_for_several(CODES["merged"], on_predicted, on_gold, p, g)
    _one_for_several(CODES["split"], on_gold, on_predicted, g, p)
    alike = gold[g, 3] == predicted[p, 3]
    settle(_edges(gold[g[alike]], predicted[p[alike]]), g[alike], p[alike])
    settle(CODES["both wrong"], *unsettled(g, p))
    return on_gold, on_predicted


def _one_for_several(error: int, wholes: Verdicts, parts: Verdicts, w: Ints, p: Ints) -> None:
    """Settles each mention that spans several side by side, of which at least one has its label.

    `w` and `p` are the rows of wholes and parts that overlap, pair by pair. A whole that comes
    earlier has the first pick of the parts.
    """
    free = (wholes.against[w] < 0) & (parts.against[p] < 0)
    _, first, of, sizes = np.unique_all(w)
    _, start, end, label = parts.rows[p].T
    alike = label == wholes.rows[w, 3]
    order = np.lexsort((p, ~alike, -end, start, first[of]))
    order = order[(free & (sizes[of] > 1) & np.isin(w, w[alike]))[order]]
    pairs = zip(*(column[order].tolist() for column in (w, p, start, end, alike)), strict=True)
    whole_of: dict[int, int] = {}
    part_of: dict[int, int] = {}
    for whole, near in groupby(pairs, itemgetter(0)):
        side_by_side, with_label, reached = [], [], 0
        for _, part, begins, ends, same in near:
            if begins >= reached and part not in whole_of:
                side_by_side.append(part)
                if same:
                    with_label.append(part)
                reached = ends
        if len(side_by_side) > 1 and with_label:
            part_of[whole] = with_label[0]
            whole_of.update(dict.fromkeys(side_by_side, whole))
    for side, against in ((wholes, part_of), (parts, whole_of)):
        side.settle(error, np.fromiter(against, np.int64), np.fromiter(against.values(), np.int64))


def _edges(gold: Ints, predicted: Ints) -> Ints:
    """Returns for each pair of rows whether the prediction is too long, too short or shifted."""
    before, after = gold[:, 1] - predicted[:, 1], predicted[:, 2] - gold[:, 2]
    kinds = [(before >= 0) & (after >= 0), (before <= 0) & (after <= 0)]
    return np.select(kinds, [CODES["too long"], CODES["too short"]], CODES["shifted"])
