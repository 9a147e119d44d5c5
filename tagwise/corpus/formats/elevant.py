"""ELEVANT's JSON Lines: `labels` are the gold, `entity_mentions` a linker's output."""

from typing import Any

from tagwise.corpus.formats.base import LayerData, Reader, Reading
from tagwise.corpus.formats.kit.collector import mention, position, string
from tagwise.corpus.formats.source import Source
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.wording import counted

_TYPES = {"Q215627": "PER", "Q27096213": "LOC", "Q43229": "ORG"}


def detect(source: Source) -> bool:
    records = [record for record in source.records[:50] if isinstance(record, dict)]
    return any(
        "text" in record and ("evaluation_span" in record or "entity_mentions" in record)
        for record in records
    ) or any(
        isinstance(labels := record.get("labels"), list)
        and any(isinstance(label, dict) and {"span", "entity_id"} <= set(label) for label in labels)
        for record in records
    )


def read(source: Source) -> Reading:
    reading, gold, output = Reading(), {}, {}
    left_out = 0
    has_gold = any(isinstance(r, dict) and r.get("labels") for r in source.records)
    has_output = any(isinstance(r, dict) and "entity_mentions" in r for r in source.records)
    for number, record in enumerate(source.records, start=1):
        try:
            stated = record.get("id")
            id_ = string(number - 1 if stated in (None, "") else stated)
            text = string(record["text"])
            metadata = {"title": record["title"]} if record.get("title") else {}
            reading.documents.append(Document(id_, text, metadata))
            start, end = record.get("evaluation_span") or (0, len(text))
            if has_gold or not has_output:
                labels = record.get("labels") or ()
                required = [a for a in labels if a.get("parent") is None and not a.get("optional")]
                left_out += len(labels) - len(required)
                gold[id_] = Annotation(
                    tuple(_mention(label, "entity_id") for label in required),
                    None if (start, end) == (0, len(text)) else ((position(start), position(end)),),
                )
            if has_output:
                mentions = record.get("entity_mentions") or ()
                output[id_] = Annotation(tuple(_mention(item, "id") for item in mentions))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise TagwiseError(
                f"Article {number} is not as ELEVANT writes it. Each needs a text, and each of "
                "its labels and entity mentions a span of two numbers."
            ) from error
    provenance = {"graph": "Wikidata"}
    if gold:
        reading.layers.append(LayerData(Layer("gold", "human", provenance), gold))
    if output:
        name = source.path.name.split(".")[0].strip("_") or "linker"
        reading.layers.append(LayerData(Layer(name, "imported", provenance), output, named=False))
    if left_out:
        reading.notes.append(
            f"Left out {counted(left_out, 'gold label')} marked as optional or as an alternative."
        )
    return reading


def _mention(item: dict[str, Any], link_key: str) -> Mention:
    start, end = item["span"]
    types = str(item.get("type") or "").split("|")
    label = next((label for type_, label in _TYPES.items() if type_ in types), "")
    link = str(item.get(link_key) or NIL)
    return mention(start, end, label, link=NIL if canonical(link) == NIL else link)


ELEVANT = Reader("elevant", "ELEVANT", detect, read, priority=85)
