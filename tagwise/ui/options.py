"""The choices that hold on every page: the gold, the taggers, the labels and the lenses.

A page may also look at another mode or weight than the goal's. That is in the address, and saves
nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from scoring.lenses import COMMON, lenses
from scoring.lenses.base import Lens
from scoring.modes import MODES
from tagwise.compare.comparison import Comparison, lens_effect
from tagwise.compare.rankings import LEANINGS, measure_name
from tagwise.corpus.labels import describe
from tagwise.decide.verdict import NoEvidenceError
from tagwise.errors import TagwiseError
from tagwise.jobs import busy
from tagwise.query.choices import (
    Choices,
    filled_layers,
    label_map,
    labels_in,
    save_systems,
    switch_lens,
)
from tagwise.query.study_labels import hidden_labels_note
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.address import change
from tagwise.ui.figures import small_table
from tagwise.ui.glossary import explain
from tagwise.ui.labels import label_editor, label_picker
from tagwise.ui.menu import draw_parts, link
from tagwise.ui.progress import counting, job_failures, job_progress
from tagwise.ui.remembered import bound, chosen_beside, remembered_beside
from tagwise.ui.session import require_texts
from tagwise.ui.text import plain
from tagwise.wording import counted, shortened

_BETAS = {measure_name(beta): beta for beta in LEANINGS}
"""The values of the parameter `measure`."""


def require_layers(study: Study) -> None:
    """Ends the page, with the way to tag, if nothing has been tagged yet."""
    if not filled_layers(study):
        if busy(study):
            st.info("The taggers are at work. Results appear once the first document is finished.")
            job_progress(study)
        else:
            if not job_failures(study):
                st.info("No tagger has run on these texts yet.")
            link("taggers", "Choose taggers and run them")
        st.stop()


def require_gold(study: Study, choices: Choices) -> Comparison:
    """Returns the comparison with the gold, or ends the page with the ways to get a gold."""
    if choices.gold is None:
        st.info("This needs a gold: names that a person has marked as right in some of the texts.")
        with st.container(horizontal=True):
            _gold_links()
        st.stop()
    comparison = Comparison(study, choices)
    try:
        comparison.require_overlap()
    except TagwiseError as error:
        st.info(plain(error))
        link("taggers", "Choose taggers and run them")
        st.stop()
    return comparison


def ways_to_scores(reason: NoEvidenceError) -> None:
    """Links to what the user can do now to get scores: tag, judge names, or bring a gold."""
    with st.container(horizontal=True):
        if reason.needs_tagging:
            link("taggers", "Choose taggers and run them")
        if reason.can_judge:
            link("spot_check", "Judge a sample of names")
        if not reason.needs_tagging:
            _gold_links()


def _gold_links() -> None:
    link("make_gold", "Mark a few passages")
    link("corpus", "Upload a gold")


def titled(title: str, *, live: bool = False) -> tuple[Study, Choices]:
    """Starts a page that shows layers: its title, with the choices beside it.

    A `live` page shows the progress of tagging, and fills in as documents are finished.
    """
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="content")
        place = st.container()
    draw_parts()
    study = require_texts()
    require_layers(study)
    if live:
        job_progress(study)
    return study, choice_bar(study, place)


def choice_bar(study: Study, place: DeltaGenerator | None = None) -> Choices:
    """Shows one row of buttons that open to change the choices.

    Their labels are fixed, since a panel closes when its label changes; the line after them says
    what is chosen.
    """
    choices = Choices.saved(study)
    panels = {"Gold": _gold, "Taggers": _systems, "Labels": _labels, "Lenses": _lens_panel}
    with (place or st).container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for title, panel in panels.items():
            popover = st.popover(title, size="small", key=f"choose-{title}", on_change="rerun")
            if popover.open:
                with popover:
                    panel(study, choices)
        st.caption(plain(_summary(study, choices)), width="stretch", help=explain(" ".join(panels)))
    return choices


def _summary(study: Study, choices: Choices) -> str:
    labels = choices.labels
    parts = [
        "No gold" if choices.gold is None else f"Gold: {shortened(choices.gold, 28)}",
        counted(len(choices.systems), "tagger"),
        ", ".join(labels) if len(labels) <= 4 else counted(len(labels), "label"),
        f"lenses: {', '.join(choices.lenses)}" if choices.lenses else "",
        hidden_labels_note(study, choices).removesuffix("."),
    ]
    return " · ".join(part for part in parts if part)


def _gold(study: Study, choices: Choices) -> None:
    st.radio(
        "Which set of names counts as right (gold)?",
        [*filled_layers(study), ""],
        format_func=lambda name: plain(name) if name else "None of them",
        **bound(study, "gold", choices.gold or "", lambda n: study.settings.update(gold=n or None)),
    )


def _systems(study: Study, choices: Choices) -> None:
    st.caption("Compare these")
    for name in filled_layers(study):
        if name != choices.gold:

            def save(ticked: bool, name: str = name) -> None:
                others = [system for system in choices.systems if system != name]
                save_systems(study, [*others, name] if ticked else others)

            st.checkbox(plain(name), **bound(study, f"show {name}", name in choices.systems, save))


def _labels(study: Study, choices: Choices) -> None:
    label_picker(study, choices)
    st.caption("This holds on every page, and for the verdict.")
    label_editor(study)


def layer_choice(study: Study, usual: str) -> str:
    """Asks for a layer. The answer lasts until another, such as a winner, is the `usual` one."""
    layers = list(filled_layers(study))
    saved = remembered_beside(study, Saved.names_of, usual, usual, layers)
    return str(st.selectbox("Whose names", layers, **saved))


def layer_chosen(study: Study, usual: str) -> str:
    """Returns the answer to `layer_choice`, without asking again."""
    return chosen_beside(study, Saved.names_of, usual, usual, list(filled_layers(study)))


def viewed(choices: Choices) -> Choices:
    """Returns the choices with the `mode` and the `measure` that the address asks for."""
    mode, measure = (st.query_params.get(name, "") for name in ("mode", "measure"))
    beta = _BETAS.get(measure, choices.beta)
    return replace(choices, mode=mode if mode in MODES else choices.mode, beta=beta)


def departure_note(study: Study, saved: Choices) -> None:
    """Says so if the page counts otherwise than the verdict, and offers to make them agree."""
    shown = viewed(saved)
    if (shown.mode, shown.beta) == (saved.mode, saved.beta):
        return

    def keep() -> None:
        study.settings.update(mode=shown.mode, beta=shown.beta)
        change(measure=None)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(
            plain(f"You are only looking. The verdict goes by {_way(saved)}."), width="content"
        )
        st.button(
            plain(f"Go by {_way(shown)} instead"),
            key="keep-view",
            size="small",
            help="This changes your goal, on every page.",
            on_click=keep,
        )


def _way(choices: Choices) -> str:
    return f"{measure_name(choices.beta)} ({MODES[choices.mode].title.lower()})"


def _lens_panel(study: Study, choices: Choices) -> None:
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
