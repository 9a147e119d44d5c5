"""The charts and tables behind a verdict, and acting on it: combining, and tagging the rest."""

import streamlit as st

from scoring.uncertainty import NEGLIGIBLE
from tagwise.decide import verdict_tables as tables
from tagwise.decide.evidence import single_taggers
from tagwise.decide.prospects import prospects
from tagwise.decide.running_cost import tag_the_rest, tagger_of, unfinished
from tagwise.decide.verdict import Verdict, sources
from tagwise.derived.votes import add_vote, vote_name
from tagwise.jobs import can_continue, jobs
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.ui.decide.charts import gap_chart, interval_chart
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart, show_table
from tagwise.ui.menu import link
from tagwise.ui.progress import counting
from tagwise.ui.remembered import bound
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted, listed, shortened

_SOURCES = {"gold": "The gold", "answers": "My spot check"}


def comparison(verdict: Verdict) -> None:
    """Shows each candidate's score and, beside it, the leader's lead over the others."""
    study, evidence, lenses = verdict.study, verdict.evidence, verdict.choices.lenses
    st.subheader("How do the taggers compare?", anchor=False)
    scores, *gaps = st.columns(2 if _has_gaps(verdict) else 1, gap="medium")
    with scores:
        sentence(tables.scores_sentence(verdict))
        figure = interval_chart(evidence.estimates, verdict.measure, study)
        alt = f"{verdict.measure} of each tagger, with its interval"
        show_chart(figure, "verdict", alt, lenses, title="Scores")
    for column in gaps:
        with column:
            sentence(tables.gaps_sentence(verdict))
            alt = "The lead over each other tagger, with its interval"
            figure = gap_chart(evidence.estimates, tables.charted_gaps(verdict), study)
            show_chart(figure, "leads", alt, lenses)
    if evidence.source == "answers":
        caption(tables.recall_note(of_all_names=evidence.of_all_names))
    table_download(verdict.scores_table, "candidates", lenses)


def details(verdict: Verdict) -> None:
    """Shows folded panels, each of which is worked out only when it is opened."""
    panels = {tables.examples_title(verdict): _examples, "The numbers": _numbers}
    if len(verdict.choices.systems) > 1 and verdict.evidence.source != "agreement":
        panels["Does the choice hold if names are matched differently?"] = _modes
    for title, draw in panels.items():
        panel = st.expander(title, key=f"verdict {draw.__name__}", on_change="rerun")
        if panel.open:
            with panel, counting(verdict.study):
                draw(verdict)


def _has_gaps(verdict: Verdict) -> bool:
    judged = verdict.evidence.enough and verdict.evidence.source != "agreement"
    return judged and verdict.outcome != "alone"


def _examples(verdict: Verdict) -> None:
    if not verdict.examples:
        sentence("No example has come up so far.")
        return
    sentence(tables.examples_sentence(verdict))
    show_table(tables.examples_shown(verdict), "examples", verdict.choices.lenses)


def _numbers(verdict: Verdict) -> None:
    sentence("Each tagger's scores in percent, with the 95% interval in brackets.")
    st.dataframe(tables.candidates_shown(verdict), hide_index=True)
    if _has_gaps(verdict):
        sentence(tables.tests_sentence(verdict))
        show_table(tables.tests_shown(verdict), "leads", verdict.choices.lenses)


def _modes(verdict: Verdict) -> None:
    sentence(tables.modes_sentence(verdict))
    show_table(tables.modes_shown(verdict), "other-modes", verdict.choices.lenses)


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
