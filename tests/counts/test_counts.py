import csv
import io
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.group_differences import chance_of_difference, ratio_interval
from scoring.prevalence import FEWEST_PASSAGES, Sample, corrected_count
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.decide import gold_making
from tagwise.derived.passage_gold import finished_passages
from tagwise.names.authority import merge
from tagwise.query.choices import Choices
from tests.support.pages import open_page
from tests.support.studies import fill

counts = st.lists(st.tuples(*[st.integers(0, 9)] * 2, st.integers(1, 99)), max_size=20)


@given(counts, st.integers(0, 99), st.integers(0, 9_999))
def test_an_interval_holds_its_estimate_and_all_that_was_seen(passages, more_found, more_words):
    sample = Sample(*np.array(passages, float).reshape(-1, 3).T)
    result = corrected_count(
        sample, sample.found.sum() + more_found, sample.words.sum() + more_words
    )
    if passages and not more_words:
        assert result == (sample.gold.sum(),) * 3
    elif len(passages) < FEWEST_PASSAGES:
        assert result is None
    else:
        assert sample.gold.sum() <= result.low <= result.value < result.high


@pytest.mark.parametrize("rate", [4, 0.05])
def test_intervals_hold_the_true_count_of_a_common_and_of_a_rare_label(rate):
    chance = np.random.default_rng(0)
    gold, words = chance.poisson(rate, 2_000).astype(float), np.full(2_000, 100.0)
    found = chance.binomial(gold.astype(int), 0.7) + chance.poisson(rate / 10, 2_000)
    draws = (chance.choice(2_000, 40, replace=False) for _ in range(300))
    results = [
        corrected_count(Sample(gold[d], found[d], words[d]), found.sum(), 2e5) for d in draws
    ]
    assert np.mean([low <= gold.sum() <= high for _, low, high in results]) >= 0.93


def test_groups_of_four_documents_differ_by_chance_but_a_real_gap_is_found():
    chance, groups, total = np.random.default_rng(0), np.arange(40) // 4, np.full(40, 10.0)
    alike = [chance.binomial(10, chance.beta(7, 3, 40)).astype(float) for _ in range(20)]
    assert sum(chance_of_difference(right, total, groups) < 0.05 for right in alike) <= 3
    assert chance_of_difference(np.where(groups < 5, 9.0, 4.0), total, groups) < 0.01
    held = [low <= 70 <= high for _, low, high in (ratio_interval(r[:4], total[:4]) for r in alike)]
    assert sum(held) >= 18


def diaries(study):
    """Each entry names five people. The tagger finds two in the 1790s, and all in the 1860s."""
    text = "Then Anna met Piet and Kees, and Griet saw Klaas there."
    people = [
        Mention(text.index(n), text.index(n) + len(n), "PER")
        for n in ("Anna", "Piet", "Kees", "Griet", "Klaas")
    ]
    dates = {f"d{n}": f"3 mei {1791 if n < 30 else 1865}" for n in range(200)}
    study.add_documents(Document(id_, text, {"Date": date}) for id_, date in dates.items())
    study.save_layer(Layer("tagger", "tagger"))
    study.put(
        "tagger", {i: Annotation(tuple(people[: 2 if "179" in d else 5])) for i, d in dates.items()}
    )
    study.settings.seed = 1
    return [mention[:3] for mention in people]


def mark(study, people, passages):
    for _ in range(passages):
        passage = gold_making.current_passage(study, Choices.saved(study), suggest=False)
        gold_making.finish(study, passage, people, ["PER"])


def table(cli, study, *options):
    result = cli("counts", study.path, "--layer", "tagger", "--labels", "PER", *options)
    assert result.code == 0, result.err
    return {row.pop("group"): row for row in csv.DictReader(io.StringIO(result.out))}, result.err


def test_without_a_gold_the_counts_are_raw(study, cli):
    diaries(study)
    assert cli(
        "counts", study.path, "--layer", "tagger", "--by", "decade", "--labels", "PER"
    ).out == (
        "group,label,words,found,estimate,low,high\n"
        "1790–1799,PER,330,60,,,\n1860–1869,PER,1870,850,,,\nall,PER,2200,910,,,\n"
    )
    assert list(table(cli, study, "--by", "date")[0]) == ["3 mei 1791", "3 mei 1865", "all"]
    assert "Use decade:Date" in cli("counts", study.path, "--layer", "tagger", "--by", "x").err


def test_a_trend_that_the_tagger_made_is_corrected_away_and_warned_of(study, cli):
    people, options = diaries(study), ("--gold", "my gold", "--by", "decade")
    mark(study, people, 20)
    rows, notes = table(cli, study, *options)
    assert rows["1790–1799"]["estimate"] == "" and "to correct “1790–1799”" in notes
    study.settings.draw_passages_for = "decade:Date"
    mark(
        study,
        people,
        FEWEST_PASSAGES - int(sum(int(e.document[1:]) < 30 for e in finished_passages(study))),
    )
    after, notes = table(cli, study, *options)
    assert [row["estimate"] for row in after.values()][:2] == ["150.0", "850.0"]
    assert after["all"] == rows["all"]  # Passages drawn for one group would skew the total.
    assert float(after["all"]["low"]) <= 1000 <= float(after["all"]["high"])
    assert "finds 40% of the names in “1790–1799”, but 100% in “1860–1869”" in notes
    assert "Too few" not in notes and "not drawn at random" not in notes


def test_a_label_that_was_not_marked_is_not_corrected_to_nothing(study, cli):
    mark(study, diaries(study), 10)
    assert table(cli, study, "--gold", "my gold", "--labels", "LOC")[0]["all"]["estimate"] == ""


def test_an_uploaded_gold_is_not_taken_for_random_and_ocr_is_blamed(study, cli):
    chance, clean, garbled = (
        random.Random(0),
        "[Anna|PER] saw [Piet|PER] there",
        "[Anna|PER] s^w [Piet|PER] tHere",
    )
    texts = {f"d{n}": garbled if n % 2 else clean for n in range(60)}
    found = {id_: text.replace("[Piet|PER] tH", "Piet tH") for id_, text in texts.items()}
    fill(study, {"tagger": found, "gold": {i: texts[i] for i in chance.sample(sorted(texts), 30)}})
    rows, notes = table(cli, study, "--gold", "gold")
    assert float(rows["all"]["low"]) <= 120 <= float(rows["all"]["high"])
    assert "gold was not drawn at random" in notes
    assert "50% of the names in the texts with more garbled words, but 100%" in notes


def test_the_page_shows_single_names_raw_with_their_spellings_merged(study):
    diaries(study)
    merge(study, "PER", ["Kees"], "Anna")
    page = open_page("counts", study)
    assert "That is a raw count" in page.main.markdown[0].value
    page.selectbox[0].select("\n").run()
    assert (
        "Mentions by tagger in all 200 documents\\: Anna 370\\, Piet 200"
        in page.main.markdown[0].value
    )


def test_the_report_has_the_chart_and_a_sentence_of_method(study, cli):
    mark(study, diaries(study), 20)
    report = cli("report", study.path).out
    assert "(Angelopoulos et al. 2023) on 20 passages of gold, drawn at random" in report
    assert ">1860–1869</text>" in report and "angelopoulos2023prediction" in report


@pytest.fixture
def stopping(study):
    """Twenty texts of twenty names. The gold stops halfway, and the tagger misses every fifth."""
    found = ["[Anna|PER] kwam. " * 4 + "Anna kwam. "] * 4
    gold = "[Anna|PER] kwam. " * 10 + "Anna kwam. " * 10
    ids = list(map(str, range(20)))
    return fill(
        study, {"gold": dict.fromkeys(ids, gold), "tagger": dict.fromkeys(ids, "".join(found))}
    )


def counted_rows(cli, study, *options):
    result = cli("counts", study.path, *options)
    return list(csv.DictReader(io.StringIO(result.out))), result.err


def test_a_gold_that_stops_early_corrects_by_its_marked_parts(stopping, cli):
    (row,), said = counted_rows(
        cli, stopping, "--layer", "tagger", "--gold", "gold", "--labels", "PER"
    )
    assert float(row["low"]) < 400 < float(row["high"])
    assert float(row["estimate"]) == 400
    assert "stops before the end" in said


def test_a_label_that_the_gold_never_marks_is_not_corrected_to_nothing(stopping, cli):
    (row,), said = counted_rows(
        cli, stopping, "--layer", "tagger", "--gold", "gold", "--labels", "ORG"
    )
    assert row["estimate"] == "" and "gold marks no names of this kind" in said


def test_the_golds_own_counts_are_of_its_marked_words_and_blame_no_tagger(stopping, cli):
    (row,), _ = counted_rows(cli, stopping, "--layer", "gold", "--labels", "PER")
    assert (row["found"], row["words"]) == ("200", "380")
    stopping.settings.chosen_layer = "gold"
    shown = " ".join(text.value for text in open_page("counts", stopping).markdown)
    assert "taken as right" in shown and "tagger" not in shown


def test_the_biographies_people_are_scaled_from_the_marked_parts(biographies, cli):
    options = "--layer", "stanza_nl", "--gold", "human_gold", "--labels", "PER"
    (row,), _ = counted_rows(cli, biographies, *options)
    assert float(row["low"]) < 7260 < float(row["high"])
