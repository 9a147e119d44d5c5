import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.scores import Score, f_score, from_counts
from scoring.uncertainty import Estimates, Lead, paired_bootstrap, signed_rank_test
from tagwise.decide.ranking_stability import ranking_status
from tagwise.query.choices import Choices
from tests.decide.letters import add_letters


@given(st.tuples(*[st.integers(0, 50)] * 3), st.sampled_from([0, 0.5, 1, 2, float("inf")]))
def test_measures_are_the_scorers(counts, beta):
    score = Score(*counts)
    expected = [score.precision, score.recall, f_score(score.precision, score.recall, beta)]
    assert from_counts(np.array(counts, float), beta) == pytest.approx(expected)


def documents(random, number):
    """Two equally good systems, on documents of ten names that are easy or hard for both."""
    right = random.binomial(10, random.uniform(0.5, 0.9, (number, 1)), (number, 2))
    return np.stack([right, 10 - right, 10 - right], axis=2).astype(float)


def test_intervals_from_twelve_documents_hold_the_truth():
    random, held, called = np.random.default_rng(0), 0, 0
    for _ in range(200):
        estimates = Estimates(("a", "b"), *paired_bootstrap(documents(random, 12), 1))
        low, high = estimates.intervals()[:, 0, 2]
        held += low <= 70 <= high
        called += estimates.lead(*estimates.ranking).clear
    assert held >= 182
    assert called <= 18


def test_grouping_many_documents_keeps_the_interval():
    counts = documents(np.random.default_rng(0), 20_500)
    low, high = Estimates(("a", "b"), *paired_bootstrap(counts, 1)).intervals()[:, 0, 2]
    error = 10 * counts[:, 0, 0].std() / len(counts) ** 0.5
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_the_bootstrap_is_paired():
    counts = documents(np.random.default_rng(0), 30)[:, [0, 0]]
    assert Estimates(("a", "b"), *paired_bootstrap(counts, 1)).lead("a", "b") == (0, 0, 0)


def test_room_to_gain_is_allowed_for_and_never_counted_on():
    scores = np.array([[60.0] * 3, [55.0] * 3, [50.0] * 3])
    estimates = Estimates(("a", "b", "c"), scores, scores[None].repeat(9, 0), room=(0, 0.2, 0))
    assert estimates.ranking == ["a", "b", "c"]
    assert estimates.with_range("a", "f") == (60, 60, 60)
    assert estimates.with_range("b", "recall") == (55, 55, 64)
    assert estimates.lead("a", "b") == (5, -4, 5) and estimates.lead("b", "c") == (5, 5, 14)
    assert [estimates.chance_near_best(name) for name in "abc"] == [0, 0, 0]


def test_one_document_rules_nothing_out():
    counts = np.array([[[9.0, 1, 1], [1, 9, 9]]])
    assert not Estimates(("a", "b"), *paired_bootstrap(counts, 1)).lead("a", "b").clear


def test_six_wins_out_of_six_have_the_textbook_p():
    first = np.array([[9.0, 0, 0]] * 7)
    second = np.array([[9.0, wrong, 0] for wrong in range(7)])
    assert signed_rank_test(first, second, 1) == (6, 0, pytest.approx(2 / 2**6))
    assert signed_rank_test(first, first, 1) == (0, 0, 1)


def test_the_ranking_settles_as_documents_are_finished(study):
    add_letters(study, range(3), gold=True)
    assert "too early" in ranking_status(study, Choices.saved(study))
    add_letters(study, range(3, 40), gold=True)
    assert "settled after 40 documents: careful leads" in ranking_status(
        study, Choices.saved(study)
    )


def test_without_gold_the_status_speaks_of_agreement(study):
    add_letters(study, range(20), {"a": 0.3, "b": 0.3})
    assert "needs a spot check" in ranking_status(study, Choices.saved(study))
    add_letters(study, range(20), {"c": 0.3})
    assert "by agreement" in ranking_status(study, Choices.saved(study))


def test_a_lead_that_shows_as_zero_is_not_clear():
    assert not Lead(0.04, 0.01, 0.04).clear
    assert Lead(0.4, 0.1, 0.7).clear
