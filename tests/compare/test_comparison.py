import csv
import io
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.lenses import lenses
from scoring.modes import MODES
from scoring.scores import Score
from tagwise.compare import rankings
from tagwise.compare.comparison import Comparison, lens_effect
from tagwise.compare.heatmap import AS_ADDED, OVERALL, Arrangement, Heatmap, reading_order
from tagwise.corpus.model import UNPLACED, Annotation, Document, Layer, Mention
from tagwise.query.choices import Choices, save_systems
from tagwise.store.study import Study
from tests.support.studies import fill, save_settings

LAYERS = {
    "gold": {"a": "[Anna|PER] te [Delft|LOC]. Dan [Piet|PER].", "b": "[Kees|PER] en Jan"},
    "careful": {"a": "[Anna|PERSON] te Delft. Dan Piet.", "b": "[Kees|PERSON] en Jan"},
    "eager": {"a": "[Anna|per] te [Delft.|GPE] [Dan|per] [Piet|per].", "b": "Kees en [Jan|per]"},
}


@pytest.fixture
def small(study):
    return fill(study, LAYERS)


def rows(output):
    return {(row["system"], row["label"]): row for row in csv.DictReader(io.StringIO(output))}


def totals(study, **changes):
    comparison = Comparison(study, replace(Choices.saved(study), **changes))
    return {system: Score.of(comparison.counts(system)) for system in comparison.systems}


def test_score_prints_the_designs_table(small, cli):
    assert cli("score", small.path, "--gold", "gold", "--systems", "careful").out.splitlines() == [
        "system,label,tp,fp,fn,precision,recall,f1",
        "careful,PER,2,0,1,100.00,66.67,80.00",
        "careful,LOC,0,0,1,0.00,0.00,0.00",
        "careful,micro,2,0,2,100.00,50.00,66.67",
        "careful,macro,2,0,2,50.00,33.33,40.00",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--gold", "golf"], "no layer called golf. It has gold, careful and eager."),
        (["--gold", "gold", "--systems", "careful,x"], "no layer called x"),
        (["--gold", "gold", "--lens", "x"], "no lens called x"),
        (["--gold", "gold", "--mode", "x"], "no mode called x"),
        (["--gold", "gold", "--mode", "iob", "--counting", "paper"], "paper has no iob mode"),
    ],
)
def test_a_mistake_gets_a_sentence_and_no_table(small, cli, arguments, message):
    result = cli("score", small.path, *arguments)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_counts_follow_each_change_to_a_layer(small):
    assert totals(small) == {"careful": Score(2, 0, 2), "eager": Score(2, 3, 2)}
    fill(small, {"gold": {"b": "[Kees|PER] en [Jan|PER]"}})
    assert totals(small) == {"careful": Score(2, 0, 3), "eager": Score(3, 2, 2)}
    small.uncover("eager", ["a"])
    assert totals(small) == {"careful": Score(1, 0, 1), "eager": Score(1, 0, 1)}
    fill(small, {name: {"c": "[Els|PER]"} for name in LAYERS})
    assert totals(small) == {"careful": Score(2, 0, 1), "eager": Score(2, 0, 1)}
    small.remove_documents(["b"])
    assert totals(small) == {"careful": Score(1, 0, 0), "eager": Score(1, 0, 0)}


def test_a_layer_without_offsets_is_scored_as_a_bag(small, cli):
    small.save_layer(Layer("list"))
    small.put("list", {"a": Annotation((Mention(UNPLACED, UNPLACED, "LOC", "Delft"),))})
    result = cli("score", small.path, "--gold", "gold", "--systems", "list")
    assert rows(result.out)["list", "LOC"]["tp"] == "1"
    assert "bag of names" in result.err


def test_lenses_and_the_label_map_show_their_effect(small):
    small.settings.update(lenses=["trim"], label_map={"PERSON": "SHIP"})
    effect = lens_effect(Comparison(small, Choices.saved(small))).round(1)
    assert effect.values.tolist() == [["careful", 66.7, 0, -66.7], ["eager", 44.4, 66.7, 22.2]]


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from([n for n, lens in lenses().items() if lens.task == "ner"])),
    st.lists(
        st.builds(
            Mention,
            st.integers(-1, 30),
            st.integers(-1, 30),
            st.just("place"),
            st.sampled_from([None, "Delft", "the Hague,", "Gouda"]),
        ),
        max_size=6,
    ),
)
def test_lenses_leave_stored_layers_untouched(chosen, mentions):
    stored = {"a": Annotation(tuple(mentions))}
    with tempfile.TemporaryDirectory() as folder, Study(Path(folder, "s"), create=True) as study:
        study.add_documents([Document("a", "the Hague, Delft (Holland), x")])
        for name in ("gold", "tagger"):
            study.save_layer(Layer(name))
            study.put(name, stored)
        before = totals(study)
        assert totals(study, lenses=tuple(chosen))["tagger"].fp == 0
        assert totals(study) == before
        assert study.annotations("gold", ["a"]) == study.annotations("tagger", ["a"]) == stored


def test_a_tagger_added_later_is_compared_but_one_left_out_stays_out(small):
    save_systems(small, ["eager"])
    fill(small, {"new": {"b": "Kees en Jan"}})
    assert Choices.saved(small).systems == ("eager", "new")


def test_the_precision_or_recall_choice_changes_the_ranking(small):
    def sentence(beta):
        choices = replace(Choices.saved(small), mode="partial", beta=beta)
        return rankings.ranking_sentence(Comparison(small, choices).scores(), beta)

    assert sentence(0) == "By precision, careful leads overall, but eager on LOC."
    assert sentence(float("inf")) == "By recall, eager leads on every label."


def test_a_run_on_the_golds_tokens_stands_beside_the_raw_one(study):
    fill(study, {"raw": {"a": "[Ann|PER]a"}, "on tokens": {"a": "[Anna|PER]"}, "gold": {}})
    study.put("gold", {"a": Annotation((Mention(0, 4, "PER"),), tokens=(((0, 4),),))})
    study.save_layer(Layer("raw", "tagger", {"model": "m"}))
    study.save_layer(Layer("on tokens", "tagger", {"model": "m"}, inputs=("gold",)))
    runs = rankings.total(rankings.token_runs(Comparison(study, Choices.saved(study))))
    assert runs[["system", "mode", "f1"]].values.tolist() == [
        ["on tokens", "iob", 100],
        ["raw", "exact", 0],
    ]


def test_divergence_leaves_out_the_gold(small, cli):
    assert cli("divergence", small.path, "--labels", "PER").out.splitlines() == [
        "document,PER:careful,PER:eager,PER:divergence",
        "a,1,3,1.4142",
        "b,1,1,0.0000",
    ]


@pytest.mark.parametrize(
    ("measure", "unit", "column", "expected"),
    [
        ("disagreement", "document", "PER:disagreement", [2, 2]),
        ("density", "document", "PER:careful", [100 / 7, 100 / 3]),
        ("f1", "document", "PER:eager", [80, 0]),
        ("frequency", "sentence", "PER:eager", [1, 2, 1]),
        ("density", "sentence", "PER:eager", [25, 200 / 3, 100 / 3]),
        ("f1", "sentence", "PER:careful", [100, 0, 100]),
        ("divergence", "paragraph", "LOC:divergence", [0.5**0.5, 0]),
    ],
)
def test_the_heatmaps_measures(small, measure, unit, column, expected):
    heatmap = Heatmap(small, Choices.saved(small), Arrangement(measure, unit, AS_ADDED))
    assert heatmap.table()[column].tolist() == pytest.approx(expected)


def test_reading_follows_the_heatmaps_order(small):
    small.add_documents([Document("untagged", "x")])
    assert list(reading_order(small, Choices.saved(small))) == ["a", "b", "untagged"]
    save_settings(small, {"heatmap measure": "f1", "heatmap order": "PER"})
    assert list(reading_order(small, Choices.saved(small))) == ["b", "a", "untagged"]
    heatmap = Heatmap(small, Choices.saved(small), Arrangement("divergence", "document", OVERALL))
    assert heatmap.sentence().startswith("All taggers agree on 17% of the 6 names")


def test_the_biographies_give_every_expected_row(biographies_file, data, cli):
    with (data / "dutch-biographies/expected.csv").open() as file:
        expected = list(csv.DictReader(file))
    found = {
        (counting, mode): rows(
            cli(
                "score",
                biographies_file,
                "--gold",
                "human_gold",
                "--mode",
                mode,
                "--counting",
                counting,
            ).out
        )
        for counting, mode in {(row["counting"], row["mode"]) for row in expected}
    }
    for row in expected:
        table = found[row.pop("counting"), row.pop("mode")]
        assert table[row["system"], row["label"]] == row


def test_the_biographies_give_the_papers_figure_1(biographies_file, cli):
    systems = "flair/ner-dutch-large_0.12.2,stanza_nl,xlmr_ner_"
    table = cli("divergence", biographies_file, "--systems", systems, "--labels", "PER,LOC").out
    assert "19103689_02,116,129,117,7.2342,78,52,68,13.1149" in table.splitlines()


def test_the_lenses_mend_the_biographies(biographies_file, cli):
    def micro(lens, column):
        table = rows(cli("score", biographies_file, "--gold", "human_gold", "--lens", lens).out)
        return {
            s[:4]: round(float(r[column]), 1) for (s, label), r in table.items() if label == "micro"
        }

    assert micro("anchor", "f1")["gpt-"] >= 50
    assert micro("anchor:every-occurrence", "f1")["gpt-"] >= 58
    assert micro("annotated-only", "precision") == {
        "stan": 72.0,
        "flai": 71.5,
        "xlmr": 71.4,
        "gpt-": 0.3,
    }


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("labels", [("PER", "LOC"), ("LOC",), ("ORG",)])
def test_counts_by_document_add_up_to_the_scores(small, mode, labels):
    comparison = Comparison(small, replace(Choices.saved(small), mode=mode, labels=labels))
    sums = [Score(*row) for row in comparison.by_document().sum(axis=0).tolist()]
    assert sums == list(totals(small, mode=mode, labels=labels).values())


def test_counts_by_document_leave_out_what_a_system_has_not_done(small):
    small.uncover("careful", ["a"])
    assert Comparison(small, Choices.saved(small)).by_document().tolist() == [
        [[1, 0, 0], [0, 1, 1]]
    ]
