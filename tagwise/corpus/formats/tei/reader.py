"""Reads a TEI file: a document for each of its texts or sections, with the names that it marks."""

from dataclasses import replace

from tagwise.corpus.formats.base import EmptyFileError, Original, Reading, TextPart, merged_parts
from tagwise.corpus.formats.kit.collector import Collector
from tagwise.corpus.formats.kit.safe_xml import (
    XML,
    Element,
    descendants,
    local,
    parse_xml,
    root_name,
)
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.description import Description, known_language
from tagwise.corpus.formats.tei.inline_names import count_names
from tagwise.corpus.formats.tei.reading_text import (
    ReadingText,
    TextChoices,
    editions_in,
    text_number,
)
from tagwise.corpus.formats.tei.registers import is_register, records_in
from tagwise.corpus.formats.tei.sections import Section
from tagwise.corpus.formats.tei.standoff import pointers
from tagwise.corpus.formats.tei.walk import words_of
from tagwise.corpus.model import Mention
from tagwise.corpus.name_list import NameList
from tagwise.wording import listed


def detect(source: Source) -> bool:
    return root_name(source) in ("TEI", "teiCorpus", "TEI.2", "teiCorpus.2")


def read(source: Source) -> Reading:
    """Options: `notes`, `part` (the names of the parts to read) and `split`."""
    root = parse_xml(source)
    if is_register(root):
        records = tuple(record for record in records_in(root) if record.name)
        return Reading(name_list=NameList(source.path.stem.strip() or "register", records))
    collector = Collector(source, source.path.parent.name)
    ours = [a for a in descendants(root, "application") if a.get("ident") == "Tagwise"]
    layer, collector.by_people = ours[0].get("n") if ours else None, not ours
    editions, choices = editions_in(root), TextChoices.given(source.options)
    names: dict[str, list[Mention]] = {}
    numbers: dict[str, int] = {}
    languages: dict[str, str | None] = {}
    parts: list[TextPart] = []
    sections, outside = [], count_names(root)
    for index, edition in enumerate(editions):
        text = ReadingText(edition, choices, collector, ours=bool(ours))
        parts += merged_parts(text.parts.found())
        outside -= _count_left_out(text, collector) + sum(map(count_names, pointers(edition)))
        if not (text.text or ours):
            lack = "without the chosen parts" if choices.parts else "with an empty body"
            collector.count(f"Left out {{}} {lack}.", "text")
            continue
        sections.append(len(text.sections))
        stem = source.path.stem
        if ours or len(editions) > 1:
            stem = (ours and edition.get("n")) or edition.get(f"{XML}id") or f"{stem}-{index + 1}"
        first = 0 if text.documents[0].element is None else 1  # So the first heading is number 1.
        for count, (section, fields, language) in enumerate(_described(edition, text), first):
            id_ = f"{stem}-{count:03}" if text.is_split else stem
            id_ = collector.document(id_, text.text[section.start : section.end], fields)
            names[id_], languages[id_] = text.mentions_in(section), language
            numbers[id_] = text_number(index, section.number, len(editions))
    parts = merged_parts(parts)
    if not names and parts and choices.parts:
        lack = f"It has no text in {listed(choices.parts, 'or')}."
        return Reading(notes=[lack], parts=parts)
    if not names:
        raise EmptyFileError("It is TEI, but has no text in a <body>, so there is nothing to tag.")
    collector.count("Left out {} outside the body, as in the header.", "name", max(0, outside))
    if ours or any(names.values()):
        for id_, mentions in names.items():
            collector.entry(id_, layer).mentions += mentions
    reading = collector.reading()
    reading.documents = [replace(d, language=languages[d.id]) for d in reading.documents]
    reading.parts, reading.sections = parts, sum(sections) if max(sections) > 1 else 0
    if not ours:
        options = choices.options()
        if encoding := source.options.get("encoding"):
            options["encoding"] = encoding
        reading.original = Original(source.name, source.data, numbers, options)
    return reading


def _described(
    edition: Element, text: ReadingText
) -> list[tuple[Section, dict[str, str], str | None]]:
    """Returns each document's section, metadata and language."""
    description = Description(edition)
    usual = None if text.parts.reads_mostly_aside() else description.language()
    volume = description.of_volume() if text.is_split else {}
    described = []
    for section in text.documents:
        datelines = text.datelines(section)
        if text.is_split:
            title = "" if section.heading is None else words_of(section.heading)
            fields = volume | description.of_section(section.element, datelines)
            fields |= {"title": title} if title else {}
        else:
            fields = description.of_text(datelines, is_volume=len(text.sections) > 1)
        described.append((section, fields, known_language(text.language(section) or usual)))
    return described


def _count_left_out(text: ReadingText, collector: Collector) -> int:
    """Notes what was passed over. Returns how many names stand in a body or in what was read."""
    inside = in_other_parts = 0
    for division in text.parts.divisions:
        element = division.element
        if division.is_read or division.in_body:
            own = count_names(element) - sum(count_names(d.element) for d in division.inner)
            inside += own
            in_other_parts += 0 if division.is_read else own
        elif local(element) in ("front", "back") and not any(d.is_read for d in division.inner):
            collector.count("Left out the front or back matter ({}).", "part")
    collector.count("Left out {} in parts that were not read.", "name", in_other_parts)
    return inside
