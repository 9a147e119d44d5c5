"""OpenDocument texts, as LibreOffice saves them: read as Word files are."""

import re
from collections.abc import Iterator

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.headings import marked, take_marks
from tagwise.corpus.formats.kit.packages import is_kind, opened
from tagwise.corpus.formats.kit.safe_xml import Element, descendants, local, parse_xml
from tagwise.corpus.formats.kit.volumes import Volume, read_volume
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.texts import LEFT_OUT_NOTES, OPEN_DOCUMENT, tidy_paragraphs
from tagwise.errors import TagwiseError

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_MANIFEST = "META-INF/manifest.xml"
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_NOTES = ("note", "annotation")
_UNREAD = (*_NOTES, "tracked-changes", "ruby-text", "number", "forms", "script", "object")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_PROTECTED = str.maketrans(" \t\n", "\0\1\2")
"""Hides white space that was typed, while that of the XML is collapsed."""
_RESTORED = str.maketrans("\0\1\2\u2011", " \t\n-", "\u00ad")
"""Also gives the hyphens that a Word file gives: none where a word may break."""
_MOST_SPACES = 80


def read(source: Source) -> Reading:
    root = parse_xml(source) if source.suffix == ".fodt" else _content(source)
    body = root.find("{*}body/{*}text")
    if body is None:
        raise TagwiseError("It is OpenDocument, but not a text. Save it as .odt or .xlsx.")
    text, headings = take_marks(tidy_paragraphs("\n\n".join(_paragraphs(body))))
    has_notes = next(descendants(body, *_NOTES), None) is not None
    return read_volume(source, Volume(text, headings), *([LEFT_OUT_NOTES] if has_notes else []))


def _content(source: Source) -> Element:
    with opened(source, "OpenDocument file", "Save it again as .odt.") as package:
        if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
            raise TagwiseError(
                "It is an OpenDocument file with a password. Open it, and save a copy without one."
            )
        return package.xml("content.xml")


def _paragraphs(element: Element) -> Iterator[str]:
    """The text of a frame follows the paragraph that it is anchored in."""
    for child in element:
        if child.tag in (f"{_TEXT}p", f"{_TEXT}h"):
            frames: list[Element] = []
            words = _WHITE_SPACE.sub(" ", "".join(_inline(child, frames))).strip(" ")
            yield marked(words.translate(_RESTORED), _level(child))
            for frame in frames:
                yield from _paragraphs(frame)
        elif local(child) not in _UNREAD:
            yield from _paragraphs(child)


def _inline(element: Element, frames: list[Element]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local(child)
        if str(child.tag).startswith(_DRAWING):
            frames.append(child)
        elif name == "s":
            yield " ".translate(_PROTECTED) * min(_number(child, "c"), _MOST_SPACES)
        elif name in _CHARACTERS:
            yield _CHARACTERS[name].translate(_PROTECTED)
        elif name not in _UNREAD:
            yield from _inline(child, frames)
        yield child.tail or ""


def _level(paragraph: Element) -> int | None:
    return _number(paragraph, "outline-level") if local(paragraph) == "h" else None


def _number(element: Element, attribute: str) -> int:
    stated = element.get(_TEXT + attribute, "")
    return int(stated) if re.fullmatch("[0-9]{1,12}", stated) else 1


READER = Reader("odt", "OpenDocument", lambda s: is_kind(s, "odt", OPEN_DOCUMENT), read, 100)
