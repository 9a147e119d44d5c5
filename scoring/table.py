"""One layer's mentions in many documents, as columns, so that they are matched all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tagwise.corpus.columns import FARTHEST, ROW, PackedMentions
from tagwise.corpus.model import Span
from tagwise.corpus.regions import shared_regions

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Items(NamedTuple):
    """What a mode counts: sorted, distinct `rows` that start with the group, and `of`, the number
    of each mention's row."""

    rows: Ints
    of: Ints


@dataclass(frozen=True)
class MentionTable:
    """Make these with `tabulate`. `document` and `label` are places in `packed` and `labels`."""

    packed: Sequence[PackedMentions]
    labels: Sequence[str]
    number: Ints
    """Each mention's place among all that `packed` holds."""
    document: Ints
    label: Ints
    start: Ints
    end: Ints
    key: Ints
    fits: Flags

    @property
    def size(self) -> int:
        """The number of groups."""
        return len(self.packed) * len(self.labels)

    @cached_property
    def group(self) -> Ints:
        """One number for each pair of a document and a label. Only its members can match."""
        return self.document * len(self.labels) + self.label

    @cached_property
    def spans(self) -> Items:
        """Rows of group, start and end."""
        return distinct(self.group, self.start, self.end)

    @cached_property
    def places(self) -> Items:
        """Rows of document, start, end and label."""
        return distinct(self.document, self.start, self.end, self.label)

    @cached_property
    def names(self) -> Items:
        """Rows of group and name."""
        return distinct(self.group, self.key)

    @cached_property
    def span_counts(self) -> Ints:
        """The number of `spans` in each group."""
        return np.bincount(self.spans.rows[:, 0], minlength=self.size)

    @cached_property
    def name_counts(self) -> Ints:
        """The number of `names` in each group."""
        return np.bincount(self.names.rows[:, 0], minlength=self.size)

    @cached_property
    def shown_names(self) -> pl.Series:
        joined = b"".join(stored.names for stored in self.packed).decode()
        return pl.Series([joined]).str.split("\n").explode().gather(self.number)

    def only(self, chosen: Flags) -> "MentionTable":
        """Returns a table of the chosen mentions."""
        columns = ("number", "document", "label", "start", "end", "key", "fits")
        kept = {name: getattr(self, name)[chosen] for name in columns if not chosen.all()}
        return replace(self, **kept) if kept else self

    def within(self, other: "MentionTable") -> "MentionTable":
        """Returns the mentions that start in the other table's regions, or nowhere."""
        regions = [stored.regions for stored in other.packed]
        return self if regions.count(None) == len(regions) else self.only(self.starts_in(regions))

    def narrowed(self, regions: Sequence[Sequence[Span] | None]) -> "MentionTable":
        """Returns the table as if its layer covered no more than these regions of each document."""
        packed = [
            stored._replace(regions=shared_regions(stored.regions, parts))
            for stored, parts in zip(self.packed, regions, strict=True)
        ]
        return replace(self.only(self.starts_in(regions)), packed=packed)

    def starts_in(self, regions: Sequence[Sequence[Span] | None]) -> Flags:
        """Returns which mentions start in their document's regions, or nowhere. None is all."""
        listed = [
            (number, *span)
            for number, stored in enumerate(regions)
            for span in ([(0, FARTHEST + 1)] if stored is None else stored)
        ]
        rows = np.array(sorted([(-1, 0, 0), *listed]), np.int64)
        starts, ends = ((rows[:, 0] << 32) + rows[:, i].clip(0, FARTHEST + 1) for i in (1, 2))
        at = (self.document << 32) + self.start.clip(0)
        reach = np.maximum.accumulate(ends)[np.searchsorted(starts, at, "right") - 1]
        return np.asarray((self.start < 0) | (at < reach))


def tabulate(*layers: Sequence[PackedMentions]) -> list[MentionTable]:
    """Returns a table for each layer of the same documents, with the labels numbered alike."""
    labels = sorted({label for layer in layers for stored in layer for label in stored.labels})
    codes = {label: code for code, label in enumerate(labels)}

    def table(layer: Sequence[PackedMentions]) -> MentionTable:
        rows = np.frombuffer(b"".join(stored.rows for stored in layer), ROW)
        sizes = np.array([len(stored.rows) for stored in layer], np.int64) // ROW.itemsize
        document = np.repeat(np.arange(len(layer)), sizes)
        firsts = np.cumsum([0, *(len(stored.labels) for stored in layer)])
        known = np.array([codes[label] for stored in layer for label in stored.labels], np.int64)
        start, end, key = (rows[name].astype(np.int64) for name in ("start", "end", "key"))
        label, number = known[firsts[document] + rows["label"]], np.arange(len(rows))
        return MentionTable(layer, labels, number, document, label, start, end, key, rows["fits"])

    return list(map(table, layers))


def by_group(table: MentionTable, columns: dict[str, NDArray[Any]]) -> pl.DataFrame:
    """Returns `document`, `label` and these counts by group, without the rows of zeros."""
    rows = np.flatnonzero(np.any(list(columns.values()), axis=0))
    document, label = np.divmod(rows, len(table.labels) or 1)
    labels = pl.Series(table.labels, dtype=pl.String).gather(label)
    counts = {name: values[rows].astype(np.int32) for name, values in columns.items()}
    return pl.DataFrame({"document": document, "label": labels, **counts})


def sort_keys(rows: Ints) -> Ints:
    """Returns one number for each row that sorts as the row does, and many times faster."""
    keys, size = np.zeros(len(rows), np.int64), 1
    for column in rows.T if len(rows) else ():
        low = column.min()
        width = int(column.max() - low) + 1
        if size * width >= 2**63:
            keys, column = (np.unique(part, return_inverse=True)[1] for part in (keys, column))
            low, width, size = 0, len(rows), len(rows)
        keys *= width
        keys += column - low
        size *= width
    return keys


def distinct(*columns: Ints) -> Items:
    """Returns the distinct rows of these columns."""
    rows = np.stack(columns).T
    keys = sort_keys(rows)
    order = np.argsort(keys)
    new = np.diff(keys[order], prepend=-1) > 0
    of = np.empty(len(keys), np.int64)
    of[order] = new.cumsum() - 1
    return Items(rows.T.take(order[new], axis=1).T, of)
