"""The short tables and the sentences with which the pages sum an evaluation up."""

from collections.abc import Mapping

import pandas as pd

from scoring.scores import Score
from tagwise.query.catalogue import layer_size
from tagwise.tasks.base import Evaluation
from tagwise.wording import counted, listed

Columns = Mapping[str, tuple[str, str]]
"""For each heading, the row and the column of `Evaluation.scores` that it shows."""


def ranked(evaluation: Evaluation, scores: pd.DataFrame) -> pd.DataFrame:
    """Returns each system's headline row, by system and the best first."""
    rows = scores[scores["label"] == evaluation.headline].drop_duplicates("system", keep="last")
    return rows.set_index("system").sort_values("f1", ascending=False, kind="stable")


def overview(evaluation: Evaluation, scores: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """Returns a row for each system. A column whose row no system has is left out."""
    table = pd.DataFrame(index=ranked(evaluation, scores).index)
    for heading, (label, measure) in columns.items():
        rows = scores[scores["label"] == label].drop_duplicates("system", keep="last")
        if len(rows):
            table[heading] = rows.set_index("system")[measure].round(1)
    return table.rename_axis("System").reset_index()


def scores_sentence(evaluation: Evaluation, scores: pd.DataFrame) -> str:
    rows = ranked(evaluation, scores)
    best, f1 = rows.iloc[0], rows["f1"].round(1)
    leaders = rows.index[f1 == f1.iloc[0]].tolist()
    where = f"On {counted(len(evaluation.documents), evaluation.unit)}"
    failures = [
        f"the {counted(len(failed), evaluation.unit)} on which {system} failed"
        for system in evaluation.systems
        if (failed := evaluation.study.failures(system))
    ]
    where += f", leaving out {listed(failures)}" if failures else ""
    if len(leaders) > 1:
        return f"{where}, {listed(leaders)} score the same (F1 {best['f1']:.1f})."
    return (
        f"{where}, {leaders[0]} scores {'best' if len(rows) > 1 else 'as follows'}: "
        f"{best['precision']:.0f}% of its {evaluation.item}s are right (precision), and it has "
        f"{best['recall']:.0f}% of the gold's (recall)."
    )


def worst_first(evaluation: Evaluation, system: str) -> "pd.Series[float]":
    """Returns each document's F1, or NaN if it has none, the one with most mistakes first."""
    if evaluation.gold is None:
        return pd.Series(float("nan"), index=evaluation.documents)
    rows = evaluation.by_document(system).reindex(evaluation.documents)
    order = (rows["fp"] + rows["fn"]).sort_values(ascending=False, kind="stable").index
    return rows["f1"].reindex(order)


def document_sentence(evaluation: Evaluation, system: str, document: str) -> str:
    rows = evaluation.counts(system)
    score, item = Score.of(rows[rows["document"] == document]), evaluation.item
    item = f"distinct {item}" if evaluation.task == "content" else item
    return (
        f"Here {system} has {counted(score.tp, item)} right and {score.fp:,} wrong, "
        f"and lacks {score.fn:,} of the gold's."
    )


def runs_sentence(evaluation: Evaluation, first: str, second: str, runs: pd.DataFrame) -> str:
    better, worse = int((runs["change"] > 0).sum()), int((runs["change"] < 0).sum())
    same = len(evaluation.documents) - better - worse
    return (
        f"{second} does better than {first} on {counted(better, evaluation.unit)}, worse on "
        f"{worse:,} and equally well on {same:,}."
    )


def layer_table(evaluation: Evaluation, layers: list[str]) -> pd.DataFrame:
    study = evaluation.study
    rows = [
        (
            name,
            "gold" if name == evaluation.gold else "system",
            layer_size(study, name).documents,
            evaluation.amount(name),
        )
        for name in layers
    ]
    counts = [f"{noun.capitalize()}s" for noun in (evaluation.unit, evaluation.item)]
    return pd.DataFrame(rows, columns=["Name", "Role", *counts])
