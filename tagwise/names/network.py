"""Which names of an index stand together, and in which sentences."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from tagwise.corpus.model import Span
from tagwise.corpus.segments import paragraphs, sentences
from tagwise.names.authority import UNPRINTABLE, Name
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_documents, with_ids
from tagwise.query.results import stored_summary, stored_table

UNITS = {"sentence": sentences, "paragraph": paragraphs}
NEIGHBOURS = 30
"""A name is tied to at most so many that follow it, so that one long list cannot swamp the rest."""

Tie = tuple[Name, Name]
"""Two names, in sorted order."""


class SharedPassage(NamedTuple):
    """A sentence or paragraph in which two names stand. `marks` are where they do."""

    document: str
    title: str
    text: str
    """The whole document's."""
    span: Span
    marks: list[Span]


class Network:
    """The entries of an index, tied where they stand in one sentence or paragraph.

    A name that does not stand where its source says is counted, but has no ties.
    """

    def __init__(self, index: NameIndex, unit: str = "sentence") -> None:
        self.index, self.unit = index, unit

    @cached_property
    def edges(self) -> pl.DataFrame:
        """`source`, `target` and `weight`: in how many units two entries stand together."""
        name, index = ("ties", self.unit), self.index
        return stored_summary(index.study, name, index.state, self._count_ties).collect()

    @cached_property
    def nodes(self) -> pl.DataFrame:
        """The `mentions` of each entry, in their order, and its ties' summed `strength`."""
        edges, nodes = self.edges, self.index.scan_entries().select("mentions").collect()
        strength = np.zeros(len(nodes), np.uint32)
        for end in ("source", "target"):
            np.add.at(strength, edges[end].to_numpy(), edges["weight"].to_numpy())
        return nodes.with_columns(strength=strength)

    def mentions(self, names: Sequence[Name]) -> dict[Name, int]:
        """Returns how often each of these names is mentioned, maybe never."""
        counts = {name: self.nodes["mentions"][n] for n, name in self._numbered(names).items()}
        return {name: counts.get(name, 0) for name in names}

    def ties(self, among: Sequence[Name]) -> dict[Tie, int]:
        """Returns the weight of each tie between two of these names."""
        names = self._numbered(among)
        rows = self.edges.filter(pl.col("source").is_in([*names]), pl.col("target").is_in([*names]))
        return {(min(names[a], names[b]), max(names[a], names[b])): n for a, b, n in rows.rows()}

    def neighbours(self, entry: int, most: int) -> dict[Name, int]:
        """Returns the names that are tied most strongly to an entry, with the ties' weights."""
        ties = self.edges.filter((pl.col("source") == entry) | (pl.col("target") == entry))
        others = ties.select("weight", other=pl.col("source") + pl.col("target") - entry)
        top = others.sort("weight", "other", descending=[True, False]).head(most)
        return dict(zip(self.index.names(top["other"].to_list()), top["weight"], strict=True))

    def company(self, entry: int, most: int) -> dict[Name, int]:
        """Returns what `neighbours` does, from the entry's own documents alone."""
        documents = self.index.mentions([entry]).select("document").unique().collect()["document"]
        pairs = _pairs(self._placed(documents).select("unit", "entry").collect())
        others = [(low + high - entry)[(low == entry) | (high == entry)] for _, low, high in pairs]
        numbers, weights = np.unique(np.concatenate(others), return_counts=True)
        top = np.argsort(-weights, kind="stable")[:most]
        return dict(
            zip(self.index.names(numbers[top].tolist()), weights[top].tolist(), strict=True)
        )

    def meetings(self, among: Sequence[int]) -> pl.DataFrame:
        """Returns a row for each unit in which two of these entries are tied: the lower one as
        `one`, the `other`, the `document`, and where each stands (`start` and `other_start`)."""
        placed = self._placed().collect()
        pairs = pl.concat(
            pl.DataFrame(list(part), ["unit", "one", "other"]) for part in _pairs(placed)
        )
        firsts = placed.group_by("unit", "entry").agg(pl.min("document", "start"))
        theirs = firsts.select("unit", other="entry", other_start="start")
        wanted = pairs.filter(pl.col("one").is_in(among), pl.col("other").is_in(among))
        located = wanted.join(firsts.rename({"entry": "one"}), ["unit", "one"])
        return located.join(theirs, ["unit", "other"]).drop("unit")

    def passages(self, one: int, other: int, first: int, count: int) -> list[SharedPassage]:
        """Returns some of the units in which two entries are tied, in the order of the texts."""
        index, pair = self.index, sorted([one, other])
        keys = index.mentions(pair).group_by("document").agg(pl.n_unique("entry")).filter(entry=2)
        placed = self._placed(keys.collect()["document"]).collect()
        tied = [units[(low == pair[0]) & (high == pair[1])] for units, low, high in _pairs(placed)]
        wanted = np.sort(np.concatenate(tied))[first : first + count].tolist()
        shown = placed.filter(pl.col("unit").is_in(wanted), pl.col("entry").is_in(pair))
        titles, passages = catalogue(index.study)["title"], []
        for _, marks in with_ids(index.study, shown).groupby("unit"):
            id_, start, end = marks[["document", "from", "to"]].to_numpy()[0]
            spans = list(zip(marks["start"], marks["end"], strict=True))
            text = index.study.document(id_).text
            passages.append(SharedPassage(id_, titles[id_], text, (start, end), spans))
        return passages

    def node_table(self) -> pd.DataFrame:
        """Returns the names, with the columns Id and Label that Gephi reads."""
        return self.index.entries.select(
            Id=pl.format("{} ({})", "name", "label"),
            Label="name",
            kind="label",
            mentions="mentions",
            documents="documents",
            identifier="identifier",
        ).to_pandas()

    def edge_table(self) -> pd.DataFrame:
        """Returns the ties, with the columns that Gephi reads: Source, Target, Type and Weight."""
        ids = self.node_table()["Id"].to_numpy()
        source, target = (ids[self.edges[end].to_numpy()] for end in ("source", "target"))
        weight = self.edges["weight"].to_numpy()
        return pd.DataFrame(
            {"Source": source, "Target": target, "Type": "Undirected", "Weight": weight}
        )

    def gexf(self) -> bytes:
        """Returns the whole network as a file for Gephi."""
        import networkx as nx

        graph: nx.Graph[int] = nx.Graph()
        for entry in map(IndexEntry._make, self.index.entries.rows()):
            texts = {"label": entry.name, "kind": entry.label, "identifier": entry.identifier}
            clean = {key: re.sub(UNPRINTABLE, "", text) for key, text in texts.items() if text}
            graph.add_node(entry.entry, **clean, mentions=entry.mentions, documents=entry.documents)
        graph.add_weighted_edges_from(self.edges.iter_rows())
        nx.write_gexf(graph, file := io.BytesIO())
        return file.getvalue()

    def _numbered(self, names: Sequence[Name]) -> dict[int, Name]:
        """By entry, those of the names that the index has."""

        def look_up() -> dict[int, Name]:
            spelled = pl.col("name").is_in([name for _, name in wanted])
            rows = self.index.scan_entries().filter(spelled).select("entry", "label", "name")
            return {row[0]: row[1:] for row in rows.collect().rows() if row[1:] in wanted}

        wanted = frozenset(names)
        return get_or_compute(("entry numbers", wanted), self.index.state, look_up)

    def _count_ties(self) -> pl.DataFrame:
        pairs = _pairs(self._placed().select("unit", "entry").collect())
        codes = np.concatenate([low.astype(np.int64) << 32 | high for _, low, high in pairs])
        codes.sort()
        runs = pl.Series(codes).rle().struct.unnest()
        ends = {"source": pl.col("value") // 2**32, "target": pl.col("value") % 2**32}
        return runs.lazy().select(**ends, weight="len").cast(pl.UInt32).collect()

    def _placed(self, documents: pl.Series | None = None) -> pl.LazyFrame:
        """The mentions in the order of the texts, each with its unit's number, `from` and `to`."""
        rows, units = self.index.mentions().filter("fits"), self._units()
        if documents is not None:
            chosen = pl.col("document").is_in(documents.implode())
            rows, units = rows.filter(chosen), units.filter(chosen)
        return (
            rows.select("document", "start", "end", "entry")
            .sort("document", "start", "end", "entry")
            .join_asof(
                units.sort("document", "from").with_row_index("unit"),
                left_on="start",
                right_on="from",
                by="document",
                check_sortedness=False,
            )
            .drop_nulls("unit")
        )

    def _units(self) -> pl.LazyFrame:
        """Where the sentences or paragraphs lie. Layers that cover most documents share this."""
        index = self.index

        def compute(batch: pd.DataFrame) -> pl.DataFrame:
            rows = [
                (number, *span)
                for number, document in enumerate(index.study.documents(batch.index))
                for span in UNITS[self.unit](document.text)
            ]
            columns = dict.fromkeys(["document", "from", "to"], pl.Int32)
            return pl.DataFrame(rows, columns, orient="row")

        texts = covered_documents(index.study, [])
        if 2 * len(index.documents) > len(texts):
            return stored_table(index.study, self.unit, texts, [], compute)
        return stored_table(index.study, (self.unit, index.layers), index.documents, [], compute)


def _pairs(placed: pl.DataFrame) -> Iterator[tuple[NDArray[np.uint32], ...]]:
    """Yields, in parts, each tie in each unit: the unit, the lower entry and the higher one."""
    unit, entry = placed["unit"].to_numpy(), placed["entry"].to_numpy()
    firsts = np.sort(np.unique(unit.astype(np.int64) << 32 | entry, return_index=True)[1])
    unit, entry, rows = unit[firsts], entry[firsts], np.arange(len(firsts), dtype=np.int32)
    for step in range(1, NEIGHBOURS + 1):
        rows = rows[rows + step < len(firsts)]
        rows = rows[unit[rows] == unit[rows + step]]
        one, other = entry[rows], entry[rows + step]
        yield unit[rows], np.minimum(one, other), np.maximum(one, other)
