"""What the open study holds: its numbers, its documents and its layers."""

from functools import partial

import streamlit as st

from tagwise.compare import corpus_overview
from tagwise.query.catalogue import catalogue
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui import menu
from tagwise.ui.corpus.documents import documents, timeline
from tagwise.ui.corpus.editing import change_layer, choose_gold
from tagwise.ui.figures import show_table, small_table
from tagwise.ui.remembered import remembered
from tagwise.ui.text import sentence
from tagwise.wording import counted

_LISTED = 200
_NUMBER = st.column_config.NumberColumn(format="localized")


def contents(study: Study) -> None:
    """Shows the study's numbers, documents or layers, whichever tab is open."""
    choices = Choices.saved(study)
    with st.container():  # Always there, so that a table being edited keeps its place.
        timeline(study)
    titles = ["In numbers", "Documents", "Layers of names"]
    numbers, listed, layers = st.tabs(titles, key="corpus-contents", on_change="rerun")
    if not study.whole.document_count() and not layers.open:
        st.info("This study has only web pages.")
        menu.link("content", "Compare what is extracted from them")
    elif numbers.open and not study.document_count():
        st.info("No document is in the selection. Widen it above, or show all.")
    elif numbers.open:
        with numbers:
            _numbers(study, choices)
    elif listed.open:
        with listed:
            documents(study)
    elif layers.open:
        with layers:
            _layers(study.whole, choices)


def _may_count(study: Study, label: str) -> bool:
    """A large corpus is counted on request, and stays counted while the app runs."""
    key = f"{label} {study.identity} {study.corpus_revision}"
    if not corpus_overview.is_large(study) or st.session_state.get(key):
        return True
    st.button(label, on_click=st.session_state.update, args=({key: True},))
    return False


def _numbers(study: Study, choices: Choices) -> None:
    if corpus_overview.is_large(study):
        texts, characters = len(catalogue(study)), catalogue(study)["length"].sum()
        sentence(f"The study has {counted(texts, 'document')} with {characters:,} characters.")
    if not _may_count(study, "Count the words and names (this can take minutes)"):
        return
    offered = list(filled_layers(study))
    layer = choices.gold or next(iter(offered), None)
    table_place = st.container()
    if len(offered) > 1:
        layer = st.selectbox(
            "Count the names of",
            offered,
            width=360,
            **remembered(study, Saved.counted_layer, offered, layer),
        )
    with table_place:
        with st.spinner("Counting…"):
            table = corpus_overview.statistics(study, choices, layer)
        sentence(corpus_overview.statistics_sentence(study, table, layer))
        small_table(table, "corpus-statistics", layer=layer)


def _layers(study: Study, choices: Choices) -> None:
    layers = study.layers(None)
    if not layers:
        st.info("No names are marked yet. Each tagger or uploaded file gives one layer of names.")
        return
    count = _may_count(study, "Look for names with a wrong position (this can take minutes)")
    table = corpus_overview.layer_table(study, choices, count=count)
    flagged = int(table["Flagged"].sum()) if count else 0
    wrong_places = (
        f" The position of {counted(flagged, 'name')} is wrong (flagged)." if flagged else ""
    )
    sentence(
        f"The study has {counted(len(layers), 'layer')}: one for each tagger, person or file."
        + wrong_places
    )
    config = dict.fromkeys(table.columns[2:], _NUMBER)
    show_table(table, "layers", column_config=config)
    choose_gold(study, choices)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Look at or change one layer", list(layers), width=300)
        with st.popover("How it was made"):
            st.json(dict(layers[name].provenance))
        change_layer(study, name)
    if count and layers[name].task == "ner":
        wrong = corpus_overview.flagged_names(study, choices, name, _LISTED)
        if len(wrong):
            sentence(
                f"These names of {name} were kept as they came. On the Compare page, the lens "
                "“anchor” finds them in the text."
            )
            whole = partial(corpus_overview.flagged_names, study, choices, name)
            show_table(wrong, "flagged-names", whole=whole, layer=name, height=220)
