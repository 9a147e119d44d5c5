"""NIF, the RDF vocabulary of entity-linking benchmarks and services."""

import json
import re
from collections import Counter
from typing import TYPE_CHECKING, Any, BinaryIO
from urllib.parse import quote, unquote

from tagwise.corpus.formats.base import Export, Reader, Reading, Writer
from tagwise.corpus.formats.kit.collector import Collector, mention, string
from tagwise.corpus.formats.kit.json_records import understood
from tagwise.corpus.formats.kit.rdf import BASE, parse_graph
from tagwise.corpus.formats.kit.safe_xml import root_name
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.labels import DEFAULT_MAP
from tagwise.corpus.model import UNPLACED, Layer, Mention
from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    from rdflib import Graph

_NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
_PREFIXES = {
    "nif": _NIF,
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dcterms": "http://purl.org/dc/terms/",
}
_RANGE = re.compile(r"[#,&](?:char=|offset_)?(\d+)[,_](\d*)(?:&n=\d+)?$")
_ADDRESS = re.compile(r'[A-Za-z][\w+.-]*://[^\x00-\x20<>"{}|^`\\]+')
_STRUCTURE = {"Word", "Sentence", "Paragraph", "Title", "Context"}
_VAGUE = {"Individual", "NamedIndividual", "Thing", "Resource"}

Node = dict[str, list[str]]
"""A resource's values, by the last part of each property's address."""


def detect(source: Source) -> bool:
    start = head(source)
    rdf = (
        source.suffix in (".ttl", ".nt", ".n3", ".nif", ".jsonld")
        or root_name(source) == "RDF"
        or re.match(r"(?:#.*\s+)*+(?:@prefix|@base|PREFIX|<\w+:\S*>\s)", start)
        or (start.startswith(("{", "[")) and ('"@id"' in start or '"@context"' in start))
    )
    return bool(rdf) and (source.suffix == ".nif" or bool(re.search("nif-core|isString", start)))


def read(source: Source) -> Reading:
    nodes, collector = _nodes(parse_graph(source)), Collector(source)
    contexts = sorted((uri for uri in nodes if "isString" in nodes[uri]), key=_naturally)
    stems = Counter(map(_stem, contexts))
    ids: dict[str, str] = {}
    for uri in contexts:
        name = _stem(uri) if stems[_stem(uri)] == 1 else uri
        stated = _first(nodes[uri], "identifier") if uri.startswith(BASE) else None
        ids[uri] = ids[name] = collector.document(stated or name, nodes[uri]["isString"][0])
    placed = []
    for uri, node in nodes.items():
        for unit in node.get("annotationUnit", []):
            node = nodes.get(unit, {}) | node
        if _is_mention(node):
            context = _first(node, "referenceContext") or uri
            id_ = ids.get(context) or ids.get(_stem(context)) or ids.get(_stem(uri))
            if id_ is None and contexts:
                collector.count(
                    "Left out {} whose text (referenceContext) is not in the file.", "name"
                )
                continue
            with understood(uri, "NIF"):
                placed.append((id_ or _stem(context), _mention(uri, node, nodes, collector)))
    if not contexts and not placed:
        raise TagwiseError("It is RDF, but has no text (nif:isString) and no names in a text.")
    if placed or any(uri.startswith(f"{BASE}document/") for uri in contexts):
        for id_ in ids.values():
            collector.entry(id_)
    for id_, name_ in sorted(placed, key=lambda pair: (*pair[1].key, pair[1].link or "")):
        collector.entry(id_).mentions.append(name_)
    reading = collector.reading()
    for data in reading.layers:
        data.layer = Layer(data.layer.name, provenance=_graph(nodes))
    return reading


def _graph(nodes: dict[str, Node]) -> dict[str, str]:
    """The knowledge graph that most links name as their source, as in 'DBpedia_en_3.9'."""
    sources = Counter(name for node in nodes.values() for name in node.get("taSource", ()))
    for name, _ in sources.most_common():
        if stated := re.fullmatch(r"([A-Za-z]+)(?:_[a-z]{2})?[_ -](\d[\d.-]*)", name):
            return {"graph": stated[1], "graph_version": stated[2]}
    return {}


def _nodes(graph: "Graph") -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for subject, predicate, value in graph:
        values = nodes.setdefault(string(subject), {}).setdefault(_last(str(predicate)), [])
        values.append(string(value))
    for node in nodes.values():
        for values in node.values():
            values.sort()
    return nodes


def _is_mention(node: Node) -> bool:
    if not node.keys() & {"referenceContext", "anchorOf", "beginIndex"}:
        return False
    if node.keys() & {"taIdentRef", "taClassRef"}:
        return "isString" not in node or "referenceContext" in node
    kinds = set(map(_last, node.get("type", [])))
    return "anchorOf" in node and "isString" not in node and not kinds & _STRUCTURE


def _mention(uri: str, node: Node, nodes: dict[str, Node], collector: Collector) -> Mention:
    in_address = _RANGE.search(uri)
    start, end = in_address.groups() if in_address and in_address[2] else (UNPLACED, UNPLACED)
    link = _first(node, "taIdentRef")
    if len(node.get("taIdentRef", ())) > 1:
        collector.count("Kept only the first of several links for {}.", "name")
    entity = nodes.get(link or "", {})
    classes = node.get("taMsClassRef") or node.get("taClassRef") or entity.get("type", [])
    labels = [unquote(_last(name)) for name in classes if _last(name) not in _VAGUE]
    if len(labels) > 1:
        collector.count("Kept only one of several classes as the label of {}.", "name")
    if link and link.startswith(f"{BASE}link/"):
        link = unquote(link.removeprefix(f"{BASE}link/"))
    elif link and "sameAs" in entity and not re.search(r"(dbpedia|wiki[a-z]+)\.org/", link):
        link = entity["sameAs"][0]
        collector.count("Followed owl:sameAs from the file's own address for {}.", "link")
    return mention(
        _first(node, "beginIndex") or start,
        _first(node, "endIndex") or end,
        min(labels, key=lambda label: label.lower() not in DEFAULT_MAP, default=""),
        _first(node, "anchorOf"),
        _first(node, "taConfidence"),
        link,
    )


def _first(node: Node, name: str) -> str | None:
    return node[name][0] if name in node else None


def _last(address: str) -> str:
    return address.rpartition("#")[2].rpartition("/")[2]


def _stem(uri: str) -> str:
    """The address without its range of characters."""
    return _RANGE.sub("", uri) or uri


def _naturally(uri: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", uri)]


def write(export: Export, out: BinaryIO) -> list[str]:
    losses, layer = Losses(["link", "confidence"]), export.layers[0].name
    lines = [f"# Layer: {json.dumps(layer)}"]
    lines += [f"# Lenses: {', '.join(export.lenses)}"] if export.lenses else []
    lines += [f"@prefix {prefix}: <{address}> ." for prefix, address in _PREFIXES.items()]
    out.write(("\n".join(lines) + "\n").encode())
    for document, layers in export.documents():
        losses.document(document)
        text, stem = document.text, f"{BASE}document/{quote(document.id, safe='')}"
        context = f"{stem}#char=0,{len(text)}"
        about = {"dcterms:identifier": _literal(document.id), "nif:isString": _literal(text)}
        out.write(_resource(context, "nif:Context", 0, len(text), about))
        seen = Counter([(0, len(text))])
        for name in losses.placed(document, layers[layer]):
            span = name.start, name.end
            seen[span] += 1
            again = f"&n={seen[span]}" if seen[span] > 1 else ""
            about = {
                "nif:referenceContext": f"<{context}>",
                "nif:anchorOf": _literal(name.name(text)),
                **_meaning(name, losses),
            }
            uri = f"{stem}#char={name.start},{name.end}{again}"
            out.write(_resource(uri, "nif:Phrase", name.start, name.end, about))
    return losses.sentences()


def _meaning(name: Mention, losses: Losses) -> dict[str, str]:
    about = {}
    if name.label:
        about["itsrdf:taClassRef"] = f"<{BASE}label/{quote(name.label, safe='')}>"
    if link := name.link:
        if re.fullmatch(r"Q\d+", link):
            link = f"http://www.wikidata.org/entity/{link}"
            losses.count("Wrote {} as a full Wikidata address.", "Q-number")
        elif not _ADDRESS.fullmatch(link):
            link = f"{BASE}link/{quote(link, safe='')}"
        about["itsrdf:taIdentRef"] = f"<{link}>"
    if name.confidence is not None:
        about["itsrdf:taConfidence"] = f'"{name.confidence}"^^xsd:double'
    return about


def _resource(uri: str, kind: str, start: int, end: int, about: dict[str, Any]) -> bytes:
    """Written by hand, a resource at a time, because rdflib would hold the corpus in memory."""
    lines = [
        f"\n<{uri}>\n    a nif:String, nif:RFC5147String, {kind}",
        f'nif:beginIndex "{start}"^^xsd:nonNegativeInteger',
        f'nif:endIndex "{end}"^^xsd:nonNegativeInteger',
        *(f"{name} {value}" for name, value in about.items()),
    ]
    return (" ;\n    ".join(lines) + " .\n").encode()


def _literal(text: str) -> str:
    """Every JSON string is a Turtle string."""
    return json.dumps(text, ensure_ascii=False)


READER = Reader("nif", "NIF", detect, read, priority=80)
WRITER = Writer("nif", "NIF (Turtle)", ".ttl", write)
