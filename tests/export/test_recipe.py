import math
import re
from dataclasses import asdict

import pytest

from ner_runners.base import Settings
from tagwise.corpus.model import Layer
from tagwise.errors import TagwiseError
from tagwise.export import archive
from tagwise.export.recipe.choosing import choices_of
from tagwise.export.recipe.reading import read_recipe
from tagwise.export.recipe.steps import still_to_tag
from tagwise.export.recipe.writing import write_recipe
from tagwise.query.choices import Choices
from tagwise.store.settings import Saved

SETTINGS = {
    "shown": {"first": False},
    "labels": ["PER", "LOC"],
    "mode": "partial",
    "lenses": ["anchor", "titles"],
    "lens_options": {"anchor": {"every_occurrence": True}, "titles": {"words": ["no", "1e3"]}},
    "label_map": {"MISC": "PER"},
}


def test_the_recipe_that_the_app_writes_gives_the_same_choices(letters):
    letters.settings.update(**SETTINGS | {"beta": math.inf})
    recipe = read_recipe(write_recipe(letters).encode())
    assert choices_of(letters, recipe.scoring) == Choices.saved(letters)


def test_it_runs_here_and_beside_its_archive_with_no_model(letters, cli, tmp_path, monkeypatch):
    made = Settings(
        "absent", "1.10", "no", {"temperature": 0.0, "labels": ["on", "1e3"], "x": None}
    )
    letters.save_layer(Layer("second", "tagger", {"settings": asdict(made)}))
    letters.uncover("second", ["c"])
    letters.settings.update(**SETTINGS)
    file = tmp_path / "letters.yaml"
    file.write_text(write_recipe(letters), encoding="utf-8")
    assert still_to_tag(letters, read_recipe(file.read_bytes()).taggers[0], tmp_path) is None
    here = cli("run", file)
    assert "second,micro,3,2,1,60.00,75.00,66.67" in here.out
    assert "Check-up: second lacks 1 of the gold's 3 documents" in here.err
    monkeypatch.setenv("TAGWISE_HOME", str(tmp_path / "another machine"))
    assert "no archive at" in cli("run", file).err
    with (tmp_path / "test.tagpack").open("wb") as out:
        archive.pack(letters, out)
    assert cli("run", file).out == cli("run", file).out == here.out


def test_files_are_added_and_scored(cli, tmp_path):
    (tmp_path / "truth.conll").write_text("Anna B-PER\nte O\nDelft B-LOC\n")
    (tmp_path / "found.conll").write_text("Anna B-PER\nte O\nDelft O\n")
    recipe = """
        Files:
          - {path: truth.conll, as: truth}
          - {path: "f*.conll", as: 1.10}
        Gold: truth
        Labels: person, loc
        Mode: Exact
        Lenses:
    """
    (tmp_path / "study.yaml").write_text(recipe, encoding="utf-16")
    first, again = (cli("run", tmp_path / "study.yaml") for _ in range(2))
    assert "1.10,micro,1,0,1,100.00,50.00,66.67" in first.out
    assert (again.code, again.out) == (0, first.out)
    assert (tmp_path / "study.tagwise").exists()


def test_without_a_gold_it_gives_the_divergence_and_leaves_the_apps_choices(letters, cli, tmp_path):
    letters.remove_layer("gold")
    (tmp_path / "study.yaml").write_text("study: test\nlabels: [PER]")
    result = cli("run", tmp_path / "study.yaml")
    assert result.out.startswith("document,PER:first,PER:second,PER:divergence")
    assert Saved.labels not in letters.settings


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "must have lines such as"),
        ("gold: a\n\tmode: bag", "at line 2"),
        ("lense: [trim]", "Did you mean lenses?"),
        ("lenses: [blur]", "no lens called blur"),
        ("lenses: [{anchor: {every_occurrence: often}}]", "is yes or no"),
        ("lenses: [{trim: {words: a}}]", "no setting called words"),
        ("mode: fuzzy", "mode must be exact"),
        ("beta: -1", "a number from 0 up"),
        ("gold: [a, b]", "takes one value"),
        ("labels: {a: b}", "a list of names"),
        ("taggers: [{model: x}]", "tagger: flair"),
        ("taggers: [{tagger: gpt, limit: 0}]", "1 or more"),
        ("taggers: [{tagger: gpt, options: {api_key: x}}]", "may not stand in a file"),
        ("labels: &a [PER]\nsystems: *a", "Write the value out"),
        ("gold: " + "[" * 600, "too deep"),
        ("#" * 1_000_001, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_recipe_names_its_fault(text, words):
    with pytest.raises(TagwiseError, match=re.escape(words)):
        read_recipe(text.encode())


def test_a_python_tag_stays_text():
    assert read_recipe(b"gold: !!python/name:os.getcwd truth").scoring == {"gold": "truth"}


def test_a_missing_file_makes_no_study(cli, tmp_path):
    (tmp_path / "study.yaml").write_text("files: letters.zip")
    result = cli("run", tmp_path / "study.yaml")
    assert (result.code, "no file or folder" in result.err) == (1, True)
    assert not (tmp_path / "study.tagwise").exists()
