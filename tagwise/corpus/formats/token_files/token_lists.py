"""A list of tokens and a list of tags a record, as on Hugging Face: JSON, JSONL or Parquet."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import string
from tagwise.corpus.formats.kit.json_records import (
    records,
    sample_objects,
    simple_fields,
    stated_id,
    understood,
)
from tagwise.corpus.formats.rows import is_parquet, parquet_columns, parquet_note, parquet_rows
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.token_files.builder import Builder, Token
from tagwise.corpus.formats.token_files.dialects import standard_tags
from tagwise.errors import TagwiseError

_TOKENS = ("tokens", "words")
_TAGS = ("ner_tags_str", "ner_tags", "ner_labels", "ner", "tags", "labels")
_TAG_FILES = ("dataset_info.json", "label.json", "labels.txt")
_TITLE = "tokens and tags"
_SURE_FROM = 50
"""In so many tokens, the most frequent tag is the one for no name."""


def detect(source: Source) -> bool:
    if is_parquet(source):
        names = set(parquet_columns(source))
        return bool(names.intersection(_TOKENS) and names.intersection(_TAGS))
    return any(_keys(record) for record in sample_objects(source))


def read(source: Source) -> Reading:
    """Reads a document for each record, or for each run of records with one id."""
    rows = list(_rows(source))
    builder = Builder(source, [""], unit="record")
    named = _tag_names(source, rows, builder.reading.notes)
    columns = standard_tags([list(map(named, tags)) for _, _, tags in rows])
    current = None
    for number, ((record, words, _), tags) in enumerate(zip(rows, columns, strict=True), 1):
        id_ = stated_id(record)
        if id_ is None or id_ != current:
            builder.new_document(None if id_ is None else string(id_))
            builder.metadata |= simple_fields(record, "id", "text")
        current = id_
        builder.sentence_text(record["text"] if isinstance(record.get("text"), str) else "")
        for word, tag in zip(words, tags, strict=True):
            if word.strip():
                builder.add(Token(number, word, (tag,)))
    return builder.finish()


def _keys(record: dict[str, Any]) -> tuple[str, str] | None:
    """The fields with the tokens and their tags. Other tools have objects under these names."""

    def first(keys: tuple[str, ...]) -> str | None:
        lists = (key for key in keys if isinstance(record.get(key), list) and record[key])
        return next((key for key in lists if isinstance(record[key][0], str | int | float)), None)

    tokens, tags = first(_TOKENS), first(_TAGS)
    return (tokens, tags) if tokens and tags else None


Row = tuple[dict[str, Any], list[str], list[str]]
"""A record, its tokens and its tags."""


def _rows(source: Source) -> Iterator[Row]:
    numbered = ((f"Row {n}", row) for n, row in enumerate(parquet_rows(source), 1))
    for place, record in numbered if is_parquet(source) else records(source):
        with understood(place, _TITLE):
            keys = _keys(record)
            if keys is None and not any(map(record.get, _TOKENS)):
                continue
            words, tags = ([string(v) for v in record[key]] for key in keys or ("tokens", "tags"))
        if len(words) != len(tags):
            raise TagwiseError(
                f"{place} has {len(words):,} tokens and {len(tags):,} tags. Give each one tag."
            )
        yield record, words, tags


def _tag_names(source: Source, rows: list[Row], notes: list[str]) -> Callable[[str], str]:
    """What turns a tag that is a number into one that is written out."""
    used = Counter(tag for _, _, tags in rows for tag in tags)
    if not used or not all(tag.isascii() and tag.isdigit() and len(tag) < 9 for tag in used):
        return str
    if names := _stated_names(source, (_keys(rows[0][0]) or _TAGS)[1]):
        if unknown := [tag for tag in used if tag not in names]:
            raise TagwiseError(f"The list of tags has no number {unknown[0]}. Add it to that list.")
        return names.__getitem__
    if used.total() >= _SURE_FROM and used["0"] < max(used.values()):
        raise TagwiseError(
            "Its tags are numbers, and 0 does not seem to mean “no name”. Add it together with a "
            "file labels.txt that has the tags in the order of their numbers, one a line."
        )
    pairs = (pair for _, _, tags in rows for pair in pairwise([0, *map(int, tags)]))
    follow = [before in (tag - 1, tag) for before, tag in pairs if tag and not tag % 2]
    paired = sum(follow) >= 0.9 * len(follow)
    odd = "an odd number for a name's first word, and the next number for the rest of it"
    meaning = odd if paired else "and any other for a label"
    notes.append(
        f"Its tags are numbers. Took 0 for no name, {meaning}. "
        "Say what each means in the label map, or add a labels.txt with the tags, one a line."
    )

    def written_out(tag: str) -> str:
        number = int(tag)
        if not number:
            return "O"
        if not paired:
            return f"I-{number}"
        return f"B-{number}" if number % 2 else f"I-{number - 1}"

    return written_out


def _stated_names(source: Source, column: str) -> dict[str, str]:
    """The tags by number, from the Parquet file itself or from a file beside it."""
    embedded = parquet_note(source, "huggingface") if is_parquet(source) else b""
    beside = next(filter(None, map(source.companion, _TAG_FILES)), None)
    with understood("The list of tags", _TITLE):
        if beside and beside.suffix == ".txt":
            names = [line.strip() for line in beside.text.strip().splitlines()]
        else:
            about = json.loads(beside.text if beside else embedded or "{}")
            if beside and beside.path.name.lower() == "label.json":
                return {string(number): tag for tag, number in about.items()}
            feature = about.get("info", about).get("features", {}).get(column, {})
            item = feature[0] if isinstance(feature, list) else feature.get("feature", {})
            names = item.get("names", [])
        return {str(number): string(name) for number, name in enumerate(names)}


TOKEN_LISTS = Reader("token-lists", "Tokens and tags", detect, read, priority=75)
