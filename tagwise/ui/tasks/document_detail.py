"""One document in detail: a system against the gold, or two runs against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from scoring.tasks import MISSED, RIGHT, SURPLUS, WRONG_ENTITY
from tagwise.errors import TagwiseError
from tagwise.query.catalogue import search_titles
from tagwise.store.settings import Saved, Setting
from tagwise.tasks import summaries
from tagwise.tasks.base import Evaluation, Panel
from tagwise.ui.figures import show_table
from tagwise.ui.remembered import remembered
from tagwise.ui.tasks.markup import parts_of, side_by_side
from tagwise.ui.text import sentence
from tagwise.wording import counted, shortened

_LISTED = 500
"""A longer list of documents would slow the page, so a search box finds the others."""


def look_closer(evaluation: Evaluation, schemes: Mapping[str, str]) -> None:
    """Shows one system's marks in one document. `schemes` has the colour schemes' titles."""
    if evaluation.gold and not evaluation.systems:
        evaluation = replace(evaluation, gold=None, systems=(evaluation.gold,))
    evaluation.require_overlap()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        system = _pick_system(evaluation, "System", Saved.task_system, _best_first(evaluation))
        order = " (most mistakes first)" if evaluation.gold else ""
        f1 = summaries.worst_first(evaluation, system)
        document = _pick_document(evaluation, order, Saved.task_document, f1, "F1 {:.0f}")
        scheme = _pick_scheme(evaluation, schemes)
    if evaluation.gold:
        sentence(summaries.document_sentence(evaluation, system, document))
    words = evaluation.outcome_words if evaluation.gold else {}
    _show([evaluation.panels(document, system)], scheme, words)
    table = evaluation.outcomes(system, [document]).iloc[:, 2:]
    show_table(table, f"{evaluation.task}-details", evaluation.lenses, layer=system)


def two_runs(evaluation: Evaluation) -> None:
    if len(evaluation.systems) < 2:
        raise TagwiseError("This needs the output of two systems. Run another, or add its output.")
    evaluation.require_overlap()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = _pick_system(evaluation, "First run", Saved.task_first, evaluation.systems)
        others = [system for system in evaluation.systems if system != first]
        second = _pick_system(evaluation, "Second run", Saved.task_second, others)
        controls = st.container(horizontal=True, vertical_alignment="bottom")
    if evaluation.gold is None:
        _agreement(replace(evaluation, gold=first, systems=(second,)), controls)
        return
    runs = evaluation.two_runs(first, second)
    sentence(summaries.runs_sentence(evaluation, first, second, runs))
    with controls:
        changes = runs["change"] if len(runs) else pd.Series(0.0, index=evaluation.documents)
        document = _pick_document(
            evaluation, " (largest difference first)", Saved.task_compared, changes, "F1 {:+.0f}"
        )
    (gold_a, a), (gold_b, b) = (evaluation.panels(document, run) for run in (first, second))
    against = [
        gold._replace(layer=f"The gold, against {run}")
        for gold, run in ((gold_a, first), (gold_b, second))
    ]
    _show([[a, b], against], "outcome", evaluation.outcome_words)
    headings = [evaluation.unit.capitalize(), "First run (F1)", "Second run (F1)", "Change"]
    table = runs.round(1).reset_index().set_axis(headings, axis=1)
    show_table(table, f"{evaluation.task}-two-runs", evaluation.lenses)


def _agreement(versus: Evaluation, controls: st.delta_generator.DeltaGenerator) -> None:
    """Compares two runs without a gold. The first takes its place, but is not called right."""
    first, (second,) = versus.truth, versus.systems
    with controls:
        alike = summaries.worst_first(versus, second)
        document = _pick_document(
            versus, " (most differences first)", Saved.task_compared, alike, "{:.0f}% alike"
        )
    f1 = summaries.ranked(versus, versus.scores())["f1"].iloc[0]
    sentence(
        f"On {counted(len(versus.documents), versus.unit)}, {first} and {second} agree for "
        f"{f1:.0f}% (F1). Without a gold, there is no telling which of them is right."
    )
    words = {
        RIGHT: "in both",
        WRONG_ENTITY: "different entities",
        MISSED: f"only in {first}",
        SURPLUS: f"only in {second}",
    }
    shown = {outcome: words[outcome] for outcome in versus.outcome_words}
    _show([versus.panels(document, second)], "outcome", shown)


def _show(rows: Sequence[Sequence[Panel]], scheme: str, words: Mapping[str, str]) -> None:
    parts = max(map(parts_of, rows))
    part = st.number_input(f"Part (of {parts:,})", 1, parts, width=160) - 1 if parts > 1 else 0
    st.html(side_by_side(rows, scheme, words, part))


def _best_first(evaluation: Evaluation) -> Sequence[str]:
    if evaluation.gold is None:
        return evaluation.systems
    return summaries.ranked(evaluation, evaluation.scores()).index.tolist()


def _pick_system(
    evaluation: Evaluation, label: str, role: Setting[str], systems: Sequence[str]
) -> str:
    saved = remembered(evaluation.study, role.of(evaluation.task), systems)
    return str(st.selectbox(label, systems, width=230, **saved))


def _pick_document(
    evaluation: Evaluation, order: str, role: Setting[str], values: "pd.Series[float]", note: str
) -> str:
    titles, unit = evaluation.titles(), evaluation.unit
    if len(values) > _LISTED and (words := st.text_input(f"Find a {unit}", width=160)):
        matches = search_titles(titles, words)
        matching = values[values.index.isin(titles.index[matches])]
        if matching.empty:
            raise TagwiseError(f"No {unit} has “{words}” in its name.")
        values = matching
    names = {
        str(id_): shortened(titles[str(id_)], 60)
        + ("" if pd.isna(value) else f" · {note.format(value)}")
        for id_, value in values.iloc[:_LISTED].items()
    }
    saved = remembered(evaluation.study, role.of(evaluation.task), names)
    label = unit.capitalize() + order
    return str(st.selectbox(label, list(names), format_func=names.__getitem__, **saved))


def _pick_scheme(evaluation: Evaluation, titles: Mapping[str, str]) -> str:
    schemes = [s for s in titles if evaluation.gold or s != "outcome"] or ["outcome"]
    if len(schemes) == 1:
        return schemes[0]
    saved = remembered(evaluation.study, Saved.task_colours.of(evaluation.task), schemes)
    return str(
        st.selectbox("Colour by", schemes, format_func=titles.__getitem__, width=220, **saved)
    )
