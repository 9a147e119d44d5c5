"""What kinds of error each tagger makes, which labels it confuses, and what it keeps repeating."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
import polars as pl

from scoring.error_classes import CLASSES, WRONG_SPAN
from scoring.outcomes import NOTHING
from tagwise.compare.comparison import Comparison
from tagwise.corpus.labels import describe
from tagwise.explain.items import ERRORS_ONCE, items, summary
from tagwise.query.catalogue import with_ids
from tagwise.query.context import Context, in_context
from tagwise.query.results import summarise_in_parts
from tagwise.wording import counted, listed

_MOST = 8


class Family(NamedTuple):
    """Classes of error that are told apart only on request."""

    title: str
    phrase: str
    classes: tuple[str, ...]


FAMILIES = {
    "label": Family("Wrong label", "a wrong label", ("wrong label", "both wrong")),
    "edges": Family("Wrong start or end", "a name with a wrong start or end", WRONG_SPAN),
    "missed": Family("Missed altogether", "a name missed altogether", ("missed",)),
    "spurious": Family("Not in the gold", "a name that is not in the gold", ("spurious",)),
}


@dataclass(frozen=True, slots=True)
class Mistake:
    """The same error on the same name, `count` times."""

    error: str
    """A key of `CLASSES`."""
    name: str
    label: str
    """The gold's label for a missed name, and else the tagger's."""
    other: str
    """The gold's label where the tagger's name overlaps one, else `NOTHING`."""
    outcome: str
    count: int
    document: str
    example: Context

    @property
    def description(self) -> str:
        """Such as 'Wrong label: “Holland” as ORG, where the gold has LOC'."""
        words = f"{CLASSES[self.error]}: “{self.name}” as {self.label}"
        differs = self.other not in (NOTHING, self.label)
        return f"{words}, where the gold has {self.other}" if differs else words


def typical_mistakes(comparison: Comparison, system: str, limit: int = _MOST) -> list[Mistake]:
    """Returns a system's repeated errors.

    The most repeated first. An error that is both a wrong and a missed name is listed once.
    """

    def make() -> list[Mistake]:
        kinds = ["name", "error", "label", "other", "outcome"]
        errors = items(comparison, system).filter(ERRORS_ONCE)
        order = [-pl.col("count").cast(int), *kinds]

        def commonest(part: pl.LazyFrame) -> pl.LazyFrame:
            return part.group_by(kinds).len("count").sort(order).head(limit)

        top = summarise_in_parts(errors, "name", commonest).sort(order).head(limit).lazy()
        firsts = errors.join(top, on=kinds).sort("document", "start").unique(kinds, keep="first")
        mistakes = []
        for row in with_ids(comparison.study, firsts.sort(order)).to_dict("records"):
            fields = {str(key): value for key, value in row.items()}
            text = comparison.study.document(fields["document"]).text
            example = in_context(text, fields.pop("start"), fields.pop("end"), fields["name"], 45)
            mistakes.append(Mistake(**fields, example=example))
        return mistakes

    return summary(comparison, ("mistakes", system, limit), make)


def repeated_sentence(mistakes: Sequence[Mistake], system: str, documents: int) -> str:
    """Names the first of `typical_mistakes`."""
    where = f"In {counted(documents, 'document')}, {system}"
    if not mistakes:
        return f"{where} makes no mistakes."
    first = mistakes[0]
    if first.count == 1:
        return f"{where} makes no mistake twice. These are some that it makes once."
    return f"{where} makes the same mistake with “{first.name}” {first.count:,} times."


def class_counts(comparison: Comparison) -> pd.DataFrame:
    """Returns the columns system, outcome, error, label, other and count: all that the overview
    shows."""

    def make() -> pd.DataFrame:
        columns = ["outcome", "error", "label", "other"]
        parts = (
            items(comparison, system)
            .group_by(columns)
            .len("count")
            .sort(columns)
            .select(
                pl.lit(system).alias("system"), pl.col(columns).cast(str), pl.col("count").cast(int)
            )
            for system in comparison.systems
        )
        return pl.concat(parts).collect().to_pandas()

    return summary(comparison, "classes", make)


def family_counts(counts: pd.DataFrame, systems: Sequence[str]) -> pd.DataFrame:
    """Returns the wrong and missed names of `class_counts`, by system and one of `FAMILIES`."""
    errors = counts[counts["outcome"] != "tp"]
    sums = {
        key: errors[errors["error"].isin(family.classes)].groupby("system")["count"].sum()
        for key, family in FAMILIES.items()
    }
    return pd.DataFrame(sums).reindex(list(systems)).fillna(0).astype(int)


def families_sentence(families: pd.DataFrame) -> str:
    """Names each system's commonest error, for a table from `family_counts`."""
    by_class: dict[str, list[str]] = {}
    for system, sums in families[families.any(axis=1)].iterrows():
        share = f"{system} ({sums.max() / sums.sum():.0%})"
        by_class.setdefault(FAMILIES[str(sums.idxmax())].phrase, []).append(share)
    if not by_class:
        return "There are no errors: every name is as the gold has it."
    first, *others = ((listed(systems), family) for family, systems in by_class.items())
    rest = (f" For {systems} it is {family}." for systems, family in others)
    return f"For {first[0]}, the commonest error is {first[1]}.{''.join(rest)}"


def confusions(counts: pd.DataFrame, system: str, labels: Sequence[str]) -> pd.DataFrame:
    """Returns the columns gold, tagger, count, and `kind`: whose mentions the cell counts (found or
    fn).

    A column of a chosen label holds all of the tagger's names with that label. The other columns
    hold the gold's names to which it gave another label, or none.
    """
    rows = counts[counts["system"] == system]
    tagged = rows[rows["outcome"] != "fn"].rename(columns={"other": "gold", "label": "tagger"})
    missed = rows[(rows["outcome"] == "fn") & ~rows["other"].isin(labels)]
    missed = missed.rename(columns={"label": "gold", "other": "tagger"})
    both = pd.concat([tagged.assign(kind="found"), missed.assign(kind="fn")])
    return both.groupby(["gold", "tagger", "kind"])[["count"]].sum().reset_index()


def confusions_sentence(cells: pd.DataFrame, system: str) -> str:
    labelled = (cells["gold"] != NOTHING) & (cells["tagger"] != NOTHING)
    mixed = cells[labelled & (cells["gold"] != cells["tagger"])]
    if mixed.empty:
        return f"Where {system} finds a name of the gold, it never gives it another label."
    top = mixed.nlargest(1, "count").iloc[0]
    return (
        f"The label that {system} most often gets wrong is {describe(top['gold'])}, taken for "
        f"{describe(top['tagger'])} {counted(top['count'], 'time')}."
    )
