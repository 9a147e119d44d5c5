"""Each setting is declared once, and follows what it refers to."""

import pytest

from scoring.modes import MODES
from scoring.scores import AVERAGES
from tagwise.errors import TagwiseError
from tagwise.store.settings import Saved, Setting, declaration
from tagwise.wording import listed

DECLARED = [value for value in vars(Saved).values() if isinstance(value, Setting)]


@pytest.mark.parametrize("setting", DECLARED, ids=lambda setting: setting.name)
def test_a_default_has_its_type_and_a_stored_name_finds_its_declaration(setting):
    setting.check(setting.default)
    with pytest.raises(TagwiseError, match="must be"):
        setting.check(object())
    stored = setting.of("x", "y")
    assert vars(declaration(stored.name)) == vars(stored)


def test_the_words_for_a_wrong_value_name_all_that_is_allowed():
    assert Saved.mode.expects == listed(MODES, "or")
    assert Saved.average.expects == listed(AVERAGES, "or")


def test_a_setting_follows_a_renamed_layer_and_forgets_what_is_removed(letters):
    letters.settings.update(shown={"first": False}, gold="first", spot_check_batches=[["a", "b"]])
    letters.rename_layer("first", "renamed")
    assert (letters.settings.shown, letters.settings.gold) == ({"renamed": False}, "renamed")
    letters.remove_layer("renamed")
    letters.remove_documents(["a"])
    assert (letters.settings.shown, letters.settings.spot_check_batches) == ({}, [["b"]])
    assert Saved.gold not in letters.settings


def test_a_mistyped_setting_is_an_error_and_a_default_cannot_be_changed(study):
    with pytest.raises(AttributeError):
        study.settings.update(gould="x")
    study.settings.labels.append("PER")
    assert study.settings.labels == []
