"""The language of a study's texts, which decides the default models."""

from collections import Counter

import regex

from ner_runners import taggers
from ner_runners.base import Settings
from ner_runners.local.sources import language_code
from tagwise.corpus.languages import LANGUAGES
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import covered_by_all
from tagwise.query.versions import revisions
from tagwise.store.study import Study
from tagwise.wording import listed

_COMMON_WORDS = {
    "en": "the of and was with his her he she from which at to",
    "nl": "het van een werd hij zij zijn te met op voor dat naar de en tot uit door bij",
    "de": "der die und das wurde von mit er sie im ein nach war",
    "fr": "le les et du est dans il elle une à pour qui fut de en la des",
    "es": "el los y fue por las su como con del una nació de en la",
    "it": "di che della per fu nel gli è dal con nato una",
    "pt": "o os em foi do da um uma não com ao no de",
    "la": "et est ad cum qui quod quae non ut ab sunt anno eius atque",
    "sv": "och att i är av för som på han hon till från inte ett",
    "da": "og at i er af for som på han hun til blev ikke efter havde",
    "nb": "og å i er av for som på han hun til ble ikke etter hadde",
    "fi": "ja oli hän on että vuonna sekä joka myös ei hänen mutta",
    "pl": "w się z na nie że był była roku przez jest oraz",
    "ca": "els amb va és les per dels que fou seva però",
    "ro": "și în cu pe fost din care să lui este",
    "hu": "az és hogy nem volt egy meg már pedig csak",
    "hr": "je u se na su od za koji godine bio kao",
    "sl": "je v se na so ki za leta bil tudi kot",
    "lt": "ir buvo kad su į iš yra jis metais bei",
    "lv": "un ir bija ar uz no par viņš gadā kas",
    "tr": "ve bir bu ile için olarak yılında sonra olan",
    "af": "nie hy sy vir 'n deur gebore",
    "vi": "và của là được trong có năm người một",
    "ru": "и в не на что он с был из году его как",
    "uk": "і в не на що він з був та року його як",
    "bg": "и в не на че той е от се за през са",
    "ar": "في من على إلى أن عن التي الذي كان",
    "fa": "در به از که را این است با بود",
    "ur": "کے میں کی ہے اور سے کا نے تھا",
}
_OWN_SCRIPTS = {
    "ja": "Hiragana",
    "zh": "Han",
    "ko": "Hangul",
    "th": "Thai",
    "el": "Greek",
    "he": "Hebrew",
    "hy": "Armenian",
    "hi": "Devanagari",
}
"""Japanese comes first, since it is written with Han too."""


def language(study: Study) -> str:
    """Returns the setting `language`, or else a guess, or else English."""
    chosen = study.settings.language
    if chosen and chosen in LANGUAGES:
        return chosen
    return guessed_language(study) or "en"


def guessed_language(study: Study) -> str | None:
    """Returns the language that a few of the texts seem to be in, if they give any sign."""

    def guess() -> str | None:
        ids = covered_by_all(study, [])
        sample = study.documents(ids[:: -(-len(ids) // 20) or 1])
        return guess_language(" ".join(document.text[:2000] for document in sample))

    return get_or_compute("language", revisions(study), guess)


def guess_language(text: str) -> str | None:
    """Returns a language's code, going by the text's script or its commonest words."""
    for code, script in _OWN_SCRIPTS.items():
        if len(regex.findall(rf"\p{{{script}}}", text)) > len(text) / (10 if code == "ja" else 3):
            return code
    words = Counter(text.lower().split())

    def evidence(code: str) -> int:
        """Without the commonest word, since one word alone may be another language's too."""
        counts = [words[word] for word in _COMMON_WORDS[code].split()]
        return sum(counts) - max(counts)

    best = max(_COMMON_WORDS, key=evidence)
    return best if evidence(best) else None


def suits(settings: Settings, code: str) -> bool:
    """Returns False if the model is known to be for other languages than this one."""
    known = taggers()[settings.tagger].trained_on(settings)
    return not known or language_code(code) in known


def language_warning(study: Study, settings: Settings) -> str | None:
    """Returns a sentence if the model is not for the chosen language, or not for the texts'."""
    guess = guessed_language(study)
    if not suits(settings, settings.language):
        texts = _name(settings.language)
    elif guess and not suits(settings, guess):
        texts = f"{_name(guess)}, which these texts seem to be in"
    else:
        return None
    known = list(taggers()[settings.tagger].trained_on(settings))
    trained = f"{len(known)} languages" if len(known) > 3 else listed(map(_name, known))
    return f"This model was trained on {trained}, not on {texts}. Expect many mistakes."


def _name(code: str) -> str:
    return "this language" if code == "xx" else LANGUAGES.get(language_code(code), code)
