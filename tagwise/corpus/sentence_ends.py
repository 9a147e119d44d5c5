"""Finds where sentences end, in any script and without being told the language."""

import re
from collections.abc import Iterator

import regex

from tagwise.corpus.abbreviations import Abbreviation, abbreviation

_SURE = (
    "。｡！？．"  # Chinese and Japanese
    "।॥"  # the danda of Indic scripts
    "\u061f\u06d4"  # Arabic's question mark, and Urdu's full stop
    "\u0589\u037e\u05c3"  # Armenian's full stop, Greek's question mark, Hebrew's end of a verse
    "።፧፨\u0701\u0702"  # Ethiopic and Syriac
    "။។៕།༎᠃᙮჻"  # Burmese, Khmer, Tibetan, Mongolian, Canadian syllabics and Georgian
)
"""Marks that end a sentence whatever follows. They need no space after them."""
_CANDIDATE = re.compile(
    rf"""(?x) [.!?…{_SURE};:|፡] (?:
        (?<=\.) (?=\ (?P<next>[A-Z]\w*+) (?P<stop>\.)?)                 # the usual case
      | (?<=[.!?…]) (?!\ ?[a-z0-9] | [A-Z,;])
      | (?<=[{_SURE}])
      | (?<=[\u0370-\u03ff\u1f00-\u1fff];) | (?<=[\u0531-\u0587]:)   # typed for the real marks
      | (?<=[\u0900-\u0dff]\|) | (?<=[\u0900-\u0dff]\ \|)
      | (?<=[\u1200-\u135a][:፡])[:፡]
    )"""
)
"""A quick first look. It uses `re`, which passes over other characters faster than `regex` does."""

_NOTE_MARK = r"(?:[⁰¹²³⁴-⁹*†‡]{1,3}|\[\d{1,3}\])"
_CLOSERS = rf"""(?:['"’”‘“»«›‹)\]_]|[ \xa0\u202f][»›](?!\S)|{_NOTE_MARK}){{0,4}}"""
_OPENERS = r"""(?:[—–―]\s?|-\s|[«‹][ \xa0\u202f]|['"‘’“”«»‹›„‚(\[¿¡_「『]){0,3}"""
_BEFORE_A_START = regex.compile(
    rf"{_CLOSERS}(?=\s++{_OPENERS}(?P<next>[\p{{L}}--\p{{Lm}}][\p{{L}}\p{{M}}]*+)(?P<stop>\.)?)",
    regex.V1,
)
_AFTER_SURE = regex.compile(
    rf"""(?x) [{_SURE}!?|]*+
    (?: (?<=[॥|]) \ ?\d{{1,4}}\ ?[॥|]++ )?                  # the number of a verse
    (?P<closers> (?: [\p{{Pe}}\p{{Pf}}] | ["'](?!\w) | [ \xa0][»›](?!\S) )*+ ) {_NOTE_MARK}?"""
)
_QUOTING = ("と", "って", "の", "を", "が", "，", "、", ",")
"""After a closing quotation mark, these carry the sentence on: 「行く。」と言った。"""
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]")
_LAST_WORD = regex.compile(r"(?r)(?:\d+|[\p{L}\p{M}]*)\Z")
_LONGEST_ABBREVIATION = 16
_CASELESS = regex.compile(r"[\p{Lo}\p{Georgian}]")
_GREEK_WORD = regex.compile(r"\p{Greek}*[άέήίόύώ\u1f00-\u1fff\p{M}][\p{Greek}\p{M}]*")
_GREEK_ENDINGS = tuple("αεηιουωνρςξψάέήίόύώᾶῆῖῦῶᾳῃῳᾷῇῷ\u0301\u0342\u0345")

_OPENING_WORDS = frozenset(
    """
    The He She It They We His Her Their This That These There But And When After In On At As If
    Hij Zij Het Deze Dit Zijn Haar Maar Toen Na Op Ook Door
    Er Sie Es Das Wir Ich Dieser Diese Aber Als Nach Und Il Elle Ils Nous Je Ce Cette Mais Dans
    Он Она Они Это Но
    """.split()
)
"""Words that begin sentences and not surnames, so that 'Charles V. He left.' is two sentences."""
_AFTER_AN_ORDINAL = regex.compile(
    r"""(?x) (?: J[aä]n(?:uar|ner)? | Feb(?:r|ruar)? | März | Apr(?:il)? | Ma[iyj] | Ju[nl][iy]
    | Aug(?:ust)? | Sept?(?:ember)? | O[ck]t(?:ober)? | Nov(?:ember)? | De[cz](?:ember)?
    | Jahrh(?:underts?)? | Jh | Regiments? | Armee | Division | Klasse | Auflage | Band )"""
)
"""German and its neighbours write 'the third' as '3.'."""


def sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    """Yields the position after each sentence in a stretch, with its closing quotation marks.

    The end of the stretch itself may be left out.
    """
    position = start
    for candidate in _CANDIDATE.finditer(text, start, end):
        at, after = candidate.span()
        if at < position:
            continue
        if candidate["next"]:
            if _stop_ends(_word_before(text, at), candidate):
                yield after
            continue
        mark = text[at]
        if mark in ".…" or (mark in "!?" and not _follows_unspaced(text, at)):
            following = _BEFORE_A_START.match(text, after, end)
            if following and _starts_anew(text, at, following):
                yield (position := following.end())
        elif tail := _AFTER_SURE.match(text, after, end):
            position = tail.end()
            is_quoted = tail["closers"] and text.startswith(_QUOTING, position)
            is_point = mark == "．" and not _follows_unspaced(text, at)
            if not (is_quoted or is_point):
                yield position


def _starts_anew(text: str, at: int, following: "regex.Match[str]") -> bool:
    """Says whether the word that follows the mark at this position begins another sentence."""
    first_letter = following["next"][0]
    if first_letter.istitle() or _CASELESS.match(first_letter):
        return text[at] != "." or _stop_ends(_word_before(text, at), following)
    return _is_whole_greek_word(word := _word_before(text, at)) and not abbreviation(word)


def _stop_ends(word: str, following: "re.Match[str] | regex.Match[str]") -> bool:
    """Says whether a full stop between this word and a capital ends a sentence."""
    if word.isdigit():
        return len(word) > 2 or not _AFTER_AN_ORDINAL.fullmatch(following["next"])
    kind = abbreviation(word)
    if kind is Abbreviation.FREE:
        return following["next"] in _OPENING_WORDS and not following["stop"]
    return kind is None


def _word_before(text: str, at: int) -> str:
    """The letters, or else the digits, that end at this position."""
    piece = text[max(0, at - _LONGEST_ABBREVIATION) : at].rpartition(" ")[2]
    if piece.isalpha() or piece.isdigit():
        return piece
    last = _LAST_WORD.search(piece)
    return last[0] if last else ""


def _follows_unspaced(text: str, at: int) -> bool:
    return bool(_UNSPACED.match(text, max(0, at - 1)))


def _is_whole_greek_word(word: str) -> bool:
    """Editions of ancient Greek begin a sentence without a capital."""
    return word.endswith(_GREEK_ENDINGS) and bool(_GREEK_WORD.fullmatch(word))
