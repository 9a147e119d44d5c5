"""The records of a JSON or JSON Lines file, with errors that say where."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from tagwise.corpus.formats.source import Source, head, within_json_limits
from tagwise.errors import TagwiseError

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_ID_KEYS = ("document", "document_id", "doc_id", "text_id", "id")
_OTHER_SHAPE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


def records(source: Source) -> Iterator[tuple[str, Any]]:
    """Yields each record and its place, such as 'Line 3'. JSON Lines are parsed one at a time."""
    if not _in_lines(source.text):
        with _valid(0):
            whole = source.records or source.parse_json()
        for number, record in enumerate(whole, 1):
            yield f"Record {number}", record
        return
    for number, line in enumerate(_LINE.finditer(source.text)):
        if line[0].strip():
            with _valid(number):
                record = json.loads(line[0].rstrip())
            yield f"Line {number + 1}", record


def first_object(source: Source) -> dict[str, Any]:
    """Returns the record of a file that holds one object. Raises where it has none."""
    record = next((record for _, record in records(source)), None)
    if not isinstance(record, dict):
        raise TagwiseError("It should hold one JSON object, in curly brackets. Export it again.")
    return record


def sample(source: Source) -> list[Any]:
    """Returns the first records, as far as they can be read. There are none if it is not JSON."""
    first: list[Any] = []
    if head(source, 200).startswith(("{", "[", "```")):
        with suppress(TagwiseError):
            first.extend(record for _, record in islice(records(source), 100))
    return first


def sample_objects(source: Source) -> list[dict[str, Any]]:
    return [record for record in sample(source) if isinstance(record, dict)]


@contextmanager
def understood(place: str, title: str) -> Iterator[None]:
    """Turns what goes wrong with a record of another shape than expected into a message."""
    try:
        yield
    except _OTHER_SHAPE as error:
        cause = "it is built in another way"
        if isinstance(error, KeyError):
            cause = f"{error} is missing"
        elif type(error) is ValueError and "stands where" in str(error):
            cause = str(error)
        raise TagwiseError(
            f"{place} cannot be read as {title}: {cause}. Mend it, or export the file again."
        ) from error


def stated_id(*fields: Mapping[str, Any]) -> object:
    """Returns the document's id, from the first of these that has one."""
    values = (mapping.get(key) for mapping in fields for key in _ID_KEYS)
    values = (int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
    return next((v for v in values if isinstance(v, str | int) and 0 < len(str(v)) < 500), None)


def simple_fields(fields: Mapping[str, Any], *without: str) -> dict[str, Any]:
    """Returns those that can serve as metadata: short texts and numbers."""
    return {
        key: value
        for key, value in fields.items()
        if key not in without and isinstance(value, str | int | float) and len(str(value)) < 500
    }


def _in_lines(text: str) -> bool:
    """Whether the first line is a record by itself, and not a list of all of them."""
    first = next((line[0] for line in _LINE.finditer(text) if line[0].strip()), "").strip()
    if first.startswith("[") and not first.startswith('["'):
        return False
    try:
        json.loads(first)
    except (ValueError, RecursionError):
        return False
    return True


@contextmanager
def _valid(lines_before: int) -> Iterator[None]:
    try:
        with within_json_limits():
            yield
    except json.JSONDecodeError as error:
        raise TagwiseError(
            f"Line {lines_before + error.lineno} is not valid JSON ({error.msg}). "
            "Mend that line, or export the file again."
        ) from error
