"""What the heatmap shows, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scoring.scores import Floats
from tagwise.compare.divergence import CUT_UP_TO, CUTS, Matrix, UnitMatrix
from tagwise.compare.rankings import measure_name
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.coverage import part_clause
from tagwise.query.versions import revisions
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.wording import counted

MEASURES = {
    "divergence": "Spread of counts (divergence)",
    "disagreement": "Disputed names",
    "frequency": "Names found (frequency)",
    "density": "Names in 100 tokens (density)",
    "f1": "Score against the gold",
}
UNITS = ("document", *CUTS)
OVERALL, AS_ADDED = "", "\n"
"""Orders that are not a label's."""
FEW_DOCUMENTS, FEW_PARAGRAPHS = 5, 8
"""With fewer documents the rows are paragraphs at first, and with fewer of those sentences."""


@dataclass(frozen=True, slots=True)
class Arrangement:
    """What the heatmap shows, of which rows, and in what order."""

    measure: str
    unit: str
    order: str

    @classmethod
    def saved(cls, study: Study, choices: Choices) -> "Arrangement":
        def setting(name: str, allowed: Sequence[str], default: str = "") -> str:
            wanted = study.settings[Saved.heatmap.of(name)], default, allowed[0]
            return str(next(value for value in wanted if value in allowed))

        unit = setting("unit", UNITS, _fitting_unit(study, choices))
        # In one sentence, counts are often equal while the names differ.
        telling = "divergence" if unit == "document" else "disagreement"
        return cls(
            setting("measure", measures(choices), telling), unit, setting("order", orders(choices))
        )


def _fitting_unit(study: Study, choices: Choices) -> str:
    ids = covered_by_all(study, list(choices.systems))
    if not 0 < len(ids) < FEW_DOCUMENTS or catalogue(study)["length"][ids].sum() > CUT_UP_TO:
        return "document"

    def choose() -> str:
        paragraphs = sum(len(CUTS["paragraph"](d.text)) for d in study.documents(ids.tolist()))
        return "sentence" if paragraphs < FEW_PARAGRAPHS else "paragraph"

    return get_or_compute(("heatmap unit", *ids), revisions(study), choose)


def measure_title(measure: str, choices: Choices) -> str:
    """Returns the title of one of the `MEASURES`. The score is the F-score that was chosen."""
    title = MEASURES[measure]
    return f"{title} ({measure_name(choices.beta)})" if measure == "f1" else title


def measures(choices: Choices) -> list[str]:
    """Returns the measures that the chosen layers allow, the most telling first."""
    lacking = [] if len(choices.systems) > 1 else ["divergence", "disagreement"]
    return [name for name in MEASURES if name not in lacking and (name != "f1" or choices.gold)]


def orders(choices: Choices) -> list[str]:
    return [OVERALL, *(label for label in choices.labels if label), AS_ADDED]


class Heatmap:
    """`by_system` is by row, label and system. Where the measure compares the systems, `summary`
    holds it by row and label, and `by_system` their counts. The rows that stand out come first."""

    def __init__(self, study: Study, choices: Choices, arrangement: Arrangement) -> None:
        self.arrangement = arrangement
        measure, unit = arrangement.measure, arrangement.unit
        self.matrix = matrix = (
            UnitMatrix(study, choices, unit) if unit in CUTS else Matrix(study, choices)
        )
        by_system = getattr(matrix, {"density": "density", "f1": "f"}.get(measure, "counts"))
        summary = {"divergence": "divergence", "disagreement": "disputed"}.get(measure)
        by_label = getattr(matrix, summary) if summary else None
        self._rank = order = self._order(by_system if by_label is None else by_label[:, :, None])
        self.rows: pd.DataFrame = matrix.rows.iloc[order]
        self.by_system: Floats = by_system[order]
        self.summary: Floats | None = None if by_label is None else by_label[order]

    def _order(self, values: Floats) -> Any:
        order, labels = self.arrangement.order, self.matrix.labels
        if order == AS_ADDED:
            return np.arange(len(values))
        if order == OVERALL and self.arrangement.measure == "f1":
            values = self.matrix.micro_f[:, None]
        chosen = values if order == OVERALL else values[:, [labels.index(order)]]
        means = pd.DataFrame(chosen.reshape(len(chosen), np.prod(chosen.shape[1:]))).mean(axis=1)
        lowest_first = self.arrangement.measure == "f1"
        return np.argsort(means.to_numpy() * (1 if lowest_first else -1), kind="stable")

    @property
    def systems_title(self) -> str:
        """What `in_focus` holds."""
        measure, order = self.arrangement.measure, self.arrangement.order
        titles = {"density": "In 100 tokens", "f1": measure_name(self.matrix.choices.beta)}
        title = titles.get(measure, "Names found")
        return title if order in (OVERALL, AS_ADDED) else f"{title}: {order}"

    def in_focus(self) -> Floats:
        """Returns `by_system` for the label that the rows are sorted by, or for all together."""
        if (order := self.arrangement.order) not in (OVERALL, AS_ADDED):
            return self.by_system[:, self.matrix.labels.index(order)]
        if self.arrangement.measure == "f1":
            return np.asarray(self.matrix.micro_f[self._rank])
        return np.asarray(self.by_system.sum(axis=1))

    def table(self) -> pd.DataFrame:
        matrix, measure = self.matrix, self.arrangement.measure
        columns = {
            name: self.rows[name].to_numpy() for name in ("document", "title", "start", "end")
        }
        for i, label in enumerate(matrix.labels):
            for j, system in enumerate(matrix.systems):
                columns[f"{label}:{system}"] = self.by_system[:, i, j]
            if self.summary is not None:
                columns[f"{label}:{measure}"] = self.summary[:, i]
        return pd.DataFrame(columns)

    def sentence(self) -> str:
        matrix, arrangement = self.matrix, self.arrangement
        names, disputed = int(matrix.candidates.sum()), int(matrix.disputed.sum())
        where = counted(len(self.rows), arrangement.unit)
        if not isinstance(matrix, UnitMatrix):
            where += part_clause(matrix.study, matrix.systems)
        elif not matrix.is_complete:
            where += f" of the {len(matrix.documents):,} most disputed documents"

        if len(matrix.systems) < 2 or not names:
            return f"{counted(names, 'name')} found in {where}."
        share = f"{1 - disputed / names:.0%}"
        if 0 < disputed < names:
            share = {"0%": "under 1%", "100%": "over 99%"}.get(share, share)
        first = (
            f"All taggers agree on {share} of the "
            f"{counted(names, 'name')} that they found in {where}."
        )
        if arrangement.order == AS_ADDED or len(self.rows) < 2:
            return first
        most = {
            "f1": "They score worst",
            "frequency": "They find most",
            "density": "Names are densest",
        }
        return f"{first} {most.get(arrangement.measure, 'They differ most')} in the top rows."


def reading_order(study: Study, choices: Choices) -> pd.Index:
    """Returns every text: first those in the heatmap, in its order, then the others."""
    everything = catalogue(study).index
    if not choices.systems:
        return everything
    arrangement = Arrangement.saved(study, choices)
    if Saved.heatmap.of("unit") not in study.settings:
        arrangement = replace(arrangement, unit="document")
    rows = Heatmap(study, choices, arrangement).rows
    first: pd.Index = pd.Index(rows["document"].unique())
    return first.union(everything, sort=False)
