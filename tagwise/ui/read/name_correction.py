"""Correcting the chosen tagger's names: the editor, what was done, and doing it everywhere."""

from functools import partial

import streamlit as st

from tagwise.compare.document_view import Excerpt
from tagwise.corpus.model import Mention, Span
from tagwise.decide.working_layer import corrected_layer, layers_to_choose
from tagwise.derived.corrected_layer import (
    CorrectedLayer,
    correction_count,
    last_correction,
    saved_corrections,
)
from tagwise.derived.rule_preview import Occurrence, RulePreview
from tagwise.judgements.corrections import Correction
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.study_labels import labels_to_mark
from tagwise.store.judgements import Judgement
from tagwise.store.study import Study
from tagwise.ui.labels import label_editor
from tagwise.ui.names.annotator import HOW, Marking, annotator
from tagwise.ui.presses import once
from tagwise.ui.remembered import bound
from tagwise.ui.text import caption, plain
from tagwise.undo import undo
from tagwise.wording import counted, listed, shortened

_LISTED = 50


def is_correcting() -> bool:
    """Whether the address asks for the editor."""
    return st.query_params.get("correct") == "1"


def switch_correcting(on: bool) -> None:
    """Opens or closes the editor."""
    if on:
        st.query_params["correct"] = "1"
    else:
        st.query_params.pop("correct", None)


def choose_start(layer: CorrectedLayer) -> None:
    """Offers the layers from which the corrections can start."""
    study = layer.study
    if len(offered := layers_to_choose(study)) > 1:
        st.selectbox(
            "Start from",
            offered,
            format_func=lambda name: f"Start from: {name}",
            width=380,
            label_visibility="collapsed",
            **bound(
                study, "start from", layer.source, lambda n: study.settings.update(chosen_layer=n)
            ),
        )


def correct_names(layer: CorrectedLayer, excerpt: Excerpt) -> None:
    """Shows the editor on this part of the document, and under it the corrections so far."""
    study, choices, document = excerpt.study, excerpt.choices, excerpt.document
    labels = {label.name for label in labels_to_mark(study, choices)}
    mentions = [m for m in layer.mentions(document.id) if m.label in labels]

    def save(marking: Marking) -> None:
        current = corrected_layer(study)
        for edit in marking.edits:
            current.correct(document.id, edit)

    read = layer.source and document.id in covered_by_all(study, [layer.source])
    caption(HOW if read else f"{layer.source or 'A tagger'} has not read this text yet. {HOW}")
    at = _pointed_at(excerpt, mentions)
    span = excerpt.start, excerpt.end
    annotator(study, choices, document, span, mentions, save, key="names-editor", at=at)
    if last := last_correction(study):
        _row(study, last, "last")
    if layer.name:
        caption(f"{_made_of(layer)} Names, Counts and Export use this layer, “{layer.name}”.")
    if correction_count(study) > 1:
        _history(layer)
    with st.expander("Add a label of your own, or a rule for one"):
        label_editor(study)


def corrections_note(study: Study) -> None:
    """Says that there are corrections, on a page that shows the taggers' own names."""
    if made := correction_count(study):
        st.caption(
            f"These are the taggers' own names. “Correct the names” shows them with your "
            f"{counted(made, 'correction')}."
        )


def _pointed_at(excerpt: Excerpt, mentions: list[Mention]) -> Span | None:
    """The first name where the address points. The editor's own come before other taggers'."""
    if excerpt.at is None:
        return None
    start, end = excerpt.passage or (excerpt.at, excerpt.at + 1)
    spans = sorted((mention.start, mention.end) for mention in mentions)
    spans += [(candidate.start, candidate.end) for candidate in excerpt.candidates]
    return next((span for span in spans if start <= span[0] < end), None)


def _made_of(layer: CorrectedLayer) -> str:
    made = correction_count(layer.study)
    parts = [counted(made, "correction")] if made else []
    if layer.judged:
        parts.append("your answers in the spot check")
    start = f"the names of {layer.source}, with " if layer.source else ""
    return f"Saved: {start}{listed(parts)}."


def _history(layer: CorrectedLayer) -> None:
    panel = st.expander("Earlier corrections", key="corrections", on_change="rerun")
    if panel.open:
        with panel:
            earlier = saved_corrections(layer.study)[-2::-1]
            if len(earlier) > _LISTED:
                words = st.text_input("Find a correction by its name", width=360).casefold()
                earlier = [x for x in earlier if words in Correction.of(x).sentence().casefold()]
            for judgement in earlier[:_LISTED]:
                _row(layer.study, judgement, str(judgement.id))


def _row(study: Study, judgement: Judgement, key: str) -> None:
    """The last row's buttons keep their `key`, so that they keep the keyboard's focus."""
    correction, id_ = Correction.of(judgement), judgement.document
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            "Undo",
            key=f"undo {key}",
            icon=":material/undo:",
            size="small",
            on_click=once("undo", partial(undo, study, judgement)),
        )
        if id_ is not None and st.button("Do this everywhere…", key=f"all {key}", size="small"):
            _preview(study, correction)
        elsewhere = id_ is not None and id_ != study.settings.document
        where = f" (in {_title(study, str(id_))})" if elsewhere else ""
        st.markdown(plain(correction.sentence() + where), width="stretch")


@st.dialog("Do this everywhere?", width="large")
def _preview(study: Study, correction: Correction) -> None:
    layer = corrected_layer(study)
    with st.spinner("Looking for the name"):
        preview = RulePreview.of(layer, correction)
    st.markdown(f"**{plain(correction.sentence())}** {plain(preview.sentence())}")
    with st.form("everywhere", border=False):
        spared = []
        if preview.places:
            st.caption("Untick a place to leave it as it is.")
            with st.container(height=330 if len(preview.places) > 7 else "content", gap="xsmall"):
                spared = [place for place in preview.places if not _ticked(study, place)]
        if st.form_submit_button("Change them" if preview.places else "Keep it", type="primary"):
            with st.spinner("Correcting"):
                layer.add(preview.sparing(spared))
            st.rerun()


def _ticked(study: Study, place: Occurrence) -> bool:
    before, name, after, *_ = place.context
    now = listed(m.label if m.text == name else f"“{m.text}” {m.label}" for m in place.now)
    aside = f"now {now or 'not marked'}, in {_title(study, place.document)}"
    left = plain(before) + (" " if before.endswith(" ") else "")
    right = (" " if after.startswith(" ") else "") + plain(after)
    line = f"{left}:blue-background[{plain(name)}]{right} &ensp; *({plain(aside)})*"
    return st.checkbox(line, value=True, key=f"place {(place.document, place.start)!a}")


def _title(study: Study, id_: str) -> str:
    return shortened(str(catalogue(study)["title"].get(id_, id_)), 30)
