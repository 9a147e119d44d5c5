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
_PAIRS = {"label": str, "one": int, "other": int, "reason": str, "chance": float, "needs": bool}

_Pair = tuple[int, int, Likeness]
"""The places of a commoner and of a rarer spelling."""
_GIVEN_NAME = Likeness("given name alone", 0.4)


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
            rows.append((label, numbers[one], numbers[other], *likeness, likeness is _GIVEN_NAME))
    pairs = _in_company(pl.DataFrame(rows, _PAIRS, orient="row"), ranked, mentions)
    spellings = {side: ranked["spelling"].gather(pairs[side]) for side in ("one", "other")}
    return pairs.with_columns(**spellings).filter(pl.col("chance") >= _LEAST_CHANCE)


class _Names:
    """The names of one label, the most used first."""

    def __init__(self, names: Sequence[NameParts], uses: Sequence[int], are_people: bool) -> None:
        self._names, self._are_people = names, are_people
        self._families: dict[str, list[int]] = defaultdict(list)
        self._by_initial: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._uses, self._uses_of_initial = Counter[str](), Counter[tuple[str, str]]()
        self._named, self._has_a_man = Counter[str](), set[str]()
        for place, name in enumerate(names):
            self._families[name.core].append(place)
            self._by_initial[_initial(name)].append(place)
            self._uses[name.core] += uses[place]
            if name.given:
                self._uses_of_initial[_initial(name)] += uses[place]
                self._named[name.core] += uses[place]
            if name.kind == "man":
                self._has_a_man.add(name.core)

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
            reason, chance = self._of_given_names(one, other)
        elif one.kind != other.kind or of_core is SAME:
            reason = "title" if self._are_people else "an article or a word for its kind"
            chance = 0.9 if one.given else 0.75
        untitled = [name for name in (one, other) if not name.kind]
        if len(untitled) == 1 and {one.kind, other.kind} & {"wife", "miss", "woman"}:
            # A surname alone mostly meant the man, and Mrs John Smith is not John Smith.
            is_the_mans = one.core in self._has_a_man and not untitled[0].given
            chance *= 0 if is_the_mans else 0.5
        reasons = filter(None, [of_core.reason, reason])
        return Likeness(", ".join(reasons), chance * of_core.chance) if chance else None

    def _of_given_names(self, one: NameParts, other: NameParts) -> Likeness:
        """A surname alone is less sure the more it is used with other given names."""
        if one.given and other.given:
            same_count = len(one.given) == len(other.given)
            return Likeness("initials or short forms" if same_count else "fewer given names", 0.85)
        full = one if one.given else other
        share = self._uses_of_initial[_initial(full)] / self._named[full.core]
        return Likeness("surname alone", 0.75 * sqrt(share))

    def _given_names(self) -> Iterator[_Pair]:
        bearers: dict[str, list[int]] = defaultdict(list)
        for place, name in enumerate(self._names):
            if name.given and len(name.given[0]) > 2:
                bearers[name.given[0]].append(place)
        for place, name in enumerate(self._names):
            for other in bearers.get(name.core, [])[:_COMPARED] if not name.given else ():
                if not exclude_each_other(name, self._names[other]):
                    yield min(other, place), max(other, place), _GIVEN_NAME


def _initial(name: NameParts) -> tuple[str, str]:
    return name.core, name.given[0][0] if name.given else ""


def _in_company(pairs: pl.DataFrame, ranked: pl.DataFrame, mentions: pl.LazyFrame) -> pl.DataFrame:
    """Two spellings are likelier one if they share a document, or if their documents have the same
    other names. A pair that `needs` a document in common is dropped without one."""
    from scipy.sparse import csr_array

    if pairs.is_empty():
        return pairs.drop("needs")
    cells = mentions.join(ranked.lazy(), SPELLING).select("index", "document").unique().collect()
    spelling, document = cells["index"].to_numpy(), cells["document"].to_numpy()
    stands_in = csr_array((np.ones(len(cells), np.float32), (spelling, document)))
    common = stands_in[:_COMPANY]
    rarity = np.log((stands_in.shape[1] + 1) / common.sum(axis=1))
    company = ((stands_in @ common.T).sqrt().toarray() * rarity).astype(np.float32)
    company /= np.linalg.norm(company, axis=1, keepdims=True).clip(min=1e-9)
    alike: list[NDArray[np.float32]] = []
    for part in pairs.iter_slices(20_000):
        one, other = part["one"].to_numpy(), part["other"].to_numpy()
        alike.append((company[one] * company[other]).sum(axis=1))
    rarer = pairs.with_row_index("pair").join(cells, left_on="other", right_on="index")
    shared = rarer.join(
        cells, left_on=["one", "document"], right_on=["index", "document"], how="semi"
    )
    together = pl.int_range(pl.len(), dtype=pl.UInt32).is_in(shared["pair"].unique().implode())
    support = pl.when(together).then(1).otherwise(pl.Series(np.concatenate(alike)))
    odds = pl.col("chance") / (1 - pl.col("chance")) * 4 ** (support - 0.5)
    reason = pl.col("reason") + pl.when(together).then(pl.lit(", in one document")).otherwise(
        pl.lit("")
    )
    weighed = pairs.with_columns(chance=odds / (1 + odds), reason=reason, together=together)
    return weighed.filter(pl.col("together") | ~pl.col("needs")).drop("needs", "together")
