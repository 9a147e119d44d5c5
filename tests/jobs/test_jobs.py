import subprocess
import sys

import pytest

from ner_runners.base import Settings
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.jobs import busy, jobs, resume, start, stop, tagging_order, wait
from tagwise.jobs.plan import plan
from tagwise.store.workspace import Workspace
from tests.jobs.conftest import add_texts, gone, mentions, until
from tests.jobs.probe import names

A, B = Settings("probe", "probe-a"), Settings("probe", "probe-b")


def run(study, settings=A, **choices):
    layer = start(study, settings, **choices)
    wait(study)
    return next(job for job in jobs(study) if job.layer == layer)


def test_a_job_tags_every_text_records_how_and_frees_the_model(study, probe):
    probe.set("seconds", 0)
    job = run(add_texts(study, 40))
    assert (job.layer, job.state, job.done, job.total) == ("probe-a", "done", 40, 40)
    assert mentions(study, job.layer) == {d.id: names(d.text) for d in study.documents()}
    assert all(a.extra["seconds"] > 0 for a in study.annotations(job.layer, study.ids()).values())
    assert study.version(job.layer).revision < 40, "quick texts are batched"
    layer = study.layer(job.layer)
    assert layer.kind == "tagger"
    assert layer.provenance == {
        "tagger": "probe",
        "model": "probe-a",
        "settings": {"tagger": "probe", "model": "probe-a", "language": "en", "options": {}},
        "revision": "1",
        "device": "CPU",
    }
    [(_, pid, _)] = probe.events("load")
    until(lambda: gone(pid))


def test_texts_are_saved_one_by_one_and_a_stopped_job_resumes(study, probe):
    probe.set("allowed", 3)
    layer = start(add_texts(study, 8), A)
    until(lambda: len(probe.events("begin")) == 4)
    [job] = jobs(study)
    assert busy(study)
    assert (job.state, job.done, job.total) == ("running", 3, 8)
    assert job.seconds_left is not None
    assert start(study, A) == layer, "a second click changes nothing"
    assert study.covered(layer) == set(tagging_order(study)[:3])

    stop(study, layer)
    assert not busy(study)
    assert jobs(study)[0].summary == "Stopped after 3 of 8 texts"
    until(lambda: gone(probe.events("load")[0][1]))

    probe.set("allowed", 99)
    resume(study, layer)
    wait(study)
    assert probe.texts() == [d.text for d in study.documents(tagging_order(study))]


def test_a_sample_that_is_under_way_can_be_widened(study, probe):
    probe.set("allowed", 1)
    layer = start(add_texts(study, 6), A, limit=2)
    until(lambda: len(probe.events("begin")) == 2)
    resume(study, layer)
    probe.set("allowed", 99)
    wait(study)
    assert len(study.covered(layer)) == len(probe.texts()) == 6


def test_taggers_share_one_sample_and_a_limit_takes_the_next_texts(study, probe):
    order = tagging_order(add_texts(study, 10))
    assert study.covered(run(study, A, limit=3).layer) == set(order[:3])
    assert list(plan(study, B, limit=3).texts) == order[:3]
    assert list(plan(study, A, limit=3).texts) == order[3:6]
    assert list(plan(study, A, only=order[:4]).texts) == order[3:4]


def test_nothing_is_tagged_twice_unless_the_model_or_settings_differ(study, probe):
    add_texts(study, 3).add_documents([Document("twin", study.document("d0").text)])
    run(study)
    with Workspace.default().create("Other") as other:
        assert run(add_texts(other, 3), layer="again").done == 3
        assert mentions(other, "again")["d1"] == mentions(study, "probe-a")["d1"]
    assert len(probe.texts()) == 3
    run(study, Settings("probe", "probe-a", "nl"), limit=1)
    probe.set("revision", "2")
    run(study, layer="newer", limit=1)
    assert len(probe.texts()) == 5


def test_a_damaged_cache_costs_only_time(study, probe, home):
    (home / "answers.sqlite").write_bytes(b"not a database" * 100)
    assert run(add_texts(study, 2)).done == 2


def test_results_of_other_settings_or_another_revision_are_never_mixed(study, probe):
    run(add_texts(study, 4), limit=2, layer="mine")
    study.save_layer(Layer("gold", "human"))
    for settings, layer in [(B, "mine"), (Settings("probe", "probe-a", "nl"), "mine"), (A, "gold")]:
        with pytest.raises(TagwiseError, match="may not be mixed"):
            start(study, settings, layer=layer)
    with pytest.raises(TagwiseError, match="cannot be continued"):
        resume(study, "gold")

    probe.set("revision", "2")
    job = run(study)
    assert (job.layer, job.state, job.done) == ("mine", "failed", 0)
    assert "has changed" in job.message
    assert study.layer("mine").provenance["revision"] == "1"
    assert plan(study, A).layer.name == "probe-a"


def test_one_taggers_failure_is_one_message_and_the_others_go_on(study, probe, capfd):
    add_texts(study, 3)
    start(study, Settings("probe", "offline"), layer="offline")
    start(study, Settings("probe", "huge"), layer="huge")
    start(study, Settings("probe", "leaky"), layer="leaky", key="sk-very-secret")
    run(study)
    found = {job.layer: job for job in jobs(study)}
    assert [job.state for job in found.values()] == ["failed", "failed", "failed", "done"]
    assert found["offline"].summary == "There is no network. Connect, then try again."
    assert "smaller model" in found["huge"].message
    assert "Bad key [key]" in found["leaky"].message
    assert "sk-very-secret" not in "".join(capfd.readouterr())


def test_failed_texts_are_listed_and_not_covered(study, probe):
    probe.set("seconds", 0)
    add_texts(study, 6).add_documents(Document(word, word) for word in ("FAIL", "RAISE", "CRASH"))
    job = run(study)
    assert (job.state, job.done, job.failed) == ("done", 6, 3)
    assert study.covered(job.layer) == {f"d{n}" for n in range(6)}
    reasons = study.failures(job.layer)
    assert reasons["FAIL"] == "It is unreadable."
    assert "IndexError: out of range" in reasons["RAISE"]
    assert "kept ending" in reasons["CRASH"]


def test_a_job_gives_up_when_every_text_fails_and_then_takes_fresh_texts_first(study, probe):
    job = run(add_texts(study, 20, "FAIL"))
    assert (job.state, job.failed) == ("failed", 12)
    assert job.message.endswith("It is unreadable.")
    assert list(plan(study, A).texts)[:8] == tagging_order(study)[12:]


def test_a_run_on_the_golds_tokens_gets_them_and_is_a_layer_of_its_own(study, probe):
    add_texts(study, 3).save_layer(Layer("gold"))
    with pytest.raises(TagwiseError, match="no tokens of its own"):
        start(study, A, tokens_from="gold")
    study.put("gold", {"d0": Annotation(tokens=(((0, 8), (9, 13)),)), "d1": Annotation()})
    layer = run(study, tokens_from="gold").layer
    assert study.layer(layer).tokens_from == "gold"
    assert mentions(study, layer) == {"d0": (Mention(0, 8, "FIRST"),)}
    assert mentions(study, run(study).layer)["d0"] == names(study.document("d0").text)


def test_an_extractor_runs_on_web_pages_only(study, probe):
    pages = [Document("page", "<p>Anna</p>", kind="html"), Document("lost", "", kind="html")]
    add_texts(study, 1).add_documents(pages)
    layer = run(study, Settings("probe-pages", "any")).layer
    assert (study.layer(layer).task, study.covered(layer)) == ("content", {"page"})


def test_removing_texts_or_the_layer_during_a_job_harms_nothing(study, probe):
    probe.set("allowed", 1)
    layer, order = start(add_texts(study, 5), A), tagging_order(study)
    until(lambda: len(probe.events("begin")) == 2)
    study.remove_documents(order[1:3])
    probe.set("allowed", 3)
    until(lambda: len(probe.events("begin")) == 4)
    assert study.covered(layer) == {order[0], order[3]}
    study.remove_layer(layer)
    wait(study)
    assert (jobs(study), study.layers()) == ([], {})


def test_a_full_disk_ends_the_job_with_its_cause(study, probe, monkeypatch):
    def full(*_, **__):
        raise TagwiseError("The disk is full.")

    probe.set("allowed", 1)
    layer = start(add_texts(study, 3), A)
    until(lambda: len(probe.events("begin")) == 2)
    monkeypatch.setattr("tagwise.store.database.Database.transaction", full)
    probe.set("allowed", 99)
    wait(study)
    assert jobs(study)[0].summary == "The disk is full."
    assert len(study.covered(layer)) == 1


@pytest.mark.parametrize(
    ("settings", "choices", "message"),
    [
        (Settings("nope", "x"), {}, "no tagger called nope"),
        (Settings("absent", "x"), {}, "needs no_such_library"),
        (Settings("probe", " "), {}, "Name a model"),
        (A, {"limit": 0}, "1 or more"),
        (A, {"layer": " "}, "needs a name"),
        (A, {"tokens_from": "nope"}, "no layer called nope"),
    ],
)
def test_a_refused_job_leaves_the_study_as_it_was(study, probe, settings, choices, message):
    with pytest.raises(TagwiseError, match=message):
        start(add_texts(study, 1), settings, **choices)
    assert (study.layers(None), jobs(study)) == ({}, [])


def test_a_worker_loads_no_table_library():
    code = (
        "import sys, ner_runners, tagwise.worker.__main__; ner_runners.taggers(); "
        "print([name for name in ('pandas', 'polars') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
