"""The columns of a table that give a name its identifiers and its coordinates."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from tagwise.corpus.coordinates import Point, point_of, read_point
from tagwise.corpus.formats import gazetteers
from tagwise.corpus.formats.rows import Table, heading_key
from tagwise.corpus.names import tidy
from tagwise.corpus.spreadsheet import unshield
from tagwise.errors import TagwiseError
from tagwise.wording import listed, shortened

GEONAMES_IDS = ["geonameid", "geonamesid", "geonames"]
_NUMBERED = {
    **dict.fromkeys(GEONAMES_IDS, "gn"),
    **dict.fromkeys(["viaf", "viafid"], "viaf"),
    **dict.fromkeys(["gnd", "gndid"], "gnd"),
    **dict.fromkeys(["tgn", "tgnid"], "tgn"),
    **dict.fromkeys(["pleiades", "pleiadesid"], "pl"),
}
"""The headings under which a bare number has an address, each with its alias in LP-TSV."""
AUTHORITIES = ["wikidata", "wikidataid", "qid", *_NUMBERED]
SEVERAL = ["otheridentifiers", "identifiers", "matches"]
LATITUDES = "latitude lat reprlat breedtegraad breitengrad latitud latitudine".split()
LONGITUDES = "longitude lon long lng reprlong lengtegraad längengrad longitud longitudine".split()
_POINTS = "coordinates coords coordinatelocation latlon latlong geo geowkt wkt koordinaten".split()
_BARE = re.compile(r"(\d[\dX-]*)(?:\.0)?")
_IN_THOUSANDS = re.compile(r"\d{1,3}([,.' ])\d{3}(?:\1\d{3})*")
_NO_VALUE = re.compile(r"(?i)|[-–—?]+|n/?a|nan|null|none|unknown")
_SHAPE = re.compile(r"(?i)(multi\w+|polygon|linestring|geometrycollection)\b")


def identifiers_in(heading: str, cell: str) -> list[str]:
    """Returns the identifiers in a cell, as addresses where its heading names their authority."""
    key, cell = heading_key(heading), tidy(cell)
    if key in _NUMBERED and (number := _bare_number(cell)):
        return [gazetteers.spelled_out(f"{_NUMBERED[key]}:{number}")]
    parts = filter(None, map(str.strip, cell.split(";") if key in SEVERAL else [cell]))
    return list(map(gazetteers.spelled_out, parts) if key == "matches" else parts)


def _bare_number(cell: str) -> str | None:
    """Returns an id without what a spreadsheet adds to a number: separators, or a decimal zero."""
    cell = normalize("NFKC", cell)
    if grouped := _IN_THOUSANDS.fullmatch(cell):
        return cell.replace(grouped[1], "")
    return bare[1] if (bare := _BARE.fullmatch(cell)) else None


class PointColumns:
    """Reads a row's coordinates from two columns, or else from one that holds both."""

    def __init__(self, table: Table) -> None:
        self._pair = table.column(*LATITUDES), table.column(*LONGITUDES)
        self._joint = table.column(*_POINTS)

    def __bool__(self) -> bool:
        return self._pair != (None, None) or self._joint is not None

    def check(self, table: Table) -> None:
        """Raises if any row's coordinates cannot be read, and names all such rows."""
        problems = {}
        for number, row in zip(table.numbers, table.rows, strict=True):
            try:
                self.read(row, number)
            except TagwiseError as error:
                problems[str(number)] = str(error)
        for first in list(problems.values())[:1]:
            others = shortened(listed(list(problems)[1:]), 200)
            raise TagwiseError(f"{first} Other rows to mend: {others}." if others else first)

    def read(self, row: Sequence[str], number: int) -> Point | None:
        """Returns None for a row without any. Raises for one that cannot be read."""
        cells = (row[at] if at is not None else "" for at in (*self._pair, self._joint))
        latitude, longitude, joint = (unshield(cell).strip() for cell in cells)
        is_pair = not (_NO_VALUE.fullmatch(latitude) and _NO_VALUE.fullmatch(longitude))
        if not is_pair and (_NO_VALUE.fullmatch(joint) or _SHAPE.match(joint)):
            return None
        try:
            return point_of(latitude, longitude) if is_pair else read_point(joint)
        except ValueError:
            given = f"“{shortened(latitude, 30)}” and “{shortened(longitude, 30)}”"
            raise TagwiseError(
                f"Row {number} has {given if is_pair else f'“{shortened(joint, 60)}”'} as its "
                "coordinates. Give a latitude from -90 to 90, and a longitude from -180 to 180."
            ) from None
