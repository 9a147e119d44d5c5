import pytest

from scoring.counting import COUNTS
from scoring.modes import MODES
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.explain.breakdowns import breakdown, breakdown_sentence, facets
from tagwise.explain.concordance import Concordance, Selection
from tagwise.explain.lines import as_table
from tagwise.explain.mistakes import class_counts, confusions, family_counts, typical_mistakes
from tagwise.explain.span_inspector import mark_cause, offered_causes, place_at
from tagwise.explain.suspects import suspects
from tagwise.query.choices import Choices
from tagwise.query.context import in_context
from tests.support.pages import open_page
from tests.support.studies import fill


def names(comparison, **selection):
    return [line.name for line in Concordance(comparison, Selection(**selection)).lines(0, 99)]


def assert_all_adds_up(comparison):
    scores = comparison.scores()
    sums = class_counts(comparison).groupby(["system", "label", "outcome"])["count"].sum()
    expected = scores[~scores["total"]].set_index(["system", "label"])[COUNTS].stack()
    assert sums.to_dict() == expected[expected > 0].to_dict()
    micro = scores[scores["label"] == "micro"].set_index("system")[COUNTS]
    for facet in facets(comparison.study):
        table = breakdown(comparison, facet)
        assert table.groupby("system", sort=False)[COUNTS].sum().equals(micro), facet


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("labels", [["PER", "LOC", "ORG"], ["LOC", "MISC"]])
def test_classes_and_breakdowns_add_up_to_the_score_table(letters, compare, mode, labels):
    assert_all_adds_up(compare(letters, mode=mode, labels=labels))


def test_they_add_up_on_the_biographies(biographies, compare):
    comparison = compare(biographies, lenses=["anchor", "annotated-only"])
    assert_all_adds_up(comparison)
    assert "century:birth_tm" in facets(biographies)


def test_every_cell_leads_to_as_many_names(letters, compare):
    comparison = compare(letters)
    for cell in confusions(class_counts(comparison), "second", ["PER", "LOC", "ORG"]).itertuples():
        label, other = (cell.gold, cell.tagger) if cell.kind == "fn" else (cell.tagger, cell.gold)
        found = names(comparison, system="second", kind=cell.kind, label=label, other=other)
        assert len(found) == cell.count
    for facet in ("capitals", "rarity", "century:date"):
        for row in breakdown(comparison, facet).itertuples():
            group = {"system": row.system, "facet": facet, "group": row.group}
            assert len(Concordance(comparison, Selection(kind="fn", **group))) == row.fn


def test_the_confusion_matrix(letters, compare):
    cells = confusions(class_counts(compare(letters)), "second", ["PER", "LOC", "ORG"])
    assert cells.set_index(["gold", "tagger"])["count"].to_dict() == {
        ("PER", "PER"): 2,
        ("PER", "MISC"): 1,
        ("LOC", "LOC"): 2,
        ("LOC", "(nothing)"): 1,
        ("ORG", "ORG"): 1,
        ("ORG", "LOC"): 1,
        ("(nothing)", "LOC"): 1,
    }


@pytest.mark.parametrize(
    ("facet", "expected"),
    [
        ("field:collection", {"Witt": [4, 0, 1], "VOC": [1, 2, 2]}),
        (
            "century:date",
            {"1600–1699": [2, 0, 1], "1700–1799": [1, 2, 2], "(not stated)": [2, 0, 0]},
        ),
        ("length", {"1 word": [3, 2, 3], "2 words": [0, 0, 0], "3 words": [2, 0, 0]}),
        ("rarity", {"Once": [3, 1, 2], "2 to 4 times": [2, 1, 1]}),
        (
            "capitals",
            {
                "Every Word Capitalised": [2, 2, 3],
                "Partly lower case": [2, 0, 0],
                "ALL CAPITALS": [1, 0, 0],
            },
        ),
    ],
)
def test_breakdowns_counted_by_hand(letters, compare, facet, expected):
    table = breakdown(compare(letters), facet).query("system == 'second'")
    assert dict(zip(table["group"], table[COUNTS].to_numpy().tolist(), strict=True)) == expected


@pytest.mark.parametrize(("size", "said"), [(4, "may be chance"), (40, "clearly better on “new”")])
def test_four_documents_make_no_best_group(study, compare, size, said):
    gold = "[Anna|PER] " * 10
    found = {"old": (2, 9, 4, 8), "new": (10, 7, 9, 6)}
    sizes = {f"{era}{n}": own[n % 4] for era, own in found.items() for n in range(size)}
    tagged = {id_: "[Anna|PER] " * n + "Anna " * (10 - n) for id_, n in sizes.items()}
    fill(study, {"gold": dict.fromkeys(tagged, gold), "tagger": tagged})
    study.set_metadata({id_: {"era": id_[:3]} for id_ in tagged})
    table = breakdown(compare(study), "field:era")
    assert said in breakdown_sentence(table, "recall", "recall")
    assert (table["recall_low"] < table["recall"]).all()


def test_many_values_become_ranges_or_a_rest(study, compare):
    ids = [f"d{number}" for number in range(40)]
    fill(study, {name: dict.fromkeys(ids, "[Anna|PER]") for name in ("gold", "tagger")})
    study.set_metadata(
        {
            id_: {"page": n + 1, "box": f"box {n}", "jobs": [{"name": "x"}]}
            for n, id_ in enumerate(ids)
        }
    )
    comparison = compare(study)
    pages, boxes = (breakdown(comparison, f"field:{field}") for field in ("page", "box"))
    assert pages["group"].tolist() == ["Under 11", "11 to 20", "20 to 30", "From 30"]
    assert pages["documents"].tolist() == [10, 9, 10, 11]
    assert boxes.iloc[-1][["group", "documents"]].tolist() == ["(all others)", 20]
    assert breakdown(comparison, "field:jobs")["group"].tolist() == ["x"]


@pytest.mark.parametrize("block", [1, 2, 3, 1000])
def test_a_search_finds_the_same_in_blocks_of_any_size(letters, compare, monkeypatch, block):
    monkeypatch.setattr("tagwise.query.results.BLOCK", block)
    comparison = compare(letters)
    expected = [name for name in names(comparison) if "de" in name.lower()]
    assert len(expected) > 2
    assert names(comparison, search="DE") == expected


def test_the_concordance_is_searched_and_downloaded(letters, compare):
    comparison = compare(letters)
    assert names(comparison, system="first", kind="fn", label="PER") == [
        "Jan de Witt",
        "van der Meer",
    ]
    assert names(comparison, system="second", search=" gOUD") == ["Gouda"]
    assert names(comparison, search="(") == names(comparison, system="nobody") == []
    found = Concordance(comparison, Selection("first", kind="fn", error="split"))
    row = as_table(found.lines(0, 9)).iloc[0]
    assert row[["class", "after", "gold has", "system has"]].tolist() == [
        "Split",
        " ging naar Delft en Leiden.",
        "“Jan de Witt” PER",
        "“Jan” PER + “de Witt” PER",
    ]


def test_a_marked_cause_is_listed_and_can_be_taken_back(letters, compare):
    place = place_at(letters, Choices.saved(letters), "b", 18)
    assert offered_causes(letters, place) == ["tagger", "gold", "scorer"]
    mark_cause(letters, place, "gold")
    assert names(compare(letters), cause="gold") == ["Gouda", "Gouda"]
    mark_cause(letters, place, None)
    assert names(compare(letters), cause="gold") == []


def test_the_most_repeated_mistake_comes_first(study, compare):
    fill(
        study,
        {
            "gold": {"a": "[Anna|PER] zag [Holland|LOC] en [Holland|LOC]."},
            "tagger": {"a": "Anna zag [Holland|ORG] en [Holland|ORG]."},
        },
    )
    first, second = typical_mistakes(compare(study), "tagger", 5)
    assert first.description == "Wrong label: “Holland” as ORG, where the gold has LOC"
    assert (first.count, first.example[:4]) == (2, ("Anna zag ", "Holland", " en Holland.", 9))
    assert (second.error, second.name, second.count) == ("missed", "Anna", 1)


def test_the_commonest_mistakes_are_those_of_the_chosen_labels(study, compare):
    gold = {"a": "Zuid Oost Anna West", "b": "Anna Piet Piet Piet Anna Oost"}
    found = {
        "a": "[Zuid|LOC] [Oost|LOC] [Anna|PER] [West|LOC]",
        "b": "[Anna|PER] [Piet|PER] [Piet|PER] [Piet|PER] [Anna|PER] [Oost|LOC]",
    }
    fill(study, {"gold": gold, "tagger": found}).settings.gold = "gold"

    def two(*labels):
        mistakes = typical_mistakes(compare(study, labels=labels), "tagger", 2)
        return [(m.name, m.count, m.document, m.example.at) for m in mistakes]

    assert two("PER", "LOC") == [("Anna", 3, "a", 10), ("Piet", 3, "b", 5)]
    assert two("LOC") == [("Oost", 2, "a", 5), ("West", 1, "a", 15)]


def test_a_misplaced_name_is_shown_where_it_stands():
    assert in_context("Anna te Delft", 0, 5, "Delft") == ("Anna te ", "Delft", "", 8, True)
    assert in_context("Anna te Delft", 90, 99, "Piet").at is None


def test_likely_errors_in_the_gold(letters, compare):
    letters.save_layer(Layer("no positions"))
    letters.put("no positions", dict.fromkeys("abc", Annotation((Mention(0, 2, "PER", "Meer"),))))
    found = suspects(compare(letters))
    assert sorted(found[["doubt", "document", "name"]].to_numpy().tolist()) == [
        ["absent", "b", "Gouda"],
        ["label", "b", "Delft"],
        ["mixed", "b", "Delft"],
        ["unseen", "a", "Leiden"],
    ]
    assert found["note"].iloc[-1] == "In the gold: 2 × LOC, 1 × ORG"


def test_a_bar_leads_to_as_many_names_as_it_shows(letters, compare):
    comparison = compare(letters)
    families = family_counts(class_counts(comparison), comparison.systems)
    for (system, family), size in families.stack().items():
        assert len(Concordance(comparison, Selection(system, error=family))) == size
    assert families.sum(axis=None) == len(Concordance(comparison, Selection()))


def test_a_link_from_the_score_table_lands_on_its_names(letters):
    page = open_page("errors", letters, system="first", label="PER", kind="fp")
    assert any("2 wrong names of first" in text.value for text in page.markdown)


@pytest.mark.parametrize("view", ["kinds", "names", "groups", "gold"])
@pytest.mark.parametrize("mentions", [(), (Mention(0, 4, "PER"),), (Mention(-1, -1, "", "<b>"),)])
def test_the_page_copes_with_no_names_no_errors_and_no_positions(study, view, mentions):
    study.add_documents([Document("a", "Anna")])
    for name in ("gold", "tagger"):
        study.save_layer(Layer(name))
        study.put(name, {"a": Annotation(mentions)})
    page = open_page("errors", study, view=view, page="7", facet="x", error="y")
    assert not page.error
    assert len(page.markdown) >= 1
