"""The ways in which one word of a name can be written: its case, its accents and its affixes."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from tagwise.corpus.old_letters import modern_letters

_NEVER_COUNTS = regex.compile(
    r"""(?x) [\p{Cf}\p{Cs}\ufe00-\ufe0f]
    | (?=\p{M})[\u0591-\u05c7\u0610-\u065f\u0670\u06d6-\u06ed]   # vowel points, and hamza
    | \u0640                                                     # Arabic's stretching stroke
    """
)
_ALIKE = str.maketrans("ıیکٱ״", 'iيكا"')
"""Turkish has two letters i, and Persian its own forms of two Arabic letters."""
_ACCENT = re.compile("[\u0300-\u036f]")
_LETTER_AND_ACCENTS = re.compile("(.)([\u0300-\u036f]*)")
_GRAVE, _ACUTE, _DIAERESIS = "\u0300", "\u0301", "\u0308"
_IGNORED_ACCENT = regex.compile(
    r"""(?x) (?<=[iI])\u0307
    | (?<=\p{Greek}\p{M}*)[\u0304\u0306\u0313\u0314\u0345]   # lengths, breathings, iota subscript
    | (?<=\p{Greek}\p{M}*[\u0300\u0301\u0342].+)\u0301       # the accent that an enclitic adds
    | (?<=\p{Cyrillic})[\u0300\u0301] | (?<=[еЕ])\u0308      # stress, and ё
    """
)
_LEFT_OFF_AN_INITIAL = ("", _ACUTE, _GRAVE, "\u0302")
"""Etienne is Étienne, but Are is not Åre."""


@lru_cache(200_000)
def word_key(word: str) -> str:
    """Returns what all spellings of a word share: no case, accents, points or old letters."""
    if word.isascii():
        return word.lower()
    bare = _ACCENT.sub("", _decomposed(word)).casefold().translate(_ALIKE)
    return unicodedata.normalize("NFC", bare)


def accents_agree(listed: str, written: str) -> bool:
    """Says whether two words with one key have the same accents, as far as their case shows them.

    Capitals may do without, and a grave may stand for an acute.
    """
    if listed == written or (listed.isascii() and written.isascii()):
        return True
    for ours, theirs in zip(_accents(listed), _accents(written), strict=False):
        (_, accents), (letter, fewer) = sorted([ours, theirs], key=lambda pair: -len(pair[1]))
        in_capitals = (listed if (letter, fewer) == ours else written).isupper()
        may_drop = in_capitals or (letter.isupper() and accents in _LEFT_OFF_AN_INITIAL)
        if accents != fewer and not (may_drop and fewer in ("", _DIAERESIS) and fewer in accents):
            return False
    return True


def _decomposed(word: str) -> str:
    return _NEVER_COUNTS.sub("", unicodedata.normalize("NFD", modern_letters(word)))


@lru_cache(50_000)
def _accents(word: str) -> list[tuple[str, str]]:
    """Each letter with those of its accents that tell one word from another."""
    letters = _IGNORED_ACCENT.sub("", _decomposed(word)).replace("\u0342", _ACUTE)
    if len(word_key(word)) > 2:  # In a shorter word a grave makes another: Hà and Há.
        letters = letters.replace(_GRAVE, _ACUTE)
    return _LETTER_AND_ACCENTS.findall(letters.replace("ß", "ss"))


def length_of_key_start(word: str, letters: int) -> int:
    """Returns how many of a word's characters make up so many first letters of its key."""
    length = 0
    while length < len(word) and len(word_key(word[: length + 1])) <= letters:
        length += 1
    return length


_HEBREW_OR_ARABIC = re.compile("[א-ת\u0621-\u06d3]")
_COMMON_PREFIX = re.compile("ו?[בלמ]?|و?[بل]?")
_ANY_PREFIX = re.compile("ו?(?:כ?ש)?(?:[בכל]|מ?ה?)|[وف]?[بكل]?")
_SWALLOWS_THE_ARTICLE = re.compile("ו?(?:כ?ש)?[בכל]|[وف]?ل")
_SHORTEST_PREFIXED = 3
"""Letters. With one more before them, shorter names are mostly ordinary words."""


def takes_prefixes(key: str) -> bool:
    """Says whether a name that begins with this word can have 'and', 'in' or 'to' joined to it."""
    return bool(_HEBREW_OR_ARABIC.match(key))


def without_article(key: str) -> str | None:
    """Returns what a preposition leaves of a word with an article, as in בגליל and للقاهرة."""
    if len(key) <= _SHORTEST_PREFIXED or not key.startswith(("ה", "ال")):
        return None
    return key[2:] if key.startswith("الل") else key[1:]


def is_prefix(prefix: str, name_key: str, *, article_lost: bool = False) -> bool:
    """Says whether Hebrew or Arabic joins these letters to the front of this name."""
    if article_lost:
        return bool(_SWALLOWS_THE_ARTICLE.fullmatch(prefix))
    if len(name_key) < _SHORTEST_PREFIXED:
        return not prefix
    allowed = _COMMON_PREFIX if len(name_key) == _SHORTEST_PREFIXED else _ANY_PREFIX
    return bool(allowed.fullmatch(prefix))


_AFTER_ANY_SOUND = """
    의 에 에서 에게 에게서 에다 께 께서 한테 한테서 더러 부터 까지 처럼 보다 만
    만큼 도 조차 마저 마다 밖에 뿐 대로 같이 하고 이다 이라 이라고 이라는 이며
    이고 이자 인 인데 입니다 이었다 이었고 이었던
    """
_AFTER_A_VOWEL = "는 가 를 와 나 랑 며 라 라고 라는 란 라도 든지 야 여 였다 였고 였던 예요"
_AFTER_A_CONSONANT = "은 이 을 과 이나 이랑 이란 이라도 이든지 이야 이여 이에요"
_DIRECTION = "로 로서 로써 로부터"
"""These take 으 before them after any consonant but ㄹ."""
_HONORIFICS = ("씨", "님")
_MOST_PARTICLES = 3
_FIRST_SYLLABLE, _FINALS, _FINAL_RIEUL = ord("가"), 28, 8


def takes_particles(key: str) -> bool:
    """Says whether a name is Korean, and long enough to be told from the start of other words."""
    return len(key) > 1 and "가" <= key[-1] <= "힣"


@lru_cache(50_000)
def is_particles(ending: str, syllable: str, most: int = _MOST_PARTICLES) -> bool:
    """Says whether the ending is nothing but Korean particles, as they are after this syllable."""
    if not ending or not most:
        return not ending
    return any(
        ending.startswith(particle)
        and is_particles(ending[len(particle) :], particle[-1], most - 1)
        for particle in _particles_after(syllable)
    )


def _particles_after(syllable: str) -> Iterator[str]:
    final = (ord(syllable) - _FIRST_SYLLABLE) % _FINALS
    yield from _HONORIFICS
    yield from _AFTER_ANY_SOUND.split()
    yield from (_AFTER_A_CONSONANT if final else _AFTER_A_VOWEL).split()
    link = "" if final in (0, _FINAL_RIEUL) else "으"
    yield from (link + particle for particle in _DIRECTION.split())
