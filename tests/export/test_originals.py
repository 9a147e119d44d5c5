"""From the user's TEI files, through a study, back into those files."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.export import archive
from tagwise.export.files import content_state, export_layers
from tagwise.importing import add_files
from tagwise.store.study import ORIGINAL, ORIGINAL_CONTENT, Study
from tests.corpus.formats.samples import tei
from tests.support.pages import open_page

HEADER = "<fileDesc><titleStmt><title>Brief</title></titleStmt></fileDesc>"
FIRST = tei('<p>Aan <rs type="person">Jan</rs> te <!-- sic --><w>Urkerland</w></p>', HEADER)
SECOND = tei("<p>Dag<note>Zie Piet.</note> Anna</p>", HEADER)


def tag(study, **labels):
    study.save_layer(Layer("tagger", "tagger"))
    for document in study.documents():
        places = ((document.text.find(name), name) for name in labels)
        found = (Mention(at, at + len(name), labels[name]) for at, name in places if at >= 0)
        study.put("tagger", {document.id: Annotation(tuple(found))})


def exported(study):
    notes = export_layers(study, "originals", out := BytesIO(), ["tagger"])
    with ZipFile(out) as files:
        return {name: files.read(name).decode() for name in files.namelist()}, notes


@pytest.fixture
def edition(study):
    files = [("1650/a.xml", FIRST), ("b.xml", SECOND), ("c.txt", "Anna bleef.")]
    add_files(study, [(name, text.encode()) for name, text in files], options={"notes": True})
    tag(study, Jan="PER", Urk="LOC", Anna="PERSON", Piet="MISC")
    return study


def test_the_command_writes_the_files_and_lists_the_rest(edition, cli, tmp_path):
    options = "--format originals --layers tagger --labels PER,LOC --output".split()
    result = cli("export", edition.path, *options, tmp_path / "out.zip")
    with ZipFile(tmp_path / "out.zip") as files:
        assert files.read("1650/a.xml").decode() == FIRST
        second = files.read("b.xml").decode()
    assert '<note>Zie Piet.</note> <rs type="person" resp="#tagwise">Anna</rs></p>' in second
    assert "from the layer</resp><name>tagger</name></respStmt></titleStmt>" in second
    summary, markup, without, refused = result.err.splitlines()
    assert markup == 'Wrote PERSON as <rs type="person"> (1).'
    assert summary == (
        "Wrote 1 name into 1 of 2 files. 1 name was marked already. 1 name could not be written."
    )
    assert without.startswith("Left out 1 text without an original.")
    assert refused == "Not written: “Urk” (LOC) in a at 11–14, as TEI allows no name inside <w>."


def test_a_note_that_was_read_gets_its_names(edition):
    assert 'Zie <rs type="MISC" resp="#tagwise">Piet</rs>.' in exported(edition)[0]["b.xml"]


def test_adding_a_file_again_attaches_it_and_never_replaces_it(edition, cli, tmp_path):
    expected = exported(edition)[0]["b.xml"]
    edition.files(ORIGINAL).clear()
    options = "--format originals --layers tagger --output".split()
    assert "add those files again" in cli("export", edition.path, *options, tmp_path / "o").err
    before, files = content_state(edition), [("1650/a.xml", FIRST), ("b.xml", SECOND)]
    report = add_files(edition, [(n, text.encode()) for n, text in files], options={"notes": True})
    assert report.summary() == "Added the original file of 2 documents from 2 files (TEI)."
    assert content_state(edition) != before
    report = add_files(edition, [("b.xml", expected.encode())], options={"notes": True})
    assert any(note.startswith("Kept the earlier file of 1 document") for note in report.notes)
    assert exported(edition)[0]["b.xml"] == expected


def test_a_corpus_file_is_kept_once_and_goes_with_its_last_document(study, tmp_path):
    corpus = f"<teiCorpus><teiHeader>{HEADER}</teiHeader>{FIRST}{tei('')}{SECOND}</teiCorpus>"
    add_files(study, [("../all.xml", corpus.encode())])
    tag(study, Aan="ORG", Anna="PER")
    archive.pack(study, packed := BytesIO())
    archive.unpack(packed, tmp_path / "copy.tagwise")
    with Study(tmp_path / "copy.tagwise") as copy:
        assert exported(copy)[0]["all.xml"].count('resp="#tagwise"') == 2
    study.remove_documents(["all-1"])
    assert exported(study)[0]["all.xml"].count('resp="#tagwise"') == 1
    assert len(study.files(ORIGINAL_CONTENT)) == 1
    study.remove_documents(["all-3"])
    assert not study.file_kinds()


def test_a_text_that_was_saved_with_other_spaces_gets_its_names(study):
    add_files(study, [("a.txt", b"Jean - Luc ging .")])
    tag(study, **{"Jean - Luc": "PER"})
    words = '<w>Jean</w><pc join="both">-</pc><w>Luc</w>'
    add_files(study, [("a.xml", tei(f"<p>{words} ging.</p>").encode())])
    assert f'<persName resp="#tagwise">{words}</persName> ging' in exported(study)[0]["a.xml"]


def test_the_flat_export_says_what_it_drops(edition):
    assert "drops the header" in export_layers(edition, "tei", BytesIO(), ["tagger"])[0]


def test_the_page_opens_on_the_edition(edition):
    page = open_page("export", edition)
    assert (page.radio[0].value, page.selectbox[0].value) == ("originals", "tagger")
    assert "test-tagger-edition" in page.get("download_button")[0].label
    assert "Wrote 2 names" in page.info[0].value
    assert "Wrote 1 name " in page.multiselect[0].set_value(["PER"]).run().info[0].value
