"""Finding aids in EAD, and exports of Tropy."""

from collections import Counter

import pytest

from tagwise.errors import TagwiseError
from tests.corpus.formats.ordinary_files import ead, tropy
from tests.corpus.formats.reading import links, names, read
from tests.importing.files import add, texts

HEADER = """<eadheader><filedesc><publicationstmt><date normal="2005"/></publicationstmt></filedesc>
<profiledesc><langusage><language langcode="eng"/></langusage></profiledesc></eadheader>"""
PAPERS = """<did><unittitle>Brill papers,<unitdate normal="17010503/1750">1701-50</unitdate>
</unittitle><langmaterial><language langcode="dut">Dutch</language></langmaterial></did>
<bioghist><head>Life</head><p><persname source="viaf" authfilenumber="12">Anna
  Brill</persname> left <geogname>Lei<emph>den</emph></geogname>'s port.</p></bioghist>
<controlaccess><famname>Brill family</famname><corpname>VOC</corpname></controlaccess>
<dsc><c01 level="series"><did><unittitle>Letters</unittitle></did>
<c02 id="x7" level="item"><did><unitid>7</unitid><container type="box">2</container>
<unittitle>To Jan</unittitle><unitdate>May 1701</unitdate></did></c02>
<c02><did><unitid>8</unitid></did></c02></c01></dsc>"""


@pytest.mark.parametrize("namespace", ["", "urn:isbn:1-931666-22-9"])
def test_a_finding_aid_gives_a_document_for_each_unit(namespace):
    reading = read({"aid.xml": ead(PAPERS, HEADER, namespace)})
    collection, series, letter = reading.documents
    assert [d.id for d in reading.documents] == ["aid", "aid-001", "aid-x7"]
    assert collection.text == (
        "Brill papers, 1701-50\nDutch\n\nLife\n\nAnna Brill left Leiden's port."
        "\n\nBrill family\nVOC"
    )
    assert (collection.metadata["date"], collection.language) == ("1701-05-03/1750", "eng")
    assert "date" not in series.metadata
    assert letter.text == "To Jan\nMay 1701"
    assert letter.metadata == {
        "title": "To Jan",
        "date": "May 1701",
        "level": "item",
        "reference": "7",
        "container": "box 2",
        "collection": "Brill papers, 1701-50",
        "series": "Letters",
    }
    marked = [("Anna Brill", "PER"), ("Leiden", "LOC"), ("Brill family", "PER"), ("VOC", "ORG")]
    assert (names(reading), links(reading)[0]) == (marked, "viaf:12")
    assert reading.notes == ["Left out 1 component with no description."]


def test_ead3():
    control = (
        '<control><languagedeclaration><language langcode="ger"/></languagedeclaration></control>'
    )
    description = """<did><unittitle>Briefe</unittitle><unitdatestructured><daterange>
    <fromdate standarddate="1701">1701</fromdate><todate>1750</todate></daterange>
    </unitdatestructured><origination><persname identifier="http://d-nb.info/gnd/1"><part>Anna</part
    ><part>Brill</part></persname><corpname><part>VOC</part></corpname></origination></did>"""
    reading = read({"a.xml": ead(description, control, "http://ead3.archivists.org/schema/")})
    (document,) = reading.documents
    assert (document.metadata["date"], document.language) == ("1701/1750", "ger")
    assert names(reading) == [("Anna Brill", "PER"), ("VOC", "ORG")]
    assert links(reading)[0] == "http://d-nb.info/gnd/1"


def test_an_archivists_names_are_peoples_work_that_need_not_be_complete(study):
    for _ in range(2):
        add(study, {"aid.xml": ead(PAPERS)})
    (layer,) = study.layers().values()
    assert (layer.kind, layer.provenance["complete"], len(study.ids())) == ("human", False, 3)
    assert read({"a.xml": ead("<did><unittitle>Papers</unittitle></did>")}).layers == []


def test_a_tropy_item_is_its_photos_words_with_its_own_metadata(study):
    front = {
        "date": "2022-11-28",
        "transcription": [{"text": "Deer Jan,"}, {"text": "Dear Jan,"}],
        "selection": [{"note": {"text": "Jan"}}, {"note": [{"text": {"@value": "Seal of Ede"}}]}],
    }
    back = {"note": [{"text": "Leiden Anna", "html": {"@value": "<p>Leiden</p><p>Anna</p>"}}]}
    letter = {
        "template": "https://tropy.org/v1/templates/generic",
        "identifier": "L1",
        "dc:date": {"@type": "https://tropy.org/v1/tropy#date", "@value": "1701-05"},
        "http://purl.org/dc/terms/language": "nl",
        "tag": ["read", "family"],
        "photo": [front, back],
    }
    export = tropy(letter, {"photo": [{}]}, {"photo": {"note": [{"markdown": "Piet"}]}})
    for _ in range(2):
        report = add(study, {"export.json": export})
    assert texts(study) == {
        "L1": "Dear Jan,\n\nSeal of Ede\n\nLeiden\n\nAnna",
        "export-003": "Piet",
    }
    fields = {"identifier": "L1", "date": "1701-05", "language": "nl", "tag": "read; family"}
    assert study.document("L1").metadata == fields
    assert read({"a.jsonld": export}).documents[0].language == "nl"
    assert any("1 item with no note" in note for note in report.notes)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", tropy({"title": "A photo"}), "Tropy export, but no item has a note"),
        ("a.json", tropy({"photo": [3]}), "Item 1 cannot be read as Tropy"),
        ("a.xml", ead(""), "EAD finding aid, but it describes nothing"),
    ],
)
def test_one_without_words_is_named(study, name, content, cause):
    with pytest.raises(TagwiseError, match=cause):
        add(study, {name: content})


def test_real_files(data):
    aid = read({"a.xml": (data / "ordinary" / "heaney653.xml").read_bytes()})
    assert Counter(label for _, label in names(aid)) == {"PER": 9 + 2, "ORG": 2, "LOC": 2}
    assert aid.documents[0].metadata["date"] == "1972/2003"
    items = read({"a.json": (data / "ordinary" / "tropy-enrich.json").read_bytes()}).documents
    assert [(item.id, item.text.count("Berlin-Frohnau")) for item in items] == [
        ("F0002", 1),
        ("F0003", 1),
    ]
