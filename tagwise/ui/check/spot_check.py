"""Judging a sample of names, one at a time, in place of a gold."""

from dataclasses import replace

import streamlit as st

from scoring.spot_check.sample import FEWEST_ANSWERS, Sample
from tagwise.compare.rankings import measure_name
from tagwise.decide import spot_check_words, verdict_tables
from tagwise.decide.spot_check import SpotCheck
from tagwise.judgements.answers import start_over
from tagwise.query.choices import Choices
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.check.goal import goal_question
from tagwise.ui.compare.checkup import checkup
from tagwise.ui.decide.charts import interval_chart
from tagwise.ui.decide.question import one_answer_a_press, question, undo_button
from tagwise.ui.decide.question_sheet import question_sheet
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import titled
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted


def show() -> None:
    study, choices = titled("Check")
    if not choices.systems or SpotCheck(study, choices).design is None:
        st.info(
            "There are no names to judge: the chosen taggers have finished no document in common, "
            "or found no names with the chosen labels."
        )
        link("taggers", "Choose taggers and run them")
        return
    checkup(study, replace(choices, gold=None))
    table_download(lambda: spot_check_words.answers_table(study), "answers", title="Your answers")
    if Saved.goal not in study.settings:
        goal_question(study, choices)
    _check(study, choices)
    with st.expander("Let a colleague answer in a spreadsheet"):
        question_sheet(study, choices)
    next_step("verdict", "read the verdict")
    one_answer_a_press()


@st.fragment
def _check(study: Study, choices: Choices) -> None:
    check = SpotCheck(study, choices)
    if check.design is None:
        st.rerun()
    sample = check.sample()
    with st.container(border=True):
        if candidate := sample.next():
            question(check, candidate)
        else:
            st.subheader("You have judged every name", anchor=False)
            undo_button(check)
    with st.container(horizontal=True, vertical_alignment="center"):
        advice = plain(spot_check_words.advice(check, sample))
        (st.success if sample.settled else st.markdown)(advice, width="stretch")
        if check.answers and st.button("Start over", type="tertiary"):
            _confirm_starting_over(study, len(check.answers))
    for caveat in spot_check_words.caveats(check, sample):
        caption(caveat)
    if len(sample.counted) >= FEWEST_ANSWERS or (sample.finished and sample.counted):
        _estimates(check, sample)


@st.dialog("Start over?")
def _confirm_starting_over(study: Study, answers: int) -> None:
    st.write(f"This deletes your {counted(answers, 'answer')}, and cannot be undone.")
    with st.container(horizontal=True):
        if st.button("Keep them", type="primary"):
            st.rerun()
        if st.button("Delete my answers"):
            start_over(study)
            st.rerun()


def _estimates(check: SpotCheck, sample: Sample) -> None:
    choices, measure = check.choices, measure_name(check.choices.beta)
    sentence(spot_check_words.standing(check, sample, measure))
    figure = interval_chart(sample.estimates, measure, check.study)
    show_chart(figure, "spot-check", f"Each tagger's estimated {measure}", choices.lenses)
    table_download(sample.estimates.table().round(1).reset_index(), "estimates", choices.lenses)
    caption(verdict_tables.ALL_MISSED)
