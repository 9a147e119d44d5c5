"""Which element and which character of a TEI body each part of its reading text came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from tagwise.corpus.formats.kit.safe_xml import Element
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.tei.inline_names import Stretch
from tagwise.corpus.formats.tei.walk import Scope, Walk


@dataclass(frozen=True, slots=True)
class TextRun:
    """The text at an element's start or, as its `tail`, after its end."""

    element: Element
    tail: bool
    stretch: Stretch
    words: list[tuple[int, int]]
    """Where each starts in the reading text, and in this run."""

    def offset(self, position: int) -> int:
        """Returns where a character of the reading text stands in this run."""
        start, offset = self.words[bisect_right(self.words, position, key=lambda w: w[0]) - 1]
        return offset + position - start


@dataclass
class Branch:
    """An element, with what was read of it in the order of reading."""

    element: Element | None
    stretch: Stretch
    items: "list[Branch | TextRun]" = field(default_factory=list)
    moved: bool = False
    """True for a note, which is read after its paragraph and not where it stands."""

    def within(self, start: int, end: int) -> "list[Branch | TextRun]":
        """Returns the items with text in this span, and those without any between them."""
        first = bisect_right(self._filled, start, key=lambda n: self.items[n].stretch.end)
        last = bisect_left(self._filled, end, key=lambda n: self.items[n].stretch.start or 0) - 1
        return self.items[self._filled[first] : self._filled[last] + 1] if first <= last else []

    def descendants(self) -> "Iterator[Branch | TextRun]":
        for item in self.items:
            yield item
            if isinstance(item, Branch):
                yield from item.descendants()

    @cached_property
    def has_own_text(self) -> bool:
        return any(isinstance(item, TextRun) for item in self.items)

    @cached_property
    def _filled(self) -> list[int]:
        return [number for number, item in enumerate(self.items) if item.stretch.filled]


class OutlineWalk(Walk):
    """A walk that also keeps an `outline` of what it read."""

    def __init__(self, tally: Tally, scope: Scope, *, notes: bool, ours: bool = False) -> None:
        super().__init__(tally, scope, notes=notes, ours=ours)
        self.outline = self._current = Branch(None, Stretch())

    def visit(self, element: Element) -> None:
        with self._branch(element, moved=False):
            super().visit(element)

    def _write_note(self, note: Element) -> None:
        with self._branch(note, moved=True):
            super()._write_note(note)

    def _write(self, element: Element, text: str | None, *, tail: bool) -> None:
        stretch = self.prose.open()
        if words := self.prose.write(text, verbatim=self._verbatim):
            self._current.items.append(TextRun(element, tail, stretch, words))
        self.prose.close(stretch)

    @contextmanager
    def _branch(self, element: Element, *, moved: bool) -> Iterator[None]:
        outer, branch = self._current, Branch(element, self.prose.open(), moved=moved)
        outer.items.append(branch)
        self._current = branch
        yield
        self.prose.close(branch.stretch)
        self._current = outer
