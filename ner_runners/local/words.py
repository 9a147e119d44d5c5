"""Prepares a text for a model, without moving any character."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

import regex

from tagwise.corpus.model import Sentences, Span
from tagwise.corpus.old_letters import modern_in_place, modern_letters
from tagwise.corpus.segments import sentences

_LONGEST_WORD = 100
_LONGEST_PIECE = 10_000

_INVISIBLE = regex.compile(r"(?![\t\n\r\u00ad])[\p{Cc}\p{Cf}\ufe00-\ufe0f]")
_SURROGATE = regex.compile(r"\p{Cs}")
_UNBROKEN = regex.compile(r"\S{300}")
_LAST_SPACE = regex.compile(r"(?r)\s")

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
_POSSESSIVE = rf"['’][sS](?!{_LETTER}|-)"
_WORD = regex.compile(
    rf"""(?V1x)
    \p{{Lu}}\p{{Ll}}?\.(?!\Z)                                       # J.  Th.  St.
    | (?i:[cdjlmnst]|qu|(?:d[ae]|ne|su|a)ll)(?!{_POSSESSIVE})['’](?={_LETTER})   # d’Anvers
    | {_POSSESSIVE}
    | \d+(?:[.,]\d+)+
    | {_LETTER}+(?:(?!{_POSSESSIVE})[\-'’\u00ad]{_LETTER}+)*
    | [^\s\u00ad]\p{{M}}*
    """
)


def readable(text: str) -> str:
    """Returns the text at the same length, in today's letters, and without the characters that
    libraries drop or choke on."""
    visible = _SURROGATE.sub("\ufffd", _INVISIBLE.sub(" ", text))
    return modern_in_place(visible).replace("\u02bc", "'")


def spelling(word: str) -> str:
    """Returns a word as a model gets to see it."""
    letters = modern_letters(word[:_LONGEST_WORD].replace("\u00ad", ""))
    return unicodedata.normalize("NFC", letters) or "-"


def conll_tokens(text: str) -> Sentences:
    """Returns words as the usual training corpora cut them, for models that bring no word splitter.

    An initial keeps its full stop; a possessive and an elided article stand apart from the name.
    """
    return tuple(
        tuple(word.span() for word in _WORD.finditer(text, start, end))
        for start, end in sentences(text)
    )


def piecewise(text: str, tokenise: Callable[[str], Iterable[Iterable[Span]]]) -> Sentences:
    """Runs a library's tokeniser on a text in pieces, since their time grows with the square.

    A sentence that had to be cut is joined again.
    """
    joined: list[list[Span]] = []
    unfinished = False
    for start, end, cut in _pieces(text):
        for sentence in tokenise(text[start:end]):
            if not (unfinished and joined):
                joined.append([])
            joined[-1] += [(start + first, start + last) for first, last in sentence]
            unfinished = False
        unfinished = cut
    return tuple(map(tuple, joined))


def _pieces(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each piece's start and end, and whether it ends inside a sentence."""
    stops = [0, *(end for _, end in sentences(text)), len(text)]
    start = 0
    while start < len(text):
        end = min(len(text), start + _LONGEST_PIECE)
        stop = stops[bisect_right(stops, end) - 1]
        if run := _UNBROKEN.search(text, start, end):
            end = run.end()
        elif stop > start:
            end = stop
        elif space := _LAST_SPACE.search(text, start, end):
            end = space.end()
        yield start, end, end != stop
        start = end
