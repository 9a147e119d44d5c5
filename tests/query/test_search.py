import csv
import io

import pytest

from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.counts.count_words import counts_of
from tagwise.decide.working_layer import corrected_layer
from tagwise.editing.changes import remove_documents
from tagwise.query.choices import Choices
from tagwise.query.search import Search
from tagwise.store.workspace import results_folder
from tests.support.pages import open_page


@pytest.fixture
def journeys(study):
    study.add_documents(
        [
            Document("late", "Tete again, and TÉTÉ.", {"date": "1858-09-01"}),
            Document("none", "=Sena and Tete"),
            Document("early", "From Sena to <b>Tete</b>.", {"date": "2 March 1856"}),
            Document("other", "Kolobeng only.", {"date": "1857"}),
        ]
    )
    return study


def test_hits_come_in_order_of_date_with_their_places(journeys, cli):
    found = cli("search", journeys.path, "tete")
    assert list(csv.reader(io.StringIO(found.out))) == [
        ["document", "start", "end", "context"],
        ["early", "16", "20", "From Sena to <b>Tete</b>."],
        ["late", "0", "4", "Tete again, and TÉTÉ."],
        ["late", "16", "20", "Tete again, and TÉTÉ."],
        ["none", "10", "14", "'=Sena and Tete"],
    ]
    assert "4 hits, in 3 of the 4 documents. Undated documents have 1 of the hits." in found.err
    nothing = cli("search", journeys.path, "Lake", "Ngami")
    assert (nothing.code, nothing.out) == (0, "document,start,end,context\n")


def test_any_page_of_hits_is_a_slice_of_all(journeys):
    search = Search(journeys, "tete OR sena")
    everything = list(search.hits())
    assert len(everything) == search.total == 6
    for first, hit in enumerate(everything):
        assert list(search.hits(first, 2)) == everything[first : first + 2]
        assert search.number_of(hit.document, hit.start) == first
    assert list(Search(journeys, "tete AND sena").counts.index) == ["early", "none"]


def test_the_search_follows_new_and_removed_texts(journeys):
    assert Search(journeys, "kolobeng").total == 1
    journeys.add_documents([Document("new", "Kolobeng, Kolobeng")])
    assert Search(journeys, "kolobeng").total == 3
    remove_documents(journeys, ["other", "new"])
    assert not results_folder(journeys.path).exists()
    assert Search(journeys, "kolobeng").total == 0


def test_a_hit_is_marked_as_a_name_with_no_tagger_at_all(journeys):
    page = open_page("read", journeys, q="tete", document="late", at="16", to="20")
    page.button(key="mark 'LOC'").click().run()
    assert not page.exception
    assert [m.key for m in corrected_layer(journeys).mentions("late")] == [(16, 20, "LOC")]


def test_read_goes_by_date_and_ends_with_the_undated(journeys):
    page = open_page("read", journeys)
    seen = [journeys.settings.document]
    for _ in range(3):
        next(button for button in page.button if button.label == "Next").click().run()
        seen.append(journeys.settings.document)
    assert seen == ["early", "other", "late", "none"]


def test_a_name_marked_in_an_unread_text_adds_no_words_to_the_counts(journeys):
    journeys.save_layer(Layer("list", "tagger"))
    journeys.put("list", {"other": Annotation((Mention(0, 8, "LOC"),))})
    corrected_layer(journeys).correct("late", Edit(0, 4, "LOC"))
    counts = counts_of(journeys, Choices.saved(journeys), "corrected names", None).table()
    assert counts.set_index("label").loc["LOC", ["words", "found"]].tolist() == [3, 2]
