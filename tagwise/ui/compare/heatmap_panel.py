"""The divergence heatmap, a page of rows at a time."""

from math import ceil
from typing import Any

import streamlit as st

from tagwise.compare import heatmap as model
from tagwise.compare.heatmap import Arrangement, Heatmap
from tagwise.query.choices import Choices
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.address import change, page_number
from tagwise.ui.compare.heatmap_chart import heatmap_chart
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart
from tagwise.ui.menu import follow
from tagwise.ui.remembered import bound
from tagwise.ui.text import sentence

ROWS = 12
_STYLE = """.st-key-heatmap-frame { overflow: auto hidden; }
.st-key-heatmap .bartext { text-decoration: underline; }
.st-key-heatmap .nsewdrag { cursor: pointer; }"""


def heatmap_panel(study: Study, choices: Choices, *, wide: bool = False) -> None:
    several = len(choices.systems) > 1
    st.subheader("Where do they disagree?" if several else "Where are the names?", anchor=False)
    arrangement = Arrangement.saved(study, choices)
    _controls(study, choices, arrangement)
    heatmap = Heatmap(study, choices, arrangement)
    if heatmap.rows.empty:
        st.info(
            "There are no names to show in the documents that all of these taggers have finished."
        )
        return
    sentence(f"{heatmap.sentence()} Click a row to read it.")
    pages = ceil(len(heatmap.rows) / ROWS)
    page = min(max(page_number(), 1), pages)
    rows = slice((page - 1) * ROWS, page * ROWS)
    figure, width = heatmap_chart(heatmap, rows, short_names(study), wide=wide)
    st.html(f"<style>{_STYLE} .st-key-heatmap {{ min-width: {width}px; }}</style>")
    with st.container(key="heatmap-frame"):
        event = show_chart(
            figure,
            "heatmap",
            f"Heatmap of {model.measure_title(arrangement.measure, choices)}. The Read page goes "
            "through the documents in the same order.",
            choices.lenses,
            key="heatmap",
            on_select="rerun",
            selection_mode="points",
        )
    if pages > 1:
        turn = bound(study, "heatmap page", page, lambda number: change(page=str(number)))
        st.pagination(pages, max_visible_pages=5, **turn)
    name = f"heatmap-{arrangement.measure}"
    table_download(heatmap.table, name, choices.lenses, title="All rows of the heatmap")
    for point in event.selection.points[:1]:
        row = heatmap.rows.iloc[int(point["y"])]
        passage = {} if arrangement.unit == "document" else {"at": row["start"], "to": row["end"]}
        follow("read", document=row["document"], **passage)


def _controls(study: Study, choices: Choices, arrangement: Arrangement) -> None:
    def saved(name: str) -> dict[str, Any]:
        def save(value: str) -> None:
            study.settings[Saved.heatmap.of(name)] = value
            change()

        shown = bound(study, f"heatmap {name}", getattr(arrangement, name), save)
        return {"label_visibility": "collapsed"} | shown

    orders = {model.OVERALL: "All labels", model.AS_ADDED: "Text order"}
    measure, unit, order = st.columns([2, 1.2, 1.1], gap="xsmall")
    measure.selectbox(
        "What to show",
        model.measures(choices),
        format_func=lambda name: model.measure_title(name, choices),
        **saved("measure"),
    )
    unit.selectbox("Rows", model.UNITS, format_func=lambda u: f"{u.title()}s", **saved("unit"))
    order.selectbox(
        "Sort by",
        model.orders(choices),
        format_func=lambda label: orders.get(label, label),
        **saved("order"),
    )
