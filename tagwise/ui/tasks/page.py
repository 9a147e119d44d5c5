"""One path for each task: bring data, run systems, scores, look closer, two runs, export."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tagwise.editing.changes import layer_losses, remove_layer
from tagwise.errors import TagwiseError
from tagwise.palette import layer_colours
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.tasks import summaries
from tagwise.tasks.base import Evaluation
from tagwise.tasks.examples import example_study
from tagwise.tasks.saved import LAYERS
from tagwise.tasks.summaries import Columns
from tagwise.ui import menu, session
from tagwise.ui.corpus.upload import upload_box
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart, show_table
from tagwise.ui.glossary import explain
from tagwise.ui.progress import job_progress
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.tasks.document_detail import look_closer, two_runs
from tagwise.ui.text import plain, plain_in_chart, sentence
from tagwise.wording import counted, listed, shortened

E = TypeVar("E", bound=Evaluation)

_DATA, _RUN, _SCORES = "Bring data", "Run systems", "Scores"

_RATIOS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


@dataclass(frozen=True)
class TaskPage(Generic[E]):
    """What sets one task's page apart from the others."""

    task: str
    title: str
    question: str
    files: str
    """Markdown on what can be uploaded."""
    saved: Callable[[Study], E]
    run: Callable[[Study], None]
    columns: Callable[[E], Columns]
    """Those of the table of scores, after precision, recall and F1."""
    rule: Callable[[E], str]
    """How the scores were counted, in plain words."""
    schemes: Mapping[str, str]
    """The colour schemes' titles, by the field of a mark that each shows. The first is default."""
    next_step: tuple[str, str]
    options: Callable[[E], None] | None = None
    """Draws the choices on how to count."""
    own_tab: tuple[str, Callable[[E], None]] | None = None


def show_task(page: TaskPage[E]) -> None:
    st.title(page.title, anchor=False)
    study = session.selected_study()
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
        _SCORES: partial(_scores, page, evaluation),
        "Look closer": partial(look_closer, evaluation, page.schemes),
        "Two runs": partial(two_runs, evaluation),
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
            show_table(summaries.layer_table(evaluation, layers), f"{page.task}-layers")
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


def _scores(page: TaskPage[E], evaluation: E) -> None:
    evaluation.require_overlap()
    if evaluation.gold is None:
        st.info(
            "Scores need a gold: answers that a person has marked as right. Bring one, or choose "
            "one under “Gold and systems”. Without it you can still read and compare runs."
        )
        return
    with st.spinner("Counting"):
        table = evaluation.scores()
    for remark in evaluation.remarks():
        st.warning(plain(remark), icon=":material/warning:")
    sentence(summaries.scores_sentence(evaluation, table))
    task, lenses = page.task, evaluation.lenses
    figure = _chart(evaluation, summaries.ranked(evaluation, table))
    show_chart(figure, f"{task}-chart", "Each system's precision, recall and F1", lenses)
    st.caption(plain(page.rule(evaluation)), help=explain("precision recall F1"))
    columns = {"Overall (F1)": (evaluation.headline, "f1"), **page.columns(evaluation)}
    overview = summaries.overview(evaluation, table, columns)
    numbers = dict.fromkeys(columns, st.column_config.NumberColumn(format="%.1f"))
    show_table(overview, f"{task}-overview", lenses, column_config=numbers)
    with st.expander("All counts: right (tp), wrong (fp) and missed (fn)"):
        show_table(table.drop(columns="total", errors="ignore").round(1), f"{task}-counts", lenses)


def _chart(evaluation: Evaluation, rows: pd.DataFrame) -> go.Figure:
    """Three panels of bars, with a row for each system."""
    from plotly.subplots import make_subplots

    colours = layer_colours(evaluation.study.layers(None))
    figure = make_subplots(cols=3, shared_yaxes=True, subplot_titles=list(_RATIOS.values()))
    for column, ratio in enumerate(_RATIOS, start=1):
        bars = go.Bar(
            x=rows[ratio].tolist(),
            y=list(range(len(rows))),
            orientation="h",
            marker_color=[colours[system] for system in rows.index],
            texttemplate="%{x:.1f}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        figure.add_trace(bars, row=1, col=column)
    short = short_names(evaluation.study)
    names = [plain_in_chart(shortened(short.get(system, system), 24)) for system in rows.index]
    figure.update_xaxes(range=[0, 118], visible=False, fixedrange=True)
    figure.update_yaxes(
        tickvals=list(range(len(rows))), ticktext=names, autorange="reversed", fixedrange=True
    )
    figure.update_annotations(font_size=13, xanchor="left")
    for number, title in enumerate(figure.layout.annotations):
        title.x = figure.get_subplot(1, number + 1).xaxis.domain[0]
    return figure.update_layout(height=50 + 34 * len(rows), showlegend=False)
