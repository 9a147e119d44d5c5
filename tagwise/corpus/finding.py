"""Finds words in a text, whatever their case and accents, and wherever its lines break."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import regex
from anyascii import anyascii

from tagwise.corpus.model import Span
from tagwise.errors import TagwiseError

LONGEST_QUERY = 300
_SOFT_HYPHEN = "\u00ad"
_BROKEN_WORD = re.compile(r"[-¬⸗\u2010\u00ad](?<=[^\W\d].)[ \t]*\r?\n[ \t]*(?=([^\W\d]))")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_IGNORED = regex.compile(
    r"[[\p{M}&&[\p{Inherited}\p{Hebrew}\p{Arabic}\p{Cyrillic}]]\u0640]", regex.V1
)
"""Accents and vowel points. The vowel signs of Indian scripts are letters."""
_INVISIBLE = "\u00ad\u200c\u200d\u2060\ufeff"
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_TAKES_PREFIXES = regex.compile(r"[\p{Hebrew}\p{Arabic}]")
_TAKES_ENDINGS = regex.compile(r"\p{Hangul}")
_LATIN = regex.compile(r"\p{Latin}")


class _Folding(dict[int, str]):
    """By code point, a character as it is searched for. What is in no word is a space."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _INVISIBLE:
            folded = ""
        elif unicodedata.category(character) == "No":  # A footnote's mark.
            folded = " "
        elif _UNSPACED.match(character):
            folded = f" {unicodedata.normalize('NFKC', character)} "
        else:
            letters = _IGNORED.sub("", unicodedata.normalize("NFKD", character)).casefold()
            folded = "".join(map(_plain_letter, letters))
        self[code] = folded
        return folded


def _plain_letter(letter: str) -> str:
    if _LATIN.match(letter):  # Such as ø, ł and æ, which Unicode does not take apart.
        return re.sub("[^a-z]", "", anyascii(letter).lower())
    if letter.isdecimal():
        return str(int(letter))
    return letter if unicodedata.category(letter)[0] in "LM" else " "


_FOLDING = _Folding()
_ASCII = bytes(ord(_FOLDING[code]) for code in range(128)) + bytes(range(128, 256))


def searchable(text: str) -> str:
    """Returns the text's words, folded, each with a space on either side.

    A phrase then stands in it as a plain string.
    """
    mixed = _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDING), unbroken(text))
    return f" {'  '.join(mixed.encode().translate(_ASCII).decode().split())} "


def folded_forms(characters: Iterable[str]) -> dict[str, str]:
    """Returns what `searchable` makes of each of these characters."""
    return {character: _FOLDING[ord(character)] for character in characters}


def unbroken(text: str) -> str:
    """Joins words that a line's end cuts, and moves no offset. 'Saint-Denis' stays two words."""
    return _BROKEN_WORD.sub(
        lambda cut: cut[0] if cut[1].isupper() else _SOFT_HYPHEN * len(cut[0]), text
    )


class Phrase(NamedTuple):
    """Words that follow each other. An open end may be the middle of a longer word."""

    words: tuple[str, ...]
    open_start: bool
    open_end: bool

    @classmethod
    def typed(cls, typed: str) -> "Phrase":
        typed = typed.strip(" \"'“”„‘’«»")
        words = tuple(searchable(typed).split())
        if not words:
            raise TagwiseError("Type a word or a number to search for.")
        if "*" in typed.strip("*"):
            raise TagwiseError("A * can stand only at the start or the end, as in Kuru*.")
        open_start = typed.startswith("*") or bool(_TAKES_PREFIXES.match(words[0]))
        return cls(words, open_start, typed.endswith("*") or bool(_TAKES_ENDINGS.match(words[-1])))

    @property
    def literal(self) -> str:
        """What stands in a `searchable` text for each hit."""
        before, after = ("" if is_open else " " for is_open in (self.open_start, self.open_end))
        return f"{before}{'  '.join(self.words)}{after}"

    def spans(self, folded: str) -> list[Span]:
        """Returns its hits, as whole words, in a text that is folded but keeps its spaces."""
        first, *others = map(re.escape, self.words)
        start = first if self.open_start else rf"{first}(?<!\S{first})"
        pattern = " +".join([start, *others]) + ("" if self.open_end else r"(?!\S)")
        return [
            (folded.rfind(" ", 0, hit.start()) + 1, folded.index(" ", hit.end()))
            for hit in re.finditer(pattern, folded)
        ]


class Query(NamedTuple):
    """A text matches if it has, of each group, one of the phrases."""

    groups: tuple[tuple[Phrase, ...], ...]

    @classmethod
    def typed(cls, typed: str) -> "Query":
        """Reads 'Lake Ngami', 'Kuru*', 'Kuruman OR Kolobeng' and 'Moffat AND Kuruman'."""
        if len(typed) > LONGEST_QUERY:
            raise TagwiseError(f"Search for at most {LONGEST_QUERY} characters.")
        groups = (re.split(r"\sOR\s|\|", group) for group in re.split(r"\sAND\s", typed))
        return cls(tuple(tuple(map(Phrase.typed, group)) for group in groups))

    @property
    def phrases(self) -> list[Phrase]:
        return list(dict.fromkeys(phrase for group in self.groups for phrase in group))

    def hits(self, text: str) -> list[Span]:
        """Returns where any of the phrases stands in the text, in order."""
        pieces = list(map(_FOLDING.__getitem__, map(ord, unbroken(text))))
        folded, ends = "".join(pieces) + " ", list(accumulate(map(len, pieces)))
        spans = []
        for start, end in sorted(span for phrase in self.phrases for span in phrase.spans(folded)):
            first, last = bisect_right(ends, start), bisect_left(ends, end) + 1
            while last < len(text) and not pieces[last] and unicodedata.combining(text[last]):
                last += 1
            spans.append((first, last))
        return spans
