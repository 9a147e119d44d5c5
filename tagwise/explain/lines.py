"""The lines of a concordance: each item in context, with what it is held against."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from scoring.error_classes import CLASSES
from scoring.outcomes import NOTHING
from tagwise.corpus.columns import shown_name
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Mention
from tagwise.corpus.placing import NameFinder
from tagwise.judgements.causes import causes
from tagwise.query.catalogue import catalogue
from tagwise.query.context import Context, in_context
from tagwise.query.view import View

DOWNLOAD_LIMIT = 200_000
"""The most lines in one file."""
_LONGEST = 500
"""How far before a name another may start and still be shown as overlapping it."""


class Line(NamedTuple):
    """`gold` and `found` are what the two sides have there, as in '“Delft” LOC'."""

    document: str
    title: str
    change: str
    system: str
    outcome: str
    error: str
    label: str
    start: int
    end: int
    before: str
    name: str
    after: str
    gold: str
    found: str
    note: str
    cause: str
    at: int | None


def lines(
    view: View,
    gold: str,
    rows: pd.DataFrame,
    *,
    by_name: bool = False,
    pair: tuple[str, str] | None = None,
) -> Iterator[Line]:
    """Yields each item in context.

    `rows` are items with a `system`, and maybe a `note` or a `change`.

    `by_name` is for the bag of names. With a `pair` of systems, `found` holds what both have.
    """
    layers = list(dict.fromkeys([gold, *(pair or rows["system"].unique())]))
    titles, marked = catalogue(view.study)["title"], causes(view.study)
    for first in range(0, len(rows), 2_000):
        batch = rows.iloc[first : first + 2_000].to_dict("records")
        ids = dict.fromkeys(row["document"] for row in batch)
        seen = {found[0].id: _Sorted(found) for found in view.annotated(layers, ids)}
        for row in batch:
            id_, start, end, label = row["document"], row["start"], row["end"], row["label"]
            context = seen[id_].context(start, end, row["name"])
            on_gold, found = _sides(seen[id_], row, gold, by_name=by_name)
            if pair:
                mended = on_gold if row["outcome"] == "fn" else ""
                loose = by_name or context.misplaced
                both = (
                    found
                    if name == row["system"]
                    else mended
                    if loose
                    else seen[id_].over(name, row)
                    for name in pair
                )
                found = " → ".join(side or "nothing" for side in both)
            yield Line(
                id_,
                titles[id_],
                row.get("change", ""),
                row["system"],
                row["outcome"],
                row["error"],
                label,
                start,
                end,
                *context[:3],
                on_gold,
                found,
                row.get("note") or _doubt(context.at, misplaced=context.misplaced and not by_name),
                marked.get((id_, start, end, label), ""),
                context.at,
            )


def _sides(seen: "_Sorted", row: dict[Any, Any], gold: str, *, by_name: bool) -> tuple[str, str]:
    described, is_gold = f"“{row['name']}” {row['label']}", row["outcome"] == "fn"
    if row["other"] == NOTHING:
        other = ""
    elif by_name or row["error"] == "correct":
        other = f"“{row['name']}” {row['other']}"
    else:
        other = seen.over(row["system"] if is_gold else gold, row) or row["other"]
    return (described, other) if is_gold else (other, described)


def as_table(listed_lines: Iterator[Line]) -> pd.DataFrame:
    """Returns lines as a table. For a download."""
    table = pd.DataFrame(list(listed_lines), columns=list(Line._fields)).drop(columns="at")
    if not table["change"].any():
        del table["change"]
    table["error"] = table["error"].map(CLASSES)
    return table.rename(columns={"error": "class", "gold": "gold has", "found": "system has"})


def _doubt(at: int | None, *, misplaced: bool) -> str:
    if at is None:
        return "This name is nowhere in the text."
    return "Its position (offsets) points elsewhere in the text." if misplaced else ""


class _Sorted:
    """One document's layers, in which the mentions at a place are found quickly."""

    def __init__(self, annotated: Annotated) -> None:
        self.text = annotated[0].text
        self._finder = NameFinder(self.text)
        self._layers = annotated[1]
        self._sorted: dict[str, Sequence[Mention]] = {}

    def context(self, start: int, end: int, name: str) -> Context:
        return in_context(self.text, start, end, name, finder=self._finder)

    def over(self, layer: str, row: dict[Any, Any]) -> str:
        if layer not in self._sorted:
            distinct = {mention[:3]: mention for mention in self._layers[layer].mentions}
            self._sorted[layer] = [distinct[key] for key in sorted(distinct)]
        mentions = self._sorted[layer]
        low, high = (
            bisect_left(mentions, edge, key=lambda mention: mention.start)
            for edge in (row["start"] - _LONGEST, row["end"])
        )
        near = [m for m in mentions[low:high] if m.end > row["start"]][:6]
        return " + ".join(f"“{shown_name(m, self.text)}” {m.label}" for m in near)
