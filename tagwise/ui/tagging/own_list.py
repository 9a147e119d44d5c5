"""Tagging with the user's own list of names."""

import streamlit as st

from tagwise.corpus.label_set import LONGEST_NAME
from tagwise.errors import TagwiseError
from tagwise.importing.name_lists import add_list, read_list
from tagwise.jobs import jobs
from tagwise.jobs.own_list import list_settings, tag_with_list
from tagwise.jobs.plan import JobPlan, plan
from tagwise.query.coverage import read_in_part
from tagwise.store.study import Study
from tagwise.store.tagger_data import list_summaries, remove_list
from tagwise.ui.failures import keeping_refusal, show_kept_refusal
from tagwise.ui.text import plain

_PROBLEM, _ROUND = "own list problem", "own list round"


def own_list(study: Study) -> None:
    """Draws the study's lists, and a box for another."""
    show_kept_refusal(_PROBLEM)
    lists, kept = list_summaries(study), st.container()
    round_ = st.session_state.get(_ROUND, 0)
    file = st.file_uploader(
        "A text file with a name on each line, or a spreadsheet with the columns name and label",
        key=f"own list {round_}",
        help="A spreadsheet may also have the columns identifier and variants, with a semicolon "
        "between variants. The list is kept in the study.",
    )
    if not (lists or file):
        return
    with kept:
        rows = st.container()
        slips = st.checkbox(
            "Allow for misread letters",
            help="For texts that came from scans (OCR): Arnsterdam then counts as Amsterdam. "
            "It finds more names, and makes more mistakes.",
        )
    with rows:
        for title, summary in lists.items():
            _kept_list(study, title, summary, slips=slips)
    if file is None:
        return
    try:
        names, notes, guess = read_list(file.name, file.getvalue())
        if guess:
            label = st.text_input("What kind of name are these (their label)?", guess, LONGEST_NAME)
            names, notes, _ = read_list(file.name, file.getvalue(), label)
    except TagwiseError as error:
        st.error(plain(error))
        return
    st.caption(plain(" ".join([f"Found {names.summary}.", *notes])))
    if st.button("Tag with this list", type="primary"):
        add_list(study, names)
        start_list(study, names.title, slips=slips)
        st.session_state[_ROUND] = round_ + 1
        st.rerun()


def start_list(study: Study, title: str, *, slips: bool = False) -> None:
    """Starts tagging. A refusal is shown where the lists are next drawn."""
    with keeping_refusal(_PROBLEM):
        tag_with_list(study, title, slips=slips)


def _kept_list(study: Study, title: str, summary: str, *, slips: bool) -> None:
    planned = plan(study, list_settings(study, title, slips=slips))
    running = any(job.active and job.layer == planned.layer.name for job in jobs(study))
    with st.container(horizontal=True, vertical_alignment="center"):
        done = "" if planned.texts else f". It has been through every text{_part(study, planned)}."
        st.markdown(f"**{plain(title)}**: {plain(summary + done)}")
        if planned.texts and not running and st.button("Tag with it", key=f"tag with list {title}"):
            start_list(study, title, slips=slips)
            st.rerun()
        st.button(
            "Remove the list",
            key=f"remove list {title}",
            type="tertiary",
            help="The names that it found stay.",
            on_click=remove_list,
            args=(study, title),
        )


def _part(study: Study, planned: JobPlan) -> str:
    layer = planned.layer.name
    in_part = len(read_in_part(study, layer)) if layer in study.layers() else 0
    return f", but read only the beginning of {in_part:,}" if in_part else ""
