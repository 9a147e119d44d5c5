"""Tables and charts, each with its download."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any, get_args

import pandas as pd
import streamlit as st

from tagwise.corpus.spreadsheet import TableFormat, table_file

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_STYLE = """<style>
.small-table { border-collapse: collapse; width: 100%; font-size: .9rem; }
.small-table :is(th, td) { padding: .2rem .5rem; text-align: right;
  font-variant-numeric: tabular-nums; border-bottom: 1px solid rgba(128,128,128,.25); }
.small-table th { font-weight: 600; }
.small-table th:first-child { text-align: left; overflow-wrap: anywhere; }
.small-table tbody th { font-weight: 400; }
</style>"""


def table_download(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, lenses: Sequence[str] = ()
) -> None:
    """`name` names the file, and must be unique on the page. Files are made on the click."""

    def file(form: TableFormat) -> bytes:
        return table_file(table if isinstance(table, pd.DataFrame) else table(), form, lenses)

    with st.popover("Download table", icon=":material/download:", type="tertiary"):
        for form in get_args(TableFormat):
            st.download_button(
                form.upper(),
                partial(file, form),
                f"{name}.{form}",
                key=f"download-{name}-{form}",
                on_click="ignore",
                width="stretch",
            )


def show_table(table: pd.DataFrame, name: str, lenses: Sequence[str] = (), **options: Any) -> Any:
    """`st.dataframe` without the index, and its download."""
    shown = st.dataframe(table, hide_index=True, placeholder="–", **options)
    table_download(table, name, lenses)
    return shown


def small_table(table: pd.DataFrame, name: str, lenses: Sequence[str] = ()) -> None:
    """A few rows of a title and numbers. The browser draws these far sooner than `show_table`."""
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in table.columns)
    columns = [_cells(table[name]) for name in table.columns[1:]]
    body = "".join(
        f'<tr><th scope="row">{escape(title)}</th>{"".join(cells)}</tr>'
        for title, *cells in zip(table.iloc[:, 0], *columns, strict=True)
    )
    st.html(f'{_STYLE}<table class="small-table"><thead><tr>{head}</tr></thead>{body}</table>')
    table_download(table, name, lenses)


def _cells(numbers: pd.Series) -> list[str]:
    form = "z,.1f" if (numbers.dropna() % 1).any() else "z,.0f"
    return [f"<td>{'–' if pd.isna(number) else format(number, form)}</td>" for number in numbers]


def show_chart(
    figure: "Figure", name: str, alt: str, lenses: Sequence[str] = (), **options: Any
) -> Any:
    """`st.plotly_chart` with one button, which saves it as an image that names the lenses."""
    layout = figure.layout
    layout.margin = {"t": 42, "b": 10, "l": 10, "r": 10} | layout.margin.to_plotly_json()
    layout.dragmode = False
    # Left to the browser, each of these would cost another drawing of the chart.
    layout.template.data = None
    if "on_select" in options:
        layout.clickmode, layout.hovermode = "event+select", "closest"
    if lenses:
        title = {"text": f"Lenses: {', '.join(lenses)}", "font": {"size": 11, "weight": 400}}
        layout.title = title | {"y": 1, "yanchor": "top", "pad": {"t": 6}}
    config = {
        "displaylogo": False,
        "displayModeBar": True,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": name, "scale": 3},
    }
    return st.plotly_chart(figure, config=config, alt=alt, **{"key": f"chart-{name}", **options})
