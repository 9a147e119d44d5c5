"""Compare and Errors, without a browser."""

import pytest

from tagwise.compare.checkup import findings
from tagwise.compare.heatmap import AS_ADDED, Arrangement, Heatmap
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.decide.goals import current_goal, set_goal
from tagwise.decide.scoreboard import scoreboard
from tagwise.decide.spot_check import SpotCheck
from tagwise.editing.changes import remove_layer
from tagwise.explain.breakdowns import breakdown, telling_facets
from tagwise.jobs.character_limit import CUT_AT
from tagwise.query.choices import Choices, save_systems
from tests.support.pages import open_page
from tests.support.studies import fill

TEXT = "{} en {} te {}. Daar was {}."
LAYERS = {
    "gold": {"a": TEXT.format("[Anna|PER]", "[Piet|PER]", "[Delft|LOC]", "niemand")},
    "shy": {"a": TEXT.format("[Anna|PER]", "Piet", "Delft", "niemand")},
    "bold": {"a": TEXT.format("[Anna|PER]", "[Piet|PER]", "[Delft|LOC]", "[niemand|PER]")},
}


@pytest.fixture
def indexing(study):
    set_goal(fill(study, LAYERS), "index")
    return study


def words(page):
    shown = [*page.markdown, *page.caption]
    options = [
        option for box in page.selectbox if "worse" not in box.label for option in box.options
    ]
    return " ".join([*(element.value for element in shown), *options]).replace("\\", "")


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("compare", "bold has the best F2"),
        ("compare", "Score against the gold (F2)"),
        ("error_groups", "Both together (F2)"),
        ("runs", "(F2) goes from 38.5 to 93.8"),
    ],
)
def test_the_goals_score_is_on_every_page(indexing, address, expected):
    shown = words(open_page(address, indexing))
    assert expected in shown and "F1" not in shown


def test_the_goals_score_is_in_the_heatmap_and_the_groups(indexing):
    choices = Choices.saved(indexing)
    heatmap = Heatmap(indexing, choices, Arrangement("f1", "document", AS_ADDED))
    groups = breakdown(scoreboard(indexing, choices).comparison, "length")
    for scores in (heatmap.in_focus()[0], groups["f"]):
        assert scores.tolist() == pytest.approx([100 * 5 / 13, 100 * 15 / 16])


@pytest.mark.parametrize(
    ("address", "label", "value", "setting"),
    [("errors", "How strictly", "exact", "mode"), ("compare", "Which is worse", 0.5, "beta")],
)
def test_a_view_changes_the_goal_only_on_request(indexing, address, label, value, setting):
    page = open_page(address, indexing)
    next(box for box in page.selectbox if label in box.label).set_value(value).run()
    assert "The verdict goes by F2 (partial)" in words(page)
    assert current_goal(indexing).name == "index"
    page.button("keep-view").click().run()
    assert getattr(indexing.settings, setting) == value
    assert "The verdict goes by" not in words(page)


def test_a_tagger_that_was_left_out_removed_and_run_again_is_compared(indexing):
    save_systems(indexing, ["shy"])
    remove_layer(indexing, "bold")
    assert Choices.saved(fill(indexing, {"bold": LAYERS["bold"]})).systems == ("shy", "bold")


def test_a_spot_check_fills_the_panels_that_a_gold_would(study):
    fill(study, {name: LAYERS[name] for name in ("shy", "bold")})
    assert scoreboard(study, Choices.saved(study)) is None
    while name := (check := SpotCheck(study, Choices.saved(study))).sample().next():
        check.answer(name, "wrong" if name.start > 20 or not name.label else "right")
    scores = scoreboard(study, Choices.saved(study)).by_label().set_index(["system", "label"])
    assert scores.loc[("bold", "PER"), "precision"] == pytest.approx(200 / 3)
    assert scores.loc[("shy", "micro"), "recall"] == pytest.approx(100 / 3)
    shown = words(open_page("compare", study, mode="bag"))
    assert "Estimated from 8 answers on 1 document, bold has the best F1" in shown
    assert "Recall is of all names" in shown


def test_one_text_is_shown_by_sentence_and_not_grouped_by_document(indexing):
    choices = Choices.saved(indexing)
    heatmap = Heatmap(indexing, choices, Arrangement.saved(indexing, choices))
    assert heatmap.rows["opening"].tolist() == ["Anna en Piet te Delft.", "Daar was niemand."]
    facets = telling_facets(scoreboard(indexing, choices).comparison)
    assert list(facets) == ["length", "capitals", "rarity"]


def test_the_check_up_says_when_only_a_beginning_was_tagged(indexing):
    indexing.save_layer(Layer("shy", "tagger", {CUT_AT: 8}))
    indexing.put("shy", {"a": Annotation((Mention(0, 4, "PER"),), regions=((0, 8),))})
    (finding,) = (f for f in findings(indexing, Choices.saved(indexing)) if f.kind == "beginnings")
    assert finding.message == "shy read only part of 1 text. The rest counts for no tagger."
