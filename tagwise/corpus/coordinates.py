"""Coordinates as people write them, and the distance between two points."""

import re
from math import asin, cos, radians, sin, sqrt

Point = tuple[float, float]
"""A latitude and a longitude, in degrees."""

_EARTH_KM = 6_371
_NUMBER = r"\d+(?:[.,]\d+)?"
_DEGREES = re.compile(
    rf"""(?ix) (?P<before>[NSEWZ])? \s* (?P<sign>[-+−–])? \s*
    (?P<degrees>{_NUMBER}(?:e[-+]\d\d?)?|[.,]\d+) \s*
    (?: [°º] \s* (?: (?P<minutes>{_NUMBER}) \s* ['′’] \s*
                     (?: (?P<seconds>{_NUMBER}) \s* (?:["″”]|['′’]{{2}}) )? )? )?
    \s* (?P<after>[NSEWZ])?"""
)
_WELL_KNOWN_TEXT = re.compile(r"(?i)\bpoint\s*\(\s*(\S+)\s+([^\s)]+)")
_FULL_WIDTH = str.maketrans("．，－＋", ".,-+")
_BETWEEN = (r";", r"(?<=[NSZ])[\s,]+(?=[-+\d])", r",\s+", r"\s+", r",")


def point_of(latitude: str, longitude: str) -> Point:
    """Reads '55,86' and '-4.25', or '55°51′N' and '4°15′W'. Raises `ValueError` for all else."""
    return _degrees(latitude, "N", "SZ", 90), _degrees(longitude, "E", "W", 180)


def read_point(text: str) -> Point:
    """Reads both in one text, the latitude first, or WKT's 'POINT(longitude latitude)'."""
    if match := _WELL_KNOWN_TEXT.search(text):
        return point_of(match[2], match[1])
    for between in _BETWEEN:
        if len(parts := re.split(between, text.strip().strip("()[]"))) == 2:
            return point_of(*parts)
    raise ValueError(text)


def _degrees(text: str, plus: str, minus: str, most: int) -> float:
    if not (match := _DEGREES.fullmatch(text.strip().translate(_FULL_WIDTH))):
        raise ValueError(text)
    parts = (match[part] or "0" for part in ("degrees", "minutes", "seconds"))
    degrees, minutes, seconds = (float(part.replace(",", ".")) for part in parts)
    side = (match["before"] or match["after"] or plus).upper()
    size = degrees + minutes / 60 + seconds / 3600
    if side not in plus + minus or size > most or max(minutes, seconds) >= 60:
        raise ValueError(text)
    return round(-size if side in minus or match["sign"] not in (None, "+") else size, 7)


def point_title(point: Point) -> str:
    """Returns '55.86, -4.25', which `read_point` reads back."""
    return ", ".join(f"{degrees:z.7f}".rstrip("0").rstrip(".") for degrees in point)


def distance_km(one: Point, other: Point) -> float:
    """Returns the distance along a great circle."""
    (north, east), (to_north, to_east) = map(radians, one), map(radians, other)
    across = cos(north) * cos(to_north) * sin((to_east - east) / 2) ** 2
    return 2 * _EARTH_KM * asin(min(1, sqrt(sin((to_north - north) / 2) ** 2 + across)))
