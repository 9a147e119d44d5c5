"""Finds where in a text a list of names stands."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from tagwise.corpus.model import Mention, Span
from tagwise.corpus.names import fold
from tagwise.corpus.old_letters import modern_letters

_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bb\u02bc\u00b4\u2032`", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("-\u2010\u2011\u2013\u00ad\u00ac\u2e17\u200b\ufeff", "")
)
"""One apostrophe and one quotation mark, and no hyphens or invisible characters."""


class NameFinder:
    """Looks names up in one text, whatever white space or Unicode form they are written in."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[str, list[Span]] = {}
        self._taken: set[Span] = set()
        self._covered = bytearray(len(text))

    def occurrences(self, name: str) -> list[Span]:
        """Returns where the name stands as whole words; failing that, in other letter case."""
        if name not in self._found:
            self._found[name] = self._as_written(name.strip()) or self._loosely(name)
        return self._found[name]

    def place(self, names: Sequence[str], taken: Iterable[Span] = ()) -> list[Span | None]:
        """Returns a span for each name, or None if it is absent. The names are in text order.

        Each takes the first free occurrence after the name before it, else the first free one. A
        name listed more often than it occurs repeats a span.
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
        taken = []
        for name in sorted(names, key=lambda name: (-len(name), name)):
            for span in filter(self._is_free, self.occurrences(name)):
                self._take(span)
                taken.append((name, span))
        return taken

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
        spans = [(start, start + len(name)) for start in _starts(self._text, name)]
        return whole_words(self._text, spans)

    def _loosely(self, name: str) -> list[Span]:
        """Compares folded forms, so that 'A . de Wit' finds 'A. DE\\nWIT'."""
        folded = self._fold(name)
        starts = list(_starts(self._folded, folded))
        ends = self._folded_ends if starts else []
        spans = ((bisect_right(ends, at), bisect_left(ends, at + len(folded)) + 1) for at in starts)
        return whole_words(self._text, spans)

    @staticmethod
    def _fold(text: str) -> str:
        return fold(modern_letters(text))

    @cached_property
    def _folded(self) -> str:
        return self._fold(self._text)

    @cached_property
    def _folded_ends(self) -> list[int]:
        """For each character of the text, where what it folds to ends in the folded text."""
        sizes = {character: len(self._fold(character)) for character in set(self._text)}
        return list(accumulate(map(sizes.__getitem__, self._text)))


def whole_words(text: str, spans: Iterable[Span]) -> list[Span]:
    """Returns the spans that neither start nor end inside a word, in scripts with word spaces."""
    letter = _spaced_letter
    return [
        (start, end)
        for start, end in spans
        if not (start and letter(text[start - 1]) and letter(text[start]))
        and not (end < len(text) and letter(text[end]) and letter(text[end - 1]))
    ]


class Listed(NamedTuple):
    """Where the names of a language model's list stand, and which of them stand nowhere."""

    mentions: list[Mention]
    invented: list[str]


def mark_listed(text: str, labelled: Sequence[tuple[str, str]]) -> Listed:
    """Marks each name of a list of names and labels, wherever it stands in the text.

    Models often list a name once, however often it occurs. An occurrence that the list leaves over
    gets the label that the list gives that name most often.
    """
    names = [name for name, _ in labelled]
    finder, listed = _ListedNames(text, names), Listed([], [])
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, label), span in zip(labelled, finder.place_all(names), strict=True):
        if span:
            listed.mentions.append(Mention(*span, label))
            labels[name][label] += 1
        else:
            listed.invented.append(name)
    for name, span in finder.unlisted(labels):
        listed.mentions.append(Mention(*span, labels[name].most_common(1)[0][0]))
    return listed


class _ListedNames(NameFinder):
    """Knows all the names beforehand, and that a model tidies their hyphens and apostrophes."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        super().__init__(text)
        self._has_capitals = not text.islower()
        self.only_nested: set[str] = set()
        times = Counter(names)
        self._anywhere = anywhere = {name: self._in_any_spelling(name.strip()) for name in times}
        nested = _nested(span for spans in anywhere.values() for span in spans)
        for name, spans in anywhere.items():
            alone = [span for span in spans if span not in nested]
            copied = [(start, end) for start, end in alone if text[start:end] == name]
            self._found[name] = copied if len(copied) >= times[name] else alone or spans
            if not alone:
                self.only_nested.add(name)

    def place_all(self, names: Sequence[str]) -> list[Span | None]:
        """Returns a span for each name, or None where it is invented.

        The list may be in any order. A name goes inside a longer one of the list only if it stands
        nowhere else, and then last, so that it takes no place from the longer one.
        """
        order = sorted(range(len(names)), key=lambda number: names[number] in self.only_nested)
        spans = dict(zip(order, self.place([names[number] for number in order]), strict=True))
        return [spans[number] for number in range(len(names))]

    def unlisted(self, names: Collection[str]) -> list[tuple[str, Span]]:
        """Takes the occurrences that are still free, but for those written as ordinary words."""
        for name in names:
            spans = self._anywhere[name]
            self._found[name] = [s for s in spans if _keeps_capital(name, self._text[slice(*s)])]
        return self.rest(names)

    @staticmethod
    def _fold(text: str) -> str:
        return NameFinder._fold(text.translate(_PLAIN_PUNCTUATION))

    def _in_any_spelling(self, name: str) -> list[Span]:
        """In a text that uses capitals, 'smith' is a common noun and not the name Smith."""
        needs_capital = self._has_capitals and not name.islower() and len(name.split()) == 1
        spans = sorted({*self._as_written(name), *self._loosely(name)})
        return [(a, b) for a, b in spans if not (needs_capital and self._text[a:b].islower())]


def _keeps_capital(name: str, written: str) -> bool:
    """Whether the name's last capitalised word has its capital: 'de hoop' is not De Hoop."""
    pairs = zip(reversed(name.split()), reversed(written.split()), strict=False)
    return next((not word[0].islower() for listed, word in pairs if listed[0].isupper()), True)


def _nested(spans: Iterable[Span]) -> set[Span]:
    """Those that lie inside another."""
    inside, reach = set(), 0
    for start, end in sorted(set(spans), key=lambda span: (span[0], -span[1])):
        if end <= reach:
            inside.add((start, end))
        reach = max(reach, end)
    return inside


def _starts(text: str, name: str) -> Iterator[int]:
    start = text.find(name) if name else -1
    while start >= 0:
        yield start
        start = text.find(name, start + 1)


@cache
def _spaced_letter(character: str) -> bool:
    wide = unicodedata.east_asian_width(character) == "W"
    return unicodedata.category(character)[0] in "LMN" and not wide
