"""Cuts a text into paragraphs, sentences and words, as spans of the original.

These rules need no model and no language, so every tagger and page sees the same cuts.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import filterfalse, pairwise

import regex

from tagwise.corpus.model import Sentences, Span
from tagwise.corpus.sentence_ends import sentence_ends

_LETTER = r"[\p{L}\p{N}\p{M}]"
_JOINER, _MARK = r"[-'’\u00ad]", r"[^\s\p{Cf}\p{Cc}]"
_WORD = regex.compile(rf"{_LETTER}+(?:{_JOINER}{_LETTER}+)*|{_MARK}")
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")
_LINE_END = regex.compile(r"[\n\r\u2028]")
_FIXED_STOP = regex.compile(r"([.!?…。！？])['\"’”»)\]]{0,3}(?=\s++['\"‘“«„(\[¿¡]?[\p{Lu}\p{Lo}])")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}]*\Z")
_FIXED_ABBREVIATIONS = frozenset(
    """
    mr mrs ms dr drs prof st ste jr sr sra srta mme mlle mgr jhr jkvr ds ir ing mej mevr dhr hr
    fr frl geb gest overl ged begr wed zn dl blz vgl bijv ca cf vol no nr pp ed vs gen col capt
    lt maj sgt rev hon gov pres mt ft bzw hl
    """.split()
)


def words(text: str, span: Span | None = None) -> list[Span]:
    """Returns words and single punctuation marks.

    A hyphen or apostrophe inside a word stays in it.
    """
    start, end = span or (0, len(text))
    return [match.span() for match in _WORD.finditer(text, start, end)]


@cache
def character_kind(character: str) -> tuple[bool, ...]:
    """Says whether it is a letter, joins two letters into a word, and can be a word by itself."""
    return tuple(bool(regex.match(kind, character)) for kind in (_LETTER, _JOINER, _MARK))


def count_words(text: str) -> int:
    """Returns how many spans `words` gives. Most stand between spaces, and need no pattern."""
    pieces = text.split()
    mixed = list(filterfalse(str.isalnum, pieces))
    return len(pieces) - len(mixed) + len(_WORD.findall(" ".join(mixed)))


def paragraphs(text: str) -> list[Span]:
    """Blocks between blank lines or, in a text that has none, its lines."""
    return _blocks(text, _BLANK_LINE if _BLANK_LINE.search(text.strip()) else _LINE_END)


def sentences(text: str) -> list[Span]:
    """Sentences, in any script. An initial or an abbreviation ('Capt. Thos. J. Bell') ends none."""
    return _cut(text, sentence_ends)


def fixed_sentences(text: str) -> list[Span]:
    """Sentences by a rougher rule that must never change, since studies keep passages cut by it."""
    return _cut(text, _fixed_ends)


def tokenise(text: str) -> Sentences:
    """Returns the words of each sentence that has any."""
    return tuple(tuple(tokens) for span in sentences(text) if (tokens := words(text, span)))


def _cut(text: str, find_ends: Callable[[str, int, int], Iterable[int]]) -> list[Span]:
    spans: list[Span] = []
    for start, end in _blocks(text, _BLANK_LINE):
        spans += _stripped(text, pairwise([start, *find_ends(text, start, end), end]))
    return spans


def _fixed_ends(text: str, start: int, end: int) -> Iterator[int]:
    for stop in _FIXED_STOP.finditer(text, start, end):
        match = _LAST_WORD.search(text, max(0, stop.start() - 8), stop.start())
        word = match.group() if match else ""
        if stop[1] != "." or not (len(word) == 1 or word.lower() in _FIXED_ABBREVIATIONS):
            yield stop.end()


def _blocks(text: str, separator: "regex.Pattern[str]") -> list[Span]:
    edges = [0, *(edge for gap in separator.finditer(text) for edge in gap.span()), len(text)]
    return _stripped(text, list(zip(edges[::2], edges[1::2], strict=True)))


def _stripped(text: str, spans: Iterable[Span]) -> list[Span]:
    kept = []
    for start, end in spans:
        piece = text[start:end].lstrip()
        if piece:
            kept.append((end - len(piece), end - len(piece) + len(piece.rstrip())))
    return kept
