"""Mending mistakes in what a study holds: its documents, its layers and which is the gold."""

from collections.abc import Callable, Sequence

import streamlit as st

from tagwise.editing import changes
from tagwise.editing.describing import set_title
from tagwise.errors import TagwiseError
from tagwise.query.catalogue import catalogue, search_titles
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.study import Study
from tagwise.ui.glossary import explain
from tagwise.ui.remembered import bound
from tagwise.ui.session import PREPARED_FILE
from tagwise.ui.text import plain
from tagwise.wording import counted, listed, shortened


def change_documents(study: Study, ids: Sequence[str], query: str) -> None:
    """Offers to retitle or remove some of the listed documents, or all that a search found."""
    titles = catalogue(study)["title"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect(
            "Choose documents to change",
            ids,
            format_func=lambda id_: id_ if titles[id_] == id_ else f"{titles[id_]} ({id_})",
            width=420,
        )
        state = ascii([titles[chosen].to_dict(), len(titles)])
        with st.popover("Edit the title", key=f"retitle {state}", disabled=len(chosen) != 1):
            for id_ in chosen[:1]:
                with st.form(f"title {id_!a}", border=False):
                    title = st.text_input("The document's title", titles[id_], width=360)
                    if st.form_submit_button("Save the title"):
                        _attempt(set_title, study, id_, title)
        matching = search_titles(titles, query.strip()) & bool(query.strip())
        doomed = chosen or titles.index[matching].tolist()
        label = "Remove" if chosen or not doomed else f"Remove all {len(doomed):,} found"
        with st.popover(label, icon=":material/delete:", key=f"drop {state}", disabled=not doomed):
            few = listed(f"“{shortened(titles[id_], 40)}”" for id_ in doomed[:3])
            which = few if len(doomed) <= 3 else counted(len(doomed), "document")
            st.write(plain(f"Remove {which}, with all names and answers? This cannot be undone."))
            if loss := doomed and changes.document_losses(study.whole, doomed):
                st.warning(plain(loss))
            if st.button(f"Yes, remove {counted(len(doomed), 'document')}"):
                _attempt(changes.remove_documents, study.whole, doomed)


def choose_gold(study: Study, choices: Choices) -> None:
    """Asks which layer is the gold."""
    label = "Which layer counts as right (the gold)?"
    st.selectbox(
        label,
        [*filled_layers(study), ""],
        format_func=lambda name: name or "None of them",
        width=360,
        help=explain(label),
        **bound(
            study, "the gold", choices.gold or "", lambda n: study.settings.update(gold=n or None)
        ),
    )


def change_layer(study: Study, name: str) -> None:
    """Offers to rename or remove a layer."""
    with st.popover("Rename it", key=f"rename layer {name}"), st.form(f"name {name}", border=False):
        new = st.text_input("The layer's name", name, width=360)
        if st.form_submit_button("Save the name"):
            _attempt(changes.rename_layer, study, name, new)
    with st.popover("Remove it", icon=":material/delete:", key=f"remove {name}"):
        st.write(plain(f"Remove “{name}” and all of its names? This cannot be undone."))
        for loss in changes.layer_losses(study, name):
            st.warning(plain(loss))
        if st.button("Yes, remove the layer", key=f"really remove {name}"):
            _attempt(changes.remove_layer, study, name)


def _attempt(change: Callable[..., object], *arguments: object) -> None:
    """Makes a change and draws the page again, or says why not beside the button."""
    try:
        with st.spinner("Saving…"):
            change(*arguments)
    except TagwiseError as error:
        st.error(plain(error))
    else:
        st.session_state.pop(PREPARED_FILE, None)
        st.rerun()
