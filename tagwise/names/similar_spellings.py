"""Pairs of spellings in a layer that may be one name. No merge changes them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tagwise.names.headings import SPELLING
from tagwise.names.index import LONE_INITIAL, NameIndex
from tagwise.names.likeness import SAME, Likeness, similar_words
from tagwise.names.name_parts import (
    NameParts,
    exclude_each_other,
    learn_sexes,
    name_parts,
    with_sex,
)
from tagwise.query.cache import get_or_compute
from tagwise.query.results import stored_summary, summarise_in_parts

MOST_SPELLINGS = 100_000
"""Of each label, so many of the most mentioned are compared."""
_COMPARED = 6
"""A name is compared with so many of the commonest that share its surname, or its initial too."""
_COMPANY = 100
"""So many of the commonest spellings show what company a name keeps."""
_LEAST_CHANCE = 0.25
_AT_ONCE = 20_000
"""Rows of company that are worked on together, to bound the memory."""
_PAIRS = {"label": str, "one": int, "other": int, "reason": str, "chance": float, "shorter": bool}

_Pair = tuple[int, int, Likeness]
"""The places of a commoner and of a rarer spelling."""
_GIVEN_NAME = Likeness("with or without the surname", 0.4, is_shorter_form=True)


def similar_spellings(index: NameIndex) -> pl.LazyFrame:
    """Returns `label`, the spellings `one` and `other`, the `reason` and a rough `chance`."""
    return stored_summary(index.study, "similar", index.mentions_state, lambda: _pairs(index))


def sexes_of_given_names(index: NameIndex) -> dict[str, str]:
    def learn() -> dict[str, str]:
        people = index.spelled_mentions().filter(label="PER").select("spelling").unique()
        titled = people.filter(pl.col("spelling").str.contains(r"\S+\s+\S+\s+\S")).sort("spelling")
        names = titled.head(MOST_SPELLINGS).collect()["spelling"]
        return learn_sexes(name_parts("PER", name) for name in names)

    return get_or_compute("sexes", index.mentions_state, learn, lambda sexes: 150 * len(sexes))


def _pairs(index: NameIndex) -> pl.DataFrame:
    mentions = index.spelled_mentions().filter(~pl.col("spelling").str.contains(LONE_INITIAL))
    counts = summarise_in_parts(mentions, "spelling", lambda part: part.group_by(SPELLING).len())
    ranked = counts.sort("len", *SPELLING, descending=[True, False, False])
    ranked = ranked.filter(pl.int_range(pl.len()).over("label") < MOST_SPELLINGS).with_row_index()
    rows = []
    for (label,), own in ranked.group_by("label", maintain_order=True):
        sexes, numbers = sexes_of_given_names(index), own["index"].to_list()
        names = [with_sex(name_parts(label, name), sexes) for name in own["spelling"]]
        for one, other, likeness in _Names(names, own["len"].to_list(), label == "PER").pairs():
            rows.append((label, numbers[one], numbers[other], *likeness))
    pairs = _in_company(pl.DataFrame(rows, _PAIRS, orient="row"), ranked, mentions)
    spellings = {side: ranked["spelling"].gather(pairs[side]) for side in ("one", "other")}
    return pairs.with_columns(**spellings).filter(pl.col("chance") >= _LEAST_CHANCE)


class _Names:
    """The names of one label, the most used first."""

    def __init__(self, names: Sequence[NameParts], uses: Sequence[int], are_people: bool) -> None:
        self._names, self._name_uses, self._are_people = names, uses, are_people
        self._families: dict[str, list[int]] = defaultdict(list)
        self._by_initial: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._uses, self._uses_of_initial = Counter[str](), Counter[tuple[str, str]]()
        self._named = Counter[str]()
        for place, name in enumerate(names):
            self._families[name.core].append(place)
            self._by_initial[_initial(name)].append(place)
            self._uses[name.core] += uses[place]
            if name.given:
                self._uses_of_initial[_initial(name)] += uses[place]
                self._named[name.core] += uses[place]

    def pairs(self) -> Iterator[_Pair]:
        cores = [core for core, _ in self._uses.most_common() if core]
        for core in cores:
            yield from self._between(core, core, SAME)
        for one, other, likeness in similar_words(cores, [self._uses[core] for core in cores]):
            yield from self._between(cores[one], cores[other], likeness)
        if self._are_people:
            yield from self._given_names()

    def _between(self, core: str, similar: str, likeness: Likeness) -> Iterator[_Pair]:
        """Each name with the `similar` core, beside the likeliest of those with the other."""
        for place in self._families[similar]:
            name = self._names[place]
            same_initial = self._by_initial.get((core, _initial(name)[1]), [])
            for other in dict.fromkeys(
                [*self._families[core][:_COMPARED], *same_initial[:_COMPARED]]
            ):
                if (other < place or core != similar) and (
                    alike := self._likeness(self._names[other], name, likeness)
                ):
                    yield min(other, place), max(other, place), alike

    def _likeness(self, one: NameParts, other: NameParts, of_core: Likeness) -> Likeness | None:
        if exclude_each_other(one, other):
            return None
        if one.letters == other.letters:
            return Likeness("same letters", 0.95)
        reason, chance = "", 1.0
        if one.given != other.given:
            reason, chance, _ = self._of_given_names(one, other)
        elif one.kind != other.kind or of_core is SAME:
            reason = (
                "another title or none" if self._are_people else "an article or a word for its kind"
            )
            chance = 0.9 if one.given else 0.75
        untitled = [name for name in (one, other) if not name.kind]
        if len(untitled) == 1 and {one.kind, other.kind} & {"wife", "miss", "woman"}:
            # A surname alone mostly meant the man, and Mrs John Smith is not John Smith.
            chance *= 0.6 if untitled[0].given else 0
        reasons = filter(None, [of_core.reason, reason])
        alike = Likeness(", ".join(reasons), chance * of_core.chance, of_core is SAME)
        return alike if chance else None

    def _of_given_names(self, one: NameParts, other: NameParts) -> Likeness:
        """A surname alone is less sure the more it is used with other given names."""
        if one.given and other.given:
            same_count = len(one.given) == len(other.given)
            return Likeness(
                "initials or short forms" if same_count else "more or fewer given names", 0.85
            )
        full = one if one.given else other
        share = self._uses_of_initial[_initial(full)] / self._named[full.core]
        return Likeness("with or without given names", 0.75 * sqrt(share))

    def _given_names(self) -> Iterator[_Pair]:
        """A given name alone goes with the family that has most of its uses, if one has."""
        bearers: dict[str, list[int]] = defaultdict(list)
        families: dict[str, Counter[str]] = defaultdict(Counter)
        for place, name in enumerate(self._names):
            if name.given and len(name.given[0]) > 2:
                bearers[name.given[0]].append(place)
                families[name.given[0]][name.core] += self._name_uses[place]
        for place, name in enumerate(self._names):
            if name.given or not (uses := families.get(name.core)):
                continue
            for other in bearers[name.core][:_COMPARED]:
                bearer = self._names[other]
                if 3 * uses[bearer.core] > 2 * uses.total() and not exclude_each_other(
                    name, bearer
                ):
                    yield min(other, place), max(other, place), _GIVEN_NAME


def _initial(name: NameParts) -> tuple[str, str]:
    return name.core, name.given[0][0] if name.given else ""


def _in_company(pairs: pl.DataFrame, ranked: pl.DataFrame, mentions: pl.LazyFrame) -> pl.DataFrame:
    """Two spellings are likelier one if their documents have the same other names, and a
    `shorter` form if it stands in one document with the longer. A given name alone needs that."""
    from scipy.sparse import csr_array

    if pairs.is_empty():
        return pairs.drop("shorter")
    cells = mentions.join(ranked.lazy(), SPELLING).select("index", "document").unique().collect()
    spelling, document = cells["index"].to_numpy(), cells["document"].to_numpy()
    stands_in = csr_array((np.ones(len(cells), np.float32), (spelling, document)))
    common = stands_in[:_COMPANY]
    rarity = np.log((stands_in.shape[1] + 1) / common.sum(axis=1))
    company = np.empty((stands_in.shape[0], common.shape[0]), np.float32)
    for first in range(0, len(company), _AT_ONCE):
        some = (stands_in[first : first + _AT_ONCE] @ common.T).sqrt().toarray() * rarity
        lengths = np.linalg.norm(some, axis=1, keepdims=True)
        company[first : first + _AT_ONCE] = some / lengths.clip(min=1e-9)
    alike: list[NDArray[np.float32]] = []
    for part in pairs.iter_slices(_AT_ONCE):
        one, other = part["one"].to_numpy(), part["other"].to_numpy()
        alike.append((company[one] * company[other]).sum(axis=1))
    rarer = pairs.with_row_index("pair").join(cells, left_on="other", right_on="index")
    shared = rarer.join(
        cells, left_on=["one", "document"], right_on=["index", "document"], how="semi"
    )
    together = pl.int_range(pl.len(), dtype=pl.UInt32).is_in(shared["pair"].unique().implode())
    in_one = together & pl.col("shorter")
    support = (
        pl.when(in_one).then(1).when(together).then(0.5).otherwise(pl.Series(np.concatenate(alike)))
    )
    odds = pl.col("chance") / (1 - pl.col("chance")) * 4 ** (support - 0.5)
    reason = (
        pl.when(in_one).then(pl.col("reason") + ", and both in one document").otherwise("reason")
    )
    weighed = pairs.with_columns(chance=odds / (1 + odds), reason=reason)
    return weighed.filter(pl.col("reason") != _GIVEN_NAME.reason).drop("shorter")
