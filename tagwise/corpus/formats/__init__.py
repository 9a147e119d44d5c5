"""File formats: one module a format, each defining a `Reader`, a `Writer` or both."""

from functools import cache

from tagwise.corpus.formats.base import Reader, Writer
from tagwise.discovery import discover


@cache
def readers() -> list[Reader]:
    """Returns every reader, in the order in which they are asked."""
    discovered = discover(Reader, __name__, "tagwise.readers").values()
    return sorted(discovered, key=lambda reader: -reader.priority)


@cache
def writers() -> dict[str, Writer]:
    """Returns every writer by name."""
    return discover(Writer, __name__, "tagwise.writers")
