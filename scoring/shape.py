"""What a found name looks like where it stands, whoever found it."""

from typing import NamedTuple

import regex

from tagwise.corpus.names import tidy
from tagwise.corpus.placing import whole_words

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_STRAY = regex.compile(r"[^\p{L}\p{M}\s.'’\-¬]")
_CAPITAL_BEFORE = regex.compile(r"(?r)\b\p{Lu}\p{L}*\.?[ \-]$")
_CAPITAL_AFTER = regex.compile(r"[ \-]\p{Lu}")


class Shape(NamedTuple):
    starts_small: bool
    ends_small: bool
    words: int
    very_short: bool
    stray_characters: bool
    cuts_a_word: bool
    capital_beside: bool

    @property
    def odd(self) -> bool:
        """Whether it looks like a piece of a name, or like a name with something stuck to it."""
        cut = self.very_short or self.cuts_a_word or self.capital_beside
        return cut or self.starts_small or self.stray_characters


def shape(text: str, start: int, end: int) -> Shape:
    """Returns the shape of the name at this place in the text."""
    name = tidy(text[start:end])
    words = _WORD.findall(name) or [""]
    before, after = text[max(0, start - 30) : start], text[end : end + 2]
    return Shape(
        words[0][:1].islower(),
        words[-1][:1].islower(),
        len(words),
        len(name) < 3,
        bool(_STRAY.search(name)) or not name[-1:].isalnum(),
        not whole_words(text, [(start, end)]),
        bool(_CAPITAL_BEFORE.search(before) or _CAPITAL_AFTER.match(after)),
    )
