"""A selection gives what a study of just those documents gives, and loses nothing of the rest."""

import io
import zipfile

import pytest

from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Mention
from tagwise.corpus.name_list import KnownName, NameList
from tagwise.counts.count_words import counts_of
from tagwise.decide import gold_making
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.working_layer import corrected_layer, working_layer
from tagwise.derived import gold_versions
from tagwise.derived.passage_gold import passage_layer
from tagwise.derived.votes import add_vote
from tagwise.editing.changes import remove_documents
from tagwise.export.recipe.writing import write_recipe
from tagwise.importing.name_lists import add_list
from tagwise.jobs.control import wait
from tagwise.jobs.selection import scopes
from tagwise.query import cache
from tagwise.query.choices import Choices
from tagwise.query.selection import Selection, narrowed, stated_selection
from tagwise.store.workspace import Workspace
from tagwise.undo import undo
from tests.decide.letters import SLOPPINESS, add_letters, answer
from tests.support.app import addresses
from tests.support.pages import open_page

FIFTIES = Selection(1850, 1859)


def dated(study, numbers, *, gold=True):
    truth = add_letters(study, numbers, gold=gold)
    fields = {
        f"letter {n}": {"date": f"18{4 + n % 3}{n % 10}", "sender": ["Anna", "Jan"][n % 2]}
        for n in numbers
    }
    study.set_metadata(fields)
    return truth


@pytest.fixture
def decades(study):
    dated(study, range(36))
    return study


@pytest.fixture
def only_fifties(home):
    with Workspace.default().create("Fifties") as small:
        dated(small, range(1, 36, 3))
        yield small


@pytest.mark.parametrize(
    "command",
    [
        "score --gold gold",
        "score --gold gold --lens trim --mode partial",
        "divergence",
        "index --layer fair",
        "index --layer fair --format by-document",
        "counts --layer fair --gold gold --by sender",
        "search Delft",
        "documents",
        "export",
        "export --format csv --metadata",
        "export --format conll --layers fair",
        "verdict",
    ],
)
def test_a_command_gives_what_a_study_of_those_documents_gives(decades, only_fifties, cli, command):
    name, *options = command.split()
    whole = cli(name, decades.path, *options)
    selected = cli(name, decades.path, *options, "--years", "1850-1859")
    assert selected.out == cli(name, only_fifties.path, *options).out != whole.out
    assert "Only 12 of 36 documents (1850–1859)." in selected.err
    assert cli(name, decades.path, *options).out == whole.out


@pytest.mark.parametrize("address", addresses()[:-1])
def test_every_page_says_so_and_shows_no_other_document(decades, address):
    FIFTIES.save(decades)
    page = open_page(address, decades)
    assert "Only 12 of 36 documents" in page.markdown[0].value
    others = [f"letter {n}\n" for n in range(36) if n % 3 != 1]
    for key, download in page.session_state["page downloads"].items():
        if key[0] == "table":
            table = download.source("tsv").decode().replace("\t", "\n")
            assert not any(id_ in table for id_ in others), key


@pytest.mark.parametrize("address", addresses())
@pytest.mark.parametrize("years", [(1900, 1910), (1999, 1999)], ids=["empty", "untagged"])
def test_a_selection_with_nothing_to_show_stops_no_page(decades, address, years):
    add_letters(decades, [99], {})
    decades.set_metadata({"letter 99": {"date": "1999"}})
    Selection(*years).save(decades)
    assert (
        "Show all" in [b.label for b in open_page(address, decades).button] or address == "manual"
    )


def test_a_selection_of_every_document_changes_no_result(decades, cli):
    for command in ("documents", "verdict", "divergence"):
        cache.clear()
        selected = cli(command, decades.path, "--years=1800-1900")
        assert selected.out == cli(command, decades.path).out != ""


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("1850-1859", (1850, 1859)),
        ("1850–59", (1850, 1859)),
        ("1850s", (1850, 1859)),
        ("1851", (1851, 1851)),
        ("1850-", (1850, None)),
        ("..1850", (None, 1850)),
        ("-44", (-44, -44)),
        ("-50--44", (-50, -44)),
        ("50-44 BC", (-50, -44)),
    ],
)
def test_years_are_read_as_typed(letters, span, expected):
    assert stated_selection(letters, span, []) == Selection(*expected)


def test_conditions_ignore_case_and_combine(letters, cli):
    letters.set_languages({"a": "nl", "b": "de", "c": "de"})

    def ids(*conditions):
        return narrowed(letters, stated_selection(letters, None, conditions)).ids()

    assert ids("Collection=witt") == ["a", "c"]
    assert ids("collection=Witt", "collection=VOC") == ["a", "b", "c"]
    assert ids("collection=Witt", "language=German") == ["c"]
    assert ids("date=") == ["c"]
    for option, said in {
        "--where=box=1": "no field called box",
        "--where=box": "FIELD=VALUE",
        "--years=soon": "no range of years",
        "--years=1859-1850": "end before they begin",
        "--years=1500-1501": "No document is in the selection",
    }.items():
        refused = cli("documents", letters.path, option)
        assert (refused.code, refused.out) == (1, "")
        assert said in refused.err


def test_work_under_a_selection_keeps_every_other_document(decades):
    selected, before = narrowed(decades, FIFTIES), working_layer(decades)
    assert working_layer(selected) == before
    vote = add_vote(selected, Choices.saved(selected), ["careful", "fair"], 1)
    corrected_layer(selected).correct("letter 1", Edit(0, 8, "ORG"))
    version = gold_versions.correct(selected, "letter 1", add=[Mention(0, 8, "ORG")])
    assert [len(decades.covered(n)) for n in (vote, working_layer(decades), version)] == [36] * 3
    undo(selected, decades.judgements.last("gold correction", version))
    assert len(decades.covered(Choices.saved(decades).gold)) == 36
    with pytest.raises(RuntimeError):
        selected.uncover(vote, ["letter 1"])


def test_the_spot_check_asks_within_the_selection_and_keeps_its_answers(study):
    truth = dated(study, range(36), gold=False)
    answer(study, truth, 15)
    selected = narrowed(study, FIFTIES)
    earlier = set(SpotCheck(study, Choices.saved(study)).answers)
    answer(selected, truth, 10)
    check = SpotCheck(selected, Choices.saved(selected))
    assert {name.document for name in set(check.answers) - earlier} <= set(selected.ids())
    inside = [name for name in check.answers if name.document in selected.ids()]
    assert check.sample().size == len(inside) >= 10
    assert SpotCheck(study, Choices.saved(study)).sample().size >= 15


def test_passages_from_a_selection_correct_no_count_of_the_whole(study):
    dated(study, range(36), gold=False)
    selected = narrowed(study, FIFTIES)
    for _ in range(3):
        passage = gold_making.current_passage(selected, Choices.saved(selected), suggest=False)
        assert passage.document in selected.ids()
        gold_making.finish(selected, passage, [(0, 8, "PER")], ["PER"])
    study.settings.gold = passage_layer(study)

    def passages(seen):
        return counts_of(seen, Choices.saved(seen), "fair", None).table()["passages"].iloc[0]

    assert (passages(selected), passages(study)) == (3, 0)


def test_files_name_the_selection_and_an_archive_is_whole(decades, cli, tmp_path):
    FIFTIES.save(decades)
    assert "Only 12 of 36 documents (1850–1859)." in cli("report", decades.path).out
    cli(
        "export",
        decades.path,
        "--format=workbook",
        "--years=1850s",
        "--output",
        tmp_path / "s.xlsx",
    )
    with zipfile.ZipFile(io.BytesIO((tmp_path / "s.xlsx").read_bytes())) as book:
        assert any(b"Only 12 of 36" in book.read(name) for name in book.namelist())
    assert cli("pack", decades.path, "--output", tmp_path / "a.tagpack").code == 0
    assert cli("unpack", tmp_path / "a.tagpack", tmp_path / "b.tagwise").code == 0
    assert len(cli("documents", tmp_path / "b.tagwise").out.splitlines()) == 37
    assert "Only 12 of 36" in cli("verdict", tmp_path / "b.tagwise").err


def test_a_removed_documents_sender_leaves_the_selection(letters):
    Selection(where={"collection": ["VOC"]}).save(letters)
    remove_documents(letters, ["b"])
    assert "VOC" not in str(letters.settings.selection)
    assert narrowed(letters).ids() == []


def test_taggers_are_offered_only_the_selected_texts(decades):
    FIFTIES.save(decades)
    (scope,) = scopes(decades, "gold").values()
    assert (scope.title, set(scope.ids)) == ("The 12 selected texts", set(narrowed(decades).ids()))


def test_a_recipe_repeats_the_selection(decades, cli, tmp_path):
    Selection(1850, None, {"sender": ["Anna"]}).save(decades)
    (tmp_path / "recipe.yaml").write_text(write_recipe(decades), "utf-8")
    cli("pack", decades.path, "--output", tmp_path / "Test.tagpack")
    repeated = cli("run", tmp_path / "recipe.yaml")
    assert "Only 12 of 36 documents (from 1850; sender: Anna)." in repeated.err
    options = "--gold=gold", "--years=1850-", "--where=sender=anna"
    assert repeated.out == cli("score", decades.path, *options).out


def test_a_list_tags_the_selection_and_the_page_offers_no_more(decades):
    FIFTIES.save(decades)
    add_list(decades, NameList("places", (KnownName("Delft", "LOC"),)))
    page = open_page("taggers", decades)
    page.button(key="tag with list places").click().run()
    wait(decades)
    (layer,) = set(decades.layers()) - {"gold", *SLOPPINESS}
    assert decades.covered(layer) == set(narrowed(decades).ids())
    assert not [b for b in open_page("taggers", decades).button if "the other" in b.label]
    Selection().save(decades)
    open_page("taggers", decades).button(key=f"continue {layer}").click().run()
    wait(decades)
    assert len(decades.covered(layer)) == 36


def test_a_verdict_from_some_years_says_so_of_the_whole(study, cli):
    dated(study, range(36), gold=False)
    add_letters(study, range(1, 36, 3), {}, gold=True)
    assert "Only documents of 1850–1859 were checked" in cli("verdict", study.path).err
    assert "were checked" not in cli("verdict", study.path, "--years=1850s").err
    assert (
        "12 documents (1850–1859), selected from 36,"
        in cli("report", study.path, "--years=1850s").out
    )
