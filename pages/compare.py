"""Compare: scores, the precision-or-recall question and the heatmap, side by side."""

import streamlit as st

from tagwise.decide.ranking_stability import ranking_status
from tagwise.decide.scoreboard import scoreboard
from tagwise.decide.verdict import why_no_evidence
from tagwise.errors import TagwiseError
from tagwise.jobs import busy
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.ui.compare.checkup import checkup
from tagwise.ui.compare.heatmap import heatmap_panel
from tagwise.ui.compare.scores import leaning_panel, modes_panel, tokens_panel
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import departure_note, titled, viewed, ways_to_scores
from tagwise.ui.progress import counting
from tagwise.ui.text import plain, sentence

_ONLY_YOU = (
    "Only you can say. Once you have judged some names, this page also scores each tagger and "
    "shows whether it errs by missing names or by giving wrong ones."
)


def show() -> None:
    study, choices = titled("Compare", live=True)
    _while_tagging(study, choices)
    checkup(study, choices)
    if not choices.systems:
        st.info("There is no tagger to compare. Run one, or tick one under Taggers above.")
        link("taggers", "Choose taggers and run them")
        return
    with counting(study):
        _panels(study, choices)
    next_step("read", "read the documents on which they disagree", order="disputed")


def _while_tagging(study: Study, choices: Choices) -> None:
    if busy(study) and len(choices.systems) > 1:
        sentence(ranking_status(study, choices))


def _panels(study: Study, saved: Choices) -> None:
    choices = viewed(saved)
    try:
        board = scoreboard(study, choices)
    except TagwiseError as error:
        st.warning(plain(error))
        link("taggers", "Choose taggers and run them")
        heatmap_panel(study, choices, wide=True)
        return
    if board is None:
        _without_scores(study, choices)
        return
    left, right = st.container(key="side-by-side").columns([5, 6], gap="medium")
    with left, st.container(gap="xsmall"):
        modes_panel(board)
        departure_note(study, saved)
        leaning_panel(board)
        tokens_panel(board)
    with right, st.container(gap="xsmall"):
        heatmap_panel(study, choices)


def _without_scores(study: Study, choices: Choices) -> None:
    left, right = st.container(key="side-by-side").columns([5, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        heatmap_panel(study, choices, wide=True)
    with right, st.container(border=True):
        st.subheader("Which tagger is right?", anchor=False)
        reason = why_no_evidence(study, choices)
        st.write(plain(reason) if reason.needs_tagging else _ONLY_YOU)
        ways_to_scores(reason)
