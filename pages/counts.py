"""Counts: how often a label or a name is mentioned, over time or by any metadata."""

from dataclasses import replace

import streamlit as st

from tagwise.corpus.labels import describe
from tagwise.counts import count_words
from tagwise.decide.working_layer import working_layer
from tagwise.query.document_groups import groupings
from tagwise.store.settings import Saved
from tagwise.ui.compare.checkup import checkup
from tagwise.ui.counts import label_panel, names_panel
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import layer_choice, titled
from tagwise.ui.progress import counting
from tagwise.ui.remembered import bound, remembered

_NAMES = "\n"


def show() -> None:
    study, choices = titled("Counts")
    offered = groupings(study)
    what, by, whose = st.columns(3)
    with whose:
        layer = layer_choice(study, working_layer(study) or "")
    usual = count_words.first_label(study, choices, layer)
    label = what.selectbox(
        "What to count",
        options := [*choices.labels, _NAMES],
        format_func=lambda key: "Single names" if key == _NAMES else describe(key),
        **remembered(study, Saved.counted_label, options, usual),
    )
    grouping = by.selectbox(
        "Group by",
        ["", *offered],
        format_func=lambda key: offered.get(key, "Nothing"),
        disabled=not offered,
        **bound(
            study,
            "count by",
            count_words.saved_grouping(study) or "",
            lambda key: study.settings.update(count_by=key),
        ),
    )
    if choices.gold not in (None, layer):
        checkup(study, replace(choices, systems=(layer,)))
    counts = count_words.counts_of(study, choices, layer, grouping or None)
    with counting(study):
        if label == _NAMES:
            names_panel(counts)
        else:
            label_panel(counts, label)
    if not offered:
        link("corpus", "To count by year or author, add a spreadsheet with those")
    next_step("export", "export the names, or publish them")
