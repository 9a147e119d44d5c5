"""What the three tasks share: scores, scores by document, and one document in detail."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import pandas as pd

from ner_runners import taggers
from scoring.counting import COUNTS
from scoring.scores import RATIOS, with_ratios
from scoring.tasks import MISSED, RIGHT, SURPLUS, WRONG_ENTITY
from tagwise.corpus.model import Layer
from tagwise.errors import TagwiseError
from tagwise.query.catalogue import catalogue, covered_by_all, layer_size
from tagwise.store.study import Study
from tagwise.wording import counted, listed

SCORE_COLUMNS = ["system", "label", *COUNTS, *RATIOS]


class Highlight(NamedTuple):
    """A stretch of a text to highlight."""

    start: int
    end: int
    outcome: str | None = None
    note: str = ""
    address: str | None = None
    entity: str = ""
    label: str = ""
    clustered: bool = False
    """Whether it says something about `entity`, rather than pointing to it."""


class Panel(NamedTuple):
    """One layer's view of one document."""

    layer: str
    text: str
    marks: Sequence[Highlight]


def task_of_tagger(layer: Layer) -> str | None:
    """Returns the task of the tagger that made the layer here, if one did."""
    tagger = taggers().get(layer.provenance.get("tagger", "")) if layer.kind == "tagger" else None
    return tagger.task if tagger else None


@dataclass(frozen=True)
class Evaluation(ABC):
    """One task's systems against its gold. Cheap to make, since the counts are cached."""

    study: Study
    gold: str | None
    systems: tuple[str, ...]

    task: ClassVar[str]
    unit: ClassVar[str] = "text"
    item: ClassVar[str]
    """What is counted: 'link', 'fact' or 'word'."""
    headline: ClassVar[str] = "micro"
    """The row of `scores` by which systems are ranked."""
    outcome_words: ClassVar[Mapping[str, str]] = {
        RIGHT: RIGHT,
        WRONG_ENTITY: WRONG_ENTITY,
        SURPLUS: SURPLUS,
        MISSED: MISSED,
    }

    @property
    def layers(self) -> list[str]:
        return [self.gold, *self.systems] if self.gold else list(self.systems)

    @property
    def truth(self) -> str:
        if self.gold is None:
            raise TagwiseError("Scores need a gold: answers that a person has marked as right.")
        return self.gold

    @property
    def lenses(self) -> Sequence[str]:
        return ()

    @cached_property
    def documents(self) -> pd.Index:
        """The ids of the documents that the gold and all of the systems cover."""
        return covered_by_all(self.study, self.layers)

    def titles(self) -> "pd.Series[str]":
        return catalogue(self.study)["title"]

    def remarks(self) -> list[str]:
        """Returns what a reader of the scores should know, beginning with failed texts."""
        remarks = []
        for name, layer in self.study.layers(None).items():
            compared = name in self.systems
            empty = task_of_tagger(layer) == self.task and not self.study.size(name).documents
            if (compared or empty) and (failures := self.study.failures(name)):
                effect = "Those are left out of every system's scores"
                remarks.append(
                    f"{name} failed on {counted(len(failures), self.unit)}. "
                    f"{effect if compared else 'It finished none, so it has no scores'}. "
                    f"The first reason: {next(iter(failures.values()))}"
                )
        return remarks

    def require_overlap(self) -> None:
        if not self.systems:
            raise TagwiseError("There is no system's output yet. Run a system, or add its output.")
        if self.documents.empty:
            sizes = (f"{n} has {layer_size(self.study, n).documents:,}" for n in self.layers)
            raise TagwiseError(
                f"No {self.unit} is covered by all of the layers: {listed(sizes)}. "
                f"Leave a system out, or run it on the same {self.unit}s."
            )

    @abstractmethod
    def counts(self, system: str) -> pd.DataFrame:
        """Returns the columns document, tp, fp and fn, behind the headline score."""

    @abstractmethod
    def scores(self) -> pd.DataFrame:
        """Returns at least `SCORE_COLUMNS`, with ratios in percent."""

    @abstractmethod
    def panels(self, document: str, system: str) -> list[Panel]:
        """Returns the gold, if there is one, and the system, each marked against the other."""

    @abstractmethod
    def outcomes(self, system: str, ids: Iterable[str]) -> pd.DataFrame:
        """Returns a row for each thing that was judged in these documents, or found if there is no
        gold."""

    @abstractmethod
    def output(self, layer: str) -> pd.DataFrame:
        """Returns all that a layer holds, as a table."""

    @abstractmethod
    def amount(self, layer: str) -> int:
        """Returns how many items a layer holds."""

    def by_document(self, system: str) -> pd.DataFrame:
        """Counts and ratios, indexed by the documents in which there is anything to count."""
        sums = self.counts(system).groupby("document", observed=True)[COUNTS].sum()
        sums.index = sums.index.astype("str")
        return with_ratios(sums[sums.any(axis=1)])[[*COUNTS, *RATIOS]]

    def two_runs(self, first: str, second: str) -> pd.DataFrame:
        """Returns each document's F1 in both runs, the largest difference first.

        Finding nothing where there is nothing to find is a full score.
        """
        sides = {"first": self.by_document(first)["f1"], "second": self.by_document(second)["f1"]}
        table = pd.DataFrame(sides).fillna(100.0)
        table["change"] = (table["second"] - table["first"]).round(6)
        return table.sort_values("change", key=lambda change: -change.abs(), kind="stable")
