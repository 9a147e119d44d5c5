import pytest

from tagwise import jobs
from tagwise.corpus.model import Document
from tagwise.corpus.name_list import KnownName
from tagwise.editing.changes import remove_layer
from tagwise.errors import TagwiseError
from tagwise.importing import add_files
from tagwise.importing.name_lists import read_list
from tagwise.jobs import policy
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.store.tagger_data import name_lists, remove_list

SHIPS = b'name,label,identifier,variants\nBatavia,SHIP,Q1,"de Batavia; Battavia"\nDelft,LOC,,\n'


@pytest.mark.parametrize(
    ("file", "first"),
    [
        (("a.csv", SHIPS), KnownName("Batavia", "SHIP", "Q1", ("de Batavia", "Battavia"))),
        (("a.csv", "Naam;Type\r\nZoë;person\r\n".encode("utf-16")), KnownName("Zoë", "person")),
        (("my places.csv", b"name,wikidata\nDelft,Q690\n"), KnownName("Delft", "LOC", "Q690")),
        (("ships.csv", b"Name\nBatavia\nHalve Maen\n"), KnownName("Batavia", "SHIP")),
        (("a.txt", b"name\tlabel\nBatavia\tSHIP\n"), KnownName("Batavia", "SHIP")),
    ],
)
def test_an_upload_recognises_a_list(study, file, first):
    assert "a list of" in add_files(study, [file]).summary()
    assert name_lists(study)[0].names[0] == first == read_list(*file).names.names[0]
    assert not study.document_count()
    assert not add_files(study, [file]).adds_anything


def test_a_catalogue_and_a_register_are_no_lists_unasked(study):
    register = ("people.txt", b"Anna Bijns\nJan de Witt\nPiet Hein\n")
    add_files(study, [register, ("catalogue.csv", b"id,name,type\npeople,Register,letter\n")])
    assert not name_lists(study)
    assert study.document("people").metadata["name"] == "Register"
    add_files(study, [register], options={"may_be_list": True})
    assert name_lists(study)[0].summary == "3 names (PER)"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (("a.csv", b"name,label\n,SHIP\n"), "no names"),
        (("a.csv", b"ship,port\nBatavia,Texel\n"), "needs the columns name and label"),
        (("a.txt", b"word " * 100), "Row 1 has a name of over 300"),
        (("a.pdf", b"%PDF-1.4"), "Save the list as"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(file, cause):
    with pytest.raises(TagwiseError, match=cause):
        read_list(*file)


def test_a_list_tags_travels_in_an_archive_and_goes_on_without_its_file(study, cli, tmp_path):
    study.add_documents([Document("a", "De Battavia lag te Delft.")])
    (file := tmp_path / "ships.csv").write_bytes(SHIPS)
    assert cli("tag", study.path, "--tagger", "list", "--model", file, "--as", "mine").code == 0
    mentions = study.annotations("mine", ["a"])["a"].mentions
    assert [(*m[:3], m.link) for m in mentions] == [(3, 11, "SHIP", "Q1"), (19, 24, "LOC", None)]
    assert "SHIP" in Choices.saved(study).labels
    file.write_bytes(SHIPS + b"Anna,PER,,\n")
    changed = cli("tag", study.path, "--tagger", "list", "--model", file, "--as", "mine")
    assert "may not be mixed" in changed.err

    file.unlink()
    assert cli("pack", study.path, "--output", tmp_path / "s.tagpack").code == 0
    assert cli("unpack", tmp_path / "s.tagpack", tmp_path / "copy.tagwise").code == 0
    with Study(tmp_path / "copy.tagwise") as copy:
        copy.add_documents([Document("b", "Anna zag de Batavia.")])
        policy.install(policy.Policy(models={}))
        try:
            jobs.resume(copy, "mine")
            jobs.wait(copy)
        finally:
            policy.install(policy.Policy())
        assert [m[:3] for m in copy.annotations("mine", ["b"])["b"].mentions] == [(9, 19, "SHIP")]
        remove_list(copy, "ships")
        remove_layer(copy, "mine")
        assert not copy.file_kinds()
