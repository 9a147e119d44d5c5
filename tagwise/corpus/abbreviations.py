"""Which words take a full stop that ends no sentence, in the languages that Tagwise tags.

A text's language is not asked, so a word is listed only if it seldom ends a sentence in any of
them. That leaves out Jan, Sam, Will, Ben, Fred and Max, which are whole names too.
"""

import unicodedata
from enum import Enum, auto
from functools import lru_cache

import regex

from tagwise.corpus.old_letters import modern_letters


class Abbreviation(Enum):
    """How far a word's full stop can also be the end of a sentence."""

    LEADING = auto()
    """It stands before what it belongs to, as a title does, and so ends no sentence."""
    FREE = auto()
    """An initial, a shortened name or the like, which may also be a sentence's last word."""


def _words(*by_language: str) -> frozenset[str]:
    return frozenset(word for words in by_language for word in words.split())


_LEADING = _words(
    "mr mrs ms dr drs prof st ste ca cf vol no nr pp ed vs gen col capt lt maj sgt rev hon gov",
    "pres mt ft messrs revd honble lieut genl cpt cmdr comdr adm supt insp govr viz",
    "jhr jkvr ds ir ing mej mevr dhr geb gest overl ged begr wed blz vgl bijv juffr kapt luit",
    "hr fr frl bzw hl frhr freih hrn hrsg geh kgl königl kaiserl herzogl fürstl sog verh verw",
    "mme mlle mgr mmes mlles monsr",
    "sra srta sres dña excmo excma ilmo ilma exmo exma gral pbro",
    "sigg dott avv cav gio",
    "hab inż płk ks św ul",
    "св кн гр ген проф акад тов гг ул оз пос дер преп еп архиеп митр полк кап",
    "αγ κκ καθ στρ βλ πρβλ",
    "डॉ प्रो पं स्व श्री",
)
_FREE = _words("jr sr zn dl esq esqr junr senr knt bros theol jur dra doç")
_FREE_WITH_A_CAPITAL = _words(
    # Given names as English, Dutch, German, French, Latin and Iberian records shorten them.
    """Abm Abr Abrm Alexr Andr Andw Archd Arth Barth Benj Benjn Cath Chas Christr Danl Edm Edw Edwd
    Eliz Elizth Fras Fredk Fredr Geo Gilb Hy Jas Jer Jno Jona Jonn Jos Lawr Margt Matth
    Michl Nath Nathl Nich Nichs Patk Reg Ric Richd Robt Saml Steph Tho Thos Willm Zach""",
    "Adr Ant Corn Hendr Herm Jac Joh Nic Nicol Wilh",
    "Aug Bernh Eberh Ferd Friedr Gottfr Gottl Heinr Joach Leop Ludw Rud Seb Sigism Theod",
    "Bapt Franç Guill Jacq Guil Gul Henr Ioh Ioan Ioann Iac Tib",
    "Fco Giov Gius Batt",
    "Ив Вас Ник Мих Дм Вл Ал Ιω Γεωρ Κων Δημ Νικ",
    # Ranks and offices that are ordinary words without their capital.
    "Ald Brig Card Coll Corp Ens Pte Sen Rep Sec Secy Ven Visc Wid Co Inc Ltd Cie Gebr Comp Mag",
    "Mons Sig Sta Sto",
)

_INITIAL = regex.compile(r"[\p{LC}\p{Arabic}\p{Hebrew}]\p{M}*|\p{Devanagari}[ीे]|ए\p{Devanagari}|आर")
_CONTRACTED = regex.compile(
    r"""(?x) [B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,4}      # no vowel: Wm, Chr, Jzn
    | \p{Lu}\p{Ll}+(?:(?<![aouáéó])sz|szn|[sz]dr)           # Dutch patronymics: Jansz, Claesdr
    """
)
_RAISED_ENDING = regex.compile(r"\p{L}+[ªº\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1dbf\u207f]")
_HINDI_WORDS = frozenset("थे थी की दी ली ही भी से ने के दे ले एक".split())


@lru_cache(100_000)
def abbreviation(word: str) -> Abbreviation | None:
    """Returns the kind of abbreviation that a word before a full stop is, or None for a word."""
    letters = unicodedata.normalize("NFC", modern_letters(word))
    if letters.lower() in _LEADING:
        return Abbreviation.LEADING
    is_free = (
        letters.lower() in _FREE
        or (letters[:1].isupper() and letters.capitalize() in _FREE_WITH_A_CAPITAL)
        or (_INITIAL.fullmatch(letters) and letters not in _HINDI_WORDS)
        or _CONTRACTED.fullmatch(letters)
        or _RAISED_ENDING.fullmatch(word)
    )
    return Abbreviation.FREE if is_free else None
