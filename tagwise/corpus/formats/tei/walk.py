"""The reading text of a TEI body: corrections made, abbreviations expanded, deletions gone."""

import re

from tagwise.corpus.formats.kit.safe_xml import XML, Element, local
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.tei.inline_names import NAMES, PLACES, count_names, is_added
from tagwise.corpus.formats.tei.prose import Prose, Stretch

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
