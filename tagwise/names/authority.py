"""Which spellings are one name, and which identifier it has: the study's own authority file.

Both hold under every layer. What the user decided goes before what their lists of names say.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from tagwise.corpus.names import tidy
from tagwise.query.cache import get_or_compute
from tagwise.query.choices import label_map
from tagwise.store.entities import Name as Name
from tagwise.store.study import Study
from tagwise.store.tagger_data import list_keys, name_lists

UNPRINTABLE = r"[\x00-\x1f\ufffe\uffff]"


@dataclass(frozen=True)
class Authority:
    """Get one from `authority`."""

    merged: Mapping[Name, str]
    """The heading under which each merged spelling is counted."""
    given: Mapping[Name, str]
    """By spelling, the identifiers that the user gave. An empty one was taken away."""
    listed: Mapping[Name, str]
    """By spelling, the identifiers in the user's lists."""
    state: str
    """Changes whenever any of these does."""

    def __bool__(self) -> bool:
        return bool(self.merged or self.given or self.listed)

    def entry(self, name: Name) -> Name:
        """Returns the entry under which a spelling is counted."""
        return name[0], self.merged.get(name, name[1])

    @cached_property
    def merged_entries(self) -> set[Name]:
        """The entries into which something was merged."""
        return set(map(self.entry, self.merged))

    @cached_property
    def own_identifiers(self) -> dict[Name, str]:
        """By entry, the identifiers that the user gave."""
        return self._by_entry(self.given)

    @cached_property
    def identifiers(self) -> dict[Name, str]:
        """By entry, the user's own identifier, or else that of a list."""
        return self._by_entry(self.listed) | self.own_identifiers

    def _by_entry(self, identifiers: Mapping[Name, str]) -> dict[Name, str]:
        """An entry has its heading's identifier, or else that of another spelling."""
        merged_in = {self.entry(name): id_ for name, id_ in identifiers.items() if id_}
        return merged_in | {
            name: id_ for name, id_ in identifiers.items() if name not in self.merged
        }


def authority(study: Study) -> Authority:
    """Returns the study's merges and identifiers."""
    edits = study.settings.label_map
    state = repr([study.entities.state(), list_keys(study), edits])

    def read() -> Authority:
        entities, (from_lists, listed) = study.entities.all(), _from_lists(study, edits)
        placed = {(e.label, spelling): e.heading for e in entities for spelling in e.spellings}
        given = {(e.label, e.heading): id_ for e in entities for id_ in e.identifiers.values()}
        decided = placed.keys() | {(label, heading) for (label, _), heading in placed.items()}
        from_lists = {
            name: placed.get((name[0], heading), heading)
            for name, heading in from_lists.items()
            if name not in decided
        }
        merged = {name: to for name, to in (from_lists | placed).items() if to != name[1]}
        return Authority(merged, given, listed, state)

    def size(read: Authority) -> int:
        return 400 * (len(read.merged) + len(read.given) + len(read.listed))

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
    """Gives entries these identifiers. An empty one takes an entry's identifier away."""
    study.entities.identify({name: as_spelling(id_) for name, id_ in identifiers.items()})


def keep_apart(study: Study, label: str, one: str, other: str) -> None:
    """Records that two names are not the same, so that their merge is not suggested again."""
    study.entities.keep_apart(label, one, other)


def kept_apart(study: Study) -> set[tuple[str, frozenset[str]]]:
    """Returns the label and the two names of each refused merge."""
    return {(label, frozenset(names)) for label, *names in study.entities.kept_apart()}


def _from_lists(study: Study, edits: Mapping[str, str]) -> tuple[dict[Name, str], dict[Name, str]]:
    """The lists' merges and identifiers. A spelling that fits two different rows gets neither."""
    labels, headings = label_map(study, edits), set[Name]()
    rows: dict[Name, set[tuple[str, str | None]]] = defaultdict(set)
    for known in (known for names in name_lists(study) for known in names.names):
        headings.add((labels[known.label], known.name))
        for spelling in (known.name, *known.variants):
            rows[labels[known.label], spelling].add((known.name, known.identifier))
    sure = {name: fitting.pop() for name, fitting in rows.items() if len(fitting) == 1}
    merged = {name: heading for name, (heading, _) in sure.items() if name not in headings}
    return merged, {name: id_ for name, (_, id_) in sure.items() if id_ and name in headings}
