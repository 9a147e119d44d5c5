"""Two runs: what changes from one tagger, prompt or version of the gold to another."""

import streamlit as st

from tagwise.explain.changes import Changes, likely_pair
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.settings import Saved, Setting
from tagwise.store.study import Study
from tagwise.ui.address import change
from tagwise.ui.explain.changes import agreement_panel, changes_panel
from tagwise.ui.menu import link
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.waiting import counting

_VIEWS = {"changes": "What changed?", "agreement": "How well do they agree?"}
_PAIR = {"a": (Saved.runs_before, "From (before)"), "b": (Saved.runs_after, "To (after)")}


def two_runs(study: Study, choices: Choices) -> None:
    layers = list(filled_layers(study))
    if len(layers) < 2:
        st.info("This compares two taggers, two prompts or two versions of the gold.")
        link("taggers", "Run a second tagger")
        return
    for parameter, (setting, _) in _PAIR.items():
        if (name := st.query_params.pop(parameter, None)) in layers:
            study.settings[setting] = name
            study.settings.update(runs_view="changes", runs_judged=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = st.segmented_control(
            "Question",
            list(_VIEWS),
            format_func=_VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **remembered(study, Saved.runs_view, _VIEWS),
        )
        before, after = _pair(study, choices, layers, choose=view == "changes")
    with counting(study, "Comparing"):
        if view == "agreement":
            agreement_panel(study, choices, (before, after))
        elif before == after:
            st.info("Choose two different ones.")
        else:
            judge = study.settings.runs_judged
            changes_panel(Changes(study, choices, before, after, judge=judge))


def _pair(study: Study, choices: Choices, layers: list[str], *, choose: bool) -> list[str]:
    pair = []
    for (setting, title), default in zip(_PAIR.values(), likely_pair(study, choices), strict=True):

        def save(name: str, setting: Setting[str] = setting) -> None:
            study.settings[setting] = name
            study.settings.runs_judged = True
            change(document=None, change=None)

        saved = study.settings[setting]
        pair.append(saved if saved in layers else default)
        if choose:
            st.selectbox(title, layers, **bound(study, setting.name, pair[-1], save))
    return pair
