"""The scores that Compare shows: counted against a gold, or estimated from a spot check."""

from dataclasses import replace
from typing import Protocol

import pandas as pd

from scoring.modes import Mode
from scoring.spot_check.pool import ESTIMATED_MODES
from tagwise.compare import rankings
from tagwise.compare.comparison import Comparison
from tagwise.decide.evidence import Evidence
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict_tables import recall_note
from tagwise.judgements.answers import saved_answers
from tagwise.query.choices import Choices
from tagwise.query.coverage import part_clause
from tagwise.store.study import Study
from tagwise.wording import counted


class Scoreboard(Protocol):
    """Tables have the columns of `score_table`. Estimates have intervals in place of counts."""

    study: Study
    choices: Choices
    mode: Mode
    basis: str
    """What the scores rest on, as the start of a sentence."""
    recall_note: str
    """Of which names the recall is, if that needs saying."""

    def by_mode(self) -> pd.DataFrame:
        """Returns at least the totals in every mode, which the column `mode` names."""

    def by_label(self) -> pd.DataFrame:
        """Returns each label's scores and the totals, in the chosen mode."""


def scoreboard(study: Study, choices: Choices) -> Scoreboard | None:
    """Returns the gold's scores, else a spot check's, else None. Raises if the gold scores none."""
    if choices.gold:
        return GoldScores(Comparison(study, choices))
    if saved_answers(study) and (check := SpotCheck(study, choices)).design:
        return EstimatedScores(check) if check.sample().counted else None
    return None


class GoldScores:
    def __init__(self, comparison: Comparison) -> None:
        comparison.require_overlap()
        self.comparison = comparison
        self.study, self.choices, self.mode = comparison.study, comparison.choices, comparison.mode
        documents = counted(len(comparison.documents), "document")
        part = part_clause(self.study, comparison.systems, comparison.documents)
        self.basis = f"Against the gold in {documents}{part}"
        self.recall_note = ""

    def by_mode(self) -> pd.DataFrame:
        return rankings.scores_by_mode(self.comparison)

    def by_label(self) -> pd.DataFrame:
        return self.comparison.scores()


class EstimatedScores:
    def __init__(self, check: SpotCheck) -> None:
        self.study, self.choices, self.mode = check.study, check.choices, check.mode
        self._evidence = {mode: check.evidence(mode) for mode in ESTIMATED_MODES}
        evidence = self._evidence[self.mode.name]
        self._check = check
        self.recall_note = recall_note(of_all_names=evidence.of_all_names)
        only = "" if evidence.enough else "only "
        self.basis = (
            f"Estimated from {only}{counted(evidence.names, 'answer')} "
            f"on {counted(evidence.documents, 'document')}"
            f"{part_clause(self.study, self.choices.systems, check.documents)}"
        )

    def by_mode(self) -> pd.DataFrame:
        totals = [_rows(evidence, "micro") for evidence in self._evidence.values()]
        return pd.concat(totals, ignore_index=True)

    def by_label(self) -> pd.DataFrame:
        """Returns the scores by label. A label on which no answer counts yet has no rows."""
        parts, sample, total = [], self._check.sample(), self._evidence[self.mode.name]
        for label in self.choices.labels:
            if answers := sample.answers_about(label):
                evidence = replace(total, estimates=sample.estimates_for(label), names=answers)
                parts.append(_rows(evidence, label).assign(total=False))
        return pd.concat(
            [*parts, _rows(self._evidence[self.mode.name], "micro")], ignore_index=True
        )


def _rows(evidence: Evidence, label: str) -> pd.DataFrame:
    estimates = evidence.estimates
    table = estimates.table().loc[list(estimates.systems)].rename_axis("system").reset_index()
    return table.assign(mode=evidence.mode.name, label=label, total=True, answers=evidence.names)
