"""Studies and archives of each format. The files in `saved` never change.

Those of formats 1 and 2 were made by the releases that wrote them, as were the outputs beside them.
"""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from tagwise.decide import gold_making
from tagwise.decide.goals import current_goal
from tagwise.decide.spot_check import SpotCheck
from tagwise.derived.corrected_layer import last_correction
from tagwise.derived.passage_gold import finished_passages
from tagwise.names.authority import authority, variants
from tagwise.query.choices import Choices, versions
from tagwise.store.migrations import FORMAT_VERSION
from tagwise.store.study import Study
from tagwise.undo import undo
from tests.support.studies import undo_last

SAVED = Path(__file__).parent / "saved"


def test_every_format_version_has_a_saved_study():
    expected = {f"version-{number + 1}" for number in range(FORMAT_VERSION)}
    assert {file.stem for file in SAVED.glob("version-*.tagwise")} == expected


def opened(file, cli, folder):
    path = folder / f"{file.stem}.tagwise"
    if file.suffix == ".tagpack":
        assert cli("unpack", file, path).code == 0
    else:
        shutil.copy(file, path)
    return path


@pytest.fixture(params=sorted(SAVED.glob("version-*.tag*")), ids=lambda file: file.name)
def saved(request, cli, tmp_path):
    return opened(request.param, cli, tmp_path)


@pytest.fixture(params=sorted(SAVED.glob("project-*.tag*")), ids=lambda file: file.name)
def project(request, cli, tmp_path):
    """An edition with three taggers, one of them removed, and every kind of work."""
    return opened(request.param, cli, tmp_path)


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


def test_a_project_gives_the_index_the_verdict_and_the_names_that_it_gave(project, cli):
    then = json.loads((SAVED / "project-2.json").read_bytes())
    assert cli("index", project).out == then["index"]
    verdict = json.loads(cli("verdict", project, "--by", "answers").out)
    assert json.loads(then["verdict"]).items() <= verdict.items()
    assert (verdict["recall_of"], verdict["judges"]) == ("names found", {"unnamed": 9})
    exported = map(json.loads, cli("export", project).out.splitlines())
    expected = map(json.loads, (SAVED / "project-2.jsonl").read_bytes().splitlines())
    assert [line["layers"] for line in exported] == [line["layers"] for line in expected]


def test_a_projects_layers_have_their_origins(project):
    with Study(project) as study:
        assert {name: (x.kind, x.inputs) for name, x in study.layers().items()} == {
            "editors": ("human", ()),
            "one": ("tagger", ()),
            "two": ("tagger", ()),
            "both": ("vote", ("one", "two")),
            "orphan": ("vote", ()),
            "corrected names": ("corrected", ("one",)),
            "my gold": ("passages", ()),
            "my gold (version 2)": ("version", ("my gold",)),
        }
        assert study.layer("orphan").made_from == ("one", "old")


def test_a_projects_work_is_whole_and_can_be_undone(project):
    with Study(project) as study:
        kinds = Counter(judgement.kind for judgement in study.judgements.all())
        assert kinds.pop("cause") >= 1
        assert kinds == {
            "answer": 9,
            "passage": 2,
            "draft": 1,
            "correction": 2,
            "gold correction": 1,
        }
        assert study.entities.kept_apart() == [("PER", "Els Vos", "Jan Kops")]
        assert authority(study).facts({})["PER", "Anna Brill"].identifiers == ["Q1"]
        assert study.replies.get("asked") == '{"text": "Anna Brill"}'
        passage = gold_making.current_passage(study, Choices.saved(study), suggest=False)
        assert passage.marks(passage.mentions) == [(0, 6, "ORG")]

        def label_of_kops():
            names = study.annotations("corrected names", ["l0"])["l0"].mentions
            return [m.label for m in names if m.name(study.document("l0").text) == "Jan Kops"]

        assert label_of_kops() == ["ORG"]
        undo(study, last_correction(study))
        assert label_of_kops() == ["PER"]
        undo_last(study, "gold correction")
        assert Choices.saved(study).gold == "my gold"
