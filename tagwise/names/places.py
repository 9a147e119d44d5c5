"""The places of an index that have coordinates, for the map and as GeoJSON."""

import orjson
import polars as pl

from tagwise.corpus.links import address
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.query.study_labels import study_labels
from tagwise.wording import counted, shortened


def located(index: NameIndex) -> list[IndexEntry]:
    """Returns the entries with coordinates, of whatever label, the most mentioned first."""
    return list(map(IndexEntry._make, _with_coordinates(index).rows()))


def places_left_out(index: NameIndex) -> pl.DataFrame:
    """Returns the `name` and `mentions` of the places without coordinates, in the index's order."""
    places = index.scan_entries().filter(pl.col("latitude").is_null(), label="LOC")
    return places.select("name", "mentions").collect()


def _with_coordinates(index: NameIndex) -> pl.DataFrame:
    return index.scan_entries().drop_nulls("latitude").collect()


def map_sentence(index: NameIndex) -> str:
    """Says how many places and mentions have coordinates, and how many are left out."""
    shown, rest = _with_coordinates(index), places_left_out(index)

    def size(places: pl.DataFrame) -> str:
        mentions = counted(int(places["mentions"].sum()), "mention")
        return f"{counted(len(places), 'place')} with {mentions}"

    if shown.is_empty():
        return f"{index.layer} has {size(rest)} {index.scope}, and none has coordinates yet."
    left_out = "None is left out."
    if len(rest):
        left_out = f"It leaves out {size(rest)}, for lack of coordinates."
    return f"The map has {size(shown)}, going by {index.layer} {index.scope}. {left_out}"


def map_view(index: NameIndex, frame: NameIndex) -> dict[str, object]:
    """Returns what `placeMap` shows. The places of `frame` set its bounds and its scale, so that
    one period can be compared with another."""
    around = _with_coordinates(frame)
    points = around.select("latitude", "longitude")
    places = [
        {
            "entry": entry.key,
            "name": shortened(entry.name, 40),
            "point": entry.coordinates,
            "mentions": entry.mentions,
            "said": f"{entry.name}: {counted(entry.mentions, 'mention')}",
        }
        for entry in located(index)
    ]
    return {
        "places": places,
        "most": around["mentions"].max(),
        "frame": [points.min().row(0), points.max().row(0)],
        "colour": study_labels(index.study).colour("LOC"),
    }


def geojson(index: NameIndex) -> bytes:
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [entry.longitude, entry.latitude]},
            "properties": {
                "name": entry.name,
                "label": entry.label,
                "mentions": entry.mentions,
                "documents": entry.documents,
                "spellings": entry.spellings,
                "identifiers": [address(id_) or id_ for id_ in entry.identifiers],
            },
        }
        for entry in located(index)
    ]
    collection = {"type": "FeatureCollection", "features": features}
    return orjson.dumps(collection, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
