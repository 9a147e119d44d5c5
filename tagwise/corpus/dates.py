"""Reads a date as people and catalogues write it, as a range of years."""

import re
from functools import lru_cache
from typing import NamedTuple

from tagwise.corpus import calendars


class DateRange(NamedTuple):
    """When a document was written. A year BC is negative, and there is no year 0.

    `month` and `day` are those of the first year, and 0 where they are not known.
    """

    first_year: int
    last_year: int
    month: int = 0
    day: int = 0


_LONGEST = 200
_ISO_DAY = r"(-?\d{4})(?:-(0[1-9]|1[012])(?:-([0-3]\d)(?:T[\d:.+Z-]*)?)?)?[?~%]?"
_ISO = re.compile(rf"(?:\.\.)?/{_ISO_DAY}|{_ISO_DAY}(?:/(?:\.\.|{_ISO_DAY})?)?")
_PLAIN_ISO = re.compile(r"(?!0000)(\d{4})(?:-(0[1-9]|1[012])(?:-([0-3]\d))?)?")
_MONTHS = "Jan Feb Mar Apr May June July Aug Sept Oct Nov Dec".split()
_OTHER_EDTF = re.compile(r"-?\d[\dX]{2}X[\dX/?~%-]*|[\[{][\d.,-]*(?:,|\.\.)[\d.,-]*[\]}]")
_TIME = re.compile(r"T?\d\d?:\d\d[\d:.+Z]*")
_NUMBERED = re.compile(
    r"\b(?:no|nr|n°|number|box|folder|fol|inv|ms|pp?|page|vol|item|lot)\b\.?\s*\d+", re.IGNORECASE
)

_BC = r"""(?: B\.?\s?C\.?(?:\s?E\.?)? | v(?:\.|oo?r)?\s?(?:Chr(?:\.|istus)?|C\.?|u\.\s?Z\.?)
    | av(?:\.|ant)?\s?J\.?-?\s?C\.? | a\.\s?(?:de\s)?C\.? | f\.?\s?Kr\.? | p\.n\.e\.?
    | до\sн\.\s?э\.? | π\.Χ\.? )(?!\w)"""
_AD = r"(?: A\.?\s?D\.? | C\.?E\.? | n\.\s?Chr\.? | d\.\s?C\.? | ap(?:r\.|rès)\s?J\.?-?C\.? )(?!\w)"
_ANY_CASE = re.VERBOSE | re.IGNORECASE
_BEFORE_CHRIST = re.compile(rf"(?<![^\W\d]){_BC}", _ANY_CASE)
_YEARS_BC = re.compile(
    rf"(?<![\d.])(?:(\d{{3,4}}|^\d\d?)\s*[-–—/]\s*)?(\d{{1,4}})\s*{_BC} | ^{_BC}\s*(\d{{1,4}})",
    _ANY_CASE,
)
_YEAR_AD = re.compile(rf"\b{_AD}\s*(\d{{1,4}})(?!\d) | (?<!\d)(\d{{1,4}})\s*{_AD}", _ANY_CASE)
_ABOUT = r"[\[(]?\s*(?:(?:c|ca|circa|about|um|vers|rond|before|after|vor|nach|voor|na)\.?\s*)?"
_NEGATIVE = re.compile(rf"{_ABOUT}[-−](\d{{1,4}})(?:-\d\d){{0,2}}[?\])]*", re.IGNORECASE)
_CENTURY = re.compile(
    r"""(?<!\w)(?:(?P<from>\d\d?)[^\W\d]*\.?\s*[-–/]\s*)?(?P<to>\d\d?|[IVX]+)
    (?:st|nd|rd|th|ste|de|e|ème|er|º|°|\.)?[\s-]*
    (?:cent(?:ury|uries|\.)?|c\.|eeuw|Jh|Jahrh(?:undert)?|siècle|secolo)(?!\w)
    | \b(?:s\.|saec\.|sec\.|siglo|século)\s*(?P<after>[IVX]+)\b""",
    _ANY_CASE,
)
_VAGUE = re.compile(r"(?<!\d)(?:(1\d\d|20\d)(?:0'?s\b|[-?xu_](?![\w-]))|(1\d|20)[-?xu_]{2}(?!\w))")
_COMPACT = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(0\d|1[012])([0-3]\d)(?!\d)")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_SHORT_END = re.compile(r"\s*[-–/]\s*(\d\d?)(?![\d/.-])")
_EARLY = re.compile(
    rf"""{_ABOUT}(?P<alone>[1-9]\d\d)(?:\s*[-–/]\s*(?P<end>\d{{3}})|\.0)?[?~\])]*
    | (?P<iso>[1-9]\d\d)-[01]\d(?:-[0-3]\d)?
    | [0-3]?\d[./-]\s?[0-3]?\d[./-]\s?(?P<last>[1-9]\d\d)""",
    _ANY_CASE,
)
_EARLY_AFTER_MONTH = re.compile(r"(?<![\d-])([1-9]\d\d)\W*$")
_ROMAN_YEAR = re.compile(r"\bM(?=[MDCLXVI.\s]{2})[MDCLXVI.\s]*[MDCLXVI]\b")
_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")
_LATEST = 2099


@lru_cache(maxsize=4_096)
def read_date(written: str) -> DateRange | None:
    """Returns the range of '3 mei 1701', 'c.1701?', '1701/1710', '44 BC', '1251 AH' or 'MDCCI'.

    Of an open range it takes the known end. Two digits alone name no century, so they are no date.
    """
    text = written.strip()
    if not text or len(text) > _LONGEST:
        return None
    if iso := _ISO.fullmatch(text):
        return _from_iso(iso)
    text = _NUMBERED.sub(" ", _TIME.sub(" ", text)).strip()
    for read in (_from_edtf, _century, _before_christ, _other_calendar, _vague, _common_era):
        if date := read(text):
            return date
    return None


def year_title(year: int) -> str:
    """Returns '1701' or '44 BC'."""
    return f"{-year} BC" if year < 0 else str(year)


def years_title(first: int, last: int) -> str:
    """Returns '1701', '1700–1709', '50–41 BC' or '44 BC–AD 14'."""
    if first == last:
        return year_title(first)
    if last < 0:
        return f"{-first}–{-last} BC"
    return f"{year_title(first)}–{'AD ' if first < 0 else ''}{last}"


def date_title(written: str) -> str:
    """Returns an ISO date or range for readers, as in '28 Jan – 20 Feb 1791'. Any other stays."""
    ends = [_PLAIN_ISO.fullmatch(end) for end in written.split("/")]
    if len(ends) > 2 or not all(ends):
        return written
    days = [tuple(map(int, end.groups("0"))) for end in ends if end]
    first, last = days[0], days[-1]
    if (first[1:], last[1:]) == ((1, 1), (12, 31)) or not (first[1] or last[1]):
        return years_title(first[0], last[0])
    start, end = (
        [*([str(day)] if day else []), *([_MONTHS[month - 1]] if month else []), str(year)]
        for year, month, day in (first, last)
    )
    if first == last:
        return " ".join(end)
    shares_the_year = first[0] == last[0] and first[1] and last[1]
    return " ".join([*(start[:-1] if shares_the_year else start), "–", *end])


def _from_iso(match: re.Match[str]) -> DateRange | None:
    """A negative year is taken as TEI and historians mean it: -0044 is 44 BC."""
    groups = match.groups("0")
    ends = [tuple(map(int, groups[n : n + 3])) for n in (0, 3, 6) if int(groups[n])]
    if not ends or ends[0][0] > _LATEST:
        return _other_calendar(match[0])
    if len(ends) == 2 and calendars.is_hijri_of(*sorted(end[0] for end in ends)):
        ends = [max(ends)]
    (year, month, day), last = min(ends), max(ends)[0]
    return DateRange(year, min(last, _LATEST), month, day)


def _from_edtf(text: str) -> DateRange | None:
    """Unspecified digits, as in 185X, and sets of dates."""
    if not _OTHER_EDTF.fullmatch(text):
        return None
    from edtf import EDTFParseException, parse_edtf

    try:
        parsed = parse_edtf(text)
    except EDTFParseException:
        return None
    ends = (parsed.lower_strict(), parsed.upper_strict())
    years = [end.tm_year or 1 for end in ends if isinstance(end, tuple) and hasattr(end, "tm_year")]
    return (
        DateRange(min(years), min(max(years), _LATEST)) if years and min(years) <= _LATEST else None
    )


def _century(text: str) -> DateRange | None:
    match = _CENTURY.search(text)
    if not match or _YEAR.search(text):
        return None
    last = calendars.number(match["to"] or match["after"])
    first = int(match["from"] or last)
    if not (first and last):
        return None
    if _BEFORE_CHRIST.search(text):
        return DateRange(-100 * max(first, last), 99 - 100 * min(first, last))
    if not first <= last <= 21:
        return None
    return DateRange(max(1, 100 * (first - 1)), 100 * last - 1)


def _before_christ(text: str) -> DateRange | None:
    if negative := _NEGATIVE.fullmatch(text):
        return DateRange(-year, -year) if (year := int(negative[1])) else None
    years = [-int(n) for match in _YEARS_BC.finditer(text) for n in match.groups() if n and int(n)]
    if not years:
        return None
    return DateRange(min(years), max(*years, *_years_ad(text), min(years)), *_month_and_day(text))


def _years_ad(text: str) -> list[int]:
    stated = (int(match[1] or match[2]) for match in _YEAR_AD.finditer(text))
    return [year for year in stated if 0 < year <= _LATEST]


def _other_calendar(text: str) -> DateRange | None:
    """A year of the common era beside the other one, as in '1250 H./1834', goes first."""
    if not (converted := calendars.converted(text)):
        return None
    first, last = converted
    for year in map(int, _YEAR.findall(text)):
        if first[0] - 1 <= year <= last[0] + 1:
            return DateRange(year, year, *(first[1:] if year == first[0] else ()))
    return DateRange(first[0], last[0], *first[1:])


def _vague(text: str) -> DateRange | None:
    """'1850s', '185-?' and '18--'."""
    if not (match := _VAGUE.search(text)) or _YEAR.search(text[: match.start()]):
        return None
    length = 10 if match[1] else 100
    first = int(match[1] or match[2]) * length
    return DateRange(first, first + length - 1)


def _common_era(text: str) -> DateRange | None:
    if compact := _COMPACT.search(text):
        year, month, day = map(int, compact.groups())
        return DateRange(year, year, month, day)
    years = _full_years(text) or _years_ad(text) or _early_years(text) or _roman_years(text)
    if not years:
        return None
    if len(years) > 1 and calendars.is_hijri_of(*sorted(years[:2])):
        years = [max(years[:2])]
    return DateRange(years[0], max(years), *_month_and_day(text))


def _full_years(text: str) -> list[int]:
    """With the end of a range or of a double year, as in 1701–10 and 1701/2."""
    years = []
    for match in _YEAR.finditer(text):
        year = int(match[0])
        if 0 < year <= _LATEST:
            years.append(year)
            if end := _SHORT_END.match(text, match.end()):
                size = 10 ** len(end[1])
                years.append(max(year, year // size * size + int(end[1])))
    return years


def _early_years(text: str) -> list[int]:
    """Three digits are a year where they stand alone, or in the place of a year."""
    if match := _EARLY.fullmatch(text):
        return [int(year) for year in match.groups() if year]
    last = _EARLY_AFTER_MONTH.search(text)
    return [int(last[1])] if last and calendars.month_named(text) else []


def _roman_years(text: str) -> list[int]:
    years = (calendars.number(match[0]) for match in _ROMAN_YEAR.finditer(text))
    return [year for year in years if 1000 <= year <= _LATEST]


def _month_and_day(text: str) -> tuple[int, int]:
    """They only order the documents of a year, so 03/05 is taken as 3 May without asking."""
    numbers = [int(number) for number in _NUMBER.findall(text)]
    if month := calendars.month_named(text):
        day = next(iter(numbers), 0)
    elif len(numbers) < 2:
        return 0, 0
    elif re.match(r"\W*\d{3}", text) or numbers[1] > 12:
        month, day = numbers[:2]
    else:
        day, month = numbers[:2]
    return (month, day) if month <= 12 and day <= 31 else (0, 0)
