import pytest

from ner_runners.base import Settings
from ner_runners.gpt import Question
from tagwise.corpus.label_set import KEYS, Label, LabelSet
from tagwise.errors import TagwiseError
from tagwise.export.setting_rules import check_setting
from tagwise.query.choices import Choices
from tagwise.query.study_labels import (
    add_label,
    choose_labels,
    hidden_labels_note,
    labels_to_mark,
    prompt_labels,
    remove_label,
    save_label,
    study_labels,
)
from tagwise.store.settings import Saved
from tests.support.studies import fill

TAGGED = {"a": {"log": "[Cook|PERSON] sailed the Endeavour in [1768|DATE]."}}
SHIPS = {"ships": {"log": "Cook sailed the [Endeavour|ship] in 1768."}}


def test_a_typed_label_is_offered_at_once_and_counts_when_a_layer_has_it(study):
    fill(study, TAGGED)
    ship = add_label(study, " SHIP ", "without\nHMS")
    assert (ship.name, ship.key, ship.rule) == ("SHIP", "S", "without HMS")
    assert ship in labels_to_mark(study, Choices.saved(study))
    assert Choices.saved(study).labels == ("PER", "LOC", "ORG")
    fill(study, SHIPS)
    assert Choices.saved(study).labels == ("PER", "LOC", "ORG", "SHIP")
    assert list(study_labels(study)) == ["PER", "LOC", "ORG", "TIME", "SHIP"]
    assert study_labels(study)["SHIP"] == ship


@pytest.mark.parametrize("chosen_first", [True, False])
def test_a_typed_label_outlasts_a_choice_among_the_others(study, chosen_first):
    fill(study, TAGGED)
    steps = [lambda: choose_labels(study, ["PER"]), lambda: add_label(study, "SHIP")]
    for step in steps if chosen_first else reversed(steps):
        step()
    assert Choices.saved(fill(study, SHIPS)).labels == ("PER", "SHIP")


def test_another_word_for_a_label_gives_that_label(study):
    assert add_label(study, "Person", "no titles").name == "PER"
    assert study_labels(study).rules(["PER", "LOC"]) == {"PER": "no titles"}


def test_what_a_layer_brings_is_listed_and_never_hidden_without_a_word(study):
    add_label(fill(study, TAGGED | SHIPS), "ship")
    assert hidden_labels_note(study, Choices.saved(study)) == "Not counted: TIME."
    remove_label(study, "ship")
    assert "ship" in study_labels(study)
    assert hidden_labels_note(study, Choices.saved(study)) == "Not counted: TIME and ship."


def test_a_language_model_is_asked_for_own_labels_and_told_the_rules(study):
    usual = ("PERSON", "LOCATION", "ORGANIZATION")
    assert prompt_labels(study, usual) == {}
    add_label(study, "SHIP", "not {text}")
    add_label(study, "PER", "no titles")
    question = Question(Settings("gpt", "m", "en", prompt_labels(study, usual)))
    assert question.labels == [*usual, "SHIP"]
    assert "PERSON (no titles), LOCATION, ORGANIZATION, SHIP (not {text})." in question.prompt("x")


def test_no_two_labels_share_a_colour_or_a_key():
    labels = LabelSet(Label(f"KIND{number}") for number in range(60)).values()
    assert len({label.colour for label in labels}) == 60
    assert sorted(label.key for label in labels if label.key) == sorted(KEYS)


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        (Label(""), "1 to 40"),
        (Label("A,B"), "no comma"),
        (Label("SHIP", key="p"), "PER already has that key"),
        (Label("SHIP", key="Y"), "are taken"),
        (Label("SHIP", colour="#0072B2"), "PER already has that colour"),
        (Label("SHIP", colour="red;"), "in the form"),
    ],
)
def test_a_label_that_would_clash_is_refused(study, label, reason):
    with pytest.raises(TagwiseError, match=reason):
        save_label(study, label)
    assert "SHIP" not in study_labels(study)


def test_a_list_from_a_file_is_checked(study):
    add_label(study, "SHIP")
    check_setting(Saved.label_list, study.settings.label_list)
    for broken in ([{"name": "A", "colour": "url(x)"}], [{"rule": ""}], [{"name": 1}], "SHIP"):
        with pytest.raises(TagwiseError):
            check_setting(Saved.label_list, broken)
