"""Choosing lenses and editing the label map, with the scores before and after."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from scoring.lenses import COMMON, lenses
from scoring.lenses.base import Lens
from tagwise.compare.comparison import Comparison, lens_effect
from tagwise.compare.rankings import measure_name
from tagwise.corpus.labels import describe
from tagwise.query.choices import Choices, label_map, labels_in, switch_lens
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.figures import small_table
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain
from tagwise.ui.waiting import counting


def lens_panel(study: Study, choices: Choices) -> None:
    st.caption("A lens changes how names are compared, on every page. Nothing stored changes.")
    offered = [lens for lens in lenses().values() if lens.task == "ner"]
    for lens in offered:
        if lens.name in COMMON:
            _lens(study, choices, lens)
    with st.expander("Nested and compound names"):
        for lens in offered:
            if lens.name not in COMMON:
                _lens(study, choices, lens)
    title = "Which labels mean the same (label map)"
    with st.expander(title, key="label-map", on_change="rerun") as panel:
        if panel.open:
            _label_map(study, choices)
    if (choices.lenses or choices.label_map) and choices.gold and choices.systems:
        with counting(study):
            effect = lens_effect(Comparison(study, choices))
        st.caption(
            f"Overall {measure_name(choices.beta)} without and with your lenses and label map"
        )
        small_table(effect.round(1), "lens-effect", choices.lenses)


def _lens(study: Study, choices: Choices, lens: Lens) -> None:
    on = st.checkbox(
        plain(f"{lens.title} ({lens.name})"),
        help=plain(lens.description),
        disabled=lens.needs_gold and choices.gold is None,
        **bound(
            study,
            f"lens {lens.name}",
            lens.name in choices.lenses,
            lambda on: switch_lens(study, lens.name, on=on),
        ),
    )
    options = {**lens.defaults, **choices.lens_options.get(lens.name, {})}
    for option, value in options.items() if on else ():

        def save(new: Any, option: str = option) -> None:
            study.settings.lens_options = {
                **study.settings.lens_options,
                lens.name: {**options, option: new},
            }

        key = f"lens {lens.name} {option}"
        with st.columns([1, 20])[1]:
            if isinstance(value, bool):
                title = "Mark every occurrence" if option == "every_occurrence" else plain(option)
                st.checkbox(title, **bound(study, key, value, save))
            elif option == "labels":
                known = labels_in(study, list(study.layers()), choices.label_map)
                st.multiselect(
                    "For these labels",
                    list(dict.fromkeys([*known, *value])),
                    format_func=describe,
                    placeholder="All labels",
                    **bound(study, key, value, save),
                )
            elif isinstance(value, list):
                words = bound(study, key, " ".join(value), partial(_save_words, save))
                st.text_area("Words, with spaces between them", **words)
            elif isinstance(value, str):
                st.text_input(plain(option), **bound(study, key, value, save))


def _save_words(save: Callable[[list[str]], None], text: str) -> None:
    save(text.split())


def _label_map(study: Study, choices: Choices) -> None:
    mapped = label_map(study, choices.label_map)
    stored = sorted({label for name in study.layers() for label in study.labels(name)})
    table = pd.DataFrame(
        {"In your files": stored, "Counts as": [mapped[label] for label in stored]}
    )
    with st.form("label map", border=False):
        edited = st.data_editor(table, hide_index=True, disabled=["In your files"], height=240)
        save = st.form_submit_button("Save the label map")
    if save:
        pairs = zip(stored, edited["Counts as"].fillna("").str.strip(), strict=True)
        changed = {label: new or label for label, new in pairs if new != mapped[label]}
        kept = {k: v for k, v in choices.label_map.items() if k not in changed}
        study.settings.label_map = kept | changed
        st.rerun()
    if choices.label_map:
        st.button("Back to the default map", on_click=study.settings.reset, args=(Saved.label_map,))
