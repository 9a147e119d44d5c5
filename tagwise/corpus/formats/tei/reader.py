"""Reads a TEI file: a document for each of its texts, with the names that it marks."""

from tagwise.corpus.formats.base import EmptyFileError, Original, Reading
from tagwise.corpus.formats.kit.collector import Collector
from tagwise.corpus.formats.kit.safe_xml import (
    XML,
    Element,
    descendants,
    local,
    parse_xml,
    root_name,
    text_of,
)
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.inline_names import count_names, inline_mentions
from tagwise.corpus.formats.tei.outline import OutlineWalk
from tagwise.corpus.formats.tei.standoff import pointers, standoff_mentions
from tagwise.corpus.formats.tei.walk import Walk
from tagwise.corpus.model import Mention


def detect(source: Source) -> bool:
    return root_name(source) in ("TEI", "teiCorpus", "TEI.2", "teiCorpus.2")


def read(source: Source) -> Reading:
    root = parse_xml(source)
    collector = Collector(source, source.path.parent.name)
    ours = [a for a in descendants(root, "application") if a.get("ident") == "Tagwise"]
    layer, collector.by_people = ours[0].get("n") if ours else None, not ours
    editions, notes = editions_in(root), bool(source.options.get("notes"))
    names, parts, marked = {}, {}, 0
    for number, edition in enumerate(editions, 1):
        walk = (OutlineWalk if pointers(edition) else Walk)(collector, notes=notes, ours=bool(ours))
        text, mentions = read_edition(edition, walk, collector, ours=bool(ours))
        marked += sum(map(count_names, _bodies(edition)))
        marked += sum(map(count_names, pointers(edition)))
        id_ = source.path.stem
        if ours or len(editions) > 1:
            id_ = (ours and edition.get("n")) or edition.get(f"{XML}id") or f"{id_}-{number}"
        if text or ours:
            id_ = collector.document(id_, text, _metadata(edition))
            names[id_], parts[id_] = mentions, number - 1
        else:
            collector.count("Left out {} with an empty body.", "text")
        matter = [e for e in edition.iterfind("{*}text/*") if local(e) in ("front", "back")]
        collector.count("Left out the front or back matter ({}).", "part", len(matter))
    if not names:
        raise EmptyFileError("It is TEI, but has no text in a <body>, so there is nothing to tag.")
    outside = max(0, count_names(root) - marked)
    collector.count("Left out {} outside the body, as in the header.", "name", outside)
    if ours or any(names.values()):
        for id_, mentions in names.items():
            collector.entry(id_, layer).mentions += mentions
    reading = collector.reading()
    if not ours:
        reading.original = Original(source.name, source.data, parts, {"notes": notes})
    return reading


def editions_in(root: Element) -> list[Element]:
    """Returns the TEI elements that have a text."""
    return [e for e in descendants(root, "TEI", "TEI.2") if e.find("{*}text") is not None]


def read_edition(
    edition: Element, walk: Walk, collector: Tally, *, ours: bool = False
) -> tuple[str, list[Mention]]:
    """Returns its reading text, and the names that it marks inline or from a distance."""
    for body in _bodies(edition):
        walk.visit(body)
    text = walk.prose.text()
    mentions = inline_mentions(walk.names, collector, ours=ours)
    if isinstance(walk, OutlineWalk):
        inline = {mention.key for mention in mentions}
        distant = standoff_mentions(edition, walk.outline, text, collector)
        mentions += (mention for mention in distant if mention.key not in inline)
    return text, mentions


def _bodies(edition: Element) -> list[Element]:
    bodies = edition.iterfind("{*}text//{*}body")
    return [body for body in bodies if next(body.iterancestors("{*}body"), None) is None]


def _metadata(edition: Element) -> dict[str, str]:
    sent = ".//{*}correspAction[@type='sent']"
    paths = {
        "title": [".//{*}titleStmt/{*}title[@level='a']", ".//{*}titleStmt/{*}title"],
        "author": [".//{*}titleStmt/{*}author"],
        "date": [f"{sent}/{{*}}date", ".//{*}creation/{*}date", ".//{*}origDate"],
        "sender": [f"{sent}/{{*}}persName"],
        "recipient": [".//{*}correspAction[@type='received']/{*}persName"],
    }
    fields: dict[str, str] = {}
    for field, places in paths.items():
        for element in (
            e for path in places for e in edition.iterfind(f"{{*}}teiHeader{path[1:]}")
        ):
            if value := element.get("when") or element.get("when-iso") or text_of(element):
                fields.setdefault(field, value)
    for note in edition.iterfind("{*}teiHeader//{*}note[@type='metadata'][@n]"):
        fields[note.get("n", "")] = note.text or ""
    return {} if fields == {"title": edition.get("n")} else fields
