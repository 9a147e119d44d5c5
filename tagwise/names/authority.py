"""Which spellings and mentions are one entity, and its facts: the study's own authority file.

It holds under every layer. What the user decided goes before what their lists of names say.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tagwise.corpus.coordinates import Point
from tagwise.corpus.links import canonical
from tagwise.corpus.names import tidy
from tagwise.names.facts import Facts
from tagwise.names.listed import Listed, listed_names
from tagwise.query.cache import get_or_compute
from tagwise.store.entities import Name as Name
from tagwise.store.study import Study

UNPRINTABLE = r"[\x00-\x1f\ufffe\uffff]"

Place = tuple[str, int, int]
"""Where a mention stands: its document, start and end."""


@dataclass(frozen=True)
class Authority:
    """Get one from `authority`."""

    merged: Mapping[Name, str]
    """The heading under which each merged spelling is counted."""
    placed: Mapping[Name, str]
    """The same for the spellings that the user placed, also under themselves."""
    moved: Mapping[Place, Name]
    """The single mentions that the user gave to an entity, whatever their spelling."""
    given: Mapping[Name, Facts]
    """By heading, what the user said of an entity."""
    listed: Listed
    state: str
    """Changes whenever any of these does."""

    def __bool__(self) -> bool:
        return bool(self.merged or self.moved or self.given or self.listed.facts)

    def entry(self, name: Name) -> Name:
        """Returns the entry under which a spelling is counted."""
        return name[0], self.merged.get(name, name[1])

    @cached_property
    def regrouped(self) -> set[Name]:
        """The entries into which something was merged or moved."""
        return set(map(self.entry, [*self.merged, *self.moved.values()]))

    @cached_property
    def own_facts(self) -> dict[Name, Facts]:
        """By entry, what the user said."""
        return self.by_entry(self.given)

    @cached_property
    def identified(self) -> dict[Name, str]:
        """By label and canonical identifier, the heading that the user first gave it to."""
        return {
            (label, canonical(identifier)): heading
            for (label, heading), facts in reversed(list(self.given.items()))
            for identifier in facts.identifiers
        }

    def facts(self, from_layer: Mapping[Name, Facts]) -> dict[Name, Facts]:
        """Returns each entry's facts: the user's, then those of the layer, then of the lists."""
        known = self.by_entry(self.listed.facts)
        for source in (self.by_entry(from_layer), self.own_facts):
            known |= {name: facts.over(known.get(name)) for name, facts in source.items()}
        return {name: self._completed(facts) for name, facts in known.items()}

    def by_entry(self, facts: Mapping[Name, Facts]) -> dict[Name, Facts]:
        """An entry has its heading's facts, and then those of what was merged into it."""
        entries = {name: own for name, own in facts.items() if name not in self.merged}
        for name in sorted(facts.keys() & self.merged.keys()):
            entry = self.entry(name)
            entries[entry] = entries.get(entry, Facts()).over(facts[name].stated())
        return entries

    def _completed(self, facts: Facts) -> Facts:
        """Adds what any list says of one of its identifiers."""
        for known in filter(None, map(self.listed.record_of, facts.identifiers)):
            facts = facts.over(Facts.of(known.identifiers, known.coordinates))
        return facts


def authority(study: Study) -> Authority:
    """Returns the study's merges, splits, identifiers and coordinates."""
    listed = listed_names(study)
    state = repr([study.entities.state(), listed.state])

    def read() -> Authority:
        entities = study.entities.all()
        placed = {(e.label, spelling): e.heading for e in entities for spelling in e.spellings}
        moved = {place: (e.label, e.heading) for e in entities for place in e.mentions}
        given = {
            (e.label, e.heading): Facts(dict(reversed(e.identifiers.items())), e.coordinates)
            for e in entities
            if e.identifiers or e.coordinates
        }
        decided = placed.keys() | {(label, heading) for (label, _), heading in placed.items()}
        from_lists = {
            name: placed.get((name[0], heading), heading)
            for name, heading in listed.merged.items()
            if name not in decided
        }
        merged = {name: to for name, to in (from_lists | placed).items() if to != name[1]}
        return Authority(merged, placed, moved, given, listed, state)

    def size(read: Authority) -> int:
        return 400 * (len(read.merged) + len(read.moved) + 2 * len(read.given))

    return get_or_compute("authority", state, read, size)


def variants(study: Study) -> Mapping[Name, str]:
    """Returns the heading under which each merged spelling is counted."""
    return authority(study).merged


def as_spelling(name: str) -> str:
    """Returns a name in the form in which the index lists it."""
    return re.sub(UNPRINTABLE, "", tidy(name))


def merge(study: Study, label: str, names: Iterable[str], into: str) -> None:
    """Counts these names under one heading, which need not occur in the texts."""
    merge_all(study, {(label, name): into for name in sorted(names)})


def merge_all(study: Study, headings: Mapping[Name, str]) -> None:
    """Counts each name under its heading. What was merged into it earlier follows it."""
    with study.transaction():
        old = variants(study)
        followers = {name: (name[0], to) for name, to in old.items() if (name[0], to) in headings}
        moves = {name: headings[entry] for name, entry in followers.items()} | dict(headings)
        for (label, name), to in moves.items():
            heading = to if (label, to) in moves else old.get((label, to), to)
            if old.get((label, name), name) != heading:
                study.entities.place({(label, name): heading})


def rename_entry(study: Study, name: Name, heading: str) -> None:
    """Lists an entry under a heading that no other has. It stays the same entity."""
    with study.transaction():
        followers = [other for other, to in variants(study).items() if (other[0], to) == name]
        study.entities.rename(name, heading)
        study.entities.place(dict.fromkeys([name, *followers, (name[0], heading)], heading))


def separate(study: Study, name: Name) -> None:
    """Makes a merged spelling an entry of its own again, also if a list has it as a variant."""
    study.entities.place({name: name[1]})


def set_identifiers(study: Study, identifiers: Mapping[Name, str]) -> None:
    """Gives entries these as their main identifiers. An empty one takes all of an entry's away."""
    study.entities.identify({name: as_spelling(id_) for name, id_ in identifiers.items()})


def save_facts(study: Study, name: Name, identifiers: Sequence[str], point: Point | None) -> None:
    """Adds identifiers to an entry, of which the first becomes its main one, and coordinates."""
    with study.transaction():
        for identifier in filter(as_spelling, reversed(identifiers)):
            set_identifiers(study, {name: identifier})
        if point:
            study.entities.locate({name: point})
