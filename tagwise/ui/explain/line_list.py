"""A list of names in context, a page at a time. Each leads to its document and to a correction."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

import streamlit as st

from scoring.error_classes import CLASS_COLOURS
from tagwise.explain.lines import DOWNLOAD_LIMIT, Line, as_table
from tagwise.judgements.causes import CAUSES
from tagwise.palette import tint
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.ui.address import change, page_number
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import table_download
from tagwise.ui.explain import grid
from tagwise.ui.menu import follow
from tagwise.ui.read.gold_correction import correct_here
from tagwise.wording import shortened

PAGE = 20
_STYLE = f"""{grid.STYLE}
table {{ table-layout: fixed; min-width: 700px; }}
td {{ vertical-align: top; padding: 5px 6px; }}
.action {{ border: 1px solid var(--st-border-color); border-radius: 6px; padding: 3px 8px;
  white-space: nowrap; }}
"""


def line_list(
    study: Study,
    choices: Choices,
    key: str,
    *,
    total: int,
    read: Callable[[int, int], Iterator[Line]],
    what: Callable[[Line], tuple[str, str]],
    sides: Sequence[str] = ("The gold has", "The tagger has"),
) -> None:
    """Shows a page of lines.

    `read(first, count)` gives lines, and `what` a line's heading and its small print.
    """
    if not total:
        return
    last = (total - 1) // PAGE
    page = min(page_number(), last)
    shown = list(read(page * PAGE, PAGE))
    titles = ("What", "In the text", *sides, "Document")
    head = "".join(
        f'<th scope="col" class="words" style="width:{width}%">{escape(title)}</th>'
        for title, width in zip(titles, (16, 35, 14, 14, 13), strict=True)
    )
    head += '<th scope="col" style="width:80px"><span class="hidden">Action</span></th>'
    rows = (_row(line, *what(line), can_correct=bool(choices.gold)) for line in shown)
    clicked = clickable(grid.table(f"<tr>{head}</tr>", rows), _STYLE, key)
    with st.container(horizontal=True, vertical_alignment="center"):
        for title, step, off in (("Previous", -1, page == 0), ("Next", 1, page == last)):
            if last:
                st.button(title, disabled=off, on_click=change, kwargs={"page": str(page + step)})
        span = f"{page * PAGE + 1:,} to {page * PAGE + len(shown):,} of {total:,}."
        if total > DOWNLOAD_LIMIT:
            span += f" A download holds the first {DOWNLOAD_LIMIT:,}."
        st.caption(span, width="content")
        table_download(lambda: as_table(read(0, DOWNLOAD_LIMIT)), key, choices.lenses)
    if clicked:
        action, document, at = clicked
        if action == "read":
            follow("read", document=document, at=at)
        else:
            _correction(study, document, at)


@st.dialog("Check this name", width="medium", on_dismiss="rerun")
def _correction(study: Study, document: str, at: int) -> None:
    correct_here(study, Choices.saved(study), document, at)
    with st.container(horizontal=True):
        if st.button("Done", type="primary"):
            st.rerun()
        if st.button("Read the whole document"):
            follow("read", document=document, at=at)


def _row(line: Line, heading: str, small: str, *, can_correct: bool) -> str:
    colour, name = CLASS_COLOURS[line.error], escape(shortened(line.name, 160))
    notes = [line.note, line.cause and f"Cause: {CAUSES[line.cause].lower()}."]
    note = escape(" ".join(filter(None, notes)))
    title, check = escape(shortened(line.title, 40)), ""
    if can_correct and line.at is not None:
        check = (
            f'<button class="action" {sends(["correct", line.document, line.at])} '
            f'aria-label="Check {name}" title="Mark the cause, or correct the gold">Check</button>'
        )
    cells = [
        f"{grid.swatch(colour)}{escape(heading)}<br><small>{escape(small)}</small>",
        f'{escape(line.before)}<mark style="background:{tint(colour, 0.3)}">{name}</mark>'
        f"{escape(line.after)}{f'<br><small><i>{note}</i></small>' if note else ''}",
        *(
            escape(shortened(side, 120)) or "<small>nothing</small>"
            for side in (line.gold, line.found)
        ),
        f'<button class="link" {sends(["read", line.document, line.at])} '
        f'aria-label="Read {name} in {title}">{title}</button>',
        check,
    ]
    return "<tr>" + "".join(f'<td class="words">{cell}</td>' for cell in cells) + "</tr>"
