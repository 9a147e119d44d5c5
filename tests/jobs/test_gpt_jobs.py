"""GPT through a worker process."""

import threading
from dataclasses import replace

import psutil

from ner_runners.base import Settings
from tagwise.jobs import busy, jobs, resume, run, start, stop, wait
from tagwise.jobs.fair_queue import QUEUE
from tagwise.query.study_labels import add_label
from tests.jobs.conftest import add_texts, until
from tests.support.openai_server import completion, openai_server

KEY = "sk-typed-on-the-page"
ANNA = {"entities": [{"text": "Anna", "label": "PERSON"}]}


def test_a_stop_sends_nothing_more_keeps_what_was_paid_for_and_the_key_is_nowhere(
    study, home, capfd
):
    release = threading.Event()

    def answer(request):
        release.wait(120)
        return ANNA

    with openai_server(answer) as service:
        settings = Settings("gpt", "small", options={"base_url": service.url})
        layer = start(add_texts(study, 10), settings, key=KEY)
        until(lambda: service.under_way == 1)
        workers = [p for p in psutil.Process().children() if "tagwise.worker" in str(p.cmdline())]
        assert workers
        assert KEY not in str([(worker.cmdline(), worker.environ()) for worker in workers])
        stop(study, layer)
        release.set()
        wait(study)
        assert len(service.requests) == len(study.replies.all()) == 1
        resume(study, layer, key=KEY)
        wait(study)
    assert (jobs(study)[0].state, study.size(layer).mentions) == ("done", 10)
    assert [request.key for request in service.requests] == [KEY] * 10
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*.*"))
    assert KEY not in "".join(capfd.readouterr())


def test_a_service_that_fails_every_text_is_explained_and_asked_again_once_it_recovers(study):
    with openai_server(lambda _: completion("")) as service:
        settings = Settings("gpt", "small", "nl", {"base_url": service.url})
        layer = start(add_texts(study, 2), settings)
        wait(study)
        assert jobs(study)[0].summary == "Every text failed. The model's reply was empty."
        service.answer = lambda _: ANNA
        resume(study, layer)
        wait(study)
        assert (jobs(study)[0].state, study.size(layer).mentions) == ("done", 2)
        assert start(study, replace(settings, language="de")) == layer
    assert (len(service.requests), list(study.layers()), busy(study)) == (4, [layer], False)


def test_two_jobs_take_turns_at_a_local_service_and_a_silent_one_shows_the_wait(study, monkeypatch):
    monkeypatch.setattr(run, "PATIENT_SECONDS", 1)
    release = threading.Event()
    with openai_server(lambda _: release.wait(120) and ANNA) as service:
        add_texts(study, 2)
        for model in ("small", "large"):
            start(study, Settings("gpt", model, options={"base_url": service.url}))
        until(lambda: any("waiting for the service to answer" in j.summary for j in jobs(study)))
        until(lambda: all(lane.ready_since for lane in QUEUE._lanes.values()))
        release.set()
        wait(study)
    assert [job.summary for job in jobs(study)] == ["Finished: 2 of 2 texts"] * 2
    assert service.most_at_once == 1


def test_the_command_asks_for_the_studys_own_labels(study, cli):
    add_label(add_texts(study, 1), "SHIP", "without HMS")
    with openai_server(lambda request: ANNA) as service:
        options = "--tagger", "gpt", "--model", "small", "--base-url", service.url, "--as", "g"
        assert cli("tag", study.path, *options).code == 0
    assert "ORGANIZATION, SHIP (without HMS)" in study.layer("g").provenance["prompt"]
