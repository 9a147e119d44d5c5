"""One change that a person makes to the names in a text."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import regex

from tagwise.corpus.model import Mention, Span
from tagwise.corpus.placing import whole_words

_KEY, _START = attrgetter("key"), attrgetter("start")


class Edit(NamedTuple):
    """Marks a span with a label or, with no label, clears it.

    That adds, removes, relabels or resizes a name, depending on what was there.
    """

    start: int
    end: int
    label: str | None
    nested: bool = False
    """Whether the names around it and inside it stay."""

    def replaced(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Returns the names that give way: those with this very span, else all that it touches."""
        touched = [m for m in mentions if m.start < self.end and self.start < m.end]
        same = [m for m in touched if (m.start, m.end) == (self.start, self.end)]
        return same if same or self.nested else touched

    def applied(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Returns the names after the change."""
        names = EditedNames(mentions)
        names.apply(self)
        return names.mentions


class EditedNames:
    """The names of one text, in order, to which many edits can be made in little time."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self.mentions = sorted(mentions, key=_KEY)
        self._longest = max((m.end - m.start for m in self.mentions), default=0)

    def near(self, start: int, end: int) -> list[Mention]:
        """Returns at least the names that overlap a span."""
        return self.mentions[self._window(start, end)]

    def apply(self, edit: Edit) -> None:
        """Makes an edit. A name that replaces one other keeps its link."""
        window = self._window(edit.start, edit.end)
        old = edit.replaced(self.mentions[window])
        kept = [mention for mention in self.mentions[window] if mention not in old]
        if edit.label is not None:
            link = old[0].link if len(old) == 1 else None
            kept.append(Mention(edit.start, edit.end, edit.label, link=link))
            self._longest = max(self._longest, edit.end - edit.start)
        self.mentions[window] = sorted(kept, key=_KEY)

    def _window(self, start: int, end: int) -> slice:
        first = bisect_left(self.mentions, start - self._longest, key=_START)
        return slice(first, bisect_left(self.mentions, end, key=_START))


def spellings(name: str) -> list[str]:
    """Returns a name with its accents composed and, if that differs, decomposed."""
    return list(dict.fromkeys(unicodedata.normalize(form, name) for form in ("NFC", "NFD")))


def occurrences(text: str, name: str) -> list[Span]:
    """Returns where a name stands as whole words, in the same letter case and any white space."""
    pattern = "|".join(r"\s+".join(map(regex.escape, form.split())) for form in spellings(name))
    return whole_words(text, (match.span() for match in regex.finditer(pattern, text)))
