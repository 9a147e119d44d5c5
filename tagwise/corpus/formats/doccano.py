"""doccano's JSONL, in the shapes that its versions have exported."""

from dataclasses import replace
from typing import Any

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, add_relations, mention, string
from tagwise.corpus.formats.kit.json_records import (
    records,
    sample_objects,
    simple_fields,
    stated_id,
    understood,
)
from tagwise.corpus.formats.source import Source

_SPANS = ("annotations", "entities", "label", "labels")
_OWN = ("id", "text", "data", "annotation_approver", "comment_count")


def detect(source: Source) -> bool:
    """Lists of triples under `entities` are spaCy's, and objects with `start` another tool's."""
    texts = [r for r in sample_objects(source) if isinstance(r.get("text", r.get("data")), str)]
    lists = [(k, r[k]) for r in texts for k in _SPANS if isinstance(r.get(k), list)]
    spans = [(key, span) for key, listed_spans in lists for span in listed_spans]
    if not spans:
        return any(key != "entities" for key, _ in lists) or any("Comments" in r for r in texts)
    key, span = spans[0]
    if isinstance(span, dict):
        return "start_offset" in span
    return key != "entities" and isinstance(span, list) and len(span) == 3


def read(source: Source) -> Reading:
    """Reads a layer for each user. Of several, each covers the texts that they marked."""
    collector = Collector(source, by_people=True)
    lines = list(records(source))
    users = set()
    for place, record in lines:
        with understood(place, "a doccano record"):
            users |= {string(span["user"]) for span in _spans(record) if span.get("user")}
    for place, record in lines:
        with understood(place, "a doccano record"):
            _add(collector, record, by_user=len(users) > 1)
    return replace(collector.reading(), from_browser=True)


def _spans(record: dict[str, Any]) -> list[dict[str, Any]]:
    spans = (span for key in _SPANS if isinstance(record.get(key), list) for span in record[key])
    keys = ("start_offset", "end_offset", "label")
    return [s if isinstance(s, dict) else dict(zip(keys, s, strict=True)) for s in spans]


def _add(collector: Collector, record: dict[str, Any], *, by_user: bool) -> None:
    field = "data" if "data" in record and "text" not in record else "text"
    text, meta = string(record[field]), record.get("meta") or {}
    id_ = collector.document(stated_id(meta, record), text, simple_fields(record | meta, *_OWN))
    if not by_user:
        collector.entry(id_)
    names, entry = {}, None
    for span in _spans(record):
        entry = collector.entry(id_, f"user {string(span['user'])}" if by_user else None)
        entry.mentions.append(mention(span["start_offset"], span["end_offset"], span["label"]))
        names[span.get("id")] = entry.mentions[-1].name(text)
        sentence = "The file gives the label of {} as a number. Say what it means in the label map."
        collector.count(sentence, "name", isinstance(span["label"], int))
    relations = [(r["from_id"], string(r["type"]), r["to_id"]) for r in record.get("relations", ())]
    if entry:
        add_relations(entry, relations, names, collector)
    collector.count("Left out {}.", "comment", len(record.get("Comments") or ()))
    collector.count("Left out {} of a whole text.", "class label", len(record.get("cats") or ()))


READER = Reader("doccano", "doccano", detect, read, priority=65)
