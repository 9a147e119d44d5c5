"""One uploaded file, as readers see it."""

import codecs
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from tagwise.errors import TagwiseError

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of every binary file.

_CONTROL = re.compile("[\x01-\x08\x0e-\x1f]")
_FENCED = re.compile(r"\s*```\w*[ \t]*(?=[\r\n])")
_FROM_A_CHAT = (".json", ".jsonl", ".csv", ".tsv", ".conll")
"""Files that may have been copied from a chat with a language model, between ``` lines."""
_VALUE = re.compile(r"\S")


@contextmanager
def within_json_limits() -> Iterator[None]:
    """Names the cause where JSON is well-formed, but more than Python can hold."""
    try:
        yield
    except RecursionError as error:
        raise TagwiseError(
            "It has JSON lists or objects inside each other far too deep. Check its brackets."
        ) from error
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        raise TagwiseError("It has a number with thousands of digits. Mend that.") from error


def codec_name(encoding: str) -> str:
    """Returns Python's name for a text encoding. Raises with the remedy if there is none."""
    try:
        "a".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise TagwiseError(
            f"There is no encoding called {encoding}. Give a name such as windows-1252 (Western "
            "European), windows-1250 (Central European), mac-roman, utf-8 or utf-16."
        ) from error


@dataclass
class Source:
    """A file's name and bytes. Readers share its decoded forms, so each is made once."""

    name: str
    """Its path within the upload, with forward slashes."""
    data: bytes
    others: "Sources" = field(default_factory=lambda: Sources(), repr=False)
    """The whole upload by name, for formats that come in several files."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The user's choices for this upload, such as the text column."""
    used: bool = False
    """Whether another file's reader took it, so that it is not read again on its own."""
    derived: dict[str, Any] = field(default_factory=dict, repr=False)
    """Other forms of it that several readers need, such as its rows, and a table's `columns`."""

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """The decoded text with its line ends as they are, without a byte-order mark.

        The option `encoding` takes the place of a guess. Files in UTF-8 or with a byte-order mark
        need none, so they can lie in the same upload.
        """
        if "text" not in self.derived:
            from bs4 import UnicodeDammit

            chosen = self.options.get("encoding")
            codec = codec_name(chosen or "utf-8")
            passes_for_utf8 = codec.startswith(("utf", "iso2022"))
            encodings = [codec] if passes_for_utf8 else ["utf-8", codec]
            decoded = UnicodeDammit(self.data, user_encodings=encodings)
            tried = decoded.original_encoding in (*encodings, decoded.detector.sniffed_encoding)
            if chosen and (decoded.contains_replacement_characters or not tried):
                raise TagwiseError(f"It is not text in {chosen}. Choose another encoding.")
            self.derived.update(text=decoded.unicode_markup, encoding=decoded.original_encoding)
        text: str = self.derived["text"] or ""
        if 0 < text.count("\0") <= len(text) // 100 and not _CONTROL.search(text):
            line = text.count("\n", 0, text.index("\0")) + 1
            raise TagwiseError(f"Line {line} has a NUL character, which is no text. Remove it.")
        if "\0" in text or len(_CONTROL.findall(text, 0, 2_000)) > 50:
            raise TagwiseError("It is not a text file. Save it as plain text in UTF-8.")
        text = text.removeprefix("\ufeff")
        fenced = self.suffix in _FROM_A_CHAT and _FENCED.match(text)
        return text[fenced.end() :].rstrip().removesuffix("```") if fenced else text

    @cached_property
    def records(self) -> list[Any]:
        """The items of a JSON array, the lines of JSON Lines, or one JSON object; else nothing."""
        try:
            return self.parse_json() if self.text.lstrip().startswith(("[", "{")) else []
        except json.JSONDecodeError:
            return []

    def parse_json(self) -> list[Any]:
        """Does the same as `records`, but raises `json.JSONDecodeError`, which knows the line."""
        values, decoder, position = [], json.JSONDecoder(), 0
        while start := _VALUE.search(self.text, position):
            with within_json_limits():
                value, position = decoder.raw_decode(self.text, start.start())
            values.append(value)
        return values[0] if len(values) == 1 and isinstance(values[0], list) else values

    def companion(self, name: str) -> "Source | None":
        """Takes the file of this name, in any letter case, from the same folder of the upload."""
        if other := self.others.get(str(self.path.with_name(name))):
            other.used = True
        return other


class Sources(Mapping[str, Source]):
    """The files of an upload by name. A name in other letter case finds its file too."""

    def __init__(self) -> None:
        self._exact: dict[str, Source] = {}
        self._folded: dict[str, Source] = {}

    def add(self, source: Source) -> None:
        self._exact[source.name] = source
        self._folded.setdefault(source.name.lower(), source)

    def __getitem__(self, name: str) -> Source:
        return self._exact.get(name) or self._folded[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._exact)

    def __len__(self) -> int:
        return len(self._exact)


def head(source: Source, size: int = 20_000) -> str:
    """Returns the ASCII characters at the file's start, be it in UTF-8, UTF-16 or a code page."""
    return source.data[:size].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
