"""Judging a sample of names in place of a gold: one at a time, or in a spreadsheet."""

from bisect import bisect_right
from dataclasses import replace
from html import escape
from itertools import pairwise

import streamlit as st

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import FEWEST_ANSWERS, Sample
from tagwise.compare.rankings import measure_name
from tagwise.corpus.formats.source import Source
from tagwise.corpus.label_set import LabelSet
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Mention, Span
from tagwise.corpus.segments import sentences, words
from tagwise.decide import spot_check_words, verdict_tables
from tagwise.decide.question_sheet import HOW_TO_ANSWER, questions, take_answers, workbook
from tagwise.decide.spot_check import SpotCheck
from tagwise.errors import TagwiseError
from tagwise.export.file_names import file_name
from tagwise.judgements.answers import start_over
from tagwise.palette import tint
from tagwise.query.choices import Choices
from tagwise.query.study_labels import labels_to_mark, study_labels
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.check.goal import goal_question
from tagwise.ui.compare.checkup import checkup
from tagwise.ui.decide.charts import interval_chart
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import titled
from tagwise.ui.text import caption, plain, sentence
from tagwise.undo import undo
from tagwise.wording import counted

_FIXING = "spot check fix"
_AROUND = 170
_KINDS = {
    "PER": "a person",
    "LOC": "a place",
    "ORG": "an organisation",
    "ARTWORK": "a work",
    "TIME": "a date",
}
_ONE_A_PRESS = """<script>
if (!window.oneAnswerAPress) {
  window.oneAnswerAPress = true;
  const ignore = (event) => { event.preventDefault(); event.stopImmediatePropagation(); };
  window.addEventListener("keydown", (event) => {
    const answers = /^([a-z0-9]|Enter)$/i.test(event.key) && !event.target.matches("input");
    if (event.repeat && answers && document.querySelector("p.spot-check")) ignore(event);
  }, true);
  window.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest(".st-key-spot-check-answers")) ignore(event);
  }, true);
}
</script>"""

_UPLOADS, _OUTCOME = "answer sheets", "answer sheet outcome"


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
        _question_sheet(study, choices)
    next_step("verdict", "read the verdict")
    _one_answer_a_press()


@st.fragment
def _check(study: Study, choices: Choices) -> None:
    check = SpotCheck(study, choices)
    if check.design is None:
        st.rerun()
    sample = check.sample()
    with st.container(border=True):
        if candidate := sample.next():
            _question(check, candidate)
        else:
            st.subheader("You have judged every name", anchor=False)
            _undo_button(check)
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


def _question(check: SpotCheck, candidate: PooledName) -> None:
    """Shows the name in its sentence, with the buttons that answer.

    Each button's key names the candidate, so a late second press cannot answer the next one.
    """
    text, key = check.study.document(candidate.document).text, ascii(tuple(candidate))
    fixing, extent = st.session_state.get(_FIXING, (None, None))
    if fixing == candidate:
        _fix_extent(check, candidate, text, extent)
        return
    labels = study_labels(check.study)
    asked = _KINDS.get(candidate.label) or f"something of the kind {describe(candidate.label)}"
    st.subheader(f"Do exactly these words name {plain(asked)}?", anchor=False)
    _rule(labels, candidate)
    _in_sentence(text, (candidate.start, candidate.end), labels.colour(candidate.label))
    with st.container(key="spot-check-answers"):
        _answers(check, candidate, key)
        _near_misses(check, candidate, key)


def _one_answer_a_press() -> None:
    """Makes the browser ignore a held key's repeats and a double click's second half, since
    these would answer questions that nobody has read."""
    st.html(_ONE_A_PRESS, unsafe_allow_javascript=True)


def _rule(labels: LabelSet, candidate: PooledName) -> None:
    for rule in labels.rules([candidate.label]).values():
        st.markdown(f":material/rule: Your rule: {plain(rule)}")


def _answers(check: SpotCheck, candidate: PooledName, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for judgement, shortcut in {"right": "Y", "wrong": "N", "unsure": "U"}.items():
            st.button(
                judgement.title(),
                key=f"{judgement} {key}",
                shortcut=shortcut,
                width=130,
                on_click=check.answer,
                args=(candidate, judgement),
            )
        _undo_button(check)


def _near_misses(check: SpotCheck, candidate: PooledName, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("Nearly right:", width="content")
        st.button(
            "Starts or ends elsewhere",
            key=f"extent {key}",
            shortcut="E",
            size="small",
            on_click=_keep,
            args=(candidate, (candidate.start, candidate.end)),
        )
        for label in labels_to_mark(check.study, check.choices):
            if label.name != candidate.label:
                st.button(
                    plain(f"It is {_KINDS.get(label.name) or describe(label.name)}"),
                    key=f"label {label.name} {key}",
                    shortcut=label.key or None,
                    size="small",
                    on_click=check.answer,
                    args=(candidate, "label", Mention(candidate.start, candidate.end, label.name)),
                )


def _undo_button(check: SpotCheck) -> None:
    st.button(
        "Undo",
        key=f"undo {len(check.answers)}",
        shortcut="Z",
        type="tertiary",
        icon=":material/undo:",
        disabled=not check.answers,
        on_click=lambda: undo(check.study, check.study.judgements.last("answer")),
    )


def _keep(candidate: PooledName | None, extent: Span | None) -> None:
    st.session_state[_FIXING] = candidate, extent


def _fix_extent(check: SpotCheck, candidate: PooledName, text: str, extent: Span) -> None:
    """Shows buttons that move the name's start and end a word at a time, and save them."""
    start, end = extent
    near = words(text, (max(0, start - _AROUND), min(len(text), end + _AROUND)))
    moves = {
        ("Start earlier", "A"): [(a, end) for a, _ in near if a < start][-1:],
        ("Start later", "S"): [(a, end) for a, _ in near if start < a < end][:1],
        ("End earlier", "K"): [(start, b) for _, b in near if start < b < end][-1:],
        ("End later", "L"): [(start, b) for _, b in near if b > end][:1],
    }

    def save() -> None:
        fix = (
            Mention(start, end, candidate.label)
            if extent != (candidate.start, candidate.end)
            else None
        )
        check.answer(candidate, "extent", fix)
        _keep(None, None)

    st.subheader("Where does the name start and end?", anchor=False)
    labels = study_labels(check.study)
    _rule(labels, candidate)
    _in_sentence(text, extent, labels.colour(candidate.label))
    with st.container(horizontal=True, gap="xsmall"):
        for (title, shortcut), moved in moves.items():
            st.button(
                title,
                shortcut=shortcut,
                disabled=not moved,
                on_click=_keep,
                args=(candidate, *moved),
            )
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.button("Save", shortcut="E", type="primary", size="small", on_click=save)
        st.button("Back", shortcut="B", size="small", on_click=_keep, args=(None, None))
        st.caption("Moving the edges is optional: the scores only need to know that they were off.")


def _in_sentence(text: str, extent: Span, colour: str) -> None:
    """Shows the name's sentence, with a little of what is around it in grey."""
    start, end = extent
    first, last = max(0, start - _AROUND), min(len(text), end + _AROUND)
    # Where there are spaces, the excerpt starts and ends with a whole word.
    if first and " " in text[first:start]:
        first = text.index(" ", first) + 1
    if last < len(text) and " " in text[end:last]:
        last = text.rindex(" ", end, last)
    edges = [first + a for a, _ in sentences(text[first:last])][1:]
    opens = [first, *edges][bisect_right(edges, start)]
    closes = [*edges, last][bisect_right(edges, end - 1)]
    cuts = (first, opens, start, end, closes, last)
    ahead, before, name, after, behind = (escape(text[a:b]) for a, b in pairwise(cuts))
    st.html(
        '<p class="spot-check" dir="auto" style="font-size:1.15rem;line-height:1.7;'
        'min-height:8.5rem;margin:0;overflow-wrap:anywhere">'
        f'<span style="opacity:.7">{"…" if first > 0 else ""}{ahead}</span>{before}'
        f'<mark style="color:inherit;font-weight:700;white-space:pre-wrap;padding:2px 1px;'
        f'background:{tint(colour, 0.3)};border:2px solid {colour};border-radius:4px">{name}</mark>'
        f'{after}<span style="opacity:.7">{behind}{"…" if last < len(text) else ""}</span></p>'
    )


def _question_sheet(study: Study, choices: Choices) -> None:
    """Shows the download and the upload, and what the last upload did."""
    sentence(f"Send the next questions, and upload them here once filled in. {HOW_TO_ANSWER}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("How many questions", 1, 2_000, 100, 10, width=170)

        def make() -> bytes:
            rules = study_labels(study).rules(choices.labels)
            return workbook(questions(SpotCheck(study, choices), count), rules)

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
