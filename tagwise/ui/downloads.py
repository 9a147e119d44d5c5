"""The one download control of a page. Tables, charts and files register with it as they are drawn.

The control is a fragment that reads the register when it is opened, so it also has what other
fragments have registered since the page last ran. Files are made on the click.
"""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args

import pandas as pd
import streamlit as st

from tagwise.corpus.spreadsheet import TableFormat, table_file
from tagwise.export.file_names import file_name
from tagwise.store.study import Study
from tagwise.ui import session
from tagwise.ui.text import plain

Table = pd.DataFrame | Callable[[], pd.DataFrame]

_REGISTER = "page downloads"
_HEADINGS = {"table": "Tables", "chart": "Charts, as pictures", "file": "Files"}
STYLE = """<style>
[data-testid="stVerticalBlock"] > :has(> .st-key-page-downloads) {
  position: absolute; top: 2.65rem; right: 2.2rem; width: auto; z-index: 1; }
[data-testid="stMainBlockContainer"] { position: relative; }
[data-testid="stHorizontalBlock"]:has(h1) { padding-right: 8.5rem; }
.js-plotly-plot .modebar-container,
[data-testid="stElementToolbarButton"]:has([aria-label="Download as CSV"]) { display: none; }
</style>"""
"""Hides a table's own button, which saves only the rows on show and leaves formulas live."""


@dataclass(frozen=True, slots=True)
class _Download:
    kind: Literal["table", "chart", "file"]
    name: str
    title: str | None
    layer: str | None
    source: Any
    """What makes the file or, for a chart, its widget's key."""
    suffix: str = ""


def table_download(
    table: Table,
    name: str,
    lenses: Sequence[str] = (),
    *,
    layer: str | None = None,
    title: str | None = None,
) -> None:
    """Offers a table in the page's control. Give all of its rows, not only those on show.

    `name` names the file and, without a `title`, its button. `layer` is whose table it is.
    """

    def make(form: TableFormat) -> bytes:
        return table_file(table if isinstance(table, pd.DataFrame) else table(), form, lenses)

    _register(_Download("table", name, title, layer, make))


def file_download(
    make: Callable[[], bytes | str],
    name: str,
    suffix: str,
    *,
    layer: str | None = None,
    title: str | None = None,
) -> None:
    """Offers any other file in the page's control."""
    _register(_Download("file", name, title, layer, make, suffix))


def chart_download(
    key: str, name: str, *, layer: str | None = None, title: str | None = None
) -> dict[str, Any]:
    """Offers the chart with this widget key as a picture. Returns the Plotly config for that."""
    _register(_Download("chart", name, title, layer, key))
    study = session.selected_study()
    stem = file_name(study, name, "", layer) if study else name
    return {
        "displaylogo": False,
        "displayModeBar": True,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": stem, "scale": 3},
    }


@contextmanager
def page_downloads() -> Iterator[None]:
    """Frames a page, and puts the control beside its title if it registered anything."""
    # Streamlit would keep a replaced register, and the last page's tables in it, for one more run.
    st.session_state.setdefault(_REGISTER, {}).clear()
    place = st.container(key="page-downloads")
    yield
    if st.session_state[_REGISTER] and (study := session.selected_study()):
        with place:
            _control(study)


def _register(download: _Download) -> None:
    key = download.kind, download.name, download.layer, download.suffix
    st.session_state.setdefault(_REGISTER, {})[key] = download


@st.fragment
def _control(study: Study) -> None:
    panel = st.popover(
        "Download", icon=":material/download:", size="small", key="downloads", on_change="rerun"
    )
    if not panel.open:
        return
    for kind, heading in _HEADINGS.items():
        if downloads := [d for d in st.session_state[_REGISTER].values() if d.kind == kind]:
            with panel, st.container(gap=None):
                form = _heading(heading, with_formats=kind == "table")
                for download in downloads:
                    _button(study, download, form)


def _heading(heading: str, *, with_formats: bool) -> str | None:
    st.markdown(f"**{heading}**")
    if not with_formats:
        return None
    forms: tuple[str, ...] = get_args(TableFormat)
    return st.radio(
        "Format", forms, format_func=str.upper, horizontal=True, label_visibility="collapsed"
    )


def _button(study: Study, download: _Download, form: str | None) -> None:
    title = download.title or download.name.replace("-", " ").capitalize()
    label = plain(f"{title} ({download.layer})" if download.layer else title)
    key = f"download {download.kind} {download.name} {download.layer} {download.suffix}"
    look: dict[str, Any] = {"key": key, "type": "tertiary", "icon": ":material/download:"}
    if download.kind != "chart":
        name = file_name(
            study, download.name, f".{form}" if form else download.suffix, download.layer
        )
        make = partial(download.source, form) if form else download.source
        st.download_button(label, make, name, on_click="ignore", **look)
    elif st.button(label, **look):
        # Only the browser can draw the picture. The token makes it run the script again.
        button = f".st-key-{download.source} .modebar-btn"
        script = f"document.querySelector('{button}').click() // {secrets.token_hex(4)}"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
