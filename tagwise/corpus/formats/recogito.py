"""Recogito's CSV of annotations, with the text that it quotes from."""

import re
from pathlib import PurePosixPath

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, mention
from tagwise.corpus.formats.rows import heading_key, is_binary, is_table, read_rows, read_table
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.model import UNPLACED
from tagwise.errors import TagwiseError

_HEADINGS = ("quotetranscription", "anchor", "file", "type", "uri")


def detect(source: Source) -> bool:
    if not is_table(source):
        return False
    if is_binary(source):
        return any(_HEADINGS[0] in map(heading_key, row) for row in read_rows(source)[:30])
    lines = map(heading_key, head(source, 5_000).splitlines())
    return any(_HEADINGS[0] in line and "anchor" in line for line in lines)


def read(source: Source) -> Reading:
    table, collector = read_table(source, _HEADINGS), Collector(source, by_people=True)
    if table.column(_HEADINGS[0]) is None:
        raise TagwiseError("It has no column QUOTE_TRANSCRIPTION. Export it from Recogito again.")
    rows = list(table.records())
    files = dict.fromkeys(row.get("file", "").strip() for row in rows)
    ids = {file: _document(source, file, collector, alone=len(files) == 1) for file in files}
    texts = {document.id: document.text for document in collector.reading().documents}
    for row in rows:
        id_, padded = ids[row.get("file", "").strip()], row[_HEADINGS[0]]
        entry, quote = collector.entry(id_), padded.strip()
        if not quote:
            collector.count("Left out {} without quoted text.", "row")
            continue
        start = end = UNPLACED
        if anchor := re.fullmatch(r"char-offset:(\d{1,9})", row.get("anchor", "").strip().lower()):
            start = int(anchor[1])
            # Spaces around the quote were selected with it, or were added in a spreadsheet.
            if id_ not in texts or texts[id_].startswith(padded, start):
                quote = padded
            end = start + len(quote)
        else:
            collector.count("Kept {} without a position: the anchor is not in plain text.", "name")
        label = row.get("type", "").strip()
        entry.mentions.append(mention(start, end, label, quote, link=_link(row, collector)))
    reading = collector.reading()
    reading.notes += table.notes
    return reading


def _document(source: Source, file: str, collector: Collector, *, alone: bool) -> str:
    """The id of the text that FILE names or, if the table is about one text, the only one."""
    name = file.replace("\\", "/").rpartition("/")[2].strip(".") or source.path.name
    stem = PurePosixPath(name).stem
    beside = source.companion(f"{stem}.txt")
    if beside is None and alone:
        folder = source.path.parent
        texts = [
            s for s in source.others.values() if s.suffix == ".txt" and s.path.parent == folder
        ]
        if len(texts) == 1:
            beside = source.companion(texts[0].path.name)
            collector.count(f"Took {{}}, {texts[0].path.name}, for the absent {name}.", "text")
    return collector.document(beside.path.stem, beside.text) if beside else stem


def _link(row: dict[str, str], collector: Collector) -> str | None:
    """Recogito links only places, so people put the address of a person in the tags."""
    if uri := row.get("uri", "").strip():
        return uri
    tagged = re.search(r"https?://[^|\s]+", row.get("tags", ""))
    collector.count("Took the link of {} from TAGS.", "name", bool(tagged))
    return tagged[0].rstrip(".") if tagged else None


READER = Reader("recogito", "Recogito CSV", detect, read, priority=85)
