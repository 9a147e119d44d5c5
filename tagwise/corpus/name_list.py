"""A list of names that the user knows beforehand (a gazetteer)."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import orjson

from tagwise.corpus.coordinates import Point
from tagwise.wording import counted, listed

_QUALIFIER = re.compile(r"\s(?:\([^()]*\)|\[[^\[\]]*\])(?![^\s,.])")
_YEARS = re.compile(r"(?<!\w)\d{3,4}(?!\w)|\d\w*\.? (?:cent|eeuw|Jh|siècle)")
_GENERATION = re.compile(r"(?i)(?:[js]r|[js]un|sen|junior|senior|esq|inc|ltd)\.?")


class KnownName(NamedTuple):
    """One row of a list."""

    name: str
    label: str
    identifier: str | None = None
    variants: tuple[str, ...] = ()
    other_identifiers: tuple[str, ...] = ()
    coordinates: Point | None = None
    description: str = ""
    population: int = 0

    def with_identifiers(self, identifiers: Iterable[str]) -> Self:
        """Returns it with these, of which the first is the main one."""
        distinct = tuple(dict.fromkeys(filter(None, identifiers)))
        return self._replace(identifier=next(iter(distinct), None), other_identifiers=distinct[1:])

    @property
    def identifiers(self) -> tuple[str, ...]:
        """All of them, the main one first."""
        return (self.identifier, *self.other_identifiers) if self.identifier else ()


def running_forms(heading: str) -> list[str]:
    """Returns how a text writes a name that is listed as in an index, or nothing for another name.

    'Witt, Johan de, 1625-1672' gives 'Johan de Witt', and 'Perth (Scotland)' gives 'Perth'.
    """
    if not ("," in heading or "(" in heading or "[" in heading):
        return []
    first, *others = (part.strip() for part in _QUALIFIER.sub("", heading).split(","))
    others = [part for part in others if part and not _YEARS.search(part)]
    forms = [", ".join([first, *others])]
    if others and not _GENERATION.fullmatch(others[0]):
        forms.append(natural := f"{others[0]} {first}")
        for generation in filter(_GENERATION.fullmatch, others):
            forms += [f"{natural} {generation}", f"{natural}, {generation}"]
    return [form for form in forms if form != heading and any(map(str.isalpha, form))]


def running_form(heading: str) -> str:
    """Returns the likeliest of `running_forms`, or the name itself. A number goes last, as in
    'John Murray III', and one that only tells namesakes apart goes."""
    forms = running_forms(heading)
    form = forms[1] if len(forms) > 1 and "," in forms[0] else next(iter(forms), heading)
    return re.sub(r" ([IVX]{2,})( \w.*)", r"\2 \1", re.sub(r" \d\b", "", form))


@dataclass(frozen=True, slots=True)
class NameList:
    """Known names, in the order of the user's file."""

    title: str
    names: tuple[KnownName, ...]
    is_published: bool = False
    """Whether it is a gazetteer or the like, whose match with a name is only a suggestion."""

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
        """Returns the names as JSON. A row without details ends at its variants."""
        return orjson.dumps([known[: None if any(known[4:]) else 4] for known in self.names])

    @classmethod
    def decode(cls, title: str, data: bytes, *, is_published: bool = False) -> Self:
        """Reads what `encode` wrote."""
        rows = ((tuple(x) if type(x) is list else x for x in row) for row in orjson.loads(data))
        return cls(title, tuple(KnownName(*row) for row in rows), is_published)  # type: ignore[arg-type]
