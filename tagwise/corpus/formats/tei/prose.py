"""Puts running text together from indented XML, and keeps track of where names stand in it."""

import re
from dataclasses import dataclass

_SPACE = re.compile(r"([ \t\r\n]+)")
_HYPHENS = ("-", "‐", "¬", "\u00ad", "=", "⸗")


@dataclass(slots=True)
class Stretch:
    """From the first character written after it was opened, to the last before it was closed."""

    start: int | None = None
    end: int = 0

    @property
    def filled(self) -> bool:
        return self.start is not None and self.start < self.end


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
