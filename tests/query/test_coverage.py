"""Text that a layer has not read is not text without names, anywhere."""

import io
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.compare.comparison import Comparison
from tagwise.compare.divergence import Matrix
from tagwise.compare.document_view import Excerpt
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.corpus.regions import covered_length, gaps, shared_regions
from tagwise.counts import count_words
from tagwise.decide import verdict_words
from tagwise.decide.combination import add_combination
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import Verdict
from tagwise.derived.votes import add_vote
from tagwise.explain.items import items
from tagwise.export.files import export_layers
from tagwise.export.report.methods import methods
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices
from tagwise.query.coverage import read_in_part

TEXT = "Anna came home again. " * 1000
NAMES = tuple(Mention(*match.span(), "PER") for match in re.finditer("Anna", TEXT))
HALF = ((0, len(TEXT) // 2),)
PART = "counting only the 50% of its text that was read"


@pytest.fixture
def halved(study):
    """Two faultless taggers and a gold. `cut` has read half of the text."""
    study.add_documents([Document("long", TEXT)])
    layers = {
        "gold": Annotation(NAMES),
        "cut": Annotation(NAMES[:500], HALF),
        "whole": Annotation(NAMES),
    }
    for name, annotation in layers.items():
        study.save_layer(Layer(name, "human" if name == "gold" else "tagger"))
        study.put(name, {"long": annotation})
    return study


@pytest.mark.parametrize("mode", ["exact", "partial", "iob"])
@pytest.mark.parametrize("lenses", [(), ("annotated-only",), ("trim",)])
def test_all_are_scored_on_the_text_that_all_have_read(halved, mode, lenses):
    comparison = Comparison(halved, replace(Choices.saved(halved), mode=mode, lenses=lenses))
    scores = comparison.scores().query("label == 'micro'")
    assert scores[["tp", "fp", "fn"]].to_numpy().tolist() == [[500, 0, 0]] * 2
    assert items(comparison, "cut").collect()["outcome"].to_list() == ["tp"] * 500
    assert PART in comparison.scope_sentence()


def test_without_the_cut_tagger_the_whole_text_counts_again(halved):
    Comparison(halved, Choices.saved(halved)).scores()
    alone = Comparison(halved, replace(Choices.saved(halved), systems=("whole",)))
    assert alone.scores()["tp"].max() == 1000


def test_the_rest_is_no_disagreement_and_no_question(halved):
    choices = replace(Choices.saved(halved), gold=None)
    matrix = Matrix(halved, choices)
    assert (matrix.disputed.sum(), matrix.density[0, 0].tolist()) == (0, [20, 20])
    assert len(SpotCheck(halved, choices).design.pool.candidates) == 500


@pytest.mark.parametrize("combine", [add_combination, lambda s, c: add_vote(s, c, c.systems, 1)])
def test_what_is_made_from_a_cut_layer_is_cut_too(halved, combine):
    name = combine(halved, Choices.saved(halved))
    assert (read_in_part(halved, name), halved.size(name).mentions) == ({"long": HALF}, 500)
    verdict = Verdict.of(halved, replace(Choices.saved(halved), systems=(name,)))
    assert "It misses 0% of the real names." in verdict_words.sentences(verdict)
    assert "50% of the corpus is tagged" in verdict_words.running_time(verdict)
    assert PART in methods(verdict).text


def test_names_and_counts_say_of_how_much_text_they_speak(halved, cli):
    choices = Choices.saved(halved)
    assert PART in NameIndex(halved, choices, "cut").sentence()
    counts = count_words.counts_of(halved, choices, "cut", None)
    assert PART in count_words.headline(counts, counts.table()[:1])
    assert PART in cli("counts", halved.path, "--layer", "cut").err
    assert "only" not in NameIndex(halved, choices, "whole").sentence()


def test_read_says_where_a_tagger_stopped(halved):
    choices = replace(Choices.saved(halved), systems=("cut",))
    first, middle, last = (
        Excerpt(halved, choices, "long", at).sentence() for at in (0, 10_000, 21_000)
    )
    assert re.fullmatch(r"cut found \d+ names here.", first)
    assert middle.endswith("cut has not read the rest, from “Anna came home again. Anna…”.")
    assert last == "cut has not read this part of the text."


def test_conll_holds_no_unread_word(halved):
    export_layers(halved, "conll", out := io.BytesIO(), ["cut"])
    assert (out.getvalue().count(b"Anna\tB-PER"), out.getvalue().count(b"Anna\tO")) == (500, 0)


def test_regions_that_leave_out_only_white_space_are_the_whole_text(study):
    study.add_documents([Document("a", "\n Anna ")])
    study.save_layer(Layer("marked"))
    study.put("marked", {"a": Annotation(regions=((2, 6),))})
    assert not read_in_part(study, "marked")


regions = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9)).map(lambda r: (r[0], sum(r))))


@given(regions, regions)
def test_regions_behave_as_sets_of_positions(first, second):
    def positions(spans):
        return {at for start, end in spans for at in range(start, end)}

    assert positions(shared_regions(first, None, second)) == positions(first) & positions(second)
    assert positions(gaps(first, 25)) == set(range(25)) - positions(first)
    assert covered_length(first, 25) == len(positions(first) & set(range(25)))
