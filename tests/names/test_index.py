import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.corpus.name_list import KnownName, NameList
from tagwise.corpus.spreadsheet import table_file
from tagwise.errors import TagwiseError
from tagwise.names.authority import (
    merge,
    rename_entry,
    separate,
    set_identifiers,
    variants,
)
from tagwise.names.index import NameIndex
from tagwise.names.index_table import read_changes
from tagwise.query.choices import Choices
from tagwise.store.tagger_data import save_list
from tests.support.studies import fill

DARWIN = ("PER", "Charles Darwin")


def index(study, layer="a"):
    return NameIndex(study, Choices(), layer)


def rows(study):
    return index(study).table().to_numpy().tolist()


@pytest.fixture
def darwin(study):
    texts = {
        "one": "[Charles Darwin|PER] left [Down|LOC][.|PER] [C.\nDarwin|PER] came back.",
        "two": "Dear [C. Darwin|PER], of [Down|LOC]. [=Lyell; Co|ORG]",
    }
    fill(study, {"a": texts}).set_metadata({"one": {"year": 1859, "name": "First"}})
    return study


def test_an_entry_has_spellings_mentions_documents_and_lines(darwin):
    merge(darwin, "PER", ["C. Darwin"], "Charles Darwin")
    assert rows(darwin) == [
        ["Charles Darwin", "PER", "", "C. Darwin; Charles Darwin", 3, 2],
        ["Down", "LOC", "", "Down", 2, 2],
        ["=Lyell; Co", "ORG", "", "=Lyell; Co", 1, 1],
    ]
    lines = index(darwin).lines(0, 1, 5)
    assert [(line.title, *line.context[:2]) for line in lines] == [
        ("First", "Charles Darwin left Down. ", "C. Darwin"),
        ("two", "Dear ", "C. Darwin"),
    ]
    assert index(darwin).search("c. DÁR")["name"].to_list() == ["Charles Darwin"]
    assert index(darwin).search(by_alphabet=True)["label"].to_list() == ["PER", "LOC", "ORG"]
    first = index(darwin).by_document().iloc[0].to_dict()
    assert (first["mentions"], first["year"], first["name (metadata)"]) == (2, 1859, "First")


def test_merges_follow_each_other_and_can_be_undone(darwin):
    merge(darwin, "PER", ["C. Darwin"], "Charles Darwin")
    set_identifiers(darwin, {("PER", "C. Darwin"): "Q1035"})
    merge(darwin, "PER", ["Charles Darwin"], "Darwin, Charles")
    assert rows(darwin)[0][:3] == ["Darwin, Charles", "PER", "Q1035"]
    merge(darwin, "PER", ["Darwin, Charles"], "Charles Darwin")
    assert rows(darwin)[0][::4] == ["Charles Darwin", 3]
    merge(darwin, "PER", ["C. Darwin", "Charles Darwin"], "C. Darwin")
    assert variants(darwin)[DARWIN] == "C. Darwin"
    separate(darwin, DARWIN)
    assert [row[:3:2] for row in rows(darwin) if row[1] == "PER"] == [
        ["C. Darwin", "Q1035"],
        ["Charles Darwin", ""],
    ]


def test_identifiers_come_from_the_user_a_list_or_the_layer(darwin):
    marks = Mention(0, 14, "PER", link="Q1"), Mention(20, 24, "LOC", link="Q2")
    darwin.put("a", {"one": Annotation(marks)})
    assert index(darwin).find(DARWIN).identifier == "Q1"
    listed = [
        KnownName("Charles Darwin", "person", "Q1035", ("C. Darwin", "Darwin")),
        KnownName("Emma Darwin", "PER", "Q3", ("Darwin",)),
    ]
    save_list(darwin, NameList("people", tuple(listed)))
    assert variants(darwin) == {("PER", "C. Darwin"): "Charles Darwin"}
    set_identifiers(darwin, {("LOC", "Down"): ""})
    assert [row[2] for row in rows(darwin)] == ["Q1035", "", ""]
    separate(darwin, ("PER", "C. Darwin"))
    assert not variants(darwin)


def test_a_round_through_openrefine(darwin, cli, tmp_path):
    out = cli("index", darwin.path, "--layer", "a").out
    assert out.splitlines()[:2] == [
        "name,label,identifier,spellings,mentions,documents",
        "Down,LOC,,Down,2,2",
    ]
    edited = (
        out.replace("C. Darwin,PER,,", "Charles Darwin,PER,Q1035,") + "Nobody,PER,Q5,Nobody,1,1\n"
    )
    (path := tmp_path / "refined.csv").write_text(edited.replace("ORG,,", "ORG,viaf:7,"))
    done = cli("index", darwin.path, "--read", path)
    assert "gives 2 names an identifier and puts 1 spelling under another name" in done.err
    assert "1 row is not in this index and passed over, first row 6" in done.err
    table = list(csv.reader(io.StringIO(done.out)))
    assert table[1] == ["Charles Darwin", "PER", "Q1035", "C. Darwin; Charles Darwin", "3", "2"]
    assert table[3][:3] == ["'=Lyell; Co", "ORG", "viaf:7"]

    split = b"name;label;spellings;Wikidata ID\nDarwin;PER;Charles Darwin;\nC.D.;PER;C. Darwin;Q9"
    read_changes(index(darwin), "split.csv", split).save()
    assert [row[:3:2] for row in rows(darwin) if row[1] == "PER"] == [
        ["C.D.", "Q9"],
        ["Darwin", "Q1035"],
    ]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("who,what\nDown,LOC", "needs the columns name and label"),
        ("name,label,identifier\nDown,LOC,Q1\nDown,LOC,Q2", "Rows 2 and 3 give “Down” two"),
    ],
)
def test_a_table_that_cannot_be_right_names_the_cause(darwin, table, cause):
    with pytest.raises(TagwiseError, match=cause):
        read_changes(index(darwin), "index.csv", table.encode())


@given(st.lists(st.text("aB é;,'=\"", min_size=1, max_size=5), min_size=1, max_size=6))
def test_an_unedited_table_changes_nothing(study, names):
    study.remove_documents(study.ids())
    study.add_documents([Document("d", "x")])
    study.save_layer(Layer("a"))
    study.put("a", {"d": Annotation(tuple(Mention(-1, -1, "PER", name) for name in ["x", *names]))})
    changes = read_changes(index(study), "index.csv", table_file(index(study).table(), "csv"))
    assert not changes and not changes.unknown


def test_the_command_says_what_is_missing(study, cli):
    assert "Run a tagger first" in cli("index", study.path).err
    fill(study, {"a": {"d": "[Batavia|SHIP]"}})
    assert cli("index", study.path, "--layer", "b").code == 1
    assert cli("index", study.path, "--layer", "a").out.endswith("Batavia,SHIP,,Batavia,1,1\n")


def test_an_entry_keeps_its_id_and_identifier_under_a_new_heading(darwin):
    merge(darwin, "PER", ["C. Darwin"], "Charles Darwin")
    set_identifiers(darwin, {("PER", "Charles Darwin"): "Q1035"})
    (before,) = darwin.entities.all()
    rename_entry(darwin, ("PER", "Charles Darwin"), "Darwin, Charles")
    (after,) = darwin.entities.all()
    assert (after.id, after.identifiers) == (before.id, {"Wikidata": "Q1035"})
    assert rows(darwin)[0][:3] == ["Darwin, Charles", "PER", "Q1035"]
