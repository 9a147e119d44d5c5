"""Scores for groups of documents or of names: by metadata, length, capitals and rarity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl

from scoring.counting import COUNTS
from scoring.group_differences import score_intervals
from scoring.scores import with_ratios
from scoring.table import Ints
from tagwise.compare.comparison import Comparison
from tagwise.explain.items import items, summary, unfiltered
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, keys_of
from tagwise.query.document_groups import PERIODS, UNKNOWN, group_of, groupings
from tagwise.query.results import summarise_in_parts
from tagwise.store.study import Study

MOST_GROUPS = 20
LENGTHS = ("1 word", "2 words", "3 words", "4 or more words")
CAPITALS = (
    "Every Word Capitalised",
    "Partly lower case",
    "all lower case",
    "ALL CAPITALS",
    "No letters with case",
)
FEW_NAMES = 20
"""A group with fewer names in the gold says little."""
FEW_DOCUMENTS = 8
OTHERS = "(all others)"

_PART = 2_000


@dataclass(frozen=True, slots=True)
class Grouping:
    """The groups' names in order. `assign` gives items the number of their `group`."""

    names: Sequence[str]
    assign: Callable[[pl.LazyFrame], pl.LazyFrame]
    documents: Ints | None = None
    """How many of the scored documents each has, if they are groups of documents."""


def facets(study: Study) -> dict[str, str]:
    """Returns the ways to group, by key, with their titles."""
    titles = {
        "length": "Length of the name",
        "capitals": "Capitals in the name",
        "rarity": "How rare the name is",
        "document length": "Length of the document",
    }
    return titles | groupings(study)


def telling_facets(comparison: Comparison) -> dict[str, str]:
    """Returns those of the `facets` that put the scored documents into groups worth comparing."""
    study, scored = comparison.study, comparison.documents

    def tells(facet: str) -> bool:
        if facet in (*_SHAPES, "rarity"):
            return True
        sample = scored[:: max(1, len(scored) // 1_000)]
        sizes = _by_document(study, facet, sample, sample)["group"].value_counts()
        named = sizes[sizes > 0].drop([OTHERS, UNKNOWN], errors="ignore")
        if facet == "document length" and len(scored) < FEW_DOCUMENTS:
            return False
        # A field that differs in nearly every document, such as a title, makes no groups.
        return len(named) > 1 and not (sizes[OTHERS] and named.median() <= 1)

    def find() -> dict[str, str]:
        return {facet: title for facet, title in facets(study).items() if tells(facet)}

    return get_or_compute("telling facets", comparison.state, find)


def grouping(comparison: Comparison, facet: str) -> Grouping:
    """Returns the groups of one of the `facets`."""
    if facet in _SHAPES:
        titles, shape = _SHAPES[facet]
        return Grouping(titles, lambda rows: rows.with_columns(group=shape(pl.col("name"))))
    if facet == "rarity":
        times = ("Once", "2 to 4 times", "5 to 19 times", "20 times or more")
        known = summary(comparison, "repeated names", lambda: _repeated(comparison)).lazy()
        once = pl.col("group").fill_null(0)
        return Grouping(times, lambda rows: rows.join(known, "name", "left").with_columns(once))
    study, scored = comparison.study, comparison.documents
    groups = summary(comparison, ("groups", facet), lambda: _by_document(study, facet, scored))
    names, codes = list(groups["group"].cat.categories), groups["group"].cat.codes
    of = pl.col("document").replace_strict(keys_of(study, codes.index), codes.tolist(), default=-1)
    sizes = np.bincount(codes[scored], minlength=len(names))
    return Grouping(names, lambda rows: rows.with_columns(group=of), sizes)


def breakdown(comparison: Comparison, facet: str) -> pd.DataFrame:
    """Returns a row for each group and system: its documents, its counts, which sum to `micro`,
    and its scores, with the `_low` and `_high` ends of their 95% intervals."""
    beta, few = comparison.choices.beta, len(comparison.documents) < FEW_DOCUMENTS
    part = pl.col("start").clip(0) // _PART * few  # Few documents are judged by their parts.

    def make() -> pd.DataFrame:
        groups, rows = grouping(comparison, facet), []
        sums = {kind: (pl.col("outcome") == kind).sum() for kind in COUNTS}
        for system in comparison.systems:
            grouped = groups.assign(items(comparison, system))
            units = grouped.group_by("group", "document", part).agg(**sums).collect()
            for number, name in enumerate(groups.names):
                counts = units.filter(group=number).select(COUNTS).to_numpy().astype(np.int64)
                sizes = {} if groups.documents is None else {"documents": groups.documents[number]}
                totals = dict(zip(COUNTS, counts.sum(axis=0), strict=True))
                rows.append(
                    {
                        "group": name,
                        **sizes,
                        "system": system,
                        **totals,
                        **score_intervals(counts.astype(float), beta),
                    }
                )
        table = with_ratios(pd.DataFrame(rows), beta)
        return table[table[COUNTS].sum(axis=1).groupby(table["group"]).transform("sum") > 0]

    return summary(comparison, ("breakdown", facet, beta), make)


def breakdown_sentence(table: pd.DataFrame, measure: str, title: str) -> str:
    """Names the easiest and the hardest group, if their intervals keep them apart."""
    columns = {
        "value": table[measure],
        "low": table[f"{measure}_low"],
        "high": table[f"{measure}_high"],
    }
    means = (
        pd.DataFrame({**columns, "gold": table["tp"] + table["fn"]}).groupby(table["group"]).mean()
    )
    telling = means[means["gold"] >= FEW_NAMES].drop([OTHERS, UNKNOWN], errors="ignore")
    if len(telling) < 2:
        return f"Fewer than two groups have {FEW_NAMES} names in the gold: too few to compare."
    best, worst = str(telling["low"].idxmax()), str(telling["high"].idxmin())
    if telling["low"].max() <= telling["high"].min():
        return (
            f"The groups' scores run from {telling['value'].min():.1f} to "
            f"{telling['value'].max():.1f} ({title}), but their intervals overlap, so that "
            "may be chance."
        )
    who = "On average the taggers do" if table["system"].nunique() > 1 else "The tagger does"
    return (
        f"{who} clearly better on “{best}” ({title} {telling['value'][best]:.1f}) than on "
        f"“{worst}” ({telling['value'][worst]:.1f})."
    )


def _repeated(comparison: Comparison) -> pl.DataFrame:
    """The `group` of each `name` that the gold or one tagger has more than once, in any label."""
    sides = [(comparison.systems[0], "fp"), *((system, "fn") for system in comparison.systems)]
    parts = (
        summarise_in_parts(
            unfiltered(comparison, system).filter(pl.col("outcome") != other),
            "name",
            lambda part: part.group_by("name").len().filter(pl.col("len") > 1),
        )
        for system, other in sides
    )
    group = pl.sum_horizontal(pl.col("len").max() >= least for least in (2, 5, 20))
    return pl.concat(parts).group_by("name").agg(group=group)


def _by_document(
    study: Study, facet: str, scored: pd.Index, only: pd.Index | None = None
) -> pd.DataFrame:
    """A `group` for each document, or `only` some. The scored ones decide what groups exist."""
    period, _, field = facet.partition(":")
    column = group_of(study, facet) if field else catalogue(study)["length"]
    column = column if only is None else column[only]
    if not field:
        values, order = _ranges(column, scored, " characters")
    elif period in PERIODS:
        values, order = column, list(column[scored].cat.remove_unused_categories().cat.categories)
        values = values.where(values.isin(order))
    else:
        values = column.astype("str")
        counts = values[scored].value_counts()
        numbers = pd.to_numeric(values, errors="coerce")
        if len(counts) > MOST_GROUPS and numbers.count() == values.count():
            values, order = _ranges(numbers, scored, "")
        else:
            order = counts.index[:MOST_GROUPS].tolist()
            values = values.where(values.isin(order) | values.isna(), OTHERS)
    names = list(dict.fromkeys([*order, OTHERS, UNKNOWN]))
    groups = pd.Categorical(values.astype(object).fillna(UNKNOWN), names)
    return pd.DataFrame({"group": groups}, index=values.index)


def _ranges(numbers: pd.Series, scored: pd.Index, unit: str) -> tuple[pd.Series, list[str]]:
    """Four groups of about the same size, cut at round numbers."""
    known = numbers[scored].dropna()
    years = not unit and known.between(1000, 2100).all()
    quartiles = known.quantile([0.25, 0.5, 0.75]).dropna()
    cuts = sorted({round(cut) if years else float(f"{cut:.2g}") for cut in quartiles}) or [0]
    shown = [f"{cut:{'' if years else ','}.10g}" for cut in cuts]
    middle = [f"{low} to {high}" for low, high in pairwise(shown)]
    names = [name + unit for name in (f"Under {shown[0]}", *middle, f"From {shown[-1]}")]
    groups = pd.Series(np.array(names)[np.digitize(numbers, cuts)], index=numbers.index)
    return groups.where(numbers.notna()), names


def length(names: pl.Expr) -> pl.Expr:
    """Gives places in `LENGTHS`, for names with single spaces between their words."""
    return names.str.count_matches(" ", literal=True).clip(upper_bound=3)


def capitals(names: pl.Expr) -> pl.Expr:
    """Gives places in `CAPITALS`."""
    upper, lower = names.str.contains(r"[\p{Lu}\p{Lt}]"), names.str.contains(r"\p{Ll}")
    partly = names.str.contains(r"(?:^| )\p{Ll}").cast(pl.Int32)
    kinds = pl.when(upper & lower).then(partly).when(lower).then(2)
    return kinds.when(upper).then(3).otherwise(4)


_SHAPES = {"length": (LENGTHS, length), "capitals": (CAPITALS, capitals)}
