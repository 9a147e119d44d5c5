"""The divergence matrix: documents, paragraphs or sentences by tagger and label."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from scoring.counting import COUNTS, Scorer
from scoring.divergence import divergence, frequencies
from scoring.modes import MODES
from scoring.scores import Floats, from_counts
from scoring.table import MentionTable, by_group, tabulate
from tagwise.compare.comparison import Comparison
from tagwise.compare.corpus_overview import text_sizes
from tagwise.corpus import segments
from tagwise.corpus.columns import pack
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation, Document, Mention, Span
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all, with_ids
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tagwise.store.study import Study

CUTS = {"paragraph": segments.paragraphs, "sentence": segments.sentences}
CUT_UP_TO = 2_000_000
"""In a corpus of more characters, only the most disputed documents are cut into smaller units."""


class Matrix:
    """A row for each document that all systems cover. Arrays are by row, label and system."""

    def __init__(self, study: Study, choices: Choices) -> None:
        self.study = study
        self.choices = replace(choices, counting="standard")
        self.labels = list(choices.labels)
        self.systems = list(choices.systems)
        self.view = View.comparing(study, choices)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """`document`, `start`, `end` and `title`, indexed by what the tables call the row."""
        known = catalogue(self.study)
        known = known.reindex(covered_by_all(self.study, self.systems))
        columns = {"document": known.index, "start": 0, "end": known["length"]}
        return pd.DataFrame(columns | {"title": known["title"]})

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        columns = [str(number) for number in range(len(self.systems))]
        return self._spread(self._frequencies, columns).astype(np.int64)

    @property
    def divergence(self) -> Floats:
        return divergence(self.counts)

    @cached_property
    def disputed(self) -> Floats:
        """How many names not all of the systems gave with the same span and label."""
        return self._spread(self._frequencies, ["disputed"])[:, :, 0]

    @property
    def candidates(self) -> Floats:
        return self._spread(self._frequencies, ["candidates"])[:, :, 0]

    @property
    def density(self) -> Floats:
        """Names in a hundred tokens."""
        return 100 * self.counts / np.maximum(self._tokens(), 1)[:, None, None]

    @property
    def f(self) -> Floats:
        """The F-score: not a number where neither the gold nor the system has a name."""
        return self._f_score(self._outcomes)

    @property
    def micro_f(self) -> Floats:
        """The same over all labels, by row and system."""
        return self._f_score(self._outcomes.sum(axis=1))

    def _f_score(self, counts: Floats) -> Floats:
        return np.where(counts.any(axis=-1), from_counts(counts, self.choices.beta)[..., 2], np.nan)

    @cached_property
    def _outcomes(self) -> Floats:
        """TP, FP and FN along a last axis."""
        return np.stack([self._spread(self._scores(s), COUNTS) for s in self.systems], axis=2)

    @cached_property
    def _frequencies(self) -> pd.DataFrame:
        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            return _frequencies(self.view.tables(self.systems, batch))

        def read() -> pd.DataFrame:
            gold = self.choices.gold
            parts = [self.view.stored("frequencies", self.systems, compute, without=gold)]
            if gold:
                parts.append(Comparison(self.study, self.choices).frequencies())
            return with_ids(self.study, pl.concat(parts))

        state = self.view.revisions(self.systems)
        return get_or_compute("frequencies", state, read, lambda rows: 8 * rows.size)

    def _tokens(self) -> NDArray[np.int64]:
        tokens = text_sizes(self.study)["tokens"].reindex(self.rows.index)
        for document in self.study.documents(tokens.index.intersection(list(self.view.parts))):
            parts = (document.text[start:end] for start, end in self.view.parts[document.id])
            tokens[document.id] = sum(map(segments.count_words, parts))
        return tokens.to_numpy()

    def _scores(self, system: str) -> pd.DataFrame:
        return Comparison(self.study, self.choices).counts(system)

    def _spread(self, table: pd.DataFrame, columns: list[str]) -> Floats:
        """Turns rows by document and label into an array."""
        row, label = (
            index.get_indexer(column.cat.categories)[column.cat.codes.to_numpy()]
            for index, column in (
                (self.rows.index, table["document"].astype("category")),
                (pd.Index(self.labels), table["label"].astype("category")),
            )
        )
        shown = (row >= 0) & (label >= 0)
        array = np.zeros((len(self.rows), len(self.labels), len(columns)))
        array[row[shown], label[shown]] = table[columns].to_numpy()[shown]
        return array


@dataclass
class _Cut:
    rows: pd.DataFrame
    units: list[Annotated]
    frequencies: pd.DataFrame
    scores: dict[Hashable, pd.DataFrame] = field(default_factory=dict)

    @cached_property
    def tokens(self) -> NDArray[np.int64]:
        spans = zip(self.units, self.rows["start"], self.rows["end"], strict=True)
        return np.array([segments.count_words(d.text[a:b]) for (d, _), a, b in spans], np.int64)


class UnitMatrix(Matrix):
    """A row for each paragraph or sentence with a name in it. A name belongs where it starts.

    Tokens belong to whole documents, so where the mode is `iob`, the score here is exact.
    """

    def __init__(self, study: Study, choices: Choices, unit: str) -> None:
        super().__init__(study, choices)
        self._unit = unit
        whole = Matrix(study, choices)
        # In all labels, or choosing others would mean cutting other documents.
        disputed = whole._frequencies.groupby("document", observed=False)["disputed"].sum()
        ranked = whole.rows.iloc[np.argsort(-disputed.reindex(whole.rows.index), kind="stable")]
        fitting = ranked.index[ranked["end"].cumsum() - ranked["end"] < CUT_UP_TO]
        self.documents = whole.rows.index[whole.rows.index.isin(fitting)]
        self.is_complete = len(self.documents) == len(whole.rows)
        layers = [*self.systems, *([choices.gold] if choices.gold else [])]
        self._cut = get_or_compute(
            ("units", unit, choices.systems),
            self.view.revisions(layers),
            lambda: self._read(layers),
            lambda cut: 2_000 * len(cut.units) * len(layers),
        )
        self.rows = self._cut.rows
        self._frequencies = self._cut.frequencies

    def _read(self, layers: list[str]) -> _Cut:
        rows, titles = [], catalogue(self.study)["title"]
        units: list[Annotated] = []
        for document, annotations in self.view.annotated(layers, self.documents.tolist()):
            spans, title = CUTS[self._unit](document.text), titles[document.id]
            shares = {name: _share_out(a.mentions, spans) for name, a in annotations.items()}
            for number, (start, end) in enumerate(spans):
                if any(share[number] for share in shares.values()):
                    opening = " ".join(document.text[start : min(end, start + 80)].split())
                    rows.append((document.id, start, end, f"{number + 1} · {title}", opening))
                    in_unit = {
                        n: Annotation(tuple(shares[n][number]), annotations[n].regions)
                        for n in annotations
                    }
                    units.append((Document(str(len(units)), document.text), in_unit))
        index = pd.Index([unit.id for unit, _ in units], dtype="str")
        table = pd.DataFrame(
            rows, index=index, columns=["document", "start", "end", "title", "opening"]
        )
        packed = ([pack(d.text, in_unit[name]) for d, in_unit in units] for name in self.systems)
        counts = _frequencies(tabulate(*packed)).to_pandas()
        return _Cut(table, units, counts.astype({"document": "str"}))

    def _tokens(self) -> NDArray[np.int64]:
        return self._cut.tokens

    def _scores(self, system: str) -> pd.DataFrame:
        comparison = Comparison(self.study, self.choices)
        mode = MODES["exact"] if comparison.mode.on_tokens else comparison.mode
        key = comparison.gold, system, mode.name
        if key not in self._cut.scores:
            judged = [unit for unit in self._cut.units if comparison.gold in unit[1]]
            gold, predicted = (
                [in_unit[name] for _, in_unit in judged] for name in (comparison.gold, system)
            )
            scorer = Scorer([document for document, _ in judged], gold, {system: predicted})
            self._cut.scores[key] = scorer.count(system, mode)
        return self._cut.scores[key]


def _frequencies(tables: Sequence[MentionTable]) -> pl.DataFrame:
    return by_group(tables[0], frequencies(tables))


def _share_out(mentions: Sequence[Mention], spans: list[Span]) -> list[list[Mention]]:
    starts = [start for start, _ in spans]
    shares: list[list[Mention]] = [[] for _ in spans]
    for mention in mentions if spans else ():
        if 0 <= mention.start < spans[-1][1]:
            shares[max(0, bisect_right(starts, mention.start) - 1)].append(mention)
    return shares


def divergence_table(study: Study, choices: Choices) -> pd.DataFrame:
    """Returns the paper's Figure 1: `document`, `LABEL:SYSTEM` counts, and `LABEL:divergence`."""
    matrix = Matrix(study, choices)
    spread = matrix.divergence
    columns: list[pd.Series] = [pd.Series(matrix.rows.index, name="document")]
    for i, label in enumerate(matrix.labels):
        for j, system in enumerate(matrix.systems):
            columns.append(pd.Series(matrix.counts[:, i, j], name=f"{label}:{system}"))
        columns.append(pd.Series(spread[:, i], name=f"{label}:divergence"))
    return pd.concat(columns, axis=1)
