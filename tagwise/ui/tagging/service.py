"""The fields for a service: its key and, for a language model, address, model and prompt."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from ner_runners import taggers
from ner_runners.llm.client import listed_models
from ner_runners.llm.endpoint import OPENAI, checked, default_endpoint, environment_key, is_local
from ner_runners.llm.prompts import PRESETS
from tagwise.errors import TagwiseError
from tagwise.jobs import policy
from tagwise.query.study_labels import prompt_labels
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.remembered import remembered
from tagwise.ui.text import plain

_LISTS = "models by service"

_TYPED = "typed keys"
_KEYS = "keys by service"


def service_fields(study: Study, name: str) -> tuple[str, str, str | None]:
    """Returns the model, address and key for the tagger of this name. Raises on a bad address."""
    endpoint = checked(_address(study) or default_endpoint())
    key = key_field(endpoint, name)
    if (allowed := policy.current().models) is None:
        model = _any_model(study, endpoint, key)
    else:
        models = list(allowed.get(name, ())) or [""]
        saved = remembered(study, Saved.service_model, models)
        model = st.selectbox("Model", models, **saved)
    return (model or "").strip(), endpoint, key


def _address(study: Study) -> str | None:
    if (endpoints := policy.current().endpoints) is not None:
        addresses = list(endpoints) or [default_endpoint()]
        saved = remembered(study, Saved.service_address, addresses)
        return str(st.selectbox("Service", addresses, **saved))
    typed: str | None = st.text_input(
        "Service (base URL)",
        help=plain(
            "OpenAI is https://api.openai.com/v1, Anthropic https://api.anthropic.com/v1, Azure "
            "https://YOUR-RESOURCE.openai.azure.com/openai/v1, and Gemini "
            "https://generativelanguage.googleapis.com/v1beta/openai. Ollama on this computer is "
            "http://localhost:11434/v1, and llama.cpp http://localhost:8080/v1."
        ),
        **remembered(study, Saved.service_address, usual=default_endpoint()),
    )
    return typed


def _any_model(study: Study, endpoint: str, key: str | None) -> str | None:
    """One of the service's own list or, until there is one, any name.

    OpenAI's address stands there unchosen, so a key goes to it only after a click.
    """
    lists = st.session_state.setdefault(_LISTS, {})
    ready = key or environment_key(endpoint) or is_local(endpoint)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    field = row.container()
    clicked = row.button("List its models", disabled=not ready and endpoint == OPENAI)
    if clicked or (ready and endpoint != OPENAI and (endpoint, key) not in lists):
        try:
            lists[endpoint, key] = {m.name: m.note for m in listed_models(endpoint, key)}, ""
        except TagwiseError as error:
            lists[endpoint, key] = {}, str(error)
    notes, problem = lists.get((endpoint, key), ({}, ""))
    if problem:
        st.warning(plain(f"Its models could not be listed. {problem}"))
    likely = (study.settings.service_model, taggers()["gpt"].models("")[0].name, *notes)
    default = next(name for name in likely if name and (name in notes or not notes))
    saved = remembered(study, Saved.model_at.of(endpoint), usual=default)
    if not notes:
        typed: str | None = field.text_input("Model", **saved)
        return typed
    chosen: str | None = field.selectbox(
        "Model",
        list(dict.fromkeys([*notes, st.session_state[saved["key"]] or default])),
        format_func=lambda name: f"{name} ({notes[name]})" if notes.get(name) else name,
        accept_new_options=True,
        **saved,
    )
    return chosen


def prompt_fields(study: Study) -> dict[str, Any]:
    """Returns the options of `gpt` that differ from its defaults."""
    name = st.radio(
        "How to ask",
        list(PRESETS),
        format_func=lambda name: PRESETS[name].title,
        **remembered(study, Saved.prompt_preset, PRESETS),
    )
    preset, setting = PRESETS[name], Saved.prompt.of(name)
    options: dict[str, Any] = {} if name == "structured" else {"preset": name}
    prompt = st.text_area(
        "Prompt",
        height=190,
        help="Each piece of a text takes the place of {text}. Another prompt gives a new layer.",
        **remembered(study, setting, usual=preset.prompt),
    )
    prompt = (prompt or "").strip() or preset.prompt
    if prompt != preset.prompt:
        options["prompt"] = prompt
        st.button("Back to the standard prompt", on_click=study.settings.reset, args=(setting,))
    if "{labels}" in prompt:
        asked = prompt_labels(study, preset.labels).get("labels", preset.labels)
        typed = st.text_input(
            "Labels, with commas between them",
            help="It starts with your own labels too. Each label's rule is sent with it.",
            **remembered(study, Saved.prompt_labels, usual=", ".join(asked)),
        )
        labels = [label.strip() for label in (typed or "").split(",") if label.strip()]
        options |= prompt_labels(study, preset.labels, labels)
    return options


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
