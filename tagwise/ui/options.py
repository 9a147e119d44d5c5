"""The choices that hold on every page: the gold, the taggers, the labels and the lenses."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.compare.comparison import Comparison
from tagwise.decide.verdict import NoEvidenceError
from tagwise.errors import TagwiseError
from tagwise.jobs import busy
from tagwise.query.choices import Choices, filled_layers, save_systems
from tagwise.query.study_labels import hidden_labels_note
from tagwise.store.study import Study
from tagwise.ui.compare.lens_panel import lens_panel
from tagwise.ui.glossary import explain
from tagwise.ui.labels import label_editor, label_picker
from tagwise.ui.menu import draw_parts, link
from tagwise.ui.progress import job_failures, job_progress
from tagwise.ui.remembered import bound
from tagwise.ui.session import require_texts
from tagwise.ui.text import plain
from tagwise.wording import counted, shortened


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
    with (place or st).container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for title, panel in _PANELS.items():
            popover = st.popover(title, size="small", key=f"choose-{title}", on_change="rerun")
            if popover.open:
                with popover:
                    panel(study, choices)
        st.caption(
            plain(_summary(study, choices)), width="stretch", help=explain(" ".join(_PANELS))
        )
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


_PANELS = {"Gold": _gold, "Taggers": _systems, "Labels": _labels, "Lenses": lens_panel}
