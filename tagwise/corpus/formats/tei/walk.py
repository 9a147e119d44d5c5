"""The reading text of a TEI body: corrections made, abbreviations expanded, deletions gone."""

import re

from tagwise.corpus.formats.kit.safe_xml import XML, Element, local
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.tei.inline_names import NAMES, PLACES, Stretch, count_names, is_added

_SPACE = re.compile(r"([ \t\r\n]+)")
_HYPHENS = ("-", "‐", "¬", "\u00ad", "=", "⸗")

_BLOCKS = frozenset(
    """p ab head div div1 div2 div3 div4 div5 div6 div7 lg list table opener closer postscript
    argument epigraph sp u figure trailer byline address body person place org""".split()
)
_LINES = frozenset(("l", "item", "row", "addrLine", "dateline", "signed", "speaker"))
_SPACED = frozenset(("cell", "label", "stage", "w", "s"))
_NOT_TEXT = frozenset(
    "fw metamark figDesc surplus index desc am certainty spanGrp interpGrp".split()
)
_PREFERRED = {"choice": ("corr", "reg", "expan", "ex"), "app": ("lem", "rdg", "rdgGrp")}
_BY_AUTHOR = re.compile(r"#?(author|authorial|auth|aut|original)", re.IGNORECASE)


class Prose:
    """Puts running text together from indented XML, and keeps track of stretches in it.

    White space waits until more text follows, so that no stretch begins or ends with it.
    """

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        self._joining = False
        self._glued = False
        self._opening: list[Stretch] = []
        self._just_closed: list[Stretch] = []

    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str | None, *, verbatim: bool = False) -> list[tuple[int, int]]:
        """Adds text, and returns where each of its words starts: in the prose, and in `text`."""
        words, offset = [], 0
        for number, piece in enumerate([text or ""] if verbatim else _SPACE.split(text or "")):
            if number % 2:
                self.space()
            elif piece:
                self._put(piece)
                words.append((self._length - len(piece), offset))
            offset += len(piece)
        return words

    def space(self) -> None:
        self._gap = self._gap or " "

    def paragraph(self) -> None:
        self._gap = "\n\n"

    def line(self) -> None:
        self._gap = max(self._gap, "\n", key=lambda gap: gap.count("\n"))

    def join(self) -> None:
        """Joins what follows to the last word. The word goes on after a break."""
        self._joining = True

    def glue(self) -> None:
        """Keeps what follows from getting a space before it, whatever the file has there."""
        self._glued = True

    def open(self) -> Stretch:
        self._opening.append(Stretch())
        return self._opening[-1]

    def close(self, stretch: Stretch) -> None:
        if stretch.start is None:
            self._opening.pop()
        stretch.end = self._length
        self._just_closed.append(stretch)

    def _put(self, piece: str) -> None:
        if self._joining:
            self._drop_hyphen(piece)
        elif self._gap and self._length and not (self._glued and self._gap == " "):
            self._pieces.append(self._gap)
            self._length += len(self._gap)
        for stretch in self._opening:
            stretch.start = self._length
        self._gap, self._joining, self._glued = "", False, False
        self._opening, self._just_closed = [], []
        self._pieces.append(piece)
        self._length += len(piece)

    def _drop_hyphen(self, following: str) -> None:
        """Before a capital it belongs to the name, as in Beer-Hofmann."""
        last = "".join(self._pieces[-3:])
        compound = last.endswith("-") and following[0].isupper() and not last[-2:].isupper()
        if last.endswith(_HYPHENS) and not compound:
            self._pieces[-1] = self._pieces[-1][:-1]
            self._length -= 1
            for stretch in self._just_closed:
                stretch.end = self._length


class Walk:
    """Reads elements into `prose`, and notes the `names`. `ours` is a flat export of Tagwise."""

    def __init__(self, tally: Tally, *, notes: bool, ours: bool) -> None:
        self.prose = Prose()
        self._tally = tally
        self._with_notes = notes
        self._ours = ours
        self.names: list[tuple[Element, Stretch]] = []
        self._inside = 0
        self._notes: list[Element] = []
        self._verbatim = False

    def visit(self, element: Element) -> None:
        name = local(element)
        if name in ("lb", "pb", "cb"):
            if element.get("break") == "no":
                self.prose.join()
            elif name == "lb":
                self.prose.space()
        elif name == "space":
            self.prose.space()
        elif name == "gap":
            self.prose.write("[…]")
        elif name == "note":
            self._note(element)
        elif name in _NOT_TEXT or (
            name == "del" and not any(map(_restores, element.iterancestors()))
        ):
            self._skip(element)
        elif name in _PREFERRED:
            self._choose(element, _PREFERRED[name])
        elif name == "subst":
            for child in element:
                self.visit(child)
        elif self._is_name(element):
            self._name(element)
        else:
            self._plain(element)

    def _plain(self, element: Element) -> None:
        name = local(element)
        edge = self.prose.paragraph if name in _BLOCKS else None
        edge = self.prose.line if name in _LINES else edge
        if edge:
            edge()
        elif name in _SPACED and not self._verbatim:
            self.prose.space()
        joins = element.get("join")
        if joins in ("left", "both"):
            self.prose.glue()
        self._content(element)
        if joins in ("right", "both"):
            self.prose.glue()
        if edge:
            edge()
        if name in _BLOCKS and not self._inside:
            self._write_notes()

    def _content(self, element: Element) -> None:
        outer = self._verbatim
        if stated := element.get(f"{XML}space"):
            self._verbatim = stated == "preserve"
        self._write(element, element.text, tail=False)
        for child in element:
            self.visit(child)
            self._write(child, child.tail, tail=True)
        self._verbatim = outer

    def _write(self, element: Element, text: str | None, *, tail: bool) -> None:
        self.prose.write(text, verbatim=self._verbatim)

    def _choose(self, element: Element, preferred: tuple[str, ...]) -> None:
        options = list(element)
        best = (child for name in preferred for child in options if local(child) == name)
        chosen = next(best, options[0] if options else None)
        for child in options:
            if child is chosen and local(child) == "rdgGrp":
                self._choose(child, preferred)
            elif child is chosen or local(child) == "note":
                self.visit(child)
            else:
                self._skip(child)

    def _skip(self, element: Element) -> None:
        sentence = "Left out {} in deleted text, a variant reading or page furniture."
        self._tally.count(sentence, "name", count_names(element))

    def _note(self, note: Element) -> None:
        """A note waits until the end of its paragraph, so that it cuts no sentence in two."""
        marks = (note.get("type", ""), note.get("resp", ""))
        if self._with_notes or any(map(_BY_AUTHOR.fullmatch, marks)):
            self._notes.append(note)
        else:
            self._tally.count("Left out {}, as notes were not asked for.", "editorial note")
            self._tally.count("Left out {} in editorial notes.", "name", count_names(note))

    def _write_notes(self) -> None:
        notes, self._notes = self._notes, []
        for note in notes:
            self._write_note(note)
            self.prose.paragraph()
            self._write_notes()

    def _write_note(self, note: Element) -> None:
        self._content(note)

    def _is_name(self, element: Element) -> bool:
        name = local(element)
        if is_added(element):
            return True
        if self._inside and not self._ours and name == "name" and not element.get("type"):
            self._tally.count("Read {} inside another as a part of it.", "untyped <name>")
            return False
        return name in NAMES or (name in PLACES and not self._inside)

    def _name(self, element: Element) -> None:
        """A name that Tagwise added changes nothing in how the edition's own markup is read."""
        stretch, depth = self.prose.open(), not is_added(element)
        self.names.append((element, stretch))
        self._inside += depth
        self._content(element)
        self._inside -= depth
        self.prose.close(stretch)


def _restores(element: Element) -> bool:
    return local(element) == "restore"
