from dataclasses import replace

import pytest
from lxml import html

from ner_runners.base import Settings
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.decide import verdict_tables as tables
from tagwise.decide import verdict_words as words
from tagwise.decide.goals import GOALS, current_goal, set_goal
from tagwise.decide.prospects import prospects
from tagwise.decide.verdict import NoEvidenceError, Verdict
from tagwise.export.report import report_html
from tagwise.jobs import start, wait
from tagwise.query.choices import Choices, save_systems
from tagwise.query.study_labels import add_label
from tests.decide.letters import add_letters, answer
from tests.jobs.conftest import probe, quiet_queue  # noqa: F401
from tests.support.pages import open_page
from tests.support.studies import fill

FLAIR = "flair/ner-dutch-large_0.12.2"
PAGES = ["goal", "spot_check", "make_gold", "verdict", "network"]


def verdict_of(study):
    return Verdict.of(study, Choices.saved(study))


def read_aloud(study):
    verdict = verdict_of(study)
    return " ".join([*words.sentences(verdict), words.running_time(verdict)])


def twin(study, name, *, seconds, tagger):
    """The careful tagger's names, at another speed."""
    study.save_layer(Layer(name, "tagger", {"tagger": tagger}))
    found = study.annotations("careful", study.ids())
    study.put(
        name, {i: Annotation(a.mentions, extra={"seconds": seconds}) for i, a in found.items()}
    )


def test_a_goal_sets_labels_mode_and_weight_until_one_is_changed(study):
    add_letters(study, range(2))
    for name, goal in GOALS.items():
        set_goal(study, name)
        choices = Choices.saved(study)
        assert (choices.labels, choices.mode, choices.beta) == (
            ("PER", "LOC"),
            goal.mode,
            goal.beta,
        )
        assert current_goal(study) == goal
    study.settings.beta = 3
    assert current_goal(study) is None


def test_the_goal_changes_the_winner(study):
    layers = {
        "gold": "[Anna|PER] en [Piet|PER] en Toen",
        "cautious": "[Anna|PER] en Piet en Toen",
        "eager": "[Anna|PER] en [Piet|PER] en [Toen|PER]",
    }
    fill(study, {name: dict.fromkeys("abcdefghij", text) for name, text in layers.items()})
    for goal, winner in [("network", "cautious"), ("index", "eager")]:
        set_goal(study, goal)
        assert words.headline(verdict_of(study)) == f"Use {winner}"


def test_evidence_goes_from_agreement_to_answers_to_gold(study):
    add_letters(study, range(30), {"careful": 0.05, "fair": 0.35})
    with pytest.raises(NoEvidenceError):
        verdict_of(study)
    truth = add_letters(study, range(30))
    report = report_html(verdict_of(study))
    assert "No verdict yet" in report and "accura" not in report and "precision" not in report
    answer(study, truth, 5)
    assert words.headline(verdict_of(study)).startswith("Too early")
    answer(study, truth, 75)
    assert words.headline(verdict_of(study)) == "Use careful"
    assert "all real names" in read_aloud(study)
    add_letters(study, range(1), {}, gold=True)
    assert verdict_of(study).evidence.source == "answers"
    add_letters(study, range(30), {}, gold=True)
    assert (verdict_of(study).evidence.source, verdict_of(study).outcome) == ("gold", "clear")


def test_a_tie_goes_to_privacy_and_then_to_speed(study):
    add_letters(study, range(30), gold=True)
    twin(study, "service", seconds=0.1, tagger="gpt")
    twin(study, "slow", seconds=60, tagger="flair")
    twin(study, "quick", seconds=6, tagger="stanza")
    save_systems(study, ["service", "slow", "sloppy"])
    assert verdict_of(study).decision == ("slow", "privacy")
    save_systems(study, ["service", "slow", "quick", "sloppy"])
    assert "Take quick for its speed: 3 minutes against 30" in read_aloud(study)


def test_one_long_document_gives_a_verdict_by_its_passages(study):
    add_letters(study, [0], gold=True, sentences=200)
    verdict = verdict_of(study)
    assert (verdict.evidence.unit, words.headline(verdict)) == ("passage", "Use careful")
    assert verdict.evidence.units[:, 0, [0, 2]].sum() == 400
    assert "these texts only" in tables.tests_sentence(verdict)


def test_one_document_of_many_is_too_little_however_long(study):
    add_letters(study, range(1, 12), sentences=100)
    add_letters(study, [0], gold=True, sentences=200)
    assert words.headline(verdict_of(study)) == "Too early to say: careful leads so far"


def test_when_all_are_poor_the_verdict_says_so_and_offers_a_way_on(study):
    add_letters(study, range(30), {"sloppy": 0.6, "worse": 0.8}, gold=True)
    assert words.headline(verdict_of(study)) == "No tagger is good enough"
    assert "Under 60 is too poor" in read_aloud(study)
    assert "No tagger is good enough" in report_html(verdict_of(study))
    assert len(open_page("verdict", study).main.subheader) == 3
    add_letters(study, range(30), {"careful": 0.05})
    assert not verdict_of(study).too_poor


def test_it_says_how_much_text_it_rests_on_and_warns_of_one_page(study):
    add_letters(study, range(100))
    add_letters(study, range(12), {}, gold=True)
    assert "96 gold names in 12 documents (about 1 page of text)" in read_aloud(study)
    assert "one page of text or less" in words.cautions(verdict_of(study))[0]
    add_letters(study, range(100), {}, gold=True)
    assert "(about 7 pages" in read_aloud(study) and not words.cautions(verdict_of(study))
    passages = {
        id_: Annotation(own.mentions[:2], ((0, 40),))
        for id_, own in study.annotations("gold", study.ids()).items()
    }
    study.put("gold", passages)
    assert verdict_of(study).characters == 4_000


def test_an_own_label_enters_the_goal_and_the_verdict_says_that_nobody_finds_it(study):
    add_letters(study, range(30))
    add_label(study, "SHIP")
    set_goal(study, "index")
    assert words.cautions(verdict_of(study)) == ["No tagger finds names of the kind SHIP."]
    study.save_layer(Layer("ships", "tagger"))
    study.put("ships", dict.fromkeys(study.ids(), Annotation((Mention(0, 8, "SHIP"),))))
    assert Choices.saved(study).labels == ("PER", "LOC", "SHIP") and current_goal(study)


def test_one_button_tags_the_rest(study, probe):  # noqa: F811
    add_letters(study, range(12), {}, gold=True)
    layer = start(study, Settings("probe", "probe-a"), limit=5)
    wait(study)
    assert "for the 7 documents still to do" in read_aloud(study)
    page = open_page("verdict", study)
    next(button for button in page.button if "Tag the rest" in button.label).click().run()
    wait(study)
    assert study.size(layer).documents == 12


def test_the_biographies(biographies):
    verdict = verdict_of(biographies)
    assert verdict.outcome == "close" and verdict.level[:2] == [FLAIR, "stanza_nl"]
    assert tables.modes_sentence(verdict).startswith("No: with partial")
    best = prospects(biographies, verdict.choices, verdict.evidence)[0]
    assert (best.at_least, round(best.gain, 1)) == (2, 7.4)
    three = replace(verdict.choices, gold=None, systems=("stanza_nl", FLAIR, "xlmr_ner_"))
    agreement = Verdict.of(biographies, three).evidence.estimates
    assert 9.5 < agreement.lead("stanza_nl", "xlmr_ner_").points < 11.5


def test_the_report_stands_alone_and_keeps_text_as_text(study, cli, tmp_path):
    odd = '<script src="//x"></script> & *1820'
    gold, wrong = "[Anna|PER] <b>te</b>", "Anna [<b>te|PER]</b>"
    fill(study, {"gold": {"d": gold}, odd: {"d": wrong}, "empty": {"d": "Anna <b>te</b>"}})
    how = {"tagger": "flair", "model": "m-1", "revision": "abc", "libraries": {"flair": "0.15"}}
    study.save_layer(Layer(odd, "tagger", how | {"prompt": "List <names>"}))
    study.settings.update(title=odd, lenses=["anchor"])
    assert cli("report", study.path, "--output", tmp_path / "r.html").code == 0
    page = html.fromstring((tmp_path / "r.html").read_bytes())
    assert not page.xpath("//script | //b | //link | //*[@src or @href]") and page.xpath("//svg")
    facts = [odd, "<b>te", "m-1", "revision abc", "flair 0.15", "List <names>", "anchor", "{akbik"]
    assert [fact for fact in facts if fact not in page.text_content()] == []
    assert "own file" in cli("report", study.path, "--output", study.path).err


def test_the_report_command_says_what_is_missing(study, cli):
    result = cli("report", study.path)
    assert result.code and "no tagger" in result.err


@pytest.mark.parametrize(
    "layers",
    [
        {"gold": {"d": "[Anna|PER]"}},
        {"a": {"d": "niets"}, "b": {"d": "niets"}, "c": {"d": "niets"}},
        {"a": {"d": "[Anna|PER]"}, "b": {"e": "[Piet|PER]"}},
        {"gold": {"e": "[Piet|PER]"}, "a": {"d": "[Anna|x *y*]"}},
        {"gold": {"d": "[Anna|PER] ", "e": ""}, "a": {"d": "[Anna|PER] ", "e": ""}},
        {"gold": {"d": "[Anna|PER]"}, "name": {"d": "Anna"}, "label": {"d": "[Anna|PER]"}},
    ],
    ids=["only gold", "no names", "no overlap", "gold elsewhere", "one tagger", "one silent"],
)
def test_every_page_copes_with_a_thin_study(study, layers):
    fill(study, layers)
    for name in PAGES:
        page = open_page(name, study)
        assert not page.error
        assert page.main.get("page_link")
