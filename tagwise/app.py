"""The app: its menu, and the frame around every page."""

import streamlit as st

from tagwise.decide.steps import steps_done
from tagwise.errors import TagwiseError
from tagwise.refresh import refresh
from tagwise.store.serialization import collect_garbage_less_often
from tagwise.store.study import Study
from tagwise.ui import downloads, glossary, manual, menu, selection, session
from tagwise.ui.connection import watch_connection
from tagwise.ui.text import plain

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 2rem 2.2rem 3rem; }
[data-testid="stSidebarHeader"] { height: 2.2rem; margin-bottom: 0; }
[data-testid="stHeader"] { background: none; }
[data-testid="stHeader"], [data-testid="stHeader"] * { pointer-events: none; }
[data-testid="stHeader"] :is(button, a) { pointer-events: auto; }
[data-testid="stCaptionContainer"] { opacity: .78; }
.js-plotly-plot :is(.textpoint text, .bartext, .annotation-text) {
  fill: currentColor !important; fill-opacity: 1 !important; }
[data-variant][data-selected="true"] p,
[role="tab"][aria-selected="true"] p { color: CanvasText; font-weight: 600; }
.st-key-menu [data-testid="stMarkdownContainer"], .st-key-menu p,
.st-key-menu [data-testid="stCaptionContainer"] { margin: 0; }
.st-key-menu [data-testid="stCaptionContainer"] { padding: .4rem 0 .1rem; font-weight: 600; }
.st-key-menu [data-testid="stElementContainer"] { margin: 0; }
.st-key-menu a { margin: 1px 0; }
.st-key-menu [class*="st-key-done-"] a::after { content: "✓" / ", done"; margin-left: auto;
  color: #009e73; }
.st-key-menu details { border: 0; margin-top: .4rem; }
.st-key-menu summary { padding: .2rem .5rem; background: none; }
.st-key-menu [data-testid="stExpanderDetails"] { padding: 0; border: 0; }
.st-key-parts { border-bottom: 1px solid rgba(128,128,128,.3); }
.st-key-parts [data-testid="stElementContainer"] { margin: 0; }
.st-key-parts a { background: none; border-radius: 0; margin: 0; }
.st-key-part-here a { box-shadow: inset 0 -3px #2478b8; }
@media (min-width: 1000px) {
  :has(> .st-key-beside-parts) { margin-top: -3.9rem; align-self: end; width: auto; }
}
@media (max-width: 1180px) {
  .st-key-side-by-side > * > [data-testid="stHorizontalBlock"] > * { min-width: 100%; }
}
@media (max-width: 640px) {
  [data-testid="stMainBlockContainer"] { padding: 2.4rem .8rem 3rem; }
  .stMain [data-testid="stHorizontalBlock"]:has(h1) { padding-right: 0; }
  .stMain [data-testid="stVerticalBlock"] > :has(> .st-key-page-downloads) {
    top: 3rem; right: .8rem; }
  .stMain [data-testid="stHorizontalBlock"]:has(h1) > :not(:has(h1)) { min-width: 100%; }
}
h1 { padding: 0 0 .4rem !important; }
h3 { padding-top: 0 !important; }
</style>"""
_ICON = """<svg viewBox="0 0 16 16"><path d="M1 1h6l8 8-6 6-8-8z" fill="#2478b8"/>
<circle cx="4.5" cy="4.5" r="1.3" fill="#fff"/></svg>"""


def main() -> None:
    collect_garbage_less_often()
    st.set_page_config(
        page_title="Tagwise", page_icon=_ICON, layout="wide", initial_sidebar_state=230
    )
    current = menu.current_page()
    st.html(_STYLE + downloads.STYLE + selection.STYLE)
    entries = st.sidebar.container(key="menu", gap=None)
    watch_connection()
    try:
        try:
            session.resume()
        finally:
            study = session.current_study()
            with entries:
                menu.draw(steps_done(study) if study else ())
        with st.sidebar.container(key="manual-link"):
            menu.link("manual", "Manual", chapter=manual.chapter_for(menu.open_page_name()))
        if study:
            st.sidebar.caption(f"Study: **{plain(study.title)}**")
            _refresh(study)
        with st.container(key="above-page"):  # Always there, so that the page keeps its state.
            if study and menu.open_page_name() != "manual":
                selection.selection_strip(study)
        with downloads.page_downloads(), glossary.page_terms():
            current.run()
    except TagwiseError as error:
        st.error(plain(error))


def _refresh(study: Study) -> None:
    """A failure, as at a quota, must leave the pages open on which the user can make room."""
    correcting = menu.open_page_name() == "read" and st.query_params.get("correct") == "1"
    uses_names = menu.open_page_name() in ("names", "counts", "export")
    try:
        with st.sidebar, st.spinner("Bringing the names up to date…"):
            refresh(study, final_names=correcting or uses_names)
    except TagwiseError as error:
        st.warning(plain(f"Combined and corrected names may be out of date. {error}"))
