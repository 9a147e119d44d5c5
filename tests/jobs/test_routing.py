"""A study in several languages, and a tagger with a model for some of them."""

import pytest
import yaml

from ner_runners.base import Settings
from tagwise.corpus.layer_descriptions import describe_layer, describe_models
from tagwise.corpus.model import Document
from tagwise.decide.running_cost import able_to_tag, effort, unfinished
from tagwise.export.archive import pack, unpack
from tagwise.export.recipe.writing import write_recipe
from tagwise.export.report.methods import described
from tagwise.jobs import jobs, offers, policy, resume, start, stop, wait
from tagwise.jobs.first_look import start_first_look
from tagwise.jobs.outcome import outcomes
from tagwise.jobs.policy import Policy
from tagwise.jobs.routing import Routing, by_language, language_warning, unnamed
from tagwise.jobs.selection import JobRequest, scopes, start_all
from tagwise.store.study import Study
from tests.jobs.conftest import gone, until
from tests.jobs.test_page import run, small_machine, text, widget  # noqa: F401
from tests.support.pages import open_page

LAYER = "polyglot by language"
EACH = Routing(Settings("polyglot", "polyglot-de", "de"), "each")


def add(study, *ids):
    """Adds texts whose ids begin with their language."""
    study.add_documents(Document(id_, f"Anna {id_}", language=id_[:2]) for id_ in ids)
    return study


@pytest.fixture
def letters(study):
    return add(study, "de1", "de2", "de3", "fr1", "fr2", "la1")


def readers(probe):
    """The language of the model that last read each text."""
    return {words.split()[1]: model[-2:] for model, _, words in probe.events("tag")}


def tagged(study, wanted=EACH, **more):
    layer = start(study, wanted, **more)
    wait(study)
    return layer


@pytest.mark.parametrize(
    ("tagger", "model", "named", "routes"),
    [
        ("spacy", "de_core_news_sm", False, ["de_core_news_sm", "fr_core_news_sm", None]),
        ("spacy", "de_core_news_sm", True, ["de_core_news_sm", None, None]),
        ("spacy", "fr_core_news_lg", True, [None, "fr_core_news_lg", None]),
        ("spacy", "sv_core_news_sm", True, ["sv_core_news_sm"] * 3),
        ("spacy", "xx_ent_wiki_sm", False, ["xx_ent_wiki_sm"] * 3),
        ("spacy", "/my/own", True, ["/my/own"] * 3),
        (
            "flair",
            "flair/ner-german-large",
            False,
            ["flair/ner-german-large", "flair/ner-french", None],
        ),
        ("stanza", "default", False, ["default", "default", None]),
        ("xlmr", "Davlan/xlm-roberta-base-ner-hrl", False, ["Davlan/xlm-roberta-base-ner-hrl"] * 3),
        ("gpt", "small", False, ["small"] * 3),
    ],
)
def test_the_model_for_german_french_and_latin(letters, tagger, model, named, routes):
    routing = by_language(letters, Settings(tagger, model, "de"), named=named)
    assert [route and route.model for route in routing.routes(letters).values()] == routes


def test_a_multilingual_model_warns_of_the_texts_in_a_language_it_never_saw(letters):
    routing = unnamed(letters, Settings("xlmr", "", "de"))
    assert "mistakes in 1 text in Latin" in language_warning(letters, routing)
    assert language_warning(letters, unnamed(letters, Settings("spacy", "", "de"))) is None


def test_each_text_gets_its_model_and_the_rest_is_left_out_until_asked_for(letters, polyglot, cli):
    done = cli("tag", letters.path, "--tagger", "polyglot")
    assert done.code == 0
    assert readers(polyglot) == {"de1": "de", "de2": "de", "de3": "de", "fr1": "fr", "fr2": "fr"}
    assert letters.covered(LAYER) == set(readers(polyglot)) and not letters.failures(LAYER)
    why = "Left out 1 text in Latin: Polyglot has no model for that language."
    for said in ("Tagging 2 texts in French with polyglot-fr", why, "la1 is in Latin", "--anyway"):
        assert said in done.err
    layer = letters.layer(LAYER)
    assert describe_layer(layer)["provenance"]["left_out"] == why
    assert describe_models(layer) == "polyglot-de, and other models for French"
    again = cli("tag", letters.path, "--tagger", "polyglot")
    assert "Nothing to do" in again.err and why in again.err
    assert cli("tag", letters.path, "--tagger", "polyglot", "--anyway").code == 0
    assert readers(polyglot)["la1"] == "de" and len(polyglot.texts()) == 6
    assert list(letters.layers()) == [LAYER] and "left_out" not in letters.layer(LAYER).provenance


def test_a_stated_language_tags_every_text_in_a_layer_of_its_own(letters, polyglot, cli):
    tagged(letters)
    done = cli("tag", letters.path, "--tagger", "polyglot", "--language", "German")
    assert "mistakes in 2 texts in French and 1 in Latin" in done.err
    assert set(readers(polyglot).values()) == {"de"}
    assert [len(letters.covered(name)) for name in letters.layers()] == [5, 6]


def test_a_named_model_reads_its_own_language(letters, polyglot, cli):
    done = cli("tag", letters.path, "--tagger", "polyglot", "--model", "polyglot-fr")
    assert letters.covered("polyglot-fr") == {"fr1", "fr2"}
    assert "3 texts in German and 1 in Latin: polyglot-fr is a model for French." in done.err


def test_with_no_model_for_any_text_nothing_is_begun(study, polyglot, cli):
    done = cli("tag", add(study, "la1").path, "--tagger", "polyglot")
    assert (done.code, study.layers()) == (1, {})
    assert "Left out 1 text in Latin" in done.err


def test_a_plug_in_with_one_model_is_told_each_language(letters, probe, cli):
    assert cli("tag", letters.path, "--tagger", "probe").code == 0
    assert len(letters.covered("probe-a")) == 6 and len(probe.events("load")) == 3


def test_one_model_is_loaded_at_a_time_and_a_stopped_job_goes_on(letters, polyglot):
    polyglot.set("allowed", 4)
    start(letters, EACH)
    until(lambda: len(letters.covered(LAYER)) == 4)
    assert gone(polyglot.events("load")[0][1])
    assert (jobs(letters)[0].done, jobs(letters)[0].total) == (4, 5)
    stop(letters, LAYER)
    wait(letters)
    polyglot.set("allowed", 99)
    resume(letters, LAYER)
    wait(letters)
    assert len(polyglot.texts()) == len(letters.covered(LAYER)) == 5
    assert not unfinished(letters, LAYER) and effort(letters, LAYER).seconds_left == pytest.approx(
        0
    )


def test_in_a_long_job_the_languages_take_turns(letters, polyglot, monkeypatch):
    monkeypatch.setattr("tagwise.jobs.run.MODEL_SECONDS", 0)
    tagged(letters)
    assert [model[-2:] for model, _, _ in polyglot.events("tag")] == "de fr de fr de".split()


def test_a_model_that_cannot_load_holds_up_no_other_and_is_not_cited(letters, polyglot):
    polyglot.set("offline", "polyglot-de")
    tagged(letters)
    assert letters.covered(LAYER) == {"fr1", "fr2"}
    assert jobs(letters)[0].message.startswith("The model for German failed. There is no network.")
    assert "polyglot-de" not in described(letters, LAYER).text
    polyglot.set("offline", None)
    tagged(letters)
    assert described(letters, LAYER).text == (
        f"{LAYER} (for 3 documents in German: Polyglot, model polyglot-de, revision 1; "
        "for 2 documents in French: Polyglot, model polyglot-fr, revision 1; "
        "leaving out 1 document in Latin, for want of a model)"
    )


def test_a_changed_model_for_another_language_is_not_mixed_in(letters, polyglot):
    tagged(letters, only=["fr1"])
    polyglot.set("revision", "2")
    tagged(letters, only=["fr2"])
    assert jobs(letters)[0].outdated and letters.covered(LAYER) == {"fr1"}


def test_later_texts_join_the_layer_even_when_their_language_takes_over(study, polyglot, cli):
    assert tagged(add(study, "de1")) == "polyglot-de"
    add(study, "fr1", "fr2", "la1")
    assert able_to_tag(study, ["fr1"]) and not able_to_tag(study, ["la1"])
    assert f"is now called {LAYER}" in cli("tag", study.path, "--tagger", "polyglot").err
    assert list(study.layers()) == [LAYER] and study.covered(LAYER) == {"de1", "fr1", "fr2"}


def test_a_text_whose_language_is_corrected_is_tagged_again(letters, polyglot):
    tagged(letters)
    letters.set_languages({"de1": "fr", "fr1": "de", "de2": "la", "la1": "en"})
    (outcome,) = outcomes(letters)
    assert (outcome.again, outcome.left, outcome.misread) == ({"de1", "fr1"}, 1, {"la": 1})
    page = open_page("corpus", letters)
    widget(page.button, "Tag 2 texts again").click().run()
    wait(letters)
    assert (readers(polyglot)["de1"], readers(polyglot)["fr1"]) == ("fr", "de")
    assert not outcomes(letters)[0].again and len(polyglot.texts()) == 7


def test_a_layer_that_read_all_as_one_language_is_not_overwritten(letters, polyglot):
    assert tagged(letters, EACH.settings) == "polyglot-de"
    assert not outcomes(letters)[0].again
    assert tagged(letters) == LAYER


def test_the_cache_answers_for_each_model_apart(letters, polyglot):
    tagged(letters)
    tagged(letters, layer="second")
    assert len(polyglot.texts()) == 5 and not any(outcome.again for outcome in outcomes(letters))


def test_a_host_runs_only_the_models_that_it_lists(letters, polyglot):
    policy.install(Policy(models={"polyglot": ["polyglot-de"]}))
    assert letters.covered(tagged(letters)) == {"de1", "de2", "de3"}
    assert outcomes(letters)[0].left_out.reason.endswith("on this server")


@pytest.mark.parametrize("arguments", [[], ["--anyway"], ["--model", "polyglot-fr"]])
def test_a_recipe_repeats_the_layer_from_the_texts(letters, polyglot, cli, tmp_path, arguments):
    cli("tag", letters.path, "--tagger", "polyglot", *arguments)
    (step,) = yaml.safe_load(write_recipe(letters))["taggers"]
    assert not {"language", "limit"} & step.keys()
    rows = [f"{id_},Anna {id_},{id_[:2]}" for id_ in letters.ids()]
    (tmp_path / "texts.csv").write_text("\n".join(["id,text,language", *rows]))
    (tmp_path / "again.yaml").write_text(yaml.dump({"files": ["texts.csv"], "taggers": [step]}))
    cli("run", tmp_path / "again.yaml", "--output", tmp_path / "out")
    with Study(tmp_path / "again.tagwise") as again:
        assert described(again, step["as"]) == described(letters, step["as"])
    second = cli("run", tmp_path / "again.yaml", "--output", tmp_path / "out")
    assert "Tagging" not in second.err and "Nothing to do" not in second.err


def test_an_archive_remembers_which_model_read_what(letters, polyglot, tmp_path):
    tagged(letters)
    with (tmp_path / "a.tagpack").open("wb") as file:
        pack(letters, file)
    with (tmp_path / "a.tagpack").open("rb") as file:
        unpack(file, tmp_path / "copy.tagwise")
    with Study(tmp_path / "copy.tagwise") as copy:
        assert described(copy, LAYER) == described(letters, LAYER)


def test_the_first_look_reads_each_language_that_it_can(letters, polyglot):
    policy.install(Policy(models={"polyglot": ["polyglot-de", "polyglot-fr"]}))
    started = start_first_look(letters)
    wait(letters)
    assert started.document.startswith("de") and len(letters.covered(LAYER)) == 5
    assert "in German and French" in started.sentence
    assert "leave out the texts in Latin" in started.sentence


def test_the_downloads_for_all_languages_are_said_beforehand(letters):
    flair = next(tagger for tagger in offers.local_taggers() if tagger.name == "flair")
    german = offers.in_view(letters, flair, "de")[0]
    offer = offers.for_languages(letters, german, ["de", "fr", "la"])
    assert offers.download_sentence([offer]) == "The first run downloads 3.5 GB."


def test_the_page_says_what_is_left_out_and_tags_it_on_request(letters, polyglot):
    page = open_page("taggers", letters)
    assert "With its model for French. Leaves out 1 text in Latin." in text(page)
    widget(page.checkbox, "Polyglot").check().run()
    shown = run(page, letters)
    assert "It ran polyglot-de on 3 texts in German and polyglot-fr on 2 texts in French." in shown
    assert "Left out 1 text in Latin" in shown and "correct it on Corpus" in shown
    assert not [button for button in page.button if "other" in button.label]
    widget(page.button, "anyway").click().run()
    wait(letters)
    assert len(letters.covered(LAYER)) == 6 and "Left out" not in text(page.run())


def test_the_page_can_tag_all_as_one_language_without_changing_theirs(letters, polyglot):
    page = open_page("taggers", letters)
    widget(page.selectbox, "Language").select("fr").run()
    widget(page.checkbox, "Polyglot").check().run()
    run(page, letters)
    assert len(letters.covered("polyglot-fr")) == 6 and letters.document("de1").language == "de"


def test_a_sample_is_of_the_texts_that_a_model_can_read(study, polyglot):
    add(study, *(f"la{n}" for n in range(80)), *(f"de{n}" for n in range(5)))
    assert (
        start_all(study, [JobRequest(EACH.settings, reach="model")], scopes(study, None)["sample"])
        == []
    )
    wait(study)
    (layer,) = study.layers()
    assert study.covered(layer) == {f"de{n}" for n in range(5)}
