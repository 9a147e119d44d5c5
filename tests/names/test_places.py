"""Coordinates and identifiers: from tables and gazetteers, and back out."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.coordinates import point_title, read_point
from tagwise.errors import TagwiseError
from tagwise.importing.name_lists import add_list, read_list
from tagwise.names.authority import merge
from tagwise.names.identifying import GAZETTEERS, Identifying
from tagwise.names.index_table import read_changes
from tagwise.names.places import map_sentence
from tests.names.test_index import index
from tests.support.studies import fill

GLASGOW = ("LOC", "Glasgow")
TOWNS = [
    (1, "Perth", "", -31.95, 115.86, 1_900_000),
    (2, "Perth", "Peairt", 56.4, -3.43, 47_000),
    (3, "Dundee", "", 56.47, -2.97, 148_000),
]
GEONAMES = "".join(
    f"{n}\t{name}\t{name}\t{others}\t{north}\t{east}\tP\tPPL\tXX\t\t\t\t\t\t{people}\t\t\t\t\n"
    for n, name, others, north, east, people in TOWNS
).encode()


@pytest.fixture
def scotland(study):
    texts = {
        "a": "[Glasgow|LOC] and [Glasgow|LOC], by [David|PER].",
        "b": "[Perth|LOC] near [Dundee|LOC] and [Glascow|LOC].",
    }
    fill(study, {"a": texts}).set_metadata({"a": {"date": "1841"}, "b": {"date": "1857"}})
    merge(study, "LOC", ["Glascow"], "Glasgow")
    return study


@pytest.mark.parametrize(
    "text",
    [
        "55.86, -4.25",
        "55.86,-4.25",
        "55,86 −4,25",
        "55,86; -4,25",
        "55,86, -4,25",
        "(55.86, -4.25)",
        "POINT (-4.25 55.86)",
        "55°51′36″N 4°15′W",
        "55° 51.6' N, 4° 15' W",
        "55.86 N 4.25 W",
        "5.586E+01 -4.25E+00",
        "５５．８６ －４．２５",
    ],
)
def test_a_point_as_people_write_it(text):
    assert read_point(text) == (55.86, -4.25)


@pytest.mark.parametrize(
    "text", ["", "55.86", "95, 4", "5, 181", "4°W 55°N", "5°70′N 4°E", "nan, 1"]
)
def test_what_is_no_point(text):
    with pytest.raises(ValueError):
        read_point(text)


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_a_point_reads_back(latitude, longitude):
    point = latitude, longitude
    assert read_point(point_title(point)) == pytest.approx(point, abs=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        "name,label,spellings,wikidata,geonames,latitude,longitude\n"
        "Glasgow,LOC,Glasgow,Q4093,2648579,55.86,-4.25",
        "My places\n\nPlace;Wikidata;GeoNames ID;Lat;Lon\n"
        "GLASCOW;Q4093;2648579;55,86;'-4,25\nOz;;;;",
        'name,qid,geonameid,coordinates\nGlasgow,Q4093,2648579.0,"Point(-4.25 55.86)"',
        *(
            f"name;qid;geonames;lat;lon\nGlasgow;Q4093;{number};55,86;-4,25"
            for number in ("2,648,579", "2.648.579", "2\u202f648\u202f579", "２６４８５７９")
        ),
    ],
)
def test_a_table_gives_identifiers_and_coordinates_and_they_go_back_out(
    scotland, cli, tmp_path, table
):
    (path := tmp_path / "places.csv").write_text(table)
    out = cli("index", scotland.path, "--layer", "a", "--read", path).out
    row = next(csv.DictReader(io.StringIO(out)))
    geonames = "https://www.geonames.org/2648579"
    assert (row["name"], row["mentions"], row["identifier"]) == ("Glasgow", "3", "Q4093")
    assert (row["other_identifiers"], row["latitude"], row["longitude"]) == (
        geonames,
        "55.86",
        "-4.25",
    )
    assert not read_changes(index(scotland), "again.csv", out.encode())
    lists = cli("index", scotland.path, "--format", "tei").out
    assert "<geo>55.86 -4.25</geo>" in lists and geonames in lists and "wiki/Q4093" in lists
    done = cli("index", scotland.path, "--format", "geojson", "--years", "1850-1859")
    (feature,) = json.loads(done.out)["features"]
    assert feature["geometry"] == {"type": "Point", "coordinates": [-4.25, 55.86]}
    assert (feature["properties"]["name"], feature["properties"]["mentions"]) == ("Glasgow", 1)
    assert "It leaves out 2 places with 2 mentions" in done.err
    for name, text in {"again.xml": lists, "again.geojson": done.out}.items():
        known = next(x for x in read_list(name, text.encode()).names.names if x.name == "Glasgow")
        assert known.coordinates == (55.86, -4.25) and geonames in known.identifiers


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("name,lat,lon\nGlasgow,155.8,4", "Row 2 has “155.8” and “4” as its coordinates"),
        ("name,lat,lon\nGlasgow,55.8,\nPerth,x,y", "Row 2 has .* Other rows to mend: 3"),
        ("name,lat,lon\nPerth,56,-3\nPerth,-32,116", "two places that lie far apart"),
        (GEONAMES.decode(), "This is a gazetteer"),
    ],
)
def test_a_table_that_cannot_be_right_names_the_cause(scotland, table, cause):
    with pytest.raises(TagwiseError, match=cause):
        read_changes(
            index(scotland), "places.tsv" if "\t" in table else "places.csv", table.encode()
        )


def test_a_list_of_the_users_own_holds_by_itself(scotland):
    read = read_list("mine.csv", b"name;latitude;longitude\nGlascow;55,86;-4,25\nPerth;far;away")
    assert "Left out the coordinates of 1 row. Row 3 has" in " ".join(read.notes)
    add_list(scotland, read.names)
    assert index(scotland).find(GLASGOW).coordinates == (55.86, -4.25)
    assert map_sentence(index(scotland)).startswith("The map has 1 place with 3 mentions")


def test_a_gazetteer_only_suggests_and_goes_by_the_company(scotland, cli):
    add_list(scotland, read_list("towns.txt", GEONAMES).names)
    assert cli("tag", scotland.path, "--tagger", "list", "--model", "towns").code == 0
    for layer in scotland.layers():
        entries = index(scotland, layer).entries
        assert not entries["latitude"].count() and set(entries["identifier"]) == {""}
    work = Identifying(index(scotland), GAZETTEERS)
    perth, dundee = work.waiting()
    scottish, australian = work.candidates(perth)
    assert "47,000 people; 29 km from Dundee" in scottish.description
    assert australian.coordinates == (-31.95, 115.86)
    listed = cli("lookup", scotland.path, "--layer", "a", "--gazetteers").out.splitlines()
    assert listed[1].startswith("Perth,LOC,https://www.geonames.org/2,Perth")
    work.accept(perth, scottish)
    work.refuse(dundee)
    assert not Identifying(index(scotland), GAZETTEERS).waiting()
    assert index(scotland).find(perth.key).coordinates == (56.4, -3.43)


def test_a_gazetteer_locates_a_place_that_has_its_identifier(scotland):
    read_changes(index(scotland), "ids.csv", b"name,geonames\nPerth,2").save()
    add_list(scotland, read_list("towns.txt", GEONAMES).names)
    assert index(scotland).find(("LOC", "Perth")).coordinates == (56.4, -3.43)


def test_linked_places():
    place = {
        "@id": "https://example.org/places/1",
        "properties": {"title": "Perth", "ccodes": ["GB"]},
        "names": [{"toponym": "Perth"}, {"toponym": "St Johnstoun"}],
        "types": [{"label": "town"}],
        "links": [
            {"type": "closeMatch", "identifier": "wd:Q203000"},
            {"type": "seeAlso", "identifier": "x"},
        ],
        "geometry": {"geometries": ["null", {"type": "Point", "coordinates": [-3.43, 56.4]}]},
    }
    data = json.dumps({"type": "FeatureCollection", "@context": "", "features": [place]}).encode()
    names = read_list("whg.json", data).names
    (known,) = names.names
    assert names.is_published and known[3:7] == (
        ("St Johnstoun",),
        ("https://www.wikidata.org/wiki/Q203000",),
        (56.4, -3.43),
        "town, GB",
    )
