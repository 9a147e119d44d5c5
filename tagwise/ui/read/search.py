"""Searching on Read: the hits in context, and marking one as a name.

The address holds the words as `q`. With a `document` it shows one of the hits, and else the list.
"""

import re
from functools import partial
from html import escape

import streamlit as st

from tagwise.compare.document_view import Excerpt
from tagwise.corpus.edits import Edit
from tagwise.corpus.finding import LONGEST_QUERY
from tagwise.corpus.labels import describe
from tagwise.decide.working_layer import corrected_layer
from tagwise.errors import TagwiseError
from tagwise.palette import YELLOW, tint
from tagwise.query.catalogue import catalogue
from tagwise.query.dates import document_dates
from tagwise.query.search import Hit, Search
from tagwise.query.study_labels import labels_to_mark
from tagwise.store.study import Study
from tagwise.ui.address import change, page_number, point_to
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import table_download
from tagwise.ui.failures import keeping_refusal, show_kept_refusal
from tagwise.ui.figures import show_chart
from tagwise.ui.progress import counting
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain, sentence
from tagwise.ui.timeline import bars_in_time
from tagwise.wording import shortened

PAGE = 25
_DOWNLOADED = 200_000
_ISO_END = re.compile(r"(?<=-\d\d)/\d{4}-[\d-]+$")
_PROBLEM = "marking problem"
_HELP = (
    "Finds whole words or a phrase, whatever their case and accents. `Kuru*` finds every word that "
    "starts so. `A OR B` finds either, and `A AND B` the documents that have both."
)
_STYLE = f"""
.hit {{ display: grid; grid-template-columns: 6.5rem minmax(0, 15rem) minmax(0, 1fr); gap: 0 12px;
  width: 100%; padding: 5px 6px; border-bottom: 1px solid var(--st-border-color); }}
.hit:hover {{ background: rgba(128, 128, 128, .12); }}
.hit small {{ opacity: .8; font-size: 13px; overflow-wrap: anywhere; }}
mark {{ color: inherit; font-weight: 600; background: {tint(YELLOW, 0.35)}; }}
@media (max-width: 640px) {{ .hit {{ grid-template-columns: 1fr; }} }}
"""


def search_box(study: Study) -> None:
    """Draws the box. New words lead to their list of hits."""
    st.text_input(
        "Search the texts",
        max_chars=LONGEST_QUERY,
        placeholder="Search the texts",
        icon=":material/search:",
        label_visibility="collapsed",
        width=230,
        **bound(study, "search", _typed(), lambda words: point_to({"q": words.strip() or None})),
    )


def is_listing() -> bool:
    """Whether the address asks for the list of hits."""
    return bool(_typed()) and "document" not in st.query_params


def hits(study: Study) -> None:
    """Shows how many hits there are and when, and a page of them."""
    try:
        search = Search(study, _typed())
    except TagwiseError as error:
        st.info(plain(error))
        return
    with counting(study, "Searching"):
        sentence(search.sentence())
    if search.total:
        _by_year(search)
        _page_of_hits(search)
    st.caption(_HELP)


def _by_year(search: Search) -> None:
    sizes = search.by_period()
    if len(sizes) > 1:
        show_chart(bars_in_time(sizes, "Hits", 170), "hits-in-time", "The hits over time")
        table_download(sizes.rename_axis("period").reset_index(name="hits"), "hits-in-time")


def _page_of_hits(search: Search) -> None:
    last = (search.total - 1) // PAGE
    page = min(page_number(), last)
    shown = list(search.hits(page * PAGE, PAGE))
    if clicked := clickable("".join(_line(search.study, hit) for hit in shown), _STYLE, "hits"):
        _open(*clicked)
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        for title, step, off in (("Earlier hits", -1, page == 0), ("Later hits", 1, page == last)):
            if last:
                st.button(title, disabled=off, on_click=change, kwargs={"page": str(page + step)})
        span = f"{page * PAGE + 1:,} to {page * PAGE + len(shown):,} of {search.total:,}."
        if search.total > _DOWNLOADED:
            span += f" A download holds the first {_DOWNLOADED:,}."
        st.caption(span, width="content")
    table_download(partial(search.described, _DOWNLOADED), "hits")


def _line(study: Study, hit: Hit) -> str:
    title = shortened(str(catalogue(study).at[hit.document, "title"]), 60)
    written = document_dates(study.whole).at[hit.document, "written"]
    date = shortened(_ISO_END.sub("…", written), 24) if isinstance(written, str) else ""
    before, words, after = map(escape, hit.context[:3])
    return (
        f'<button class="hit" {sends(hit[:3])}><small>{escape(date)}</small>'
        f'<small dir="auto">{escape(title)}</small>'
        f'<span dir="auto">{before}<mark>{words}</mark>{after}</span></button>'
    )


def hit_bar(excerpt: Excerpt) -> None:
    """While one hit is open, leads to the others and offers to mark this one as a name."""
    show_kept_refusal(_PROBLEM)
    if not _typed() or excerpt.passage is None:
        return
    try:
        search = Search(excerpt.study, _typed())
    except TagwiseError:
        return
    if (number := search.number_of(excerpt.document.id, excerpt.passage[0])) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        back = {"q": _typed(), "page": str(number // PAGE) if number >= PAGE else None}
        st.button("All hits", size="small", on_click=point_to, args=(back,))
        for title, step in (("Previous hit", -1), ("Next hit", 1)):
            st.button(
                title,
                size="small",
                disabled=not 0 <= number + step < search.total,
                on_click=partial(_open_number, search, number + step),
            )
        st.caption(f"Hit {number + 1:,} of {search.total:,}. Mark it as:", width="content")
        for label in labels_to_mark(excerpt.study, excerpt.choices):
            edit = Edit(*excerpt.passage, label.name)
            mark = partial(_mark, excerpt.study, excerpt.document.id, edit)
            st.button(
                plain(describe(label.name)), f"mark {label.name!a}", size="small", on_click=mark
            )


@keeping_refusal(_PROBLEM)
def _mark(study: Study, document: str, edit: Edit) -> None:
    """The editor then shows the name, with its Undo and with "Do this everywhere"."""
    corrected_layer(study).correct(document, edit)
    st.query_params["correct"] = "1"


def _open_number(search: Search, number: int) -> None:
    for hit in search.hits(number, 1):
        _open(*hit[:3])


def _open(document: str, start: int, end: int) -> None:
    change(document=document, at=str(start), to=str(end))


def _typed() -> str:
    return st.query_params.get("q", "")
