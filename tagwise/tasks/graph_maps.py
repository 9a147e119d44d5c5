"""Reads a table of changes or an owl:sameAs file into the options of a knowledge-graph lens."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from tagwise.corpus.formats.kit.rdf import parse_graph
from tagwise.corpus.formats.rows import is_table, read_table
from tagwise.corpus.formats.source import Source
from tagwise.corpus.links import NIL, canonical, graph_of, short
from tagwise.corpus.model import squeeze
from tagwise.corpus.names import fold
from tagwise.errors import TagwiseError
from tagwise.store.study import Study
from tagwise.wording import byte_size, counted, listed

LARGEST = 20_000_000
RECORDS = "graph lens"

_SAME = (
    "http://www.w3.org/2002/07/owl#sameAs",
    "http://www.w3.org/2004/02/skos/core#exactMatch",
)
_OLD = ("old", "old id", "old link", "from", "before", "source")
_NEW = ("new", "new id", "new link", "to", "after", "target")
_NAME = ("name", "mention", "surface form")


class GraphMap(NamedTuple):
    lens: str
    options: dict[str, Any]
    summary: str


def read_graph_map(name: str, data: bytes) -> GraphMap:
    if len(data) > LARGEST:
        raise TagwiseError(
            f"{name} is larger than the limit of {byte_size(LARGEST)}. "
            "Keep only the entities that your texts mention."
        )
    source = Source(name, data)
    try:
        return _from_table(source) if is_table(source) else _from_rdf(source)
    except TagwiseError as error:
        raise TagwiseError(f"{name}: {error}") from error


def save_graph_map(study: Study, name: str, data: bytes) -> None:
    """Saves a file of graph changes or equivalences.

    It takes the place of an earlier file for the same lens, and switches that lens on.
    """
    lens, options, summary = read_graph_map(name, data)
    with study.transaction():
        study.records(RECORDS)[lens] = {"options": options, "summary": f"{name}: {summary}"}
        study.settings.linking_lenses = sorted({*study.settings.linking_lenses, lens})


def saved_options(study: Study) -> dict[str, dict[str, Any]]:
    return {lens: record["options"] for lens, record in study.records(RECORDS).all().items()}


def _from_rdf(source: Source) -> GraphMap:
    pairs = [(str(a), str(b)) for a, relation, b in parse_graph(source) if str(relation) in _SAME]
    if not pairs:
        raise TagwiseError("It has no owl:sameAs or skos:exactMatch statements.")
    return _equivalences(pairs)


def _equivalences(pairs: list[tuple[str, str]]) -> GraphMap:
    """Maps each group of equivalent links to its Wikidata link or, failing that, DBpedia's."""
    import networkx as nx

    def rank(link: str) -> tuple[bool, bool, str]:
        return graph_of(link) != "Wikidata", graph_of(link) != "DBpedia", link

    edges = [(canonical(a), canonical(b)) for a, b in pairs]
    groups = list(nx.connected_components(nx.Graph([edge for edge in edges if NIL not in edge])))
    links: dict[str, str] = {}
    for group in groups:
        first, *others = sorted(group, key=rank)
        links |= dict.fromkeys(others, first)
    summary = f"translations for {counted(len(groups), 'entity', 'entities')}"
    return GraphMap("same-as", {"links": links}, summary)


def _from_table(source: Source) -> GraphMap:
    table = read_table(source, (*_OLD, *_NEW, *_NAME, "dbpedia", "wikidata"))
    old, new, name = (table.column(*headings) for headings in (_OLD, _NEW, _NAME))
    if old is None or new is None:
        a, b = table.column("dbpedia", "wikipedia"), table.column("wikidata", "qid")
        if a is not None and b is not None:
            return _equivalences([(row[a], row[b]) for row in table.rows])
        raise TagwiseError(
            "The table needs the columns old and new (and name, for new and split entities), "
            "or the columns dbpedia and wikidata."
        )
    moved: dict[str, str] = {}
    added: dict[str, str] = {}
    split: dict[str, list[list[str]]] = defaultdict(list)
    rows = [
        (canonical(row[old]), canonical(row[new]), "" if name is None else row[name].strip())
        for row in table.rows
    ]
    successors = Counter(before for before, _ in {(a, b) for a, b, _ in rows})
    for number, (before, after, words) in zip(table.numbers, rows, strict=True):
        if before != NIL and successors[before] == 1:
            moved[before] = after
        elif not words:
            what = "adds an entity" if before == NIL else f"splits {short(before)}"
            raise TagwiseError(
                f"Row {number} {what}, so it needs the name that gets the new identifier, "
                "in a column called name."
            )
        elif before == NIL:
            added[squeeze(fold(words))] = after
        else:
            split[before].append([words, after])
    moved = {before: _last(before, moved) for before in moved}
    deleted = sum(after == NIL for after in moved.values())
    kinds = {"new": len(added), "deleted": deleted, "split": len(split)}
    kinds["renamed or merged"] = len(moved) - deleted
    summary = listed(f"{number:,} {kind}" for kind, number in kinds.items() if number)
    options = {"moved": moved, "new": added, "split": dict(split)}
    return GraphMap("graph-changes", options, summary or "no changes")


def _last(link: str, moved: dict[str, str]) -> str:
    """Returns where a chain of changes ends, and points each link on it there in `moved`."""
    way: dict[str, None] = {}
    while moved.get(link, link) != link:
        if link in way:
            raise TagwiseError(f"Its changes go round in a circle, through {short(link)}.")
        way[link] = None
        link = moved[link]
    moved.update(dict.fromkeys(way, link))
    return link
