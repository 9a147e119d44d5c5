import sqlite3

import pytest

from scoring.spot_check.pool import PooledName
from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Layer, Mention
from tagwise.decide.spot_check import SpotCheck
from tagwise.derived import gold_versions
from tagwise.derived.votes import add_vote
from tagwise.editing import changes
from tagwise.editing.describing import set_title
from tagwise.errors import TagwiseError
from tagwise.jobs import Job, jobs, status
from tagwise.judgements.answers import saved_answers
from tagwise.judgements.causes import causes, save_cause
from tagwise.query.catalogue import catalogue
from tagwise.query.choices import Choices, save_systems
from tests.support.pages import open_page
from tests.support.studies import copy_layer, corrected, undo_last


def test_nothing_knows_a_renamed_layer_by_its_old_name(letters, cli):
    vote = add_vote(letters, Choices.saved(letters), ["first", "second"], 2)
    letters.save_layer(Layer("on tokens", "tagger", inputs=("gold",)))
    save_systems(letters, ["first", "second", vote])
    SpotCheck(letters, Choices.saved(letters)).answer(PooledName("a", 0, 3, "PER"), "wrong")
    letters.settings.chosen_layer = "first"
    corrected(letters).correct("a", Edit(0, 11, "PER"))
    version = gold_versions.put_in_place(letters, "b", Mention(17, 22, "LOC"))
    status.open_job(letters, Job("first", "stopped"))
    status.save_texts(letters, "first", ["a"])
    for old, new in {"first": "één", "gold": "mine", version: "better"}.items():
        assert cli("rename", letters.path, old, new).code == 0

    with sqlite3.connect(letters.path) as file:
        said = file.execute("SELECT name, provenance FROM layers").fetchall()
        said += file.execute("SELECT key, value FROM records WHERE key != 'gold'").fetchall()
    assert [row for row in said if "first" in str(row) or "gold" in str(row)] == []
    choices = Choices.saved(letters)
    assert (choices.gold, choices.systems) == ("better", ("één", "second", vote))
    assert (jobs(letters)[0].layer, status.texts_of(letters, "één")) == ("één", ["a"])
    assert corrected(letters).source == "één"
    undo_last(letters, "gold correction")
    assert Choices.saved(letters).gold == "mine"


def test_a_new_name_neither_makes_nor_unmakes_the_gold(letters):
    letters.save_layer(Layer("gold", "imported"))
    changes.rename_layer(letters, "gold", "ours")
    assert Choices.saved(letters).gold == "ours"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rename", "first", "second"], "already has a layer called second"),
        (["rename", "first", " "], "needs a name"),
        (["rename", "third", "x"], "no layer called third"),
        (["remove", "--layer", "third"], "no layer called third"),
        (["remove", "--document", "a", "--document", "z"], "no document called z"),
    ],
)
def test_a_mistaken_command_changes_nothing(letters, cli, arguments, message):
    done = cli(arguments[0], letters.path, *arguments[1:])
    assert done.code == 1 and message in done.err
    assert (list(letters.layers()), len(letters.ids())) == (["gold", "first", "second"], 3)


def test_a_layer_that_is_being_tagged_is_left_alone(letters):
    status.open_job(letters, Job("first", "running"))
    with pytest.raises(TagwiseError, match="still tagging"):
        changes.rename_layer(letters, "first", "other")
    with pytest.raises(TagwiseError, match="still tagging"):
        changes.remove_documents(letters, ["a"])


def test_removing_the_gold_says_so_and_puts_no_other_in_its_place(letters, cli):
    copy_layer(letters, "first", Layer("Anna's", "human"))
    assert "This layer is the gold" in cli("remove", letters.path, "--layer", "gold").err
    assert Choices.saved(letters).gold is None


def test_a_tagger_that_was_left_out_and_removed_is_compared_when_it_runs_again(letters):
    save_systems(letters, ["second"])
    changes.remove_layer(letters, "first")
    copy_layer(letters, "second", Layer("first", "tagger"))
    assert Choices.saved(letters).systems == ("second", "first")


def test_a_removed_document_takes_its_answers_along(letters, cli):
    check = SpotCheck(letters, Choices.saved(letters))
    for id_ in "ab":
        check.answer(PooledName(id_, 0, 3, "PER"), "wrong")
    save_cause(letters, "a", [(0, 3, "PER")], "gold")
    assert "loses 1 document" in cli("remove", letters.path, "--document", "a").err
    assert [name.document for name in saved_answers(letters)] == ["b"]
    assert (letters.ids(), len(causes(letters))) == (["b", "c"], 0)


def test_a_title_is_edited_where_the_source_had_it(letters):
    letters.set_metadata({"a": {"Name": "Jan|Johan de Witt"}})
    for id_ in "ab":
        set_title(letters, id_, " A\nletter ")
    assert catalogue(letters)["title"].tolist() == ["A letter", "A letter", "c"]
    assert letters.document("a").metadata == {"Name": "A letter|Johan de Witt"}
    assert letters.document("b").metadata["collection"] == "VOC"


def _labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_the_corpus_page_retitles_and_removes_documents(letters):
    page = open_page("corpus", letters)

    def run(widget=None):
        page.session_state["corpus-contents"] = "Documents"
        (widget or page).run()
        assert not page.exception

    run()
    run(page.multiselect[0].select("b"))
    _labelled(page.text_input, "The document's title").input("Aan de VOC")
    run(_labelled(page.button, "Save the title").click())
    assert catalogue(letters)["title"]["b"] == "Aan de VOC"
    run(page.multiselect[0].set_value(["a", "c"]))
    assert "loses 2 documents" in page.warning[0].value
    run(_labelled(page.button, "Yes, remove 2 documents").click())
    assert letters.ids() == ["b"]


def test_the_corpus_page_chooses_the_gold_and_renames_a_layer(letters):
    page = open_page("corpus", letters)

    def run(widget=None):
        page.session_state["corpus-contents"] = "Layers of names"
        (widget or page).run()
        assert not page.exception

    run()
    assert "This layer is the gold" in page.warning[0].value
    run(_labelled(page.selectbox, "Which layer counts as right (the gold)?").select("second"))
    _labelled(page.text_input, "The layer's name").input("old")
    run(_labelled(page.button, "Save the name").click())
    assert (Choices.saved(letters).gold, next(iter(letters.layers()))) == ("second", "old")
