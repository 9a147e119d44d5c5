"""The names of months, and dates in the Islamic, Hebrew and French Republican calendars."""

import re
from collections.abc import Sequence
from functools import cache

from anyascii import anyascii

Day = tuple[int, int, int]
"""A year, month and day in the common era."""

_ROMAN = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_LOCALES = "en nl de fr es it pt la da sv nb ca ro hu ru uk el tr pl cs fi".split()
_OLD_MONTHS = {"7bre": 9, "8bre": 10, "9bre": 11, "xbre": 12, "jan": 1, "iun": 6, "iul": 7}

_HIJRI_MONTHS = (
    *("muharr?am", "safar", r"rabi\W*(?:[aeu]l\W*)?(?:awwal|i\b|1\b)", r"rabi\b"),
    *(r"[jc]umad[aeh]*\W*(?:[aeu]l\W*)?(?:awwal|ula|i\b|1\b)", "[jc]umad", "rajab|receb"),
    *(
        r"sha\W?ban",
        "rama[dz]h?an",
        "shaww?al",
        r"[dz]h?[ui]\W*(?:a?l\W*)?[qk]",
        r"[dz]h?[ui]\W*(?:a?l\W*)?hi",
    ),
)
_HIJRI_YEAR = re.compile(
    r"""(?<!\d)(\d{1,4})\s*(?:A\.?\s?H\.?|(?:d\.\s?)?H\.?|hijri|de\sl.hégire|هـ?|ق)(?![^\W\d])
    | \bA\.?\s?H\.?\s*(\d{1,4})(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_HEBREW_YEAR = re.compile(r"(?<!\d)(?:4[89]|5[0-7])\d\d(?!\d)")
_HEBREW_MONTHS = (
    *("niss?an", "iy+ar", "sivan", "tamm?uz", r"a[vb]\b", "elul", "tishre?i", "(?:mar)?c?heshvan"),
    *("kisle[vw]", "te[vb]et", "she?[vb]at", "adar"),
)
_REPUBLICAN_MONTHS = """vendemiaire brumaire frimaire nivose pluviose ventose germinal floreal
    prairial messidor thermidor fructidor""".split()
_REPUBLICAN_YEAR = re.compile(r"\ban\s+([ivx]+|\d\d?)\b")
_LAST_REPUBLICAN_YEAR = 14


def number(written: str) -> int:
    """Returns the value of digits or of a Roman numeral."""
    if written.isdecimal():
        return int(written)
    values = [_ROMAN[letter] for letter in written.upper() if letter in _ROMAN]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < after else value for value, after in pairs)


def month_named(text: str) -> int:
    """Returns the first month that the text names, whole or cut short, or else 0."""
    words = re.findall(r"[789]bre|[a-z]{3,}", anyascii(text).lower())
    return next(filter(None, map(_months().get, words)), 0)


def is_hijri_of(hijri: int, year: int) -> bool:
    """Says whether two years are one, in the Islamic and the common era."""
    return hijri > 0 and abs(hijri * 0.970224 + 621.57 - year) < 1.5


def converted(text: str) -> tuple[Day, Day] | None:
    """Returns the first and last day that a date may mean, if it is in one of these calendars."""
    plain = anyascii(text).lower()
    try:
        return _from_hijri(text, plain) or _from_hebrew(plain) or _from_republican(plain)
    except ValueError:  # No such day.
        return None


def _from_hijri(text: str, plain: str) -> tuple[Day, Day] | None:
    month, day = _month_and_day(plain, _HIJRI_MONTHS)
    stated = _HIJRI_YEAR.search(text) or (month and re.search(r"(?<!\d)(\d{3,4})(?!\d)", plain))
    if not stated or not 0 < (year := int(stated[stated.lastindex or 0])) < 1500:
        return None
    if year < 100 and not re.search(r"(?i)A\.?\s?H", stated[0]):  # An hour, as in '10 h'.
        return None
    from convertdate import islamic

    first = islamic.to_gregorian(year, month or 1, day or 1)
    return first, islamic.to_gregorian(year, month or 12, day or 29)


def _from_hebrew(plain: str) -> tuple[Day, Day] | None:
    month, day = _month_and_day(plain, _HEBREW_MONTHS)
    stated = _HEBREW_YEAR.search(plain)
    if not stated or not (month or re.search(r"\ba\.?\s?m\b", plain)):
        return None
    from convertdate import hebrew

    first = hebrew.to_gregorian(int(stated[0]), month or hebrew.TISHRI, day or 1)
    return first, hebrew.to_gregorian(int(stated[0]), month or hebrew.ELUL, day or 29)


def _from_republican(plain: str) -> tuple[Day, Day] | None:
    month, day = _month_and_day(plain, _REPUBLICAN_MONTHS)
    stated = _REPUBLICAN_YEAR.search(plain)
    if not stated or not 0 < (year := number(stated[1])) <= _LAST_REPUBLICAN_YEAR:
        return None
    from convertdate import french_republican

    first = french_republican.to_gregorian(year, month or 1, day or 1)
    return first, french_republican.to_gregorian(year, month or 12, day or 30)


def _month_and_day(plain: str, months: Sequence[str]) -> tuple[int, int]:
    """Returns the month that is named and the day before it, with 0 for what is not there."""
    for month, name in enumerate(months, 1):
        if match := re.search(rf"(?:(?<!\d)(\d\d?)[a-z]{{0,2}}\W+)?\b(?:{name})", plain):
            return month, int(match[1] or 0)
    return 0, 0


@cache
def _months() -> dict[str, int]:
    """Each name and each beginning of one. Where languages differ, the earlier in the list wins."""
    from babel import localedata
    from babel.dates import get_month_names

    months = dict(_OLD_MONTHS)
    for locale in filter(localedata.exists, _LOCALES):
        for context in ("format", "stand-alone"):
            for month, name in get_month_names("wide", context, locale).items():
                word = re.findall(r"[a-z]+", anyascii(name).lower())[-1:]
                for length in range(3, len("".join(word)) + 1):
                    months.setdefault(word[0][:length], month)
    return months
