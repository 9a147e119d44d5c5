"""Languages: one code for the many ways to state one, and a name to show for it."""

import re
import unicodedata
from functools import cache, lru_cache

OTHER = "xx"
"""A language that the user does not name. Only multilingual models read it."""

LANGUAGES = dict(
    pair.split(":")
    for pair in """af:Afrikaans ar:Arabic hy:Armenian bg:Bulgarian ca:Catalan zh:Chinese hr:Croatian
    da:Danish nl:Dutch en:English fi:Finnish fr:French de:German el:Greek he:Hebrew hi:Hindi
    hu:Hungarian it:Italian ja:Japanese ko:Korean la:Latin lv:Latvian lt:Lithuanian nb:Norwegian
    fa:Persian pl:Polish pt:Portuguese ro:Romanian ru:Russian sl:Slovenian es:Spanish sv:Swedish
    th:Thai tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese xx:Other""".split()
)
"""The names, by code, of those to choose from. A document may be in any other."""

_CATALOGUE_LANGUAGES = "en nl de fr es it pt la da sv nb fi pl cs hu ru el tr ar he zh ja".split()
"""In these we know the name of every language. In any other, only its own."""
_NO_LANGUAGE = {"und", "mul", "mis", "zxx", "root", "nan", "na", "nil", "unk"}
"""The codes for none or several, and what spreadsheets hold for an empty cell."""
_MODELS_CODES = {"no": "nb"}


@lru_cache(maxsize=4096)
def language_code(stated: str) -> str | None:
    """Returns 'de' for 'ger', 'deu', 'de-DE', 'German' and 'Deutsch', in any case.

    The code has two letters where ISO 639 has such a one, and else three. Of several languages,
    as in 'Dutch; French', the first counts. None for what is no language.
    """
    whole = _folded(stated)
    if whole in (OTHER, LANGUAGES[OTHER].lower()):
        return OTHER
    first = re.split(r"\s*[,;/|(+&]|\s(?:and|en|und|et)\s", whole)[0]
    if len(codes := first.split()) > 1 and all(len(c) < 4 and _is_common(c) for c in codes):
        first = codes[0]
    tag = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8})*", first)
    if not first or whole == "n/a":
        return None
    if whole in _BY_NAME:
        return _BY_NAME[whole]
    code = _from_code(tag[1]) if tag else None
    code = code or _from_name(whole) or _from_name(first)
    return None if code is None or code in _NO_LANGUAGE else _MODELS_CODES.get(code, code)


@lru_cache(maxsize=4096)
def language_name(code: str) -> str:
    """Returns the language's name in English, or the code itself if it has none."""
    if code in LANGUAGES:
        return LANGUAGES[code]
    return _names_in("en").get(code) or _iso_names().get(code, code)


def _folded(name: str) -> str:
    """Without case, accents and doubled spaces."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


_BY_NAME = {_folded(name): code for code, name in LANGUAGES.items()}
_BY_NAME |= {"lateinisch": "la", "farsi": "fa"}


def _is_common(code: str) -> bool:
    return _from_code(code) in LANGUAGES


def _from_code(code: str) -> str | None:
    from babel.core import get_global

    if code in LANGUAGES or code in _NO_LANGUAGE:
        return code
    code = get_global("language_aliases").get(code, code).partition("_")[0]
    return code if code in _names_in("en") or code in _iso_names() else None


def _from_name(name: str) -> str | None:
    return _catalogue_names().get(name) or _rare_names().get(name)


def _names_in(locale: str) -> dict[str, str]:
    """Returns the names of languages by their code, as this locale has them."""
    from babel import Locale, localedata

    return dict(Locale(locale).languages) if localedata.exists(locale) else {}


@cache
def _catalogue_names() -> dict[str, str]:
    """Where two languages share a name, English wins."""
    return {
        _folded(name): code.partition("_")[0]
        for locale in reversed(_CATALOGUE_LANGUAGES)
        for code, name in _names_in(locale).items()
    }


@cache
def _rare_names() -> dict[str, str]:
    """The languages' own names, and the English names of those of the past."""
    from iso639 import ALL_LANGUAGES

    past = {
        _folded(language.name.partition(" (")[0]): language.part1 or language.part3
        for language in ALL_LANGUAGES
        if language.type in ("H", "A") and language.status == "A"
    }
    own = {_folded(name): code for code in LANGUAGES if (name := _names_in(code).get(code))}
    return past | own


@cache
def _iso_names() -> dict[str, str]:
    from iso639 import ALL_LANGUAGES

    return {language.part3: language.name.partition(" (")[0] for language in ALL_LANGUAGES}
