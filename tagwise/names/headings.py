"""Under which heading each mention of a layer is counted. The index, the network, the counts, the
map and the exports all ask here, and so agree.

A mention that the user moved goes where they put it. Any other goes by its ref, if its file gave
it one, and else by its spelling. What is merged then follows the heading that it was merged into.
"""

from collections.abc import Mapping
from functools import cached_property

import polars as pl

from tagwise.names.authority import UNPRINTABLE, Name, authority
from tagwise.names.facts import Facts
from tagwise.names.mentions import mention_rows
from tagwise.names.refs import Refs, link_rows, links_are_refs
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import keys_of
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tagwise.store.study import ORIGINAL

MENTION = ["document", "start", "end", "label"]
SPELLING, HEADING = ["label", "spelling"], ["label", "heading"]


class Headings:
    """The headings are those of the whole study, whichever documents the view is of."""

    def __init__(self, view: View, choices: Choices, layer: str) -> None:
        self._view, self._layer, self.authority = view, layer, authority(view.study)
        self._whole, originals = View(view.study.whole, choices), view.study.files(ORIGINAL)
        self.state = self._whole.revisions([layer]), len(originals), self.authority.state

    @cached_property
    def refs(self) -> Refs | None:
        """None where the layer has none."""
        if not links_are_refs(self._view.study, self._layer):
            return None
        refs = get_or_compute(
            ("refs", self._layer),
            self.state,
            lambda: Refs(self._whole, self._layer, self.authority),
            lambda refs: 1_500 * len(refs.links),
        )
        return refs if refs.links else None

    @cached_property
    def facts(self) -> dict[Name, Facts]:
        """By entry, for those that have any."""
        return self.authority.facts(self.refs.facts() if self.refs else {})

    def spelled(self) -> pl.LazyFrame:
        """Returns the `mention_rows` that have a letter or a digit, each with its `spelling`."""
        rows = mention_rows(self._view, self._layer)
        named = rows.filter(pl.col("name").str.contains(r"[\p{L}\p{N}]"))
        return named.with_columns(spelling=pl.col("name").str.replace_all(UNPRINTABLE, ""))

    def rows(self) -> pl.LazyFrame:
        """Returns `spelled`, each with its `heading`, and its `former` one before any merge."""
        rows = self.spelled().with_columns(heading="spelling")
        if refs := self.refs:
            linked = link_rows(self._view, self._layer).join(
                refs.by_link(), ["document", "label", "link"]
            )
            rows = _overruled(rows, by_name(refs.by_spelling(), "spelling", "heading"), SPELLING)
            rows = _overruled(rows, linked.drop("link"), [*MENTION, "spelling"])
        if self.authority.moved:
            rows = _overruled(rows, self._moved.lazy(), MENTION)
        merged = by_name(self.authority.merged, "former", "heading")
        rows = rows.with_columns(former="heading")
        return _overruled(rows, merged, ["label", "former"])

    @cached_property
    def _moved(self) -> pl.DataFrame:
        """The `heading` of each moved mention. Where this layer or a lens draws its edges
        otherwise, it is the mention that starts or ends at the same place."""
        moved = self.authority.moved
        keys = keys_of(self._view.study, [document for document, _, _ in moved])
        rows = [
            (key, *place[1:], *name) for key, (place, name) in zip(keys, moved.items(), strict=True)
        ]
        columns = dict.fromkeys(["document", "from", "to"], pl.Int32) | dict.fromkeys(HEADING, str)
        places = pl.LazyFrame(rows, columns, orient="row")
        mentions = self.spelled().filter(pl.col("document").is_in(keys)).select(MENTION)
        near = pl.concat(
            mentions.join(
                places.with_columns(pl.col(theirs).alias(ours)), ["document", "label", ours]
            )
            for ours, theirs in (("start", "from"), ("end", "to"))
        )
        apart = (pl.col("start") - pl.col("from")).abs() + (pl.col("end") - pl.col("to")).abs()
        nearest = near.sort(apart, "start", "end", "from", "to")
        for key in (["document", "from", "to"], MENTION):
            nearest = nearest.unique(key, keep="first", maintain_order=True)
        return nearest.select(*MENTION, "heading").collect()


def by_name(values: Mapping[Name, str], name_column: str, value_column: str) -> pl.LazyFrame:
    rows = [(label, name, value) for (label, name), value in values.items()]
    columns = dict.fromkeys(["label", name_column, value_column], pl.String)
    return pl.LazyFrame(rows, columns, orient="row")


def _overruled(rows: pl.LazyFrame, headings: pl.LazyFrame, on: list[str]) -> pl.LazyFrame:
    """Gives the rows for which `headings` has another heading that one."""
    joined = rows.join(headings.rename({"heading": "other"}), on, "left")
    return joined.with_columns(heading=pl.coalesce("other", "heading")).drop("other")
