"""An annotation as bytes: alone as JSON, or in a study as packed mentions and the JSON rest."""

import gc
import struct
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import repeat
from typing import Any

import orjson

from tagwise.corpus.columns import FARTHEST, ROW_STRUCT, pack
from tagwise.corpus.model import UNPLACED, Annotation, Mention
from tagwise.errors import TagwiseError

_make_mention: Any = partial(tuple.__new__, Mention)


def collect_garbage_less_often() -> None:
    """Makes Python look for cycles less often than every 700 new objects: a study has millions."""
    gc.set_threshold(50_000)


def encode(annotation: Annotation) -> bytes:
    """Returns JSON with a column for each field that any of the mentions has."""
    return _dump(_fields(annotation))


def decode(stored: bytes) -> Annotation:
    """Reads what `encode` wrote."""
    return _annotation(orjson.loads(stored))


def to_columns(text: str, annotation: Annotation) -> tuple[Any, ...]:
    """Returns the columns of the table `annotations`, from `mentions` on."""
    rest = _fields(annotation)
    try:
        packed, mentions = pack(text, annotation), annotation.mentions
    except (UnicodeEncodeError, struct.error) as error:
        raise TagwiseError(f"A name or its position cannot be saved: {error}.") from error
    for field in ("label", "regions"):
        rest.pop(field, None)
    for field in ("start", "end"):
        if max(map(abs, rest.get(field, [FARTHEST]))) < FARTHEST:
            del rest[field]
    names = zip(rest.pop("text", ()), packed.names.decode().split("\n"), strict=False)
    if other := [
        (i, claimed) for i, (claimed, name) in enumerate(names) if claimed not in (None, name)
    ]:
        rest["claims"] = other
    seconds = annotation.extra.get("seconds")
    return (
        len(mentions),
        sum(m.start != UNPLACED or m.end != UNPLACED for m in mentions),
        int(bool(annotation.tokens)),
        float(seconds) if isinstance(seconds, int | float) and seconds >= 0 else None,
        _dump(packed.labels),
        None if packed.regions is None else _dump(packed.regions),
        packed.rows,
        packed.names,
        _dump(rest),
    )


def from_columns(row: tuple[Any, ...], label_map: Mapping[str, str] | None = None) -> Annotation:
    """Reads a row that ends as `to_columns` does, and maps each mention's label on the way."""
    labels, regions, rows, names, rest = row[-5:]
    body = {"regions": regions and orjson.loads(regions)} | orjson.loads(rest)
    if rows:
        start, end, codes, _, _, claimed = zip(*ROW_STRUCT.iter_unpack(rows), strict=True)
        known = [label if label_map is None else label_map[label] for label in orjson.loads(labels)]
        named = zip(names.decode().split("\n"), claimed, strict=False)
        claims = [name if is_claimed else None for name, is_claimed in named]
        for number, claim in body.get("claims", ()):
            claims[number] = claim
        columns = {"start": start, "end": end, "label": map(known.__getitem__, codes)}
        body = columns | {"text": claims} | body
    return _annotation(body)


def _fields(annotation: Annotation) -> dict[str, Any]:
    columns = zip(Mention._fields, zip(*annotation.mentions, strict=True), strict=False)
    body: dict[str, Any] = {
        name: values for name, values in columns if values.count(None) < len(values)
    }
    if annotation.regions is not None:
        body["regions"] = annotation.regions
    if annotation.tokens:
        body["tokens"] = annotation.tokens
    if annotation.extra:
        body["extra"] = dict(annotation.extra)
    return body


def _annotation(body: Mapping[str, Any]) -> Annotation:
    mentions: Iterable[Mention] = ()
    if "start" in body:
        columns = (body.get(name) or repeat(None) for name in Mention._fields)
        mentions = map(_make_mention, zip(*columns, strict=False))
    regions, tokens = body.get("regions"), body.get("tokens")
    return Annotation(
        tuple(mentions),
        None if regions is None else tuple(map(tuple, regions)),
        tokens and tuple(tuple(map(tuple, sentence)) for sentence in tokens),
        body.get("extra", {}),
    )


def _dump(value: object) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError as error:
        raise TagwiseError(f"A name or its position cannot be saved: {error}.") from error
