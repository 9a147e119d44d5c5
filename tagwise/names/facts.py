"""What is known of an entity besides its mentions: its identifiers and its coordinates."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from tagwise.corpus.coordinates import Point
from tagwise.corpus.links import graph_of

ALL = ""
"""The authority under which it is said that an entity has no identifier but those beside it."""


class Facts(NamedTuple):
    """What one source says, or several together."""

    by_authority: Mapping[str, str] = {}
    """The identifiers, the main one first. An empty one was taken away."""
    coordinates: Point | None = None

    @classmethod
    def of(cls, identifiers: Iterable[str], coordinates: Point | None = None) -> Self:
        """Of several identifiers in one authority, the first is kept."""
        by_authority: dict[str, str] = {}
        for identifier in identifiers:
            if authority := graph_of(identifier):
                by_authority.setdefault(authority, identifier)
        return cls(by_authority, coordinates)

    @property
    def identifiers(self) -> list[str]:
        return list(filter(None, self.by_authority.values()))

    def stated(self) -> "Facts":
        """Returns it without what it takes away."""
        return Facts.of(self.identifiers, self.coordinates)

    def over(self, other: "Facts | None") -> "Facts":
        """Returns these facts, with the other's where these say nothing."""
        if other is None:
            return self
        rest = {} if ALL in self.by_authority else other.by_authority
        more = {authority: id_ for authority, id_ in rest.items() if authority not in self[0]}
        return Facts({**self.by_authority, **more}, self.coordinates or other.coordinates)
