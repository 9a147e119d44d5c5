"""Entity linking: which linker points names to the right entry of a knowledge graph?"""

import streamlit as st

from scoring.lenses import lenses
from scoring.modes import MODES
from tagwise.corpus.labels import describe, in_order
from tagwise.query.choices import labels_in
from tagwise.store.settings import Saved
from tagwise.tasks.linking import MATCHES, Linking
from tagwise.tasks.saved import saved_linking
from tagwise.ui.remembered import remembered
from tagwise.ui.tasks.graphs import graphs, lens_switch
from tagwise.ui.tasks.page import TaskPage, show_task
from tagwise.ui.tasks.running import run_linker
from tagwise.ui.text import plain
from tagwise.wording import listed

_FILES = """
Bring texts, a **gold** with links, and any linker's output:

- NIF, as in Reuters-128, KORE50 and OKE
- HIPE, TEI with `@ref`, or brat
- ELEVANT's JSON Lines
- an Orbis corpus folder, as a zip
"""
_COLUMNS = {
    "Finds the name (recognition F1)": ("recognition", "f1"),
    "Then picks the right entity (disambiguation)": ("disambiguation", "f1"),
    "Mean over texts (macro F1)": ("macro", "f1"),
}


def show() -> None:
    show_task(
        TaskPage(
            "linking",
            "Entity linking",
            "Which linker points each name to the right entry in Wikidata or DBpedia?",
            _FILES,
            saved_linking,
            run_linker,
            lambda _: _COLUMNS,
            _rule,
            {"outcome": "Right or wrong (result)", "entity": "Entity", "label": "Label (type)"},
            ("export", "take the linked names with you"),
            _options,
            ("Graphs", graphs),
        )
    )


def _rule(evaluation: Linking) -> str:
    choices = evaluation.choices
    rule = (
        f"A link is right if it points to the gold's entity and {MODES[choices.mode].rule}. Names "
        f"that the graph lacks (NIL) {'count too' if evaluation.count_nil else 'are left out'}."
    )
    rule += f" Labels: {listed(choices.labels)}." if choices.labels else ""
    return rule + (f" Lenses: {listed(choices.lenses)}." if choices.lenses else "")


def _options(evaluation: Linking) -> None:
    study, choices = evaluation.study, evaluation.choices
    st.radio(
        "How well must a name be placed?",
        list(MATCHES),
        format_func=lambda mode: f"{MATCHES[mode]}: it {MODES[mode].rule}",
        **remembered(study, Saved.linking_mode, MATCHES),
    )
    st.checkbox(
        "Count names that the graph lacks (NIL)", **remembered(study, Saved.linking_counts_nil)
    )
    with st.expander("More options"):
        used = labels_in(study, evaluation.layers, choices.label_map)
        st.pills(
            "Only these kinds of name",
            in_order(filter(None, [*used, *choices.labels])),
            selection_mode="multi",
            format_func=lambda label: plain(describe(label)),
            **remembered(study, Saved.linking_labels),
        )
        for lens in lenses().values():
            if lens.task == "ner":
                lens_switch(study, lens.name, f"{lens.title} ({lens.name})")
