import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.names.authority import merge, set_identifiers, variants
from tagwise.names.decisions import refuse_group, settle_group
from tagwise.names.name_parts import exclude_each_other, name_parts
from tagwise.names.suggestions import suggestions
from tests.names.test_index import index
from tests.support.pages import open_page
from tests.support.studies import fill, undo_last


def named(study, *names, label="PER", apart=False):
    """The first is mentioned most. They share one document, unless they stand `apart`."""
    texts = [f"[{name}|{label}] came. " * (4 if not n else 1) for n, name in enumerate(names)]
    return fill(
        study, {"a": {str(n): text for n, text in enumerate(texts if apart else ["".join(texts)])}}
    )


def groups(study):
    return [[row.entry.name for row in group.rows] for group in suggestions(index(study))]


@pytest.mark.parametrize(
    ("label", "common", "rare", "reason"),
    [
        ("PER", "Charles Darwin", "C. Darwin", "initials"),
        ("PER", "David Livingstone", "D. Livingstone", "initials"),
        ("PER", "William Oswell", "Wm. Oswell", "short forms"),
        ("PER", "Charles Robert Darwin", "Charles Darwin", "fewer given names"),
        ("PER", "Jan de Witt", "De Witt", "without given names"),
        ("PER", "Sir Charles Lyell", "Charles Lyell Esq.", "title"),
        ("PER", "Mrs Moffat", "Mrs. Moffat's", "same letters"),
        ("PER", "Charles Darwin", "Darwin, Charles, 1809-1882", "same letters"),
        ("PER", "Carl Ritter", "Karl Ritter", "short forms"),
        ("PER", "Adolf Schulze", "ASchulze", "initials"),
        ("PER", "Cuvier", "Cuviers", "another ending"),
        ("PER", "Пушкин", "Пушкина", "another ending"),
        ("PER", "Emma", "Ernma", "OCR slip"),
        ("PER", "Murchison", "Murchisen", "other vowels"),
        ("PER", "Louis XIV", "Louis XIV.", "same letters"),
        ("PER", "田中", "田中先生", "title"),
        ("LOC", "Leiden", "Leyden", "old or other spelling"),
        ("LOC", "Lake Nyassa", "Nyasa", "its kind"),
        ("LOC", "St. Petersburg", "Petersbourg", "old or other spelling"),
        ("LOC", "Quilimane", "Quilinane", "one other letter"),
    ],
)
def test_what_is_suggested_and_why(study, label, common, rare, reason):
    (group,) = suggestions(index(named(study, common, rare, label=label)))
    assert [row.entry.name for row in group.rows] == [common, rare]
    assert reason in group.rows[1].reason


NEVER = [
    pair.split("/")
    for pair in """Mr. Harcourt/Mrs. Harcourt; Mr Harcourt/Miss Harcourt;
    Mrs Harcourt/Miss Harcourt;
    Mr. John Ashby/Mrs. John Ashby; Lord Tilney/Lady Tilney; Herr Schmidt/Frau Schmidt;
    M. Arago/Mme Arago; Monsieur Arago/Mlle Arago; de heer Kops/mevrouw Kops;
    Sr. García/Sra. García;
    Signor Rossi/Signora Rossi; Dom Pedro/Dona Pedro; pan Nowak/pani Nowak; г-н Штейн/г-жа Штейн;
    Kovács úr/Kovács asszony; Kemal Bey/Kemal Hanım; السيد حسن/السيدة حسن; 王先生/王太太;
    König/Königin; Müller/Müllerin; Potocki/Potocka; Henry Crane Jr./Henry Crane Sr.;
    Louis XIV/Louis XV; Pius IX/Pius XI; Francis Dorn/Frances Dorn; Jan Smit/Janneke Smit;
    Pliny the Elder/Cato the Elder; Pliny the Elder/Elder; Mary Queen of Scots/Scots;
    Mr Moffat/Mr & Mrs Moffat; Captain Bell/Mrs Bell; Charles Darwin/E. Darwin""".replace(
        "\n    ", " "
    ).split("; ")
]


@pytest.mark.parametrize(("one", "other"), NEVER)
def test_what_is_never_in_one_group_not_even_beside_the_surname(study, one, other):
    surname = max(set(one.split()) & set(other.split()), key=len, default="Nobody")
    named(study, *dict.fromkeys([surname, one, other]))
    assert not [group for group in groups(study) if {one, other} <= set(group)]


def test_countries_and_kinds_of_place_that_look_alike_stay_apart(study):
    names = "Austria", "Australia", "Iceland", "Ireland", "Lake Shire", "River Shire"
    names += "London", "Loanda", "Sechele", "Sekeletu"
    assert groups(named(study, *names, label="LOC")) == []


def test_a_mans_given_name_is_learned_from_his_title(study):
    named(study, "Mrs Moffat", "Robert Moffat", "Mary Moffat", "Sir Robert Peel")
    assert groups(study) == [["Mrs Moffat", "Mary Moffat"]]


def test_an_entry_that_holds_mr_is_not_offered_mrs(study):
    merge(
        named(study, "Mary Moffat", "Mr Moffat", "Mrs Moffat"), "PER", ["Mr Moffat"], "Mary Moffat"
    )
    assert groups(study) == []


def test_a_surname_goes_with_the_person_in_the_same_documents(study):
    texts = {
        "1": "[Emma Darwin|PER] [Emma Darwin|PER] [Emma Darwin|PER] at [Down|LOC]",
        "2": "[Charles Darwin|PER] " * 3 + "[Darwin|PER] [Lyell|PER]",
    }
    assert groups(fill(study, {"a": texts})) == [["Charles Darwin", "Darwin"]]


def test_a_refusal_outlasts_later_merges_and_all_can_be_undone(study):
    named(study, "Robert Moffat", "R. Moffat", "Moffat")
    before, same = groups(study), [("PER", "Robert Moffat"), ("PER", "R. Moffat")]
    assert not variants(study)
    settle_group(index(study), same, [("PER", "Moffat")], "Moffat, Robert")
    assert index(study).entries["name"].to_list() == ["Moffat, Robert", "Moffat"]
    assert groups(study) == []
    undo_last(study, "naming")
    assert (groups(study), variants(study), study.entities.all()) == (before, {}, [])
    refuse_group(index(study), [("PER", name) for name in before[0]])
    assert groups(study) == []


def test_identifiers_join_and_part(study):
    named(study, "Charles Darwin", "C. Darwin", "Gas")
    ids = {"Charles Darwin": "Q1", "C. Darwin": "Q2", "Gas": "https://www.wikidata.org/wiki/Q1"}
    set_identifiers(study, {("PER", name): id_ for name, id_ in ids.items()})
    assert groups(study) == [["Charles Darwin", "Gas"]]


def test_the_command_lists_the_most_useful_group_first_and_merges_nothing(study, cli):
    text = "[Delft|LOC] " * 9 + "[Delfts|LOC] " + "[Kops|PER] [Jan Kops|PER] " * 4 + "[Kops|PER]"
    fill(study, {"a": {"d": text}})
    rows = list(csv.reader(io.StringIO(cli("index", study.path, "--layer", "a", "--suggest").out)))
    assert [row[:4] for row in rows] == [
        ["group", "label", "name", "mentions"],
        ["1", "PER", "Kops", "5"],
        ["1", "PER", "Jan Kops", "4"],
        ["2", "LOC", "Delft", "9"],
        ["2", "LOC", "Delfts", "1"],
    ]
    assert rows[2][4] == "with or without given names, and both in one document" and not variants(
        study
    )


def test_the_page_merges_what_is_ticked(study):
    page = open_page("merging", named(study, "Robert Moffat", "R. Moffat", "Moffat"))
    page.checkbox[2].uncheck().run()
    next(button for button in page.button if button.label == "Merge these 2").click().run()
    assert variants(study) == {("PER", "R. Moffat"): "Robert Moffat"}
    assert "No group is left" in page.info[0].value


@given(
    st.sampled_from(["PER", "LOC"]), st.text(max_size=12), st.text("Mrs. aIVX,é先生", max_size=12)
)
def test_any_two_names_exclude_each_other_both_ways_or_neither(label, one, other):
    first, second = name_parts(label, one), name_parts(label, other)
    assert exclude_each_other(first, second) == exclude_each_other(second, first)
    assert not exclude_each_other(first, first)
