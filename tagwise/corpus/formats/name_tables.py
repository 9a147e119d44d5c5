"""Spreadsheets with a name a row."""

import re
from collections.abc import Callable

from tagwise.corpus.formats.base import LayerData, Reading
from tagwise.corpus.formats.rows import WORDS_IN_A_TEXT, Table, heading_key
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import UNPLACED, Annotation, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed

DOCUMENT_HEADINGS = (
    "document documentid docid doc textid file filename bestand datei fichier".split()
)
_ONLY_FOR_NAMES = "mention entity namedentity entitytext surfaceform surface".split()
_ALSO_FOR_PEOPLE = ["name", "naam", "nom", "nombre"]
NAME_HEADINGS = {
    "document": [*DOCUMENT_HEADINGS, "source", "id"],
    "start": "start begin startoffset startchar beginoffset locationstart offset".split(),
    "end": "end stop endoffset endchar locationend".split(),
    "label": "label entitytype entitylabel entitygroup nertag type tag category class kind".split(),
    "name": [*_ONLY_FOR_NAMES, "quote", "span", "text", *_ALSO_FOR_PEOPLE, "word"],
    "layer": ["layer", "annotator", "system", "tagger"],
    "link": ["link", "uri", "wikidata", "qid", "kbid"],
    "confidence": ["confidence", "score"],
    "slot": ["slot"],
}
_ENTITY_TYPES = re.compile(r"(?i)per|loc|org|gpe|pla|misc")
_AROUND_A_NAME = re.compile(
    r"context|sentence|snippet|excerpt|before|after|left|right|comment|note|remark|reason|^zin$"
)


def _columns(table: Table) -> dict[str, int | None]:
    return {role: table.column(*headings) for role, headings in NAME_HEADINGS.items()}


def lists_names(table: Table) -> bool:
    """Says whether a row is a name in a document.

    A catalogue also has names, kinds, starts and ends, but one row for each document.
    """
    columns = _columns(table)
    document, name, label = columns["document"], columns["name"], columns["label"]
    start, end = columns["start"], columns["end"]
    heading = "" if name is None else heading_key(table.header[name])
    personal = heading in _ALSO_FOR_PEOPLE
    labels = {row[label].strip() for row in table.rows} if label is not None else set()
    ids = [row[document] for row in table.rows] if document is not None else []
    typed = any(map(_ENTITY_TYPES.match, labels))
    if len(set(ids)) == len(ids) and heading not in _ONLY_FOR_NAMES:
        catalogue = document == table.column("id") and name is None and not typed
        if catalogue or _has_texts(table):
            return False
    if None not in (label, start, end) and not personal:
        return name is None or document is not None or table.words(name) < WORDS_IN_A_TEXT
    if name is None or table.words(name) >= WORDS_IN_A_TEXT:
        return False
    repeats = len(set(ids)) < len(ids) and heading != "text"
    return heading in _ONLY_FOR_NAMES or repeats or typed


def _has_texts(table: Table) -> bool:
    """Whether a column holds running text, and not what stands around a name."""
    return any(
        table.words(column) >= WORDS_IN_A_TEXT and not _AROUND_A_NAME.search(heading_key(name))
        for column, name in enumerate(table.header)
    )


def read_names(source: Source, table: Table, cell: Callable[[str], str]) -> Reading:
    """Reads a layer for each value under `layer`. `cell` gives a cell's text as it was typed."""
    columns = _columns(table)
    if columns["document"] is None or columns["label"] is None:
        raise TagwiseError(
            "A table of names needs the columns document, label and text, and may have start and "
            f"end. This one has {listed(table.header)}."
        )
    by_layer: dict[str, dict[str, list[Mention]]] = {}
    id_, filled_down = "", 0
    for number, cells in zip(table.numbers, table.rows, strict=True):
        row = {role: "" if at is None else cell(cells[at]) for role, at in columns.items()}
        filled_down += not row["document"].strip()
        if not (id_ := row["document"].strip() or id_):
            raise TagwiseError(f"Row {number} names no document. Fill in its id.")
        mentions = by_layer.setdefault(row["layer"].strip(), {}).setdefault(id_, [])
        if row["name"].strip() or row["start"].strip() or row["label"].strip():
            mentions.append(_mention(number, row))
    reading = Reading()
    for name, documents in by_layer.items():
        annotations = {id_: Annotation(tuple(mentions)) for id_, mentions in documents.items()}
        layer = Layer(name or source.path.stem.strip() or "names")
        reading.layers.append(LayerData(layer, annotations, named=bool(name)))
    if filled_down:
        rows = counted(filled_down, "row")
        reading.notes.append(f"Took the document of {rows} without one from the row above.")
    if any(m.start == UNPLACED for layer in by_layer.values() for ms in layer.values() for m in ms):
        reading.notes.append("Names without a start and an end are scored as a bag of names.")
    return reading


def _mention(number: int, row: dict[str, str]) -> Mention:
    name = row["name"] or None
    if row["start"].strip() and (name or row["end"].strip()):
        start = _position(number, row["start"])
        length = len(row["name"].strip())
        end = _position(number, row["end"]) if row["end"].strip() else start + length
    elif name and not row["end"].strip():
        start, end, name = UNPLACED, UNPLACED, name.strip()
    else:
        raise TagwiseError(f"Row {number} needs a name, or both a start and an end.")
    score = re.fullmatch(r"(\d*[.,]?\d+(?:[eE]-?\d\d?)?)\s*(%?)", row["confidence"].strip())
    confidence = float(score[1].replace(",", ".")) / (100 if score[2] else 1) if score else None
    link, slot = row["link"].strip() or None, row["slot"].strip() or None
    return Mention(start, end, row["label"].strip(), name, confidence, link, slot)


def _position(number: int, cell: str) -> int:
    """Positions are whole, so 1.234 and 1,234 are both over a thousand, and 12.0 is twelve."""
    match = re.fullmatch(
        r"(-?\d{1,9}|[1-9]\d{0,2}(?:[\s.,'’]\d{3}){1,2})(?:[.,]00?)?", cell.strip()
    )
    if match is None:
        raise TagwiseError(
            f"Row {number} has “{cell[:30]}” as a position. Start and end must be whole numbers."
        )
    return int(re.sub(r"[^\d-]", "", match[1]))
