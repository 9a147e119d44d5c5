"""The other ways in which the files of an import could be read: by part, section, sheet or
encoding."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tagwise.corpus.formats.base import (
    ALL_PARTS,
    OTHER_PART,
    Reading,
    Sheets,
    TextPart,
    chosen_parts,
    merged_parts,
)
from tagwise.corpus.formats.source import Source
from tagwise.errors import TagwiseError
from tagwise.importing.detecting import legacy_encoding
from tagwise.wording import counted, listed

_MATTER = ("front", "back")
"""The reader of TEI says itself that it left these out."""
_MOST_NAMED = 12
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_STRETCH = re.compile(rb"[^\r\n<>]{1,60}[^\s<>]{0,20}")
"""A line, or some words of a long one, without tags."""
_SEARCHED = 200_000


@dataclass(frozen=True, slots=True)
class EncodingSample:
    """A line of a file that is not in UTF-8, which reads otherwise in each encoding."""

    file: str
    encoding: str
    """The one in which the file was read."""
    line: bytes

    def read_as(self, encoding: str) -> str:
        return " ".join(self.line.decode(encoding, "replace").split())


@dataclass(slots=True)
class Alternatives:
    """Gathered file by file, also where the import then fails."""

    volumes: int = 0
    """Files that the option `split` cuts."""
    sections: int = 0
    """The documents into which it cuts them."""
    workbooks: dict[str, Sheets] = field(default_factory=dict)
    """By file."""
    sample: EncodingSample | None = None
    """Of the first file that is not in UTF-8."""

    _parts: dict[str, TextPart] = field(default_factory=dict)

    @property
    def parts(self) -> list[TextPart]:
        """Those of all files together."""
        return list(self._parts.values())

    def note_file(self, source: Source) -> None:
        """Takes note of a file that a reader has been at."""
        if sheets := source.derived.get("workbook"):
            self.workbooks[source.name] = sheets
        if self.sample is None and (encoding := legacy_encoding(source)):
            self.sample = EncodingSample(source.name, encoding, _telling_line(source.data))

    def note_reading(self, reading: Reading) -> None:
        for part in reading.parts:
            name = part.name.casefold()
            [self._parts[name]] = merged_parts(filter(None, (self._parts.get(name), part)))
        if reading.sections > 1:
            self.volumes += 1
            self.sections += reading.sections

    def check(self, options: Mapping[str, Any]) -> None:
        """Raises if a part or a sheet was chosen that no file has."""
        known = {ALL_PARTS, *self._parts}
        if unknown := [name for name in chosen_parts(options) if name.casefold() not in known]:
            remedy = "Only TEI files have parts, and none with a text is among these."
            if self.parts:
                remedy = f"Choose from {_described(self.parts, 'or', most=len(self.parts))}."
            raise TagwiseError(f"There is no part called {listed(unknown, 'or')}. {remedy}")
        if options.get("sheet") and not self.workbooks:
            raise TagwiseError("Only Excel files have sheets. Choose no sheet for these files.")

    def parts_left_out(self) -> str | None:
        """Returns a sentence on what was read and what was not, if any of the body was not."""
        unread = [part for part in self.parts if part.words_read < part.words]
        outer = [part for part in unread if not part.inside]
        if all(part.name in _MATTER for part in outer):
            return None
        read = [part for part in self.parts if part.words_read]
        names = {part.name for part in read}
        read = [part for part in read if part.inside not in names]
        left_out = [
            TextPart(part.name, part.words - part.words_read, 0, part.languages)
            for part in outer
            if part.name not in _MATTER
        ]
        kept = [TextPart(part.name, part.words_read, 0, part.languages) for part in read]
        return (
            f"Read {_described(kept)}, and left out {_described(left_out)}. "
            "You can choose the parts (--part)."
        )

    def split_offer(self) -> str:
        """Returns, as in '1 file into 12 documents', what the option `split` cuts."""
        return f"{counted(self.volumes, 'file')} into {counted(self.sections, 'document')}"


def part_size(part: TextPart) -> str:
    """Returns 'about 1,200 words, nl'."""
    languages = [code for code, _ in Counter(part.languages).most_common(3)]
    return ", ".join([f"about {counted(part.words, 'word')}", *languages])


def _described(parts: list[TextPart], joiner: str = "and", most: int = _MOST_NAMED) -> str:
    named = [
        f"{part.name} ({'outside any part, ' if part.name == OTHER_PART else ''}{part_size(part)})"
        for part in parts[:most]
    ]
    return listed(
        [*named, counted(len(parts) - most, "more part")] if parts[most:] else named, joiner
    )


def _telling_line(data: bytes) -> bytes:
    """Returns the line with most kinds of byte beyond ASCII, from near the first of them."""
    first = _BEYOND_ASCII.search(data)
    start = max(0, first.start() - _SEARCHED // 2) if first else 0
    lines: list[bytes] = _STRETCH.findall(data, start, start + _SEARCHED)
    return max(lines, key=lambda line: len(set(_BEYOND_ASCII.findall(line))), default=b"")
