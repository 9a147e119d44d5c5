"""Choosing the document to read. The address holds it, and the study remembers it."""

import pandas as pd
import streamlit as st

from tagwise.compare.document_view import Excerpt
from tagwise.compare.heatmap import reading_order
from tagwise.jobs import busy
from tagwise.query.catalogue import catalogue, search_titles
from tagwise.query.choices import Choices
from tagwise.query.dates import in_order_of_date, years
from tagwise.store.study import Study
from tagwise.ui.progress import counting
from tagwise.ui.remembered import bound

_LISTED = 1_000
"""A longer list of documents would slow the page, so it shows the neighbours and a search box."""
ORDERS = {"date": "In order of date", "disputed": "As in the heatmap on Compare"}


def chosen_order(study: Study) -> str:
    """Returns the order that the address or the user asks for. Else it is by date, if any."""
    for order in (st.query_params.get("order"), study.settings.read_order):
        if order in ORDERS:
            return str(order)
    return "date" if years(study).notna().any() else "disputed"


def documents_in_order(study: Study, choices: Choices) -> pd.Index:
    """Returns the selected documents in the `chosen_order`.

    While taggers are at work the heatmap keeps changing, so its order is not used.
    """
    if chosen_order(study) == "date" or busy(study.whole):
        return in_order_of_date(study)
    with counting(study, "Putting the documents in order"):
        return reading_order(study, choices)


def choose_order(study: Study) -> None:
    def save(order: str) -> None:
        study.settings.read_order = order
        st.query_params.pop("order", None)

    st.radio(
        "Next and previous",
        list(ORDERS),
        format_func=ORDERS.__getitem__,
        **bound(study, "read order", chosen_order(study), save),
    )


def pick_document(study: Study, order: pd.Index, *, shortcuts: bool) -> str:
    """Draws the controls, and returns the document's id. It stays open when the order changes."""
    remembered = study.settings.document
    wanted = (st.query_params.get("document"), remembered, order[0])
    current = str(next(id_ for id_ in wanted if id_ in order))
    if (asked := wanted[0]) not in (None, current) and asked in catalogue(study.whole).index:
        st.toast("That document is outside your selection, so another is shown.")
    if remembered != current:
        study.settings.document = current
    titles = catalogue(study)["title"]
    if len(order) == 1:
        return current
    position = order.get_indexer(pd.Index([current]))[0]
    for label, step, key in (("Previous", -1, "P"), ("Next", 1, "N")):
        st.button(
            label,
            shortcut=key if shortcuts else None,
            disabled=not 0 <= position + step < len(order),
            on_click=lambda step=step: _open(order[position + step]),
        )
    offered = order
    if len(order) > _LISTED:
        offered = order[max(0, position - _LISTED // 2) :][:_LISTED]
        if words := st.text_input(
            "Find", placeholder="Find by name or id", label_visibility="collapsed", width=170
        ):
            offered = titles.index[search_titles(titles, words)][:_LISTED].union([current])
    names = {i: t if t == i else f"{t} ({i})" for i, t in titles[offered].items()}
    st.session_state["document"] = current
    st.selectbox(
        "Document",
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        key="document",
        on_change=lambda: _open(st.session_state["document"]),
    )
    st.caption(f"{position + 1:,} of {len(order):,}", width="content")
    return current


def pick_part(excerpt: Excerpt) -> None:
    """Offers the other parts of a long text."""
    if len(parts := excerpt.parts) > 1:
        st.selectbox(
            "Part",
            range(len(parts)),
            format_func=lambda part: f"Part {part + 1} of {len(parts)}",
            width=150,
            label_visibility="collapsed",
            **bound(excerpt.study, "part", excerpt.part, lambda n: point_at(parts[n][0])),
        )


def positions() -> tuple[int | None, int | None]:
    """Returns where in the text the address points, and where the passage from there ends."""
    at, to = (st.query_params.get(name, "") for name in ("at", "to"))
    return _number(at), _number(to)


def point_at(at: int) -> None:
    _change_address(at=str(at))


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 12 else None


def _open(document: str) -> None:
    _change_address(document=document)


def _change_address(**new: str) -> None:
    """In one step, since the browser's Back button would stop at each."""
    kept = {name: value for name, value in st.query_params.items() if name not in ("at", "to")}
    st.query_params.from_dict(kept | new)
