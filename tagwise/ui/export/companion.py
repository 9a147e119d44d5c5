"""Publishing a web companion: what it says, what becomes public, and its zip."""

from functools import partial
from typing import BinaryIO

import streamlit as st

from tagwise.decide.working_layer import working_layer
from tagwise.export.file_names import file_name
from tagwise.export.files import content_state
from tagwise.export.site.publication import (
    Publication,
    coverage_note,
    offered_fields,
    what_becomes_public,
)
from tagwise.export.site.writing import write_site
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.export.prepared_file import bullets, download_button, prepare
from tagwise.ui.options import choice_bar, layer_choice, require_layers
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.text import caption, plain, sentence


def companion_box(study: Study) -> None:
    require_layers(study)
    choices = choice_bar(study)
    sentence(
        "A web site with your texts, index, search, map and network. It opens by a double click, "
        "needs no server, and can be put on any web space as it is."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        _front_page(study)
    with right:
        layer = layer_choice(study, working_layer(study) or next(iter(filled_layers(study))))
        _extent(study)
        if st.button("Publish…", type="primary", icon=":material/public:"):
            _confirm(study, choices, layer)


def _front_page(study: Study) -> None:
    st.text_input("Title", placeholder=study.title, **remembered(study, Saved.site_title))
    st.text_area("Introduction", height=100, **remembered(study, Saved.site_introduction))
    credit, licence = st.columns(2)
    credit.text_input("Credit", placeholder="Edited by…", **remembered(study, Saved.site_credit))
    licence.text_input("Licence", placeholder="CC BY 4.0", **remembered(study, Saved.site_licence))


def _extent(study: Study) -> None:
    if offered := offered_fields(study):
        save = partial(study.settings.__setitem__, Saved.site_fields)
        chosen = bound(study, "site fields", list(Publication.saved(study).fields), save)
        st.multiselect(
            "Metadata to show, besides title and date", offered, placeholder="None", **chosen
        )
    st.text_input(
        "Where it will stand, for citations",
        placeholder="https://…, if you know",
        **remembered(study, Saved.site_address),
    )
    st.checkbox(
        "The texts are in copyright: show only short snippets",
        wrap=True,
        **remembered(study, Saved.site_snippets_only),
    )


@st.dialog("What is about to become public", width="medium")
def _confirm(study: Study, choices: Choices, layer: str) -> None:
    index, publication = NameIndex(study, choices.for_use(), layer), Publication.saved(study)
    st.markdown(bullets(what_becomes_public(index, publication)))
    if lacking := coverage_note(index):
        st.warning(
            f"{lacking} The site will say so. To cover all, run a tagger on them, and choose its "
            "names."
        )
    caption(
        "No judge's or annotator's name, key, stored reply or other document gets in. Nobody sees "
        "any of it until you pass the zip on."
    )

    def write(out: BinaryIO) -> list[str]:
        return write_site(index, publication, out, bar.progress)

    bar = st.empty()
    state = "site", layer, repr([choices, publication]), content_state(study)
    file = prepare(state, write, "Make the site")
    bar.empty()
    if file:
        st.success(plain(" ".join(file.notes)))
        name = file_name(study, "site", ".zip")
        download_button(f"Download {name} ({file.size})", file.path.read_bytes, name)
