"""Two taggers that nearly always agree, on letters in which a few names come up all the time."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from scoring.spot_check.sample import Answer
from tagwise.decide import verdict_words as words
from tagwise.decide.spot_check_words import advice
from tagwise.decide.verdict import Verdict
from tagwise.judgements.answers import save_answers
from tagwise.query.choices import Choices
from tests.decide.letters import add_letters, answer, check_of
from tests.support.studies import fill, marked

WRITERS = "Aletta Betje Cornelis Dirk Elsje Floris Geertje Hendrik Isabella Joost".split()
TOWNS = "Assen Breda Culemborg Dokkum Edam Franeker Goes Hoorn".split()


@pytest.fixture
def truth(study):
    """Each tagger slips on one town, so about 2% of its names are wrong."""
    chance = random.Random(0)
    letters = {
        f"letter {number}": " ".join(
            "[{}|PER] aan [{}|PER] te [{}|LOC].".format(
                *chance.sample(WRITERS, 2), chance.choices(TOWNS, [1, 1, *[2.5] * 6])[0]
            )
            for _ in range(2)
        )
        for number in range(80)
    }
    slips = {"one": ("[Assen|LOC]", "[Ass|LOC]en"), "two": ("[Breda|LOC]", "[Bre|LOC]da")}
    fill(study, {n: {i: t.replace(*slip) for i, t in letters.items()} for n, slip in slips.items()})
    study.settings.seed = 1
    return {id_: marked(text)[1] for id_, text in letters.items()}


def read_aloud(study):
    return " ".join(words.sentences(Verdict.of(study, Choices.saved(study))))


def test_unanimous_names_are_asked_about_and_no_name_over_and_over(study, truth):
    answer(study, truth, 58)
    names = (name for name in check_of(study).answers if name.label)
    asked = Counter(study.document(id_).text[start:end] for id_, start, end, _ in names)
    assert max(asked.values()) <= 3
    assert len(asked.keys() & {*WRITERS, *TOWNS[2:]}) >= 10


def test_the_rate_is_unknown_until_it_can_be_given_with_a_range_that_holds(study, truth):
    answer(study, truth, 5)
    assert "are wrong is not known yet" in read_aloud(study) and "%" not in read_aloud(study)
    while "You can stop" not in advice(check := check_of(study), check.sample()):
        answer(study, truth, 5)
    estimate, low, high = check.sample().estimates.with_range("one", "precision")
    assert abs(estimate - 98) < 4 and low < 98 < high < low + 20
    assert "(probably " in read_aloud(study)


def test_answers_from_before_names_had_strata_of_their_own_all_count(study, truth):
    """The first release asked each stratum's names in the same order, whatever their looks."""
    check = check_of(study)
    pool, family = check.design.pool, {}
    plain = (s._replace(inside=False, odd=False, name=0) for s in pool.strata)
    unsplit = [family.setdefault(stratum, len(family)) for stratum in plain]
    merged = replace(pool, strata=list(family), stratum_of=np.array(unsplit)[pool.stratum_of])
    asked = [row for (queue,) in merged.queues(1, {}) for row in queue[:4]]
    save_answers(study, {pool.candidates[row]: Answer("right") for row in asked})
    study.settings.update(spot_check_taggers=["one", "two"], spot_check_batches=[list(truth)])
    assert len(family) < len(pool.strata)
    assert sorted(check_of(study).sample().counted) == sorted(asked)


def test_a_name_that_becomes_rare_keeps_its_answers(study, truth):
    answer(study, truth, 30)
    add_letters(study, range(100, 400), {"one": 0.3, "two": 0.3})
    assert check_of(study).sample().size == 30
