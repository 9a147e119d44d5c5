"""What is particular to lists of places: GeoNames, and the World Historical Gazetteer's LP-TSV."""

import re
from collections.abc import Iterator, Sequence

import regex

from tagwise.corpus.formats.rows import Table
from tagwise.corpus.formats.source import Source

GEONAMES_HEADINGS = (
    "geonameid,name,asciiname,alternatenames,latitude,longitude,feature class,feature code,"
    "country code,cc2,admin1 code,admin2 code,admin3 code,admin4 code,population,elevation,dem,"
    "timezone,modification date"
).split(",")
"""The columns of a dump, as GeoNames' readme calls them. The dump itself has no headings."""
_ID = re.compile(r"\s*\d+(?:\.0)?\s*")
_FEATURE = re.compile(r"[AHLPRSTUV] [A-Z][A-Z\d]{1,4}")
_DEGREES = re.compile(r"-?\d{1,3}[.,]\d+")
_CODE = re.compile(r"[A-Z\d]{2,5}|[\d\W]+|https?://.*")
_LOWER_CASE_LATIN = regex.compile(r"(?=.*\p{Latin})\P{Lu}+")
_PLACE_ADDRESS = re.compile(r"https?://\S*(?:/places?/|geonames\.org/|/tgn/)")
_FEATURES = {
    "PPL": "settlement",
    "PCL": "country",
    "ADM": "administrative area",
    "RGN": "region",
    "STM": "river",
    "ISL": "island",
}
"""The commonest of GeoNames' feature codes, by their first three letters."""
_ALIASES = {
    "bnf": "https://data.bnf.fr/",
    "cerl": "https://data.cerl.org/thesaurus/",
    "dbp": "http://dbpedia.org/resource/",
    "gn": "https://www.geonames.org/",
    "gnd": "https://d-nb.info/gnd/",
    "gov": "http://gov.genealogy.net/",
    "loc": "http://id.loc.gov/authorities/subjects/",
    "pl": "https://pleiades.stoa.org/places/",
    "tgn": "http://vocab.getty.edu/page/tgn/",
    "viaf": "https://viaf.org/viaf/",
    "wd": "https://www.wikidata.org/wiki/",
    "wp": "https://wikipedia.org/wiki/",
}
"""What the prefixes in LP-TSV's column `matches` stand for."""


def is_geonames_row(cells: Sequence[str]) -> bool:
    """Says whether it has an id, a coordinate, and a feature's class and code where a dump does."""
    if len(cells) < 8 or not _ID.fullmatch(cells[0]):
        return False
    is_placed = any(_DEGREES.fullmatch(cell.strip()) for cell in cells[4:6])
    return is_placed and bool(_FEATURE.fullmatch(f"{cells[6].strip()} {cells[7].strip()}"))


def is_geonames_dump(source: Source) -> bool:
    """Says whether one of its first lines is a row of a dump, with tabs between the cells."""
    if source.suffix not in (".txt", ".tsv", ".tab", ".csv"):
        return False
    lines = source.text[:50_000].lstrip().splitlines()[:3]
    rows = [line.split("\t") for line in lines]
    return any(map(is_geonames_row, rows)) and lines[0][0].isdigit()


def geonames_table(source: Source) -> Table:
    """Returns a dump under its headings. It has no quoting, so a quotation mark is only text."""
    width = len(GEONAMES_HEADINGS)
    lines = enumerate(re.split(r"\r\n|\r|\n", source.text), 1)
    rows = {number: line.split("\t")[:width] for number, line in lines if line.strip()}
    for row in rows.values():
        row += [""] * (width - len(row))
    return Table(list(GEONAMES_HEADINGS), list(rows.values()), list(rows))


def with_geonames_headings(table: Table) -> Table:
    """Gives a dump that was saved from a spreadsheet its headings. Other tables stay as they are.

    Only its first eight columns are sure to be in place, since empty ones may have been dropped.
    """
    first = [re.sub(r"^column \d+$| \(\d+\)$", "", cell) for cell in table.header]
    if not is_geonames_row(first):
        return table
    header = GEONAMES_HEADINGS[:8] + [f"column {n}" for n in range(9, len(first) + 1)]
    return Table(header, [first, *table.rows], [1, *table.numbers], table.notes)


def is_geonames(table: Table) -> bool:
    """Says whether the rows are GeoNames' own, and not a user's that only point to it."""
    return table.column("alternatenames") is not None and (
        table.column("geonameid", "feature class", "feature code") is not None
    )


def is_linked_places(table: Table) -> bool:
    marks = table.column("title_source", "fclasses", "aat_types")
    return table.column("title") is not None and marks is not None


def is_gazetteer(table: Table) -> bool:
    """Says whether it is from GeoNames, in LP-TSV, or gives each row the address of a place."""
    return is_geonames(table) or is_linked_places(table) or _has_place_addresses(table)


def _has_place_addresses(table: Table) -> bool:
    """Pleiades' older dumps have no addresses, but a heading of their own."""
    uri = table.column("uri")
    if table.column("title", "name") is None:
        return False
    return table.column("reprLat") is not None or (
        uri is not None and all(_PLACE_ADDRESS.match(row[uri]) for row in table.rows[:500])
    )


def has_coordinates(table: Table) -> bool:
    return table.column("lat", "latitude", "coordinates", "geowkt", "wkt") is not None


def without_codes(name: str, alternates: Sequence[str]) -> list[str]:
    """Returns GeoNames' alternate names less airport and postal codes, links, and the machine
    transliterations in lower case, which would match ordinary words. Initials such as USA stay."""
    initials = {
        "".join(filter(str.isupper, other)) for other in (name, *alternates) if " " in other
    }
    return [
        other
        for other in alternates
        if other in initials or not (_CODE.fullmatch(other) or _LOWER_CASE_LATIN.fullmatch(other))
    ]


def spelled_out(identifier: str) -> str:
    """Returns the address for one with an alias of Linked Places, such as 'gn:123'."""
    alias, _, rest = identifier.partition(":")
    return _ALIASES[alias] + rest if alias in _ALIASES else identifier


def is_published(table: Table) -> bool:
    """Says whether it is a gazetteer for everyone, in which a name may well be another place."""
    has_titles = _has_place_addresses(table) and table.column("title") is not None
    return is_geonames(table) or is_linked_places(table) or has_titles


def place_details(table: Table) -> Iterator[tuple[str, int]]:
    """Yields for each row what tells it from its namesakes, and its population or 0."""
    kind = table.column("types", "featureTypes", "type", "feature code")
    within = table.column("parent_name"), table.column("country code", "ccodes", "country")
    size = table.column("population")
    for row in table.rows:
        parts = (row[at].strip() for at in (kind, *within) if at is not None)
        words = [_FEATURES.get(part[:3], part) if part.isupper() else part for part in parts]
        people = re.sub(r"\.0$|\D", "", "" if size is None else row[size])
        yield ", ".join(filter(None, words)), int(people[:12] or 0)
