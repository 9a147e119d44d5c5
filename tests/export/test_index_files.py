"""The index as a file, and its merges and identifiers in every other export."""

import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from lxml import etree

from tagwise.corpus.model import Annotation, Mention
from tagwise.export.files import export_layers
from tagwise.export.index_files import excel_index, tei_lists, word_index
from tagwise.importing import add_files
from tagwise.names.authority import merge, set_identifiers
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices
from tests.corpus.formats.samples import tei
from tests.support.pages import open_page
from tests.support.studies import fill

TEXT = "[C. Darwin|person] left [Doun|LOC], [Down|LOC] on the [=Beagle|SHIP] for [<Kew> & Co|ORG]."


@pytest.fixture
def index(study):
    fill(study, {"a": {"one": TEXT}}).set_metadata({"one": {"year": 1831, "text": "x\x02"}})
    merge(study, "PER", ["C. Darwin"], "Charles Darwin")
    merge(study, "LOC", ["Doun"], "Down")
    set_identifiers(study, {("PER", "Charles Darwin"): "Q1035", ("SHIP", "=Beagle"): "ship 1"})
    return NameIndex(study, Choices(labels=("PER", "LOC", "ORG", "SHIP")), "a")


def exported(study, form, **options):
    notes = export_layers(study, form, out := BytesIO(), ["a"], **options)
    if form in ("brat", "xlsx", "originals"):
        with ZipFile(out) as file:
            return b"".join(map(file.read, file.namelist())).decode(), notes
    return out.getvalue().decode(), notes


def test_excel_has_the_index_and_the_metadata(index):
    book = openpyxl.load_workbook(BytesIO(excel_index(index)))
    assert list(book["Index"].values)[1] == ("Down", "LOC", None, "Doun; Down", 2, 1)
    assert {cell.data_type for cell in book["Index"]["A"]} == {"s"}
    head, first, *_ = book["By document"].values
    assert dict(zip(head, first, strict=True))["year"] == 1831


def test_word_has_an_index_with_cross_references(index):
    lines = docx.Document(BytesIO(word_index(index))).paragraphs
    assert [line.text for line in lines[2:8]] == [
        "People",
        "C. Darwin, see Charles Darwin",
        "Charles Darwin (also C. Darwin) [Q1035]: one",
        "Places",
        "Doun, see Down",
        "Down (also Doun): one (2)",
    ]
    assert lines[3].style.name == "index 1"


def test_tei_has_a_list_for_each_label(index):
    root = etree.fromstring(tei_lists(index))
    assert [etree.QName(own).localname for own in root.find(".//{*}body")] == [
        "listPerson",
        "listPlace",
        "listOrg",
        "list",
    ]
    assert [own.text for own in root.find(".//{*}person")][:3] == [
        "Charles Darwin",
        "C. Darwin",
        "https://www.wikidata.org/wiki/Q1035",
    ]


def test_the_tei_lists_are_valid(index, data):
    schema = etree.RelaxNG(etree.parse(data / "tei/tei_all.rng"))
    schema.assertValid(etree.fromstring(tei_lists(index)))


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "brat", "label-studio", "nif", "tei"])
def test_merges_and_identifiers_reach_an_export(index, form):
    content, notes = exported(index.study, form)
    plain, _ = exported(index.study, form, indexed=False)
    assert "Q1035" in content and "Q1035" not in plain
    assert content.count("Down") >= plain.count("Down") + 2
    assert notes[0].startswith("Gave 4 names a link from the index")


def test_they_reach_the_users_own_tei(study):
    add_files(study, [("letter.xml", tei("<p>Doun and Kew</p>").encode())])
    fill(study, {"a": {study.ids()[0]: "[Doun|LOC] and [Kew|LOC]"}})
    merge(study, "LOC", ["Doun"], "Down")
    set_identifiers(study, {("LOC", "Kew"): "Q2"})
    content, _ = exported(study, "originals")
    assert 'key="Down"' in content and 'ref="https://www.wikidata.org/wiki/Q2"' in content


def test_a_layers_own_link_gives_way_only_to_an_identifier(index):
    own = Mention(0, 9, "PER", link="Q9"), Mention(15, 19, "LOC", link="Q8")
    index.study.put("a", {"one": Annotation(own)})
    rows = csv.DictReader(StringIO(exported(index.study, "csv", with_metadata=True)[0]))
    assert [(r["link"], r["entry"], r["year"], r["text"]) for r in rows] == [
        ("Q1035", "Charles Darwin", "1831", "C. Darwin"),
        ("Q8", "Down", "1831", "Doun"),
    ]


def test_export_opens_on_the_working_layer_also_after_another_was_exported(study):
    fill(study, {name: {"one": TEXT} for name in "abc"})
    page = open_page("export", study)
    assert page.main.multiselect[0].value == ["a"]
    page.main.multiselect[0].set_value(["b"]).run()
    assert open_page("export", study).main.multiselect[0].value == ["b"]
    study.settings.chosen_layer = "c"
    assert open_page("export", study).main.multiselect[0].value == ["c"]
