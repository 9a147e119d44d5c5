"""Where a TEI volume is cut into documents."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tagwise.corpus.formats.kit.safe_xml import Element, local
from tagwise.corpus.formats.tei.inline_names import Stretch
from tagwise.corpus.formats.tei.parts import DIVS, Division

_WHOLE_TEXTS = ("letter", "entry", "diaryentry", "brief", "lettre", "charter", "document")
"""Types of division that are a document even without a heading."""
_PARAGRAPHS = ("p", "ab", "lg", "sp")
_WITHOUT_TEXT = ("pb", "lb", "cb", "milestone", "fw", "anchor")


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of the reading text that becomes a document."""

    number: int
    """Which cut it starts at, from 1. What stands before the first cut is 0."""
    start: int
    end: int
    element: Element | None = None
    """The division or the heading at which it starts."""

    @property
    def heading(self) -> Element | None:
        if self.element is None or local(self.element) == "head":
            return self.element
        return self.element.find("{*}head")


def cuts(division: Division, *, is_alone: bool = True) -> Iterator[Element]:
    """Yields the divisions and loose headings at which a document starts, in the file's order.

    A division that only gathers others, as a year does its letters, is cut up in turn. One with
    subheadings in its own text stays whole, unless it `is_alone` in the volume.
    """
    inner = {d.element: d for d in division.inner if not _is_quoted(d)}
    starts = _starts(list(inner.values()))
    is_alone = is_alone and sum(not d.is_aside for d in starts) <= 1
    loose = _loose_headings(division.element)
    for child in division.element:
        if child in loose:
            yield child
        elif nested := inner.get(child):
            if nested in starts:
                yield child
            if nested not in starts or _gathers(nested) or (is_alone and not nested.is_aside):
                yield from cuts(nested, is_alone=is_alone)


def sections(text: str, at: list[Element], places: Mapping[Element, Stretch]) -> list[Section]:
    """Returns the sections that have text. A heading with nothing under it joins the next one."""
    starts = [Section(0, 0, 0)]
    for number, element in enumerate(at, 1):
        if (place := places.get(element)) and place.filled:
            starts.append(Section(number, place.start or 0, 0, element))
    headings = {p.end: p.start for e, p in places.items() if local(e) == "head" and p.filled}
    kept: list[Section] = []
    start = 0
    for section, following in zip(starts, [*starts[1:], None], strict=True):
        limit = following.start if following else len(text)
        end = section.start + len(text[section.start : limit].rstrip())
        if following is None or not _only_headings(text, section.start, end, headings):
            kept.append(Section(section.number, start, end, section.element))
            start = limit
    return kept


def _only_headings(text: str, start: int, end: int, headings: Mapping[int, int | None]) -> bool:
    while end > start and end in headings:
        end = headings[end] or 0
        while end > start and text[end - 1].isspace():
            end -= 1
    return end <= start


def _is_quoted(division: Division) -> bool:
    """A text inside another, such as a letter in a novel, is no document of its own."""
    return local(division.element) not in DIVS and bool(division.outer and division.outer.in_body)


def _starts(siblings: list[Division]) -> set[Division]:
    """A division without a heading counts if others of its type have one."""
    divs = [d for d in siblings if local(d.element) in DIVS]
    headed = {d for d in divs if d.element.find("{*}head") is not None}
    types = {d.part.casefold() for d in headed if d.part}.union(_WHOLE_TEXTS)
    grouped = {d for d in siblings if local(d.element) == "text"}
    return headed | grouped | {d for d in divs if d.part and d.part.casefold() in types}


def _gathers(division: Division) -> bool:
    if local(division.element) == "text":
        return True
    types = Counter(d.element.get("type") for d in _starts(division.inner))
    paragraphs = sum(local(child) in _PARAGRAPHS for child in division.element)
    return max(types.values(), default=0) > max(1, paragraphs) or _holds_texts(division)


def _holds_texts(division: Division) -> bool:
    """Whether it has letters or the like in it, and is none itself."""
    whole = [(d.part or "").casefold() in _WHOLE_TEXTS for d in (division, *division.inner)]
    return not whole[0] and any(whole)


def _loose_headings(element: Element) -> set[Element]:
    """Converted files often have several headings between their paragraphs, and no divisions."""
    children = [child for child in element if local(child) not in _WITHOUT_TEXT]
    before = ["", *map(local, children)]
    firsts = {c for c, name in zip(children, before, strict=False) if local(c) == "head" != name}
    return firsts if len(firsts) > 1 or (firsts and children[0] not in firsts) else set()
