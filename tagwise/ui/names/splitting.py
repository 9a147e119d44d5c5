"""Giving some of an entity's mentions to another: the father, and the son."""

import polars as pl
import streamlit as st

from tagwise.names.decisions import move_mentions
from tagwise.names.index import ContextLine, IndexEntry, NameIndex
from tagwise.query.catalogue import catalogue, keys_of
from tagwise.query.dates import years
from tagwise.ui.failures import showing_refusal
from tagwise.ui.names.passages import MOST_OFFERED, in_context
from tagwise.wording import counted, shortened

_ONE, _DOCUMENTS, _YEARS = "Only this one", "All in some documents", "All in some years"


def other_entries(index: NameIndex, entry: IndexEntry) -> list[str]:
    """Returns those with its label. Those that share a word with it come first."""
    others = index.entries.filter(pl.col("label") == entry.label, pl.col("entry") != entry.entry)
    related = pl.col("name").str.contains_any(
        [w for w in entry.name.split() if len(w) > 2] or ["\0"]
    )
    ranked = others.sort(related, descending=True, maintain_order=True)
    return ranked["name"].head(MOST_OFFERED).to_list()


@st.dialog("Move mentions to another name", width="large", on_dismiss="rerun")
def split_dialog(index: NameIndex, entry: IndexEntry, line: ContextLine) -> None:
    st.html(f"<p>{in_context(line)}</p>")
    dated = years(index.study).dropna()
    ways = [_ONE, _DOCUMENTS, *([_YEARS] if len(dated) else [])]
    way = st.radio("Which mentions?", ways, horizontal=True)
    if way == _ONE:
        which = (
            _in(index, [line.document])
            & (pl.col("start") == line.start)
            & (pl.col("end") == line.end)
        )
    elif way == _DOCUMENTS:
        titles, own = catalogue(index.study)["title"], index.per_document(entry.entry)
        offered = list(dict.fromkeys([line.document, *sorted(own.index)[:MOST_OFFERED]]))
        ids = st.multiselect(
            "Documents",
            offered,
            [line.document],
            lambda id_: f"{shortened(titles[id_], 70)} ({id_})",
        )
        which = _in(index, ids)
    else:
        first, last = st.columns(2)
        start = first.number_input(
            "From the year", value=int(dated.get(line.document, dated.min()))
        )
        end = last.number_input("To the year", value=int(dated.max()))
        which = _in(index, dated.index[dated.between(start, end)].tolist())
    target = st.selectbox(
        "They belong to",
        other_entries(index, entry),
        index=None,
        placeholder="Choose a name, or type a new one",
        accept_new_options=True,
    )
    mentions = counted(
        index.mentions([entry.entry]).filter(which).select(pl.len()).collect().item(), "mention"
    )
    if st.button(f"Move {mentions}", type="primary", disabled=not target):
        with showing_refusal():
            move_mentions(index, entry, which, str(target))
            st.rerun()


def _in(index: NameIndex, ids: list[str]) -> pl.Expr:
    return pl.col("document").is_in(keys_of(index.study, ids))
