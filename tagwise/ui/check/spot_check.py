"""Judging a sample of names in place of a gold: one at a time, or in a spreadsheet."""

from dataclasses import replace

import streamlit as st

from scoring.spot_check.sample import Sample
from tagwise.compare.rankings import measure_name
from tagwise.corpus.formats.source import Source
from tagwise.decide import spot_check_words, verdict_tables
from tagwise.decide.judges import take_question
from tagwise.decide.question_sheet import HOW_TO_ANSWER, questions, take_answers, workbook
from tagwise.decide.spot_check import SpotCheck
from tagwise.errors import TagwiseError
from tagwise.export.file_names import file_name
from tagwise.judgements.answers import LONGEST_NAME, judge_named, start_over
from tagwise.query.choices import Choices
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.check.goal import goal_question
from tagwise.ui.check.question import ask, one_answer_a_press, undo_button
from tagwise.ui.compare.checkup import checkup
from tagwise.ui.decide.charts import interval_chart
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import titled
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted

_UPLOADS, _OUTCOME = "answer sheets", "answer sheet outcome"


JUDGE = "judge at this screen"


def judge_here(study: Study) -> str:
    """Returns who answers in this tab. The address keeps the name through a reload."""
    name = st.session_state.setdefault(JUDGE, st.query_params.get("judge", "")[:LONGEST_NAME])
    if name and st.query_params.get("judge") != name:
        st.query_params["judge"] = name
    return judge_named(study, name)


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
    _check(study, choices, judge_here(study))
    with st.expander("Let a colleague answer in a spreadsheet"):
        _question_sheet(study, choices)
    next_step("verdict", "read the verdict")
    one_answer_a_press()


@st.fragment
def _check(study: Study, choices: Choices, judge: str) -> None:
    check = SpotCheck(study, choices)
    if check.design is None:
        st.rerun()
    sample = check.sample()
    with st.container(border=True):
        if judge:
            caption(f"You are answering as {judge}.")
        if question := take_question(check, judge):
            ask(check, judge, question)
        else:
            st.subheader("No question is left", anchor=False)
            undo_button(check, judge)
    with st.container(horizontal=True, vertical_alignment="center"):
        advice = plain(spot_check_words.advice(check, sample))
        (st.success if sample.settled else st.markdown)(advice, width="stretch")
        if check.answers and st.button("Start over", type="tertiary"):
            _confirm_starting_over(study, study.judgements.count("answer"))
    for caveat in spot_check_words.caveats(check, sample):
        caption(caveat)
    if sample.enough and sample.counted:
        show_estimates(check, sample)


@st.dialog("Start over?")
def _confirm_starting_over(study: Study, answers: int) -> None:
    st.write(
        f"This deletes all {counted(answers, 'answer')}, of every judge, and cannot be undone."
    )
    with st.container(horizontal=True):
        if st.button("Keep them", type="primary"):
            st.rerun()
        if st.button("Delete the answers"):
            start_over(study)
            st.rerun()


def show_estimates(check: SpotCheck, sample: Sample) -> None:
    choices, measure = check.choices, measure_name(check.choices.beta)
    sentence(spot_check_words.standing(check, sample, measure))
    figure = interval_chart(sample.estimates, measure, check.study)
    show_chart(figure, "spot-check", f"Each tagger's estimated {measure}", choices.lenses)
    table_download(sample.estimates.table().round(1).reset_index(), "estimates", choices.lenses)
    caption(verdict_tables.recall_note(of_all_names=sample.of_all_names))


def _question_sheet(study: Study, choices: Choices) -> None:
    """Shows the download and the upload, and what the last upload did."""
    sentence(f"Send the next questions, and upload them here once filled in. {HOW_TO_ANSWER}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("How many questions", 1, 2_000, 100, 10, width=170)
        typed = st.text_input("For whom (optional)", max_chars=LONGEST_NAME, width=200)

        def make() -> bytes:
            rules = study_labels(study).rules(choices.labels)
            judge = judge_named(study, typed)
            return workbook(questions(SpotCheck(study, choices), count, judge), rules)

        name = file_name(study, "questions", ".xlsx")
        st.download_button("Download the questions", make, name, on_click="ignore")
    # A new key empties the box, so that a mended sheet can go straight in.
    key = f"answer sheet {st.session_state.get(_UPLOADS, 0)}"
    st.file_uploader(
        "The filled-in sheet (Excel or CSV)",
        max_upload_size=20,
        key=key,
        on_change=_take,
        args=(study, choices, key),
    )
    if outcome := st.session_state.pop(_OUTCOME, None):
        saved, message = outcome
        (st.success if saved else st.error)(plain(message))


def _take(study: Study, choices: Choices, key: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
    try:
        notes = take_answers(SpotCheck(study, choices), Source(file.name, file.getvalue()))
        st.session_state[_OUTCOME] = True, " ".join(notes)
    except TagwiseError as error:
        st.session_state[_OUTCOME] = False, str(error)
