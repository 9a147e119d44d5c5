"""An index of a layer's names: an entry for each, with its spellings, mentions and documents."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd
import polars as pl

from tagwise.corpus.columns import shown_name
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.names import fold
from tagwise.names.authority import UNPRINTABLE, Name, as_spelling, authority
from tagwise.names.mentions import mention_rows
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_documents, metadata, with_ids
from tagwise.query.choices import Choices
from tagwise.query.context import Context, in_context
from tagwise.query.coverage import scope
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted

COLUMNS = ["name", "label", "identifier", "spellings", "mentions", "documents"]
SEPARATOR = "; "
"""Stands between an entry's spellings in a table."""
LONE_INITIAL = r"^\W*\p{Lu}\W*$"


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
        self._state = self.view.revisions(self.layers), self.authority.state

    def cached(self, key: Hashable, make: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """Returns `make()`, which is kept for as long as the index stays the same."""
        whole = "index", self.layer, self.choices.labels, key
        return get_or_compute(whole, self._state, make, lambda own: int(own.estimated_size()))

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
        return self.cached("entries", self._entries)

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
        spellings, rows = self._spellings, self._rows()
        if entries is not None:
            spellings = spellings.filter(pl.col("entry").is_in(entries))
            rows = rows.filter(pl.col("name").is_in(spellings["found"].implode()))
        numbers = spellings.lazy().select("label", "entry", name="found")
        return rows.join(numbers, on=["label", "name"])

    def spellings(self, entry: int) -> dict[str, int]:
        """Returns how often each of an entry's spellings is used, the commonest first."""
        own = self._spellings.filter(entry=entry).group_by("spelling").agg(pl.sum("mentions"))
        return dict(own.sort("mentions", "spelling", descending=[True, False]).rows())

    def lines(self, entry: int, first: int, count: int) -> list[ContextLine]:
        """Returns some of an entry's mentions in context, in the order of the texts."""
        rows = self.mentions([entry]).sort("document", "start", "end", "name").slice(first, count)
        found, titles = with_ids(self.study, rows), catalogue(self.study)["title"]
        texts = {d.id: d.text for d in self.study.documents(found["document"].unique())}
        return [
            ContextLine(id_, titles[id_], in_context(texts[id_], start, end, name, width=70))
            for id_, start, end, name in found[["document", "start", "end", "name"]].to_numpy()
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

    def _rows(self) -> pl.LazyFrame:
        rows = mention_rows(self.view, self.layer).filter(
            pl.col("label").is_in(self.choices.labels)
        )
        if len(self.layers) > 1:
            rows = rows.filter(pl.col("document").is_in(self.documents["key"].tolist()))
        return rows

    @cached_property
    def _spellings(self) -> pl.DataFrame:
        """A row for each name as it was `found`, with its `spelling` and its entry's number."""

        def make() -> pl.DataFrame:
            first = (pl.col("document").cast(pl.Int64) * 2**32 + pl.col("start")).min()
            found = (
                self._rows()
                .group_by("label", found="name")
                .agg(mentions=pl.len(), documents=pl.col("document").unique(), first=first)
                .filter(pl.col("found").str.contains(r"[\p{L}\p{N}]"))
                .with_columns(spelling=pl.col("found").str.replace_all(UNPRINTABLE, ""))
                .join(_frame(self.authority.merged, "spelling", "name").lazy(), _SPELLING, "left")
                .with_columns(name=pl.coalesce("name", "spelling"))
                .collect(engine="streaming")
            )
            totals = found.group_by(_ENTRY).agg(
                total=pl.sum("mentions"),
                documents=pl.col("documents").list.explode().n_unique(),
                first=pl.min("first"),
            )
            ranked = totals.sort(
                "total", "documents", "first", *_ENTRY, descending=[True, True, *[False] * 3]
            )
            return found.drop("documents", "first").join(ranked.with_row_index("entry"), _ENTRY)

        return self.cached("spellings", make)

    def _entries(self) -> pl.DataFrame:
        ordered = self._spellings.sort("entry", -pl.col("mentions").cast(pl.Int64), "spelling")
        rows = ordered.group_by("entry", maintain_order=True).agg(
            pl.first("name", "label", "documents"),
            spellings=pl.col("spelling").unique(maintain_order=True),
            mentions=pl.first("total"),
        )
        return (
            rows.join(_frame(self.authority.identifiers, "name", "own"), _ENTRY, "left")
            .join(self._links(), "entry", "left")
            .with_columns(identifier=pl.coalesce("own", "link", pl.lit("")))
            .select(IndexEntry._fields)
            .sort("entry")
        )

    def _links(self) -> pl.DataFrame:
        """The link that more than half of each entry's linked mentions have in the layer itself."""

        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            rows = [
                (number, m.label, as_spelling(shown_name(m, document.text)), m.link)
                for number, (document, layers) in enumerate(
                    self.view.annotated([self.layer], batch.index)
                )
                for m in layers[self.layer].mentions
                if m.link and canonical(m.link) != NIL
            ]
            columns = {"document": int, "label": str, "spelling": str, "link": str}
            return pl.DataFrame(rows, columns, orient="row")

        links = self.view.stored("links", [self.layer], compute)
        entries = self._spellings.select("entry", *_SPELLING).unique().lazy()
        counts = links.join(entries, _SPELLING).group_by("entry", "link").len()
        return counts.filter(2 * pl.col("len") > pl.sum("len").over("entry")).collect()


_SPELLING, _ENTRY = ["label", "spelling"], ["label", "name"]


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


def _frame(values: Mapping[Name, str], name: str, value: str) -> pl.DataFrame:
    rows = [(*key, own) for key, own in values.items()]
    return pl.DataFrame(rows, dict.fromkeys(["label", name, value], pl.String), orient="row")
