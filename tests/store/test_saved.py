"""Studies saved by earlier versions. The files in `saved` never change."""

import json
import shutil
from pathlib import Path

import pytest

from tagwise.decide.goals import current_goal
from tagwise.decide.spot_check import SpotCheck
from tagwise.derived.passage_gold import finished_passages
from tagwise.names.authority import variants
from tagwise.query.choices import Choices, versions
from tagwise.store.migrations import FORMAT_VERSION
from tagwise.store.study import Study

SAVED = Path(__file__).parent / "saved"


def test_every_format_version_has_a_saved_study():
    expected = {f"version-{number + 1}" for number in range(FORMAT_VERSION)}
    assert {file.stem for file in SAVED.glob("*.tagwise")} == expected


@pytest.fixture(params=sorted(SAVED.glob("*.tag*")), ids=lambda file: file.name)
def saved(request, cli, tmp_path):
    path = tmp_path / f"{request.param.stem}.tagwise"
    if request.param.suffix == ".tagpack":
        assert cli("unpack", request.param, path).code == 0
    else:
        shutil.copy(request.param, path)
    return path


def test_texts_and_layers_are_whole(saved, cli):
    expected = (SAVED / f"{saved.stem}.jsonl").read_bytes().splitlines()
    exported = cli("export", saved).out.splitlines()
    assert list(map(json.loads, exported)) == list(map(json.loads, expected))


def test_choices_and_answers_are_whole(saved):
    with Study(saved) as study:
        choices = Choices.saved(study)
        assert study.title == "Letters, as saved"
        assert current_goal(study).name == "index"
        assert (choices.lenses, choices.label_map) == (("trim",), {"FAC": "LOC"})
        assert versions(study, choices.gold) == ["gold", "gold (version 2)"]
        assert len(SpotCheck(study, choices).sample().counted) == 6
        assert len(finished_passages(study)) == 1
        assert variants(study) == {("LOC", "Den Haag."): "Den Haag"}
        assert study.failures("sloppy") == {"odd": "It ran out of memory."}
        assert len(study.records("graph lens")) == 1
