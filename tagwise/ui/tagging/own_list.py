"""Tagging with the user's own list of names."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tagwise.corpus.label_set import LONGEST_NAME
from tagwise.corpus.name_list import NameList
from tagwise.errors import TagwiseError
from tagwise.importing.name_lists import ListUpload, add_list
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
        "A text file with a name on each line, a spreadsheet of names, or a gazetteer",
        key=f"own list {round_}",
        help="A spreadsheet may have the columns name, label, identifier and variants. Files from "
        "GeoNames and the World Historical Gazetteer are read as they come. The list is kept in "
        "the study.",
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
    if file is None or (names := _preview(file)) is None:
        return
    if st.button("Tag with this list", type="primary"):
        add_list(study.whole, names)
        start_list(study, names.title, slips=slips)
        st.session_state[_ROUND] = round_ + 1
        st.rerun()


def _preview(file: UploadedFile) -> NameList | None:
    """Draws what a file was read as, and the choices for it. Returns None if it was refused."""
    column_key = f"own list column {file.file_id}"
    column = st.session_state.get(column_key)
    label_key = f"own list label {file.file_id}"
    upload = ListUpload(file.name, file.getvalue(), st.session_state.get(label_key), column)
    choices = st.container(horizontal=True)
    try:
        read = upload.read()
        first = ", ".join(known.name for known in read.names.names[:3])
        summary = f"Found {read.names.summary}, beginning with {first}."
        st.caption(plain(" ".join([summary, *read.notes])))
    except TagwiseError as error:
        read = None
        st.error(plain(error))
    if (columns := upload.columns) and len(columns.names) > 1:
        guess = columns.names.index(columns.text) if columns.text else None
        choices.selectbox("The column with the names", columns.names, guess, key=column_key)
    if read and read.label:
        question = "What kind of name are these (their label)?"
        choices.text_input(question, read.label, LONGEST_NAME, label_key)
    return read.names if read else None


def start_list(study: Study, title: str, *, slips: bool = False) -> None:
    """Starts tagging. A refusal is shown where the lists are next drawn."""
    with keeping_refusal(_PROBLEM):
        tag_with_list(study, title, slips=slips)


def _kept_list(study: Study, title: str, summary: str, *, slips: bool) -> None:
    planned = plan(study, list_settings(study, title, slips=slips))
    running = any(job.active and job.layer == planned.layer.name for job in jobs(study))
    with st.container(horizontal=True, vertical_alignment="center"):
        every = "every selected text" if study.selection else "every text"
        done = "" if planned.texts else f". It has been through {every}{_part(study, planned)}."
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
            args=(study.whole, title),
        )


def _part(study: Study, planned: JobPlan) -> str:
    layer = planned.layer.name
    in_part = len(read_in_part(study, layer)) if layer in study.layers() else 0
    return f", but read only the beginning of {in_part:,}" if in_part else ""
