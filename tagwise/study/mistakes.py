"""What kinds of error each tagger makes, which labels it confuses, and what it keeps repeating."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from tagwise.corpus.labels import describe
from tagwise.scoring.error_classes import CLASSES
from tagwise.scoring.outcomes import NOTHING
from tagwise.study.comparison import Comparison
from tagwise.study.context import Context, in_context
from tagwise.study.items import all_items, errors_once, summary, tally
from tagwise.study.ledger import only, where
from tagwise.study.memory import kept
from tagwise.wording import counted, listed

_FAMILIES = {
    "wrong label": "a wrong label",
    "both wrong": "a wrong label with wrong edges",
    "missed": "a name missed altogether",
    "spurious": "a name that is not in the gold",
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


def typical_mistakes(comparison: Comparison, system: str, limit: int = 10) -> list[Mistake]:
    """The most repeated first. An error that is both a wrong and a missed name is listed once."""

    def make() -> list[Mistake]:
        top = only(_commonest(comparison, system, limit), label=comparison.choices.labels)
        mistakes = []
        for row in top.head(limit).to_dict("records"):
            found = {str(key): value for key, value in row.items()}
            text = comparison.study.document(found["document"]).text
            example = in_context(text, found.pop("start"), found.pop("end"), found["name"], 45)
            mistakes.append(Mistake(**found, example=example))
        return mistakes

    return summary(comparison, ("mistakes", system, limit), make)


def _commonest(comparison: Comparison, system: str, limit: int) -> pd.DataFrame:
    """So many for every label, each where it first occurs, so that choosing labels is quick."""

    def make() -> pd.DataFrame:
        rows = all_items(comparison.view, comparison.gold, system, comparison.mode)
        chosen = errors_once(rows) & where(rows, document=comparison.documents)
        columns = ["label", "name", "error", "other", "outcome"]
        top = tally(rows, chosen, columns, limit)
        rows = rows[chosen & where(rows, name=top["name"])].sort_values(["document", "start"])
        firsts = rows.drop_duplicates(columns)[[*columns, "document", "start", "end"]]
        order = ["count", "name", "error", "label", "other", "outcome"]
        return top.merge(firsts).sort_values(order, ascending=[c != "count" for c in order])

    key = *comparison.key, "commonest", comparison.mode.name, system, limit
    return kept(key, comparison.state, make, lambda table: 300 * len(table))


def class_counts(comparison: Comparison) -> pd.DataFrame:
    """Columns system, outcome, error, label, other and count: all that the overview shows."""

    def make() -> pd.DataFrame:
        columns = ["outcome", "error", "label", "other"]
        parts = []
        for system in comparison.systems:
            rows = all_items(comparison.view, comparison.gold, system, comparison.mode)
            scored = where(rows, document=comparison.documents)
            parts.append(tally(rows, scored, columns).assign(system=system))
        return pd.concat(parts, ignore_index=True)[["system", *columns, "count"]]

    key = *comparison.key, "classes", comparison.mode.name
    every_label = kept(key, comparison.state, make, lambda table: 100 * len(table))
    return only(every_label, label=comparison.choices.labels)


def classes_sentence(counts: pd.DataFrame) -> str:
    """For a table from `class_counts`."""
    errors = counts[counts["outcome"] != "tp"]
    if errors.empty:
        return "There are no errors: every name is as the gold has it."
    by_class: dict[str, list[str]] = {}
    for system, rows in errors.groupby("system", sort=False):
        families = rows["error"].map(lambda error: _FAMILIES.get(error, "a name with wrong edges"))
        sums = rows["count"].groupby(families).sum()
        share = f"{system} ({sums.max() / sums.sum():.0%})"
        by_class.setdefault(str(sums.idxmax()), []).append(share)
    first, *others = ((listed(systems), family) for family, systems in by_class.items())
    rest = (f" For {systems} it is {family}." for systems, family in others)
    return f"For {first[0]}, the commonest error is {first[1]}.{''.join(rest)}"


def confusions(counts: pd.DataFrame, system: str, labels: Sequence[str]) -> pd.DataFrame:
    """Columns gold, tagger, count, and `kind`: whose mentions the cell counts (found or fn).

    A column of a chosen label holds all of the tagger's names with that label. The other columns
    hold the gold's names to which it gave another label, or none.
    """
    rows = counts[counts["system"] == system]
    found = rows[rows["outcome"] != "fn"].rename(columns={"other": "gold", "label": "tagger"})
    missed = rows[(rows["outcome"] == "fn") & ~rows["other"].isin(labels)]
    missed = missed.rename(columns={"label": "gold", "other": "tagger"})
    both = pd.concat([found.assign(kind="found"), missed.assign(kind="fn")])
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
