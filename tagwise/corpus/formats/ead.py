"""Finding aids in EAD 2002 and EAD3: a document for the collection, and one for each component."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tagwise.corpus.formats.base import EmptyFileError, Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, mention
from tagwise.corpus.formats.kit.safe_xml import (
    Element,
    descendants,
    local,
    parse_xml,
    root_name,
    text_of,
)
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.inline_names import Stretch
from tagwise.corpus.formats.tei.walk import Prose
from tagwise.corpus.model import Mention

_LABELS = {"persname": "PER", "famname": "PER", "corpname": "ORG", "geogname": "LOC"}
_COMPONENTS = ("c", *(f"c{depth:02}" for depth in range(1, 13)))
_NOT_TEXT = frozenset(
    (*_COMPONENTS, *"unitid container dao daogrp daoset thead geographiccoordinates".split())
)
_PARAGRAPHS = frozenset("p head did blockquote list chronlist table controlaccess".split())
_RUNNING_TEXT = frozenset(
    """p head unittitle unitdate abstract item event entry label physdesc physloc physfacet
    langmaterial origination repository bibref archref ref extref title emph quote foreign
    addressline persname famname corpname geogname name subject genreform occupation function
    part date num abbr expan materialspec didnote dimensions""".split()
)
"""Elements that may hold words and other elements side by side. In the rest, each is a line."""
_SET_APART = frozenset(("part", "extent", "subarea", "unitdate", "physfacet", "dimensions"))


def detect(source: Source) -> bool:
    return root_name(source) in ("ead", "eadgrp")


def read(source: Source) -> Reading:
    root = parse_xml(source)
    collector = Collector(source, source.path.parent.name, by_people=True)
    language = _language_of_description(root)
    names: dict[str, list[Mention]] = {}
    titles: dict[Element, str] = {}
    stem = source.path.stem or "finding aid"
    for number, unit in enumerate(descendants(root, "archdesc", *_COMPONENTS)):
        titles[unit] = _line(unit.find("{*}did/{*}unittitle"))
        text, mentions = _description(unit)
        if not text:
            collector.count("Left out {} with no description.", "component")
            continue
        id_ = f"{stem}-{unit.get('id') or f'{number:03}'}" if number else stem
        names[collector.document(id_, text, _metadata(unit, titles))] = mentions
    if not names:
        raise EmptyFileError("It is an EAD finding aid, but it describes nothing in <archdesc>.")
    if any(names.values()):
        for id_, mentions in names.items():
            collector.entry(id_).mentions += mentions
    reading = collector.reading()
    reading.documents = [replace(document, language=language) for document in reading.documents]
    return reading


def _description(unit: Element) -> tuple[str, list[Mention]]:
    """Returns what is said of a unit itself, without its components, and the names in that."""
    prose = Prose()
    names: list[tuple[Element, Stretch]] = []
    _write(unit, prose, names)
    mentions = [
        mention(place.start, place.end, _LABELS[local(name)], link=_link(name))
        for name, place in names
        if place.filled
    ]
    return prose.text(), mentions


def _write(element: Element, prose: Prose, names: list[tuple[Element, Stretch]]) -> None:
    prose.write(element.text)
    running = local(element) in _RUNNING_TEXT or bool((element.text or "").strip())
    for child in element:
        name, previous = local(child), child.getprevious()
        touches_last = previous is not None and not previous.tail
        if name in _PARAGRAPHS:
            prose.paragraph()
        elif name == "lb" or not running:
            prose.line()
        elif name in _SET_APART or (touches_last and name in _LABELS):
            prose.space()
        if name in _LABELS:
            names.append((child, stretch := prose.open()))
            _write(child, prose, names)
            prose.close(stretch)
        elif name not in _NOT_TEXT:
            _write(child, prose, names)
        if name in _PARAGRAPHS:
            prose.paragraph()
        prose.write(child.tail)


def _line(element: Element | None) -> str:
    return "" if element is None else " ".join(_description(element)[0].split())


def _link(name: Element) -> str | None:
    """An address stands alone. A bare number needs the name of its authority."""
    identifier = (name.get("authfilenumber") or name.get("identifier") or "").strip()
    authority = name.get("source")
    if identifier and authority and ":" not in identifier:
        return f"{authority}:{identifier}"
    return identifier or None


def _metadata(unit: Element, titles: dict[Element, str]) -> dict[str, str]:
    above = [titles[parent] for parent in unit.iterancestors() if parent in titles][::-1]
    containers = unit.iterfind("{*}did/{*}container")
    fields = {
        "title": titles[unit],
        "date": next(_dates(unit), ""),
        "level": unit.get("otherlevel") or unit.get("level", ""),
        "reference": text_of(unit.find("{*}did/{*}unitid")),
        "container": ", ".join(
            f"{box.get('type') or box.get('localtype') or ''} {text_of(box)}".strip()
            for box in containers
        ),
        "creator": _line(unit.find("{*}did/{*}origination")),
        "collection": above[0] if above else titles[unit],
        "series": " > ".join(filter(None, above[1:])),
    }
    return {key: value for key, value in fields.items() if value}


def _dates(unit: Element) -> Iterator[str]:
    """Yields the dates of the papers, the standard form first. Those of their bulk come last."""
    for did in unit.iterfind("{*}did"):
        dates = descendants(did, "unitdate", "unitdatestructured")
        for date in sorted(dates, key=lambda d: "bulk" in (d.get("type"), d.get("unitdatetype"))):
            if local(date) == "unitdate":
                stated = date.get("normal", "").strip() or text_of(date)
            else:
                ends = descendants(date, "datesingle", "fromdate", "todate")
                days = [end.get("standarddate") or text_of(end) for end in ends]
                stated = "/".join(dict.fromkeys(days[:1] + days[-1:]))
            if stated:
                yield re.sub(r"\b(\d{4})([01]\d)([0-3]\d)\b", r"\1-\2-\3", stated)


def _language_of_description(root: Element) -> str | None:
    """The text is the archivist's, so `langmaterial`, which is of the papers, does not count."""
    for statement in descendants(root, "langusage", "languagedeclaration"):
        for language in descendants(statement, "language"):
            return language.get("langcode") or text_of(language) or None
    return None


READER = Reader("ead", "EAD finding aid", detect, read, priority=80)
