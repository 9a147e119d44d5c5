"""Takes some of the documents out of a TEI file that holds several."""

import codecs
from collections.abc import Iterable, Iterator

from lxml import etree

from tagwise.corpus.formats.base import Original
from tagwise.corpus.formats.kit.safe_xml import XML, Element, local, parse_xml
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.description import Description
from tagwise.corpus.formats.tei.outline import Branch, TextRun
from tagwise.corpus.formats.tei.reading_text import (
    ReadingText,
    TextChoices,
    edition_and_section,
    editions_in,
)
from tagwise.corpus.formats.tei.sections import Section

Run = tuple[Element, bool]
"""The text at an element's start or, with True, after its end."""

_ERASED = "…"
_STRUCTURAL = ("type", "subtype", "lang", f"{XML}lang", "break", "resp")
"""The attributes that decide how a file is read, and say nothing of its content."""


def without_texts(removed: Original, kept: Iterable[Original]) -> bytes:
    """Returns the file without the words of `removed`, but for those that `kept` still needs.

    An edition that nothing needs loses its header too. In any other the elements stay, so that its
    remaining documents keep their numbers.
    """
    root = parse_xml(Source(removed.name, removed.data, options=removed.options))
    editions = editions_in(root)
    needed = [(file, _sections_by_edition(file, len(editions))) for file in kept]
    for index, numbers in _sections_by_edition(removed, len(editions)).items():
        edition = editions[index]
        if users := [(file, sections[index]) for file, sections in needed if index in sections]:
            runs = _runs_of(edition, removed, numbers, with_unread_parts=True)
            for file, still_there in users:
                runs -= _runs_of(edition, file, still_there, with_unread_parts=False)
            _erase(runs)
        else:
            _empty(edition)
    mark = codecs.BOM_UTF8 if removed.options.get("encoding") else b""  # It outranks that choice.
    return mark + etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True)


def _sections_by_edition(file: Original, editions: int) -> dict[int, list[int]]:
    sections: dict[int, list[int]] = {}
    for number in file.parts.values():
        edition, section = edition_and_section(number, editions)
        sections.setdefault(edition, []).append(section)
    return sections


def _runs_of(
    edition: Element, file: Original, numbers: list[int], *, with_unread_parts: bool
) -> set[Run]:
    """Returns the runs of text in these sections, with those in their notes and deletions, and in
    what the header says of them alone."""
    text = ReadingText(edition, TextChoices.stored(file.options), Tally(), traced=True)

    def all_in(element: Element) -> Iterator[Run]:
        if element in text.passed and not with_unread_parts:
            for inner in text.passed[element]:
                yield from all_in(inner)
            return
        yield element, False
        for child in element:
            yield from all_in(child)
            yield child, True

    def within(branch: Branch, section: Section) -> Iterator[Run]:
        for item in branch.within(section.start, section.end):
            start, end = item.stretch.start, item.stretch.end
            is_whole = start is None or (section.start <= start and end <= section.end)
            if isinstance(item, TextRun):
                yield item.element, item.tail
            elif is_whole and item.element is not None:
                yield from all_in(item.element)
            else:
                yield from within(item, section)

    description, runs = Description(edition), set[Run]()
    for section in map(text.document, numbers):
        runs.update(within(text.outline, section))
        starts = text.sections if section is text.whole else [section]
        for letter in (x for start in starts for x in description.pointed_to(start.element)):
            runs.update(all_in(letter))
    return runs


def _erase(runs: set[Run]) -> None:
    for element, is_tail in runs:
        if is_tail:
            element.tail = _ERASED if (element.tail or "").strip() else element.tail
            continue
        element.text = _ERASED if (element.text or "").strip() else element.text
        for name in set(element.attrib).difference(_STRUCTURAL):
            del element.attrib[name]


def _empty(edition: Element) -> None:
    edition.attrib.clear()
    for child in list(edition):
        if local(child) == "text":
            child.clear()
        elif local(child) not in ("TEI", "TEI.2"):
            edition.remove(child)
