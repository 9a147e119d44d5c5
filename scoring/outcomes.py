"""The mentions behind the counts: one item for each right, wrong and missed name."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scoring.error_classes import CLASSES, CODES, Verdicts, judge
from scoring.matching import is_span, pair_exact
from scoring.modes import Mode, Pairing
from scoring.table import Flags, Ints, Items, MentionTable, sort_keys

OUTCOMES = {"tp": "Right", "fp": "Wrong", "fn": "Missed"}
NOTHING = "(nothing)"
"""Stands for the other side's label where the other side has no mention."""


class _Side(NamedTuple):
    """Columns with a row for each unit that a mode counts, in the gold or in the prediction."""

    mention: Ints
    """Counting on from the gold's mentions into the prediction's."""
    hit: Flags
    error: NDArray[np.int8]
    other: Ints
    """The label that it is held against, or -1."""


def itemise(gold: MentionTable, predicted: MentionTable, mode: Mode) -> pl.DataFrame:
    """Returns a row for each TP, FP and FN: the gold's mention for `fn`, and else the tagger's.

    Columns: `document`; `outcome`; `error`, its class, which under a lenient mode may be an error
    although it counts as right; `start`, `end`, `label` and `name`; and `other`, the label of the
    mention on the other side that it is held against.
    """
    gold, predicted = gold.within(gold), predicted.within(gold)
    if mode.pairing:
        golds, predictions = _by_place(gold, predicted, mode.pairing)
    else:
        golds, predictions = _by_name(gold, predicted)
    missed = ~golds.hit
    shown = np.concatenate([predictions.mention, golds.mention[missed]])

    def column(name: str) -> Ints:
        return np.concatenate([getattr(gold, name), getattr(predicted, name)]).take(shown)

    labels = pl.Series([NOTHING, *gold.labels])
    return pl.DataFrame(
        {
            "document": column("document"),
            "outcome": _named([~predictions.hit, np.full(missed.sum(), 2)], OUTCOMES),
            "error": _named([predictions.error, golds.error[missed]], CLASSES),
            "start": column("start").astype(np.int32),
            "end": column("end").astype(np.int32),
            "label": labels.gather(column("label") + 1),
            "name": pl.concat([gold.shown_names, predicted.shown_names]).gather(shown),
            "other": labels.gather(np.concatenate([predictions.other, golds.other[missed]]) + 1),
        }
    )


def _named(codes: list[NDArray[Any]], names: Collection[str]) -> pl.Series:
    known = pl.Series(list(names), dtype=pl.Enum(sorted(names)))
    return known.gather(np.concatenate(codes).astype(np.uint32))


def _by_place(gold: MentionTable, predicted: MentionTable, pairing: Pairing) -> list[_Side]:
    """Returns the gold's and the prediction's side, for a mode that pairs spans."""
    verdicts = judge(gold.places.rows, predicted.places.rows)
    hits = _hits(gold.spans.rows, predicted.spans.rows, pairing)

    def side(table: MentionTable, hit: Flags, judged: Verdicts, opposite: Verdicts) -> _Side:
        mention = _one_each(table.places, np.zeros_like(table.label))
        labels = np.append(opposite.rows[:, 3], -1)
        return _Side(mention, hit[table.spans.of[mention]], judged.error, labels[judged.against])

    golds, predictions = map(side, (gold, predicted), hits, verdicts, verdicts[::-1])
    predictions.mention[:] += len(gold.label)
    correct = predictions.error == CODES["correct"]  # These are shown in the gold's words.
    predictions.mention[correct] = golds.mention[verdicts[1].against[correct]]
    return [golds, predictions]


def _hits(gold: Ints, predicted: Ints, pairing: Pairing) -> list[Flags]:
    """Returns which spans of the gold, and which of the prediction, are paired.

    Of the largest pairings, that one is taken in which equal mentions go together, if there is one.
    """
    equal = _paired(gold, predicted, pair_exact)
    if pairing is pair_exact:
        return equal
    largest = _paired(gold, predicted, pairing)
    equal = [hit & is_span(rows) for hit, rows in zip(equal, (gold, predicted), strict=True)]
    among_rest = _paired(gold[~equal[0]], predicted[~equal[1]], pairing)
    for hit, rest in zip(equal, among_rest, strict=True):
        hit[~hit] = rest
    groups, short = np.unique(gold[:, 0], return_inverse=True)
    short = groups[np.bincount(short, largest[0]) > np.bincount(short, equal[0])]
    sides = zip((gold, predicted), largest, equal, strict=True)
    return [np.where(np.isin(rows[:, 0], short), most, hit) for rows, most, hit in sides]


def _paired(gold: Ints, predicted: Ints, pairing: Pairing) -> list[Flags]:
    sides = zip((gold, predicted), pairing(gold, predicted), strict=True)
    return [np.bincount(paired, minlength=len(rows)) > 0 for rows, paired in sides]


def _by_name(gold: MentionTable, predicted: MentionTable) -> list[_Side]:
    """Returns the gold's and the prediction's side, for the bag of names.

    A bag has no edges to get wrong. Each name stands at its first mention.
    """
    tables, hits = (gold, predicted), _paired(gold.names.rows, predicted.names.rows, pair_exact)
    group, name = np.concatenate([table.names.rows for table in tables]).T
    document, label = np.divmod(group, max(1, len(gold.labels)))
    _, word = np.unique(sort_keys(np.stack([document, name], axis=1)), return_inverse=True)
    hit, in_gold = np.concatenate(hits), np.arange(len(word)) < len(hits[0])
    sides = []
    for table, on_side, alone in ((gold, in_gold, "missed"), (predicted, ~in_gold, "spurious")):
        instead = np.full(len(word), -1)
        np.maximum.at(instead, word[~on_side & ~hit], label[~on_side & ~hit])
        other = np.where(hit, label, instead[word])[on_side]
        kinds = [CODES["correct"], CODES["wrong label"]]
        error = np.select([hit[on_side], other >= 0], kinds, CODES[alone]).astype(np.int8)
        sides.append(_Side(_one_each(table.names, -table.start), hit[on_side], error, other))
    sides[1].mention[:] += len(gold.label)
    return sides


def _one_each(items: Items, rank: Ints) -> Ints:
    """For each row, the last of its mentions that have the highest rank."""
    order = np.lexsort((rank, items.of))
    return np.asarray(order[np.bincount(items.of).cumsum() - 1])
