"""The people and places that the user has told apart, with their spellings and identifiers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tagwise.corpus.coordinates import Point
from tagwise.corpus.links import graph_of
from tagwise.store.database import Database
from tagwise.store.schema import COLUMNS

Name = tuple[str, str]
"""A label and a spelling."""

_TABLES = {
    "entities": 1,
    "spellings": 2,
    "entity_mentions": 3,
    "identifiers": 2,
    "distinct_names": 3,
}
"""Each with how many of its first columns are its key."""

Rows = dict[str, list[Sequence[Any]]]
"""Rows by table."""


@dataclass(slots=True)
class Entity:
    """One without spellings has been merged into another. It comes back when they are separated."""

    id: int
    label: str
    heading: str
    coordinates: Point | None = None
    spellings: list[str] = field(default_factory=list)
    """Those that the user put under it. A spelling that nobody placed is its own heading."""
    mentions: list[tuple[str, int, int]] = field(default_factory=list)
    """Single mentions that belong to it whatever their spelling: document, start and end."""
    identifiers: dict[str, str] = field(default_factory=dict)
    """By authority, the main one last. An empty one says that the user took a list's or a layer's
    away: of that authority or, under none, all of them."""


class Entities:
    """A study's tables of entities. They hold under every layer."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def state(self) -> tuple[int, ...]:
        """Returns a value that changes with any of them."""
        return tuple(map(self._db.checksum_total, _TABLES))

    @contextmanager
    def watched(self) -> Iterator[tuple[Rows, Rows]]:
        """Frames a change. What it yields then holds the rows that went, and those that came."""
        gone: Rows = {}
        new: Rows = {}
        before = {table: dict.fromkeys(self._db.read(table)) for table in _TABLES}
        yield gone, new
        for table, old in before.items():
            now = dict.fromkeys(self._db.read(table))
            gone[table] = [row for row in old if row not in now]
            new[table] = [row for row in now if row not in old]

    def revert(self, gone: Rows, new: Rows) -> None:
        """Takes back the latest change, as `watched` saw it."""
        with self._db.transaction():
            for table, width in _TABLES.items():
                where = " AND ".join(f"{name} = ?" for name in COLUMNS[table].split(",")[:width])
                changed = {tuple(row[:width]) for row in gone[table]}
                for key in {tuple(row[:width]) for row in new[table]} - changed:
                    self._db.delete(table, where, *key)
                self._db.write(table, map(tuple, gone[table]))

    def all(self) -> list[Entity]:
        """Returns them, oldest first."""
        entities = {
            key: Entity(key, label, heading, None if latitude is None else (latitude, longitude))
            for key, label, heading, latitude, longitude in self._db.read("entities")
        }
        for _, spelling, key in self._db.read("spellings", "1 ORDER BY spelling"):
            entities[key].spellings.append(spelling)
        for key, authority, identifier in self._db.read("identifiers", "1 ORDER BY rowid"):
            entities[key].identifiers[authority] = identifier
        mentions = self._db.read("entity_mentions", "1 ORDER BY document, start, end")
        ids = self._db.document_ids(document for document, *_ in mentions)
        for document, start, end, key in mentions:
            entities[key].mentions.append((ids[document], start, end))
        return list(entities.values())

    def save(self, entity: Entity) -> None:
        """Saves an entity whole, in place of any with its id."""
        key, label = entity.id, entity.label
        with self._db.transaction():
            self.remove(entity)
            latitude, longitude = (
                map(float, entity.coordinates) if entity.coordinates else (None, None)
            )
            self._db.write("entities", [(key, label, entity.heading, latitude, longitude)])
            self._db.write("spellings", [(label, spelling, key) for spelling in entity.spellings])
            self._db.write("identifiers", [(key, *pair) for pair in entity.identifiers.items()])
            keys = self._db.document_keys(id_ for id_, _, _ in entity.mentions)
            mentions = [(keys[id_], start, end, key) for id_, start, end in entity.mentions]
            self._db.write("entity_mentions", mentions)

    def remove(self, entity: Entity) -> None:
        self._db.delete("entities", "key = ?", entity.id)

    def place(self, headings: Mapping[Name, str]) -> None:
        """Puts each spelling under the entity with that heading, which is made if need be."""
        with self._db.transaction():
            for (label, spelling), heading in headings.items():
                self._db.write("spellings", [(label, spelling, self._id((label, heading)))])

    def place_mentions(self, mentions: Iterable[tuple[str, int, int]], name: Name) -> None:
        """Puts single mentions, each a document, start and end, under the entity `name`."""
        given = list(mentions)
        with self._db.transaction():
            key, keys = self._id(name), self._db.document_keys(id_ for id_, _, _ in given)
            rows = [(keys[id_], start, end, key) for id_, start, end in given if id_ in keys]
            self._db.write("entity_mentions", rows)

    def identify(self, identifiers: Mapping[Name, str]) -> None:
        """Gives the entity with each heading a main identifier, in place of any of that authority.

        An empty one takes all of them away.
        """
        with self._db.transaction():
            for name, identifier in identifiers.items():
                key, authority = self._id(name), graph_of(identifier) or ""
                where = "entity = ? AND ? IN (authority, '')"
                self._db.delete("identifiers", where, key, authority)
                self._db.write("identifiers", [(key, authority, identifier)])

    def unidentify(self, name: Name, identifier: str) -> None:
        """Takes one identifier away, also if it comes from a list or a layer."""
        with self._db.transaction():
            self._db.write("identifiers", [(self._id(name), graph_of(identifier) or "", "")])

    def locate(self, points: Mapping[Name, Point | None]) -> None:
        """Gives the entity with each heading these coordinates, or none."""
        with self._db.transaction():
            for name, point in points.items():
                degrees = map(float, point) if point else (None, None)
                self._db.write("entities", [(self._id(name), *name, *degrees)])

    def rename(self, name: Name, heading: str) -> None:
        """Gives an entity another heading. It keeps its id, and takes over from one that had it."""
        with self._db.transaction():
            key = self._id(name)
            self._db.delete("entities", "label = ? AND heading = ?", name[0], heading)
            ((_, label, _, *coordinates),) = self._db.read("entities", "key = ?", key)
            self._db.write("entities", [(key, label, heading, *coordinates)])

    def kept_apart(self) -> list[tuple[str, str, str]]:
        """Returns the label and the two names of each merge that was refused."""
        return self._db.read("distinct_names", "1 ORDER BY label, one, other")

    def keep_apart(self, label: str, one: str, other: str) -> None:
        """Records that two names are not the same, so that their merge is not suggested again."""
        self._db.write("distinct_names", [(label, *sorted([one, other]))])

    def forget_refusals(self, spellings: Iterable[str]) -> None:
        """Deletes the refused merges in which one of these spellings had a part."""
        with self._db.transaction():
            for spelling in spellings:
                self._db.delete("distinct_names", "? IN (one, other)", spelling)

    def _id(self, name: Name) -> int:
        for key, *_ in self._db.read("entities", "label = ? AND heading = ?", *name):
            return int(key)
        key = self._db.next_key("entities")
        self._db.write("entities", [(key, *name, None, None)])
        return key
