"""Names: the index and each entity's page, merging and identifying, the map and the networks."""

import streamlit as st

from tagwise.decide.working_layer import working_layer
from tagwise.jobs import busy
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.study import Study
from tagwise.ui.menu import current_part, link, next_step
from tagwise.ui.names.correspondents import correspondents_panel
from tagwise.ui.names.entity import asked_for, entity_panel
from tagwise.ui.names.identify import identify_panel
from tagwise.ui.names.index import index_panel
from tagwise.ui.names.merging import merging_panel
from tagwise.ui.names.network import network_panel, two_taggers_panel
from tagwise.ui.names.place_map import map_panel
from tagwise.ui.options import layer_choice, layer_chosen, titled
from tagwise.ui.progress import counting, job_progress
from tagwise.ui.text import plain


def show() -> None:
    part = current_part()
    study, choices = titled("Names")
    if busy(study):
        job_progress(study)
    usual = working_layer(study) or next(iter(filled_layers(study)))
    if part == "two_networks":
        two_taggers_panel(study, choices.for_use(), usual)
    elif part == "index" and (name := asked_for()):
        entity_panel(NameIndex(study, choices.for_use(), layer_chosen(study, usual)), name)
    else:
        _of_one_layer(study, choices.for_use(), usual, part)
    next_step("counts", "count the names over time")


def _of_one_layer(study: Study, choices: Choices, usual: str, part: str) -> None:
    whose, *beside = st.columns(3, vertical_alignment="bottom")
    with whose:
        index = NameIndex(study, choices, layer_choice(study, usual))
    with counting(study):
        empty = index.scan_entries().head(1).collect().is_empty()
    if part == "correspondents":
        correspondents_panel(index)
    elif part == "map":
        map_panel(index, *beside)
    elif empty:
        labels = ", ".join(choices.labels)
        st.info(plain(f"{index.layer} has no names with the labels {labels} {index.scope}."))
        link("taggers", "Choose other labels above, or run another tagger")
    elif part == "network":
        network_panel(index, beside[0])
    elif part == "merging":
        merging_panel(index, *beside)
    elif part == "identify":
        identify_panel(index, *beside)
    else:
        index_panel(index, *beside)
