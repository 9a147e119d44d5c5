"""InTaVia JSON: a text, its metadata, and the mentions of several methods."""

from typing import Any

from tagwise.corpus.formats.base import LayerData, Reader, Reading
from tagwise.corpus.formats.kit.collector import mention, string
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import UNPLACED, Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError

_OTHER_LAYERS = ("time_expressions", "semantic_roles", "relations", "coreference", "frames")


def _is_record(record: object) -> bool:
    if not (isinstance(record, dict) and isinstance(data := record.get("data"), dict)):
        return False
    return isinstance(data.get("text"), str) and ("text_id" in record or "entities" in data)


def detect(source: Source) -> bool:
    likely = "locationStart" in source.text or '"text_id"' in source.text
    return likely and bool(source.records) and _is_record(source.records[0])


def read(source: Source) -> Reading:
    """Reads an InTaVia file. A method's layer covers the texts in which it has a mention."""
    reading = Reading()
    layers: dict[str, LayerData] = {}
    for number, record in enumerate(source.records, 1):
        if not _is_record(record):
            raise TagwiseError(f"Record {number} has no text under data, as InTaVia has it.")
        made_up = source.path.stem + (f"-{number}" if len(source.records) > 1 else "")
        id_, data = str(record.get("text_id") or made_up), record["data"]
        fields = {k: v for k, v in record.items() if k not in ("text_id", "data") and v is not None}
        reading.documents.append(Document(id_, data["text"], fields))
        for method, mentions in _by_method(id_, data.get("entities") or []).items():
            if method not in layers:
                layers[method] = LayerData(Layer(method or "InTaVia"), named=bool(method))
            layers[method].annotations[id_] = Annotation(tuple(mentions))
        if any(data.get(key) for key in _OTHER_LAYERS):
            reading.notes.append("Read the names only, not the time expressions or relations.")
    reading.layers = list(layers.values())
    return reading


def _by_method(id_: str, entities: Any) -> dict[str, list[Mention]]:
    by_method: dict[str, list[Mention]] = {}
    try:
        for entity in entities:
            start, end = entity.get("locationStart"), entity.get("locationEnd")
            if start is None or end is None:
                start = end = UNPLACED
            name, label = entity.get("surfaceForm"), str(entity.get("category") or "").strip()
            method = string(entity.get("method") or "").strip()
            by_method.setdefault(method, []).append(mention(start, end, label, name))
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise TagwiseError(
            f"Entity {sum(map(len, by_method.values())) + 1} of {id_} is not sound. "
            "Each needs whole numbers for locationStart and locationEnd."
        ) from error
    return by_method


INTAVIA = Reader("intavia", "InTaVia JSON", detect, read, priority=97)
