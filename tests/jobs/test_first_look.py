"""The light set, and the button that runs it."""

from dataclasses import replace

import pytest

from ner_runners import taggers
from tagwise.corpus.languages import LANGUAGES
from tagwise.corpus.model import Document
from tagwise.jobs import offers, policy, tagging_order, wait
from tagwise.jobs.first_look import promise, start_first_look
from tagwise.jobs.policy import Policy
from tagwise.store.workspace import Workspace
from tests.jobs.conftest import add_texts
from tests.support.pages import open_page


@pytest.fixture
def on_disk(monkeypatch):
    """The names of the models that are taken to be on disk: at first none."""
    names = set()
    for name, tagger in taggers().items():

        def size(settings, tagger=tagger):
            known = {model.name: model.download_mb for model in tagger.models(settings.language)}
            return 0 if settings.model in names else known.get(settings.model)

        monkeypatch.setitem(taggers(), name, replace(tagger, download_mb=size))
    return names


@pytest.fixture
def only_probes(probe):
    probe.set("seconds", 0)
    policy.install(Policy(models={"probe": ["probe-a", "probe-b"]}))


def light(code):
    return [offer.model.name for offer in offers.light_set(code)]


def find(page):
    next(button for button in page.button if button.label == "Find the names").click().run()
    assert not page.exception, page.exception
    return page


def test_with_nothing_on_disk_every_language_stays_under_500_mb(on_disk):
    assert all(offers.download_mb(offers.light_set(code)) < 500 for code in LANGUAGES)
    assert light("en") == ["en_core_web_sm", "dslim/distilbert-NER"]
    assert light("nl") == ["nl_core_news_sm", "xx_ent_wiki_sm"]
    assert light("it") == ["it_core_news_sm", "xx_ent_wiki_sm"]
    assert (light("ru"), light("la")) == (["xx_ent_wiki_sm"], [])
    assert "English needs a download of 274 MB" in promise("en")


def test_models_on_disk_come_first_but_only_for_their_language(on_disk):
    on_disk.add("dslim/bert-base-NER")
    assert light("en") == ["dslim/bert-base-NER", "en_core_web_sm"]
    assert "dslim/bert-base-NER" not in light("nl")
    on_disk.add("default")
    assert light("en") == ["default", "dslim/bert-base-NER"]
    assert "English needs no download" in promise("en")


def test_a_host_s_list_memory_and_number_of_jobs_are_kept_to(on_disk):
    models = {"xlmr": ["dslim/bert-base-NER"], "spacy": ["en_core_web_sm"]}
    policy.install(Policy(models=models))
    assert (light("en"), light("nl")) == (["en_core_web_sm", "dslim/bert-base-NER"], [])
    assert "this computer" not in promise("en")
    for limit in ({"memory_mb": 900}, {"jobs": 1}):
        policy.install(Policy(models=models, **limit))
        assert light("en") == ["en_core_web_sm"]


def test_of_many_texts_a_sample_is_tagged_or_the_one_that_was_pasted(study, only_probes):
    order = tagging_order(add_texts(study, 70))
    assert start_first_look(study, order[-1]).document == order[-1]
    wait(study)
    assert study.covered("probe-a") == study.covered("probe-b") == {order[-1]}
    started = start_first_look(study)
    wait(study)
    assert started.document == order[0] and "30 of 70 texts" in started.sentence
    assert study.covered("probe-a") == {*order[:30], order[-1]}


def test_a_second_pasted_text_is_the_one_that_opens_and_joins_the_same_layers(only_probes):
    study = None
    for text in ("Anna met Piet.", "Maria left."):
        page = open_page("corpus", study)
        page.text_area[0].set_value(text)
        assert find(page).title[0].value == "Read"
        study = study or Workspace.default().open(*Workspace.default().names())
        wait(study)
    with study:
        assert page.query_params["document"] in ("Maria left", ["Maria left"])
        assert {name: study.size(name).documents for name in study.layers()} == {
            "probe-a": 2,
            "probe-b": 2,
        }


def test_with_an_empty_box_the_button_takes_the_texts_that_were_added(study, only_probes):
    find(open_page("corpus", add_texts(study, 3)))
    wait(study)
    assert len(study.covered("probe-a")) == 3


def test_a_language_without_a_small_model_leads_to_the_taggers(study, on_disk, monkeypatch):
    monkeypatch.setattr("tagwise.jobs.hardware.device", lambda: "CPU")
    study.add_documents([Document("a", "Petrus, qui abbas fuit, et cum patre eius sepultus est.")])
    page = find(open_page("corpus", study))
    assert page.title[0].value == "Taggers" and not study.layers()
    assert "no small model for Latin" in page.info[0].value


def test_more_taggers_are_added_from_the_text(study, only_probes, monkeypatch):
    monkeypatch.setattr("tagwise.jobs.hardware.device", lambda: "CPU")
    policy.install(Policy(models={"probe": ["probe-a"]}))
    start_first_look(add_texts(study, 1))
    wait(study)
    policy.install(Policy(models={"probe": ["probe-a", "probe-b"]}))
    page = open_page("read", study)

    def opened():
        page.session_state["add-taggers"] = True
        return page.run()

    (box,) = [box for box in opened().checkbox if "Probe" in box.label]
    box.check()
    opened().button(key="run-taggers").click()
    assert not opened().exception
    wait(study)
    assert list(study.layers()) == ["probe-a", "probe-b"]
