"""Going through an index with a service or the gazetteers. Nothing is accepted but by the user.

What a service sent and what the user settled is saved, so that the work can stop and resume.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

import polars as pl

from tagwise.corpus.links import graph_of
from tagwise.names.authority import Name
from tagwise.names.decisions import give_facts
from tagwise.names.gazetteer_matches import gazetteer_candidates, namesakes
from tagwise.names.index import LONE_INITIAL, IndexEntry, NameIndex
from tagwise.names.reconciliation import CANDIDATES, Candidate, Service
from tagwise.store.study import Study

GAZETTEERS = "gazetteers"
"""The source that is no service's address."""
_RECORDS = "candidates"


def unidentified(index: NameIndex, authority: str | None) -> Iterator[IndexEntry]:
    """Yields the entries without an identifier in this authority, the most mentioned first."""
    named = index.entries.filter(~pl.col("name").str.contains(LONE_INITIAL))
    for entry in map(IndexEntry._make, named.iter_rows()):
        if not entry.identifiers or authority not in map(graph_of, entry.identifiers):
            yield entry


def unlocated(index: NameIndex) -> Iterator[IndexEntry]:
    """Yields the places without coordinates that a gazetteer may have, the most mentioned first."""
    places = index.entries.filter(pl.col("label") == "LOC", pl.col("latitude").is_null())
    return (e for e in map(IndexEntry._make, places.iter_rows()) if namesakes(index, e))


class Identifying:
    """The work with one source: `GAZETTEERS`, or the address of a service."""

    def __init__(self, index: NameIndex, source: str) -> None:
        self.index, self.source = index, source
        self._records = index.study.records(_RECORDS)
        self._saved = {
            (label, name): value
            for key, value in self._records.all().items()
            for asked, label, name in [json.loads(key)]
            if asked == source
        }

    @property
    def looked_up(self) -> int:
        return len(self._saved)

    def waiting(self) -> list[IndexEntry]:
        """Returns the entries whose candidates are yet to be judged, the most mentioned first."""
        if self.source == GAZETTEERS:
            return [entry for entry in unlocated(self.index) if entry.key not in self._saved]
        names = [name for (_, name), value in self._saved.items() if value["candidates"]]
        rows = self.index.entries.filter(pl.col("name").is_in(names)).rows()
        return [e for e in map(IndexEntry._make, rows) if e.key in self._saved and self._is_open(e)]

    def _is_open(self, entry: IndexEntry) -> bool:
        offered = {graph_of(id_) for x in self.candidates(entry) for id_ in x.identifiers}
        return bool(offered) and offered.isdisjoint(map(graph_of, entry.identifiers))

    def candidates(self, entry: IndexEntry) -> list[Candidate]:
        if self.source == GAZETTEERS:
            return gazetteer_candidates(self.index, entry)
        return [Candidate(*row) for row in self._saved[entry.key]["candidates"]]

    def may_have_more(self, entry: IndexEntry) -> bool:
        saved = self._saved.get(entry.key)
        return saved is not None and len(saved["candidates"]) >= saved["limit"]

    def look_up(self, count: int) -> Iterator[float]:
        """Sends the next names that were not sent before. Yields the share done and saved."""
        service = Service(self.source)
        new = (
            e.key for e in unidentified(self.index, service.authority) if e.key not in self._saved
        )
        names = list(islice(new, count))
        done = 0
        for answers in service.look_up(names):
            self._save(answers, CANDIDATES)
            done += len(answers)
            yield done / len(names)

    def look_further(self, entry: IndexEntry) -> None:
        """Gets the next page of an entry's candidates."""
        limit = self._saved[entry.key]["limit"] + 2 * CANDIDATES
        for answers in Service(self.source).look_up([entry.key], limit):
            self._save(answers, limit)

    def accept(self, entry: IndexEntry, candidate: Candidate) -> None:
        """The identifier is saved first, so that it stays if the coordinates cannot be had."""
        give_facts(self.index, entry.key, candidate.identifiers, candidate.coordinates)
        if self.source == GAZETTEERS and not candidate.coordinates:
            self.refuse(entry)
        if self.source != GAZETTEERS and entry.label == "LOC" and not entry.coordinates:
            point = Service(self.source).coordinates(candidate.identifiers[0])
            give_facts(self.index.again(), entry.key, point=point)

    def refuse(self, entry: IndexEntry) -> None:
        """Remembers that no candidate is left to judge."""
        self._save({entry.key: []}, CANDIDATES)

    def start_over(self) -> None:
        """Forgets what was sent and refused. What was accepted stays."""
        with self.index.study.transaction():
            for name in self._saved:
                self._records.pop(json.dumps([self.source, *name]), None)

    def _save(self, answers: Mapping[Name, Sequence[Candidate]], limit: int) -> None:
        with self.index.study.transaction():
            for name, candidates in answers.items():
                self._saved[name] = value = {"candidates": candidates, "limit": limit}
                self._records[json.dumps([self.source, *name])] = value


def names_looked_up(study: Study) -> list[str]:
    return [json.loads(key)[2] for key in study.records(_RECORDS)]


def forget_lookups(study: Study, names: Collection[str]) -> None:
    records = study.records(_RECORDS)
    for key in list(records):
        if json.loads(key)[2] in names:
            del records[key]
