import io
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwise.corpus.model import Annotation, Mention
from tagwise.names import tagger_differences as differences
from tagwise.names.authority import merge
from tagwise.names.index import NameIndex
from tagwise.names.network import NEIGHBOURS, Network
from tagwise.names.network_picture import FONT, drawn_ties, force_layout, top_names
from tagwise.query import cache, results
from tagwise.query.choices import Choices
from tests.support.pages import open_page
from tests.support.studies import fill

ANNA, DELFT = ("PER", "Anna"), ("LOC", "Delft")


def network(study, layer="a", unit="sentence", shared=()):
    return Network(NameIndex(study, Choices(), layer, shared), unit)


@pytest.fixture
def two(study):
    first = "[Anna|PER] ging naar [Delft|LOC], [Delft|LOC][.|PER] [Anna|PER] zag [Delfft|LOC]."
    second = "[Anna|PER] ging naar Delft, Delft. Anna zag [Delfft|LOC]."
    other = "[P\x01iet & <Co>|ORG] te [Delft|LOC]"
    return fill(study, {"a": {"d": first, "e": other}, "b": {"d": second, "e": other}})


def test_names_and_ties_are_counted_by_sentence_or_paragraph(two):
    assert network(two).mentions([DELFT, ANNA, ("PER", ".")]) == {
        DELFT: 3,
        ANNA: 2,
        ("PER", "."): 0,
    }
    assert network(two).ties([ANNA, DELFT]) == {(DELFT, ANNA): 1}
    assert (len(network(two, "b").edges), len(network(two, "b", "paragraph").edges)) == (1, 2)


def test_a_tie_has_as_many_sentences_as_its_weight(two):
    merge(two, "LOC", ["Delfft"], "Delft")
    found = network(two)
    assert found.ties([ANNA, DELFT]) == {(DELFT, ANNA): 2}
    assert found.neighbours(0, 5) == {ANNA: 2, ("ORG", "Piet & <Co>"): 1}
    first, second = found.passages(0, 1, 0, 9)
    assert first.text[slice(*first.span)] == "Anna ging naar Delft, Delft."
    assert [second.text[slice(*mark)] for mark in second.marks] == ["Anna", "Delfft"]


def test_a_long_list_and_a_misplaced_name_give_no_false_ties(study):
    fill(
        study,
        {"a": {"d": ", ".join(f"[N{n}|PER]" for n in range(NEIGHBOURS + 2)), "e": "Jan te Urk"}},
    )
    study.put("a", {"e": Annotation((Mention(0, 3, "PER"), Mention(4, 6, "LOC", "Urk")))})
    found = network(study)
    assert (len(found.nodes), len(found.edges)) == (NEIGHBOURS + 4, 32 * 31 // 2 - 1)
    assert found.passages(0, NEIGHBOURS + 1, 0, 9) == []


def test_what_differs_is_said_of_the_documents_that_both_cover(two):
    fill(two, {"a": {"f": "[Anna|PER] te [Delft|LOC]"}})
    both = {name: network(two, name, shared="ab") for name in "ab"}
    assert "most on Delft: a has it 3 times, b 1 time" in differences.names_sentence(both, 9)
    assert differences.ties_table(both, [ANNA, DELFT]).to_numpy().tolist() == [[1, 0]]
    assert differences.network_sentence(both, [ANNA, DELFT]) == (
        "a gives 4 names with 3 ties and b gives 4 names with 1 tie, in the 2 of 3 documents that "
        "both cover. Between the names below they share 0 of 1 tie."
    )
    assert network(two).ties([ANNA, DELFT]) == {(DELFT, ANNA): 2}


def test_a_large_corpus_has_the_same_network_from_its_stored_results(two, monkeypatch):
    merge(two, "LOC", ["Delfft"], "Delft")
    expected = network(two).index.entries.rows(), network(two).edges.rows()
    cache.clear()
    monkeypatch.setattr(results, "BLOCK", 1)
    monkeypatch.setattr(results, "_GROUPED_AT_ONCE", 2)
    for _ in ("counted", "read"):
        assert (network(two).index.entries.rows(), network(two).edges.rows()) == expected


def test_a_name_that_leads_only_in_the_sum_of_two_networks_is_on_top(study):
    for layer in "ab":
        names = [f"[{layer}{n}|PER]" for n in range(4) for _ in range(3)] + ["[Anna|PER]"] * 2
        fill(study, {layer: {layer: " ".join(names)}})
    assert top_names([network(study, "a"), network(study, "b")], 1) == [ANNA]


def test_equal_counts_are_not_cut_by_the_alphabet(study):
    text = "[Aart|PER] sliep. [Zeger|PER] zag [Delft|LOC]. Het regende in [Delft|LOC]."
    fill(study, {"a": {"d": text}})
    assert top_names([network(study)], 2, of_each_label=True) == [DELFT, ("PER", "Zeger")]
    fill(study, {"b": {"e": "[Zus|PER] of [Bet|PER] of [Mien|PER]"}})
    assert len(top_names([network(study, "b")], 2)) == 3
    ties = {(ANNA, DELFT): 5} | dict.fromkeys(combinations([("X", c) for c in "abcd"], 2), 1)
    assert {name for tie in drawn_ties(ties, 2) for name in tie} == {n for t in ties for n in t}


@settings(max_examples=12)
@given(st.lists(st.text("aWi 字", min_size=1, max_size=30), min_size=1, max_size=30, unique=True))
def test_no_name_covers_another_or_leaves_the_picture(spellings):
    names = [("PER", name) for name in spellings]
    layout = force_layout(dict.fromkeys(names, 10), {(names[0], n): 1 for n in names[2:]}, 370)
    assert all(
        10 <= x <= 360 and 10 <= y <= layout.height - 10 - FONT for x, y in layout.places.values()
    )
    for (a, (x, y)), (b, (other_x, other_y)) in combinations(layout.places.items(), 2):
        letters = sum(min(24, len(name[1])) for name in (a, b))
        assert abs(y - other_y) >= 20 + FONT or abs(x - other_x) >= max(20, letters * FONT / 4)


def test_tied_names_lie_closer_than_others():
    groups = [[("PER", f"{group}{n}") for n in range(6)] for group in "ab"]
    ties = {pair: 3 for group in groups for pair in combinations(group, 2)}
    places = force_layout(dict.fromkeys(groups[0] + groups[1], 8), ties, 900).places
    left, right = sorted(sorted(places[name][0] for name in group) for group in groups)
    assert left[-1] < right[0]


def test_the_files_hold_the_same_network(two):
    graph = nx.read_gexf(io.BytesIO(network(two).gexf()), relabel=True)
    assert graph.nodes["Delft"]["mentions"] == 3
    assert graph["Piet & <Co>"]["Delft"]["weight"] == 1
    ties = network(two).edge_table()
    assert len(ties) == len(graph.edges) == 3
    assert {*ties["Source"], *ties["Target"]} == set(network(two).node_table()["Id"])


@pytest.mark.parametrize("part", ["index", "network", "two_networks"])
def test_a_layer_without_names_or_ties_has_a_page(study, part):
    fill(study, {"a": {"d": "Niets"}, "b": {"e": "[Anna|PER]"}})
    assert "no names" in open_page(part, study).info[0].value
    study.settings.chosen_layer = "b"
    fill(study, {"b": {"d": "Niets"}, "a": {"e": "Anna"}})
    assert "1 " in "".join(own.value for own in open_page(part, study).main.markdown)
