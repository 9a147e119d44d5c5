"""Export: names, a web companion, scores or the whole study, as a file."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tagwise.corpus.labels import describe
from tagwise.decide.working_layer import working_layer
from tagwise.export.file_names import file_name
from tagwise.export.files import (
    COMPLETE,
    ORIGINALS,
    TABLES,
    content_state,
    export_formats,
    export_layers,
    is_small,
)
from tagwise.export.format_guide import default_layers, guide
from tagwise.export.workbook import write_workbook
from tagwise.names.authority import authority
from tagwise.query.catalogue import catalogue, documents_noun, layer_size
from tagwise.query.choices import Choices, filled_layers, labels_in
from tagwise.query.coverage import part_clause
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.export.archive import archive_box
from tagwise.ui.export.companion import companion_box
from tagwise.ui.export.prepared_file import prepared_file
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import choice_bar, require_layers
from tagwise.ui.remembered import remembered, remembered_beside
from tagwise.ui.session import require_texts
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, listed

_WHAT = {
    "names": "The names",
    "site": "A web companion",
    "scores": "The scores",
    "study": "The whole study",
}


def show() -> None:
    st.title("Export", anchor=False)
    study = require_texts()
    what = st.segmented_control(
        "What do you want to take with you?",
        list(_WHAT),
        format_func=_WHAT.__getitem__,
        required=True,
        **remembered(study, Saved.export_what, _WHAT),
    )
    if what == "study":
        if study.selection:
            st.warning("The archive holds every document, also those outside your selection.")
        archive_box(study.whole)
    elif what == "site":
        companion_box(study)
    elif what == "scores":
        _scores(study)
    else:
        _names(study)
    next_step("corpus", "bring more texts, or start another study")


def _names(study: Study) -> None:
    advice, choices = guide(study), Choices.saved(study)
    if not filled_layers(study):
        st.info("No tagger has run yet, so JSON Lines, which also holds texts, is the only format.")
        link("taggers", "Choose taggers and run them")
        advice = {COMPLETE: advice[COMPLETE]}
    left, right = st.columns(2, gap="medium")
    form = left.radio(
        "In which format?",
        list(advice),
        format_func=lambda name: plain(export_formats()[name].title),
        captions=[entry.use for entry in advice.values()],
        **remembered(study, Saved.export_format, advice),
    )
    with right:
        layers = _layers(study, form)
        if choices.lenses and not st.checkbox(
            plain(f"Apply the lenses ({', '.join(choices.lenses)}) and the label map"),
            wrap=True,
            **remembered(study, Saved.export_through_lenses),
        ):
            choices = replace(choices, lenses=())
        labels = _labels(study, layers, choices) if form == ORIGINALS else None
        more = _additions(study, form)
        if layers and form != ORIGINALS:
            names = sum(layer_size(study, name).mentions for name in layers)
            seen = "before the lenses" if choices.lenses else "with their labels as stored"
            sentence(f"That is {counted(names, 'name')}{_scope(study, layers)}, {seen}.")
        if advice[form].lacks:
            sentence(f"This format cannot hold {advice[form].lacks}.")
        what = {"brat": "brat", ORIGINALS: "edition"}.get(form, "names")
        whose = layers[0] if len(layers) == 1 else None
        prepared_file(
            file_name(study, what, export_formats()[form].suffix, whose),
            (form, repr([layers, choices, labels, more]), content_state(study)),
            lambda out: export_layers(study, form, out, layers, choices, labels, **more),
            at_once=is_small(study, layers),
        )


def _additions(study: Study, form: str) -> dict[str, bool]:
    indexed = bool(authority(study)) and st.checkbox(
        "Add the index's merges and identifiers",
        wrap=True,
        **remembered(study, Saved.export_indexed),
    )
    with_metadata = form in TABLES and st.checkbox(
        "Add columns for metadata and index entries",
        wrap=True,
        **remembered(study, Saved.export_metadata),
    )
    return {"indexed": indexed, "with_metadata": with_metadata}


def _scope(study: Study, layers: list[str]) -> str:
    if len(layers) > 1 or study.layer(layers[0]).task != "ner":
        return ""
    covered, whole = layer_size(study, layers[0]).documents, len(catalogue(study))
    documents = f"{covered:,} of " if covered < whole else ""
    return f" in {documents}{counted(whole, documents_noun(study))}{part_clause(study, layers)}"


def _layers(study: Study, form: str) -> list[str]:
    default, usual = default_layers(study, form), working_layer(study)
    offered = list(study.layers(None) if form == COMPLETE else filled_layers(study))
    if not offered:
        return []
    if export_formats()[form].one_layer:
        chosen = remembered_beside(study, Saved.export_layer, usual, default[0], offered)
        return [st.selectbox("Whose names? This format holds one set.", offered, **chosen)]
    several = remembered_beside(study, Saved.export_layers, usual, default, offered)
    everything = f"All {len(offered)}" if len(offered) > 1 else offered[0]
    return st.multiselect("Whose names?", offered, placeholder=everything, **several) or offered


def _labels(study: Study, layers: list[str], choices: Choices) -> list[str] | None:
    offered = labels_in(study, layers, choices.label_map)
    saved = remembered(study, Saved.export_labels, offered)
    chosen = st.multiselect(
        "Which kinds of names?", offered, format_func=describe, placeholder="All kinds", **saved
    )
    return chosen or None


def _scores(study: Study) -> None:
    require_layers(study)
    choices = choice_bar(study)
    parts = ["a sheet of scores for each way of matching"] if choices.gold else []
    if len(choices.systems) > 1:
        parts.append("a coloured table of where the taggers differ (divergence matrix)")
    if parts:
        paper = choices.gold and choices.counting == "paper"
        counting = " The scores are by the paper's counting, as on Compare." if paper else ""
        sentence(f"One Excel workbook with {listed(parts)}.{counting}")
    prepared_file(
        file_name(study, "scores", ".xlsx"),
        (repr(choices), content_state(study)),
        partial(write_workbook, study, choices),
        at_once=is_small(study, choices.systems),
    )
    st.caption("On every page, “Download” at the top right has its tables and charts.")
