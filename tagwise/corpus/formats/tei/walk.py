"""The reading text of a TEI body: corrections made, abbreviations expanded, deletions gone."""

import re
import unicodedata
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from tagwise.corpus.formats.kit.safe_xml import XML, Element, local
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.tei.inline_names import NAMES, PLACES, Stretch, count_names, is_added
from tagwise.corpus.formats.tei.parts import language_of

_SPACE = re.compile(r"([ \t\r\n]+)")
_HYPHENS = ("-", "‐", "¬", "\u00ad", "=", "⸗")

_BLOCKS = frozenset(
    """p ab head div div1 div2 div3 div4 div5 div6 div7 lg list table opener closer postscript
    argument epigraph sp u figure trailer byline address body person place org""".split()
)
"""Notes wait for the end of one of these."""
_SET_APART = _BLOCKS.union(
    """div0 front back titlePage docTitle docImprint imprimatur castList set prologue epilogue
    performance spGrp floatingText listBibl listPerson listPlace listOrg listEvent event entry
    entryFree""".split()
)
_LINES = frozenset(
    """l item row addrLine dateline signed speaker salute castItem castGroup titlePart docEdition
    headLabel headItem biblStruct biblFull sense caption meeting""".split()
)
_SPACED_AFTER = frozenset(("cell", "label", "stage"))
_WHOLE_WORDS = frozenset(
    """forename surname roleName addName nameLink genName geogFeat role roleDesc actor street
    postCode postBox date time origDate origPlace docAuthor docDate author editor title publisher
    pubPlace biblScope bibl quote q said cit term gloss measure affiliation occupation orth def pos
    form""".split()
).union(NAMES, PLACES)
"""Two of these side by side are two words, even where the file has no space between them."""
_SPACED = frozenset(("cell", "label", "stage", "w", "s"))
_NOT_TEXT = frozenset(
    "fw metamark figDesc surplus index desc am certainty spanGrp interpGrp".split()
)
_PREFERRED = {"choice": ("corr", "reg", "expan", "ex"), "app": ("lem", "rdg", "rdgGrp")}
_BY_AUTHOR = re.compile(r"#?(author|authorial|auth|aut|original)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Scope:
    """What a walk reads and takes note of."""

    passed: Mapping[Element, list[Element]] = field(default_factory=dict)
    """Divisions whose own text is not read, each with the divisions in it."""
    commentaries: Container[Element] = ()
    """Divisions in which all notes are read."""
    watched: Container[Element] = ()
    """Elements whose place in the text is wanted."""
    marks_joins: bool = False
    """Whether the file has `break="no"`, so that a page without it starts with a new word."""
    both_hyphens: bool = True
    """Whether a broken word also loses a hyphen that is repeated on the next line."""


class Prose:
    """Puts running text together from indented XML, and keeps track of stretches in it.

    White space waits until more text follows, so that no stretch begins or ends with it.
    """

    def __init__(self, *, both_hyphens: bool = True) -> None:
        self._both_hyphens = both_hyphens
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        self._joining = False
        self._glued = False
        self._parting: str | None = None
        self._opening: list[Stretch] = []
        self._just_closed: list[Stretch] = []

    def __len__(self) -> int:
        return self._length

    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str | None, *, verbatim: bool = False) -> list[tuple[int, int]]:
        """Adds text, and returns where each of its words starts: in the prose, and in `text`."""
        words, offset = [], 0
        for number, piece in enumerate([text or ""] if verbatim else _SPACE.split(text or "")):
            if number % 2:
                self.space()
            elif piece:
                repeated = self._both_hyphens and self._joining and piece.startswith(_HYPHENS)
                skipped = int(repeated and piece[1:2].islower())
                self._put(piece[skipped:])
                words.append((self._length - len(piece) + skipped, offset + skipped))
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

    def part(self, *, surely: bool = True) -> None:
        """Puts a space here if two words would run together.

        Unless `surely`, two small letters are taken for one word.
        """
        self._parting = "surely" if surely else self._parting or "perhaps"

    def open(self) -> Stretch:
        self._opening.append(Stretch())
        return self._opening[-1]

    def close(self, stretch: Stretch) -> None:
        if stretch.start is None:
            self._opening.pop()
        stretch.end = self._length
        self._just_closed.append(stretch)

    def _put(self, piece: str) -> None:
        if self._parting and self._length and self._are_two_words(self._pieces[-1][-1:], piece[0]):
            self.space()
        self._parting = None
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

    def _are_two_words(self, before: str, after: str) -> bool:
        if not before or not all(map(_is_written_with_spaces, before + after)):
            return False
        if before in ".,;:!?)":
            return after.isalnum()
        starts_a_word = self._parting == "surely" or (before.islower() and after.isupper())
        ends_a_word = before.isalnum() or unicodedata.category(before).startswith("M")
        return ends_a_word and after.isalnum() and starts_a_word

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

    def __init__(self, tally: Tally, scope: Scope, *, notes: bool, ours: bool) -> None:
        self.prose = Prose(both_hyphens=scope.both_hyphens)
        self.places: dict[Element, Stretch] = {}
        """Those of the watched elements that were reached."""
        self.languages: list[tuple[int, str | None]] = [(0, None)]
        """Each offset at which the stated language changes, and to what."""
        self._scope = scope
        self._end_of_words = -1
        self._tally = tally
        self._with_notes = notes
        self._ours = ours
        self.names: list[tuple[Element, Stretch]] = []
        self._inside = 0
        self._notes: list[Element] = []
        self._verbatim = False

    def visit(self, element: Element) -> None:
        name, outer_language = local(element), self.languages[-1][1]
        if language := language_of(element):
            self.languages.append((len(self.prose), language))
        if is_watched := element in self._scope.watched:
            self.places[element] = self.prose.open()
        is_words = name in _WHOLE_WORDS and not self._verbatim and not is_added(element)
        if is_words and self._end_of_words == len(self.prose):
            self.prose.part()
        if element in self._scope.passed:
            self._pass(element)
        elif name in ("lb", "pb", "cb"):
            self._break(element)
        elif name == "g" and "EOL" in element.get("ref", "") and not element.text:
            self.prose.glue()  # The Text Creation Partnership's sign for a word that goes on.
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
        if is_words:
            self._end_of_words = len(self.prose)
        if is_watched:
            self.prose.close(self.places[element])
        if language:
            self.languages.append((len(self.prose), outer_language))

    def _pass(self, division: Element) -> None:
        self.prose.paragraph()
        for inner in self._scope.passed[division]:
            self.visit(inner)
            self._write_notes()

    def _break(self, element: Element) -> None:
        if element.get("break") == "no":
            self.prose.join()
        elif local(element) == "lb":
            self.prose.space()
        elif not self._verbatim and next(element.iterancestors("{*}w"), None) is None:
            self.prose.part(surely=self._scope.marks_joins or element.get("break") == "yes")

    def _plain(self, element: Element) -> None:
        name = local(element)
        edge = self.prose.paragraph if name in _SET_APART else None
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
        elif name in _SPACED_AFTER and not self._verbatim:
            self.prose.part()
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
        is_commentary = any(around in self._scope.commentaries for around in note.iterancestors())
        if self._with_notes or is_commentary or any(map(_BY_AUTHOR.fullmatch, marks)):
            self._notes.append(note)
        else:
            self._tally.count("Left out {}, as notes were not asked for.", "editorial note")
            self._tally.count("Left out {} in editorial notes.", "name", count_names(note))

    def _write_notes(self) -> None:
        notes, self._notes = self._notes, []
        for note in notes:
            self.prose.paragraph()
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


def words_of(element: Element) -> str:
    """Returns an element's reading text on one line, as for a title or a name in the header."""
    walk = Walk(Tally(), Scope(), notes=False, ours=False)
    walk.visit(element)
    return " ".join(walk.prose.text().split())


def _is_written_with_spaces(character: str) -> bool:
    """Chinese, Japanese and Korean names have none between their parts."""
    return unicodedata.east_asian_width(character) not in ("W", "F")


def _restores(element: Element) -> bool:
    return local(element) == "restore"
