"""Choosing which labels count, and editing the study's list of labels."""

from functools import partial
from typing import Any

import streamlit as st

from tagwise.corpus.label_set import KEYS, LONGEST_NAME, LONGEST_RULE, Label
from tagwise.corpus.labels import describe, in_order
from tagwise.query.choices import Choices, filled_layers, labels_in
from tagwise.query.study_labels import (
    add_label,
    choose_labels,
    remove_label,
    save_label,
    study_labels,
)
from tagwise.store.study import Study
from tagwise.ui.failures import keeping_refusal, show_kept_refusal
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain
from tagwise.wording import listed


def label_picker(study: Study, choices: Choices, key: str = "labels") -> None:
    """Shows a pill for each label that a layer uses. Those that are on count on every page."""
    used = labels_in(study, list(filled_layers(study)), choices.label_map)
    st.pills(
        "Which kinds of name matter to you?",
        in_order([*used, *choices.labels]),
        selection_mode="multi",
        format_func=lambda label: plain(describe(label)),
        **bound(study, key, list(choices.labels), partial(choose_labels, study)),
    )
    if waiting := [name for name in study_labels(study).own if name not in used]:
        st.caption(
            plain(
                f"No names of the kind {listed(waiting, 'or')} yet. Mark some yourself, or tag "
                "with a list of names or with GPT."
            )
        )


def label_editor(study: Study, key: str = "label editor") -> None:
    """Shows a field in which to type a new label, and folded away, each label's details."""

    @keeping_refusal(f"{key} problem")
    def add() -> None:
        add_label(study, st.session_state[f"{key} name"], st.session_state[f"{key} rule"])

    with st.form(f"{key} new", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
        row.text_input(
            "A label of your own",
            placeholder="SHIP",
            max_chars=LONGEST_NAME,
            key=f"{key} name",
            width=150,
        )
        row.text_input(
            "Its rule (optional)",
            placeholder="the name without HMS",
            max_chars=LONGEST_RULE,
            key=f"{key} rule",
        )
        row.form_submit_button("Add label", on_click=add)
    show_kept_refusal(f"{key} problem")
    labels = study_labels(study)
    if labels.own:
        st.caption(plain(f"Your own labels: {listed(labels.own)}."))
    with st.expander("Rules, keys and colours"):
        name = st.selectbox("Label", list(labels), format_func=describe, key=f"{key} edited")
        _details(study, labels[name], key)


def _details(study: Study, label: Label, key: str) -> None:
    def field(part: str) -> dict[str, Any]:
        @keeping_refusal(f"{key} problem")
        def save(value: Any) -> None:
            save_label(study, study_labels(study)[label.name]._replace(**{part: value}))

        return bound(study, f"{key} {part} {label.name}", getattr(label, part), save)

    st.text_input(
        "Rule",
        placeholder="titles are not part of a name",
        max_chars=LONGEST_RULE,
        help="Shown beside each question, given to GPT, and quoted in the report.",
        **field("rule"),
    )
    taken = {other.key for other in study_labels(study).values()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys = [label.key, *(free for free in KEYS if free not in taken)]
        st.selectbox("Key", keys, width=90, **field("key"))
        st.color_picker("Colour", **field("colour"))
        if label.own:
            st.button(
                "Remove from my labels",
                key=f"{key} remove",
                help="Names that have this label keep it.",
                on_click=remove_label,
                args=(study, label.name),
            )
