from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.spot_check import Case, scores, stopping
from scoring.spot_check.pool import PooledName, build_pool
from scoring.spot_check.rates import Prior
from tagwise.corpus.model import Annotation, Document, Mention
from tagwise.decide import spot_check
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.spot_check_words import advice, answers_table, caveats
from tagwise.derived.votes import add_vote
from tagwise.judgements.answers import start_over
from tagwise.query.choices import Choices, save_systems
from tagwise.query.study_labels import add_label
from tagwise.store.study import Study
from tests.decide.letters import add_letters, answer, check_of
from tests.support.pages import open_page
from tests.support.studies import fill, marked, undo_last


def counting(study):
    return check_of(study).sample().size


@pytest.fixture
def answered(study):
    """Thirty answers about thirty letters."""
    answer(study, add_letters(study, range(30)), 30)
    return study


@pytest.mark.parametrize("mode", ["exact", "partial", "bag"])
def test_with_every_name_judged_the_estimates_are_the_scores(study, mode):
    truth = add_letters(study, range(3), {"perfect": 0, "fair": 0.35, "sloppy": 0.6}, gold=True)
    study.settings.update(mode=mode, beta=2)
    answer(study, truth, 200)
    sample, real = check_of(study).sample(), gold_evidence(study, Choices.saved(study))
    assert sample.finished and sample.settled and sample.next() is None
    assert sample.estimates.scores == pytest.approx(real.estimates.scores)
    assert np.ptp(sample.estimates.draws, axis=0).max() < 1e-9


def test_the_simulation_picks_the_best_and_its_intervals_mostly_hold(study):
    """A hard case for intervals: nearly every stratum is all right or all wrong."""
    add_letters(study, range(60), gold=True)
    case = Case(study, Choices.saved(study))
    results = pd.DataFrame(scores(case, seed, 130) for seed in range(5)).mean()
    assert results["good pick"] == stopping(case, 0, 130)["then good"] == 100
    assert min(results[f"{measure} held"] for measure in "PRF") >= 80


def test_strata_and_names_that_stand_for_one():
    marks = {
        "one": "[Jan|PER] de [Witt|PER] te [Delft|LOC] en [Delft|LOC]",
        "two": "[Jan de Witt|PER] te [Delft|ORG] en Delft",
        "three": "[Jan de Witt|PER] te [Delft|LOC] en Delft",
    }
    layers = {name: Annotation(marked(text)[1]) for name, text in marks.items()}
    document = Document("a", marked(marks["one"])[0])
    pool = build_pool([(document, layers)], list(marks), list(marks), ["PER", "LOC"])
    rows = zip(pool.candidates, pool.stratum_of, strict=True)
    assert [(*candidate[1:3], *pool.strata[stratum][:5]) for candidate, stratum in rows] == [
        (0, 3, "PER", (True, False, False), True, False, True),
        (0, 11, "PER", (False, True, True), True, False, False),
        (7, 11, "PER", (True, False, False), True, False, True),
        (15, 20, "LOC", (True, False, True), False, True, False),
        (24, 29, "LOC", (True, False, False), False, False, False),
    ]
    assert pool.shares["partial"].same_as.tolist() == [0, 0, 0, 3, 4]
    assert pool.shares["bag"].same_as.tolist() == [0, 1, 2, 3, 3]


def test_pieces_and_odd_looking_names_start_as_less_likely_unless_all_found_them():
    text = "van Dam zag Delft, en Jan de Witt te 't Loo"
    spans = {"a": [(0, 7), (12, 17), (22, 33), (37, 43)], "b": [(29, 33), (37, 43)]}
    layers = {n: Annotation(tuple(Mention(*s, "PER") for s in own)) for n, own in spans.items()}
    pool = build_pool([(Document("d", text), layers)], ["a", "b"], ["a", "b"], ["PER"])
    of = {text[c.start : c.end]: pool.stratum_of[row] for c, row in pool.rows.items()}
    assert [name for name, n in of.items() if pool.strata[n].odd] == ["van Dam"]
    assert [name for name, n in of.items() if pool.strata[n].inside] == ["Witt"]
    odds = Prior(pool.strata).mean
    assert odds[of["van Dam"]] < odds[of["Delft"]] and odds[of["Witt"]] < odds[of["Jan de Witt"]]


def test_the_priors_variances_covariances_and_draws_agree(answered):
    prior = check_of(answered).design.prior
    size = len(prior.mean)
    table = prior.covariance(np.arange(size))
    assert table.diagonal() == pytest.approx(prior.variance)
    assert prior.covariance_with(np.eye(size)) == pytest.approx(table)
    drawn = np.cov(prior.deviations(20_000, np.random.default_rng(0)).T)
    assert abs(drawn - table).max() < 0.05 * table.max()


def test_most_questions_are_about_disagreements(answered):
    pool = check_of(answered).design.pool
    unanimous = np.array([all(stratum.found_by) for stratum in pool.strata])[pool.stratum_of]
    assert 0 < unanimous[check_of(answered).sample().counted].mean() < 0.25


def test_answers_are_saved_at_once_and_undo_asks_again(answered):
    with Study(answered.path) as again:
        last = list(spot_check.saved_answers(again))[29]
    undo_last(answered, "answer")
    assert check_of(answered).sample().next() == last
    start_over(answered)
    assert counting(answered) == 0


def test_unsure_is_not_asked_again_and_changes_no_estimate(answered):
    check = check_of(answered)
    candidate = check.sample().next()
    check.answer(candidate, "unsure")
    after = check_of(answered).sample()
    assert (after.drawn, after.size) == (31, 30)
    assert after.next() != candidate
    assert after.estimates.scores == pytest.approx(check.sample().estimates.scores)


def test_answers_outlast_more_documents_a_vote_and_another_mode(answered):
    add_letters(answered, range(30, 90))
    add_vote(answered, Choices.saved(answered), ["careful", "fair", "sloppy"], 2)
    answered.settings.mode = "partial"
    check = check_of(answered)
    assert (len(check.documents), counting(answered)) == (90, 30)
    assert int(check.sample().next().document.split()[1]) >= 30


def test_answers_about_other_labels_are_set_aside_and_come_back(answered):
    answered.settings.labels = ["LOC"]
    check = check_of(answered)
    people = sum(candidate.label == "PER" for candidate in check.answers)
    aside = 30 - counting(answered)
    assert len(check.sample().counted) == sum(name.label == "LOC" for name in check.answers)
    assert 0 < people <= aside
    assert f"Set aside for now: {aside} answers" in caveats(check, check.sample())[0]
    answered.settings.labels = ["PER", "LOC"]
    assert counting(answered) == 30


def test_leaving_out_a_tagger_sets_aside_only_its_own_names(answered):
    save_systems(answered, ["careful", "fair"])
    check = check_of(answered)
    assert (
        len(check.sample().counted) == sum(c in check.design.pool.rows for c in check.answers) < 30
    )


def test_a_lens_sets_aside_the_names_that_it_changes(answered):
    answered.settings.lenses = ["trim"]
    check = check_of(answered)
    assert (
        0
        < len(check.sample().counted)
        <= sum(c in check.design.pool.rows for c in check.answers)
        < 30
    )
    answered.settings.lenses = []
    assert counting(answered) == 30


def test_an_answer_out_of_turn_does_not_count(study):
    add_letters(study, range(30))
    check = check_of(study)
    longest = max((queues[0] for queues in check.design.queues), key=len)
    first, second = (check.design.pool.candidates[row] for row in longest[:2])
    check.answer(second, "right")
    assert counting(study) == 0
    check.answer(first, "right")
    assert counting(study) == 2


def test_a_large_corpus_is_sampled_and_the_page_says_so(study, monkeypatch):
    monkeypatch.setattr(spot_check, "MOST_CHARACTERS", 2_000)
    answer(study, add_letters(study, range(60)), 3)
    check = check_of(study)
    assert 10 <= len(check.documents) <= 15
    assert max(int(id_.split()[1]) for id_ in check.documents) > 30
    assert "of your 60 documents" in caveats(check, check.sample())[0]


def test_a_mode_that_cannot_be_estimated_is_named(answered):
    answered.settings.mode = "contained"
    check = check_of(answered)
    assert "so it uses exact" in caveats(check, check.sample())[0]


def test_the_advice_is_to_stop_only_when_the_choice_is_safe_and_the_rate_known(study):
    truth = add_letters(study, range(30))
    for more, words in [(20, "could still change the choice"), (110, "You can stop:")]:
        answer(study, truth, more)
        check = check_of(study)
        assert words in advice(check, check.sample())


def test_the_advice_is_to_go_on_while_two_taggers_are_level(study):
    answer(study, add_letters(study, range(200), {"one": 0.3, "twin": 0.3}), 60)
    check = check_of(study)
    assert "More could still change the choice" in advice(check, check.sample())


def test_the_rule_and_the_users_own_labels_stand_beside_the_question(study):
    fill(study, {"a": {"d": "[Mr Cook|PER] sailed"}})
    add_label(study, "PER", "titles are not part of a name")
    add_label(study, "SHIP")
    page = open_page("spot_check", study)
    assert any("titles are not part of a name" in line.value for line in page.markdown)
    next(
        button for button in page.button if button.label == "It is something of the kind SHIP"
    ).click().run()
    assert answers_table(study).iloc[0].tolist()[5:9] == ["label", 0, 7, "SHIP"]


def test_a_name_outside_the_text_is_wrong_without_asking(study):
    fill(study, {"a": {"d": "[Anna|PER] kwam"}})
    study.put("a", {"d": Annotation((Mention(0, 4, "PER"), Mention(50, 55, "PER")))})
    check_of(study).answer(PooledName("d", 0, 4, "PER"), "right")
    check_of(study).answer(PooledName("d", 5, 9, ""), "wrong")
    sample = check_of(study).sample()
    assert sample.finished
    assert sample.estimates.scores[0, :2].tolist() == [50, 100]


def test_votes_are_estimated_before_they_are_stored(answered):
    taggers = ["careful", "fair", "sloppy"]
    foreseen = check_of(answered).vote_scores(taggers)[1]
    name = add_vote(answered, Choices.saved(answered), taggers, 2)
    assert check_of(answered).sample().estimates.f(name) == pytest.approx(foreseen)


def test_quick_fixes_are_saved(study):
    fill(study, {"a": {"d": "[Jan|PER] de Witt"}})
    page = open_page("spot_check", study)
    for title in ["Starts or ends elsewhere", "End later", "End later", "Save"]:
        next(button for button in page.button if button.label == title).click().run()
    assert answers_table(study).iloc[0].tolist()[4:9] == ["Jan", "extent", 0, 11, "PER"]
    for title in ["Undo", "It is a place"]:
        next(button for button in page.button if button.label == title).click().run()
    assert answers_table(study).iloc[0].tolist()[4:9] == ["Jan", "label", 0, 3, "LOC"]


def test_recall_on_the_biographies_is_of_all_names(biographies):
    choices = replace(Choices.saved(biographies), lenses=("anchor", "annotated-only"))
    case = Case(biographies, choices)
    results = pd.DataFrame(scores(case, seed, 130) for seed in range(4)).mean()
    assert results["R error"] < 6 < results["peer's R error"]
