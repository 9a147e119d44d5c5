from dataclasses import asdict, replace
from pathlib import Path

import pytest

from ner_runners import trained, xlmr
from ner_runners.base import Access, Passage, Settings
from ner_runners.local.words import conll_tokens
from ner_runners.training import spacy_pipeline, transformer
from ner_runners.training.held_out import train_and_hold_out, with_held_out
from ner_runners.training.lessons import Lesson, encode_lessons, tagged_sentences
from tagwise import jobs
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.decide.training import lessons, start_training, training_offer, training_settings
from tagwise.decide.verdict import Verdict
from tagwise.decide.verdict_words import cautions
from tagwise.errors import TagwiseError
from tagwise.export.report.methods import methods
from tagwise.hosting.offer import policy_for
from tagwise.hosting.settings import HostSettings
from tagwise.jobs import policy
from tagwise.query.choices import Choices
from tagwise.worker.engine import LoadedTagger
from tests.decide.letters import add_letters, letter
from tests.jobs.conftest import until
from tests.support import standins
from tests.support.studies import fill, marked


def ships(study, count=12):
    """In this gold, the places are ships."""
    truth = add_letters(study, range(count), {"fair": 0.35}, sentences=3)
    study.save_layer(Layer("gold", "human"))
    for id_, own in truth.items():
        names = (m._replace(label="SHIP" if m.label == "LOC" else "PER") for m in own)
        study.put("gold", {id_: Annotation(tuple(names))})
    study.settings.labels = ["PER", "SHIP"]
    return Choices.saved(study)


def test_lessons_are_read_as_tagging_reads_them():
    text, names = marked("[Anna|PER] [Piet|PER] te [Am-\nsterdam Noord|LOC].")
    inner = Mention(names[2].start, names[2].start + 11, "ORG")
    (sentence,) = tagged_sentences(Lesson(text, 0, (inner, *names), 0), conll_tokens)
    assert sentence.words == ["Anna", "Piet", "te", "Amsterdam", "Noord", "."]
    assert sentence.tags == ["B-PER", "B-PER", "O", "B-LOC", "I-LOC", "O"]


class Memoriser:
    """Knows the names in the passages that it was shown, and nothing else."""

    provenance = {}  # noqa: RUF012

    def train(self, shown, folder, progress):
        self.known = {lesson.text: lesson.names for lesson in shown}

    def tag(self, passages):
        return [
            Annotation(
                tuple(
                    name.at(at + name.start, at + name.end)
                    for text, names in self.known.items()
                    if (at := passage.text.find(text)) >= 0
                    for name in names
                )
            )
            for passage in passages
        ]


@pytest.mark.parametrize(("documents", "sentences"), [(12, 4), (1, 200)])
def test_a_model_that_only_memorises_does_not_win(study, tmp_path, documents, sentences):
    add_letters(study, range(documents), {"sloppy": 0.6}, gold=True, sentences=sentences)
    model, texts = Memoriser(), [Passage(d.text) for d in study.documents()]
    own = lessons(study, Choices.saved(study))
    train_and_hold_out(model, lambda _: model, own, tmp_path, lambda _: None)
    gold = study.annotations("gold", study.ids())
    assert [set(a.mentions) for a in model.tag(texts)] == [
        set(gold[i].mentions) for i in study.ids()
    ]

    study.save_layer(Layer("memoriser", "tagger"))
    study.put(
        "memoriser", dict(zip(study.ids(), with_held_out(model, tmp_path).tag(texts), strict=True))
    )
    verdict = Verdict.of(study, Choices.saved(study))
    assert verdict.choice == "sloppy"
    assert verdict.evidence.estimates.f("memoriser") == 0


def test_a_transformer_learns_a_new_label_and_its_folder_is_an_ordinary_model(
    study, tmp_path, monkeypatch
):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    monkeypatch.setattr(transformer, "RATE", 0.01)
    monkeypatch.setattr(transformer, "HEAD_RATE", 0.03)
    monkeypatch.setattr(transformer, "BATCH", 64)
    own, folder, said = lessons(study, ships(study)), tmp_path / "model", []
    settings = Settings("trained", str(standins.xlmr()))
    try:
        trained.load(settings, Access(data=encode_lessons(own), folder=folder, report=said.append))
        plain = LoadedTagger(replace(settings, tagger=xlmr.XLMR.name, model=str(folder)), Access())
        document, names, _ = letter("another")
        (found,), provenance = plain.tag([Passage(document.text)])
    finally:
        torch.set_num_threads(threads)
    assert {m[:2] for m in found.mentions if m.label == "SHIP"} == {
        m[:2] for m in names if m.label == "LOC"
    }
    assert provenance["cross_validated"] == len(own)
    assert said[0].startswith("Learning")
    assert "Anna" not in (folder / "held-out.jsonl").read_text()


def test_without_pytorch_a_spacy_pipeline_is_trained_further(study, tmp_path, monkeypatch):
    monkeypatch.setattr(trained, "has_torch", lambda: False)
    monkeypatch.setattr(spacy_pipeline, "MOST_PASSES", 4)
    assert trained.models("nl")[0].name == "nl_core_news_sm"
    access = Access(data=encode_lessons(lessons(study, ships(study, 3))), folder=tmp_path / "model")
    with pytest.raises(TagwiseError, match="needs PyTorch"):
        trained.load(Settings("trained", str(standins.xlmr())), access)
    runner = trained.load(Settings("trained", str(standins.spacy())), access)
    assert runner.provenance["labels"] == ["PER", "SHIP"]


def test_training_is_a_job_that_can_be_stopped_and_ends_in_a_verdict(study, cli):
    choices = ships(study, 3)
    assert training_offer(study, choices, "blank").possible
    layer = start_training(study, choices, "blank")
    until(lambda: jobs.jobs(study)[0].summary.startswith("Learning from your passages"))
    jobs.stop(study, layer)
    jobs.wait(study)
    assert not study.size(layer).documents

    result = cli("train", study.path, "--gold", "gold", "--model", "blank")
    assert result.code == 0, result.err
    assert Path(result.out.strip(), "config.cfg").is_file()
    verdict = Verdict.of(study, Choices.saved(study))
    assert layer == "trained on 3 passages"
    assert verdict.evidence.estimates.f(layer) > 30
    assert "3-fold cross-validation" in methods(verdict).text
    assert not training_offer(study, choices, "blank").possible


def test_a_trained_models_range_reaches_up_as_far_as_the_gold_is_what_it_learned_from(study):
    choices = ships(study)
    settings = training_settings(study, choices, "blank")
    add_letters(study, range(24), {"taught": 0.5, "fair": 0.35}, sentences=3)
    study.save_layer(Layer("taught", "tagger", {"settings": asdict(settings)}))
    choices = replace(choices, systems=("taught", "fair"), labels=("PER",))
    most = 1 - (2 / 3) ** 0.5
    verdict = Verdict.of(study, choices)
    assert verdict.evidence.estimates.room == pytest.approx((most, 0))
    assert "“taught” is tested through copies" in cautions(verdict)[-1]
    assert "extend upwards" in methods(verdict).text

    add_letters(study, range(12, 24), {}, gold=True, sentences=3)
    assert Verdict.of(study, choices).evidence.estimates.room == pytest.approx((most / 2, 0))
    study.uncover("gold", study.ids()[:12])
    verdict = Verdict.of(study, choices)
    assert verdict.evidence.estimates.room == (0, 0)
    assert "copies" not in " ".join(cautions(verdict)) and "upwards" not in methods(verdict).text


def test_too_little_gold_is_refused_and_leaves_nothing(study, cli):
    ships(study, 1)
    assert "too little to learn from" in cli("train", study.path, "--gold", "gold").err
    assert not study.file_kinds()


def test_a_server_trains_only_what_its_host_lists(study):
    choices = ships(study)
    try:
        policy.install(policy_for(HostSettings()))
        with pytest.raises(TagwiseError, match="does not train"):
            start_training(study, choices, "blank")
        policy.install(policy.Policy(models={"trained": ["blank"]}))
        with pytest.raises(TagwiseError, match="does not run"):
            start_training(study, choices, "dslim/distilbert-NER")
    finally:
        policy.install(policy.Policy())
    assert not study.file_kinds()


def test_text_after_a_gold_stops_is_no_lesson(study):
    names, ids = "[Anna|PER] kwam. " * 10, list("abcdef")
    gold = dict.fromkeys(ids, names + "Anna kwam. " * 10)
    fill(study, {"gold": gold, "tagger": dict.fromkeys(ids, names * 2)})
    taught = lessons(study, Choices.saved(study))
    assert sum(x.text.count("Anna") for x in taught) == sum(len(x.names) for x in taught) == 60
