"""Where words stand in a study's texts.

The texts are kept folded in a stored table, in which Polars counts each document's hits. Only the
documents whose hits are shown are read.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import pandas as pd
import polars as pl

from tagwise.corpus.finding import Query, searchable
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_documents, documents_noun, with_ids
from tagwise.query.context import Context, in_context
from tagwise.query.dates import document_dates, in_order_of_date, years
from tagwise.query.document_groups import over_time
from tagwise.query.results import stored_table
from tagwise.query.versions import documents, revisions
from tagwise.store.study import Study
from tagwise.wording import counted

COLUMNS = ["document", "start", "end", "context"]
_FOLDED_IN_A_MOMENT = 10_000_000
"""Characters."""


class Hit(NamedTuple):
    document: str
    start: int
    end: int
    context: Context


class Search:
    """The hits in the selected documents, in order of date."""

    def __init__(self, study: Study, typed: str) -> None:
        self.study, self.typed, self.query = study, " ".join(typed.split()), Query.typed(typed)

    @cached_property
    def counts(self) -> "pd.Series[int]":
        """How many hits each document has that has any, by id."""
        whole = self.study.whole
        everywhere = get_or_compute(
            ("search", self.query),
            revisions(whole),
            lambda: _count(whole, self.query),
            lambda counts: 60 * len(counts),
        )
        order = in_order_of_date(self.study)
        return everywhere.reindex(order[order.isin(everywhere.index)])

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def hits(self, first: int = 0, count: int | None = None) -> Iterator[Hit]:
        """Yields `count` hits, or else all, from the one with this number."""
        skipped = self.counts[self.counts.cumsum() <= first]
        within = first - int(skipped.sum())
        stop = None if count is None else within + count
        return islice(self._hits_in(self.counts.index[len(skipped) :][:count]), within, stop)

    def number_of(self, document: str, start: int) -> int | None:
        """Returns the number of the hit that starts here, from 0, or None if none does."""
        if document not in self.counts.index:
            return None
        starts = [span[0] for span in self.query.hits(self.study.document(document).text)]
        earlier = self.counts.cumsum()[document] - self.counts[document]
        return int(earlier) + starts.index(start) if start in starts else None

    def table(self, most: int | None = None) -> pd.DataFrame:
        """Returns the hits with `COLUMNS`."""
        rows = [(*hit[:3], "".join(hit.context[:3])) for hit in self.hits(0, most)]
        return pd.DataFrame(rows, columns=COLUMNS)

    def described(self, most: int) -> pd.DataFrame:
        """Returns the `table`, with each document's `title` and `date`."""
        titles, dates = catalogue(self.study)["title"], document_dates(self.study)["written"]
        table = self.table(most)
        return table.assign(title=table["document"].map(titles), date=table["document"].map(dates))

    def by_period(self) -> "pd.Series[int]":
        """Returns the hits in dated documents by year or, over a long time, by longer periods."""
        return over_time(self.study, self.counts)

    def sentence(self) -> str:
        texts = counted(len(catalogue(self.study)), documents_noun(self.study))
        if not self.total:
            return f"“{self.typed}” was not found in the {texts}."
        times, is_undated = counted(self.total, "hit"), years(self.study).isna()
        undated = int(self.counts[is_undated[self.counts.index]].sum())
        left_out = (
            f" Undated documents have {undated:,} of the hits."
            if undated and not is_undated.all()
            else ""
        )
        return f"“{self.typed}” has {times}, in {len(self.counts):,} of the {texts}.{left_out}"

    def _hits_in(self, ids: pd.Index) -> Iterator[Hit]:
        for document in self.study.documents(ids):
            for start, end in self.query.hits(document.text):
                yield Hit(document.id, start, end, in_context(document.text, start, end, ""))


def prepare_search(study: Study) -> None:
    """Folds the texts of a large study ahead of time, so that its first search is quick too."""
    if documents(study)["length"].sum() > _FOLDED_IN_A_MOMENT:
        _folded_texts(study)


def _folded_texts(study: Study) -> pl.LazyFrame:
    def fold(batch: pd.DataFrame) -> pl.DataFrame:
        words = [searchable(document.text) for document in study.documents(batch.index)]
        return pl.DataFrame({"words": words}, {"words": str}).with_row_index("document")

    return stored_table(study, "searchable", covered_documents(study, []), [], fold)


def _count(study: Study, query: Query) -> "pd.Series[int]":
    columns = {phrase: f"phrase {number}" for number, phrase in enumerate(query.phrases)}
    times = {
        name: pl.col("words").str.count_matches(pl.escape_regex(phrase.literal))
        for phrase, name in columns.items()
    }
    has_groups = (
        pl.sum_horizontal(columns[phrase] for phrase in group) > 0 for group in query.groups
    )
    rows = (
        _folded_texts(study)
        .select("document", **times)
        .filter(*has_groups)
        .select("document", hits=pl.sum_horizontal(columns.values()))
    )
    table = with_ids(study, rows.collect(engine="streaming"))
    return table["hits"].astype(int).set_axis(table["document"].astype("str"))
