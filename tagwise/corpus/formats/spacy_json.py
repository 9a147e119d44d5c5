"""Prodigy's JSONL, and spaCy's JSON: `Doc.to_json`, offset triples and version 2's corpora."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, add_relations, mention, position, string
from tagwise.corpus.formats.kit.json_records import (
    records,
    sample,
    simple_fields,
    stated_id,
    understood,
)
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Mention, Sentences, Span

_TEXTS = ("text", "text_raw", "raw", "content", "sentence")
_SPANS = ("ents", "entities", "spans")

Fields = dict[str, Any]


def detect(source: Source) -> bool:
    try:
        examples = [example for record in sample(source) for example in _examples(record)]
        lists = [_spans(e) for e in examples if _text_key(e) and _is_annotated(e)]
    except (LookupError, TypeError, ValueError, AttributeError):
        return False
    spans = [span for listed in lists for span in listed]
    return bool(lists) and (not spans or {"start", "end"} <= spans[0].keys())


def read(source: Source) -> Reading:
    collector = Collector(source)
    for place, record in records(source):
        with understood(place, "a Prodigy or spaCy record"):
            for example in _examples(record):
                _add(collector, example)
    return replace(collector.reading(), from_browser=True)


def _examples(record: Any) -> Iterator[Fields]:
    """Brings every shape to one: an object with a text and its spans."""
    if isinstance(record, list):
        text, fields = record
        yield {**fields, "text": text}
    elif "classes" in record and "annotations" in record:
        for pair in filter(None, record["annotations"]):
            yield from _examples(list(pair))
    elif "paragraphs" in record:
        yield from map(_paragraph, record["paragraphs"])
    else:
        yield record


def _paragraph(paragraph: Fields) -> Fields:
    """Version 2 has a BILUO tag on each token, and the text itself only if it was known."""
    words = [token for sentence in paragraph["sentences"] for token in sentence["tokens"]]
    text = paragraph.get("raw") or " ".join(word["orth"] for word in words)
    spans: list[Fields] = []
    tokens, end, running = [], 0, None
    for word in words:
        start = text.index(word["orth"], end)
        end = start + len(word["orth"])
        tokens.append({"start": start, "end": end})
        prefix, _, label = word.get("ner", "O").partition("-")
        if label and prefix in "IL" and label == running:
            spans[-1]["end"] = end
        elif label:
            spans.append({"start": start, "end": end, "label": label})
        running = label if prefix in "BI" else None
    return {"text": text, "ents": spans, "tokens": tokens}


def _text_key(example: Fields) -> str | None:
    return next((key for key in _TEXTS if isinstance(example.get(key), str)), None)


def _is_annotated(example: Fields) -> bool:
    return any(key in example for key in (*_SPANS, "_task_hash"))


def _spans(example: Fields) -> list[Fields]:
    spans: list[Any] = []
    for key in _SPANS:
        stated = example.get(key) or []
        for group in stated.values() if isinstance(stated, dict) else [stated]:
            spans += group
    keys = ("start", "end", "label", "kb_id")
    return [s if isinstance(s, dict) else dict(zip(keys, s, strict=False)) for s in spans]


def _add(collector: Collector, example: Fields) -> None:
    key, meta = _text_key(example) or "text", example.get("meta") or {}
    text = string(example[key])
    reserved = [key, "id", "answer", *(name for name in example if name.startswith("_"))]
    metadata = simple_fields(example | meta, *reserved)
    id_ = collector.document(stated_id(example, meta), text, metadata)
    if example.get("answer", "accept") != "accept":
        collector.count("Kept the text but not the names of {}.", "rejected or ignored example")
        return
    if not _is_annotated(example):
        return
    who = example.get("_annotator_id") or example.get("_session_id")
    annotator = string(who) if who and not _is_time(string(who)) else None
    if collector.covers(id_, annotator):
        collector.count("Merged the names of {} with those of the same text before.", "example")
    entry, spans = collector.entry(id_, annotator), _spans(example)
    names = [_mention(span, example) for span in spans if span.get("answer", "accept") == "accept"]
    collector.count("Left out {}.", "rejected span", len(spans) - len(names))
    entry.mentions = list(dict.fromkeys(entry.mentions + names))
    collector.count("Left out {} of a name.", "exact repeat", len(names) - len(set(names)))
    entry.tokens = _tokens(example, len(text))
    relations = [
        (_edges(r["head_span"]), string(r["label"]), _edges(r["child_span"]))
        for r in example.get("relations") or ()
    ]
    ends: dict[object, str] = {s: text[slice(*s)] for a, _, b in relations for s in (a, b)}
    add_relations(entry, relations, ends, collector)


def _is_time(session: str) -> bool:
    """An unnamed Prodigy session is called after the moment it began, and is not an annotator."""
    return session[-19:].replace("-", "").replace("_", "").isdigit() and len(session) >= 19


def _edges(span: Fields) -> Span:
    return position(span["start"]), position(span["end"])


def _mention(span: Fields, example: Fields) -> Mention:
    """The link is the span's own, or the option accepted for a lone span."""
    start, end = _edges(span)
    link = span.get("kb_id") or span.get("link")
    accepted = example.get("accept") or []
    if len(accepted) == 1 and len(example.get("spans", ())) == 1:
        link = "NIL" if str(accepted[0]).startswith("NIL") else accepted[0]
    score = span.get("score", span.get("confidence"))
    return mention(start, end, span.get("label", span.get("type")), span.get("text"), score, link)


def _tokens(example: Fields, length: int) -> Sentences | None:
    starts = sorted(position(sentence["start"]) for sentence in example.get("sents", ()))
    sentences: dict[int, list[Span]] = defaultdict(list)
    for token in example.get("tokens") or ():
        if isinstance(token, dict) and "start" in token:
            start, end = _edges(token)
            if 0 <= start < end <= length:
                sentences[bisect_right(starts, start)].append((start, end))
    return tuple(map(tuple, sentences.values())) or None


READER = Reader("spacy", "Prodigy or spaCy JSON", detect, read, priority=60)
