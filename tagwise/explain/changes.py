"""What changes from one layer to another: two taggers, two prompts, two versions of the gold."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import polars as pl

from scoring.modes import MODES
from tagwise.compare.comparison import Comparison, effect
from tagwise.compare.rankings import measure_name
from tagwise.explain.items import IN_TEXT_ORDER, all_items, items, summary
from tagwise.explain.lines import Line, lines
from tagwise.query.catalogue import catalogue, covered_by_all, with_ids
from tagwise.query.choices import Choices, filled_layers, versions
from tagwise.query.derived_tables import only
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted, listed

JUDGED = {"fixed": "Fixed", "broken": "Broken"}
UNJUDGED = {
    "added": "Added",
    "removed": "Removed",
    "relabelled": "Relabelled",
    "reshaped": "Other edges",
}
_CHANGE_OF = {"spurious": "added", "missed": "removed", "wrong label": "relabelled"}


def likely_pair(study: Study, choices: Choices) -> tuple[str, str]:
    """Returns two layers worth comparing, in a study that has two."""
    line = versions(study, choices.gold) if choices.gold else []
    first, second, *_ = dict.fromkeys([*choices.systems, *line[-2:], *filled_layers(study)])
    return first, second


class Changes:
    """With a gold that is neither of the two, each change is a fix or a break."""

    def __init__(
        self, study: Study, choices: Choices, before: str, after: str, *, judge: bool = True
    ) -> None:
        self.study, self.before, self.after = study, before, after
        self.choices = replace(choices, counting="standard")
        self.view = View(study, choices, read_by=[after])
        self.shared = covered_by_all(study, [before, after])
        self.are_versions = before in versions(study, after) or after in versions(study, before)
        self.can_judge = bool(
            choices.gold not in (None, before, after)
            and not (self.are_versions and self._of_the_gold(str(choices.gold)))
            and len(covered_by_all(study, [str(choices.gold), before, after]))
        )
        self.judged = judge and self.can_judge
        self.kinds = JUDGED if self.judged else UNJUDGED
        self._plain = Comparison(
            study, replace(self.choices, gold=before, systems=(after,), mode="exact")
        )
        pair = replace(self.choices, systems=(before, after))
        self.comparison = Comparison(study, pair) if self.judged else self._plain

    def _of_the_gold(self, gold: str) -> bool:
        return versions(self.study, gold)[0] == versions(self.study, self.after)[0]

    def differences(self) -> pl.LazyFrame:
        """Returns all items of `after`, with `before` taken as right, where both cover the text."""
        mode = MODES["bag" if self._plain.without_offsets else "exact"]
        return all_items(self.view, self.before, self.after, mode, mutual=True)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Items with their `change`, in the order of the texts."""

        def make() -> pd.DataFrame:
            rows = self._fixed_and_broken() if self.judged else self._changed()
            kinds = pl.col("change").cast(pl.Enum(list(self.kinds)))
            table = with_ids(self.study, rows.with_columns(kinds).sort(*IN_TEXT_ORDER, "change"))
            return table.astype({"label": "category", "other": "category"})

        seen = self.view.revisions([self.before, self.after])
        return summary(self.comparison, ("changes", self.judged, seen), make)

    def sentence(self) -> str:
        sizes, documents = self.rows["change"].value_counts(), len(self.comparison.documents)
        scope = f"In the {counted(documents, 'document')} compared,"
        if self.rows.empty:
            return f"{scope} the two {'make the same errors' if self.judged else 'are the same'}."
        if self.judged:
            was, now = self.comparison.micro_f()
            return (
                f"{scope} {self.after} fixes {counted(sizes['fixed'], 'error')} of {self.before} "
                f"and makes {counted(sizes['broken'], 'new one')}. The overall score "
                f"({measure_name(self.choices.beta)}) goes from {was:.1f} to {now:.1f}."
            )
        verbs = ("adds", "removes", "relabels", "moves the edges of")
        done = [
            f"{verb} {counted(sizes[kind], 'name')}"
            for verb, kind in zip(verbs, UNJUDGED, strict=True)
            if sizes[kind]
        ]
        return f"{scope} {self.after} {listed(done)}."

    def by_document(self) -> pd.DataFrame:
        """Returns each changed document's title, its count of each kind of change, and the sum in
        `changes`. The most changed come first."""
        counts = self.rows.groupby(["document", "change"], observed=False).size().unstack()
        counts = counts.set_axis(list(self.kinds), axis=1).set_axis(counts.index.astype("str"))
        table = catalogue(self.study)[["title"]].join(counts).reset_index()
        table["changes"] = table[list(self.kinds)].sum(axis=1)
        return table[table["changes"] > 0].sort_values("changes", ascending=False, kind="stable")

    def select(self, change: str | None, document: str | None) -> pd.DataFrame:
        wanted = {"change": change, "document": document}
        return only(self.rows, **{column: [value] for column, value in wanted.items() if value})

    def lines(self, rows: pd.DataFrame) -> Iterator[Line]:
        """Yields these of `self.rows` in context. A line's `system` has the error or the name."""
        rows = rows.astype(object)
        rows = rows.assign(system=np.where(rows["change"] == "fixed", self.before, self.after))
        by_name = self.comparison.mode.pairing is None
        pair = (self.before, self.after) if self.judged else None
        return lines(self.view, self.comparison.gold, rows, by_name=by_name, pair=pair)

    def effect(self) -> pd.DataFrame:
        """Returns each tagger's micro F-score with either layer as the gold."""
        systems = tuple(s for s in self.choices.systems if s not in (self.before, self.after))
        choices = (
            replace(self.choices, gold=g, systems=systems) for g in (self.before, self.after)
        )
        return effect(*(Comparison(self.study, with_gold) for with_gold in choices))

    def _fixed_and_broken(self) -> pl.LazyFrame:
        name = pl.col("name").str.normalize("NFC").str.replace_all(" ", "", literal=True)
        place = ["start", "end"] if self.comparison.mode.pairing else [name]
        same: list[str | pl.Expr] = ["document", "outcome", "label", *place]
        was, now = (
            items(self.comparison, system).filter(pl.col("outcome") != "tp")
            for system in (self.before, self.after)
        )
        sides = {"fixed": (was, now), "broken": (now, was)}
        return pl.concat(
            errors.join(other, on=same, how="anti").with_columns(change=pl.lit(change))
            for change, (errors, other) in sides.items()
        )

    def _changed(self) -> pl.LazyFrame:
        """A name that changed is listed once: as `after` has it, if that label is chosen."""
        outcome, labels = pl.col("outcome"), self.choices.labels
        once = (outcome == "fp") | ((outcome == "fn") & ~pl.col("other").is_in(labels))
        change = pl.col("error").cast(str).replace_strict(_CHANGE_OF, default="reshaped")
        rows = self.differences().filter(once, pl.col("label").is_in(labels))
        return rows.with_columns(change=change)
