"""Tagwise's own JSON Lines: a document a line, with all that a study knows about it.

`layers` holds the mentions of each layer that covers the document. `regions`, `tokens` and `extra`
are by layer too, and `about` describes a layer on the first line that has it.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, BinaryIO

import orjson

from tagwise.corpus.formats.base import Export, LayerData, Reader, Reading, Writer
from tagwise.corpus.formats.kit.collector import mention, position, string
from tagwise.corpus.formats.kit.json_records import records, sample_objects, understood
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.source import Source
from tagwise.corpus.layer_descriptions import describe_layer, described_layer
from tagwise.corpus.model import (
    UNPLACED,
    Annotation,
    Document,
    Layer,
    Mention,
    Span,
)
from tagwise.errors import TagwiseError

_BY_LAYER = ("regions", "tokens", "extra")
_KEYS = {"id", "text", "kind", "metadata", "layers", "about", "lenses", *_BY_LAYER}


def detect(source: Source) -> bool:
    return any(isinstance(record.get("layers"), dict) for record in sample_objects(source))


def read(source: Source) -> Reading:
    documents: dict[str, Document] = {}
    layers: dict[str, LayerData] = {}
    tally, stated = Tally(), False
    for number, (place, record) in enumerate(records(source), 1):
        with understood(place, "Tagwise JSONL"):
            has_id = record.get("id") not in (None, "")
            stated |= has_id
            id_ = string(record["id"]) if has_id else f"{source.path.stem}-{number}"
            if record.get("text") is not None or not has_id:
                document = _document(id_, record)
                if documents.setdefault(id_, document).text != document.text:
                    raise TagwiseError(
                        f"{place} gives the id {id_} to a second text. Give each text its own id."
                    )
            for name, mentions in (record.get("layers") or {}).items():
                if name not in layers:
                    layers[name] = LayerData(_layer(name, record))
                if id_ in layers[name].annotations:
                    tally.count("Of lines that repeat a document, the last counts ({}).", "time")
                if mentions is not None:
                    layers[name].annotations[id_] = _annotation(name, record, tally)
    return Reading(list(documents.values()), list(layers.values()), tally.sentences(), stated)


def _document(id_: str, record: dict[str, Any]) -> Document:
    fields = {key: value for key, value in record.items() if key not in _KEYS}
    fields.update(record.get("metadata") or {})
    text = string(record["text"])
    return Document(id_, text, fields, "html" if record.get("kind") == "html" else "text")


def _layer(name: str, record: dict[str, Any]) -> Layer:
    layer = described_layer(string(name), record.get("about", {}).get(name, {}))
    lenses = {"lenses": record["lenses"]} if record.get("lenses") else {}
    return replace(layer, provenance={**layer.provenance, **lenses})


def _annotation(name: str, record: dict[str, Any], tally: Tally) -> Annotation:
    mentions = []
    for fields in record["layers"][name]:
        unplaced = fields.get("text") and fields.get("start") is None and fields.get("end") is None
        start, end = (UNPLACED, UNPLACED) if unplaced else (fields["start"], fields["end"])
        optional = {name: fields.get(name) for name in Mention._fields[3:]}
        mentions.append(mention(start, end, fields["label"], **optional))
        for key in fields.keys() - Mention._fields:
            tally.count(f"Left out, for {{}}, the unknown field {string(key)}.", "name")
    regions, tokens, extra = (record.get(key, {}).get(name) for key in _BY_LAYER)
    if extra and not isinstance(extra.get("seconds"), int | float | None):
        raise ValueError(f"{extra['seconds']!r} stands where a number of seconds should")
    return Annotation(
        tuple(mentions),
        None if regions is None else _spans(regions),
        tuple(map(_spans, tokens)) if tokens else None,
        dict(extra or {}),
    )


def _spans(pairs: Iterable[Any]) -> tuple[Span, ...]:
    return tuple((position(start), position(end)) for start, end in pairs)


def write(export: Export, out: BinaryIO) -> list[str]:
    untold = {layer.name: _about(layer) for layer in export.layers if _about(layer)}
    for document, layers in export.documents():
        line = {
            "id": document.id,
            "text": document.text,
            "layers": {name: list(map(_fields, a.mentions)) for name, a in layers.items()},
        }
        optional = {
            "kind": document.kind if document.kind != "text" else None,
            "metadata": dict(document.metadata),
            "regions": {name: a.regions for name, a in layers.items() if a.regions is not None},
            "tokens": {name: a.tokens for name, a in layers.items() if a.tokens},
            "extra": {name: dict(a.extra) for name, a in layers.items() if a.extra},
            "about": {name: untold.pop(name) for name in layers if name in untold},
            "lenses": list(export.lenses),
        }
        out.write(_line(line | {key: value for key, value in optional.items() if value}))
    return []


def _line(fields: dict[str, Any]) -> bytes:
    """Characters that some programs take for a line end are written as escapes."""
    try:
        line = orjson.dumps(fields)
    except orjson.JSONEncodeError:  # Metadata may hold a very long number.
        line = json.dumps(fields, default=str).encode()
    for character in "\x85\u2028\u2029":
        line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line + b"\n"


def _about(layer: Layer) -> dict[str, Any]:
    """Nothing for an imported layer of names, which is what a reader assumes."""
    if (layer.kind, layer.task) == ("imported", "ner") and {*layer.provenance} <= {
        "file",
        "format",
    }:
        return {}
    return describe_layer(layer)


def _fields(name: Mention) -> dict[str, Any]:
    return {k: v for k, v in zip(Mention._fields, name, strict=True) if v is not None}


READER = Reader("jsonl", "Tagwise JSONL", detect, read, priority=90)
WRITER = Writer("jsonl", "JSON Lines", ".jsonl", write, one_layer=False)
