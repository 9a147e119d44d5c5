"""brat's standoff format: a text, and an .ann file of the same name beside it."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from anyascii import anyascii

from tagwise.corpus.formats.base import Export, Reader, Reading, Writer
from tagwise.corpus.formats.kit.collector import Collector, add_relations, mention
from tagwise.corpus.formats.kit.json_records import understood
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.formats.source import Source
from tagwise.corpus.label_set import Label
from tagwise.corpus.model import Mention
from tagwise.corpus.names import printable, tidy
from tagwise.errors import TagwiseError
from tagwise.palette import pale

_SPAN = re.compile(r"(T\S*)\s+([^\t]+?) (\d+ \d+(?:; ?\d+ \d+)*)(?:[\t ](.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_LINK = re.compile(r"N\S*\s+\S+ (\S+) ([^\t:]+):([^\t]*)(?:\t.*)?")
_OTHER = {"A": "attribute", "M": "attribute", "E": "event", "#": "comment", "*": "equivalence"}
_ONE_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_ORIGINALS = "# Names in Tagwise: "
"""Begins the comment in annotation.conf that undoes what was renamed to suit brat."""


def detect(source: Source) -> bool:
    return source.suffix == ".ann"


def read(source: Source) -> Reading:
    stem, path = source.path.stem, source.path
    beside = source.companion(f"{stem}.txt")
    settings = source.others.get(str(path.with_name("annotation.conf")))
    for name in ("annotation", "visual", "tools", "kb_shortcuts"):
        if other := source.others.get(str(path.with_name(f"{name}.conf"))):
            other.used = True
    with understood("annotation.conf", "brat's settings"):
        originals = _originals(settings.text if settings else "")
        collector = Collector(source, path.parent.name or stem, by_people=True)
        id_ = str(originals.get("documents", {}).get(stem, stem))
        entry = collector.entry(id_, originals.get("layer"))
        labels = {written: str(label) for written, label in originals.get("labels", {}).items()}
    if beside:
        collector.document(id_, beside.text)
    spans, links, relations = _parse(source.text, collector)
    if beside:
        spans = _without_mark(spans, beside)
    for key, span in spans.items():
        label = labels.get(span.label, span.label)
        entry.mentions.append(span._replace(label=label, link=links.pop(key, None)))
    collector.count("Left out {} to something that is not a marked name.", "link", len(links))
    names = {key: span.name(beside.text if beside else "") for key, span in spans.items()}
    add_relations(entry, relations, names, collector)
    return collector.reading()


@lru_cache(maxsize=8)
def _originals(settings: str) -> Any:
    line = re.search(f"^{_ORIGINALS}(.*)", settings, re.MULTILINE)
    return json.loads(line[1]) if line else {}


def _parse(
    content: str, collector: Collector
) -> tuple[dict[str, Mention], dict[str, str], list[tuple[str, str, str]]]:
    """Names and links by the id of the name, and relations."""
    spans: dict[str, Mention] = {}
    links: dict[str, str] = {}
    relations = []
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", content)), 1):
        if span := _SPAN.fullmatch(line):
            with understood(f"Line {number}", "brat"):
                spans[f"{span[1]} {number}" if span[1] in spans else span[1]] = _name(
                    span, collector
                )
        elif relation := _RELATION.fullmatch(line):
            relations.append((relation[2], relation[1], relation[3]))
        elif link := _LINK.fullmatch(line):
            collector.count("Left out {} of a name that has one.", "further link", link[1] in links)
            links.setdefault(link[1], _link(link[2], link[3].strip()))
        elif re.match(r"(?:[AME]\d+|#\S*|\*)(?:\s|$)", line):
            collector.count("Left out {}.", _OTHER[line[0]])
        elif line:
            raise TagwiseError(
                f"Line {number} is not a brat annotation: {line[:60]}. "
                "A name is written as T1, a tab, the label, its start and end, a tab and its text."
            )
    return spans, links, relations


def _name(span: re.Match[str], collector: Collector) -> Mention:
    """A name in several pieces runs from the first to the last."""
    edges = sorted(int(edge[:12]) for edge in re.findall(r"\d+", span[3]))
    gaps = [after - before for before, after in zip(edges[1:-1:2], edges[2::2], strict=True)]
    broken = max(gaps, default=0) > 2  # More than the line end at which brat must cut a name.
    collector.count(
        "Read {} in separate pieces as one stretch, with the words between.", "name", broken
    )
    return mention(edges[0], edges[-1], span[2], None if broken else span[4])


def _link(database: str, key: str) -> str:
    if key.upper() in ("NULL", "NIL", ""):
        return "NIL"
    return key if database.lower() in ("wikidata", "url", "link") else f"{database}:{key}"


def _without_mark(spans: dict[str, Mention], beside: Source) -> dict[str, Mention]:
    """brat counts a byte-order mark as a character, unless it was added afterwards."""
    if not beside.data.startswith(b"\xef\xbb\xbf"):
        return spans
    moved = {key: m._replace(start=max(m.start - 1, 0), end=m.end - 1) for key, m in spans.items()}

    def agreement(names: dict[str, Mention]) -> int:
        return sum(beside.text[m.start : m.end] == m.text for m in names.values())

    return max(moved, spans, key=agreement)


class _Names(dict[str, str]):
    """Gives each name a spelling that brat and every file system accept, and no two the same.

    Other scripts are transliterated: Лицо becomes Litso. Unlike a file, a label may have no stop.
    """

    def __init__(self, *, stops: bool = True) -> None:
        super().__init__()
        self._unsafe = re.compile(rf"[^A-Za-z0-9_{'.' if stops else ''}-]|^\.|^_(?=_)")
        self._taken: dict[str, int] = {}

    def __missing__(self, name: str) -> str:
        safe = self._unsafe.sub("-", anyascii(name).replace("'", ""))[:100]
        safe = safe if safe.strip("-") else "Entity"
        safe = f"-{safe}" if _RESERVED.fullmatch(safe.partition(".")[0]) else safe
        while (key := safe.lower()) in self._taken:
            self._taken[key] += 1
            safe = f"{safe}-{self._taken[key]}"
        self._taken[key] = 1
        self[name] = safe
        return safe

    def originals(self) -> dict[str, str]:
        return {safe: name for name, safe in self.items() if safe != name}


def write(export: Export, out: BinaryIO) -> list[str]:
    """Writes a zip with a folder for each layer."""
    losses, folders, files, labels = Losses(["link"]), _Names(), _Names(), _Names(stops=False)
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for document, layers in export.documents():
            losses.document(document)
            text = losses.printable(document.text)
            for layer, annotation in layers.items():
                names = losses.placed(document, annotation)
                path = f"{folders[layer]}/{files[document.id]}"
                archive.writestr(f"{path}.txt", text)
                lines = _lines(names, text, labels, losses)
                archive.writestr(f"{path}.ann", "".join(lines))
        used = {safe: export.labels[x] for x, safe in labels.items() if x in export.labels}
        waiting = [x for x in export.labels.values() if x.own and x not in used.values()]
        listed = used | {labels[label.name]: label for label in waiting}
        for layer, folder in folders.items():
            originals = {
                "layer": layer,
                "documents": files.originals(),
                "labels": labels.originals(),
            }
            settings = [f"# Lenses: {', '.join(export.lenses)}"] if export.lenses else []
            settings += [_ORIGINALS + json.dumps(originals)]
            settings += [f"# {safe}: {tidy(x.rule)}" for safe, x in listed.items() if x.rule]
            settings += ["[entities]", *labels.values()]
            settings += ["[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"]
            settings += ["[events]", "[attributes]", ""]
            archive.writestr(f"{folder}/annotation.conf", "\n".join(settings))
            archive.writestr(f"{folder}/visual.conf", _looks(labels, listed))
            archive.writestr(f"{folder}/kb_shortcuts.conf", _keys(listed))
    for noun, renamed in (("document id", files), ("label", labels)):
        sentence = "Respelled {} to suit brat. annotation.conf lists the originals."
        losses.count(sentence, noun, len(renamed.originals()))
    return losses.sentences()


def _looks(spelled: _Names, labels: Mapping[str, Label]) -> str:
    """Returns visual.conf, with which brat shows each label as the user wrote it, in its colour."""
    titles = {
        safe: tidy(printable(original).replace("|", "/"))
        for safe, original in spelled.originals().items()
    }
    shown = (f"{safe} | {title}\n" for safe, title in titles.items() if title)
    drawn = (f"{n}\tbgColor:{pale(x.colour)}, borderColor:{x.colour}\n" for n, x in labels.items())
    return "".join(["[labels]\n", *shown, "[drawing]\n", *drawn])


def _keys(labels: Mapping[str, Label]) -> str:
    """Where the label map joins several labels, one of them gets the key."""
    by_key = {label.key: name for name, label in labels.items() if label.key}
    return "".join(f"{key}\t{name}\n" for key, name in by_key.items())


def _lines(names: list[Mention], text: str, labels: _Names, losses: Losses) -> Iterator[str]:
    for number, name in enumerate(names, 1):
        pieces = list(_ONE_LINE.finditer(text, name.start, name.end))
        if not pieces:
            losses.count("Left out {} of nothing but line ends.", "name")
            continue
        if (pieces[0].start(), pieces[-1].end()) != name[:2]:
            losses.count("Cut a line end off the edge of {}.", "name")
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        quoted = " ".join(piece[0] for piece in pieces)
        yield f"T{number}\t{labels[name.label]} {offsets}\t{quoted}\n"
        if name.link:
            database = "Wikidata" if re.fullmatch(r"Q\d+", name.link) else "Link"
            link = re.sub(r"\s", "%20", printable(name.link))
            losses.count("Wrote the spaces in {} as %20.", "link", link != name.link)
            yield f"N{number}\tReference T{number} {database}:{link}\t{quoted}\n"


READER = Reader("brat", "brat", detect, read, priority=90)
WRITER = Writer("brat", "brat", ".zip", write, one_layer=False)
