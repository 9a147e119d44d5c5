"""Names that the gold may have wrong."""

import pandas as pd
import polars as pl

from scoring.error_classes import WRONG_SPAN
from scoring.modes import MODES
from tagwise.compare.checkup import mostly_misplaced
from tagwise.compare.comparison import Comparison
from tagwise.explain.items import ERRORS_ONCE, IN_TEXT_ORDER, summary, unfiltered
from tagwise.query.catalogue import with_ids
from tagwise.query.results import summarise_in_parts
from tagwise.wording import counted, listed

DOUBTS = {
    "label": "All taggers give another label",
    "edges": "All taggers mark other words",
    "absent": "All taggers see a name",
    "unseen": "No tagger sees a name",
    "mixed": "One name, different labels",
}
_DOUBT_OF = {
    "wrong label": "label",
    "both wrong": "edges",
    "spurious": "absent",
    "missed": "unseen",
} | dict.fromkeys(WRONG_SPAN, "edges")


def witnesses(comparison: Comparison) -> list[str]:
    """Returns the taggers whose agreement can be told: those whose offsets mostly fit."""
    misplaced = mostly_misplaced(comparison.study, comparison.choices)
    return [system for system in comparison.systems if system not in misplaced]


def suspects(comparison: Comparison) -> pd.DataFrame:
    """Items under exact matching, with a `system` to show, a `doubt` and a `note`."""

    def make() -> pd.DataFrame:
        systems = witnesses(comparison)
        shown = (systems or comparison.systems)[0]
        parts = [_against_all(comparison, systems)] if len(systems) > 1 else []
        rows = pl.concat([*parts, _mixed_labels(comparison, shown)])
        table = with_ids(comparison.study, rows.with_columns(system=pl.lit(shown)))
        repeated = ["label", "other", "doubt", "note", "system"]
        return table.astype(dict.fromkeys(repeated, "category"))

    return summary(comparison, "suspects", make)


def suspects_sentence(comparison: Comparison, rows: pd.DataFrame) -> str:
    """Says how many of the `suspects` there are, for each of the two kinds of reason."""
    agreed, systems = int((rows["doubt"] != "mixed").sum()), witnesses(comparison)
    mixed = rows.loc[rows["doubt"] == "mixed", "name"].nunique()
    against = "It takes two taggers with fitting positions to agree against the gold."
    if len(systems) > 1:
        against = f"In {counted(agreed, 'place')} {listed(systems)} agree against the gold."
    return f"{against} The gold gives {counted(mixed, 'name')} more than one label."


def _against_all(comparison: Comparison, systems: list[str]) -> pl.LazyFrame:
    chosen = ERRORS_ONCE & pl.col("label").is_in(comparison.choices.labels) & (pl.col("start") >= 0)
    rows, *others = (unfiltered(comparison, s, MODES["exact"]).filter(chosen) for s in systems)
    for other in others:
        rows = rows.join(other, on=["document", "start", "end", "label"], how="semi")
    doubt = pl.col("error").cast(str).replace(_DOUBT_OF)
    return rows.sort(IN_TEXT_ORDER).with_columns(doubt=doubt, note=pl.lit(""))


def _mixed_labels(comparison: Comparison, system: str) -> pl.LazyFrame:
    """The gold's mentions of a name that have another label than most of them, the oddest first.

    A name with several labels is listed if any of them is chosen.
    """
    gold = unfiltered(comparison, system, MODES["exact"]).filter(pl.col("outcome") != "fp")
    several = pl.col("name").is_duplicated()
    counts = summarise_in_parts(
        gold, "name", lambda part: part.group_by("name", "label").len().filter(several)
    )
    times, chosen = pl.col("len"), pl.col("label").is_in(comparison.choices.labels)
    part = times.map_elements("{:,} × ".format, pl.String) + pl.col("label")
    odd = (
        counts.sort("len", "label", descending=[True, False])
        .with_columns(part=part, share=times / times.sum().over("name"))
        .with_columns(note="In the gold: " + pl.col("part").str.join(", ").over("name"))
        .filter(
            chosen.any().over("name"), (times < times.max().over("name")) | (pl.col("share") <= 0.5)
        )
    )
    rows = gold.join(odd.lazy(), on=["name", "label"]).sort("share", *IN_TEXT_ORDER)
    return rows.select(*gold.collect_schema(), pl.lit("mixed").alias("doubt"), "note")
