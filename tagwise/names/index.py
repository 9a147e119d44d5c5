"""An index of a layer's names: an entry for each, with its spellings, mentions and documents."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd
import polars as pl
from xxhash import xxh3_64_hexdigest

from tagwise.corpus.columns import shown_name
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.names import fold
from tagwise.names.authority import UNPRINTABLE, Name, as_spelling, authority
from tagwise.names.mentions import mention_rows
from tagwise.query.catalogue import catalogue, covered_documents, metadata, with_ids
from tagwise.query.choices import Choices
from tagwise.query.context import Context, in_context
from tagwise.query.coverage import scope
from tagwise.query.results import stored_summary, summarise_in_parts
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted

COLUMNS = ["name", "label", "identifier", "spellings", "mentions", "documents"]
SEPARATOR = "; "
"""Stands between an entry's spellings in a table."""
LONE_INITIAL = r"^\W*\p{Lu}\W*$"

_SPELLING, _HEADING = ["label", "spelling"], ["label", "heading"]


class IndexEntry(NamedTuple):
    """One row of `NameIndex.entries`."""

    entry: int
    name: str
    label: str
    identifier: str
    spellings: list[str]
    mentions: int
    documents: int


class ContextLine(NamedTuple):
    """One mention, with the words around it."""

    document: str
    title: str
    context: Context


class NameIndex:
    """A layer's names with the chosen labels. A name needs a letter or a digit to be one."""

    def __init__(
        self, study: Study, choices: Choices, layer: str, shared_with: Sequence[str] = ()
    ) -> None:
        """Only the documents count that the layers `shared_with` cover too."""
        self.study, self.choices, self.layer = study, choices, layer
        self.layers = tuple(sorted({layer, *shared_with}))
        self.view = View(study, choices, read_by=self.layers if shared_with else ())
        self.authority = authority(study)
        self.documents = covered_documents(study, self.layers)
        keys = xxh3_64_hexdigest(self.documents["key"].to_numpy().tobytes())
        self.state = self.view.revisions([layer]), keys, choices.labels, self.authority.state
        """Equal for indexes that have the same entries and mentions."""

    @property
    def scope(self) -> str:
        """Says of which documents the index speaks, as in 'in all 30 documents'."""
        return scope(self.study, self.layers)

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

    def names(self, numbers: Sequence[int]) -> list[Name]:
        """Returns the label and the heading of these entries."""
        return self.entries[list(numbers)].select("label", "name").rows() if numbers else []

    def search(self, words: str = "", *, by_alphabet: bool = False) -> pl.DataFrame:
        """Returns the entries whose heading, spellings or identifier hold these words."""
        rows, wanted = self.entries, _folded(pl.lit(fold(words)))
        if words.strip():
            searched = pl.concat_str("name", "identifier", pl.col("spellings").list.join("\0"))
            rows = rows.filter(_folded(searched).str.contains(wanted, literal=True))
        return rows.sort(alphabetical(pl.col("name")), "name", "label") if by_alphabet else rows

    def mentions(self, entries: Sequence[int] | None = None) -> pl.LazyFrame:
        """Returns `mention_rows` with each one's `entry`: all of them, or those of some entries."""
        headings = self.scan_entries().select("entry", "label", heading="name")
        if entries is not None:
            headings = headings.filter(pl.col("entry").is_in(entries))
        return self._mentions_with_headings().join(headings, _HEADING, build_side="force_right")

    def spellings(self, entry: int) -> dict[str, int]:
        """Returns how often each of an entry's spellings is used, the commonest first."""
        counts = self.mentions([entry]).group_by("spelling").len().collect()
        return dict(counts.sort("len", "spelling", descending=[True, False]).rows())

    def lines(self, entry: int, first: int, count: int) -> list[ContextLine]:
        """Returns some of an entry's mentions in context, in the order of the texts."""
        rows = self.mentions([entry]).sort("document", "start", "end", "name").slice(first, count)
        shown = with_ids(self.study, rows.select("document", "start", "end", "name"))
        titles = catalogue(self.study)["title"]
        texts = {d.id: d.text for d in self.study.documents(shown["document"].unique())}
        return [
            ContextLine(id_, titles[id_], in_context(texts[id_], start, end, name, width=70))
            for id_, start, end, name in shown.to_numpy()
        ]

    def table(self) -> pd.DataFrame:
        """Returns the index with `COLUMNS`, as it is downloaded and read back."""
        joined = self.entries.with_columns(pl.col("spellings").list.join(SEPARATOR))
        return joined.select(COLUMNS).to_pandas()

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

    def _mentions_with_headings(self) -> pl.LazyFrame:
        """The `mention_rows` that count, each with its `spelling` and its entry's `heading`."""
        rows = mention_rows(self.view, self.layer).filter(
            pl.col("label").is_in(self.choices.labels), pl.col("name").str.contains(r"[\p{L}\p{N}]")
        )
        if len(self.layers) > 1:
            rows = rows.filter(pl.col("document").is_in(self.documents["key"].tolist()))
        rows = rows.with_columns(spelling=pl.col("name").str.replace_all(UNPRINTABLE, ""))
        return _under_headings(rows, _by_name(self.authority.merged, "spelling", "heading"))

    def _count_entries(self) -> pl.DataFrame:
        """`entries`, without `spellings` where the heading is the only one."""
        position = pl.col("document").cast(pl.Int64) * 2**32 + pl.col("start")
        sums = {"mentions": pl.len(), "documents": pl.n_unique("document"), "first": position.min()}
        mentions = self._mentions_with_headings()
        counts = summarise_in_parts(mentions, "heading", lambda p: p.group_by(_HEADING).agg(**sums))
        order = [-pl.col("mentions", "documents").cast(pl.Int32), "first", *_HEADING]
        counts = counts.sort(order).drop("first")
        merged = self._merged_spellings().lazy()
        details = (
            merged.group_by(_HEADING).agg(spellings="spelling"),
            _by_name(self.authority.identifiers, "heading", "identifier"),
            self._links(merged.select(*_SPELLING, "heading")),
        )
        rows = counts.lazy().with_row_index("entry")
        for detail in details:
            rows = rows.join(detail, _HEADING, "left", maintain_order="left")
        rows = rows.with_columns(identifier=pl.coalesce("identifier", "link", pl.lit("")))
        return rows.drop("link").rename({"heading": "name"}).collect()

    def _merged_spellings(self) -> pl.DataFrame:
        """The spellings in use of each heading that has had a merge, the commonest first."""
        headings = _by_name(self.authority.merged, "spelling", "heading")
        rows = self._mentions_with_headings().join(headings, _HEADING, "semi")
        counts = rows.group_by(*_HEADING, "spelling").len()
        return counts.sort("len", "spelling", descending=[True, False]).collect()

    def _links(self, headings: pl.LazyFrame) -> pl.LazyFrame:
        """The link that more than half of each entry's linked mentions have in the layer itself."""

        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            linked = self.study.linked(self.layer, batch["key"].tolist())
            ids, rows = batch.index[batch["key"].isin(linked)], []
            for document, layers in self.view.annotated([self.layer], ids):
                number = batch.index.get_loc(document.id)
                rows += [
                    (number, m.label, as_spelling(shown_name(m, document.text)), m.link)
                    for m in layers[self.layer].mentions
                    if m.link and canonical(m.link) != NIL
                ]
            columns = {"document": int, "label": str, "spelling": str, "link": str}
            return pl.DataFrame(rows, columns, orient="row")

        links = _under_headings(self.view.stored("links", [self.layer], compute), headings)
        counts = links.group_by(*_HEADING, "link").len()
        return counts.filter(2 * pl.col("len") > pl.sum("len").over(_HEADING)).drop("len")


def alphabetical(names: pl.Expr) -> pl.Expr:
    """Returns a key that sorts names word by word, whatever their accents and capitals."""
    plain = names.str.normalize("NFKD").str.to_lowercase()
    return plain.str.replace_all(r"[^\p{L}\p{N} ]", "").str.strip_chars()


def field_headings(fields: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Returns a heading for each field of metadata, which no other column of a table has."""
    used = {heading.lower() for heading in taken}
    return [f"{field} (metadata)" if field.lower() in used else field for field in fields]


def _folded(text: pl.Expr) -> pl.Expr:
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\p{M}\s]", "")
    return plain.str.replace_many(["ß", "ς"], ["ss", "σ"])


def _by_name(values: Mapping[Name, str], name_column: str, value_column: str) -> pl.LazyFrame:
    rows = [(label, name, value) for (label, name), value in values.items()]
    columns = dict.fromkeys(["label", name_column, value_column], pl.String)
    return pl.LazyFrame(rows, columns, orient="row")


def _under_headings(rows: pl.LazyFrame, headings: pl.LazyFrame) -> pl.LazyFrame:
    """Gives each row the `heading` of its spelling, which is that spelling if it has no other."""
    joined = rows.join(headings, _SPELLING, "left")
    return joined.with_columns(heading=pl.coalesce("heading", "spelling"))
