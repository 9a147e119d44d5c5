"""How often a label or a name is mentioned in each group of documents, raw and corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd
import polars as pl

from scoring.lenses.annotated_only import annotated_regions
from scoring.prevalence import Sample, corrected_count, scaled_count
from scoring.table import MentionTable, distinct
from tagwise.compare.offset_audit import gold_stops_early
from tagwise.corpus.model import UNPLACED, Span
from tagwise.corpus.regions import shared_regions
from tagwise.decide.spot_check import SpotCheck
from tagwise.judgements.passages import MarkedPassage
from tagwise.names.authority import Name
from tagwise.names.index import NameIndex
from tagwise.names.mentions import mention_rows
from tagwise.query.catalogue import covered_by_all, covered_documents, with_ids
from tagwise.query.choices import Choices, labels_in
from tagwise.query.document_groups import UNKNOWN, group_of
from tagwise.query.selection import selection_mark
from tagwise.query.view import View
from tagwise.store.study import Study

ALL = "all"
PER_WORDS = 10_000
COLUMNS = ["group", "label", "words", "found", "estimate", "low", "high"]

Draws = Mapping[tuple[str, int], MarkedPassage]
"""How passages of the gold were drawn, by document and start: the `labels` that were marked in
each, and the grouping and group that it was drawn `for`, if not for the whole corpus."""


class Counts:
    """One layer's mentions in the texts that it covers, by a grouping or as one group."""

    def __init__(
        self, study: Study, choices: Choices, layer: str, grouping: str | None, draws: Draws
    ) -> None:
        self.study, self.choices, self.layer, self.grouping = study, choices, layer, grouping
        self.gold = None if choices.gold == layer else choices.gold
        self._draws = draws
        self.view = View(study, choices.for_use())
        self.documents = covered_by_all(study, [layer])

    @cached_property
    def gold_stops_early(self) -> bool:
        """Whether the gold, or this layer if it is the gold, holds only up to its last names."""
        systems = self.choices.systems if self.gold is None else (self.layer,)
        return gold_stops_early(self.study, replace(self.choices, systems=systems))

    @property
    def scaled(self) -> bool:
        """Whether the counts are scaled from where the gold reaches, for want of drawn passages."""
        return self.gold_stops_early and not self._draws

    @cached_property
    def groups(self) -> pd.Series:
        """Each document's group, as categories in order. Without a grouping it has none."""
        if self.grouping is None:
            return pd.Series(index=self.documents, dtype="category")
        groups = group_of(self.study, self.grouping).reindex(self.documents)
        if UNKNOWN not in groups.cat.categories:
            groups = groups.cat.add_categories(UNKNOWN)
        return groups.fillna(UNKNOWN).cat.remove_unused_categories()

    @cached_property
    def words(self) -> "pd.Series[int]":
        """Each document's words, in the parts that the layer covers."""

        cut = self.layer == self.choices.gold and self.gold_stops_early

        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            (table,) = self.view.tables([self.layer], batch)
            passages = _passages(self.study, batch, _marked_parts(table, stops_early=cut))
            return passages.group_by("document").agg(pl.sum("words"))

        rows = with_ids(self.study, self.view.stored(("words", cut), [self.layer], compute))
        return self._by_document(rows, "words")

    def table(self) -> pd.DataFrame:
        """Returns `COLUMNS` and `passages` for each chosen label: each group, and last `ALL`."""
        rows = []
        for label in self.choices.labels:
            found, sample = self._found(pl.col("label") == label), self.sample(label)
            totals = pd.DataFrame({"words": self.words, "found": found})
            of_group = sample.groupby(sample["document"].map(self.groups.astype(object)))
            samples = dict(list(of_group))
            for group, words, size in totals.groupby(self.groups).sum().itertuples():
                passages = samples.get(group, sample[:0])
                passages = passages[passages["for"].isin(["", f"{self.grouping}\n{group}"])]
                rows.append((group, label, *self._estimated(passages, words, size)))
            if corrected := self._by_spot_check(label, found):
                rows.append((ALL, label, *totals.sum(), *corrected, 0))
            else:
                passages = sample[sample["for"] == ""]
                rows.append((ALL, label, *self._estimated(passages, *totals.sum())))
        table = pd.DataFrame(rows, columns=[*COLUMNS, "passages"])
        return table.astype(dict.fromkeys(COLUMNS[4:], float))

    @cached_property
    def spot_check(self) -> SpotCheck | None:
        """The spot check, where there is no gold and it has estimated how many names there are."""
        study = self.study
        if self.choices.gold or study.layer(self.layer).kind == "human":
            return None
        if not study.judgements.count("answer") or not (saved := Choices.saved(study)).systems:
            return None
        check = SpotCheck(study, replace(saved, mode="exact") if saved.mode == "bag" else saved)
        if check.design is None or not set(check.documents) <= set(self.documents):
            return None
        sample = check.sample()
        return check if sample.enough and sample.of_all_names else None

    def _by_spot_check(self, label: str, found: "pd.Series[int]") -> list[float] | None:
        """The real names in the documents that it draws on, scaled to all by this layer's."""
        check = self.spot_check
        if check is None or not (sample := check.sample()).answers_about(label):
            return None
        is_whole = len(check.documents) == len(self.documents)
        if not (in_sample := found[list(check.documents)].sum()) and not is_whole:
            return None
        scale = 1 if is_whole else found.sum() / in_sample
        return [scale * number for number in sample.real_names(label)]

    def commonest_names(self, most: int = 2_000) -> list[Name]:
        """Returns the most mentioned names with the chosen labels, their spellings merged."""
        return self._index.scan_entries().select("label", "name").head(most).collect().rows()

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self.study, self.choices.for_use(), self.layer)

    def of_names(self, names: Sequence[Name]) -> pd.DataFrame:
        """Returns `group`, `label`, `name`, `words` and `found`, which is raw, for these names.

        Each has a row for each group, and last one for `ALL`.
        """
        rows = []
        for label, name in names:
            own = self._index.headings.rows().filter(label=label, heading=name)
            found = self._by_document(with_ids(self.study, own.group_by("document").len()), "len")
            totals = pd.DataFrame({"words": self.words, "found": found})
            sums = [*totals.groupby(self.groups).sum().itertuples(), (ALL, *totals.sum())]
            rows += [(group, label, name, *numbers) for group, *numbers in sums]
        return pd.DataFrame(rows, columns=["group", "label", "name", "words", "found"])

    def sample(self, label: str) -> pd.DataFrame:
        """Returns a row for each passage of the gold in which this label was marked.

        Columns: `document`, `start`, `words`, `gold`, `found`, and what it was drawn `for`.
        """
        units, keys = self._passages, ["document", "start"]
        of_label = units.loc[units["label"] == f"={label}", [*keys, "gold", "found"]]
        rows = (
            units.loc[units["label"] == "", [*keys, "words"]].merge(of_label, how="left").fillna(0)
        )
        draws = [self._draws.get((id_, start)) for id_, start in rows[keys].to_numpy()]
        rows["for"] = [self._drawn_for(draw) if draw else "" for draw in draws]
        offered = (draw.labels if draw else self.gold_labels for draw in draws)
        return rows.loc[[label in labels for labels in offered]]

    def _drawn_for(self, draw: MarkedPassage) -> str:
        """A passage that was drawn from a selection is a random sample of that one alone."""
        if draw.drawn_among not in ("", selection_mark(self.study)):
            return "another selection"
        return "\n".join(draw.drawn_for)

    @cached_property
    def gold_labels(self) -> list[str]:
        """The labels that the gold uses. Nobody marked the others, which does not make them 0."""
        return labels_in(self.study, [self.gold], self.choices.label_map) if self.gold else []

    @cached_property
    def _passages(self) -> pd.DataFrame:
        """A row without a label for each passage's words, and one for '=' and each label in it."""
        layers, cut = [self.gold or self.layer, self.layer], self.gold_stops_early

        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            gold, tagged = self.view.tables(layers, batch)
            covered = [packed.regions for packed in tagged.packed]
            passages = _passages(self.study, batch, _marked_parts(gold, stops_early=cut), covered)
            parts = [
                passages.with_columns(label=pl.lit("")),
                _labels_in(passages, gold, "gold"),
                _labels_in(passages, tagged, "found"),
            ]
            return (
                pl.concat(parts, how="diagonal")
                .group_by("passage", "document", "label", "start", maintain_order=True)
                .agg(pl.sum("words", "gold", "found").cast(pl.Int64))
                .drop("passage")
            )

        if self.gold is None:
            rows = compute(covered_documents(self.study, [])[:0]).lazy()
        else:
            rows = self.view.stored(("passage counts", cut), layers, compute)
        in_order = rows.sort("document", maintain_order=True)
        return with_ids(self.study, in_order).astype({"document": "str"})

    def _estimated(self, passages: pd.DataFrame, words: int, found: int) -> tuple[object, ...]:
        sample = Sample(*(passages[name].to_numpy(float) for name in Sample._fields))
        estimator = scaled_count if self.scaled else corrected_count
        return words, found, *(estimator(sample, found, words) or [None] * 3), len(passages)

    def _found(self, chosen: pl.Expr) -> "pd.Series[int]":
        rows = mention_rows(self.view, self.layer).filter(chosen).group_by("document").len()
        return self._by_document(with_ids(self.study, rows), "len")

    def _by_document(self, rows: pd.DataFrame, column: str) -> "pd.Series[int]":
        values = rows[column].set_axis(rows["document"].astype("str"))
        return values.reindex(self.documents, fill_value=0).astype(int)


def split_totals(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns a table's rows of groups, and its totals. A group may itself be called `ALL`."""
    of_group = table.duplicated([name for name in ("label", "name") if name in table], keep="last")
    return table[of_group], table[~of_group]


def rates(table: pd.DataFrame) -> pd.DataFrame:
    """Returns a table of counts with its numbers of mentions per `PER_WORDS` words."""
    columns = [name for name in COLUMNS[3:] if name in table]
    per_word = table[columns].div(table["words"].where(table["words"] > 0), axis=0)
    return table.assign(**{name: PER_WORDS * per_word[name] for name in columns})


def _marked_parts(gold: MentionTable, *, stops_early: bool) -> list[Sequence[Span] | None]:
    """Each document's parts in which people marked the names. None is all of it."""
    return annotated_regions(gold) if stops_early else [packed.regions for packed in gold.packed]


def _passages(
    study: Study, batch: pd.DataFrame, *sides: Sequence[Sequence[Span] | None]
) -> pl.DataFrame:
    """A row for each stretch of a document that lies in the regions of every side."""
    rows = []
    for number, document in enumerate(study.documents(batch.index)):
        text, regions = document.text, (side[number] for side in sides)
        for start, end in shared_regions([(0, len(text))], *regions) or ():
            rows.append((number, len(text), start, end, len(text[start:end].split())))
    columns = dict.fromkeys(["document", "length", "start", "end", "words"], int)
    return pl.DataFrame(rows, columns, orient="row").with_row_index("passage")


def _labels_in(passages: pl.DataFrame, table: MentionTable, column: str) -> pl.DataFrame:
    """Counts the distinct mentions of each passage and label, which gets '=' before it.

    A name that is placed outside the text belongs to its nearest end, and so counts once.
    """
    unplaced = (table.start == UNPLACED) & (table.end == UNPLACED)
    keys = table.document, table.start, table.end, table.label, table.key * unplaced
    document, start, _, label, _ = distinct(*keys).rows.T
    mentions = pl.DataFrame({"document": document, "at": start, "label": label})
    inside = pl.col("at").clip(0, pl.col("length") - 1).is_between("start", "end", closed="left")
    counts = (
        mentions.lazy()
        .join(passages.lazy(), "document")
        .filter(inside)
        .group_by("passage", "document", "start", "label")
        .len(column)
        .collect()
    )
    labels = pl.Series([f"={label}" for label in table.labels], dtype=pl.String)
    return counts.with_columns(label=labels.gather(counts["label"]))
