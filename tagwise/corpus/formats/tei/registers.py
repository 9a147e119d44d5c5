"""Who is who in an edition: its lists of people, places and bodies, and names with several refs."""

from collections.abc import Iterator
from contextlib import suppress

from tagwise.corpus.coordinates import Point, read_point
from tagwise.corpus.formats.kit.safe_xml import XML, Element, descendants, local, text_of
from tagwise.corpus.formats.tei.inline_names import NAMES, PLACES
from tagwise.corpus.formats.tei.walk import words_of
from tagwise.corpus.name_list import KnownName

_KINDS = {
    "person": ("PER", ("persName", "name")),
    "personGrp": ("PER", ("persName", "name")),
    "place": ("LOC", ("placeName", *PLACES, "name")),
    "org": ("ORG", ("orgName", "name")),
}
"""Each record's label, and the elements that name it."""
_LISTS = ("listPerson", "listPlace", "listOrg")
_MAIN = ("main", "reg", "pref", "preferred", "standard")
_AUTHORITIES = ("viaf", "gnd", "geonames")


def records_in(root: Element) -> Iterator[KnownName]:
    """Yields each record. Its main identifier is what a @ref has for it, such as '#p12'."""
    for record in descendants(root, *_KINDS):
        label, naming = _KINDS[local(record)]
        names = [child for child in record if local(child) in naming]
        names.sort(key=lambda name: name.get("type") not in _MAIN)
        name, *variants = dict.fromkeys(filter(None, map(words_of, names))) or [""]
        known = KnownName(name, label, variants=tuple(variants), coordinates=_point(record))
        yield known.with_identifiers(_identifiers(record, names))


def same_addresses(root: Element) -> Iterator[tuple[str, ...]]:
    """Yields the addresses of each name that has several authorities in its @ref.

    Several local ones, as in 'the brothers', are several people.
    """
    for name in descendants(root, *NAMES, *PLACES):
        addresses = tuple(name.get("ref", "").split())
        hosts = {address.partition("//")[2].partition("/")[0] for address in addresses}
        if 1 < len(addresses) == len(hosts):
            yield addresses


def correspondents_in(root: Element) -> Iterator[KnownName]:
    """Yields the senders and recipients that have a @ref. A header gives their names in full."""
    for action in descendants(root, "correspAction"):
        for name in action.iterfind("{*}persName[@ref]"):
            yield KnownName(words_of(name), "PER").with_identifiers(name.get("ref", "").split())


def is_register(root: Element) -> bool:
    """Says whether the file is a list of named records, with no running text beside it."""
    if not any(record.name and record.identifier for record in records_in(root)):
        return False
    prose = (e for body in descendants(root, "body") for e in descendants(body, "p", "ab", "l"))
    lists = [f"{{*}}{name}" for name in _LISTS]
    return not any(text_of(e) and next(e.iterancestors(*lists), None) is None for e in prose)


def _identifiers(record: Element, names: list[Element]) -> Iterator[str]:
    if id_ := record.get(f"{XML}id") or record.get("id"):
        yield f"#{id_}"
    for number in record.iterfind("{*}idno"):
        authority, value = (
            (number.get("subtype") or number.get("type", "")).lower(),
            text_of(number),
        )
        if value:
            yield (
                f"{authority}:{value}"
                if authority in _AUTHORITIES and value[0].isdigit()
                else value
            )
    stated = (record.get("sameAs"), record.get("corresp"), *(name.get("ref") for name in names))
    yield from (address for refs in stated for address in (refs or "").split() if ":" in address)


def _point(record: Element) -> Point | None:
    """A person's birthplace has coordinates too, but not in the person's own `location`."""
    for geo in record.iterfind("{*}location/{*}geo"):
        with suppress(ValueError):
            return read_point(text_of(geo))
    return None
