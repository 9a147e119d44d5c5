"""Word files, ordinary or Strict: paragraphs and table cells, with tracked changes accepted."""

import re
from collections.abc import Iterator, Mapping
from posixpath import dirname, join

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.headings import DEEPEST_LEVEL, marked, take_marks
from tagwise.corpus.formats.kit.packages import Package, is_kind, opened
from tagwise.corpus.formats.kit.safe_xml import Element, descendants, local
from tagwise.corpus.formats.kit.volumes import Volume, read_volume
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.texts import LEFT_OUT_NOTES, WORD, tidy_paragraphs
from tagwise.errors import TagwiseError

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "ptab": "\t", "noBreakHyphen": "-"}
_UNREAD = ("del", "moveFrom", "pPr", "Fallback", "rt")
_NOTE_REFERENCES = ("footnoteReference", "endnoteReference", "commentReference")
_HEADING_STYLE = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_LONGEST_INHERITANCE = 20


def read(source: Source) -> Reading:
    with opened(source, "Word file", "Save it again as .docx.") as package:
        main_part = _main_part(package)
        body = package.xml(main_part).find("{*}body")
        if body is None:
            raise TagwiseError("It is not a sound Word file: it has no body. Save it as .docx.")
        styles = join(dirname(main_part), "styles.xml")
        styled = styles in package and body.find(".//{*}pStyle") is not None
        levels = _levels_by_style(package.xml(styles)) if styled else {}
    text, headings = take_marks(tidy_paragraphs("".join(_text(body, levels, []))))
    has_notes = next(descendants(body, *_NOTE_REFERENCES), None) is not None
    return read_volume(source, Volume(text, headings), *([LEFT_OUT_NOTES] if has_notes else []))


def _main_part(package: Package) -> str:
    targets = (
        relationship.get("Target", "").removeprefix("./")
        for relationship in package.xml("_rels/.rels")
        if relationship.get("Type", "").endswith("/officeDocument")
    )
    return next(targets, "word/document.xml")


def _text(element: Element, levels: Mapping[str, int], boxes: list[Element]) -> Iterator[str]:
    """A text box waits in `boxes` until the paragraph that it is anchored in has ended."""
    for child in element:
        name = local(child)
        if name == "t":
            yield child.text or ""
        elif name == "txbxContent":
            boxes.append(child)
        elif name == "p":
            anchored: list[Element] = []
            yield marked("".join(_text(child, levels, anchored)), _level(child, levels))
            yield "\n\n"
            for box in anchored:
                yield from _text(box, levels, [])
        elif name not in _UNREAD:
            yield _CHARACTERS.get(name, "")
            yield from _text(child, levels, boxes)


def _level(paragraph: Element, levels: Mapping[str, int]) -> int | None:
    """Returns a heading's level, or None for body text."""
    style = _attribute(paragraph.find("{*}pPr/{*}pStyle"))
    level = _outline_level(paragraph) or levels.get(style) or _level_in_name(style)
    return level if level and level <= DEEPEST_LEVEL else None


def _levels_by_style(root: Element) -> dict[str, int]:
    """A style's id is in the user's language, but its name is not. A level is inherited."""
    styles = {_attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
    levels = {}
    for id_, style in styles.items():
        for _ in range(_LONGEST_INHERITANCE):
            if level := _outline_level(style) or _level_in_name(_attribute(style.find("{*}name"))):
                levels[id_] = level
                break
            if (parent := _attribute(style.find("{*}basedOn"))) not in styles:
                break
            style = styles[parent]
    return levels


def _outline_level(element: Element) -> int | None:
    """Word counts from 0, and its last level is body text."""
    stated = _attribute(element.find("{*}pPr/{*}outlineLvl"))
    return int(stated) + 1 if re.fullmatch("[0-9]", stated) else None


def _level_in_name(name: str) -> int | None:
    match = _HEADING_STYLE.fullmatch(name)
    return int(match[1]) if match else None


def _attribute(element: Element | None, name: str = "val") -> str:
    """An attribute is in its element's namespace, which is another one in a Strict file."""
    if element is None:
        return ""
    return element.get(str(element.tag).removesuffix(local(element)) + name, "")


READER = Reader("docx", "Word", lambda source: is_kind(source, "docx", WORD), read, priority=100)
