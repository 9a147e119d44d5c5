"""PAGE XML, with the tags that Transkribus keeps in each line's @custom."""

import re
from collections.abc import Iterator

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, from_utf16, mention, position
from tagwise.corpus.formats.kit.json_records import understood
from tagwise.corpus.formats.kit.pages import page_reading
from tagwise.corpus.formats.kit.safe_xml import Element, descendants, parse_xml, root_name
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Mention

_TAG = re.compile(r"([^\s{}]++)\s*+\{([^{}]*+)\}")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_NOT_NAMES = frozenset(
    """textstyle abbrev unclear sic gap supplied add del comment blackening speech div
    readingorder structure hi choice""".split()
)
_LINKS = ("wikidata", "ref", "uri", "link", "gnd", "geonames")


def detect(source: Source) -> bool:
    return root_name(source) == "PcGts"


def read(source: Source) -> Reading:
    collector, text = Collector(source, "page tags"), ""
    names: list[Mention] = []
    unfinished: dict[str, int] = {}
    for region in _regions(parse_xml(source)):
        gap = "\n\n"
        for line in _in_order(region.findall("{*}TextLine")) or [region]:
            if not (words := _transcription(line)).strip():
                continue
            if text.endswith("¬") and gap == "\n":
                text, gap = text[:-1], ""
                collector.count("Joined {} that ¬ breaks over two lines.", "word")
            text, gap = (text + gap if text else ""), "\n"
            with understood(f"Line {line.sourceline}", "PAGE XML"):
                tags = list(_tags(line, words, collector))
                unfinished = _add(names, tags, words, len(text), unfinished)
            text += words
    names = [name._replace(end=min(name.end, len(text))) for name in names]
    return page_reading(source, collector, text, names)


def _regions(root: Element) -> list[Element]:
    """In the page's reading order, where it has one. A table's cells follow their table."""
    groups = descendants(root, "OrderedGroup", "OrderedGroupIndexed")
    for group in list(groups):
        group[:] = sorted(group, key=lambda child: child.get("index", "").zfill(9))
    order = (e.get("regionRef") for top in descendants(root, "ReadingOrder") for e in top.iter())
    rank = {id_: number for number, id_ in enumerate(order) if id_}

    def place(region: Element) -> int:
        ids = (element.get("id", "") for element in (region, *region.iterancestors()))
        return next((rank[id_] for id_ in ids if id_ in rank), max(rank.values(), default=0) + 1)

    regions = descendants(root, "TextRegion", "TableCell")
    innermost = (
        r for r in regions if r.find("{*}TextLine") is not None or r.find("{*}TextRegion") is None
    )
    return sorted(innermost, key=place)


def _in_order(lines: list[Element]) -> list[Element]:
    def index(line: Element) -> int:
        stated = re.search(r"readingOrder\s*\{\s*index:\s*(\d{1,9})", line.get("custom", ""))
        return int(stated[1]) if stated else len(lines)

    return sorted(lines, key=index)


def _transcription(line: Element) -> str:
    readings = sorted(line.iterfind("{*}TextEquiv"), key=lambda e: e.get("index", "").zfill(9))
    whole = readings[0].findtext("{*}Unicode") if readings else None
    return whole or " ".join(map(_transcription, line.iterfind("{*}Word")))


def _tags(line: Element, words: str, collector: Collector) -> Iterator[tuple[Mention, bool]]:
    """The line's names, with offsets in the line, and whether each is marked as continued."""
    convert = from_utf16(words)
    for label, body in _TAG.findall(line.get("custom", "")):
        pairs = (field.partition(":") for field in body.split(";"))
        fields = {key.strip().lower(): value.strip() for key, _, value in pairs}
        if "offset" not in fields:
            continue
        if label.lower() in _NOT_NAMES:
            collector.count(f"Left out {{}} of the kind {label}, which marks no name.", "tag")
            continue
        offset = position(fields["offset"])
        start, end = convert(offset), convert(offset + position(fields["length"]))
        if not 0 <= start < min(end, len(words)):
            collector.count("Left out {} that marks no text of its line.", "tag")
            continue
        collector.count("Cut off {} at the end of its line.", "tag", end > len(words))
        link = next((fields[key] for key in _LINKS if fields.get(key)), "")
        link = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), link)
        name = mention(start, min(end, len(words)), label, link=link)
        yield name, fields.get("continued") == "true"


def _add(
    names: list[Mention],
    tags: list[tuple[Mention, bool]],
    words: str,
    offset: int,
    unfinished: dict[str, int],
) -> dict[str, int]:
    """Joins each continued tag to its start on the line above. Returns those that may go on."""
    going_on = {}
    for tag, continued in tags:
        name = tag._replace(start=tag.start + offset, end=tag.end + offset)
        number = len(names)
        if continued and not words[: tag.start].strip() and tag.label in unfinished:
            number = unfinished.pop(tag.label)
            names[number] = names[number]._replace(
                end=name.end, link=names[number].link or tag.link
            )
        else:
            names.append(name)
        if continued and not words[tag.end :].strip(" ¬-="):
            going_on[tag.label] = number
    return going_on


READER = Reader("page-xml", "PAGE XML", detect, read, priority=80)
