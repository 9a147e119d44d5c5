"""Groups of entries in an index that may be one name. The user decides whether they are."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from tagwise.corpus.links import canonical
from tagwise.names.facts import Facts
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.name_parts import NameParts, exclude_each_other, name_parts, with_sex
from tagwise.names.similar_spellings import sexes_of_given_names, similar_spellings
from tagwise.query.cache import get_or_compute

COLUMNS = ["group", "label", "name", "mentions", "reason"]
LARGEST_GROUP = 12
ON_THE_PAGE = 300
"""The page ranks the groups of so many of the most mentioned heads."""
_LEAST_CHANCE = 0.35
_SECOND_BEST = 0.6
"""A name is not offered where its chance is under this share of its best chance elsewhere."""
_SPELLINGS_CHECKED = 20


class Row(NamedTuple):
    """An entry in a group, with why and how likely it is the same as the group's head."""

    entry: IndexEntry
    reason: str
    chance: float


class Group(NamedTuple):
    """Its first row is its head, which has the most mentions."""

    rows: list[Row]

    @property
    def label(self) -> str:
        return self.rows[0].entry.label

    @property
    def usefulness(self) -> float:
        """About how many mentions more would stand under one heading with their kin."""
        sizes = [(row.entry.mentions, row.chance) for row in self.rows]
        joined = sum(mentions * chance for mentions, chance in sizes)
        return sum(
            mentions * chance * (1 - mentions / (joined + mentions * (1 - chance)))
            for mentions, chance in sizes
        )


def suggestions(
    index: NameIndex, most: int | None = None, label: str | None = None, words: str = ""
) -> list[Group]:
    """Returns the groups, the most useful first. No entry is in two, and none was refused.

    `label` and `words` keep those around the entries that have them.
    """

    def find() -> list[Group]:
        wanted = index.search(words).filter(pl.col("label") == label if label else pl.lit(True))
        groups = _Grouping(index).groups(wanted["entry"].to_numpy())
        return sorted(islice(groups, most), key=lambda group: -group.usefulness)

    key = "groups", most, label, words
    return get_or_compute(key, index.state, find, lambda groups: 2_000 * len(groups))


def suggestions_table(index: NameIndex) -> pd.DataFrame:
    rows = [
        (number, group.label, row.entry.name, row.entry.mentions, row.reason)
        for number, group in enumerate(suggestions(index), 1)
        for row in group.rows
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


class _Member(NamedTuple):
    entry: IndexEntry
    names: list[NameParts]
    identifiers: dict[str, str]


class _Grouping:
    """Each head in turn gathers the entries that are linked to it, or to one that it has."""

    def __init__(self, index: NameIndex) -> None:
        self._index, self._sexes = index, sexes_of_given_names(index)
        links = _links(index)
        self._reasons = links["reason"]
        self._from, self._to, self._chances = (
            links[c].to_numpy() for c in ("from", "to", "chance")
        )
        best = links.filter(pl.col("to") < pl.col("from")).group_by("from").agg(pl.max("chance"))
        self._best = np.zeros(len(index.entries))
        self._best[best["from"].to_numpy()] = best["chance"].to_numpy()
        entry = index.authority.entry
        self._refused = {
            frozenset([entry((label, one)), entry((label, other))])
            for label, one, other in index.study.entities.kept_apart()
        }
        self._taken: set[int] = set()

    def groups(self, wanted: NDArray[np.uint32]) -> Iterator[Group]:
        """Yields those whose head is one of the `wanted` entries, or is linked to one."""
        near = np.isin(self._from, wanted) | np.isin(self._to, wanted)
        for head in np.unique(self._from[near & (self._from < self._to)]).tolist():
            if head not in self._taken and len(rows := self._gather(head)) > 1:
                self._taken.update(row.entry.entry for row in rows)
                yield Group([rows[0], *sorted(rows[1:], key=lambda row: row.entry.entry)])

    def _gather(self, head: int) -> list[Row]:
        """The likeliest come first and, of about equally likely ones, the most mentioned."""
        rows: list[Row] = []
        members: list[_Member] = []
        waiting, seen = [(-1.0, head, 1.0, -1)], set[int]()
        while waiting and len(rows) < LARGEST_GROUP:
            _, number, chance, link = heappop(waiting)
            if number in seen:
                continue
            seen.add(number)
            member = self._member(number)
            if any(self._cannot_be_one(member, other) for other in members):
                continue
            members.append(member)
            rows.append(Row(member.entry, self._reason(link, head), chance))
            for link in self._links_of(number):
                other, step = int(self._to[link]), float(self._chances[link])
                is_free = other > head and other not in self._taken
                is_likely = (
                    chance * step >= _LEAST_CHANCE and step >= _SECOND_BEST * self._best[other]
                )
                if is_free and is_likely:
                    heappush(waiting, (-round(4 * chance * step), other, chance * step, link))
        return rows

    def _reason(self, link: int, head: int) -> str:
        if link < 0:
            return "most mentioned"
        to_head = (own for own in self._links_of(self._to[link]) if self._to[own] == head)
        if (direct := next(to_head, None)) is not None:
            return str(self._reasons[direct])
        return f"{self._reasons[link]}, beside {self._index.entry(int(self._from[link])).name}"

    def _links_of(self, number: int) -> range:
        return range(*np.searchsorted(self._from, np.array([number, number + 1], self._from.dtype)))

    def _member(self, number: int) -> _Member:
        entry = self._index.entry(number)
        names = dict.fromkeys([entry.name, *entry.spellings[:_SPELLINGS_CHECKED]])
        parts = [with_sex(name_parts(entry.label, name), self._sexes) for name in names]
        by_authority = Facts.of(entry.identifiers).by_authority
        return _Member(entry, parts, {key: canonical(id_) for key, id_ in by_authority.items()})

    def _cannot_be_one(self, one: _Member, other: _Member) -> bool:
        if frozenset([one.entry.key, other.entry.key]) in self._refused:
            return True
        shared = one.identifiers.keys() & other.identifiers.keys()
        if shared:
            return any(one.identifiers[key] != other.identifiers[key] for key in shared)
        return any(exclude_each_other(a, b) for a in one.names for b in other.names)


def _links(index: NameIndex) -> pl.DataFrame:
    """The best link `from` each entry `to` each other that it may be, both ways and in order."""
    entries = index.entries.lazy()
    spellings = entries.select("entry", "label", spelling="spellings").explode("spelling")
    spellings = spellings.group_by("label", "spelling").agg(pl.min("entry"))
    pairs = similar_spellings(index)
    for side, end in (("one", "from"), ("other", "to")):
        pairs = pairs.join(spellings.rename({"spelling": side, "entry": end}), ["label", side])
    pairs = pl.concat([pairs.select("from", "to", "reason", "chance"), _same_identifier(index)])
    pairs = pairs.filter(pl.col("from") != pl.col("to")).collect().lazy()
    both = pl.concat(
        [pairs, pairs.select(**{"from": "to", "to": "from"}, reason="reason", chance="chance")]
    )
    ordered = both.sort("from", "to", "chance", "reason", descending=[False, False, True, False])
    return ordered.unique(["from", "to"], keep="first", maintain_order=True).collect()


def _same_identifier(index: NameIndex) -> pl.LazyFrame:
    named = index.entries.filter(pl.col("identifier") != "").select("entry", "label", "identifier")
    named = named.with_columns(
        pl.Series("identifier", map(canonical, named["identifier"]), pl.String)
    )
    first = pl.min("entry").over("label", "identifier")
    return named.lazy().select(
        first.alias("from"), to="entry", reason=pl.lit("same identifier"), chance=pl.lit(0.99)
    )
