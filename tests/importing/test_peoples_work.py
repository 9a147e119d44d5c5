"""An edition's own names are no tagger, and next month's letters join them."""

import json

import pytest

from scoring.spot_check.sample import Answer
from tagwise.corpus.model import Layer, Mention
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import Verdict
from tagwise.decide.verdict_words import cautions
from tagwise.derived.gold_versions import put_in_place
from tagwise.editing.changes import remove_layer
from tagwise.importing import add_files
from tagwise.query.choices import Choices, save_systems
from tagwise.store.older_records import adopt_older_records
from tagwise.store.study import Study
from tests.support.app import running_app
from tests.support.pages import open_page
from tests.support.studies import fill, undo_last
from tests.support.tab import Tab

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>
<p><persName>Anna</persName> left Delft on day {}.</p></body></text></TEI>"""


def letters(folder, numbers):
    return [(f"{folder}letter {n}.xml", TEI.format(n).encode()) for n in numbers]


@pytest.fixture
def edition(study):
    add_files(study, letters("may/", range(12)))
    markup = {"one": "[Anna|PER] left [Delft|LOC]", "two": "[Anna|PER] [left|LOC] Delft"}
    fill(
        study,
        {n: {f"letter {d}": f"{m} on day {d}." for d in range(12)} for n, m in markup.items()},
    )
    check = SpotCheck(study, Choices.saved(study))
    names = check.design.pool.candidates
    check.save({name: Answer("wrong" if name.start == 5 else "right") for name in names})
    return study


def test_the_editors_are_neither_a_candidate_nor_the_gold_until_the_user_says(edition, cli):
    assert list(json.loads(cli("verdict", edition.path).out)["candidates"]) == ["one", "two"]
    assert Choices.saved(edition).gold is None
    save_systems(edition, ["may", "one"])
    assert Choices.saved(edition).systems == ("may", "one")


@pytest.mark.parametrize("folder", ["", "june/", "may/"])
@pytest.mark.parametrize("numbers", [range(12, 13), range(12, 20), range(20)])
def test_later_letters_join_the_editors_and_the_verdict_stays(edition, folder, numbers):
    before = Verdict.of(edition, Choices.saved(edition)).scores_table()
    add_files(edition, letters(folder, numbers))
    assert list(edition.layers()) == ["may", "one", "two"]
    assert edition.size("may").documents == numbers[-1] + 1
    assert Verdict.of(edition, Choices.saved(edition)).scores_table().equals(before)


def test_the_command_says_what_it_assumed_and_can_be_told_otherwise(tmp_path, cli):
    (file := tmp_path / "letter.xml").write_text(TEI.format(1))
    assert "people's work" in cli("add", tmp_path / "a.tagwise", file).err
    assert cli("add", tmp_path / "b.tagwise", file, "--made-by", "tagger").err == ""
    with Study(tmp_path / "b.tagwise") as study:
        assert Choices.saved(study).systems == ("letter",)


def test_an_edition_that_is_made_the_gold_stays_it_as_letters_join(tmp_path, cli):
    for name, data in letters("may/", range(2)) + letters("june/", range(2, 4)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    path = tmp_path / "a.tagwise"
    for arguments in (["may"], ["may", "--gold"], ["june"]):
        assert cli("add", path, tmp_path / arguments[0], *arguments[1:]).code == 0
    with Study(path) as study:
        assert (Choices.saved(study).gold, study.size("may").documents) == ("may", 4)


def test_label_studios_predictions_compete_and_its_annotations_do_not(study):
    result = [{"type": "labels", "value": {"start": 0, "end": 4, "labels": ["PER"]}}]
    task = {
        "data": {"text": "Anna bleef."},
        "annotations": [{"completed_by": 1, "result": result}],
        "predictions": [{"model_version": "model", "result": result}],
    }
    add_files(study, [("tasks.json", json.dumps([task]).encode())])
    assert Choices.saved(study).systems == ("model",)


def test_the_app_offers_to_tag_just_the_new_letters(study, home, cli, tmp_path):
    add_files(study, letters("may/", range(2)))
    (tmp_path / "places.txt").write_text("Delft\nGouda\n")
    assert cli("tag", study.path, "--tagger", "list", "--model", tmp_path / "places.txt").code == 0
    with running_app(home) as app, Tab(app.url) as tab:
        tab.upload("Your files", *letters("", [2])[0]).click("Add to the study")
        assert "only the 1 new text" in tab.visit("Read").visit("Corpus").text
        tab.click("Tag the new texts")
        tab.visit("Taggers").wait_for("3 names in 3 texts")


def test_read_shows_the_editors_names_before_any_tagger_has_run(study):
    add_files(study, letters("may/", range(2)))
    assert any("may marks 1 name here" in text.value for text in open_page("read", study).markdown)


def test_an_older_studys_editors_and_what_was_combined_from_them_stop_competing(study):
    fill(study, {name: {"a": "[Anna|PER]"} for name in ("editors", "one", "vote")})
    study.save_layer(Layer("editors", "imported", {"format": "TEI"}))
    study.save_layer(Layer("vote", "vote", {"members": ["editors", "one"]}))
    study.records("setting")["shown"] = dict.fromkeys(study.layers(), True)
    adopt_older_records(study)
    assert Choices.saved(study).systems == ("one",)


def test_later_letters_also_join_the_corrected_version_of_the_gold(edition):
    edition.settings.gold = "may"
    version = put_in_place(edition, "letter 0", Mention(10, 15, "LOC"))
    add_files(edition, letters("june/", range(12, 20)))
    assert (Choices.saved(edition).gold, edition.size(version)[:2]) == (version, (20, 21))
    undo_last(edition, "gold correction")
    assert (Choices.saved(edition).gold, version in edition.layers()) == ("may", False)


def test_the_verdict_says_when_no_answer_is_about_the_letters_tagged_later(edition):
    assert not any(
        "tagged later" in x for x in cautions(Verdict.of(edition, Choices.saved(edition)))
    )
    later = {f"letter {n}": f"[Anna|PER] left Delft on day {n}." for n in range(12, 20)}
    fill(edition, {"one": later, "two": later})
    said = " ".join(cautions(Verdict.of(edition, Choices.saved(edition))))
    assert "No answer is about the 8 documents tagged later" in said


def test_later_letters_join_a_version_whose_first_gold_was_removed(edition):
    edition.settings.gold = "may"
    version = put_in_place(edition, "letter 0", Mention(10, 15, "LOC"))
    remove_layer(edition, "may")
    add_files(edition, letters("june/", range(12, 20)))
    add_files(edition, letters("july/", [20]), layer=version)
    assert (list(edition.layers()), edition.size(version).documents) == (
        ["one", "two", version],
        21,
    )
