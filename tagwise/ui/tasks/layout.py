"""One path for each task: bring data, run systems, scores, look closer, two runs, export."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from tagwise.editing.changes import layer_losses, remove_layer
from tagwise.errors import TagwiseError
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.tasks.examples import example_study
from tagwise.tasks.saved import LAYERS
from tagwise.tasks.summaries import layer_table
from tagwise.ui import menu, session
from tagwise.ui.corpus.upload import upload_box
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_table
from tagwise.ui.progress import job_progress
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.tasks.document_detail import look_closer, two_runs
from tagwise.ui.tasks.page import E, TaskPage
from tagwise.ui.tasks.scores import scores
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, listed

_DATA, _RUN, _SCORES = "Bring data", "Run systems", "Scores"


def show_task(page: TaskPage[E]) -> None:
    st.title(page.title, anchor=False)
    study = session.current_study()
    if study is None:
        st.caption(page.question)
        _bring_data(page, None)
        return
    evaluation = page.saved(study)
    note, options = st.columns([2, 1], vertical_alignment="center")
    note.caption(plain(study.settings[Saved.task_note.of(page.task)] or page.question))
    with options.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        _choices(page, evaluation)
    job_progress(study, explain=study.settings[Saved.task_tab.of(page.task)] != _RUN)
    _tabs(page, evaluation)
    if evaluation.systems:
        menu.next_step(*page.next_step)


def _tabs(page: TaskPage[E], evaluation: E) -> None:
    study = evaluation.study
    steps: dict[str, Callable[[], None]] = {
        _DATA: partial(_bring_data, page, evaluation),
        _RUN: partial(page.run, study),
        _SCORES: partial(scores, page, evaluation),
        "Look closer": partial(look_closer, page, evaluation),
        "Two runs": partial(two_runs, page, evaluation),
        **({page.own_tab[0]: partial(page.own_tab[1], evaluation)} if page.own_tab else {}),
        "Export": partial(_export, page, evaluation),
    }
    setting = Saved.task_tab.of(page.task)
    if study.settings[setting] not in steps:
        study.settings[setting] = _SCORES if evaluation.gold and evaluation.systems else _DATA
    tabs = st.tabs(list(steps), **remembered(study, setting))
    for tab, step in zip(tabs, steps.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    step()
                except TagwiseError as error:
                    st.info(plain(error))


def _choices(page: TaskPage[E], evaluation: E) -> None:
    study, task = evaluation.study, page.task
    layers = LAYERS[task](study)
    if not layers:
        return
    with st.popover("Gold and systems"):
        st.radio(
            "Which answers count as right (gold)?",
            [*layers, ""],
            format_func=lambda name: plain(name) if name else "None of them",
            **bound(
                study,
                f"{task} gold",
                evaluation.gold or "",
                partial(study.settings.__setitem__, Saved.task_gold.of(task)),
            ),
        )
        others = [name for name in layers if name != evaluation.gold]

        def save(chosen: list[str]) -> None:
            study.settings[Saved.task_left_out.of(task)] = [
                name for name in others if name not in chosen
            ]

        st.multiselect(
            "Compare these",
            others,
            **bound(study, f"{task} systems", list(evaluation.systems), save),
        )
    if page.options:
        with st.popover("How to count"):
            page.options(evaluation)


def _bring_data(page: TaskPage[E], evaluation: E | None) -> None:
    layers = LAYERS[page.task](evaluation.study) if evaluation else []
    left, right = st.columns([3, 2], gap="large")
    with left:
        upload_box(f"{page.task} upload", {"task": page.task})
        if evaluation and layers:
            gold = (
                f"“{evaluation.gold}” counts as right"
                if evaluation.gold
                else "none is the gold yet"
            )
            sentence(f"The study has {counted(len(layers), 'set')} of answers, and {gold}.")
            show_table(layer_table(evaluation, layers), f"{page.task}-layers")
            _remove(evaluation.study, layers)
    with right:
        st.button(
            "Open a small example",
            type="secondary" if layers else "primary",
            help="It opens as a study of its own. Yours stays as it is.",
            on_click=lambda: session.open_study(example_study(session.workspace(), page.task)),
        )
        st.markdown(page.files)


def _remove(study: Study, layers: list[str]) -> None:
    with st.popover("Remove a set of answers", type="tertiary", icon=":material/delete:"):
        name = st.selectbox("Which one?", layers, index=None)
        for loss in layer_losses(study, name) if name else ():
            st.write(plain(loss))
        if name and st.button("Remove it for good"):
            remove_layer(study, name)
            st.rerun()


def _export(page: TaskPage[E], evaluation: E) -> None:
    layers, task, lenses = LAYERS[page.task](evaluation.study), page.task, evaluation.lenses
    if not layers:
        raise TagwiseError("There is nothing to export yet. Bring data, or run a system.")
    offered = [f"all {evaluation.item}s of each set of answers"]
    for layer in layers:
        title = f"All {evaluation.item}s"
        table_download(
            partial(evaluation.output, layer), f"{task}-output", lenses, layer=layer, title=title
        )
    if evaluation.gold and evaluation.systems and len(evaluation.documents):
        unit, ids = evaluation.unit, evaluation.documents.tolist()
        offered += ["the scores", f"what each system got right and wrong, {unit} by {unit}"]
        table_download(evaluation.scores, f"{task}-scores", lenses, title="Scores")
        table_download(
            lambda: pd.concat(evaluation.outcomes(s, ids) for s in evaluation.systems),
            f"{task}-outcomes",
            lenses,
            title=f"Right and wrong, {unit} by {unit}",
        )
    sentence(f"“Download”, at the top right, has {listed(offered)}.")
    menu.link("export", "Other formats, and the whole study as an archive")
