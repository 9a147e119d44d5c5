"""A text with its mentions, as HTML. A click on a mention sends where it starts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import chain, pairwise

from tagwise.compare.colouring import Lanes, Mark
from tagwise.compare.document_view import Excerpt
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Span
from tagwise.palette import GREY
from tagwise.ui.clickable import paint, sends
from tagwise.wording import shortened

STYLE = (files("tagwise.ui.read") / "text_markup.css").read_text(encoding="utf-8")
LEAVE_ROOM = ".sheet { max-height: 230px; }"

_WIDTH = 110
_LINE = re.compile(rf"\S(?:[^\n\r]{{0,{_WIDTH}}}(?=\s|\Z)|[^\n\r]{{0,{_WIDTH}}})")
_UNBROKEN = re.compile(r"\S(?:[^\n\r]{0,22}(?=\s|\Z)|[^\s]{0,22})")
"""As much of rival names as stays on one line. It fits a phone."""

Titles = Mapping[str, tuple[str, str]]
"""Each layer's short name and colour."""


def together(excerpt: Excerpt, marks: Sequence[Mark]) -> str:
    """Returns the paper's Figure 2: the text once, with the names of all taggers."""
    return _legend(excerpt, marks) + _sheet(excerpt, "together", _flow(excerpt, marks))


def in_columns(excerpt: Excerpt, lanes: Lanes, titles: Titles) -> str:
    """Returns Orbis's panels: the text once for each layer."""
    columns = "".join(
        f"<div>{_title('heading', name, titles)}{_flow(excerpt, marks)}</div>"
        for name, marks in lanes.items()
    )
    return _legend(excerpt, *lanes.values()) + _sheet(
        excerpt, "columns", f'<div class="beside">{columns}</div>'
    )


def in_parallel(excerpt: Excerpt, lanes: Lanes, titles: Titles) -> str:
    """Returns the paper's Figure 3: under each line of text, a lane for each layer."""
    lines = (line.span() for line in _LINE.finditer(excerpt.text, excerpt.start, excerpt.end))
    drawn = "".join(_line(excerpt, line, lanes, titles) for line in lines)
    return _legend(excerpt, *lanes.values()) + _sheet(excerpt, "parallel", drawn)


def _flow(excerpt: Excerpt, marks: Sequence[Mark]) -> str:
    """Running text. A name alone is coloured, and rivals stand under the words that they cover."""
    pieces, position = [], excerpt.start
    for (start, end), rivals in _overlapping(marks):
        start, end = max(start, excerpt.start), min(end, excerpt.end)
        pieces.append(_text(excerpt, position, start))
        position = start
        if len(rivals) == 1:
            pieces.append(_alone(excerpt, (start, end), rivals[0]))
            position = end
            continue
        for chunk in _UNBROKEN.finditer(excerpt.text, start, end):
            pieces += (
                _text(excerpt, position, chunk.start()),
                _rivals(excerpt, chunk.span(), rivals),
            )
            position = chunk.end()
    pieces.append(_text(excerpt, position, excerpt.end))
    return f'<div class="flow" dir="auto">{"".join(pieces)}</div>'


def _overlapping(marks: Sequence[Mark]) -> list[tuple[Span, list[Mark]]]:
    """Each stretch of text that is marked, with its marks in the order given."""
    groups: list[tuple[Span, list[int]]] = []
    for number in sorted(range(len(marks)), key=lambda n: marks[n].mention.start):
        start, end, _ = marks[number].mention.key
        if groups and start < groups[-1][0][1]:
            (first, last), numbers = groups.pop()
            groups.append(((first, max(last, end)), [*numbers, number]))
        else:
            groups.append(((start, end), [number]))
    return [(span, [marks[n] for n in sorted(numbers)]) for span, numbers in groups]


def _alone(excerpt: Excerpt, span: Span, mark: Mark) -> str:
    words = _text(excerpt, *span)
    if not mark.absent:
        kind = "name disputed" if mark.disputed else "name"
        words = (
            f'<span class="{kind}" style="{paint(mark.colour)}" '
            f"{sends(mark.mention.start)}>{words}</span>"
        )
    return words + _button(excerpt, mark, "tag")


def _rivals(excerpt: Excerpt, span: Span, marks: Sequence[Mark]) -> str:
    """A small grid with a rule under each name. One that began in the last grid has no caption."""

    def begins(mark: Mark) -> bool:
        return not excerpt.text[max(mark.mention.start, excerpt.start) : span[0]].strip()

    here = [mark for mark in marks if _touches(mark, span)]
    column, cells = _columns(span, here, first=1), []
    for start, end in pairwise(column):
        over = next((m for m in here if _touches(m, (start, end)) and not m.absent), None)
        cells.append(_piece(excerpt, (start, end), column, paint(over.colour) if over else ""))
    for row, mark in enumerate(sorted(here, key=begins), 2):
        kind = "extent disputed" if mark.disputed or mark.absent else "extent"
        place = _area(row, mark, column)
        cells.append(f'<span class="{kind}" style="{place}{paint(mark.colour)}"></span>')
        if begins(mark):
            cells.append(_button(excerpt, mark, "under", f"{place}grid-column-end:-1;"))
    columns = f"grid-template-columns:repeat({len(column) - 1},max-content) 1fr"
    return f'<span class="rivals" style="{columns}">{"".join(cells)}</span>'


def _line(excerpt: Excerpt, line: Span, lanes: Lanes, titles: Titles) -> str:
    """A grid with a column for each stretch between the edges of mentions."""
    here = {name: [m for m in marks if _touches(m, line)] for name, marks in lanes.items()}
    column = _columns(line, (mark for marks in here.values() for mark in marks), first=2)
    cells, row = [_piece(excerpt, span, column) for span in pairwise(column)], 2
    for name, marks in here.items() if any(here.values()) else ():
        cells.append(_title("lane", name, titles, f"grid-row:{row};"))
        stacked = list(_stacked(marks))
        cells += [
            _button(excerpt, mark, "bar", _area(row + depth, mark, column), name)
            for depth, mark in stacked
        ]
        row += 1 + max((depth for depth, _ in stacked), default=0)
    columns = f"grid-template-columns:110px repeat({len(column) - 1},max-content)"
    return f'<div class="line" dir="auto" style="{columns}">{"".join(cells)}</div>'


def _stacked(marks: Iterable[Mark]) -> Iterator[tuple[int, Mark]]:
    """Gives each mark in turn the first row in which it overlaps no other."""
    rows: list[list[Mark]] = []
    for mark in marks:
        span = mark.mention.start, mark.mention.end
        free = (n for n, row in enumerate(rows) if not any(_touches(m, span) for m in row))
        if (number := next(free, len(rows))) == len(rows):
            rows.append([])
        rows[number].append(mark)
        yield number, mark


def _touches(mark: Mark, span: Span) -> bool:
    return mark.mention.start < span[1] and span[0] < mark.mention.end


def _columns(span: Span, marks: Iterable[Mark], first: int) -> dict[int, int]:
    """The grid line of each position at which the span or a mark in it starts or ends."""
    edges = {edge for mark in marks for edge in (mark.mention.start, mark.mention.end)}
    inner = {edge for edge in edges if span[0] < edge < span[1]}
    return {edge: n for n, edge in enumerate([span[0], *sorted(inner), span[1]], first)}


def _area(row: int, mark: Mark, column: Mapping[int, int]) -> str:
    start, end = max(mark.mention.start, min(column)), min(mark.mention.end, max(column))
    return f"grid-area:{row}/{column[start]}/auto/{column[end]};"


def _piece(excerpt: Excerpt, span: Span, column: Mapping[int, int], colours: str = "") -> str:
    style = f"grid-column:{column[span[0]]};{colours}"
    return f'<span class="piece" style="{style}">{_text(excerpt, *span)}</span>'


def _text(excerpt: Excerpt, start: int, end: int) -> str:
    """Returns a stretch of the text as HTML, highlighted where it lies in `excerpt.passage`."""
    text, (first, last) = excerpt.text, excerpt.passage or (0, 0)
    low, high = max(start, first), min(end, last)
    if low >= high:
        return escape(text[start:end])
    opens = text[low:high].strip() and not text[first:low].strip()
    classes = _classes(here=opens, last=high == last)
    marked = f'<mark class="{classes}" tabindex="-1">{escape(text[low:high])}</mark>'
    return escape(text[start:low]) + marked + escape(text[high:end])


def _button(excerpt: Excerpt, mark: Mark, kind: str, style: str = "", layer: str = "") -> str:
    mention, text = mark.mention, excerpt.text
    fits, here = mention.fits(text), mention.start == excerpt.at and not excerpt.passage
    states = _classes(absent=mark.absent, disputed=mark.disputed, misfit=not fits, here=here)
    classes = f"{kind} {states}".strip()
    facts = [layer, shortened(mention.name(text), 80), mark.caption, mark.meaning]
    facts.append("" if fits else "its position does not fit the text")
    title = escape(" · ".join(dict.fromkeys(filter(None, facts))))
    caption = escape(shortened(mark.caption, 28)) or "?"
    return (
        f'<button class="{classes}" style="{style}{paint(mark.colour)}" {sends(mention.start)} '
        f'tabindex="-1" title="{title}" aria-label="{title}">{caption}</button>'
    )


def _title(kind: str, layer: str, titles: Titles, style: str = "") -> str:
    short, colour = titles[layer]
    return (
        f'<div class="{kind}" style="{style}--colour:{colour}" title="{escape(layer)}">'
        f"{escape(shortened(short, 18))}</div>"
    )


def _legend(excerpt: Excerpt, *lanes: Sequence[Mark]) -> str:
    order = {describe(label): number for number, label in enumerate(excerpt.choices.labels)}
    marks = sorted(chain(*lanes), key=lambda mark: order.get(mark.meaning, 0))
    keys = {
        mark.meaning: (_classes(absent=mark.absent), mark.colour) for mark in marks if mark.meaning
    }
    if any(mark.disputed for mark in marks):
        keys["Dashed: not all taggers found it"] = "disputed", GREY
    drawn = "".join(
        f'<span class="key {kind}" style="{paint(colour)}">{escape(meaning)}</span>'
        for meaning, (kind, colour) in keys.items()
    )
    return f'<div class="legend">{drawn}</div>'


def _sheet(excerpt: Excerpt, view: str, content: str) -> str:
    place = escape(repr([excerpt.document.id, excerpt.at, excerpt.passage, view]))
    return (
        f'<div class="sheet" tabindex="0" role="region" data-place="{place}" '
        f'aria-label="The text. Left and right arrow keys go from name to name.">{content}</div>'
    )


def _classes(**states: object) -> str:
    """Returns the names of the states that hold, as the value of a class attribute."""
    return " ".join(state for state, holds in states.items() if holds)
