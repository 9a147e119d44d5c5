"""Takes a name apart, and says which two names cannot be one."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import regex

from tagwise.corpus.word_forms import word_key
from tagwise.names import titles
from tagwise.names.likeness import sound

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_RUN_TOGETHER = regex.compile(
    r"(?<=\p{L})(?<!\b(?:Ma?c|De|La|Le|Di|Du|Fitz))(?=\p{Lu}\p{Ll}{3})|(?<=\b\p{Lu}\p{Ll}?)(?=v\p{Lu})"
)
"""As in a signature, or where a space was lost."""
_JOINED_TITLE = regex.compile(
    r"(?<=[\p{Han}\p{Hangul}])(?=(?:先生|夫人|太太|女士|小姐|氏|さん|様|씨|님)$)"
)
_HYPHENED_TITLE = regex.compile(r"(?i)(?<=\bг)-(?=н\b|жа\b)|(?<=\bsig)\.(?=ra\b)")
_NUMBER = regex.compile(r"(?<=\w\W+)\b[IVXL]+\b(?!\.\s*\w)|\d+")
_SHORT_PARTICLE = regex.compile(r"\b[dtv]\b")
"""As in d'Alembert and v. Buch. A capital would be an initial."""
_SEVERAL = regex.compile(r"&|\b(?:and|und|et|en|och|og|и)\b")
_POSSESSIVE = regex.compile(r"['’]s\b")
_LONGEST_SHORT_FORM = 4


class NameParts(NamedTuple):
    """The words are without accents or capitals."""

    letters: str
    """All of them, without what stands between the words."""
    core: str
    """A person's surname, or any other name without its article and its kind."""
    given: tuple[str, ...] = ()
    kind: str = ""
    """A value of `titles.SEXES` or of `titles.KINDS_OF_PLACE`, if the name says."""
    marks: tuple[str, ...] = ()
    """Numbers, 'the Elder' and the like, or that it names several people."""


@lru_cache(20_000)
def name_parts(label: str, name: str) -> NameParts:
    plain = _HYPHENED_TITLE.sub("", _POSSESSIVE.sub("", name))
    numbers = tuple(_NUMBER.findall(plain))
    if label == "PER" and _SEVERAL.search(plain):
        words = [word for word in _words(plain) if not _SEVERAL.fullmatch(word)]
        return NameParts("".join(words), " ".join(words), marks=("several",))
    if label != "PER":
        return _other(label, _words(plain), numbers)
    first, comma, rest = plain.partition(",")
    after = _words(rest)
    if comma and after and not (after[0] in titles.GENERATIONS or after[0] in titles.RANKS):
        plain = f"{_NUMBER.sub('', rest)} {first}"  # Darwin, Charles, 1809-1882
        numbers = tuple(_NUMBER.findall(first))
    for gap in (_NUMBER, _RUN_TOGETHER, _SHORT_PARTICLE, _JOINED_TITLE):
        plain = gap.sub(" ", plain)
    return _person(_words(plain), numbers)


def _words(name: str) -> list[str]:
    return [key for word in _WORD.findall(name) if (key := word_key(word))]


def _other(label: str, words: list[str], numbers: tuple[str, ...]) -> NameParts:
    letters, kinds = "".join(words), titles.KINDS_OF_PLACE if label == "LOC" else {}
    kind = ""
    while len(words) > 1:
        if words[0] in kinds or words[-1] in kinds:
            kind = kinds[words.pop(0 if words[0] in kinds else -1)]
        elif words[0] in titles.ARTICLES or words[0] in titles.SAINTS:
            del words[0]
        else:
            break
    return NameParts(letters, " ".join(words), (), kind, numbers)


def _person(words: list[str], marks: tuple[str, ...]) -> NameParts:
    letters, kind = "".join([*words, *marks]), ""
    if len(words) > 1 and words[-1] in titles.GENERATIONS:
        marks = (*marks, titles.GENERATIONS[words.pop()])
        while len(words) > 1 and words[-1] in titles.ARTICLES:
            words.pop()
    while len(words) > 1 and words[-1] in titles.AFTER_THE_NAME:
        kind = titles.SEXES.get(words.pop(), kind)
    own: list[str] = []
    for word in words[:-1]:
        if _is_title(word) and not (own and len(word) <= 2):  # After a given name, M. is another.
            kind = kind or titles.SEXES.get(word, "")
        elif word == "of" and own:  # Mary Queen of Scots has no surname.
            return NameParts(letters, " ".join([*own, word, words[-1]]), (), kind, marks)
        elif word not in titles.PARTICLES:
            own.append(word)
    core = words[-1] if words else ""
    if not (kind or own):  # 'The Queen' and 'des Königs' have a title for a name.
        forms = (core.removesuffix(ending) for ending in ("", "s", "es", "e", "n", "en"))
        kind = next(filter(None, map(titles.SEXES.get, forms)), "")
    return NameParts(letters, core, tuple(own), kind, marks)


def _is_title(word: str) -> bool:
    return word in titles.SEXES or word in titles.RANKS


def fullness(label: str, name: str) -> int:
    """Says how well a spelling would do as a heading: 0 for 'mein Bruder' and for a possessive, 1
    for a name, and 2 for a person's with a given name."""
    words, parts = _WORD.findall(name), name_parts(label, name)
    if _POSSESSIVE.search(name) or name == name.lower() != name.upper():
        return 0
    if label != "PER":
        return 1
    is_a_title = _is_title(parts.core) or (parts.kind and word_key(words[0]) == parts.core)
    if is_a_title or any(x.islower() and word_key(x) not in titles.PARTICLES for x in words):
        return 0
    return 2 if len(parts.given) in (1, 2) and len(parts.given[0]) > 2 else 1


def with_sex(parts: NameParts, sexes: Mapping[str, str]) -> NameParts:
    """Returns the parts of a person without a title, with the sex that the given name shows."""
    if parts.kind or not parts.given:
        return parts
    return parts._replace(kind=sexes.get(parts.given[0], ""))


def learn_sexes(people: Iterable[NameParts]) -> dict[str, str]:
    """Returns the sex of each given name that stands after a title of only one sex.

    A wife may go by her husband's given name, so her title shows nothing.
    """
    seen: dict[str, set[str]] = {}
    for parts in people:
        if parts.given and len(parts.given[0]) > 2 and parts.kind in ("man", "miss"):
            seen.setdefault(parts.given[0], set()).add("man" if parts.kind == "man" else "woman")
    return {given: sexes.pop() for given, sexes in seen.items() if len(sexes) == 1}


def exclude_each_other(one: NameParts, other: NameParts) -> bool:
    """Says whether they differ in sex or kind, in a number or generation, or in a given name."""
    kinds = {one.kind, other.kind} - {""}
    if len(kinds) == 2 and ("woman" not in kinds or "man" in kinds):
        return True
    return one.marks != other.marks or not _given_names_agree(one.given, other.given)


def _given_names_agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """The fewer must stand among the more in their order, whole or shortened."""
    fewer, more = sorted([one, other], key=len)
    rest = iter(more)
    return all(any(_same_given_name(given, x) for x in rest) for given in fewer)


def _same_given_name(one: str, other: str) -> bool:
    """'C.', 'Ch.', 'Chas.' and 'Wm.' may stand for one, but Jan is not Janneke, nor Paul Paula."""
    short, full = sorted([one, other], key=len)
    if short == full or sound(short) == sound(full):
        return True
    if len(short) > _LONGEST_SHORT_FORM or sound(short[0]) != sound(full[0]):
        return False
    if len(short) <= 2:
        return len(short) == 1 or full.startswith(short) or short[-1] == full[-1]
    contracted = full.startswith(short[:-1]) and short[-1] == full[-1]
    return (
        len(full) >= len(short) + 2 and (contracted or full.startswith(short)) and not _is_pet(full)
    )


def _is_pet(name: str) -> bool:
    """Such an ending makes another name of a short one, and often a woman's."""
    return name.endswith(("ke", "je", "ine", "ina", "ette", "etta"))


def surname_first(name: str) -> str:
    """Returns 'Kirk, Dr John' for 'Dr John Kirk'. A name that ends in no surname stays."""
    rest, _, last = name.rpartition(" ")
    parts = name_parts("PER", name)
    is_surname = last[:1].isupper() and _words(_POSSESSIVE.sub("", last))[-1:] == [parts.core]
    if not (rest and is_surname) or "," in name or parts.marks or len(parts.core) < 2:
        return name
    return f"{last}, {rest}"
