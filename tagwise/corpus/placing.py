"""Finds where in a text a list of names stands."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

from tagwise.corpus.model import Span


class NameFinder:
    """Looks names up in one text, whatever white space or Unicode form they are written in."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[str, list[Span]] = {}
        self._taken: set[Span] = set()
        self._covered = bytearray(len(text))

    def occurrences(self, name: str) -> list[Span]:
        """Where the name stands as whole words; failing that, in other letter case."""
        if name not in self._found:
            self._found[name] = self._as_written(name.strip()) or self._loosely(name)
        return self._found[name]

    def place(self, names: Sequence[str], taken: Iterable[Span] = ()) -> list[Span | None]:
        """A span for each name, read as a list in the order of the text. None where it is absent.

        Each takes the first free occurrence after the name before it, else the first free one.
        A name listed more often than it occurs repeats a span.
        """
        for span in taken:
            self._take(span)
        placed: list[Span | None] = []
        spent: dict[str, Span] = {}
        position = 0
        for name in names:
            spans = self.occurrences(name)
            if not spans:
                placed.append(None)
                continue
            choice = spans[0]
            if len(spans) > 1:
                choice = spent.get(name) or self._next_free(spans, position)
                if not self._is_free(choice):
                    spent[name] = choice
            self._take(choice)
            position = choice[1]
            placed.append(choice)
        return placed

    def rest(self, names: Iterable[str]) -> list[tuple[str, Span]]:
        """Takes every occurrence of the names that is still free, the longest names first."""
        found = []
        for name in sorted(names, key=lambda name: (-len(name), name)):
            for span in filter(self._is_free, self.occurrences(name)):
                self._take(span)
                found.append((name, span))
        return found

    def _next_free(self, spans: list[Span], position: int) -> Span:
        first = bisect_left(spans, (position, 0))
        for number in range(first - len(spans), first):
            if self._is_free(spans[number]):
                return spans[number]
        return next((span for span in spans if span in self._taken), spans[first % len(spans)])

    def _take(self, span: Span) -> None:
        self._taken.add(span)
        self._covered[span[0] : span[1]] = b"\1" * (span[1] - span[0])

    def _is_free(self, span: Span) -> bool:
        return self._covered.find(1, *span) < 0

    def _as_written(self, name: str) -> list[Span]:
        return self._whole([(start, start + len(name)) for start in _starts(self._text, name)])

    def _loosely(self, name: str) -> list[Span]:
        """Compares folded forms, so that 'A . de Wit' finds 'A. DE\\nWIT'."""
        folded = _fold(name)
        starts = list(_starts(self._folded, folded))
        ends = self._folded_ends if starts else []
        return self._whole(
            (bisect_right(ends, start), bisect_left(ends, start + len(folded)) + 1)
            for start in starts
        )

    @cached_property
    def _folded(self) -> str:
        return _fold(self._text)

    @cached_property
    def _folded_ends(self) -> list[int]:
        """For each character of the text, where what it folds to ends in the folded text."""
        sizes = {character: len(_fold(character)) for character in set(self._text)}
        return list(accumulate(map(sizes.__getitem__, self._text)))

    def _whole(self, spans: Iterable[Span]) -> list[Span]:
        """Drops those that start or end inside a word, in scripts that put spaces between words."""
        text, letter = self._text, _spaced_letter
        return [
            (start, end)
            for start, end in spans
            if not (start and letter(text[start - 1]) and letter(text[start]))
            and not (end < len(text) and letter(text[end]) and letter(text[end - 1]))
        ]


def _starts(text: str, name: str) -> Iterator[int]:
    start = text.find(name) if name else -1
    while start >= 0:
        yield start
        start = text.find(name, start + 1)


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", text.casefold()).split())


@cache
def _spaced_letter(character: str) -> bool:
    wide = unicodedata.east_asian_width(character) == "W"
    return unicodedata.category(character)[0] in "LMN" and not wide
