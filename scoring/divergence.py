"""How far taggers differ, with no gold needed (Daza & Fokkens, section 4)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.table import MentionTable, distinct
from tagwise.corpus.model import UNPLACED, Mention

LEVELS = ("FULL", "HIGH", "MED", "WEAK", "LOW")
"""The paper's levels of agreement on a name, from the highest."""


class SpanSupport(NamedTuple):
    """A span and label that at least one tagger gave."""

    start: int
    end: int
    label: str
    voters: tuple[str, ...]
    level: str


def frequencies(tables: Sequence[MentionTable]) -> dict[str, NDArray[Any]]:
    """Returns for each group: each table's count of names, numbered from '0', then `candidates`
    (names that any of them gave) and `disputed` (those that not all gave)."""
    group, start, end, key = (
        np.concatenate([getattr(table, name) for table in tables])
        for name in ("group", "start", "end", "key")
    )
    unplaced = (start == UNPLACED) & (end == UNPLACED)  # These are told apart by their names.
    end[unplaced] = end.max(initial=0) + 1 + np.unique(key[unplaced], return_inverse=True)[1]
    rows, row_of = distinct(group, start, end)
    gave = np.zeros((len(tables), len(rows)), dtype=bool)
    gave[np.repeat(np.arange(len(tables)), [len(table.key) for table in tables]), row_of] = True
    columns: dict[str, Any] = {str(number): flags for number, flags in enumerate(gave)}
    columns |= {"candidates": gave.any(axis=0), "disputed": ~gave.all(axis=0)}
    return {name: np.bincount(rows[:, 0], flags, tables[0].size) for name, flags in columns.items()}


def divergence(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Returns the sample standard deviation along the last axis. One tagger alone has none."""
    if counts.shape[-1] < 2:
        return np.full(counts.shape[:-1], np.nan)
    return np.asarray(counts.std(axis=-1, ddof=1))


def candidates(layers: Mapping[str, Sequence[Mention]]) -> list[SpanSupport]:
    """Returns one document's distinct mentions in text order, with the layers that gave each."""
    voters: dict[tuple[int, int, str], list[str]] = defaultdict(list)
    for name, mentions in layers.items():
        for key in {mention.key for mention in mentions}:
            voters[key].append(name)
    return [
        SpanSupport(*key, tuple(names), level(len(names), len(layers)))
        for key, names in sorted(voters.items())
    ]


def level(votes: int, taggers: int) -> str:
    """Returns a name's level of agreement: one lower for each tagger that did not find it.

    A lone vote is the lowest.
    """
    lowest = len(LEVELS) - 1
    return LEVELS[lowest if votes == 1 < taggers else min(taggers - votes, lowest)]
