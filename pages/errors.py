"""Errors: why each tagger scores as it does, down to the single name."""

from dataclasses import replace

import streamlit as st

from scoring.modes import MODES
from tagwise.compare.comparison import Comparison
from tagwise.derived import gold_versions
from tagwise.query.choices import Choices, versions
from tagwise.ui.address import change
from tagwise.ui.compare.checkup import checkup
from tagwise.ui.explain.names import concordance, doubtful_gold
from tagwise.ui.explain.overview import breakdown_panel, overview
from tagwise.ui.explain.two_runs import two_runs
from tagwise.ui.menu import current_part, link, next_step
from tagwise.ui.options import departure_note, require_gold, titled, viewed
from tagwise.ui.progress import counting
from tagwise.ui.read.gold_correction import version_line
from tagwise.ui.remembered import bound

_PANELS = {
    "mistakes": overview,
    "every_error": concordance,
    "error_groups": breakdown_panel,
    "doubtful_gold": doubtful_gold,
}
_VIEWS = dict(zip(("kinds", "names", "groups", "gold"), _PANELS, strict=True))
"""The parts as `/errors?view=` names them."""


def show() -> None:
    filtered = {"system", "label", "kind"} & set(st.query_params)
    view = st.query_params.get("view", "names" if filtered else "kinds")
    part = current_part(_VIEWS.get(view))
    study, saved = titled("Errors")
    if part == "runs":
        two_runs(study, viewed(saved))
        departure_note(study, saved)
    else:
        comparison = require_gold(study, replace(viewed(saved), counting="standard"))
        if part != "doubtful_gold":
            _counting(comparison, saved)
        _notes(comparison, saved, with_checkup=part in ("mistakes", "doubtful_gold"))
        with counting(study, "Sorting the errors"):
            _PANELS[part](comparison)
    next_step("check", "say what you need the names for")


def _counting(comparison: Comparison, saved: Choices) -> None:
    def look(mode: str) -> None:
        change(mode=None if mode == saved.mode else mode)

    with st.container(key="beside-parts"):
        st.selectbox(
            "How strictly to count",
            [mode.name for mode in comparison.modes],
            format_func=lambda name: f"Counting: {MODES[name].title}",
            label_visibility="collapsed",
            width=215,
            **bound(comparison.study, "mode", comparison.mode.name, look),
        )
    departure_note(comparison.study, saved)


def _notes(comparison: Comparison, saved: Choices, *, with_checkup: bool) -> None:
    study = comparison.study
    if saved.counting == "paper":
        st.info(
            "This page counts every name, so its totals differ from those on Compare, where the "
            "paper's counting is switched on."
        )
    if with_checkup:
        checkup(study, comparison.choices)
    if gold_versions.is_open(study, comparison.gold):
        with st.container(horizontal=True, vertical_alignment="center"):
            version_line(study, comparison.gold, "page")
            earlier = versions(study, comparison.gold)[-2:]
            link("runs", "What did this do to the scores?", a=earlier[0], b=earlier[-1])
