"""What the user removes is gone, and all that is left still works."""

import json
import zipfile
from dataclasses import asdict, replace

import polars as pl
import pytest

from ner_runners.base import Settings
from ner_runners.training.lessons import Lesson, encode_lessons
from scoring.spot_check.sample import Answer
from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.decide.combination import add_combination
from tagwise.decide.spot_check import SpotCheck
from tagwise.derived.corrected_layer import last_correction
from tagwise.derived.votes import add_vote
from tagwise.editing.changes import document_losses, remove_documents, remove_layer
from tagwise.errors import TagwiseError
from tagwise.hosting import host
from tagwise.hosting.settings import HostSettings
from tagwise.importing import add_files
from tagwise.jobs import can_continue, start, wait
from tagwise.jobs.plan import model_folder
from tagwise.judgements.corrections import Correction
from tagwise.names.authority import authority, merge, rename_entry, set_identifiers
from tagwise.query.choices import Choices
from tagwise.refresh import refresh
from tagwise.store.study import Study
from tagwise.store.tagger_data import save_data
from tagwise.ui.menu import PAGES, PARTS
from tests.decide.letters import add_letters
from tests.support.openai_server import completion, openai_server
from tests.support.pages import open_page
from tests.support.studies import corrected, fill

SECRET = "[Zebulon Quix|PER] bleef te [Delft|LOC], xylophoon."
WORDS = ("Zebulon", "Quix", "xylophoon", "private-letter")


def traces(folder):
    """The files in which one of the secret words stands, however they are packed."""
    holding = []
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        data = file.read_bytes()
        if file.suffix == ".parquet":
            data = repr(pl.read_parquet(file).rows()).encode()
        elif zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        if any(word.encode() in data for word in WORDS):
            holding.append(file.name)
    return holding


@pytest.fixture
def worked(study):
    """Letters with a secret one among them, and work of every kind that quotes it."""
    add_letters(study, range(12))
    taggers = list(study.layers())
    fill(study, {name: {"private-letter": SECRET} for name in taggers})
    check = SpotCheck(study, Choices.saved(study))
    names = check.design.pool.candidates
    check.save({name: Answer("right" if n % 3 else "wrong") for n, name in enumerate(names)})
    add_vote(study, Choices.saved(study), taggers[:2], 1, "vote")
    add_combination(study, Choices.saved(study))
    corrected(study).correct("private-letter", Edit(0, 12, "ORG"))
    corrected(study).add(replace(Correction.of(last_correction(study)), document=None))
    rename_entry(study, ("PER", "Zebulon Quix"), "Quix, Zebulon")
    merge(study, "LOC", ["Delft", "Leiden"], "Zebulon Quix")
    set_identifiers(study, {("ORG", "Zebulon Quix"): "Q1"})
    study.entities.keep_apart("PER", "Zebulon Quix", "Piet")
    study.settings.update(document="private-letter", counted_names=["Zebulon Quix (PER)"])
    return study


def test_a_removed_text_is_in_no_file(worked, cli, home):
    for command in (["index"], ["verdict"], ["counts", "--layer", "vote"]):
        assert cli(command[0], worked.path, *command[1:]).code == 0
    assert len(traces(home)) > 2
    assert cli("remove", worked.path, "--document", "private-letter").code == 0
    assert cli("pack", worked.path, "--output", home / "after.tagpack").code == 0
    assert traces(home) == []
    assert authority(worked).entry(("LOC", "Leiden")) == ("LOC", "Delft")


@pytest.mark.parametrize("removed", ["a document", "every document", "a tagger", "corrections"])
def test_every_command_and_page_works_after_a_removal(worked, cli, removed, tmp_path):
    if "document" in removed:
        remove_documents(worked, worked.ids()[: 1 if removed == "a document" else None])
    else:
        remove_layer(
            worked, "corrected names" if removed == "corrections" else next(iter(worked.layers()))
        )
    output = ["--output", tmp_path / "out"]
    commands = [["verdict"], ["ask"], ["index"], ["info"], ["divergence"], ["export"]]
    for name, *options in [*commands, ["report", *output], ["pack", *output]]:
        done = cli(name, worked.path, *options)
        assert done.code == 0 or removed == "every document", done.err
    for address in [*PAGES, *(part for parts in PARTS.values() for part in parts)]:
        assert not open_page(address, worked).error, address


def test_only_the_replies_about_a_removed_text_go(study, home):
    study.add_documents([Document("a", "Zebulon Quix bleef."), Document("b", "Anna bleef.")])

    def answer(request):
        name = "Zebulon Quix" if "Quix" in json.dumps(request.body) else "Anna"
        return completion(json.dumps({"entities": [{"text": name, "label": "PER"}]}))

    with openai_server(answer) as service:
        layer = start(study, Settings("gpt", "small", options={"base_url": service.url}))
        wait(study)
    assert sorted(saved.document for saved in study.replies.all()) == ["a", "b"]
    remove_documents(study, ["a"])
    assert ([saved.document for saved in study.replies.all()], traces(home)) == (["b"], [])
    remove_layer(study, layer)
    assert study.replies.all() == []


def test_a_text_is_cut_out_of_a_file_that_other_texts_still_need(study, cli, home, tmp_path):
    letter = '<TEI xml:id="{}"><teiHeader/><text><body><p>{} bleef.</p></body></text></TEI>'
    letters = letter.format("private-letter", "Zebulon Quix") + letter.format("b", "Anna")
    corpus = f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{letters}</teiCorpus>'
    add_files(study, [("all.xml", corpus.encode())])
    fill(study, {"tagger": {"b": "[Anna|PER] bleef."}})
    remove_documents(study, ["private-letter"])
    assert traces(home) == []
    written = tmp_path / "edition.zip"
    assert cli("export", study.path, "--format", "originals", "--output", written).code == 0
    with zipfile.ZipFile(written) as archive:
        assert b">Anna</persName> bleef." in archive.read("all.xml")


def trained_layer(study):
    lesson = Lesson("Zebulon Quix bleef.", 0, (Mention(0, 12, "PER"),), 0)
    study.add_documents([Document("a", lesson.text), Document("b", "Anna bleef.")])
    settings = Settings(
        "trained", "blank", "en", {"data": save_data(study, encode_lessons([lesson]))}
    )
    study.save_layer(Layer("trained", "tagger", {"settings": asdict(settings)}))
    study.put("trained", {"b": Annotation()})
    (folder := model_folder(study, settings)).mkdir(parents=True)
    (folder / "strings.json").write_text(lesson.text)
    return folder


def test_a_model_goes_with_its_layer(study):
    folder = trained_layer(study)
    remove_documents(study, ["b"])
    assert folder.exists()
    remove_layer(study, "trained")
    assert not folder.exists()


def test_a_model_goes_with_a_text_that_it_learned_from(study, home):
    trained_layer(study)
    assert "The model behind trained" in document_losses(study, ["a"])
    remove_documents(study, ["a"])
    assert (traces(home), study.covered("trained")) == ([], {"b"})
    assert not can_continue(study, "trained")


def test_a_removal_that_was_broken_off_is_finished_later(worked, home, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr("tagwise.editing.changes.erase_leftovers", lambda study: None)
        remove_documents(worked, ["private-letter"])
    assert traces(home)
    refresh(worked)
    assert traces(home) == []


def test_at_the_quota_removing_a_layer_makes_room_for_any_study():
    server = host.share(HostSettings(disk_mb=1))
    try:
        workspace = server.visitors.visit(server.visitors.admit())
        with workspace.create("full") as full, workspace.create("other") as other:
            full.add_documents([Document("a", "Anna")])
            with pytest.raises(TagwiseError, match="Delete a study or a layer"):
                for number in range(99):
                    full.save_layer(Layer(f"layer {number}"))
                    full.put(f"layer {number}", {"a": Annotation(extra={"x": "x" * 200_000})})
            text = Document("b", "Piet " * 35_000)
            with pytest.raises(TagwiseError, match="Delete a study or a layer"):
                other.add_documents([text, replace(text, id="c")])
            for name in ("layer 0", "layer 1"):
                remove_layer(full, name)
            other.add_documents([text, replace(text, id="c")])
    finally:
        host.stop_sharing()


def test_a_new_layer_does_not_take_a_removed_ones_place(study, cli):
    fill(study, {"a": {"x": "[Anna|PER] te Delft"}, "b": {"x": "[Anna|PER] te [Delft|LOC]"}})
    add_vote(study, Choices.saved(study), ["a", "b"], 2, "vote")
    study.settings.update(shown={"a": False}, chosen_layer="a", gold="a")
    before = study.annotations("vote", ["x"])
    assert cli("remove", study.path, "--layer", "a").code == 0
    fill(study, {"a": {"x": "Anna te [Delft|LOC]"}})
    assert cli("info", study.path).code == 0
    with Study(study.path) as again:
        assert again.annotations("vote", ["x"]) == before
        choices = Choices.saved(again)
        assert (choices.gold, choices.systems) == (None, ("b", "vote", "a"))
        assert again.settings.chosen_layer is None
