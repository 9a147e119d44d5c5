"""The chosen systems against the gold: the one place where a study's scores come from."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from scoring.counting import COUNTS, count
from scoring.divergence import frequencies
from scoring.modes import MODES, Mode
from scoring.scores import score_table
from scoring.table import by_group
from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import covered_by_all, documents_noun, keys_of, layer_size, with_ids
from tagwise.query.choices import Choices
from tagwise.query.coverage import part_clause
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted, listed


class Comparison:
    """Cheap to make: the counting behind it is kept, and redone only for changed documents."""

    def __init__(self, study: Study, choices: Choices) -> None:
        if choices.gold is None:
            raise TagwiseError("Scores need a gold: names that a person has marked as right.")
        self.study = study
        self.choices = choices
        self.gold = choices.gold
        self.systems = list(choices.systems)
        self.view = View.comparing(study, choices)
        self.as_paper = choices.counting == "paper"

    @property
    def standard(self) -> "Comparison":
        """The same under standard counting, on which alone a ranking or advice may rest.

        The paper's counting overlooks missed names, and so rewards a tagger for finding few.
        """
        return Comparison(self.study, replace(self.choices, counting="standard"))

    @cached_property
    def documents(self) -> pd.Index:
        """The documents that the gold and all of the systems cover."""
        return covered_by_all(self.study, [self.gold, *self.systems])

    @property
    def state(self) -> Hashable:
        """A state for the cache: the same layers, seen and counted in the same way."""
        return self.view.revisions([self.gold, *self.systems]), self.as_paper

    def require_overlap(self) -> None:
        """Raises, with the reason, where there is nothing to score."""
        if not self.systems:
            raise TagwiseError("There is no tagger's output to score yet. Run a tagger first.")
        if self.documents.empty and not self.as_paper:
            sizes = (
                f"{name} has {layer_size(self.study, name).documents:,}"
                for name in (self.gold, *self.systems)
            )
            raise TagwiseError(
                f"No document is covered by the gold and all of the systems: {listed(sizes)}. "
                "Leave a system out, or run it on the gold's documents."
            )

    def scope_sentence(self) -> str:
        """Says what the scores are of and, under the paper's counting, what they cannot say."""
        if self.as_paper:
            return (
                "Scored by the paper's counting, each system on its own documents. It overlooks "
                "missed names, so choose a tagger by standard counting."
            )
        part = part_clause(self.study, self.systems, self.documents)
        scored = counted(len(self.documents), documents_noun(self.study))
        return f"Scored on the {scored} that all layers cover{part}."

    @cached_property
    def without_offsets(self) -> list[str]:
        """The layers that list names without saying where, unless a lens places them."""
        if "anchor" in self.choices.lenses:
            return []
        sizes = {name: layer_size(self.study, name) for name in (self.gold, *self.systems)}
        return [name for name, size in sizes.items() if size.mentions and not size.placed]

    @property
    def has_tokens(self) -> bool:
        """Whether the gold brought its own tokens. Otherwise `iob` uses the words of the text."""
        return layer_size(self.study, self.gold).tokenised > 0

    @property
    def modes(self) -> list[Mode]:
        """The modes that these layers and this counting allow."""
        return [
            mode
            for mode in MODES.values()
            if (mode.paper_rule or not self.as_paper)
            and not (mode.pairing and self.without_offsets)
        ]

    @property
    def mode(self) -> Mode:
        """The chosen mode, if it is allowed."""
        return next((m for m in self.modes if m.name == self.choices.mode), self.modes[0])

    def counts(self, system: str, mode: Mode | None = None) -> pd.DataFrame:
        """Returns the columns document, label, tp, fp and fn, for the chosen labels."""
        rows = self._counts(self._allowed(mode)).filter(system=system).drop("system")
        return with_ids(self.study, rows.sort("document", "label"))

    def by_document(self) -> NDArray[np.int32]:
        """Returns TP, FP and FN in the chosen labels, for each of `documents` and each system."""
        sums = self._counts(self.mode).group_by("document", "system").agg(pl.sum(*COUNTS)).collect()
        keys = pd.Index(keys_of(self.study, self.documents))
        row = keys.get_indexer(pd.Index(sums["document"].to_numpy()))
        counts = np.zeros((len(keys) + 1, len(self.systems), 3), np.int32)
        counts[row, sums["system"].to_physical()] = sums.select(COUNTS).to_numpy()
        return counts[:-1]  # The last row took the documents that are not asked for.

    def scores(self, mode: Mode | None = None) -> pd.DataFrame:
        """Returns the `score_table` in this mode, or the chosen one.

        Under the paper's counting a last column, `counting`, says so wherever the table goes.
        """
        mode, choices = self._allowed(mode), self.choices

        def add_up() -> pd.DataFrame:
            if not self.systems:
                return score_table({}, choices.labels)
            rows = self._counts(mode)
            if choices.average != "documents":
                rows = rows.group_by("system", "label").agg(pl.sum(*COUNTS))
            table = rows.collect()
            counts = {system: table.filter(system=system).to_pandas() for system in self.systems}
            return score_table(counts, choices.labels, beta=choices.beta, average=choices.average)

        key = "scores", mode.name, choices.labels, choices.beta, choices.average
        table = get_or_compute(key, self.state, add_up, lambda table: 200 * len(table)).copy()
        return table.assign(counting="paper") if self.as_paper else table

    def micro_f(self) -> list[float]:
        """Returns each system's overall F-score, with the chosen weight."""
        scores = self.scores()
        return scores.loc[scores["total"] & (scores["label"] == "micro"), "f"].tolist()

    def _allowed(self, mode: Mode | None) -> Mode:
        """By default the chosen mode."""
        mode = mode or self.mode
        if self.as_paper and not mode.paper_rule:
            names = listed((m.name for m in MODES.values() if m.paper_rule), "or")
            raise TagwiseError(f"The paper has no {mode.name} mode. Use {names}.")
        return mode

    def frequencies(self) -> pl.LazyFrame:
        """Returns the heatmap's `frequencies` in `documents`. They are counted with the scores."""
        rows = self._stored(self.systems, MODES["exact"])
        return rows.select(pl.exclude("^.* .*$")).filter(pl.col("candidates") > 0)

    def _counts(self, mode: Mode) -> pl.LazyFrame:
        """The paper scores each system on all of its own documents, not only the shared ones."""
        together = None if self.as_paper else self._stored(self.systems, mode)
        parts = []
        for number, system in enumerate(self.systems):
            rows, of_system = (
                (self._stored([system], mode), 0) if together is None else (together, number)
            )
            counts = {name: f"{of_system} {mode.name} {name}" for name in COUNTS}
            named = pl.lit(system, pl.Enum(self.systems))
            parts.append(rows.select("document", "label", system=named, **counts))
        chosen = pl.col("label").is_in(self.choices.labels)
        return pl.concat(parts).filter(chosen, pl.sum_horizontal(COUNTS) > 0)

    def _stored(self, systems: list[str], wanted: Mode) -> pl.LazyFrame:
        """Modes and systems are counted together, so that the mentions are read only once."""
        modes = [mode for mode in MODES.values() if mode.on_tokens == wanted.on_tokens]

        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            if self.as_paper or wanted.on_tokens:
                scorer = self.view.scorer(self.gold, systems, batch.index)
                gold, columns = scorer.tables(self.gold, wanted)[0], {}
                counts = [scorer.count_modes(s, modes, as_paper=self.as_paper) for s in systems]
            else:
                gold, *predicted = self.view.tables([self.gold, *systems], batch)
                counts, columns = (
                    [count(gold, each, modes) for each in predicted],
                    frequencies(predicted),
                )
            for number, by_mode in enumerate(counts):
                for mode, each in by_mode.items():
                    columns |= {
                        f"{number} {mode} {name}": each[:, i] for i, name in enumerate(COUNTS)
                    }
            return by_group(gold, columns)

        name = "counts", self.as_paper, wanted.on_tokens
        return self.view.stored(name, [self.gold, *systems], compute)


def effect(before: Comparison, after: Comparison) -> pd.DataFrame:
    """Returns each system's micro F-score in two comparisons of the same systems, and the
    change."""
    scores = {"Before": before.micro_f(), "After": after.micro_f()}
    table = pd.DataFrame({"Tagger": after.systems, **scores})
    return table.assign(Change=table["After"] - table["Before"])


def lens_effect(after: Comparison) -> pd.DataFrame:
    """Returns the `effect` of the lenses and of the edits to the label map."""
    before = Comparison(after.study, replace(after.choices, lenses=(), label_map={}))
    return effect(before.standard, after.standard)
