"""One place in a document: who says what there, whose fault it is, and mending the gold."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from scoring.error_classes import CLASSES
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Mention
from tagwise.derived import gold_versions
from tagwise.explain.span_inspector import (
    Place,
    SpanReading,
    cause_at,
    mark_cause,
    offered_causes,
    place_at,
)
from tagwise.judgements.causes import CAUSES
from tagwise.palette import YELLOW, tint
from tagwise.query.choices import Choices
from tagwise.query.context import in_context, words_around
from tagwise.store.study import Study
from tagwise.ui.failures import keeping_refusal, show_kept_refusal
from tagwise.ui.menu import link
from tagwise.ui.names.annotator import HOW, Marking, annotator
from tagwise.ui.presses import once
from tagwise.ui.read.document_picker import point_at
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain
from tagwise.undo import undo
from tagwise.wording import counted, listed, shortened

_PROBLEM = "correction problem"


def correct_here(study: Study, choices: Choices, document_id: str, at: int) -> None:
    """Shows what the gold and the taggers have at a position, with ways to mend an error."""
    place = place_at(study, choices, document_id, at)
    before, name, after, *_ = in_context(place.document.text, *place.span, "", width=90)
    st.html(
        f'<p style="margin:0">{escape(before)}<mark style="color:inherit;font-weight:600;'
        f'background:{tint(YELLOW, 0.35)}">{escape(name)}</mark>{escape(after)}</p>'
    )
    show_kept_refusal(_PROBLEM)
    with st.container(gap="xsmall"):
        _readings(study, place)
    if choices.gold is None:
        st.caption("With a gold you could see which of these is right, and correct it here.")
    elif not place.correctable:
        st.caption("The gold does not cover this passage, so nothing here is scored.")
        link("make_gold", "Add passages to the gold")
    else:
        if place.errors:
            st.pills(
                "What causes the error here?",
                offered_causes(study, place),
                format_func=CAUSES.__getitem__,
                size="small",
                **bound(
                    study, "cause", cause_at(study, place), lambda c: mark_cause(study, place, c)
                ),
            )
        _editor(study, choices, place, at)
        version_line(study, choices.gold, "here")


def version_line(study: Study, name: str, key: str) -> None:
    """Says where corrections go, and offers to take the last one back."""
    if not gold_versions.is_open(study, name):
        st.caption("A correction makes a new version of the gold. This one stays as it is.")
        return
    made = counted(gold_versions.correction_count(study, name), "correction")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.caption(plain(f"The gold is now {name}, with {made}."), width="content")
        _change(
            "Undo the last",
            partial(undo, study, study.judgements.last("gold correction", name)),
            f"undo-{key}",
        )
        st.button(
            "Close this version",
            key=f"close-{key}",
            size="small",
            help="It stays as it is now, and your next correction starts another version.",
            on_click=gold_versions.close_version,
            args=(study, name),
        )


def _readings(study: Study, place: Place) -> None:
    id_ = place.document.id
    for number, reading in enumerate(place.gold):
        agree = listed(["The gold", *reading.systems])
        with _row(place, reading, agree):
            if place.correctable:
                remove = partial(gold_versions.correct, study, id_, remove=reading.stored)
                _change("Remove from the gold", remove, f"gold-remove-{number}")
    if place.correctable and not place.gold:
        st.caption("The gold has no name here.")
    for number, reading in enumerate(place.others):
        verdict = f" · {CLASSES[reading.error]}" if reading.error else ""
        with _row(place, reading, listed(reading.systems) + verdict):
            if place.correctable:
                take = partial(_take, study, id_, Mention(*reading.mention.key))
                _change("Make this the gold", take, f"gold-take-{number}")
    if place.silent:
        st.caption(plain(f"No name here from {listed(place.silent, 'or')}."))


def _take(study: Study, document: str, name: Mention) -> None:
    gold_versions.put_in_place(study, document, name)
    point_at(name.start)  # The words that were clicked may no longer be a name.


def _row(place: Place, reading: SpanReading, who: str) -> DeltaGenerator:
    start, end, label = reading.mention.key
    row = st.container(horizontal=True, vertical_alignment="center")
    name = plain(f"“{shortened(place.document.text[start:end], 120)}”")
    row.markdown(f"**{name}** {plain(describe(label))}  \n:small[{plain(who)}]", width="stretch")
    return row


def _editor(study: Study, choices: Choices, place: Place, at: int) -> None:
    document = place.document

    def save(marking: Marking) -> None:
        for edit in marking.edits:
            gold_versions.make_edit(study, document.id, edit)

    panel = st.expander("Set the words and the label yourself", key="own-name", on_change="rerun")
    if panel.open:
        with panel:
            st.caption(HOW)
            span = words_around(document.text, at)
            mentions = gold_versions.as_stored(study, choices, document)
            annotator(
                study, choices, document, span, mentions, save, key="gold-editor", at=place.span
            )


def _change(title: str, change: Callable[[], object], key: str) -> None:
    """A button that changes the gold before the page is drawn again."""
    attempt = keeping_refusal(_PROBLEM)(change)
    st.button(title, key=key, size="small", on_click=once(key, attempt))
