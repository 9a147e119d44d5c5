"""The field for a service's key."""

from dataclasses import dataclass

import streamlit as st

from ner_runners.llm.endpoint import environment_key, is_local
from tagwise.ui.text import plain

_TYPED = "typed keys"
_KEYS = "keys by service"


@dataclass(frozen=True, slots=True)
class _TypedKey:
    key: str
    endpoint: str


def key_field(endpoint: str, place: str) -> str | None:
    """Draws the field, and returns the key for this address. `place` tells the fields apart.

    A key lasts as long as the tab. It stays in the field when the address changes, but goes to
    the new address only after a click.
    """
    keys: dict[str, str] = st.session_state.setdefault(_KEYS, {})
    fields: dict[str, _TypedKey] = st.session_state.setdefault(_TYPED, {})
    widget, kept = f"key {place}", _TypedKey(keys.get(endpoint, ""), endpoint)
    held = fields.get(place, kept)
    shown = st.session_state.get(widget)
    if shown is not None and shown.strip() != held.key:
        held = _TypedKey(shown.strip(), endpoint)
        keys[endpoint] = held.key
    elif kept.key:
        held = kept
    fields[place] = held
    if shown is None or shown.strip() != held.key:  # At every run, it would undo the typing.
        st.session_state[widget] = held.key
    st.text_input(
        "Key (never saved)",
        type="password",
        placeholder=_hint(endpoint),
        autocomplete="off",
        key=widget,
    )
    if held.key and held.endpoint != endpoint:
        st.caption(plain(f"This key was typed for {held.endpoint}, and is not sent anywhere else."))
        st.button(
            "Use it for this address too",
            key=f"share key {place}",
            on_click=keys.__setitem__,
            args=(endpoint, held.key),
        )
    return keys.get(endpoint) or None


def _hint(endpoint: str) -> str:
    if environment_key(endpoint):
        return "Empty: the key that Tagwise was started with"
    return "Usually not needed for a local service" if endpoint and is_local(endpoint) else ""
