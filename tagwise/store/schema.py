"""The tables of a study, and the checksum that ends each row. `migrations` makes them."""

from collections.abc import Iterable

from xxhash import xxh3_64_intdigest

COLUMNS = {
    "documents": "key, id, kind, length, digest, metadata, language",
    "texts": "document, text",
    "layers": "key, name, kind, task, provenance, inputs, revision",
    "layer_notes": "layer, subject, value",
    "annotations": """layer, document, revision, mentions, placed, tokenised, seconds,
        labels, regions, rows, names, rest""",
    "failures": "layer, document, reason",
    "labels": "layer, label",
    "judgements": "key, kind, document, start, end, label, says, layer, judge, made",
    "entities": "key, label, heading, latitude, longitude",
    "spellings": "label, spelling, entity",
    "entity_mentions": "document, start, end, entity",
    "identifiers": "entity, authority, identifier",
    "distinct_names": "label, one, other",
    "replies": "request, reply, layer, document",
    "records": "kind, key, value",
    "files": "kind, key, content",
}
"""Each table's columns, but for its `checksum`."""


def checksum(row: Iterable[object]) -> int:
    """Returns a number that changes with any value in the row. It is part of the format."""
    values = [value if type(value) is bytes else str(value).encode() for value in row]
    return xxh3_64_intdigest(b"\0".join(values)) >> 1
