import json

import pytest

from tagwise.query.choices import Choices
from tests.decide.letters import answer
from tests.support.pages import open_page
from tests.support.studies import fill, marked, settings_of

EDITORS = "[Mr Moffat|PER] and [Dr Kirk|PER] left [Tete|LOC] with [Sechele|PER], letter {}."
BARE = "Mr [Moffat|PER] and Dr [Kirk|PER] left [Tete|LOC] with [Sechele|PER], letter {}."
TITLED = "[Mr Moffat|PER] and [Dr Kirk|PER] left [Tete|LOC] with Sechele, letter {}."


def letters(markup):
    return {f"d{number}": markup.format(number) for number in range(30)}


@pytest.fixture
def habits(study):
    """`bare` finds every name and drops the titles. `titled` keeps them, and misses Sechele."""
    fill(study, {"bare": letters(BARE), "titled": letters(TITLED)})
    study.settings.update(labels=["PER", "LOC"], seed=1)
    return study


def verdict(cli, study, *options):
    return json.loads(cli("verdict", study.path, *options).out)


def test_only_an_edition_is_decided_by_titles_and_then_it_says_so(habits, cli):
    fill(habits, {"gold": letters(EDITORS)})
    before = settings_of(habits)
    for goal in ("network", "index", "counts"):
        loose = verdict(cli, habits, "--goal", goal)
        assert (loose["choice"], loose["candidates"]["bare"]["f"][0]) == ("bare", 100)
        assert "titles" not in str(loose["warnings"])
    exact = verdict(cli, habits, "--goal", "edition")
    assert exact["choice"] == "titled" and exact["recall_of"] == "all names"
    assert "If those are ignored, bare leads, with 100 against 86." in str(exact["warnings"])
    assert "bare leads, with 100" in cli("report", habits.path).out
    assert verdict(cli, habits, "--lens", "titles")["choice"] == "bare"
    assert settings_of(habits) == before


def test_a_large_gold_shows_the_habit_in_a_sample_and_says_so(habits, cli, monkeypatch):
    fill(habits, {"gold": letters(EDITORS)})
    monkeypatch.setattr("tagwise.decide.lens_trial.MOST_CHARACTERS", 600)
    assert "bare leads, with 100 against 86, going by a sample of the documents." in str(
        verdict(cli, habits, "--goal", "edition")["warnings"]
    )
    assert "titles" not in str(verdict(cli, habits, "--lens", "titles")["warnings"])


def test_the_remedy_is_one_click(habits, cli):
    fill(habits, {"gold": letters(EDITORS)})
    assert "press “Ignore titles and articles” on Verdict" in cli("report", habits.path).out
    page = open_page("verdict", habits)
    next(b for b in page.button if b.label == "Ignore titles and articles").click().run()
    assert Choices.saved(habits).lenses == ("titles",)
    assert "Use bare" in [heading.value for heading in page.subheader]


def test_a_judges_habit_is_told_too(habits, cli):
    answer(habits, {id_: marked(text)[1] for id_, text in letters(EDITORS).items()}, 200)
    assert "only the right person or place matters, bare leads" in str(
        verdict(cli, habits)["warnings"]
    )
    page = open_page("verdict", habits)
    next(b for b in page.button if b.label == "Go by the right person or place").click().run()
    assert verdict(cli, habits)["choice"] == "bare"


def test_one_document_left_out_and_a_label_of_one_side_are_warnings(habits, cli):
    fill(habits, {"gold": letters(EDITORS.replace("[Tete|LOC]", "Tete"))})
    habits.uncover("titled", ["d0"])
    warnings = " ".join(verdict(cli, habits)["warnings"])
    assert "titled lacks 1 of the gold's 30 documents" in warnings
    assert "The gold marks no Places (LOC)" in warnings
