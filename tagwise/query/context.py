"""A name with the words around it."""

import re
from typing import NamedTuple

from tagwise.corpus.model import Mention, Span
from tagwise.corpus.placing import NameFinder

_SPACE = re.compile(r"\s+")


class Context(NamedTuple):
    """`at` is where to open the document. It is None for a name that is nowhere in the text."""

    before: str
    name: str
    after: str
    at: int | None
    misplaced: bool = False
    """Whether the name was looked up, because it does not stand where its offsets say."""

    @property
    def bracketed(self) -> str:
        """The line with the name in square brackets."""
        return f"{self.before}[{self.name}]{self.after}"


def in_context(
    text: str, start: int, end: int, name: str, width: int = 60, finder: NameFinder | None = None
) -> Context:
    """Returns about `width` characters on either side, cut between words and on one line."""
    misplaced = not Mention(start, end, "", name).fits(text)
    if misplaced:
        spans = (finder or NameFinder(text)).occurrences(name)
        if not spans:
            return Context("", name, "", None, misplaced=True)
        start, end = min(spans, key=lambda span: abs(span[0] - start))
    before = _SPACE.sub(" ", text[max(0, start - width) : start])
    after = _SPACE.sub(" ", text[end : end + width])
    if start > width:
        before = "…" + before[before.find(" ") + 1 :]
    if end + width < len(text):
        after = (after.rpartition(" ")[0] or after) + "…"
    return Context(before, _SPACE.sub(" ", text[start:end]), after, start, misplaced)


def words_around(text: str, at: int) -> Span:
    """Returns about 120 characters before a position and 200 after it, cut between words."""
    start, end = max(0, at - 120), min(len(text), at + 200)
    first, last = _SPACE.search(text, start, at), _SPACE.search(text, end, end + 120)
    return first.end() if first and start else start, last.start() if last else end
