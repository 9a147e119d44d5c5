"""A list of names that the user knows beforehand (a gazetteer)."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

import orjson

from tagwise.wording import counted, listed


class KnownName(NamedTuple):
    """One row of a list."""

    name: str
    label: str
    identifier: str | None = None
    variants: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class NameList:
    """Known names, in the order of the user's file."""

    title: str
    names: tuple[KnownName, ...]

    @property
    def labels(self) -> Counter[str]:
        """Returns how many names have each label."""
        return Counter(known.label for known in self.names)

    @property
    def summary(self) -> str:
        """Says what is in it, as in '120 names (SHIP)'."""
        labels = [label for label, _ in self.labels.most_common()]
        if len(labels) > 4:
            labels[3:] = [counted(len(labels) - 3, "other label")]
        return f"{counted(len(self.names), 'name')} ({listed(labels)})"

    def encode(self) -> bytes:
        """Returns the names as JSON."""
        return orjson.dumps(list(map(tuple, self.names)))

    @classmethod
    def decode(cls, title: str, data: bytes) -> Self:
        """Reads what `encode` wrote."""
        rows = orjson.loads(data)
        names = (KnownName(name, label, id_, tuple(others)) for name, label, id_, others in rows)
        return cls(title, tuple(names))
