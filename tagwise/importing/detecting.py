"""Finds a file's reader, and turns what goes wrong in one into a message."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from tagwise.corpus.formats import readers, tables
from tagwise.corpus.formats.base import Reader
from tagwise.corpus.formats.limits import LimitError
from tagwise.corpus.formats.source import Source
from tagwise.errors import TagwiseError
from tagwise.importing.unread import is_never_read


def reader_for(source: Source) -> Reader | None:
    """Returns the reader that takes the file, or None if it is empty or in no known format."""
    empty = not source.data and source.suffix != ".ann"  # That is how brat says "no names".
    if empty or is_never_read(source):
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
