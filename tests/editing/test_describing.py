import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.editing.changes import remove_documents
from tagwise.editing.describing import describe, merge_spreadsheet
from tagwise.errors import TagwiseError
from tagwise.judgements.descriptions import KEPT, last_description
from tagwise.query.catalogue import catalogue
from tagwise.query.dates import years
from tagwise.undo import undo


def state(study):
    return {entry.id: (entry.metadata, entry.language) for entry in study.entries()}


def test_a_cell_changes_the_year_and_a_double_undo_takes_back_one_step(letters):
    describe(letters, {"c": {"date": "1650"}})
    describe(letters, {"a": {"date": " "}}, {"a": "French"})
    assert years(letters).fillna(0).tolist() == [0, 1701, 1650]
    assert state(letters)["a"] == ({"collection": "Witt", "language": "fr"}, "fr")
    last = last_description(letters)
    undo(letters, last)
    undo(letters, last)
    assert years(letters).tolist() == [1672, 1701, 1650]
    assert letters.document("a").language is None


def test_a_spreadsheet_is_merged_by_file_name_and_undone_as_one(letters):
    before = state(letters)
    table = b"My list;;\nFile;date;box\nA.txt;1673;1\nb.txt;;2\nlost.txt;1700;3\n"
    said = " ".join(merge_spreadsheet(letters, "list.csv", table))
    assert years(letters).fillna(0).tolist() == [1673, 1701, 0]
    assert letters.document("b").metadata["box"] == "2"
    assert "lost.txt" in said
    undo(letters, last_description(letters))
    assert {id_: fields for id_, (fields, _) in state(letters).items()} == {
        id_: fields for id_, (fields, _) in before.items()
    }
    assert last_description(letters) is None


@pytest.mark.parametrize(
    ("name", "data"),
    [("new.txt", b"A new letter, from Delft."), ("other.csv", b"file,date\nx.txt,1700\n")],
)
def test_what_describes_no_document_changes_nothing(letters, name, data):
    before = state(letters)
    with pytest.raises(TagwiseError):
        merge_spreadsheet(letters, name, data)
    assert state(letters) == before


def test_an_unknown_language_changes_nothing(letters):
    before = state(letters)
    with pytest.raises(TagwiseError, match="no language"):
        describe(letters, {"a": {"box": "1"}}, {"a": "Gibberish"})
    assert state(letters) == before


def test_replaced_values_are_in_no_archive_and_go_with_their_document(letters, cli, tmp_path):
    describe(letters, {"a": {"owner": "Secret Owner"}})
    describe(letters, {"a": {"owner": ""}})
    cli("pack", letters.path, "--output", tmp_path / "a.tagpack")
    assert cli("unpack", tmp_path / "a.tagpack", tmp_path / "b.tagwise").code == 0
    assert b"Secret Owner" not in (tmp_path / "b.tagwise").read_bytes()
    remove_documents(letters, ["a"])
    assert b"Secret Owner" not in letters.path.read_bytes()


def test_only_the_last_changes_are_kept(letters):
    for number in range(KEPT + 3):
        describe(letters, {"a": {"box": str(number)}})
    while last := last_description(letters):
        undo(letters, last)
    assert letters.document("a").metadata["box"] == "2"


_CELLS = st.dictionaries(
    st.sampled_from(["date", "box", "collection"]), st.sampled_from(["", "1", "x"])
)


@given(changes=st.lists(st.dictionaries(st.sampled_from("abc"), _CELLS), max_size=4))
def test_undoing_every_change_gives_back_what_was_there(letters, changes):
    before = state(letters)
    for fields in changes:
        describe(letters, fields)
    while last := last_description(letters):
        undo(letters, last)
    assert state(letters) == before


def test_a_corrected_language_survives_an_export(letters, cli, tmp_path):
    describe(letters, {}, {"b": "Afrikaans"})
    cli("export", letters.path, "--output", tmp_path / "all.jsonl")
    cli("add", tmp_path / "again.tagwise", tmp_path / "all.jsonl")
    assert (
        cli("documents", tmp_path / "again.tagwise").out.splitlines()[2].startswith("b,b,1701,af,")
    )


def test_a_heading_in_other_letter_case_is_the_same_field(letters):
    merge_spreadsheet(
        letters, "list.csv", b"File name;Date;COLLECTION\na.xml;1866;New\nc.xml;1867;\n"
    )
    assert letters.document("a").metadata == {"collection": "New", "date": "1866"}
    assert letters.document("c").metadata == {"collection": "Witt", "date": "1867"}


def test_a_title_keeps_its_bar(letters):
    describe(letters, {"a": {"title": "Berlin, 1834|1838"}})
    assert catalogue(letters)["title"]["a"] == "Berlin, 1834|1838"
