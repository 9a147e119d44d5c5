"""A quick look at the start of a file, to tell its format without decoding all of it."""

from tagwise.corpus.formats.source import Source


def head(source: Source, size: int = 20_000) -> str:
    """Returns the ASCII characters at the file's start, be it in UTF-8, UTF-16 or a code page."""
    return source.data[:size].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
