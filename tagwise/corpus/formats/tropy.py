"""Tropy's JSON-LD export: a document for each item, from its transcriptions and notes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tagwise.corpus.formats.base import EmptyFileError, Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, string
from tagwise.corpus.formats.kit.html_text import parse_html, visible_text
from tagwise.corpus.formats.kit.json_records import records, sample_objects, understood
from tagwise.corpus.formats.source import Source

_NOT_METADATA = ("template", "photo", "note", "selection", "transcription")
_SEVERAL_LINES = re.compile(r"</p>\s*<|<br|<li")


def detect(source: Source) -> bool:
    return any(
        "tropy.org/" in str(record.get("@context", ""))
        or "tropy.org/" in str(record.get("template"))
        for record in sample_objects(source)[:1]
    )


def read(source: Source) -> Reading:
    collector = Collector(source)
    items: list[tuple[str, dict[str, str]]] = []
    for _, record in records(source):
        with understood("It", "Tropy's JSON-LD"):
            graph = _list(record.get("@graph", record))
        for item in graph:
            with understood(f"Item {len(items) + 1}", "Tropy's JSON-LD"):
                items.append(("\n\n".join(_texts(item, collector)), _metadata(item)))
    identifiers = Counter(metadata.get("identifier") for _, metadata in items)
    for number, (text, metadata) in enumerate(items, 1):
        identifier = metadata.get("identifier")
        if not text:
            collector.count("Left out {} with no note or transcription.", "item")
        elif identifier and identifiers[identifier] == 1:
            collector.document(identifier, text, metadata)
        else:
            collector.document(f"{source.path.stem}-{number:03}", text, metadata)
    reading = collector.reading()
    if not reading.documents:
        raise EmptyFileError(
            "It is a Tropy export, but no item has a note or a transcription. Transcribe the "
            "photos in Tropy, and export the items again as JSON-LD."
        )
    reading.stated_ids = False
    # A note's own language is only a default of the program's, so the item's field counts.
    reading.documents = [
        replace(document, language=document.metadata.get("language"))
        for document in reading.documents
    ]
    return reading


def _texts(item: dict[str, Any], collector: Collector) -> Iterator[str]:
    """Yields them photo by photo. A selection often repeats a line of its photo's text."""
    for photo in _list(item.get("photo")):
        of_photo = _written_on(photo, collector)
        yield from of_photo
        known = " ".join(" ".join(of_photo).split())
        for selection in _list(photo.get("selection")):
            for text in _written_on(selection, collector):
                if " ".join(text.split()) in known:
                    collector.count("Left out {} repeating words of the whole photo.", "selection")
                else:
                    yield text


def _written_on(image: dict[str, Any], collector: Collector) -> list[str]:
    """Several transcriptions of one image are attempts at the same words."""
    transcriptions = list(filter(None, map(_words, _list(image.get("transcription")))))
    if len(transcriptions) > 1:
        collector.count("Took the last of several transcriptions for {}.", "photo")
    notes = filter(None, map(_words, _list(image.get("note"))))
    return list(dict.fromkeys([*transcriptions[-1:], *notes]))


def _words(note: dict[str, Any]) -> str:
    """A note may be exported in three forms. Only HTML is sure to keep its paragraphs apart."""
    text, html = _value(note.get("text")), _value(note.get("html"))
    if html and (not text or _SEVERAL_LINES.search(html)):
        return visible_text(parse_html(html))
    return text or _value(note.get("markdown"))


def _metadata(item: dict[str, Any]) -> dict[str, str]:
    """A field's name may have a prefix, as in dc:date, or be a whole address."""
    fields: dict[str, str] = {}
    for key, stated in item.items():
        name = re.split("[:/#]", string(key))[-1]
        if name and not key.startswith("@") and name not in _NOT_METADATA:
            value = "; ".join(filter(None, map(_value, _list(stated))))
            if value:
                fields[key if name in fields else name] = value
    return fields


def _value(stated: Any) -> str:
    if isinstance(stated, dict):
        stated = stated.get("@value", stated.get("@id"))
    return "" if stated is None else string(stated).strip()


def _list(stated: Any) -> list[Any]:
    """JSON-LD writes a list of one as the one itself, and may wrap a list in an object."""
    if isinstance(stated, dict) and "@list" in stated:
        stated = stated["@list"]
    if stated is None:
        return []
    return stated if isinstance(stated, list) else [stated]


READER = Reader("tropy", "Tropy", detect, read, priority=92)
