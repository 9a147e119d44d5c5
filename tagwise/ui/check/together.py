"""Judging together: a room that answers on its phones, the judges, and their differences."""

from functools import partial
from io import BytesIO
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer
from tagwise.decide import spot_check_words
from tagwise.decide.judges import answer_counts, differences, judges_sentence
from tagwise.decide.question_markup import in_sentence
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.stated_answers import kind_of, wording
from tagwise.hosting import room_site, rooms
from tagwise.hosting.rooms import Room
from tagwise.judgements.answers import LONGEST_NAME, ByJudge, judge_title, settle, withdraw
from tagwise.palette import GREY
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.ui.check.spot_check import JUDGE, judge_here, show_estimates
from tagwise.ui.failures import showing_refusal
from tagwise.ui.figures import small_table
from tagwise.ui.menu import go, link, next_step
from tagwise.ui.options import titled
from tagwise.ui.presses import once
from tagwise.ui.text import plain, sentence
from tagwise.undo import undo
from tagwise.wording import counted, listed, shortened

_REFRESH_SECONDS = 2


def show() -> None:
    study, choices = titled("Check")
    if not choices.systems or SpotCheck(study, choices).design is None:
        st.info("There are no names to judge yet.")
        link("taggers", "Choose taggers and run them")
        return
    if room := rooms.room_of(study):
        _open_room(study, choices, room)
        st.fragment(_judging, run_every=_REFRESH_SECONDS)(study)
    else:
        _invitations(study)
        _judging(study)
    next_step("verdict", "read the verdict")


def _invitations(study: Study) -> None:
    room, colleague = (column.container(border=True, height="stretch") for column in st.columns(2))
    with room:
        st.subheader("A whole room", anchor=False)
        st.write(
            "Everyone scans a code and answers a few questions on a phone or laptop. Whoever has "
            "the link can read the sentences that are asked about, and nothing else. On your own "
            "computer, they need to be on your network."
        )
        if st.button("Open the spot check to a room", type="primary"):
            with showing_refusal():
                room_site.open_room(study)
                st.rerun()
    with colleague, st.form("judge", border=False):
        st.subheader("A colleague at this screen", anchor=False)
        st.write("Each judge gets other questions, with a few in common to see how far you agree.")
        name = st.text_input("Who is answering?", judge_here(study), LONGEST_NAME, width=300)
        if st.form_submit_button("Answer under this name"):
            st.session_state[JUDGE] = name
            go("spot_check")


def _open_room(study: Study, choices: Choices, room: Room) -> None:
    import segno

    page = urlsplit(st.context.url or "")
    address = room_site.address_of(room, page, st.get_option("server.address"))
    invitation, results = st.columns([2, 3], gap="large")
    with invitation:
        segno.make(address, error="m").save(picture := BytesIO(), kind="png", scale=8, border=3)
        st.image(picture.getvalue(), width=280, alt="A QR code of the link below")
        st.code(address, language=None, wrap_lines=True)
        st.button("Close the room", on_click=room_site.close_room, args=(room,))
    with results:
        _live(study, choices, room)


@st.fragment(run_every=_REFRESH_SECONDS)
def _live(study: Study, choices: Choices, room: Room) -> None:
    check = SpotCheck(study, choices)
    if check.design is None:
        st.rerun()
    sample, people = check.sample(), counted(room.visitors, "person has", "people have")
    st.subheader(f"{people} joined", anchor=False)
    if not check.answers:
        st.write("The scores appear here as the answers come in.")
        return
    (st.success if sample.settled else st.markdown)(plain(spot_check_words.advice(check, sample)))
    if sample.enough and sample.counted:
        show_estimates(check, sample)


def _judging(study: Study) -> None:
    _judges(study)
    _differences(study)


def _judges(study: Study) -> None:
    counts = answer_counts(study)
    if not any(counts):
        return
    st.subheader("The judges", anchor=False)
    if said := judges_sentence(study):
        sentence(said)
    with st.expander("Answers by judge, and withdrawing them"):
        table = pd.DataFrame({"Judge": map(judge_title, counts), "Answers": counts.values()})
        small_table(table, "judges")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            judge = st.selectbox("Whose answers?", list(counts), format_func=judge_title, width=300)
            with st.popover("Withdraw them", key=f"withdraw {judge!a}"):
                theirs = f"{counted(counts[judge], 'answer')} by {judge_title(judge)}"
                st.write(plain(f"Delete {theirs}? This cannot be undone."))
                st.button(
                    "Yes, withdraw them",
                    on_click=once("withdraw", partial(_withdraw, study, judge)),
                )


def _withdraw(study: Study, judge: str) -> None:
    if room := rooms.room_of(study):
        room.dismiss(judge)
    withdraw(study, judge)


def _differences(study: Study) -> None:
    unsettled = differences(study)
    for question, answers in list(unsettled.items())[:1]:
        st.subheader(f"{counted(len(unsettled), 'difference')} to settle", anchor=False)
        with st.container(border=True):
            _difference(study, question, answers)
    if last := study.judgements.last("settlement"):
        st.button(
            "Undo the last settlement",
            icon=":material/undo:",
            on_click=once("unsettle", partial(undo, study, last)),
        )


def _difference(study: Study, question: PooledName, answers: ByJudge) -> None:
    text = study.document(question.document).text
    st.markdown(f"**{plain(wording(question))}** Choose the answer that holds.")
    st.html(in_sentence(text, (question.start, question.end), GREY))
    with st.container(horizontal=True, gap="xsmall"):
        for number, answer in enumerate(dict.fromkeys(answers.values())):
            judges = listed(judge_title(judge) for judge, own in answers.items() if own == answer)
            st.button(
                plain(f"{_in_words(answer, text)} ({judges})"),
                key=f"settle {number} {tuple(question)!a}",
                on_click=once("settle", partial(settle, study, question, answer)),
            )


def _in_words(answer: Answer, text: str) -> str:
    if fix := answer.fix:
        words = f"“{shortened(fix.name(text), 60)}”"
        return f"{words} is {kind_of(fix.label) if fix.label else 'a name'}"
    return {"extent": "Wrong edges", "label": "Wrong label"}.get(
        answer.judgement, answer.judgement.title()
    )
