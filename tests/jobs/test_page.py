import subprocess
import sys
from dataclasses import asdict

import pytest

from ner_runners.base import Settings
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.jobs import can_continue, hardware, jobs, policy, start, stop, tagging_order, wait
from tagwise.jobs.policy import Policy
from tests.jobs.conftest import add_texts, until
from tests.support.app import ROOT
from tests.support.openai_server import openai_server
from tests.support.pages import open_page
from tests.support.studies import save_settings, settings_of


@pytest.fixture(autouse=True)
def small_machine(study, monkeypatch, tmp_path):
    """With a GPU, no downloaded models, and the real local taggers unticked."""
    monkeypatch.setattr(hardware, "device", lambda: "GPU (Apple)")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    save_settings(study, {f"run {name}": False for name in ("flair", "stanza", "xlmr")})


def widget(widgets, label):
    return next(found for found in widgets if label in found.label)


def text(page):
    shown = [*page.markdown, *page.caption, *page.info, *page.error, *page.success]
    return "\n".join(e.value for e in shown).replace("\\", "").replace("\u2060", "")


def run(page, study):
    page.button(key="run-taggers").click().run()
    wait(study)
    assert not page.run().exception
    return text(page)


def test_defaults_follow_the_language_and_sizes_and_device_come_first(study):
    study.add_documents([Document("a", "Hij werd te Delft geboren, als zoon van een bakker.")])
    page = open_page("taggers", study)
    assert page.button(key="run-taggers").disabled
    assert widget(page.checkbox, "ner-dutch-large")
    widget(page.checkbox, "XLM").check().run()
    assert "1.1 GB to download, then under a minute to run." in text(page)
    assert "downloads 1.1 GB. They run on this computer's graphics card, GPU (Apple)" in text(page)
    widget(page.checkbox, "only the processor").check().run()
    assert hardware.cpu_only() and "They run on this computer's processor" in text(page)
    widget(page.selectbox, "Language").select("de").run()
    reloaded = open_page("taggers", study)
    assert widget(reloaded.checkbox, "ner-german-large")
    assert widget(reloaded.checkbox, "XLM").value
    assert not widget(reloaded.checkbox, "GPT").value


def test_each_model_on_disk_has_its_own_tick(study, probe):
    page = open_page("taggers", add_texts(study, 1))

    def ticked():
        return [box.label.split()[-1] for box in page.checkbox if box.value]

    for model, then in [("b", "b"), ("a", "a b"), ("b", "a"), ("a", ""), ("b", "b")]:
        box = widget(page.checkbox, f"probe-{model}")
        box.set_value(not box.value).run()
        assert ticked() == [f"probe-{name}" for name in then.split()]
    run(page, study)
    assert list(study.layers()) == ["probe-b"]


def test_a_ticked_model_for_another_language_gets_a_warning(study):
    page = open_page("taggers", add_texts(study, 1))
    widget(page.selectbox, "Language").select("la").run()
    assert not page.warning
    assert "trained on English, not on Latin" in widget(
        page.checkbox, "Flair"
    ).check().run().warning[0].value.replace("\\", "")


def test_several_models_run_on_a_sample_first_and_one_goes_on_with_the_rest(study, probe):
    probe.set("seconds", 0)
    page = open_page("taggers", add_texts(study, 70))
    widget(page.checkbox, "Probe").check().run()
    widget(page.multiselect, "Probe").select("probe-b").run()
    assert "60 names in 30 of 70 texts" in run(page, study)
    assert study.covered("probe-a") == study.covered("probe-b") == set(tagging_order(study)[:30])
    assert "done these texts already" in text(page.button(key="run-taggers").click().run())
    page.button(key="continue probe-a").click().run()
    wait(study)
    assert len(study.covered("probe-a")) == 70
    page.run().button(key="remove now probe-b").click().run()
    assert list(study.layers()) == ["probe-a"]


def test_the_golds_tokens_give_a_second_layer_and_failures_are_shown(study, probe):
    add_texts(study, 2).add_documents([Document("bad", "FAIL")])
    study.save_layer(Layer("gold"))
    study.put("gold", {"d0": Annotation(tokens=(((0, 4),),))})
    save_settings(study, {"run probe": True, "models probe en": ["probe-a", "offline"]})
    page = open_page("taggers", study)
    widget(page.checkbox, "gold's own tokens").check().run()
    assert "There is no network." in run(page, study)
    assert study.covered("probe-a on the tokens of gold") == {"d0"}
    assert page.main.expander[-1].label == "1 text failed, and will not be scored"


def test_gpt_first_says_what_goes_where_and_a_key_stays_with_its_service(study):
    reply = {"entities": [{"text": "Rembrandt", "label": "PERSON"}]}
    with openai_server(lambda _: reply) as first, openai_server(lambda _: reply) as second:
        study.settings.service_address = first.url
        page = open_page("taggers", add_texts(study, 2))
        widget(page.checkbox, "GPT").check().run()
        widget(page.text_input, "Key").input("sk-for-the-first").run()
        assert f"This sends 2 texts in full to {first.url}: about" in text(page)
        assert not first.requests
        assert "for 240 tokens" in run(page, study)
        assert page.main.expander[-1].label.startswith("2 invented names")
        widget(page.text_input, "Service").input(second.url).run()
        widget(page.text_area, "Prompt").input("Names? {text}").run()
        run(page, study)
    assert [request.key for request in first.requests] == ["sk-for-the-first"] * 2
    assert [request.key for request in second.requests] == ["none"] * 2
    assert second.requests[0].prompt.startswith("Names? Anna")
    assert [job.layer for job in jobs(study)] == ["gpt-5.6-luna", "gpt-5.6-luna (2)"]
    assert "sk-" not in str(settings_of(study))


def test_a_tagger_that_is_not_installed_is_explained_and_not_offered(study, probe):
    page = open_page("taggers", add_texts(study, 1))
    assert "Absent needs no_such_library" in text(page)
    assert not [box for box in page.checkbox if "Absent" in box.label]


def test_a_host_offers_only_its_list_and_a_refusal_is_shown(study, probe):
    policy.install(Policy(models={"probe": ["probe-b"]}, characters=10))
    save_settings(study, {"run probe": True, "models probe en": ["my/own"]})
    study.settings.tagging_scope = "all"
    page = open_page("taggers", add_texts(study, 2))
    assert [box.label for box in page.checkbox] == ["**Probe** probe-b"]
    assert page.multiselect[0].options == ["probe-b"]
    assert not page.multiselect[0].proto.accept_new_options
    assert "at most 10 characters" in text(page.button(key="run-taggers").click().run())


def test_progress_shows_on_other_pages_with_a_stop_button(study, probe):
    probe.set("allowed", 1)
    save_settings(study, {"run probe": True})
    open_page("taggers", add_texts(study, 3)).button(key="run-taggers").click().run()
    until(lambda: jobs(study)[0].done)
    page = open_page("compare", study)
    assert "1 of 3 texts" in page.get("progress")[0].proto.text
    assert not page.button(key="stop probe-a").click().run().get("progress")
    assert jobs(study)[0].state == "stopped"


def test_the_page_finds_the_device_without_importing_torch(study):
    script = """import sys
from tests.support.pages import open_page
from tagwise.jobs import hardware
open_page("taggers")
print(hardware._probe().result()[:3], "torch" in sys.modules)"""
    save_settings(add_texts(study, 1), {"run xlmr": True})
    shown = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert shown.stdout.strip() in ("CPU False", "GPU False"), shown.stderr


@pytest.mark.parametrize("name", ["compare", "read", "errors", "verdict"])
def test_a_page_that_waits_for_the_first_result_follows_the_job(study, probe, name):
    probe.set("allowed", 0)
    page = open_page("taggers", add_texts(study, 2))
    widget(page.checkbox, "Probe").check().run().button(key="run-taggers").click().run()
    waiting = open_page(name, study)
    probe.set("allowed", 2)
    wait(study)
    assert waiting.button(key="stop probe-a")


def test_a_stopped_sample_is_continued_as_a_sample(study, probe):
    probe.set("allowed", 1)
    sample = tagging_order(add_texts(study, 8))[:3]
    start(study, Settings("probe", "probe-a"), only=sample)
    until(lambda: jobs(study)[0].done)
    stop(study, "probe-a")
    wait(study)
    probe.set("allowed", 100)
    page = open_page("taggers", study)
    assert widget(page.button, "Tag the other 7")
    widget(page.button, "Continue: 2 to go").click().run()
    wait(study)
    assert study.covered("probe-a") == set(sample)
    assert not [button for button in page.run().button if "Continue" in button.label]


def test_the_rest_is_offered_only_for_a_layer_that_can_be_run_here(study, probe):
    add_texts(study, 3)
    made_here = {"tagger": "probe", "settings": asdict(Settings("probe", "probe-a"))}
    found = {"d0": Annotation((Mention(0, 4, "PER"),))}
    for layer in (Layer("gold", "human"), Layer("run", "tagger", made_here)):
        study.save_layer(layer)
        study.put(layer.name, found)
    study.settings.gold = "gold"

    def offered():
        buttons = [*open_page("verdict", study).button, *open_page("taggers", study).button]
        labels = [button.label for button in buttons if button.label.startswith("Tag the")]
        assert bool(labels) == can_continue(study, "run")
        return len(labels)

    assert offered() == 2
    policy.install(Policy(models={"probe": ["probe-b"]}))
    assert offered() == 0
    policy.install(Policy())
    study.save_layer(Layer("run", "tagger", {"tagger": "probe", "model": "probe-a"}))
    assert offered() == 0
    assert "cannot be run here" in text(open_page("verdict", study))


def test_the_models_on_offer_are_the_services_own_and_a_key_moves_only_after_a_click(study):
    with openai_server(None, [{"id": "a"}, {"id": "b"}]) as first, openai_server(None) as second:
        save_settings(study, {"service address": first.url, "run gpt": True})
        page = open_page("taggers", add_texts(study, 1))
        model = widget(page.selectbox, "Model")
        assert (model.options, model.value) == (["a", "b"], "a")
        widget(page.text_input, "Key").input("sk-typed-early").run()
        widget(page.text_input, "Service").input(second.url).run()
        assert widget(page.text_input, "Key").value == "sk-typed-early"
        assert "could not be listed" in page.warning[0].value
        assert second.listed_with == ["none"]
        widget(page.button, "Use it for this address too").click().run()
        assert second.listed_with == ["none", "sk-typed-early"]


def test_a_job_that_fails_says_why_on_the_page_that_waits_for_it(study, probe):
    probe.set("allowed", 0)
    start(add_texts(study, 2, "FAIL"), Settings("probe", "probe-b"))
    study.save_layer(Layer("imported"))
    study.put("imported", {"d0": Annotation((Mention(0, 4, "PER"),))})
    page = open_page("compare", study)
    probe.set("allowed", 2)
    wait(study)
    assert "probe-b**: Every text failed" in text(page.run())
    assert not widget(page.button, "Dismiss").click().run().error
