"""Names: the index, the network, and two taggers' networks side by side."""

import streamlit as st

from tagwise.decide.working_layer import working_layer
from tagwise.jobs import busy
from tagwise.names.index import NameIndex
from tagwise.query.choices import filled_layers
from tagwise.ui.menu import current_part, link, next_step
from tagwise.ui.names.index import index_panel
from tagwise.ui.names.network import network_panel, two_taggers_panel
from tagwise.ui.options import layer_choice, titled
from tagwise.ui.progress import counting, job_progress
from tagwise.ui.text import plain


def show() -> None:
    part = current_part()
    study, choices = titled("Names")
    if busy(study):
        job_progress(study)
    usual = working_layer(study) or next(iter(filled_layers(study)))
    if part == "two_networks":
        two_taggers_panel(study, choices, usual)
    else:
        whose, *beside = st.columns(3, vertical_alignment="bottom")
        with whose:
            index = NameIndex(study, choices, layer_choice(study, usual))
        with counting(study):
            empty = index.scan_entries().head(1).collect().is_empty()
        if empty:
            labels = ", ".join(choices.labels)
            st.info(plain(f"{index.layer} has no names with the labels {labels} {index.scope}."))
            link("taggers", "Choose other labels above, or run another tagger")
        elif part == "network":
            network_panel(index, beside[0])
        else:
            index_panel(index, *beside)
    next_step("counts", "count the names over time")
