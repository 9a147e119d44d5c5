import csv
import io
import json

import pytest

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer
from tagwise.decide.judges import agreement, differences, judges_sentence, take_question
from tagwise.judgements.answers import save_answers, saved_answers
from tests.decide.letters import add_letters, answer, check_of
from tests.decide.test_question_sheet import as_csv, filled
from tests.support.pages import open_page


def places(sheet):
    return {tuple(row.values())[:4] for row in csv.DictReader(io.StringIO(sheet))}


@pytest.fixture
def sheets(study, cli):
    add_letters(study, range(60))
    return {
        name: cli("ask", study.path, "--count", 50, "--judge", name).out for name in ("Ada", "Bo")
    }


def hand_in(cli, study, rows, *options):
    (path := study.path.with_name("a.csv")).write_text(as_csv(rows))
    return cli("answer", study.path, path, *options).err


def test_two_sheets_are_mostly_different_and_either_counts_first(study, cli, sheets):
    common = len(places(sheets["Ada"]) & places(sheets["Bo"]))
    assert 3 <= common <= 10
    again = cli("ask", study.path, "--count", 50, "--judge", "bo").out
    assert places(again) == places(sheets["Bo"])
    assert "Saved 50 answers by Bo" in hand_in(cli, study, filled(sheets["Bo"]))
    assert check_of(study).sample().size == 50
    hand_in(cli, study, filled(sheets["Ada"]), "--judge", "Ada")
    assert check_of(study).sample().size == 100 - common
    verdict = cli("verdict", study.path)
    assert json.loads(verdict.out)["judges"] == {"Bo": 50, "Ada": 50}
    assert f"They agree on {common} of the {common} questions in common" in verdict.err


def test_a_withdrawn_judge_is_gone_and_the_others_answers_count(study, cli, sheets):
    for sheet in sheets.values():
        hand_in(cli, study, filled(sheet))
    study.judgements.replace(
        *(j._replace(judge="Adalbertina") for j in study.judgements.of("question")[:1])
    )
    assert cli("withdraw", study.path, "--judge", "adalbertina").code == 0
    assert b"Adalbertina" not in study.path.read_bytes()
    assert "Withdrew 50 answers by Ada" in cli("withdraw", study.path, "--judge", "Ada").err
    assert json.loads(cli("verdict", study.path).out)["judges"] == {"Bo": 50}
    assert check_of(study).sample().size == 50
    assert "no judge called Ada" in cli("withdraw", study.path, "--judge", "Ada").err


def test_judges_and_their_open_questions_travel_in_an_archive(study, cli, sheets, tmp_path):
    hand_in(cli, study, filled(sheets["Bo"]))
    cli("pack", study.path, "--output", tmp_path / "a.tagpack")
    cli("unpack", tmp_path / "a.tagpack", copy := tmp_path / "b.tagwise")
    assert cli("verdict", copy).out == cli("verdict", study.path).out
    assert cli("ask", copy, "--count", 50, "--judge", "Ada").out == sheets["Ada"]


def test_two_screens_get_different_questions_and_undo_their_own(study):
    truth = add_letters(study, range(30))
    assert take_question(check_of(study), "Ada") != take_question(check_of(study), "Bo")
    answer(study, truth, 3, "Ada")
    answer(study, truth, 2, "Bo")
    page = open_page("spot_check", study, judge="ada")
    next(button for button in page.button if button.label == "Undo").click().run()
    assert [j.judge for j in study.judgements.of("answer")] == ["Ada", "Ada", "Bo", "Bo"]


def test_a_difference_goes_by_the_majority_until_it_is_settled(study):
    add_letters(study, range(5))
    name = check_of(study).sample().next()
    for judge, ruling in {"Ada": "wrong", "Bo": "right", "Cy": "right", "Di": "unsure"}.items():
        save_answers(study, {name: Answer(ruling)}, judge)
    assert saved_answers(study)[name].judgement == "right"
    page = open_page("together", study)
    next(button for button in page.button if "Ada" in button.label).click().run()
    assert (saved_answers(study)[name].judgement, differences(study)) == ("wrong", {})
    assert judges_sentence(study).endswith(
        "0 of the 1 question in common. Their differences were settled."
    )
    next(button for button in page.button if "Undo" in button.label).click().run()
    assert list(differences(study)) == [name]


def test_kappa_is_fleisss(study):
    """They agree on 8 of 10, and each ruling is half of all: (0.8 - 0.5) / (1 - 0.5)."""
    add_letters(study, range(1))
    pairs = [("right", "right")] * 4 + [("wrong", "wrong")] * 4 + [("right", "wrong")] * 2
    for start, rulings in enumerate(pairs):
        for judge, ruling in zip("AB", rulings, strict=True):
            save_answers(study, {PooledName("letter 0", start, 20, "PER"): Answer(ruling)}, judge)
    assert agreement(study) == (10, 8, pytest.approx(0.6))
