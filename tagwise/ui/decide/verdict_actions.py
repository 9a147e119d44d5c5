"""Acting on a verdict: combining taggers, and tagging the rest of the corpus."""

import streamlit as st

from scoring.uncertainty import NEGLIGIBLE
from tagwise.decide.evidence import single_taggers
from tagwise.decide.prospects import prospects
from tagwise.decide.running_cost import tag_the_rest, tagger_of, unfinished
from tagwise.decide.verdict import Verdict, sources
from tagwise.derived.votes import add_vote, vote_name
from tagwise.jobs import can_continue, jobs
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.ui.menu import link
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain
from tagwise.wording import counted, listed, shortened

_SOURCES = {"gold": "The gold", "answers": "My spot check"}


def tag_the_rest_button(verdict: Verdict) -> None:
    """Offers to finish the choice. A service is started on the Taggers page, after consent."""
    study = verdict.study
    running = {job.layer for job in jobs(study) if job.active}
    waiting = [name for name in unfinished(study, verdict.choice) if name not in running]
    if stuck := [name for name in waiting if not can_continue(study, name)]:
        st.caption(
            plain(
                f"{listed(stuck)} cannot be run here. To cover the other documents, tag them "
                "where that output was made, and add the result on the Corpus page."
            )
        )
        return
    services = [name for name in waiting if (tagger := tagger_of(study, name)) and tagger.remote]
    title = plain(f"Tag the rest with {shortened(verdict.short[verdict.choice], 30)}")
    weak = verdict.outcome == "early" or verdict.too_poor
    if len(services) < len(waiting) and st.button(title, type="secondary" if weak else "primary"):
        study.settings.chosen_layer = verdict.choice
        tag_the_rest(study, verdict.choice)
        st.rerun()
    if services:
        link("taggers", plain(f"Run {listed(services)} on the rest from the Taggers page"))


def suggest_combination(verdict: Verdict) -> None:
    """Says so if some combination of the best taggers beats every candidate."""
    study, choices = verdict.study, verdict.choices
    for members, at_least, gain in prospects(study, choices, verdict.evidence)[:1]:
        if gain > NEGLIGIBLE:
            named = listed(verdict.short[name] for name in members)
            left, right = st.columns([4, 1], vertical_alignment="center")
            with left:
                words = (
                    f"The names found by at least {at_least} of {named} would score about "
                    f"{counted(round(gain), 'point')} higher, for the running time of them all."
                )
                st.markdown(f":material/lightbulb: {plain(words)}")
            with right:
                if st.button("Add this combination"):
                    add_vote(study, choices, members, at_least)
                    st.rerun()


def more_options(verdict: Verdict) -> None:
    study, choices = verdict.study, verdict.choices
    with st.expander("More options"):
        if len(available := sources(study, choices)) > 1:
            st.radio(
                "Judge by",
                available,
                format_func=_SOURCES.__getitem__,
                horizontal=True,
                **bound(
                    study,
                    "evidence",
                    verdict.evidence.source,
                    lambda source: study.settings.update(evidence=source),
                ),
            )
        _combine(study, choices)


def _combine(study: Study, choices: Choices) -> None:
    taggers = single_taggers(study, choices)
    members = st.multiselect("Combine these taggers into a new candidate", taggers, taggers[:3])
    if len(members) > 1:
        at_least = st.radio(
            "Keep a name if it was found by",
            range(1, len(members) + 1),
            index=len(members) // 2,
            format_func=lambda number: vote_name(len(members), number),
            horizontal=True,
        )
        if st.button("Add the combination"):
            add_vote(study, choices, members, at_least)
            st.rerun()
