"""Taggers: choose them, run them, and see how far they are."""

import streamlit as st

from tagwise.jobs import busy
from tagwise.store.tagger_data import list_keys
from tagwise.ui.menu import next_step
from tagwise.ui.progress import job_progress
from tagwise.ui.session import require_texts
from tagwise.ui.tagging.chooser import chooser
from tagwise.ui.tagging.own_list import own_list
from tagwise.ui.tagging.results import job_results, other_layers
from tagwise.ui.tagging.start import say_what_started


def show() -> None:
    st.title("Taggers")
    study = require_texts()
    say_what_started()
    left, right = st.columns([3, 2], gap="large")
    panel = right.container(key="run-and-progress", gap="xsmall")
    with left:
        st.write(
            "A tagger is a program that finds names, with a model: what it has learned from texts "
            "in one or more languages. Tick two or more, to compare them."
        )
        chooser(study, panel.container(gap="xsmall"))
        with st.expander("Tag with a list of your own", expanded=bool(list_keys(study))):
            own_list(study)
    with panel:
        st.subheader("Progress and results", anchor=False)
        with st.container(gap="xsmall"):
            job_progress(study, fill_in=False, explain=False)
            if busy(study):
                st.caption("You can leave this page: tagging goes on, and Compare fills in.")
            job_results(study)
            other_layers(study)
    next_step("compare", "see where they disagree, and which does best")
