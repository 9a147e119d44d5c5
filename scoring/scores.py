"""Precision, recall and F-score, in percent, derived from sums of counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.counting import COUNTS

Floats = NDArray[np.float64]

RATIOS = ["precision", "recall", "f1"]
AVERAGES = {
    "labels": "The mean of the labels' scores",
    "ratios": "The F-score of mean precision and mean recall",
    "documents": "The mean over documents",
}


@dataclass(frozen=True, slots=True)
class Score:
    """Right (TP), wrong (FP) and missed (FN) names."""

    tp: int = 0
    fp: int = 0
    fn: int = 0

    @classmethod
    def of(cls, counts: pd.DataFrame) -> "Score":
        """Returns the sum of a table's rows."""
        return cls(*(int(counts[column].sum()) for column in COUNTS))

    def __add__(self, other: "Score") -> "Score":
        return Score(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float:
        return self._measure(0)

    @property
    def recall(self) -> float:
        return self._measure(1)

    @property
    def f1(self) -> float:
        return self._measure(2)

    def _measure(self, number: int) -> float:
        return float(from_counts(np.array([self.tp, self.fp, self.fn], float), 1)[number])


def measures(right: Floats, predicted: Floats, real: Floats, beta: float) -> Floats:
    """Returns precision, recall and F-beta along a new last axis. A ratio of nothing is 0.

    F weighs recall `beta` times as much as precision: 0 gives precision, infinity recall.
    """
    totals = [share * real + (1 - share) * predicted for share in (0, 1, recall_share(beta))]
    return np.stack([100 * right / np.where(total > 0, total, 1) for total in totals], axis=-1)


def from_counts(counts: Floats, beta: float) -> Floats:
    """Returns `measures` in place of a last axis of TP, FP and FN."""
    tp, fp, fn = np.moveaxis(counts, -1, 0)
    return measures(tp, tp + fp, tp + fn, beta)


def f_score(precision: float, recall: float, beta: float = 1) -> float:
    """Returns the F-beta of counts that would give this precision and recall."""
    right, predicted, real = np.array([precision * recall / 100, recall, precision])
    return float(measures(right, predicted, real, beta)[2])


def recall_share(beta: float) -> float:
    """Returns recall's weight in the harmonic mean that an F-score is."""
    return 1 - 1 / (1 + beta**2)


def with_ratios(counts: pd.DataFrame, beta: float = 1) -> pd.DataFrame:
    """Adds precision, recall, f1 and f (F-beta) to each row of counts."""
    ratios = _ratios(counts[COUNTS].to_numpy(np.float64), beta)
    return counts.assign(**dict(zip([*RATIOS, "f"], ratios.T, strict=True)))


def _ratios(counts: Floats, beta: float) -> Floats:
    return np.column_stack([from_counts(counts, 1), from_counts(counts, beta)[:, 2]])


def _sums(counts: pd.DataFrame, by: str) -> tuple[list[str], Floats]:
    """Each value of the column that has a row, and its summed counts."""
    column = counts[by].array
    groups = column if isinstance(column, pd.Categorical) else pd.Categorical(column)
    sums = [np.bincount(groups.codes, counts[name].to_numpy()) for name in COUNTS]
    present = np.flatnonzero(np.bincount(groups.codes))
    names = groups.categories.tolist()
    return [names[code] for code in present], np.stack(sums, axis=1, dtype=np.float64)[present]


def score_table(
    counts: Mapping[str, pd.DataFrame],
    labels: Sequence[str],
    *,
    beta: float = 1,
    average: str = "labels",
) -> pd.DataFrame:
    """Returns each system's scores from its counts: a row a label, then `micro` and `macro`.

    A label that neither the gold nor any of the systems has gets no row, and no part in `macro`.
    `total` tells those two rows from labels that happen to be called the same.
    """
    sums = {name: dict(zip(*_sums(rows, "label"), strict=True)) for name, rows in counts.items()}
    present = [
        label for label in labels if any(label in label_sums for label_sums in sums.values())
    ]
    records = []
    for system, label_sums in sums.items():
        by_label = np.array([label_sums.get(label, (0, 0, 0)) for label in present]).reshape(-1, 3)
        rows = np.vstack([by_label, by_label.sum(axis=0), by_label.sum(axis=0)])
        ratios = _ratios(rows, beta)
        parts = ratios[:-2]
        if average == "documents":
            chosen = counts[system][counts[system]["label"].isin(present)]
            parts = _ratios(_sums(chosen, "document")[1], beta)
        ratios[-1] = parts.mean(axis=0) if len(parts) else 0
        if average == "ratios":
            precision, recall = ratios[-1, :2]
            ratios[-1, 2:] = f_score(precision, recall), f_score(precision, recall, beta)
        for i, label in enumerate([*present, "micro", "macro"]):
            records.append((system, label, *map(int, rows[i]), *ratios[i], i >= len(present)))
    return pd.DataFrame(records, columns=["system", "label", *COUNTS, *RATIOS, "f", "total"])
