"""Finds a file's reader, and says what is wrong with a file that has none."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from tagwise.corpus.formats import readers, tables
from tagwise.corpus.formats.base import Reader
from tagwise.corpus.formats.limits import LimitError
from tagwise.corpus.formats.rows import is_table, read_rows
from tagwise.corpus.formats.source import Source
from tagwise.errors import TagwiseError

_SAVE_AS = {
    ".docx": ".doc .odt .rtf .pages",
    ".xlsx": ".ods .numbers",
    ".zip": ".rar .7z .tar .tgz",
}
_STUDIES = {
    ".tagpack": "Open it under “Your studies” on the Corpus page, or with tagwise unpack.",
    ".tagwise": "Put it in the folder of studies to open it.",
}
_PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".gif", ".jp2", ".heic", ".webp")


def reader_for(source: Source) -> Reader | None:
    """Returns the reader that takes the file, or None if it is empty or in no known format."""
    empty = not source.data and source.suffix != ".ann"  # That is how brat says "no names".
    if empty or source.suffix in (*_PICTURES, *_STUDIES) or _save_as(source):
        return None
    if tables.is_chosen(source):
        return tables.TABLE
    for reader in readers():
        try:
            if reader.detect(source):
                return None if reader.name == "text" and not source.text.strip() else reader
        except LimitError:
            raise
        except TagwiseError:  # It is not text, or not a table. `why_unread` says so.
            continue
        except Exception:  # One faulty reader, perhaps a plug-in, must not keep out the others.
            logging.getLogger(__name__).debug("%s: not %s", source.name, reader.name, exc_info=True)
    return None


def why_unread(source: Source) -> str:
    """Returns the cause, for a file that no reader takes. Raises for one that is plainly broken."""
    if not source.data:
        return "The file is empty."
    if source.suffix in _PICTURES:
        return "It is a picture. Run text recognition (OCR) on it first."
    if better := _save_as(source):
        return f"Tagwise does not read {source.suffix} files. Save it as {better}."
    if source.suffix in _STUDIES:
        return f"It is a whole study. {_STUDIES[source.suffix]}"
    if is_table(source):
        read_rows(source)
    try:
        if not source.text.strip():
            return "The file is empty."
    except TagwiseError as error:
        return str(error)
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        try:
            source.parse_json()
        except json.JSONDecodeError as error:
            raise TagwiseError(
                f"It is not valid JSON: it breaks off or goes wrong on line {error.lineno}, "
                f"column {error.colno}. Export it again."
            ) from error
    return (
        "It is in no format that Tagwise reads. If it is plain text, give it a name that ends in "
        ".txt. Annotations can come as CoNLL, TEI, a spreadsheet or an annotation tool's export."
    )


def legacy_encoding(source: Source) -> str | None:
    """Returns the encoding in which a text file was read, if that is none of Unicode's."""
    if source.data.startswith((b"PK", b"%PDF", b"\xd0\xcf")):
        return None
    encoding = str(source.derived.get("encoding") or "utf")
    return None if encoding.lower().startswith(("utf", "ascii")) else encoding


def guessed_encoding(source: Source) -> list[str]:
    """Returns a note, if the file's letters had to be guessed."""
    if source.options.get("encoding") or not (encoding := legacy_encoding(source)):
        return []
    remedy = "If accents look wrong, choose another encoding (--encoding), or save it as UTF-8."
    return [f"Not in UTF-8, so read as {encoding}. {remedy}"]


@contextmanager
def explained(title: str) -> Iterator[None]:
    """Turns whatever a reader did not foresee in a file into a plain message."""
    try:
        yield
    except (TagwiseError, OSError):
        raise
    except MemoryError as error:
        raise TagwiseError("It is too large for this computer. Add it in parts.") from error
    except Exception as error:
        logging.getLogger(__name__).debug("Unforeseen in %s", title, exc_info=True)
        raise TagwiseError(
            f"It looks like {title}, but a part of it is missing or damaged. Export it again."
        ) from error


def _save_as(source: Source) -> str | None:
    return next((to for to, others in _SAVE_AS.items() if source.suffix in others.split()), None)
