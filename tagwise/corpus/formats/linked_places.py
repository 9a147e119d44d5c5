"""Places in GeoJSON, such as the World Historical Gazetteer's Linked Places format."""

from contextlib import suppress
from statistics import fmean
from typing import Any

from tagwise.corpus.coordinates import Point, point_of, read_point
from tagwise.corpus.formats import gazetteers
from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.json_records import first_object, understood
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.name_list import KnownName, NameList
from tagwise.corpus.names import tidy
from tagwise.errors import TagwiseError
from tagwise.wording import counted

_TITLE = "Places in GeoJSON"
_SAME = ("exactMatch", "closeMatch")


def detect(source: Source) -> bool:
    start = head(source)
    return start.startswith("{") and '"FeatureCollection"' in start and '"features"' in start


def read(source: Source) -> Reading:
    """Linked Places, which names its `@context`, counts as a published gazetteer."""
    collection, places = first_object(source), []
    with understood("The file", _TITLE):
        features = list(collection["features"])
    for number, feature in enumerate(features, 1):
        with understood(f"Feature {number}", _TITLE):
            places.append(_place(feature))
    if not (named := tuple(place for place in places if place.name)):
        raise TagwiseError("This GeoJSON has no places with the property name or title.")
    title = source.path.stem.strip() or "places"
    reading = Reading(name_list=NameList(title, named, is_published="@context" in collection))
    if nameless := len(places) - len(named):
        reading.notes.append(f"Left out {counted(nameless, 'feature')} without a name.")
    return reading


def _place(feature: dict[str, Any]) -> KnownName:
    stated = {key.lower(): value for key, value in (feature.get("properties") or {}).items()}
    name = tidy(str(stated.get("title") or stated.get("name") or ""))
    toponyms = (tidy(other.get("toponym") or "") for other in feature.get("names") or ())
    variants = tuple(other for other in dict.fromkeys(toponyms) if other and other != name)
    same = (link["identifier"] for link in feature.get("links") or () if link.get("type") in _SAME)
    links = [feature.get("@id"), *stated.get("identifiers", ()), *same]
    kinds = [kind.get("label") for kind in feature.get("types") or ()]
    description = ", ".join(filter(None, [*kinds[:2], *(stated.get("ccodes") or ())]))
    point = _point(feature.get("geometry"))
    place = KnownName(name, "LOC", variants=variants, coordinates=point, description=description)
    return place.with_identifiers(gazetteers.spelled_out(tidy(link)) for link in links if link)


def _point(geometry: Any) -> Point | None:
    """Of a line or an area it is the mean of its corners, and of several the first's."""
    if not isinstance(geometry, dict):
        return None
    if "geometries" in geometry:
        return next(filter(None, map(_point, geometry["geometries"])), None)
    with suppress(ValueError):
        if not (corners := geometry.get("coordinates")):
            return read_point(geometry.get("geo_wkt") or geometry.get("geowkt") or "")
        corners = [corners]
        while isinstance(corners[0][0], list):
            corners = corners[0]
        longitude, latitude = (fmean(corner[axis] for corner in corners) for axis in (0, 1))
        return point_of(f"{latitude:.7f}", f"{longitude:.7f}")
    return None


READER = Reader("linked-places", _TITLE, detect, read, priority=75)
