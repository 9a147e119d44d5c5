import pytest

from scoring.scores import Score
from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.derived import gold_versions
from tagwise.errors import TagwiseError
from tagwise.explain.span_inspector import place_at
from tagwise.query.choices import Choices, versions
from tests.support.studies import fill, undo_last

GOUDA, DELFT = Mention(17, 22, "LOC"), Mention(37, 42, "LOC")


def stored(study, layer, document="b"):
    return study.annotations(layer, [document])[document].mentions


def test_a_sitting_makes_one_version_and_the_old_one_stays(letters, compare):
    before = stored(letters, "gold")
    assert Score.of(compare(letters).counts("second")) == Score(5, 2, 3)
    assert gold_versions.put_in_place(letters, "b", GOUDA) == "gold (version 2)"
    assert gold_versions.put_in_place(letters, "b", DELFT) == "gold (version 2)"
    assert Score.of(compare(letters).counts("second")) == Score(7, 0, 2)
    assert stored(letters, "gold") == before
    assert Choices.saved(letters).systems == ("first", "second")


def test_a_closed_version_is_followed_by_the_next(letters):
    gold_versions.close_version(letters, gold_versions.put_in_place(letters, "b", GOUDA))
    third = gold_versions.put_in_place(letters, "b", DELFT)
    assert versions(letters, third) == [
        "gold",
        "gold (version 2)",
        "gold (version 3)",
    ]
    assert DELFT not in stored(letters, "gold (version 2)")


def test_undoing_every_correction_leaves_no_trace(letters):
    gold_versions.put_in_place(letters, "b", GOUDA)
    version = gold_versions.put_in_place(letters, "b", DELFT)
    undo_last(letters, "gold correction")
    assert set(stored(letters, version)) == {*stored(letters, "gold"), GOUDA}
    undo_last(letters, "gold correction")
    assert (Choices.saved(letters).gold, version in letters.layers()) == ("gold", False)


def test_undoing_keeps_a_version_that_holds_other_work(letters):
    version = gold_versions.put_in_place(letters, "b", GOUDA)
    letters.put(version, {"a": Annotation()})
    undo_last(letters, "gold correction")
    assert stored(letters, version, "a") == ()


def test_a_correction_that_changes_nothing_makes_no_version(letters):
    assert gold_versions.put_in_place(letters, "b", Mention(0, 4, "PER")) == "gold"


def test_a_correction_keeps_the_golds_spelling_its_link_and_the_name_around_it(study):
    fill(study, {"tagger": {"a": "Bank van Delft"}})
    bank, town = Mention(0, 14, "org"), Mention(9, 14, "loc", link="Q690")
    study.save_layer(Layer("gold"))
    study.put("gold", {"a": Annotation((bank, town))})
    version = gold_versions.put_in_place(study, "a", Mention(9, 14, "ORG"))
    assert stored(study, version, "a") == (bank, town._replace(label="org"))


def test_one_name_replaces_the_pieces_that_it_covers(study):
    fill(study, {"gold": {"a": "[Jan|PER] [de Witt|PER]"}})
    whole = Mention(0, 11, "PER")
    assert stored(study, gold_versions.put_in_place(study, "a", whole), "a") == (whole,)


def test_a_gold_without_positions_is_corrected_through_the_anchor_lens(study):
    fill(study, {"tagger": {"a": "Anna te [Delft|LOC]"}})
    study.save_layer(Layer("gold"))
    study.put("gold", {"a": Annotation((Mention(-1, -1, "ORG", "Delft"),))})
    study.settings.lenses = ["anchor"]
    town = Mention(8, 13, "LOC")
    assert stored(study, gold_versions.put_in_place(study, "a", town), "a") == (town,)


def test_what_the_gold_does_not_cover_is_not_corrected(letters):
    letters.put("gold", {"b": Annotation((), regions=((0, 10),))})
    letters.uncover("gold", ["c"])
    with pytest.raises(TagwiseError, match="outside the passages"):
        gold_versions.put_in_place(letters, "b", GOUDA)
    with pytest.raises(TagwiseError, match="does not cover"):
        gold_versions.put_in_place(letters, "c", Mention(0, 2, "PER"))
    with pytest.raises(TagwiseError, match="changed in the meantime"):
        gold_versions.correct(letters, "a", remove=[GOUDA])
    assert not place_at(letters, Choices.saved(letters), "b", 18).correctable
    assert list(letters.layers()) == ["gold", "first", "second"]


def test_a_place_shows_who_says_what(letters):
    place = place_at(letters, Choices.saved(letters), "a", 1)
    assert [(r.mention[:3], r.systems) for r in place.gold] == [((0, 11, "PER"), ("second",))]
    assert [(r.mention[:2], r.systems, r.error) for r in place.others] == [
        ((0, 3), ("first",), "split"),
        ((4, 11), ("first",), "split"),
    ]


def test_the_editor_resizes_nests_and_removes_in_the_gold(study):
    fill(study, {"gold": {"a": "[Bank|ORG] van Delft"}})
    gold_versions.make_edit(study, "a", Edit(0, 14, "ORG"))
    version = gold_versions.make_edit(study, "a", Edit(9, 14, "LOC", nested=True))
    assert stored(study, version, "a") == (Mention(0, 14, "ORG"), Mention(9, 14, "LOC"))
    gold_versions.make_edit(study, "a", Edit(9, 14, None))
    assert stored(study, version, "a") == (Mention(0, 14, "ORG"),)
