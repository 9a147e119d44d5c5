import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from scoring.agreement import cohen_kappa, krippendorff_alpha, label_words, rate_words
from scoring.modes import MODES
from scoring.scores import Score
from tagwise.compare.comparison import Comparison
from tagwise.corpus.model import Annotation, Mention
from tagwise.derived import gold_versions
from tagwise.explain.agreement import agreement
from tagwise.explain.changes import Changes
from tagwise.explain.suspects import suspects
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tests.support.pages import open_page
from tests.support.studies import fill, save_settings

rating = st.sampled_from([None, 0, 0, 1, 2])
ratings = st.dictionaries(st.tuples(rating, rating, rating), st.integers(1, 9), min_size=3)


def changes(study, before="first", after="second", **settings):
    save_settings(study, settings)
    return Changes(study, Choices.saved(study), before, after)


def listing(found):
    return [(line.change, line.name) for line in found.lines(found.rows)]


def test_what_was_fixed_and_what_broke(letters):
    found = changes(letters)
    assert found.by_document()[["document", "fixed", "broken"]].to_numpy().tolist() == [
        ["a", 3, 0],
        ["b", 2, 1],
        ["c", 2, 0],
    ]
    (broken,) = found.lines(found.select("broken", None))
    assert broken.found == "“Anna” PER → “Anna” MISC"
    assert "fixes 7 errors of first and makes 1 new one" in found.sentence()


@pytest.mark.parametrize("mode", MODES)
def test_fixed_less_broken_is_the_change_in_errors(letters, mode):
    found = changes(letters, mode=mode)
    was, now = (Score.of(found.comparison.counts(system)) for system in ("first", "second"))
    sizes = found.rows["change"].value_counts()
    assert sizes["fixed"] - sizes["broken"] == was.fp + was.fn - now.fp - now.fn


@pytest.mark.parametrize("mode", ["exact", "bag"])
def test_changes_are_the_same_a_few_documents_at_a_time(letters, monkeypatch, mode):
    expected = listing(changes(letters, mode=mode))
    monkeypatch.setattr("tagwise.query.results.BLOCK", 2)
    letters.set_metadata({"a": {}})
    assert listing(changes(letters)) == expected != []


def test_other_labels_need_no_new_count(letters, monkeypatch):
    def seen(*labels):
        letters.settings.labels = labels
        choices = Choices.saved(letters)
        comparison, pair = Comparison(letters, choices), ("first", "second")
        return (
            len(Changes(letters, choices, *pair).rows),
            Changes(letters, choices, *pair, judge=False).rows["name"].tolist(),
            round(agreement(letters, choices, pair).pairs["f1"][0]),
            suspects(comparison)["doubt"].tolist(),
        )

    seen("PER", "LOC", "ORG")
    monkeypatch.delattr(View, "batches")
    monkeypatch.delattr(View, "tables")
    assert seen("PER") == (5, ["Jan de Witt", "Anna", "van der Meer"], 0, [])
    assert seen("LOC") == (1, ["Meer"], 89, ["unseen", "absent", "label", "mixed"])
    assert seen("ORG") == (2, ["VOC"], 0, ["mixed"])


def test_without_a_gold_the_differences_are_listed(letters):
    letters.remove_layer("gold")
    assert listing(changes(letters)) == [
        ("reshaped", "Jan de Witt"),
        ("relabelled", "Anna"),
        ("reshaped", "VOC"),
        ("reshaped", "van der Meer"),
    ]


def test_two_versions_of_the_gold(letters):
    gold_versions.put_in_place(letters, "b", Mention(17, 22, "LOC"))
    version = gold_versions.correct(letters, "b", remove=[Mention(0, 4, "PER")])
    found = changes(letters, "gold", version)
    assert listing(found) == [("removed", "Anna"), ("added", "Gouda")]
    assert found.effect().round(1).iloc[1].tolist() == ["second", 66.7, 80.0, 13.3]


def test_agreement_counted_by_hand(study):
    fill(
        study,
        {
            "one": {"a": "[Jan Kops|PER] te [Delft|LOC]", "b": "[Anna|PER]"},
            "other": {"a": "Jan [Kops|PER] te [Delft|LOC]"},
        },
    )
    found = agreement(study, Choices.saved(study), ["one", "other"])
    assert found.pairs.iloc[0].tolist() == ["one", "other", 1, 50, pytest.approx(7 / 11)]
    assert (found.words, found.alpha) == (4, pytest.approx(2 / 3))


def test_agreement_is_only_on_passages_that_both_cover(letters):
    letters.put("first", {"a": Annotation((Mention(0, 11, "PER"),), regions=((0, 16),))})
    letters.uncover("first", ["b", "c"])
    for layers in (["gold", "first"], ["first", "gold"]):
        found = agreement(letters, Choices.saved(letters), layers)
        assert (found.words, found.alpha, found.pairs["f1"][0]) == (4, 1, 100)


def test_a_word_takes_the_label_of_its_longest_name():
    nested = Annotation((Mention(0, 14, "ORG"), Mention(9, 14, "LOC")))
    labelled = label_words("Bank van Delft", [nested, None])
    assert rate_words(labelled, ["ORG", "LOC"]) == {("ORG", None): 3}
    assert rate_words(labelled, ["LOC"]) == {(0, None): 2, ("LOC", None): 1}


@given(ratings)
def test_kappa_is_scikit_learns(counts):
    pairs = [p[:2] for p, n in counts.items() if None not in p[:2] for _ in range(n)]
    assume(len({value for pair in pairs for value in pair}) > 1)
    assert cohen_kappa(counts, 0, 1) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


@given(ratings)
def test_alpha_is_the_krippendorff_librarys(counts):
    assume(len({r for p in counts if p.count(None) < 2 for r in p} - {None}) > 1)
    units = np.array([p for p, n in counts.items() for _ in range(n)], dtype=float)
    expected = krippendorff.alpha(units.T, level_of_measurement="nominal")
    assert krippendorff_alpha(counts) == pytest.approx(expected)


def test_where_all_words_are_alike_there_is_no_figure():
    assert cohen_kappa({(0, 0): 5}, 0, 1) is krippendorff_alpha({(0, 0): 5}) is None


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "fixes 7 errors"),
        ({"gold": None}, "relabels 1 name"),
        ({"runs view": "agreement"}, "Krippendorff"),
        ({"labels": ["MISC"], "runs after": "gold"}, "the two are the same"),
    ],
)
def test_the_page(letters, settings, words):
    save_settings(letters, settings)
    assert any(words in text.value for text in open_page("runs", letters).markdown)
