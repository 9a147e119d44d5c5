"""Says that work is under way, on any page: the study's tagging jobs, or counting."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

import streamlit as st

from tagwise.compare.corpus_overview import is_large
from tagwise.jobs import Job, busy, jobs, stop
from tagwise.store.study import Study
from tagwise.ui.text import plain

REFRESH_SECONDS = 1.0
REDRAW_SECONDS = 6.0
"""A page that fills in is drawn again no more often than this, so that it can be read."""

_SEEN = "tagging seen"
_WATCHED = "tagging watched"


def job_progress(study: Study, *, fill_in: bool = True, explain: bool = True) -> None:
    """Draws a bar for each job under way, and nothing when there is none.

    The page is run again when a job ends and, with `fill_in`, as more documents are finished.
    With `explain` it then says why a job has failed, which a page with the jobs' cards need not.
    """
    study = study.whole
    watched: set[str] = st.session_state.setdefault(f"{_WATCHED} {study.identity[1]}", set())
    for job in jobs(study):
        if job.active:
            watched.add(job.layer)
        elif explain and job.state == "failed" and job.layer in watched:
            with st.container(horizontal=True, vertical_alignment="center"):
                _failure(job)
                key = f"dismiss {job.layer}"
                st.button("Dismiss", key=key, on_click=watched.discard, args=(job.layer,))
        else:
            watched.discard(job.layer)
    if busy(study):
        st.session_state[_SEEN] = time.monotonic(), jobs(study)
        _live(study, fill_in)


def job_failures(study: Study) -> bool:
    """Says why each failed job has failed, and returns whether there is any."""
    study = study.whole
    failed = [job for job in jobs(study) if job.state == "failed"]
    for job in failed:
        _failure(job)
    return bool(failed)


def _failure(job: Job) -> None:
    st.error(f"**{plain(job.layer)}**: {plain(job.message)}")


@st.fragment(run_every=REFRESH_SECONDS)
def _live(study: Study, fill_in: bool) -> None:
    now = jobs(study)
    drawn, before = st.session_state[_SEEN]
    if _differ(before, now, lambda job: job.active) or not any(job.active for job in now):
        st.rerun()
    if fill_in:
        due = time.monotonic() - drawn >= REDRAW_SECONDS
        if _differ(before, now, lambda job: job.done if due else job.done > 0):
            st.rerun()
    with st.container(border=True, key="job-progress", gap="xsmall"):
        for job in now:
            if job.active:
                _bar(study, job)


def _differ(before: Sequence[Job], now: Sequence[Job], aspect: Callable[[Job], object]) -> bool:
    return {j.layer: aspect(j) for j in before} != {j.layer: aspect(j) for j in now}


def _bar(study: Study, job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.fraction, f"**{plain(job.layer)}** · {plain(job.summary)}")
        st.button(
            "Stop",
            key=f"stop {job.layer}",
            icon=":material/stop_circle:",
            type="tertiary",
            help="What is finished stays, and you can continue later.",
            on_click=stop,
            args=(study, job.layer),
        )


def counting(study: Study, doing: str = "Counting") -> AbstractContextManager[object]:
    """Returns a spinner, which on a large corpus says why it takes long."""
    if not is_large(study):
        return st.spinner(f"{doing}…")
    return st.spinner(
        f"{doing}. On a corpus this large that takes a while, the first time.",
        show_time=True,
    )
