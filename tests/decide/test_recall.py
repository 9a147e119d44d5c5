"""Recall of all names: those that no tagger touched, and those that they nearly found."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.spot_check.likely_names import likely_names, touched
from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer, Design
from scoring.spot_check.stopping import widening
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.stated_answers import stated_answer
from tagwise.decide.verdict import Verdict
from tagwise.errors import TagwiseError
from tagwise.export.report import report_html
from tagwise.query.choices import Choices
from tests.decide.letters import add_letters, answer, check_of
from tests.decide.test_question_sheet import as_csv
from tests.support.pages import open_page
from tests.support.studies import copy_layer, corrected, fill, marked

GOLD = "[Jan de Witt|PER] [Delft|LOC] [Anna Bijns|PER] [Gouda|LOC] zo [VOC|ORG]"


@pytest.fixture
def small(study):
    """Of five names, Gouda is found. Jan de Witt and Delft are near misses, the others unmarked."""
    one = "[Jan|PER] de Witt [Delft|ORG] Anna Bijns [Gouda|LOC] zo VOC"
    two = "[Jan de|PER] Witt Delft Anna Bijns [Gouda|LOC] zo VOC"
    fill(study, {"one": {"d": one}, "two": {"d": two}})
    return study


@pytest.mark.parametrize("mode", ["exact", "partial", "bag"])
def test_with_everything_judged_each_missed_name_counts_once(small, mode):
    small.settings.mode = mode
    answer(small, {"d": marked(GOLD)[1]}, 20)
    sample = check_of(small).sample()
    fill(small, {"gold": {"d": GOLD}})
    assert sample.finished and sample.of_all_names
    assert sample.estimates.scores == pytest.approx(
        gold_evidence(small, Choices.saved(small)).estimates.scores
    )
    assert [sample.real_names(label)[0] for label in ("PER", "LOC")] == pytest.approx([2, 2])


def test_a_sheet_gives_names_as_they_should_be_and_counts_use_them(small, cli, tmp_path):
    rows = list(csv.DictReader(io.StringIO(cli("ask", small.path).out)))
    assert list(rows[0])[-3:] == ["answer", "correct_name", "correct_label"]
    typed = {
        "Jan": ("extent", "jan de  witt", ""),
        "Jan de": ("Extent", "Jan de Witt", "PER"),
        "Witt": ("right", "Jan de Witt", "PER"),
        "Delft": ("label", "", "location"),
        "Gouda": ("right", "", ""),
        "Anna": ("right", "Anna Bijns", "person"),
        "Bijns": ("right", "Anna Bijns", "PER"),
        "zo": ("wrong", "", ""),
        "VOC": ("right", "", "ORG"),
    }
    for row in rows:
        row["answer"], row["correct_name"], row["correct_label"] = typed[row["text"]]
    sheet = tmp_path / "a.csv"
    sheet.write_text(as_csv([row for row in rows if row["label"]]))
    assert cli("answer", small.path, sheet).code == 0
    verdict = json.loads(cli("verdict", small.path).out)
    assert (verdict["recall_of"], verdict["candidates"]["two"]["recall"][0]) == ("names found", 100)
    assert "of the names that any tagger found" in cli("report", small.path).out

    sheet.write_text(as_csv(rows))
    assert "Saved 5 answers" in cli("answer", small.path, sheet).err
    verdict = json.loads(cli("verdict", small.path).out)
    assert (verdict["recall_of"], verdict["candidates"]["two"]["recall"]) == ("all names", [20] * 3)
    report = cli("report", small.path).out
    assert "Hansen and Hurwitz" in report and "any tagger found" not in report
    counts = cli("counts", small.path, "--layer", "two", "--labels", "LOC").out.splitlines()
    assert counts[1] == "all,LOC,9,1,2.0,2.0,2.0"
    assert {m.key for m in corrected(small).mentions("d")} == {m.key for m in marked(GOLD)[1]}


def test_a_name_that_is_not_at_the_question_is_refused():
    with pytest.raises(TagwiseError, match="does not stand at the marked words"):
        stated_answer("Anna met Anna Bijns", PooledName("d", 0, 4, "PER"), "extent", "Anna Bijns")


def test_a_word_is_answered_on_the_page_with_its_whole_name(study):
    fill(study, {"a": {"d": "[Delft|LOC] Anna Bijns"}})
    page = open_page("spot_check", study)
    next(button for button in page.button if button.label == "Right").click().run()
    assert "Is this word part of a name" in page.subheader[0].value
    word = check_of(study).sample().next()
    for title in ["It is a person", "End later" if word.start == 6 else "Start earlier", "Save"]:
        next(button for button in page.button if button.label == title).click().run()
    assert check_of(study).answers[word] == Answer("right", Mention(6, 16, "PER"))


def test_words_keep_their_answers_when_a_tagger_or_a_lens_is_added(study):
    truth = add_letters(study, range(30), {"fair": 0.35, "sloppy": 0.6})
    answer(study, truth, 40)
    asked = check_of(study).sample().words
    add_letters(study, range(30), {"careful": 0.05})
    check = check_of(study)
    assert check.sample().words == [word for word in asked if check.can_ask(word)] != []


def test_words_are_drawn_in_proportion_to_their_weights(small):
    design = check_of(small).design
    firsts = [
        Design(design.pool, s, words=design.words).word_queues[0].questions[0] for s in range(2_000)
    ]
    for word in design.word_queues[0].questions:
        share = design.words.weight(*word[:3]) / design.words.total
        assert firsts.count(word) / 2_000 == pytest.approx(share, abs=0.035)


def test_likely_names_need_no_capitals():
    places = [f"شهر{letter}" for letter in "ابتثجحخدذرزسشصضطظعغف"]
    text = " ".join(f"سافر إلى {place} ثم كتب رسالة طويلة." for place in places)
    spans = [(text.index(place), text.index(place) + len(place)) for place in places]
    words = likely_names([text], [spans[2:]])
    unmarked = ~touched(words.start, words.end, spans[2:])
    best = words.start[unmarked][np.argsort(-words.chance[unmarked])[:2]]
    assert sorted(best) == [start for start, _ in spans[:2]]


@given(st.lists(st.text("aB é.\n北1", max_size=30), min_size=1, max_size=3), st.integers(0, 20))
def test_every_word_of_any_text_has_a_chance(texts, start):
    words = likely_names(texts, [[(start, start + 3)]] * len(texts))
    assert ((words.chance > 0) & (words.chance <= 0.5)).all()


def test_the_stopping_bound_holds_however_often_it_is_looked_at():
    sums = np.random.default_rng(0).standard_normal((2_000, 1_000)).cumsum(axis=1)
    errors = sums / np.sqrt(np.arange(1, 1_001))
    assert (errors > [widening(n) for n in range(1, 1_001)]).any(axis=1).mean() < 0.05
    assert (errors > 1.645).any(axis=1).mean() > 0.3


def test_taggers_that_differ_in_one_name_are_too_close_and_either_will_do(study):
    truth = add_letters(study, range(30), {"one": 0.05})
    copy_layer(study, "one", Layer("twin", "tagger"))
    study.put("twin", {"letter 0": Annotation(tuple(truth["letter 0"][1:]))})
    answer(study, truth, 60)
    verdict = Verdict.of(study, Choices.saved(study))
    assert (verdict.settled, verdict.outcome) == (True, "close")
    assert "too close to tell apart, and either will do" in report_html(verdict)
    assert "confidence sequence" in report_html(verdict)


@pytest.mark.parametrize(
    ("word", "name"),
    [("Mr", "Mr. R. Swaine"), ("R", "R. Swaine"), ("s", "Swaine's"), ("Swaine", "Swaine")],
)
def test_a_title_an_initial_or_a_possessive_is_no_name_by_itself(word, name):
    text = "Mr. R. Swaine's Ox"
    asked = PooledName("d", start := text.index(word), start + len(word), "")
    for typed in ("", word):
        assert stated_answer(text, asked, "right", typed, "PER").fix.name(text) == name


def test_answers_that_add_titles_are_warned_of_and_are_right_through_the_lens(study, cli):
    names = [f"Name{letter}" for letter in "abcdefghijklmnopqrstuvwx"]
    fill(study, {"a": {"d": " saw ".join(f"Mr [{name}|PER]" for name in names)}})
    truth = marked(" saw ".join(f"[Mr {name}|PER]" for name in names))[1]
    answer(study, {"d": truth}, 80)
    plain = json.loads(cli("verdict", study.path).out)
    assert plain["candidates"]["a"]["precision"][0] == 0
    assert "In 24 answers a name was wrong only for a title" in " ".join(plain["warnings"])
    lensed = json.loads(cli("verdict", study.path, "--lens", "titles").out)["candidates"]["a"]
    assert (lensed["precision"][0], lensed["recall"][0]) == (100, 100)
