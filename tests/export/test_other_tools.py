"""Each export opens in the tool that it is for."""

import csv
import io
import json
import re
import subprocess
import sys
from codecs import BOM_UTF8
from zipfile import ZipFile

import pytest

from tagwise.corpus.formats import writers
from tagwise.corpus.formats.label_studio_writer import HOW_TO_CONFIGURE
from tagwise.corpus.labels import LabelMap
from tagwise.export.files import export_layers
from tagwise.importing import add_files
from tagwise.store.study import Study
from tests.corpus.formats.samples import tei
from tests.export.test_originals import HEADER, tag
from tests.support.pages import open_page
from tests.support.studies import fill


@pytest.fixture
def russian(study):
    texts = {"письмо": "[Анна|Лицо] в [Москве|Место] # 1", "ответ": "[Ян Кос|pers.ind] спит."}
    return fill(study, {"tagger": texts})


def exported(study, form, **options):
    notes = export_layers(study, form, out := io.BytesIO(), ["tagger"], **options)
    return out.getvalue(), notes


def test_spacy_converts_our_conll(russian):
    from spacy.training.converters import conll_ner_to_docs

    documents = list(conll_ner_to_docs(exported(russian, "conll")[0].decode(), no_print=True))
    assert [[token.text for token in document] for document in documents] == [
        ["Анна", "в", "Москве", "#", "1"],
        ["Ян", "Кос", "спит", "."],
    ]
    names = [(name.text, name.label_) for document in documents for name in document.ents]
    assert names == [("Анна", "Лицо"), ("Москве", "Место"), ("Ян Кос", "pers.ind")]


def test_label_studio_accepts_our_predictions_under_our_configuration(russian):
    sdk = pytest.importorskip("label_studio_sdk.label_interface", reason="installed only on Linux")
    fill(russian, {"tagger": {"odd": '[a|<"R&D">] [b|$5] [c|work of art]', "none": "Nothing."}})
    data, notes = exported(russian, "label-studio")
    interface = sdk.LabelInterface(notes[0].removeprefix(HOW_TO_CONFIGURE))
    interface.validate()
    for task in json.loads(data):
        assert interface.validate_task({"data": task["data"]})
        assert interface.validate_prediction(task["predictions"][0], return_errors=True) == []
    foreign = json.loads(data.decode().replace("Лицо", "other"))[0]["predictions"][0]
    assert not interface.validate_prediction(foreign)


def test_the_export_page_shows_that_configuration(russian):
    russian.settings.export_format = "label-studio"
    assert '<Label value="Лицо"' in open_page("export", russian).code[0].value


def test_brat_gets_names_that_it_allows_and_that_can_be_read(russian):
    """Its projectconfig.py rewrites every other character of a type as an underscore."""
    with ZipFile(io.BytesIO(exported(russian, "brat")[0])) as files:
        assert {"tagger/pismo.ann", "tagger/otvet.ann"} < set(files.namelist())
        settings, looks = (
            files.read(f"tagger/{n}.conf").decode() for n in ("annotation", "visual")
        )
    types = re.search(r"\[entities]\n(.*)\[relations]", settings, re.DOTALL)[1].split()
    assert types == ["Litso", "Mesto", "pers-ind"]
    assert "Litso | Лицо\nMesto | Место\n" in looks


@pytest.mark.parametrize("form", ["csv", "conll", "brat"])
def test_control_characters_do_not_keep_a_file_from_being_added_again(study, form, tmp_path):
    fill(study, {"tagger": {"a": "Dear\0 [Anna|PER]," + "\x01" * 60 + " from [Delft|LOC]\0."}})
    data, _ = exported(study, form)
    with Study(tmp_path / "other.tagwise", create=True) as other:
        other.add_documents(study.documents())
        add_files(other, [(f"back{writers()[form].suffix}", data)], layer="back")
        assert other.ids() == ["a"]
        back, stored = other.annotations("back", ["a"]), study.annotations("tagger", ["a"])
        assert [m.key for m in back["a"].mentions] == [m.key for m in stored["a"].mentions]


def test_a_field_of_metadata_is_no_formula_in_a_heading(russian):
    russian.set_metadata({"письмо": {"=2+2": "x"}})
    data, _ = exported(russian, "csv", with_metadata=True)
    assert next(csv.reader(io.StringIO(data.decode())))[-1] == "'=2+2"


@pytest.mark.parametrize(
    "command",
    [
        ["ask", "--count", "1"],
        ["counts", "--layer", "first"],
        ["divergence"],
        ["export", "--format", "csv"],
        ["index"],
        ["score", "--gold", "gold"],
    ],
)
def test_csv_has_a_byte_order_mark_in_a_file_and_none_in_a_pipe(letters, cli, tmp_path, command):
    piped = cli(command[0], letters.path, *command[1:]).out
    cli(command[0], letters.path, *command[1:], "--output", tmp_path / "out.csv")
    saved = (tmp_path / "out.csv").read_bytes()
    assert saved.startswith(BOM_UTF8) and piped[0].isalpha()
    assert saved.decode("utf-8-sig").splitlines() == piped.splitlines()


def test_standard_output_that_is_sent_to_a_file_counts_as_a_file(letters, tmp_path):
    command = [sys.executable, "-m", "tagwise", "ask", letters.path]
    with (tmp_path / "questions.csv").open("wb") as file:
        subprocess.run(command, stdout=file, check=True)
    assert (tmp_path / "questions.csv").read_bytes().startswith(BOM_UTF8 + b"document,")


def test_every_tei_element_for_places_is_a_place():
    elements = "placeName geogName settlement country region district bloc".split()
    assert {LabelMap()[element] for element in elements} == {"LOC"}


def test_flat_tei_follows_the_label_map_without_a_lens(russian, cli):
    russian.settings.label_map = {"Лицо": "PER", "Место": "TOWN", "pers.ind": "ORG"}
    written = cli("export", russian.path, "--format", "tei").out
    assert re.findall(r"<(\w+Name|name n=\S+ type=[^>]+)", written) == [
        "persName",
        'name n="Место" type="TOWN"',
        "orgName",
    ]


def test_an_edition_gets_each_labels_own_element_and_is_told_which(study, tmp_path):
    letter = tei("<p><placeName>Urk</placeName>, Delft, Gouda, Monday, noon, Ilias</p>", HEADER)
    add_files(study, [("a.xml", letter.encode())])
    labels = {
        "Delft": "settlement",
        "Gouda": "GPE",
        "Monday": "DATE",
        "noon": "TIME",
        "Ilias": "WORK_OF_ART",
    }
    tag(study, **labels)
    data, notes = exported(study, "originals")
    assert notes[1] == (
        "Wrote settlement as <settlement> (1), GPE as <placeName> (1), DATE as <date> (1), "
        'TIME as <date> (1) and WORK_OF_ART as <name type="WORK_OF_ART"> (1).'
    )
    with Study(tmp_path / "other.tagwise", create=True) as other:
        add_files(other, [("edition.zip", data)], layer="back")
        back = [mention.label for mention in other.annotations("back", ["a"])["a"].mentions]
    assert back == ["placeName", "settlement", "placeName", "date", "TIME", "WORK_OF_ART"]
