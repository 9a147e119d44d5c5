"""Whose names a page shows."""

import streamlit as st

from tagwise.query.choices import filled_layers
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.remembered import remembered_beside


def layer_choice(study: Study, usual: str) -> str:
    """Asks for a layer. The answer lasts until another, such as a winner, is the `usual` one."""
    layers = list(filled_layers(study))
    saved = remembered_beside(study, Saved.names_of, usual, usual, layers)
    return str(st.selectbox("Whose names", layers, **saved))
