import json

import numpy as np
import pytest

from scoring.combination import combiner
from scoring.combination.features import describe
from tagwise.corpus.model import Annotation, Layer
from tagwise.decide.combination import add_combination, what_it_learned
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.verdict import Verdict
from tagwise.editing.changes import rename_layer
from tagwise.errors import TagwiseError
from tagwise.export.report.methods import methods
from tagwise.judgements.answers import saved_answers
from tagwise.query.choices import Choices
from tests.decide.letters import add_letters, answer, check_of

TAGGERS = {"a": 0.3, "b": 0.35, "c": 0.4}


def names(study, layer):
    found = study.annotations(layer, study.ids())
    return {(id_, *m[:3]) for id_, own in found.items() for m in own.mentions}


def true_scores(study, truth, layer):
    real, found = {(i, *m[:3]) for i, own in truth.items() for m in own}, names(study, layer)
    right = 100 * len(real & found)
    return right / len(found), right / len(real), 2 * right / (len(found) + len(real))


def test_it_beats_its_members_and_applies_to_texts_tagged_later(study, cli):
    truth = add_letters(study, range(30), TAGGERS)
    assert "at least 20" in cli("combine", study.path, "--as", "mix").err
    answer(study, truth, 58)
    assert cli("combine", study.path, "--as", "mix").out.startswith("From 40 answers it learned")
    assert "another name" in cli("combine", study.path, "--as", "a").err
    verdict = Verdict.of(study, Choices.saved(study))
    assert (verdict.leader, verdict.evidence.names) == ("mix", 58)
    assert "cross-validation" in methods(verdict).text

    before = names(study, "mix")
    later = add_letters(study, range(30, 60), TAGGERS)
    rename_layer(study, "a", "first")
    assert json.loads(cli("info", study.path).out)["layers"]["mix"]["documents"] == 60
    assert before < names(study, "mix")
    best = max(true_scores(study, truth | later, name)[2] for name in ("first", "b", "c"))
    assert true_scores(study, truth | later, "mix")[2] > best + 10


def test_it_follows_the_balance_of_precision_and_recall(study):
    truth = add_letters(study, range(30), {"a": 0.6, "b": 0.7}, gold=True)
    scores = {}
    for beta in (0.01, 100):
        study.settings.beta = beta
        scores[beta] = true_scores(study, truth, add_combination(study, Choices.saved(study)))
    assert len(study.layers()) == 4
    assert scores[0.01][0] >= scores[100][0]
    assert scores[0.01][1] < scores[100][1]
    assert "checked against the gold" in what_it_learned(study.layer("Combination"))


def test_a_tagger_of_one_label_is_not_outvoted_by_those_without_it(study):
    truth = add_letters(study, range(20), TAGGERS)
    answer(study, truth, 29)
    study.save_layer(Layer("ships", "tagger"))
    ships = {i: Annotation((own[1]._replace(label="SHIP"),)) for i, own in truth.items()}
    for name in TAGGERS:
        for id_, own in study.annotations(name, list(truth)).items():
            rest = tuple(m for m in own.mentions if m.start != truth[id_][1].start)
            study.put(name, {id_: Annotation(rest)})
    study.put("ships", ships)
    study.settings.labels = ["PER", "LOC", "SHIP"]
    for id_, own in truth.items():
        truth[id_] = [own[0], *ships[id_].mentions, *own[2:]]
    answer(study, truth, 15)
    layer = add_combination(study, Choices.saved(study))
    assert names(study, "ships") <= names(study, layer)


def test_no_answer_decides_on_its_own_name(study):
    truth = add_letters(study, range(10), TAGGERS)
    answer(study, truth, 36)

    def said(name):
        layer = add_combination(study, Choices.saved(study))
        own = study.annotations(layer, [name.document])[name.document]
        return [m for m in own.mentions if m.start < name.end and name.start < m.end]

    for name, (judgement, _) in list(saved_answers(study).items())[:4]:
        before = said(name)
        check_of(study).answer(name, "wrong" if judgement == "right" else "right")
        assert said(name) == before


@pytest.mark.parametrize("source", ["gold", "answers"])
def test_a_combination_that_only_memorises_does_not_win(study, monkeypatch, source):
    """Its weights are a mark for each name that it was told is right."""
    truth = add_letters(study, range(12), TAGGERS, gold=source == "gold")
    answer(study, truth, 60 * (source == "answers"))

    def marked(text, *rest):
        found = describe(text, *rest)
        marks = [hash((text, name)) % 10**9 for name in found.names]
        return found._replace(traits=np.array(marks, dtype=float)[:, None])

    def memorise(found, rows, right, traits):
        return found.traits[rows[right], 0]

    monkeypatch.setattr(combiner, "describe", marked)
    monkeypatch.setattr(combiner, "fit", memorise)
    monkeypatch.setattr("tagwise.decide.combination.tagger_weights", lambda *_: np.zeros(3))
    monkeypatch.setattr(combiner, "chances", lambda n, known: 1.0 * np.isin(n.traits[:, 0], known))
    layer = add_combination(study, Choices.saved(study))
    verdict = Verdict.of(study, Choices.saved(study))
    assert not names(study, layer)
    assert verdict.choice != layer
    if source == "gold":
        assert gold_evidence(study, Choices.saved(study)).estimates.f(layer) == 0


def test_it_needs_two_taggers(study):
    add_letters(study, range(5), {"a": 0.3}, gold=True)
    with pytest.raises(TagwiseError, match="two or more"):
        add_combination(study, Choices.saved(study))
