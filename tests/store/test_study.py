import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.store.migrations import FORMAT_VERSION
from tagwise.store.serialization import decode, encode, from_columns, to_columns
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace, locate
from tests.support.studies import fill

numbers = st.integers(-2, 7) | st.integers(-5, 10**12)
words = st.none() | st.text("0 é\n", max_size=3) | st.text(max_size=4)
spans = st.lists(st.tuples(numbers, numbers), max_size=3).map(tuple)
mentions = st.builds(
    Mention, numbers, numbers, st.text(max_size=3), words, st.none() | st.floats(0, 1), words, words
)


@given(st.lists(mentions, max_size=4).map(tuple), st.none() | spans, st.none() | st.tuples(spans))
def test_an_annotation_comes_back_as_it_was_stored(found, regions, tokens):
    annotation = Annotation(found, regions, tokens, {"invented": ["Rembrandt"]})
    assert decode(encode(annotation)) == annotation
    assert from_columns(to_columns("0 é\n0 ", annotation)) == annotation


def test_found_nothing_differs_from_failed_and_from_not_run(study):
    study.add_documents([Document(name, "a\0 𝔄\r\n") for name in ("empty", "failed", "waiting")])
    study.save_layer(Layer("tagger"))
    study.put("tagger", {"empty": Annotation()})
    study.fail("tagger", "failed", "No memory.")
    with Study(study.path) as again:
        assert again.document("empty").text == "a\0 𝔄\r\n"
        assert again.covered("tagger") == {"empty"}
        assert again.failures("tagger") == {"failed": "No memory."}
    study.put("tagger", {"failed": Annotation()})
    assert not study.failures("tagger")


def test_documents_are_read_with_their_layers_in_the_order_asked_for(study):
    study.add_documents([Document(name, f"Text {name}") for name in "abc"])
    for name, covered in (("one", "ac"), ("other", "b")):
        study.save_layer(Layer(name))
        study.put(name, dict.fromkeys(covered, Annotation((Mention(0, 4, "PERSON"),))))
    wanted = ["c", "gone", "b"]
    documents = study.documents(wanted)
    layers = {name: study.annotations(name, wanted, {"PERSON": "PER"}) for name in study.layers()}
    mapped = Annotation((Mention(0, 4, "PER"),))
    assert [document.text for document in documents] == ["Text c", "Text b"]
    assert layers == {"one": {"c": mapped}, "other": {"b": mapped}}


def test_a_failed_change_leaves_nothing_behind(study):
    with pytest.raises(TagwiseError, match="already has a document called a"):
        study.add_documents([Document("a", "x"), Document("a", "y")])
    assert study.ids() == []


def newer(path):
    connection = sqlite3.connect(path)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    connection.close()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer Tagwise"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(b"Dear diary" * 100), "not a Tagwise study"),
    ],
)
def test_a_newer_or_damaged_study_is_refused_untouched(study, spoil, message):
    fill(study, {"gold": {"a": "[Anna|PER]"}}).close()
    spoil(study.path)
    before = study.path.read_bytes()
    with pytest.raises(TagwiseError, match=message):
        Study(study.path, create=True)
    assert study.path.read_bytes() == before
    assert message in Workspace.default().listings()[0].problem


def test_any_title_gives_a_file_of_its_own_inside_the_workspace():
    workspace = Workspace.default()
    for title in ("../Brieven: *1820?", "../Brieven: *1820?", "CON", "…"):
        workspace.create(title).close()
    assert sorted(workspace.names()) == ["brieven-1820", "brieven-1820-2", "con-2", "study"]
    with locate("brieven-1820") as study:
        assert study.title == "../Brieven: *1820?"
    workspace.delete("con-2")
    assert len(workspace.listings()) == 3
    with pytest.raises(TagwiseError, match="no study"):
        workspace.open("../studies/study")


def test_the_documents_with_links_are_known_without_reading_their_mentions(study):
    fill(study, {"a": dict.fromkeys("def", "[Delft|LOC]")})
    linked = Annotation((Mention(0, 5, "LOC", link="Q690"),))
    study.put("a", {"e": linked, "f": linked})
    assert study.linked("a", [1, 2]) == {2}
