"""A site's network: the picture's data, and a page of passages for each tie."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from tagwise.export.site.addresses import tie_address
from tagwise.export.site.contents import Contents
from tagwise.names.authority import Name
from tagwise.names.index import IndexEntry
from tagwise.names.network import UNITS, Network
from tagwise.names.network_picture import caption, drawn_ties, force_layout, radii, top_names
from tagwise.query.study_labels import study_labels

_NAMES, _WIDTH, _COMPANY = 45, 1_000, 12


class SiteTie(NamedTuple):
    address: str
    one: IndexEntry
    other: IndexEntry
    meetings: list[tuple[int, int, int]]
    """For each unit in which both stand: its document's rank, and where each of the two starts."""


class SiteNetwork:
    """The most mentioned names and their strongest ties, as the app draws them."""

    def __init__(self, contents: Contents) -> None:
        index, self._contents = contents.index, contents
        self.unit = unit if (unit := index.study.settings.tie_unit) in UNITS else "sentence"
        self._network = network = Network(index, self.unit)
        names = top_names([network], _NAMES, of_each_label=True) if contents.entries else []
        wanted = set(names)
        self._entries = {entry.key: entry for entry in contents.entries if entry.key in wanted}
        self._weights = drawn_ties(network.ties(names), 2 * len(names)) if names else {}
        self.ties = self._ties() if self._weights else []

    def company(self) -> dict[int, list[tuple[int, int]]]:
        """Returns, by entry, those that it is tied to most strongly, each with the tie's weight."""
        if not self._contents.entries:
            return {}
        edges = self._network.edges
        ties = pl.concat([edges, edges.select(source="target", target="source", weight="weight")])
        ranked = ties.sort("weight", "target", descending=[True, False])
        company = defaultdict(list)
        for entry, other, weight in ranked.group_by("source").head(_COMPANY).iter_rows():
            company[entry].append((other, weight))
        return company

    def _ties(self) -> list[SiteTie]:
        contents, ties = self._contents, []
        meetings = self._network.meetings([entry.entry for entry in self._entries.values()])
        by_pair = meetings.partition_by("one", "other", as_dict=True)
        for tie in self._weights:
            one, other = sorted(self._entries[name] for name in tie)
            rows = by_pair[one.entry, other.entry].select("document", "start", "other_start").rows()
            address = tie_address(*(contents.addresses.of_entry[e.entry] for e in (one, other)))
            places = sorted((contents.ranks[key], start, theirs) for key, start, theirs in rows)
            ties.append(SiteTie(address, one, other, places))
        return ties

    def elements(self) -> list[Mapping[str, Any]]:
        """Returns the names and the ties as Cytoscape takes them."""
        sizes = radii({name: entry.mentions for name, entry in self._entries.items()})
        places = force_layout(sizes, self._weights, _WIDTH).places
        colour, strongest = (
            study_labels(self._contents.index.study).colour,
            max(self._weights.values()),
        )

        def node(name: Name, entry: IndexEntry) -> Mapping[str, Any]:
            look = {"size": 2 * sizes[name], "colour": colour(entry.label), "kind": entry.label}
            address = self._contents.addresses.of_entry[entry.entry]
            data = {"id": str(entry.entry), "name": caption(name), "address": address, **look}
            return {"data": data, "position": dict(zip("xy", places[name], strict=True))}

        def edge(tie: SiteTie) -> Mapping[str, Any]:
            ends = {"source": str(tie.one.entry), "target": str(tie.other.entry)}
            width = 1.5 + 5 * len(tie.meetings) / max(4, strongest)
            return {"data": {**ends, "address": tie.address, "width": width}}

        return [*(node(*pair) for pair in self._entries.items()), *map(edge, self.ties)]
