"""All names that some tagger found, in strata, each stratum in a lasting random order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from scoring.matching import is_span, overlapping
from scoring.scores import Floats
from scoring.shape import shape
from scoring.table import Flags, Ints, distinct, sort_keys, tabulate
from tagwise.corpus.columns import name_key, pack
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation

ESTIMATED_MODES = ("exact", "partial", "bag")
_OFTEN = 0.03
"""A name gets strata of its own if it makes up this share of the unanimous or the other names."""


class PooledName(NamedTuple):
    """A name that at least one tagger found."""

    document: str
    start: int
    end: int
    label: str


class Stratum(NamedTuple):
    """Candidates that are about equally likely to be right."""

    label: str
    found_by: tuple[bool, ...]
    """For each of the pool's taggers."""
    other_extent: bool
    """Whether an overlapping candidate has the same label."""
    other_label: bool
    """Whether one has another label."""
    outvoted: bool
    """Whether more taggers found one of those."""
    inside: bool
    """Whether they are part of a longer one."""
    odd: bool
    """Whether their `Shape` is odd. False where all taggers agree, as it says little there."""
    name: int
    """The `name_key` of the words that all of them have, or 0 if they have various."""


class Shares(NamedTuple):
    """What each candidate adds, if it is right, to each system's right and missed names.

    Several candidates can stand for one name: overlapping ones in `partial`, and repeated ones in
    `bag`. They share its weight of one.
    """

    weights: Floats
    """A row a candidate: a column a system for the right names, then one for the missed."""
    sums: Floats
    """The same by stratum."""
    found: Floats
    """How many names each system found."""
    same_as: Ints
    """For each candidate, the first that stands for the same name."""


@dataclass(frozen=True, slots=True)
class Pool:
    systems: tuple[str, ...]
    candidates: list[PooledName]
    rows: dict[PooledName, int]
    strata: list[Stratum]
    stratum_of: Ints
    shares: dict[str, Shares]
    """By mode."""
    labels: tuple[str, ...]
    """Those that are scored."""

    def votes_of(self, members: Sequence[str]) -> "Pool":
        """Returns the same pool, with as its systems 'at least 1', 'at least 2', ... of these."""
        columns = [self.systems.index(member) for member in members]
        votes = self.shares["exact"].weights[:, columns].sum(axis=1, keepdims=True)
        needed = np.arange(1, len(members) + 1)
        table = (votes >= needed).astype(np.float64)
        shares = {
            mode: _shares(table, old.same_as, self.stratum_of, mode, np.zeros(len(members)))
            for mode, old in self.shares.items()
        }
        return replace(self, systems=tuple(map(str, needed)), shares=shares)

    def queues(self, seed: int, batch_of: Mapping[str, int]) -> list[list[list[int]]]:
        """Returns, for each stratum and each batch of documents, its rows in the order of asking.

        A candidate's place follows from the seed and the candidate alone, so it stays the same when
        strata split, merge or grow.
        """
        salt, batches = seed.to_bytes(8), max(batch_of.values(), default=0) + 1
        lots = [blake2b(ascii(tuple(c)).encode(), salt=salt).digest()[:8] for c in self.candidates]
        queues: list[list[list[int]]] = [[[] for _ in range(batches)] for _ in self.strata]
        strata = self.stratum_of.tolist()
        for row in sorted(range(len(lots)), key=lots.__getitem__):
            queues[strata[row]][batch_of.get(self.candidates[row].document, 0)].append(row)
        return queues


def build_pool(
    documents: Iterable[Annotated],
    systems: Sequence[str],
    taggers: Sequence[str],
    labels: Collection[str],
    apart: Collection[int] = (),
    derived: Collection[str] = (),
) -> Pool:
    """Returns the names that `systems` found, in strata by which of `taggers` found them.

    Words that come up often are set apart, as are those with a `name_key` in `apart`: one answer
    says much about the same words elsewhere, so they need not be asked about over and over.

    Taggers that are `derived` from the others only split strata, so that every answer still counts.
    """
    batch, layers = list(documents), list(dict.fromkeys([*systems, *taggers]))
    known, spans, in_layer, nowhere = _spans(batch, layers)
    found_by = in_layer[:, [layers.index(name) for name in taggers]]
    votes = found_by[:, [name not in derived for name in taggers]]
    traits = np.column_stack([spans[:, 3], found_by, _rivalry(spans, votes.sum(axis=1))])
    wanted = np.array([label in labels for label in known], dtype=bool)
    chosen = wanted[spans[:, 3]] & in_layer[:, : len(systems)].any(axis=1)
    spans, traits, table = spans[chosen], traits[chosen], in_layer[chosen, : len(systems)]
    places = list(zip(*spans.T.tolist(), strict=True))
    candidates = [PooledName(batch[d][0].id, start, end, known[n]) for d, start, end, n in places]
    names = np.array([name_key(batch[d][0].text[a:b]) for d, a, b, _ in places], np.int64)
    unanimous = votes[chosen].all(axis=1)
    often = np.isin(names, [*apart, *_repeated(names, unanimous)])
    odd = ~unanimous
    odd[odd] = [shape(batch[d][0].text, a, b).odd for d, a, b, _ in spans[odd].tolist()]
    traits = np.column_stack([traits, odd, np.unique(names * often, return_inverse=True)[1]])
    firsts, stratum_of = np.unique(_first_alike(traits), return_inverse=True)
    flags = traits[firsts, 1:-1].astype(bool).tolist()
    strata = [
        Stratum._make([known[label], tuple(row[: len(taggers)]), *row[len(taggers) :], name])
        for label, row, name in zip(
            traits[firsts, 0].tolist(), flags, (names * often)[firsts].tolist(), strict=True
        )
    ]
    same_as = {
        "exact": np.arange(len(spans)),
        "partial": _first_alike(_chains(spans)[:, None]),
        "bag": _first_alike(np.column_stack([spans[:, 0], spans[:, 3], names])),
    }
    unplaced = nowhere[: len(systems), wanted].sum(axis=1)
    shares = {
        mode: _shares(table.astype(np.float64), groups, stratum_of, mode, unplaced)
        for mode, groups in same_as.items()
    }
    rows = {candidate: row for row, candidate in enumerate(candidates)}
    return Pool(tuple(systems), candidates, rows, strata, stratum_of, shares, tuple(labels))


def _spans(batch: list[Annotated], layers: list[str]) -> tuple[list[str], Ints, Flags, Floats]:
    """The labels; rows of document, start, end and label; which layers have each row; and by layer
    and label, how many names stand nowhere in their text."""
    texts = [document.text for document, _ in batch]
    annotations = ([by_layer.get(name, Annotation()) for _, by_layer in batch] for name in layers)
    tables = tabulate(*(list(map(pack, texts, layer)) for layer in annotations))
    labels = list(tables[0].labels)
    lengths, placed = np.array(list(map(len, texts))), []
    nowhere = np.zeros((len(layers), len(labels)))
    for number, table in enumerate(tables):
        rows = table.places.rows
        inside = is_span(rows) & (rows[:, 2] <= lengths[rows[:, 0]])
        placed.append(rows[inside])
        nowhere[number] = np.bincount(rows[~inside, 3], minlength=len(labels))
    spans, row_of = distinct(*np.concatenate(placed).T)
    in_layer = np.zeros((len(spans), len(layers)), dtype=bool)
    in_layer[row_of, np.repeat(np.arange(len(layers)), list(map(len, placed)))] = True
    return labels, spans, in_layer, nowhere


def _repeated(names: Ints, unanimous: Flags) -> list[int]:
    """Returns the names that a hundred questions would be likely to meet twice."""
    return [key for group in (names[unanimous], names[~unanimous]) for key in _frequent(group)]


def _frequent(names: Ints) -> list[int]:
    """Returns the frequent names. Where those are most, the frequent ones among the rest too."""
    keys, times = np.unique(names, return_counts=True)
    frequent = keys[times >= max(3, _OFTEN * len(names))]
    rest = names[~np.isin(names, frequent)]
    return [*frequent.tolist(), *(_frequent(rest) if 2 * len(rest) < len(names) else [])]


def _rivalry(spans: Ints, votes: Ints) -> Flags:
    """Returns columns for the four fields of `Stratum` that describe rivals."""
    row, other = overlapping(spans, spans)
    rivals = (row != other) & (votes[row] > 0) & (votes[other] > 0)
    alike = spans[row, 3] == spans[other, 3]
    before, after = spans[row, 1] - spans[other, 1], spans[other, 2] - spans[row, 2]
    inside = (before >= 0) & (after >= 0) & (before + after > 0)
    kinds = alike, ~alike, votes[row] < votes[other], inside
    return np.column_stack([np.bincount(row, rivals & kind, len(spans)) > 0 for kind in kinds])


def _chains(spans: Ints) -> Ints:
    """Numbers the spans. Those with one label share a number if overlaps connect them."""
    document, start, end, label = spans.T
    group = sort_keys(np.column_stack([document, label])) << 32
    order = np.argsort(group, kind="stable")
    reach = np.maximum.accumulate((group + end)[order])
    begins = (group + start)[order] >= np.roll(reach, 1)
    return np.asarray(begins.cumsum()[np.argsort(order)])


def _first_alike(rows: Ints) -> Ints:
    """For each row, the number of the first that equals it."""
    _, first, key_of = np.unique(sort_keys(rows), return_index=True, return_inverse=True)
    return np.asarray(first[key_of])


def _shares(table: Floats, same_as: Ints, strata: Ints, mode: str, nowhere: Floats) -> Shares:
    """Returns the `Shares` for a table of candidates by systems, with 1 where one found it.

    `nowhere` is each system's number of names that have no place in their text.
    """
    alike = sums_by(table, same_as, len(table))[same_as]
    right, missed = table / alike.clip(min=1), (alike == 0) / np.bincount(same_as)[same_as, None]
    weights = np.hstack([right, missed])
    predicted = (right if mode == "bag" else table).sum(axis=0) + nowhere
    return Shares(weights, sums_by(weights, strata, strata.max(initial=-1) + 1), predicted, same_as)


def sums_by(table: Floats, group: Ints, size: int) -> Floats:
    """Adds up the rows of each group. There are at least `size` groups."""
    return np.stack([np.bincount(group, column, size) for column in table.T], axis=1).astype(float)
