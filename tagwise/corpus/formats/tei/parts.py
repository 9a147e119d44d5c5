"""The parts of a TEI text, such as an original, its translation and a commentary, and which of
them are read."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tagwise.corpus.formats.base import ALL_PARTS, OTHER_PART, TextPart
from tagwise.corpus.formats.kit.safe_xml import XML, Element, descendants, local

DIVS = ("div", "div0", "div1", "div2", "div3", "div4", "div5", "div6", "div7")
_FRAMES = ("text", "group")
"""They hold bodies, and no text of their own."""
_MATTER = ("front", "back")

_TRANSLATION = re.compile(
    r"translat(?:ion|ed)|traduction|traduzion|traducci|tradução|bersetzung|vertaling", re.I
)
_BY_EDITORS = re.compile(
    r"""editor(?:ial|s).* | .*apparatus | apparat | bibliography | summary | abstract
    | regest(?:um)? | commentar(?:y|ies|io) | comments? | (?:stellen|sach)?kommentare?
    | commenta[ai]re?s?
    | (?:editor|textual|critical|explanatory|foot|end)? [\W_]? notes
    | annotations | anmerkungen | fu(?:ss|ß)noten | noten | erl(?:ä|ae)uterungen""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(eq=False, slots=True)
class Division:
    """A text, body, `div` or the like, with those that it holds."""

    element: Element
    outer: "Division | None"
    language: str | None
    """Stated on it or around it, within `<text>`."""
    in_body: bool
    part: str | None = None
    """The name of the part that begins here: as a rule its @type."""
    within: str | None = None
    """The name of the part that it lies in."""
    is_aside: bool = False
    """Whether it is, or lies in, a translation, the editors' work, or front or back matter."""
    words: int = 0
    """About how many it has outside its inner divisions."""
    is_read: bool = False
    inner: "list[Division]" = field(default_factory=list)


class Parts:
    """The divisions of one `<text>`, of which those in the `chosen` parts are read.

    A part brings what lies in it, but for translations and the editors' work, which have to be
    chosen themselves. With no choice the body is read without those two.
    """

    def __init__(self, text: Element, chosen: Collection[str], *, notes: bool) -> None:
        self.divisions = _divisions(text)
        self.root = self.divisions[0]
        self._chosen = {name.casefold() for name in chosen or self._default(notes=notes)}
        self._main = {d.part for d in self.divisions if not d.is_aside}
        self._choose(self.root, is_read=OTHER_PART in self._chosen, is_barred=False)

    def passed(self) -> dict[Element, list[Element]]:
        """Returns the divisions whose own text is not read, each with the divisions in it."""
        return {
            division.element: [inner.element for inner in division.inner]
            for division in self.divisions
            if not division.is_read or (local(division.element) in _FRAMES and not division.in_body)
        }

    def commentaries(self) -> set[Element]:
        """Returns the editors' divisions that were asked for by name, and so with their notes."""
        return {
            division.element
            for division in self.divisions
            if division.part
            and division.part.casefold() in self._chosen
            and _BY_EDITORS.fullmatch(division.part)
        }

    def reads_mostly_aside(self) -> bool:
        """Says whether most of what is read stands beside a main text that is left out."""
        aside = sum(d.words for d in self.divisions if d.is_read and d.is_aside)
        main = sum(d.words for d in self.divisions if d.is_read and not d.is_aside)
        return aside > main and any(_is_main(d) and not d.is_read for d in self.divisions)

    def found(self) -> Iterator[TextPart]:
        """Yields each division's words once for every part that holds them."""
        for division in self.divisions:
            if not division.words:
                continue
            holders = list(_holders(division))
            languages = {division.language: division.words} if division.language else {}
            read = division.words if division.is_read else 0
            if not holders:
                yield TextPart(OTHER_PART, division.words, read, languages)
            for name, holder in {holder.part: holder for holder in holders}.items():
                inside = None if _stands_aside(holder) else holder.within
                yield TextPart(str(name), division.words, read, languages, inside)

    def _default(self, *, notes: bool) -> set[str]:
        """A file that has only a translation, or only a commentary, is read for that."""
        named = [d for d in self.divisions if d.part]
        chosen = {OTHER_PART, *(str(d.part) for d in named if not d.is_aside)}
        beside = {str(d.part) for d in named if d.in_body and _stands_aside(d)}
        translations = set(filter(_TRANSLATION.search, beside))
        if notes:
            chosen |= beside - translations
        if not any(map(_is_main, self.divisions)):
            chosen |= translations or beside
        return chosen

    def _choose(self, division: Division, *, is_read: bool, is_barred: bool) -> None:
        """`is_barred` keeps the chapters of a translation out when chapters are chosen."""
        name = division.part
        if ALL_PARTS in self._chosen and division.in_body:
            is_read = True
        elif name and name.casefold() in self._chosen and not (is_barred and name in self._main):
            is_read, is_barred = True, False
        elif _stands_aside(division):
            is_read, is_barred = False, True
        elif name and not division.within:
            is_read = False
        division.is_read = is_read
        for inner in division.inner:
            self._choose(inner, is_read=is_read, is_barred=is_barred)


def language_of(element: Element) -> str | None:
    """Returns the code that the element itself states. TEI P4 has @lang."""
    return (element.get(f"{XML}lang") or element.get("lang") or "").strip() or None


def _divisions(text: Element) -> list[Division]:
    """Returns them in the file's order. Those inside a note go with the note."""
    divisions: dict[Element, Division] = {}
    for element in descendants(text, *DIVS, *_FRAMES, *_MATTER, "body", "ab"):
        if local(element) == "ab" and not _is_beside_the_text(element.get("type", "")):
            continue
        ancestors = element.iterancestors() if element is not text else ()
        around = next((e for e in ancestors if e in divisions or local(e) == "note"), None)
        if around is not None and around not in divisions:
            continue
        outer = None if around is None else divisions[around]
        language = language_of(element) or (outer.language if outer else None)
        in_body = local(element) == "body" or bool(outer and outer.in_body)
        division = divisions[element] = Division(element, outer, language, in_body)
        division.words = _words(element)
        if outer:
            outer.inner.append(division)
            outer.words -= division.words
    _name_parts([divisions[text]])
    for division in divisions.values():
        _name_parts(division.inner)
    return list(divisions.values())


def _name_parts(siblings: list[Division]) -> None:
    """Divisions without a type go by their language, if that tells them apart."""
    languages = {language_of(division.element) for division in siblings} - {None}
    for division in siblings:
        element, outer = division.element, division.outer
        subtype = element.get("subtype", "")
        type_ = subtype if _is_beside_the_text(subtype) else element.get("type", "")
        if local(element) in _MATTER and not division.in_body:
            division.part = local(element)
        else:
            by_language = language_of(element) if len(languages) > 1 else None
            division.part = " ".join(type_.replace(",", " ").split()) or by_language
        division.within = (outer.part or outer.within) if outer else None
        division.is_aside = _stands_aside(division) or bool(outer and outer.is_aside)


def _is_beside_the_text(type_: str) -> bool:
    return bool(_TRANSLATION.search(type_) or _BY_EDITORS.fullmatch(type_))


def _stands_aside(division: Division) -> bool:
    is_matter = local(division.element) in _MATTER and not division.in_body
    return is_matter or _is_beside_the_text(division.part or "")


def _is_main(division: Division) -> bool:
    """Whether it has more than a heading, and belongs to the text itself."""
    if division.is_aside or not division.in_body:
        return False
    return division.words > sum(map(_words, division.element.iterfind("{*}head")))


def _holders(division: Division | None) -> Iterator[Division]:
    """Yields the parts that would bring a division along, from the inside out."""
    while division:
        if division.part:
            yield division
        division = None if _stands_aside(division) else division.outer


def _words(element: Element) -> int:
    return sum(len(run.split()) for run in element.itertext())
