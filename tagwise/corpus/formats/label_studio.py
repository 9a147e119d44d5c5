"""Label Studio's JSON, JSON-MIN and CSV exports."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, add_relations, mention, string
from tagwise.corpus.formats.kit.json_records import (
    records,
    sample_objects,
    simple_fields,
    stated_id,
    understood,
)
from tagwise.corpus.formats.kit.marked_page import MarkedPage, is_on_a_page
from tagwise.corpus.formats.rows import Table, heading_key, is_binary, is_table, read_table
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.model import UNPLACED

_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time", "lenses")
_LABELS = ("labels", "hypertextlabels", "htmllabels")
_SPANS_IN_A_CELL = re.compile(r'\s*\[\s*\{\s*"')
_ADDRESS = re.compile(
    r"/data/(?:upload|local-files)/.+|(?:https?|s3|gs|azure-blob)://\S+\.(?:txt|html?)(?:\?X-\S*)?"
)

Fields = dict[str, Any]


def detect(source: Source) -> bool:
    if is_table(source):
        if not (is_binary(source) or "annotationid" in heading_key(head(source, 5_000))):
            return False
        return None not in map(_table(source).column, ("annotation_id", "lead_time"))
    return any(
        isinstance(task.get("data"), dict) or "annotation_id" in task or _minimal_results(task)
        for task in sample_objects(source)
    )


def read(source: Source) -> Reading:
    """Reads a layer for each annotator and each model."""
    collector = Collector(source, by_people=True)
    for place, task in _table_tasks(source) if is_table(source) else records(source):
        with understood(place, "a Label Studio task"):
            full = isinstance(task.get("data"), dict)
            data = task["data"] if full else task
            works = list(_works(task, collector)) if full else _minimal_works(task)
            results = [result for _, results in works for result in results]
            key = _text_key(data, results)
            text, page = string(data[key]), None
            if file := _linked_file(source, text):
                id_, text = file, ""
            else:
                if key == "html" or any(is_on_a_page(r.get("value", {})) for r in results):
                    page = MarkedPage(text)
                    text = page.text
                fields = simple_fields(data, key, "id", "document", *_BOOKKEEPING)
                id_ = collector.document(stated_id(data, task), text, fields)
            for annotator, results in works:
                if collector.covers(id_, annotator):
                    collector.count(
                        "Of {} by one annotator, the last counts.", "repeated annotation"
                    )
                _add(collector, id_, annotator, results, text, page)
    return replace(collector.reading(), from_browser=True)


def _table(source: Source) -> Table:
    return read_table(source, _BOOKKEEPING)


def _table_tasks(source: Source) -> Iterator[tuple[str, Fields]]:
    """CSV and TSV are JSON-MIN with a task a row, and its names as JSON in a cell."""
    table, keys = _table(source), {heading_key(key): key for key in ("id", "text", *_BOOKKEEPING)}
    for number, row in zip(table.numbers, table.rows, strict=True):
        task: Fields = {}
        for heading, cell in zip(table.header, row, strict=True):
            key = keys.get(heading_key(heading), heading)
            if _SPANS_IN_A_CELL.match(cell):
                with understood(f"Row {number}", "a Label Studio task"):
                    task[key] = json.loads(cell)
            elif cell.strip():
                task[key] = int(cell) if key == "annotator" and cell.isdecimal() else cell
        yield f"Row {number}", task


def _linked_file(source: Source, value: str) -> str | None:
    """The name of the text's file, if the task holds only its address. Nothing is fetched."""
    if not _ADDRESS.fullmatch(value):
        return None
    name = re.split(r"[/=]", unquote(value).partition("?X-")[0])[-1]
    as_stored = str(source.path.parent / name) in source.others
    return name if as_stored else re.sub(r"^[0-9a-f]{8}-", "", name)


def _works(task: Fields, collector: Collector) -> Iterator[tuple[str | None, list[Fields]]]:
    """Each annotator's and each model's results."""
    for work in task.get("annotations") or task.get("completions") or ():
        if work.get("was_cancelled") or work.get("skipped"):
            collector.count("Left out {} that the annotator skipped.", "annotation")
        else:
            yield _annotator(work.get("completed_by")), work["result"]
    for work in task.get("predictions") or ():
        if isinstance(work, dict):
            model = string(work.get("model_version") or "predictions")
            collector.models.add(model.strip())
            yield model, work["result"]
        else:
            collector.count("Left out {} of which the export holds only the number.", "prediction")
    collector.count("Left out {}.", "unsubmitted draft", len(task.get("drafts") or ()))


def _annotator(who: Any) -> str | None:
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    return (
        None if who in (None, "") else f"annotator {who}" if isinstance(who, int) else string(who)
    )


def _minimal_results(task: Fields) -> list[Fields]:
    values = (value for field in task.values() if isinstance(field, list) for value in field)
    return [{"value": value} for value in values if isinstance(value, dict) and _is_name(value)]


def _is_name(value: Fields) -> bool:
    return {"start", "end"} <= value.keys() and not value.keys().isdisjoint(_LABELS)


def _minimal_works(task: Fields) -> list[tuple[str | None, list[Fields]]]:
    results = _minimal_results(task)
    return [(_annotator(task.get("annotator")), results)] * bool(
        results or task.get("annotation_id")
    )


def _text_key(data: Fields, results: list[Fields]) -> str:
    """The export does not say which field was shown, so the quoted names decide."""
    texts = {k: v for k, v in data.items() if isinstance(v, str) and k not in _BOOKKEEPING}
    quotes = [r["value"] for r in results if {"start", "text"} <= r.get("value", {}).keys()]

    def evidence(key: str) -> tuple[int, bool, int]:
        hits = sum(
            texts[key][int(q["start"]) : int(q["end"])] == q["text"]
            for q in quotes[:200]
            if str(q["start"]).isdigit()
        )
        return hits, key == "text", len(texts[key])

    return max(texts, key=evidence, default="text")


def _add(
    collector: Collector,
    id_: str,
    annotator: str | None,
    results: list[Fields],
    text: str,
    page: MarkedPage | None,
) -> None:
    entry, names, relations = collector.entry(id_, annotator), {}, []
    entry.mentions, entry.triples = [], []
    for result in results:
        value = result.get("value", {})
        if result.get("type") == "relation":
            ends = [result["from_id"], result["to_id"]]
            first, second = ends[::-1] if result.get("direction") == "left" else ends
            relations += [(first, string(s), second) for s in result.get("labels") or ["related"]]
        elif _is_name(value):
            quote, link = value.get("text"), (result.get("meta") or {}).get("text") or [None]
            if isinstance(quote, str) and "\\n" in quote and quote not in text:
                quote = quote.replace("\\n", "\n")  # Label Studio spells out line ends.
            start, end = value["start"], value["end"]
            if is_on_a_page(value):
                start, end, quote = page.locate(value) if page else (UNPLACED, UNPLACED, quote)
                collector.count(
                    "Kept {} on a web page without a position.", "name", start == UNPLACED
                )
            for label in next(filter(None, map(value.get, _LABELS)), [""]):
                score = result.get("score", value.get("score"))
                entry.mentions.append(mention(start, end, label, quote, score, link[0]))
            names[result.get("id")] = entry.mentions[-1].name(text)
        else:
            kind = string(result.get("type", "unknown"))
            collector.count(f"Left out {{}} of the type {kind}, which marks no name.", "result")
    add_relations(entry, relations, names, collector)


READER = Reader("label-studio", "Label Studio", detect, read, priority=70)
