import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.divergence import level
from tagwise.compare.colouring import SCHEMES, pooled
from tagwise.compare.document_view import Excerpt, parts
from tagwise.corpus.model import Annotation, Mention
from tagwise.palette import BLUE, GREEN, ORANGE
from tagwise.query.choices import Choices
from tagwise.ui.read import text_markup
from tests.support.pages import open_page
from tests.support.studies import fill, save_settings

LAYERS = {
    "gold": {"a": "[Jan Kops|PER] te [Delft|LOC] <b>"},
    "one": {"a": "[Jan Kops|PER] te [Delft|ORG] <b>"},
    "two": {"a": "[Jan|PER] Kops te Delft <b>"},
    "three": {"a": "[Jan Kops|PER] te [Delft|LOC] <b>"},
}


def excerpt(study, at=0):
    return Excerpt(study, Choices.saved(study), "a", at)


def test_agreement_levels_count_down_from_all_taggers():
    found = [level(votes, 6) for votes in range(6, 0, -1)]
    assert found == ["FULL", "HIGH", "MED", "WEAK", "LOW", "LOW"]
    assert [level(1, taggers) for taggers in (1, 2, 3, 4)] == ["FULL", "LOW", "LOW", "LOW"]


def test_colour_says_the_label_and_a_count_says_the_agreement(study):
    part = excerpt(fill(study, {"one": LAYERS["one"], "three": LAYERS["three"]}))
    assert [(m.caption, m.colour, m.disputed) for m in pooled(part)] == [
        ("PER", BLUE, False),
        ("LOC 1 of 2", GREEN, True),
        ("ORG 1 of 2", ORANGE, True),
    ]
    assert [m.meaning for m in pooled(part, by_level=True)][:2] == ["FULL: 2 of 2", "LOW: 1 of 2"]


def test_names_past_the_golds_end_are_said_to_be_hidden(study):
    rain = " Het regende die dag." * 500
    fill(study, {"gold": {"a": f"[Jan|PER] Els{rain} Anna"}})
    fill(study, {"one": {"a": f"[Jan|PER] [Els|PER]{rain} [Anna|PER]"}})
    study.settings.lenses = ["annotated-only"]
    assert excerpt(study).sentence().startswith("one found 1 name where the gold reaches. Names")
    assert excerpt(study, at=10_000).sentence().startswith("Names are hidden here")
    page = open_page("read", study, at="10000")
    next(b for b in page.button if b.label == "Turn that lens off").click().run()
    assert excerpt(study, at=10_000).sentence() == "one found 1 name here."


def test_a_passage_is_marked_whole_where_it_runs_into_the_next_part(study):
    fill(study, {"one": {"a": "Het regende die dag. " * 600}})
    edge = excerpt(study).end
    part = Excerpt(study, Choices.saved(study), "a", edge - 21, edge + 20)
    marked = re.findall("<mark[^>]*>([^<]*)", text_markup.together(part, []))
    assert marked == ["Het regende die dag. Het regende die dag."]


def test_each_candidate_says_who_voted(study):
    votes = excerpt(fill(study, LAYERS)).votes()
    assert votes.values[:2, :4].tolist() == [
        ["Jan", "PER", "LOW", "two"],
        ["Jan Kops", "PER", "HIGH", "one, three"],
    ]


@pytest.mark.parametrize(
    ("scheme", "mode", "captions"),
    [
        ("type", "exact", ["PER"]),
        ("entity", "exact", ["Jan"]),
        ("result", "exact", ["✗ PER", "– PER", "– LOC"]),
        ("result", "partial", ["✓ PER", "– LOC"]),
        ("error", "exact", ["Too short", "Missed altogether"]),
    ],
)
def test_each_colour_scheme_also_speaks_in_words(study, scheme, mode, captions):
    fill(study, LAYERS).settings.mode = mode
    assert [mark.caption for mark in SCHEMES[scheme].colour(excerpt(study))["two"]] == captions


def test_overlapping_names_neither_repeat_nor_change_the_text(study):
    fill(study, LAYERS).put(
        "two", {"a": Annotation((Mention(0, 11, "PER"), Mention(4, 21, "LOC")))}
    )
    part = excerpt(study)
    titles = dict.fromkeys(LAYERS, ("short", BLUE))
    parallel = text_markup.in_parallel(part, SCHEMES["type"].colour(part), titles)
    assert unescape("".join(re.findall('"piece"[^>]*>([^<]*)', parallel))) == part.text
    sheet = text_markup.together(part, pooled(part)).partition('class="flow"')[2]
    assert unescape(re.sub("^.*?>|<button.*?</button>|<[^>]*>", "", sheet)) == part.text


@given(st.text("ab .\n", max_size=200))
def test_parts_make_up_the_text(text):
    spans = parts(text, 20)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(end - start <= 25 for start, end in spans)


def test_the_last_name_of_a_million_characters_can_be_read(study):
    fill(study, {"one": {"a": "Het regende die dag. " * 48_000 + "[Anna|PER]"}})
    part = excerpt(study, at=1_008_000)
    assert part.end - part.start < 8_000
    assert part.votes()["Name"].tolist() == ["Anna"]


@pytest.mark.parametrize("name", ["compare", "read"])
def test_an_empty_page_says_what_to_do_next(study, name):
    assert "no texts yet" in open_page(name, study).info[0].value
    fill(study, {"one": {"a": "Anna"}}).remove_layer("one")
    page = open_page(name, study)
    assert any("No tagger has r" in said.value for said in [*page.info, *page.markdown])


@pytest.mark.parametrize("name", ["compare", "read"])
@pytest.mark.parametrize(
    "layers",
    [
        {"gold": {"a": "[Anna|PER]"}},
        {"one": {"a": "nothing"}},
        {"gold": {"a": "nothing"}, "one": {"a": "nothing"}, "two": {"a": "nothing"}},
        {"gold": {"a": "[Anna|PER]"}, "one": {"b": "[Piet|PER]"}, "two": {"c": "[Kees|]"}},
    ],
)
def test_pages_stand_up_to_thin_studies(study, name, layers):
    for unit in ("document", "sentence"):
        save_settings(fill(study, layers), {"heatmap unit": unit})
        assert not open_page(name, study).error


def test_a_name_that_only_people_marked_is_said_to_be_theirs(study):
    fill(study, {"gold": {"a": "To [Tete|LOC]."}})
    study.settings.gold = None
    said = Excerpt(study, Choices.saved(study), "a", 3).votes_at(3)
    assert said == "“Tete” as Places (LOC): marked in gold."
