"""All that a site is made from: its documents in order of date, its entries and their mentions."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

import pandas as pd
import polars as pl

from tagwise.corpus.dates import years_title
from tagwise.corpus.formats.rows import heading_key
from tagwise.corpus.names import printable, tidy
from tagwise.export.site.addresses import EntityAddresses, document_address
from tagwise.export.site.publication import Publication, without_folders
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.query.catalogue import catalogue, field_texts, keys_of
from tagwise.query.dates import document_dates, in_order_of_date
from tagwise.query.document_groups import period_start, periods_for

UNDATED = "Undated"
_AUTHORS = ("author", "creator", "sender", "from", "auteur", "autor")


class DocumentPage(NamedTuple):
    id: str
    address: str
    title: str
    date: str
    period: str
    """Its year or a longer period, or `UNDATED`."""
    language: str
    fields: Mapping[str, str]
    """Those of the chosen fields that it has."""

    @property
    def public_id(self) -> str:
        """Its id or, if that is a path, its page's name."""
        return self.id if without_folders(self.id) == self.id else PurePosixPath(self.address).stem

    @property
    def author(self) -> str:
        by_key = {heading_key(field): value for field, value in self.fields.items()}
        return next(filter(None, map(by_key.get, _AUTHORS)), "")


class Timeline(NamedTuple):
    """`bars` have a period's place from 1 on, its title and its size. Empty periods have none."""

    bars: list[tuple[int, str, int]]
    places: int
    ticks: list[tuple[int, str]]
    undated: int


class Contents:
    def __init__(self, index: NameIndex, publication: Publication) -> None:
        self.index, self.publication = index, publication
        self.entries = list(map(IndexEntry._make, index.entries.rows()))
        self.addresses = EntityAddresses(index)
        self._periods = periods_for(index.study)
        self._places = {title: n for n, title in enumerate(self._periods.cat.categories, 1)}

    @cached_property
    def documents(self) -> list[DocumentPage]:
        study = self.index.study
        known, dates = catalogue(study), _by_id(document_dates(study)["written"])
        titles, languages, periods = (
            _by_id(known["title"]),
            _by_id(known["language"]),
            _by_id(self._periods),
        )
        fields = {
            field: _by_id(field_texts(study.whole, field)) for field in self.publication.fields
        }
        return [
            DocumentPage(
                id_,
                document_address(id_),
                titles.get(id_) or "Untitled",
                dates.get(id_, ""),
                periods.get(id_, UNDATED),
                languages.get(id_, ""),
                {field: values[id_] for field, values in fields.items() if id_ in values},
            )
            for id_ in in_order_of_date(study)
        ]

    @cached_property
    def mentions(self) -> pl.DataFrame:
        """The index's mentions in the order of `documents`, whose place is their `rank`."""
        rows = self.index.mentions().join(self.index.in_order_of_date(), "document")
        return rows.sort("rank", "start", "end", "entry", "name").collect()

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Each document's place in `documents`, by its key."""
        keys = keys_of(self.index.study, [page.id for page in self.documents])
        return {key: rank for rank, key in enumerate(keys)}

    @property
    def years(self) -> str:
        dated = document_dates(self.index.study)["first_year"].dropna()
        return years_title(dated.min(), dated.max()) if len(dated) else ""

    def timeline(self, ranks: Iterable[int]) -> Timeline:
        """Returns how often each period occurs among the documents with these places."""
        sizes = Counter(self.documents[rank].period for rank in ranks)
        undated = sizes.pop(UNDATED, 0)
        bars = sorted((self._places[title], title, size) for title, size in sizes.items())
        return Timeline(bars, len(self._places), self._ticks, undated)

    @cached_property
    def _ticks(self) -> list[tuple[int, str]]:
        step = 1 + len(self._places) // 7
        roomy = list(self._places.items())[
            : len(self._places) - step // 2
        ]  # For the last one's text.
        return [(place, period_start(title)) for title, place in roomy[::step]]


def _by_id(values: pd.Series) -> dict[str, str]:
    return {
        str(id_): tidy(printable(without_folders(str(value))))
        for id_, value in values.dropna().items()
    }
