"""Tables and charts, which register with the page's download control as they are shown."""

import re
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from tagwise.ui import session
from tagwise.ui.downloads import Table, chart_download, table_download
from tagwise.ui.text import plain_in_chart

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_STYLE = """<style>
.small-table { border-collapse: collapse; width: 100%; font-size: .9rem; }
.small-table :is(th, td) { padding: .2rem .5rem; text-align: right;
  font-variant-numeric: tabular-nums; border-bottom: 1px solid rgba(128,128,128,.25); }
.small-table th { font-weight: 600; }
.small-table th:first-child { text-align: left; overflow-wrap: anywhere; min-width: 8em; }
@media (max-width: 640px) {
  .small-table { font-size: .7rem; }
  .small-table :is(th, td) { padding: .2rem; } }
.small-table tbody th { font-weight: 400; }
</style>"""


def show_table(
    table: pd.DataFrame,
    name: str,
    lenses: Sequence[str] = (),
    *,
    whole: Table | None = None,
    layer: str | None = None,
    title: str | None = None,
    **options: Any,
) -> Any:
    """Shows `st.dataframe` without the index. If that is only the first rows, give the `whole`."""
    table_download(table if whole is None else whole, name, lenses, layer=layer, title=title)
    return st.dataframe(table, hide_index=True, placeholder="–", **options)


def small_table(
    table: pd.DataFrame, name: str, lenses: Sequence[str] = (), *, layer: str | None = None
) -> None:
    """Shows a few rows of a title and numbers, which the browser draws sooner than `show_table`."""
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in table.columns)
    columns = [_cells(table[name]) for name in table.columns[1:]]
    body = "".join(
        f'<tr><th scope="row">{escape(title)}</th>{"".join(cells)}</tr>'
        for title, *cells in zip(table.iloc[:, 0], *columns, strict=True)
    )
    st.html(f'{_STYLE}<table class="small-table"><thead><tr>{head}</tr></thead>{body}</table>')
    table_download(table, name, lenses, layer=layer)


def _cells(numbers: pd.Series) -> list[str]:
    form = "z,.1f" if (numbers.dropna() % 1).any() else "z,.0f"
    return [f"<td>{'–' if pd.isna(number) else format(number, form)}</td>" for number in numbers]


def show_chart(
    figure: "Figure",
    name: str,
    alt: str,
    lenses: Sequence[str] = (),
    *,
    layer: str | None = None,
    title: str | None = None,
    follows_selection: bool = True,
    **options: Any,
) -> Any:
    """Shows `st.plotly_chart`. It names the lenses and the selection, so that its picture does."""
    layout = figure.layout
    layout.margin = {"t": 42, "b": 10, "l": 10, "r": 10} | layout.margin.to_plotly_json()
    layout.dragmode = False
    # Left to the browser, each of these would cost another drawing of the chart.
    layout.template.data = None
    if "on_select" in options:
        layout.clickmode, layout.hovermode = "event+select", "closest"
    notes = [f"Lenses: {', '.join(lenses)}"] if lenses else []
    if follows_selection and (selection := session.selection_in_words()):
        notes.append(f"Selection: {plain_in_chart(selection)}")
    if notes:
        note = {"text": " · ".join(notes), "font": {"size": 11, "weight": 400}}
        layout.title = note | {"y": 1, "yanchor": "top", "pad": {"t": 6}}
    key = re.sub(r"[^\w-]", "-", options.pop("key", f"chart-{name}"), flags=re.ASCII)
    config = chart_download(key, name, layer=layer, title=title)
    return st.plotly_chart(figure, config=config, alt=alt, key=key, **options)
