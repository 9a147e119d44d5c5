"""Cuts a text into the stretches that a model reads at once, and joins what it finds in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from tagwise.corpus.line_breaks import EditedText
from tagwise.corpus.model import Mention, Span


class Found(NamedTuple):
    """A name, as a range of words."""

    first: int
    end: int
    label: str
    confidence: float | None = None


@dataclass(slots=True)
class Text:
    """A text that is being tagged."""

    edited: EditedText
    spans: list[Span] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    names: list[Found] = field(default_factory=list)
    seconds: float = 0.0
    failure: str | None = None

    @property
    def text(self) -> str:
        """What the model reads, which `spans` refer to."""
        return self.edited.text

    def mentions(self) -> tuple[Mention, ...]:
        """Returns the names, at their positions in the user's text.

        Where two windows read one name differently, the earliest and longest reading wins.
        """
        mentions, position = [], 0
        for first, end, label, confidence in sorted(self.names, key=_reading_order):
            start, stop = self.spans[first][0], self.spans[end - 1][1]
            name = self.text[start:stop].lstrip()
            if first >= position and name:
                start, position = stop - len(name), end
                rounded = None if confidence is None else round(confidence, 3)
                spans = self.edited.original_spans(start, start + len(name.rstrip()))
                mentions += [Mention(*span, label, None, rounded) for span in spans]
        return tuple(mentions)


@dataclass(frozen=True, slots=True)
class Window:
    """A sentence, or a part of a long one. Parts overlap, and each answers for its `core`."""

    source: Text
    first: int
    end: int
    core: range
    size: int
    """What it costs the model to read, context included."""

    @property
    def words(self) -> list[str]:
        return self.source.words[self.first : self.end]

    def context(self, words: int) -> tuple[list[str], list[str]]:
        """Returns the words before and after it in its own text."""
        known = self.source.words
        return known[max(0, self.first - words) : self.first], known[self.end : self.end + words]

    def keep(self, names: Sequence[Found]) -> None:
        """Notes the names that reach into the core. Their words are counted from the window's."""
        for name in names:
            first, end = self.first + name.first, self.first + name.end
            if first < self.core.stop and end > self.core.start:
                self.source.names.append(name._replace(first=first, end=end))


def windows(
    source: Text, lengths: Sequence[int], sizes: Sequence[int], *, limit: int, context: int = 0
) -> Iterator[Window]:
    """Returns the windows over sentences of `lengths` words, whose words have `sizes`.

    No word may be larger than three quarters of `limit`.
    """
    totals, margin = [0, *accumulate(sizes)], limit // 8
    for start, stop in zip(accumulate([0, *lengths]), accumulate(lengths), strict=False):
        room = limit if totals[stop] - totals[start] <= limit else limit - 2 * margin
        position = start
        while position < stop:
            fitting = bisect_right(totals, totals[position] + room, position, stop + 1) - 1
            core = range(position, max(fitting, position + 1))
            first = bisect_left(totals, totals[position] - margin, start, position)
            end = bisect_right(totals, totals[core.stop] + margin, core.stop, stop + 1) - 1
            size = totals[min(len(sizes), end + context)] - totals[max(0, first - context)]
            yield Window(source, first, end, core, size)
            position = core.stop


def _reading_order(name: Found) -> tuple[int, int, str, float]:
    return name.first, -name.end, name.label, -(name.confidence or 0)
