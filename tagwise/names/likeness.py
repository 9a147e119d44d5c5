"""Which words may be one word: in another spelling, with another ending, or misread."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\d ]+")
_SOUNDS = [
    (regex.compile(spellings), one)
    for spellings, one in {
        r"t?sch|tch|sh|sz|cz|zh|sj": "S",
        r"ph|ff|v|w": "f",
        r"gh": "g",
        r"ck|ch|kh|qu?|c(?![eiy])": "k",
        r"x": "ks",
        r"t?z|c|ts": "s",
        r"th|dt|d\b": "t",
        r"ij|y|j|ie(?=\w\w)": "i",
        r"ou|ue|oo": "u",
        r"ae": "a",
        r"oe": "o",
        r"(?<=[aeiou])h(?![aeiou])|(?<=r)h| ": "",
        r"(\w)\1+": r"\1",
    }.items()
]
"""Spellings that have stood for one sound, in old or foreign print."""
_ENDINGS = """s es en ens e a o i u ae am um us is em ii io ia ie ien om oi ei e ach ami owi
    sa la ta stä ssä""".split()
_WOMANS_FORM = regex.compile(r"(?:sk|ck|tsk)a(?:ya)?$")
_WOMANS_ENDINGS = ("in", "inn", "ova", "owa", "ne", "ess", "esse", "essa")
_LOOK_ALIKES = str.maketrans("1l05fcu", "iiossen")
_VOWEL = regex.compile(r"[aeiou]")
_SHORTEST_STEM, _SHORTEST_SLIP = 4, 6
_COMPARED = 4
"""Of the words that share a key, each is compared with so many of the commonest."""


class Likeness(NamedTuple):
    """Why two names may be one, and a rough chance that they are."""

    reason: str
    chance: float
    is_shorter_form: bool = False
    """A writer who gives a name in full goes on with a shorter form, but keeps to one spelling."""


SAME = Likeness("", 1.0)
_SPELLING = Likeness("old or other spelling", 0.85)
_ENDING = Likeness("another ending", 0.75)
_MISREAD = Likeness("OCR slip", 0.75)
_VOWELS = Likeness("other vowels", 0.5)
_SLIP = Likeness("one other letter", 0.5)
_CUT_SHORT = Likeness("cut short", 0.45)


@lru_cache(50_000)
def sound(word: str) -> str:
    """Returns what the spellings of a word share, such as Carl and Karl. It has no capitals."""
    from anyascii import anyascii

    if not _ALPHABETIC.fullmatch(word):
        return word
    word = anyascii(word).lower()
    for spellings, one in _SOUNDS:
        word = spellings.sub(one, word)
    return word


def similar_words(words: Sequence[str], uses: Sequence[int]) -> Iterator[tuple[int, int, Likeness]]:
    """Yields the places of each two words that may be one, with the best reason.

    The words come the most used first, and so do the places. Time grows with their number.
    """
    sounds, seen = list(map(sound, words)), set[tuple[int, int]]()
    rules: list[tuple[Likeness, Callable[[int], Iterable[str]]]] = [
        (_SPELLING, lambda n: [sounds[n]]),
        (_ENDING, lambda n: {*_stems(sounds[n]), *map(sound, _stems(words[n]))}),
        (_MISREAD, lambda n: [_look(words[n])] if len(words[n]) > 3 else []),
        (_VOWELS, lambda n: _consonants(sounds[n])),
        (_SLIP, lambda n: _less_a_letter(sounds[n])),
        (_CUT_SHORT, lambda n: [words[n][:_SHORTEST_SLIP]] if _is_long_word(words[n]) else []),
    ]
    for likeness, keys_of in rules:
        for common, rare in _sharing_a_key(map(keys_of, range(len(words)))):
            if (common, rare) not in seen and _holds(likeness, common, rare, words, sounds, uses):
                seen.add((common, rare))
                yield common, rare, likeness


def _holds(
    likeness: Likeness,
    common: int,
    rare: int,
    words: Sequence[str],
    sounds: Sequence[str],
    uses: Sequence[int],
) -> bool:
    from rapidfuzz.distance import OSA

    one, other = sounds[common], sounds[rare]
    if _differ_in_sex(words[common], words[rare]):
        return False
    if likeness is _CUT_SHORT:
        return words[common].startswith(words[rare]) or words[rare].startswith(words[common])
    if likeness is _VOWELS:
        longest = max(len(one), len(other))
        return longest > _SHORTEST_STEM and OSA.distance(one, other) <= longest // 3
    if likeness is _SLIP:  # Iceland is no slip for Ireland, unless it is far rarer.
        return 3 * uses[rare] <= uses[common] and OSA.distance(one, other) == 1
    return True


def _differ_in_sex(one: str, other: str) -> bool:
    """As Potocki and Potocka do, or Müller and Müllerin."""
    shorter, longer = sorted([one, other], key=len)
    if longer.removeprefix(shorter) in _WOMANS_ENDINGS:
        return True
    return bool(_WOMANS_FORM.search(one)) != bool(_WOMANS_FORM.search(other))


def _is_long_word(word: str) -> bool:
    return len(word) >= _SHORTEST_SLIP and word.isalpha()


def _sharing_a_key(keys: Iterable[Iterable[str]]) -> Iterator[tuple[int, int]]:
    first: dict[str, list[int]] = defaultdict(list)
    for place, own in enumerate(keys):
        for key in sorted(own):
            earlier = first[key]
            yield from ((other, place) for other in earlier)
            if len(earlier) < _COMPARED:
                earlier.append(place)


def _stems(word: str) -> list[str]:
    stems = [word, *(word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))]
    return [stem for stem in dict.fromkeys(stems) if len(stem) >= _SHORTEST_STEM]


def _look(word: str) -> str:
    return word.replace("rn", "m").replace("vv", "w").replace(" ", "").translate(_LOOK_ALIKES)


def _consonants(word: str) -> list[str]:
    """Also without an ending, as for Sibirien and Sibérie."""
    skeletons = (_VOWEL.sub("", stem) for stem in _stems(word))
    return [skeleton for skeleton in dict.fromkeys(skeletons) if len(skeleton) >= 3]


def _less_a_letter(word: str) -> list[str]:
    if not _SHORTEST_SLIP <= len(word) <= 40:
        return []
    return list(dict.fromkeys([word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]))
