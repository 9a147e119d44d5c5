"""Finds when the source of a TEI file was written, and never when the file was."""

import re
from collections.abc import Iterable, Iterator

from tagwise.corpus.formats.kit.safe_xml import Element, descendants, local, text_of
from tagwise.corpus.formats.tei.walk import words_of

DATES = ("date", "origDate", "docDate", "dateRange")

_REFERENCES = ("bibl", "biblStruct", "biblFull", "msDesc")
_ABOUT_OTHER_THINGS = frozenset(
    """acquisition provenance additional physDesc msIdentifier person personGrp org place event
    author editor persName respStmt note notesStmt relatedItem series seriesStmt availability
    editionStmt revisionDesc encodingDesc equipment""".split()
)
"""A date in these is that of a life, a binding, a purchase, another book or the encoding."""
_DIGITAL_TYPE = re.compile(
    r"digit|electronic|online|web|e-?book|e-?text|access|retriev|download|encod|scan", re.I
)
_DIGITAL_WORDS = re.compile(
    r"https?:|www\.|digit[ai]|[eé]le[ck]troni|online|e-?book|e-?text|cd-rom|gutenberg", re.I
)
_FIRST_DIGITAL_YEAR = 1990
_OF_WRITING = re.compile(r"compos|writ|creat|orig|sent|first", re.IGNORECASE)
_HIJRI = re.compile(r"hi[jǧ]r|hegir|islam", re.IGNORECASE)
_COUNTS_AS_WE_DO = re.compile(r"julian|gregor|old.?style|^$", re.IGNORECASE)
_NAMES_A_YEAR = re.compile(r"\d{3}|\bM[MDCLXVI. ]{2}|\b(?:B\.? ?C|A\.? ?D|A\.? ?H)\b")


def written(date: Element) -> str:
    """Returns the date as `1851-03-04`, `1791-03/1791-05`, `../1791`, `1791/..`, or in its words.

    A value in the Hijri calendar becomes `1251 AH`. Of any other calendar the words are taken.
    """
    for suffix in ("", "-iso"):
        if value := _stated(date, suffix):
            return value
    calendar = date.get("datingMethod") or date.get("calendar") or ""
    if value := _stated(date, "-custom"):
        if _HIJRI.search(calendar):
            return re.sub(r"0*(\d+)[^/]*", r"\1 AH", value)
        if _COUNTS_AS_WE_DO.search(calendar):
            return value
    return re.sub(r"(?<=[\d\]])[.,;: ]+$", "", words_of(date))


def best(dates: Iterable[Element]) -> Element | None:
    """Returns the first that names a year, or else the first that says anything."""
    vague = None
    for date in dates:
        if names_a_year(date):
            return date
        if vague is None and written(date):
            vague = date
    return vague


def names_a_year(date: Element) -> bool:
    return bool(_NAMES_A_YEAR.search(written(date)))


def dates_of_writing(header: Element) -> Iterator[Element]:
    """Yields the header's dates for the manuscript or the work, the most telling first."""
    yield from _of_the_source(header, descendants(header, "origDate"))
    for name in ("origin", "creation"):
        for place in descendants(header, name):
            bare = [place] if not len(place) and _NAMES_A_YEAR.search(text_of(place)) else []
            yield from _of_the_source(header, [*descendants(place, *DATES), *bare])
    described = (date for date in _described(header) if not is_of_printing(date))
    yield from sorted(described, key=lambda date: not _is_of_writing(date))
    yield from header.iterfind("{*}profileDesc/{*}settingDesc/{*}setting/{*}date")


def dates_of_printing(header: Element) -> list[Element]:
    """Returns the dates of the printed sources, that of the first edition first."""
    printed = filter(is_of_printing, _described(header))
    return sorted(printed, key=lambda date: not _is_of_writing(date))


def is_of_printing(date: Element) -> bool:
    parent = date.getparent()
    if parent is None or _OF_WRITING.search(date.get("type", "")):
        return False
    names = {local(parent), *map(local, parent)}
    return bool(names & {"imprint", "publicationStmt", "publisher", "pubPlace", "docImprint"})


def in_dateline(dateline: Element) -> list[Element]:
    """Returns its dates outside notes. One that marks none stands for its date, if it has one."""
    dates = [d for d in descendants(dateline, *DATES) if not _lies_in(d, "note", dateline)]
    return dates or ([dateline] if local(dateline) == "dateline" and names_a_year(dateline) else [])


def _stated(date: Element, suffix: str) -> str:
    """A value without a year, such as `--03-04`, is passed over."""

    def value(*names: str) -> str:
        stated = (date.get(name + suffix, "").strip() for name in names)
        return next((text for text in stated if re.match(r"[-+]?(?!0000)\d+(?![\d:])", text)), "")

    first, last = value("from", "notBefore"), value("to", "notAfter")
    if exact := value("when", "value"):
        return exact
    return first if first == last else f"{first or '..'}/{last or '..'}"


def _described(header: Element) -> Iterator[Element]:
    for description in header.iterfind("{*}fileDesc/{*}sourceDesc"):
        yield from _of_the_source(header, descendants(description, *DATES))


def _of_the_source(header: Element, dates: Iterable[Element]) -> Iterator[Element]:
    file_years = None
    for date in dates:
        around = list(date.iterancestors())
        if _ABOUT_OTHER_THINGS.intersection(map(local, around)):
            continue
        reference = next((e for e in around if local(e) in _REFERENCES), None)
        if _DIGITAL_TYPE.search(date.get("type", "")) or _is_digital(reference):
            continue
        recent = {year for year in _years(date) if year >= _FIRST_DIGITAL_YEAR}
        if recent and not any(local(e) in ("recording", "msDesc") for e in around):
            file_years = _years_of_the_file(header) if file_years is None else file_years
            if recent & file_years or _sounds_digital(
                around[0] if reference is None else reference
            ):
                continue
        yield date


def _is_digital(reference: Element | None) -> bool:
    """A full description with a source of its own is that of an earlier electronic file."""
    if reference is None:
        return False
    typed = _DIGITAL_TYPE.search(f"{reference.get('type', '')} {reference.get('subtype', '')}")
    return bool(typed) or reference.find("{*}sourceDesc") is not None


def _sounds_digital(element: Element) -> bool:
    targets = (link.get("target", "") for link in descendants(element, "ref", "ptr"))
    return bool(_DIGITAL_WORDS.search(" ".join([text_of(element), *targets])))


def _years_of_the_file(header: Element) -> set[int]:
    places = ("{*}fileDesc/{*}publicationStmt", "{*}fileDesc/{*}editionStmt", "{*}revisionDesc")
    parts = (part for place in places for part in header.iterfind(place))
    dates = (date for part in parts for date in descendants(part, "date", "change"))
    return {year for date in dates for year in _years(date)}


def _years(date: Element) -> Iterator[int]:
    return map(int, re.findall(r"(?<![\d-])\d{4}(?!\d)", written(date)))


def _is_of_writing(date: Element) -> bool:
    reference = next((e for e in date.iterancestors() if local(e) in _REFERENCES), date)
    return bool(_OF_WRITING.search(date.get("type", "")) or "first" in reference.get("type", ""))


def _lies_in(element: Element, name: str, limit: Element) -> bool:
    while element is not limit and (parent := element.getparent()) is not None:
        if local(element := parent) == name:
            return True
    return False
