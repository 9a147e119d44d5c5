"""Where there is no verdict, the page says why and links to a way out that is open."""

import pytest

from tagwise.corpus.model import Annotation, Mention
from tagwise.query.choices import switch_lens
from tests.support.pages import open_page
from tests.support.studies import fill

NAMED, BARE = "[Anna|PER] bleef.", "Anna bleef."


@pytest.mark.parametrize(
    ("layers", "reason", "ways"),
    [
        ({"gold": {"a": NAMED}}, "no tagger", ["taggers"]),
        ({"one": {"a": BARE}}, "found no names", ["taggers"]),
        ({name: {"a": BARE} for name in "xyz"}, "found no names", ["taggers"]),
        ({"one": {"a": NAMED}, "two": {"b": NAMED}}, "in common", ["taggers"]),
        ({"gold": {"a": NAMED}, "one": {"b": NAMED}}, "of other texts", ["taggers", "spot_check"]),
        ({"one": {"a": NAMED}}, "no gold", ["spot_check", "make_gold", "corpus"]),
        (
            {"gold": {"a": BARE}, "one": {"a": NAMED}},
            "gold has no names",
            ["spot_check", "make_gold", "corpus"],
        ),
    ],
)
def test_the_verdict_says_what_is_missing(study, layers, reason, ways):
    page = open_page("verdict", fill(study, layers))
    assert reason in page.main.info[0].value
    assert [link.proto.page for link in page.main.get("page_link")] == ways


@pytest.mark.parametrize("address", ["compare", "mistakes"])
def test_a_gold_of_other_texts_leads_to_taggers(study, address):
    page = open_page(address, fill(study, {"gold": {"a": NAMED}, "one": {"b": NAMED}}))
    assert "taggers" in [link.proto.page for link in page.main.get("page_link")]


def test_names_without_positions_lead_to_the_lens_that_places_them(study):
    fill(study, {"listed": {"a": BARE}})
    study.put("listed", {"a": Annotation((Mention(-1, -1, "LOC", "Anna"),))})
    assert "Place names by their text" in open_page("verdict", study).main.info[0].value
    assert open_page("counts", study).main.selectbox[0].value == "LOC"
    switch_lens(study, "anchor", on=True)
    assert "A spot check" in open_page("verdict", study).main.info[0].value


def test_a_gold_of_all_the_text_is_not_told_to_grow(study):
    page = open_page("verdict", fill(study, {"gold": {"a": NAMED}, "one": {"a": BARE}}))
    labels = [link.proto.label for link in page.main.get("page_link")]
    assert "Add more texts" in labels
    assert "Mark more passages" not in labels[: labels.index("Add more texts") + 1]
