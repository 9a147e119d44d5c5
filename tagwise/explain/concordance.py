"""The names behind a number: a selection of items, in the order of the texts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields

import polars as pl

from scoring.counting import COUNTS
from tagwise.compare.comparison import Comparison
from tagwise.explain.breakdowns import facets, grouping
from tagwise.explain.items import items, summary
from tagwise.explain.lines import Line, lines
from tagwise.explain.mistakes import FAMILIES
from tagwise.judgements.causes import causes
from tagwise.query.catalogue import catalogue, keys_of, search_titles, with_ids
from tagwise.query.short_names import short_names
from tagwise.wording import counted, listed

KINDS = {
    "errors": ("Wrong and missed names", ("fp", "fn")),
    "fp": ("Wrong names (FP)", ("fp",)),
    "fn": ("Missed names (FN)", ("fn",)),
    "tp": ("Right names (TP)", ("tp",)),
    "found": ("All the tagger's names", ("tp", "fp")),
    "all": ("Everything", ("tp", "fp", "fn")),
}


@dataclass(frozen=True, slots=True)
class Selection:
    """What to list. None is no restriction. The fields are also the page's query parameters."""

    system: str | None = None
    label: str | None = None
    kind: str | None = None
    """A key of `KINDS`. None is the errors."""
    error: str | None = None
    """A key of `CLASSES` or of `FAMILIES`."""
    other: str | None = None
    name: str | None = None
    facet: str | None = None
    group: str | None = None
    cause: str | None = None
    search: str | None = None
    """A part of the name, or of its document's title or id, in any letter case."""

    @classmethod
    def of(cls, parameters: Mapping[str, str]) -> "Selection":
        return cls(**{field.name: parameters.get(field.name) for field in fields(cls)})

    @property
    def outcomes(self) -> tuple[str, ...]:
        return KINDS.get(self.kind or "", KINDS["errors"])[1]


class Concordance:
    """The items are counted by document, and read only for the lines that are asked for."""

    def __init__(self, comparison: Comparison, selection: Selection) -> None:
        self.comparison = comparison
        self.selection = selection
        self.systems = [s for s in comparison.systems if selection.system in (None, s)]
        self._causes = causes(comparison.study) if selection.cause else {}
        key = "concordance", selection, *self._causes.items()
        self._counts = summary(comparison, key, self._count)

    def __len__(self) -> int:
        return int(self._counts["len"].sum())

    def lines(self, first: int, count: int) -> Iterator[Line]:
        """Yields so many lines, from the one with this number on."""
        if first >= len(self):
            return iter(())
        comparison, ends = self.comparison, self._counts["len"].cum_sum()
        wanted = self._counts.with_columns(before=ends - pl.col("len")).filter(
            ends > first, pl.col("before") < first + count
        )
        near = pl.col("document").is_between(wanted["document"][0], wanted["document"][-1])
        rows = self._rows(near).sort(
            "document", "start", "system", "outcome", "end", "label", "name"
        )
        shown = with_ids(comparison.study, rows.slice(first - wanted["before"][0], count))
        by_name = comparison.mode.pairing is None
        return lines(comparison.view, comparison.gold, shown, by_name=by_name)

    def sentence(self) -> str:
        if not len(self):
            return "No names fit this selection."
        nouns = {"tp": "right name", "fp": "wrong name", "fn": "missed name"}
        sizes = {noun: int(self._counts[outcome].sum()) for outcome, noun in nouns.items()}
        parts = [counted(size, noun) for noun, size in sizes.items() if size]
        documents, short = (
            counted(len(self._counts), "document"),
            short_names(self.comparison.study),
        )
        return f"{listed(parts)} of {listed(short[s] for s in self.systems)}, in {documents}."

    def _count(self) -> pl.DataFrame:
        if not self.systems:
            return pl.DataFrame({"len": [0]})
        sums = {outcome: (pl.col("outcome") == outcome).sum() for outcome in COUNTS}
        return self._rows().group_by("document").agg(pl.len(), **sums).sort("document").collect()

    def _rows(self, *conditions: pl.Expr) -> pl.LazyFrame:
        selection, comparison, study = self.selection, self.comparison, self.comparison.study
        rows = pl.concat(
            items(comparison, system).with_columns(system=pl.lit(system, pl.Enum(self.systems)))
            for system in self.systems
        ).filter(*conditions, pl.col("outcome").is_in(selection.outcomes))
        for column in ("label", "other", "name"):
            if (value := getattr(selection, column)) is not None:
                rows = rows.filter(pl.col(column).cast(str) == value)
        if (error := selection.error) is not None:
            classes = FAMILIES[error].classes if error in FAMILIES else (error,)
            rows = rows.filter(pl.col("error").cast(str).is_in(classes))
        if words := " ".join((selection.search or "").split()):
            titles = catalogue(study)["title"]
            sought = keys_of(study, titles.index[search_titles(titles, words)])
            in_name = pl.col("name").str.contains(f"(?i){pl.escape_regex(words)}")
            rows = rows.filter(in_name | pl.col("document").is_in(sought))
        if selection.facet in facets(study):
            groups = grouping(comparison, str(selection.facet))
            wanted = [n for n, name in enumerate(groups.names) if name == selection.group]
            rows = groups.assign(rows).filter(pl.col("group").is_in(wanted))
        if selection.cause:
            marked = [key for key, cause in self._causes.items() if cause == selection.cause]
            keys = keys_of(study, [key[0] for key in marked])
            types = {"document": pl.Int32, "start": pl.Int32, "end": pl.Int32, "label": pl.String}
            places = [(key, *place[1:]) for key, place in zip(keys, marked, strict=True)]
            rows = rows.join(pl.LazyFrame(places, types, orient="row"), on=list(types), how="semi")
        return rows
