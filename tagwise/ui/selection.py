"""The strip above every page that selects documents, and says when only some are shown."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from tagwise.query.catalogue import catalogue
from tagwise.query.dates import years
from tagwise.query.selection import (
    ID,
    Selection,
    field_values,
    narrowed,
    selectable_fields,
    selection_sentence,
    value_title,
)
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain

STYLE = """<style>
[data-testid="stVerticalBlock"] > :has(> .st-key-above-page) {
  position: absolute; top: .35rem; left: 2.2rem; right: 4rem; width: auto; z-index: 1; }
.st-key-selection { flex-wrap: nowrap; }
.st-key-selection button { min-height: 1.7rem; padding: 0 .4rem; }
.st-key-selection p { font-size: .875rem; white-space: nowrap; margin: 0; }
.st-key-selection [data-testid="stMarkdownContainer"] { margin: 0; }
.st-key-selection > :has(.st-key-selection-on) { min-width: 0; flex: 0 1 auto; }
.st-key-selection-on { background: rgba(230, 159, 0, .28); border-radius: 6px; padding: 1px .5rem; }
.st-key-selection-on p { overflow: hidden; text-overflow: ellipsis; }
@media (max-width: 640px) {
  [data-testid="stVerticalBlock"] > :has(> .st-key-above-page) { left: 3.2rem; right: 3rem; }
  .st-key-selection:has(.st-key-selection-on) .st-key-select-documents button p { font-size: 0; }
}
</style>"""
_MOST_VALUES = 2_000


def selection_strip(study: Study) -> None:
    """Draws the control, unless there is nothing to choose from."""
    selection = Selection.saved(study)
    if len(catalogue(study)) < 2 and not selection:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="selection"):
        panel = st.popover(
            "Select documents",
            icon=":material/filter_alt:",
            type="tertiary",
            key="select-documents",
            on_change="rerun",
        )
        if selection:
            with st.container(key="selection-on", width="content"):
                st.markdown(plain(selection_sentence(narrowed(study))))
            st.button(
                "Show all", type="tertiary", on_click=study.settings.reset, args=(Saved.selection,)
            )
    if panel.open:
        with panel, st.container(width=420):
            st.caption("The selection holds on every page and in every export. Nothing is removed.")
            _years(study, selection)
            _fields(study, selection)


def _years(study: Study, selection: Selection) -> None:
    dated = years(study).dropna()
    if dated.empty and not selection.has_years:
        st.caption("To select by year, give the documents a date on the Corpus page.")
        return

    def save(end: str, year: int | None) -> None:
        stated: dict[str, Any] = {**study.settings.selection, end: year}
        Selection(**stated).save(study)

    ends = {
        "first_year": ("From the year", dated.min()),
        "last_year": ("Up to and including", dated.max()),
    }
    for column, (end, (label, extreme)) in zip(st.columns(2), ends.items(), strict=True):
        column.number_input(
            label,
            -9999,
            9999,
            None,
            placeholder=str(extreme) if len(dated) else "",
            help="A year BC is negative. Undated documents are left out.",
            **bound(study, f"selected {end}", getattr(selection, end), partial(save, end)),
        )

    if selection.first_year and selection.last_year and selection.first_year > selection.last_year:
        st.warning("These years end before they begin.")


def _fields(study: Study, selection: Selection) -> None:
    offered = [name for name in selectable_fields(study) if name != ID]
    added = st.selectbox(
        "And by", offered, index=None, placeholder="Choose a field, such as the language"
    )
    for name in dict.fromkeys([*selection.where, *filter(None, [added])]):
        _values(study, name, selection.where.get(name, []))


def _values(study: Study, name: str, chosen: list[str]) -> None:
    sizes = field_values(study, name).value_counts()

    def save(values: list[str]) -> None:
        now = Selection.saved(study)
        replace(now, where={**now.where, name: values}).save(study)

    st.multiselect(
        plain(name),
        list(dict.fromkeys([*sizes.index[:_MOST_VALUES], *chosen])),
        format_func=lambda v: f"{value_title(name, v)} ({sizes.get(v, 0):,})",
        placeholder="Any",
        accept_new_options=len(sizes) > _MOST_VALUES,
        **bound(study, f"selected values {name!a}", chosen, save),
    )
