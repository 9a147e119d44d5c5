"""A document's text for a page: its paragraphs with the names linked, and each name in context."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from tagwise.corpus.names import printable
from tagwise.corpus.placing import NameFinder
from tagwise.corpus.segments import paragraphs
from tagwise.query.context import Context, in_context

_AROUND, _AROUND_IN_A_SNIPPET, _SHARE_IN_SNIPPETS = 70, 30, 0.1


class Marked(NamedTuple):
    """A mention with its entry. It `fits` if it stands where its offsets say."""

    start: int
    end: int
    name: str
    fits: bool
    entry: int


def linked_paragraphs(
    text: str, mentions: Sequence[Marked], link: Callable[[int], str]
) -> list[Markup]:
    """Returns each paragraph as HTML. `link` gives the attributes for an entry.

    Every mention gets the id m and its start. Links cannot nest, so one inside another name has
    only that.
    """
    placed = sorted((m for m in mentions if m.fits), key=lambda m: (m.start, -m.end))
    shown = printable(text).replace("\r\n", " \n")  # A browser drops the \r, and so moves a hit.
    starts, marked, first = [m.start for m in placed], [], 0
    for start, end in paragraphs(text):
        last = bisect_left(starts, end)
        marked.append(_paragraph(shown, start, end, placed[first:last], link))
        first = last
    return marked


def _paragraph(
    text: str, done: int, end: int, mentions: Sequence[Marked], link: Callable[[int], str]
) -> Markup:
    parts: list[str] = []
    anchored, linked_to = -1, done
    for mention in mentions:
        start = max(mention.start, done)
        if mention.start >= linked_to or not parts:
            stop = max(start, min(mention.end, end))
            parts += [escape(text[done:start]), f'<a id="m{mention.start}" {link(mention.entry)}>']
            parts += [escape(text[start:stop]), "</a>"]
            done = linked_to = stop
        elif mention.start != anchored:
            parts.append(f'<span id="m{mention.start}"></span>')
        anchored = mention.start
    return Markup("".join([*parts, escape(text[done:end])]))


def contexts(text: str, mentions: Sequence[Marked], *, snippets_only: bool) -> list[Context]:
    """Returns each mention's words around it.

    Snippets of a text that is full of names would add up to the text. So they stop at a share of
    it, and each entry's first mention is served first.
    """
    finder = None if all(mention.fits for mention in mentions) else NameFinder(text)
    width = _AROUND_IN_A_SNIPPET if snippets_only else _AROUND
    lines = [in_context(text, m.start, m.end, m.name, width, finder) for m in mentions]
    if snippets_only:
        firsts = {mention.entry: n for n, mention in reversed(list(enumerate(mentions)))}
        room = _SHARE_IN_SNIPPETS * len(text)
        for n in sorted(range(len(lines)), key=lambda n: firsts[mentions[n].entry] != n):
            if (size := len(lines[n].bracketed)) <= room:
                room -= size
            else:
                lines[n] = lines[n]._replace(before="", after="")
    return lines
