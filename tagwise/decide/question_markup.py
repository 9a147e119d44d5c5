"""The words that a spot check asks about, in their sentence."""

from bisect import bisect_right
from html import escape
from itertools import pairwise

from tagwise.corpus.model import Span
from tagwise.corpus.segments import sentences
from tagwise.palette import tint

_AROUND = 170


def in_sentence(text: str, extent: Span, colour: str) -> str:
    """Returns the name's sentence as HTML, with a little of what is around it in grey."""
    start, end = extent
    first, last = max(0, start - _AROUND), min(len(text), end + _AROUND)
    # Where there are spaces, the excerpt starts and ends with a whole word.
    if first and " " in text[first:start]:
        first = text.index(" ", first) + 1
    if last < len(text) and " " in text[end:last]:
        last = text.rindex(" ", end, last)
    edges = [first + a for a, _ in sentences(text[first:last])][1:]
    opens = [first, *edges][bisect_right(edges, start)]
    closes = [*edges, last][bisect_right(edges, end - 1)]
    cuts = (first, opens, start, end, closes, last)
    ahead, before, name, after, behind = (escape(text[a:b]) for a, b in pairwise(cuts))
    return (
        '<p class="spot-check" dir="auto" style="font-size:1.15rem;line-height:1.7;'
        'min-height:8.5rem;margin:0;overflow-wrap:anywhere">'
        f'<span style="opacity:.7">{"…" if first > 0 else ""}{ahead}</span>{before}'
        f'<mark style="color:inherit;font-weight:700;white-space:pre-wrap;padding:2px 1px;'
        f'background:{tint(colour, 0.3)};border:2px solid {colour};border-radius:4px">{name}</mark>'
        f'{after}<span style="opacity:.7">{behind}{"…" if last < len(text) else ""}</span></p>'
    )
