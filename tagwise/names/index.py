"""An index of a layer's names: an entry for each, with its spellings, mentions and documents."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd
import polars as pl
from xxhash import xxh3_64_hexdigest

from tagwise.corpus.coordinates import Point
from tagwise.corpus.names import fold
from tagwise.jobs.language import language
from tagwise.names.alphabet import alphabetical
from tagwise.names.authority import Name
from tagwise.names.headings import HEADING, MENTION, Headings
from tagwise.names.refs import link_rows, links_are_refs
from tagwise.query.catalogue import catalogue, covered_documents, keys_of, metadata, with_ids
from tagwise.query.choices import Choices
from tagwise.query.context import Context, in_context
from tagwise.query.coverage import scope
from tagwise.query.dates import in_order_of_date
from tagwise.query.results import stored_summary, summarise_in_parts
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted

COLUMNS = ["name", "label", "identifier", "spellings", "mentions", "documents"]
SEPARATOR = "; "
"""Stands between an entry's spellings in a table."""
LONE_INITIAL = r"^\W*\p{Lu}\W*$"

_FACTS = {
    "label": pl.String,
    "heading": pl.String,
    "identifier": pl.String,
    "other_identifiers": pl.List(pl.String),
    "latitude": pl.Float64,
    "longitude": pl.Float64,
}


class IndexEntry(NamedTuple):
    """One row of `NameIndex.entries`."""

    entry: int
    name: str
    label: str
    identifier: str
    spellings: list[str]
    mentions: int
    documents: int
    other_identifiers: list[str] | None = None
    latitude: float | None = None
    longitude: float | None = None

    @property
    def key(self) -> Name:
        return self.label, self.name

    @property
    def identifiers(self) -> list[str]:
        """All of them, the main one first."""
        return list(filter(None, [self.identifier, *(self.other_identifiers or ())]))

    @property
    def coordinates(self) -> Point | None:
        if self.latitude is None or self.longitude is None:
            return None
        return self.latitude, self.longitude


class ContextLine(NamedTuple):
    """One mention, with the words around it."""

    document: str
    title: str
    context: Context
    start: int
    end: int


class NameIndex:
    """A layer's names with the chosen labels. A name needs a letter or a digit to be one."""

    def __init__(
        self, study: Study, choices: Choices, layer: str, shared_with: Sequence[str] = ()
    ) -> None:
        """Only the documents count that the layers `shared_with` cover too."""
        self.study, self.choices, self.layer = study, choices, layer
        self.layers, self._shared_with = tuple(sorted({layer, *shared_with})), shared_with
        self.view = View(study, choices, read_by=self.layers if shared_with else ())
        self.headings = Headings(self.view, choices, layer)
        self.authority = self.headings.authority
        self.documents = covered_documents(study, self.layers)
        keys = xxh3_64_hexdigest(self.documents["key"].to_numpy().tobytes())
        self.mentions_state = self.view.revisions([layer]), keys, choices.labels
        """Equal for indexes that have the same mentions, under whatever headings."""
        self.state = self.mentions_state, self.headings.state
        """Equal for indexes that have the same entries too."""

    def again(self, study: Study | None = None) -> "NameIndex":
        """Returns the index as it is now, after a change or of other documents."""
        return NameIndex(study or self.study, self.choices, self.layer, self._shared_with)

    @property
    def scope(self) -> str:
        """Says of which documents the index speaks, as in 'in all 30 documents'."""
        return scope(self.study, self.layers)

    @property
    def language(self) -> str:
        """That of most of the study's texts, by which the names are sorted."""
        return language(self.study.whole)

    def sentence(self) -> str:
        """Says whose names these are, how many, and in which documents."""
        names, mentions = len(self.entries), int(self.entries["mentions"].sum())
        return (
            f"{self.layer} has {counted(names, 'different name')} with "
            f"{counted(mentions, 'mention')}, {self.scope}."
        )

    @cached_property
    def entries(self) -> pl.DataFrame:
        """The fields of `IndexEntry`, by mentions, then documents, then the order of the texts."""
        return self.scan_entries().collect()

    def scan_entries(self) -> pl.LazyFrame:
        """Returns `entries` unread, for a caller that needs only some columns or rows."""
        rows = stored_summary(self.study, "index", self.state, self._count_entries)
        spellings = pl.coalesce("spellings", pl.concat_list("name"))
        return rows.with_columns(spellings=spellings).select(IndexEntry._fields)

    def find(self, name: Name) -> IndexEntry | None:
        """Returns the entry that has this heading, or into which it was merged."""
        label, heading = self.authority.entry(name)
        rows = self.entries.filter(label=label, name=heading).rows()
        return IndexEntry(*rows[0]) if rows else None

    def entry(self, number: int) -> IndexEntry:
        return IndexEntry._make(self.entries.row(number))

    def names(self, numbers: Sequence[int]) -> list[Name]:
        """Returns the label and the heading of these entries."""
        return self.entries[list(numbers)].select("label", "name").rows() if numbers else []

    def search(self, words: str = "", *, by_alphabet: bool = False) -> pl.DataFrame:
        """Returns the entries whose heading, spellings or identifier hold these words."""
        rows, wanted = self.entries, _folded(pl.lit(fold(words)))
        if words.strip():
            lists = pl.col("spellings", "other_identifiers").list.join("\0")
            searched = pl.concat_str("name", "identifier", lists, ignore_nulls=True)
            rows = rows.filter(_folded(searched).str.contains(wanted, literal=True))
        order = alphabetical(pl.col("name"), self.language), "name", "label"
        return rows.sort(order) if by_alphabet else rows

    def mentions(self, entries: Sequence[int] | None = None) -> pl.LazyFrame:
        """Returns `mention_rows` with each one's `entry`: all of them, or those of some entries."""
        headings = self.scan_entries().select("entry", "label", heading="name")
        if entries is not None:
            headings = headings.filter(pl.col("entry").is_in(entries))
        return self._mentions_with_headings().join(headings, HEADING, build_side="force_right")

    def spellings(self, entry: int) -> dict[str, int]:
        """Returns how often each of an entry's spellings is used, the commonest first."""
        counts = self.mentions([entry]).group_by("spelling").len().collect()
        return dict(counts.sort("len", "spelling", descending=[True, False]).rows())

    def merged_headings(self, entry: IndexEntry) -> list[str]:
        """Returns the headings of refs and of moved mentions that were merged into an entry."""
        refs, known = self.headings.refs, self.authority
        names = dict.fromkeys([*(refs.links if refs else ()), *known.moved.values()])
        return [name[1] for name in names if name != entry.key == known.entry(name)]

    def lines(self, entry: int, first: int, count: int) -> list[ContextLine]:
        """Returns some of an entry's mentions in context, the oldest documents first."""
        rows = self.mentions([entry]).join(self.in_order_of_date(), "document")
        return self.in_context(rows.sort("rank", "start", "end", "name").slice(first, count))

    def first_lines(self, entries: Sequence[int]) -> dict[int, ContextLine]:
        """Returns the first mention of each of these entries, in context."""
        rows = self.mentions(entries).sort(
            "fits", "document", "start", descending=[True, False, False]
        )
        first = rows.unique("entry", keep="first").collect()
        return dict(zip(first["entry"], self.in_context(first.lazy()), strict=True))

    def in_context(self, mentions: pl.LazyFrame) -> list[ContextLine]:
        shown = with_ids(self.study, mentions.select("document", "start", "end", "name"))
        titles = catalogue(self.study)["title"]
        texts = {d.id: d.text for d in self.study.documents(shown["document"].unique())}
        return [
            ContextLine(id_, titles[id_], in_context(texts[id_], start, end, name, 70), start, end)
            for id_, start, end, name in shown.to_numpy()
        ]

    def in_order_of_date(self) -> pl.LazyFrame:
        """Returns each `document` with its `rank`."""
        keys = keys_of(self.study, in_order_of_date(self.study))
        return pl.LazyFrame({"document": pl.Series(keys, dtype=pl.Int32)}).with_row_index("rank")

    def per_document(self, entry: int) -> "pd.Series[int]":
        """Returns an entry's mentions by id, in the documents that have any."""
        counts = with_ids(self.study, self.mentions([entry]).group_by("document").len())
        return counts["len"].set_axis(counts["document"].astype("str")).astype(int)

    def table(self) -> pd.DataFrame:
        """Returns the index as it is downloaded and read back: `COLUMNS`, and then
        `other_identifiers`, `latitude` and `longitude` if any entry has them."""
        more = ["other_identifiers", "latitude", "longitude"]
        filled = [name for name in more if self.entries[name].count()]
        joined = pl.col("spellings", "other_identifiers").list.join(SEPARATOR)
        return self.entries.with_columns(joined).select(*COLUMNS, *filled).to_pandas()

    def places(self) -> pl.DataFrame:
        """Returns the `mentions` of each `entry` in each `document`, in the order of both."""
        counts = self.mentions().group_by("entry", "document").len("mentions")
        return counts.sort("entry", "document").collect()

    def by_document(self) -> pd.DataFrame:
        """Returns a row for each entry in each document, with that document's metadata."""
        entries = self.entries.select("entry", *COLUMNS[:3])
        rows = self.places().join(entries, on="entry", maintain_order="left")
        table = with_ids(self.study, rows.select(*COLUMNS[:3], "document", "mentions"))
        fields = metadata(self.study)
        fields = fields.set_axis(field_headings([*fields.columns], [*table.columns]), axis=1)
        return pd.concat([table, fields.reindex(table["document"]).set_axis(table.index)], axis=1)

    def spelled_mentions(self) -> pl.LazyFrame:
        """Returns `mentions` without their entries, which no merge changes."""
        return self._counted(self.headings.spelled())

    def _mentions_with_headings(self) -> pl.LazyFrame:
        return self._counted(self.headings.rows())

    def _counted(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        rows = rows.filter(pl.col("label").is_in(self.choices.labels))
        if len(self.layers) > 1:
            rows = rows.filter(pl.col("document").is_in(self.documents["key"].tolist()))
        return rows

    def _count_entries(self) -> pl.DataFrame:
        """`entries`, without `spellings` where the heading is the only one."""
        position = pl.col("document").cast(pl.Int64) * 2**32 + pl.col("start")
        sums = {
            "mentions": pl.len(),
            "documents": pl.n_unique("document"),
            "first": position.min(),
            "varies": (pl.col("spelling") != pl.col("heading")).any(),
        }
        mentions = self._mentions_with_headings()
        counts = summarise_in_parts(mentions, "heading", lambda p: p.group_by(HEADING).agg(**sums))
        order = [-pl.col("mentions", "documents").cast(pl.Int32), "first", *HEADING]
        varied = mentions.join(counts.lazy().filter("varies"), HEADING, "semi")
        uses = varied.group_by(*HEADING, "spelling").len()
        spellings = uses.sort("len", "spelling", descending=[True, False]).group_by(HEADING)
        rows = counts.sort(order).drop("first", "varies").lazy().with_row_index("entry")
        for detail in (spellings.agg(spellings="spelling"), self._facts(), self._guessed_links()):
            rows = rows.join(detail, HEADING, "left", maintain_order="left")
        rows = rows.with_columns(identifier=pl.coalesce("identifier", "link", pl.lit("")))
        return rows.drop("link").rename({"heading": "name"}).collect()

    def _facts(self) -> pl.LazyFrame:
        """An `identifier` is missing where nothing was said of it, and empty if it was removed."""
        rows = []
        for name, facts in self.headings.facts.items():
            main = next(iter(facts.identifiers), "" if facts.by_authority else None)
            others = facts.identifiers[1:]
            rows.append((*name, main, others or None, *(facts.coordinates or (None, None))))
        return pl.LazyFrame(rows, _FACTS, orient="row")  # type: ignore[arg-type]

    def _guessed_links(self) -> pl.LazyFrame:
        """The link that a tagger gave more than half of each entry's linked mentions. A mere match
        with a gazetteer waits until the user accepts it."""
        matches = pl.Series(self.authority.listed.published_identifiers, dtype=pl.String)
        links = link_rows(self.view, self.layer).filter(~pl.col("link").is_in(matches.implode()))
        if links_are_refs(self.study, self.layer) or links.head(1).collect().is_empty():
            return pl.LazyFrame(schema=dict.fromkeys([*HEADING, "link"], pl.String))
        linked = self._mentions_with_headings().join(links, [*MENTION, "spelling"])
        counts = linked.group_by(*HEADING, "link").len()
        return counts.filter(2 * pl.col("len") > pl.sum("len").over(HEADING)).drop("len")


def field_headings(fields: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Returns a heading for each field of metadata, which no other column of a table has."""
    used = {heading.lower() for heading in taken}
    return [f"{field} (metadata)" if field.lower() in used else field for field in fields]


def _folded(text: pl.Expr) -> pl.Expr:
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\p{M}\s]", "")
    return plain.str.replace_many(["ß", "ς"], ["ss", "σ"])
