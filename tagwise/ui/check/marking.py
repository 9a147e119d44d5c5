"""Marking the names in randomly drawn passages."""

from functools import partial

import streamlit as st

from tagwise.decide import gold_making
from tagwise.decide.group_draws import drawn_for
from tagwise.derived.passage_gold import finished_passages, passage_layer, passage_log
from tagwise.query.catalogue import catalogue
from tagwise.query.choices import Choices
from tagwise.query.study_labels import labels_to_mark
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.menu import draw_parts, next_step
from tagwise.ui.names.annotator import HOW, Marking, annotator
from tagwise.ui.presses import once
from tagwise.ui.remembered import remembered
from tagwise.ui.session import require_texts
from tagwise.ui.text import plain, sentence
from tagwise.undo import undo
from tagwise.wording import shortened

_STARTS = {True: "The taggers' suggestions", False: "Nothing"}


def show() -> None:
    st.title("Check", anchor=False)
    draw_parts()
    study = require_texts()
    st.write(f"For scores that you can publish, mark **every** name in random passages. {HOW}")
    _work(study)
    if Choices.saved(study).systems:
        next_step("verdict", "read the verdict")
    else:
        next_step("taggers", "choose taggers and run them")


@st.fragment
def _work(study: Study) -> None:
    choices, suggest = Choices.saved(study), study.settings.gold_from_suggestions
    passage = gold_making.current_passage(study, choices, suggest=suggest)
    if passage:
        _editor(study, choices, passage)
    else:
        st.success("Every passage is done.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Reopen the last passage",
            icon=":material/undo:",
            disabled=not passage_log(study),
            on_click=once("reopen", partial(_reopen_last, study)),
        )
        if passage:
            st.button(
                "Skip",
                help="Only for unreadable text: skipping hard passages flatters every tagger.",
                on_click=once("skip", partial(gold_making.skip, study, passage)),
            )
            title = str(catalogue(study).at[passage.document, "title"])
            st.caption(f"From {plain(shortened(title, 60))}")
    if passage and (group := drawn_for(study, passage_log(study), passage.document)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(f"Drawn from “{group[1]}”, which has too few passages for Counts."))
            st.button(
                "Draw from all texts again",
                on_click=study.settings.reset,
                args=(Saved.draw_passages_for,),
            )
    sentence(gold_making.progress(study, choices))
    layer = passage_layer(study)
    if layer and finished_passages(study) and choices.gold != layer:
        st.button(
            f"Use {plain(layer)} as the gold", on_click=lambda: study.settings.update(gold=layer)
        )
    if choices.systems:
        _starting_point(study)


def _reopen_last(study: Study) -> None:
    for passage in passage_log(study)[-1:]:
        undo(study, passage.judgement)


def _editor(study: Study, choices: Choices, passage: gold_making.GoldPassage) -> None:
    def save(marking: Marking) -> None:
        marks = passage.marks(marking.mentions)
        if marking.finished:
            labels = [label.name for label in labels_to_mark(study, choices)]
            gold_making.finish(study, passage, marks, labels)
        else:
            gold_making.save_draft(study, passage, marks)

    annotator(
        study,
        choices,
        study.document(passage.document),
        (passage.start, passage.end),
        passage.mentions,
        save,
        key="annotator",
        finish="Passage finished",
    )


def _starting_point(study: Study) -> None:
    st.radio(
        "Start each passage from",
        list(_STARTS),
        format_func=_STARTS.__getitem__,
        captions=["Quicker, but it is easy to go along with them.", "Slower, and independent."],
        horizontal=True,
        **remembered(study, Saved.gold_from_suggestions),
    )
