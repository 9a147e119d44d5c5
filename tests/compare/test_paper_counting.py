"""The paper's counting names itself wherever it goes, and ranks nothing."""

import io
from dataclasses import replace

import pandas as pd
import pytest

from tagwise.compare.comparison import Comparison, lens_effect
from tagwise.compare.divergence import Matrix
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.export.workbook import write_workbook
from tagwise.query.choices import Choices
from tests.support.pages import open_page
from tests.support.studies import fill


@pytest.fixture
def flattered(study):
    """`shy` finds one name of four, which the paper's counting scores as 100."""
    layers = {
        "gold": "[Anna|PER], [Piet|PER], [Jan|PER], [Kees|PER], Dag",
        "shy": "[Anna|PER], Piet, Jan, Kees, Dag",
        "keen": "[Anna|PER], [Piet|PER], [Jan|PER], [Kees|PER], [Dag|PER]",
    }
    fill(study, {name: {"a": markup} for name, markup in layers.items()})
    study.settings.counting = "paper"
    return study


def test_compare_names_the_leader_by_standard_counting(flattered):
    page = open_page("compare", flattered)
    shown = " ".join(text.value for text in page.markdown)
    assert "keen leads" in shown and "shy leads" not in shown and "shy has the best" not in shown
    assert ", best" not in str([element.proto for element in page.get("bidi_component")])
    scores = [d for d in page.session_state["page downloads"].values() if "heatmap" not in d.name]
    tables = [pd.read_csv(io.BytesIO(download.source("csv"))) for download in scores]
    assert len(tables) == 2 and all((table["counting"] == "paper").all() for table in tables)


def test_the_heatmap_and_a_lenss_effect_count_in_the_standard_way(flattered):
    choices = Choices.saved(flattered)
    assert Matrix(flattered, choices).micro_f[0, 0] == 40
    assert lens_effect(Comparison(flattered, replace(choices, lenses=("trim",))))["After"][0] == 40


def test_every_file_names_it(flattered, cli, tmp_path):
    write_workbook(flattered, Choices.saved(flattered), out := io.BytesIO())
    sheets = pd.read_excel(out, sheet_name=None)
    assert [name for name, sheet in sheets.items() if "counting" not in sheet] == [
        "Divergence",
        "About",
    ]
    options = "--gold", "gold", "--counting", "paper", "--output", tmp_path / "scores.csv"
    assert "paper's counting" in cli("score", flattered.path, *options).err
    assert set(pd.read_csv(tmp_path / "scores.csv")["counting"]) == {"paper"}


@pytest.mark.parametrize(("start", "hits"), [(0, 1), (3, 2)])
def test_gold_names_that_a_lens_makes_equal_are_hit_once(study, start, hits):
    """A name that the gold itself lists twice is hit twice, as in the paper."""
    study.add_documents([Document("a", "Mr Moffat")])
    moffat = Mention(3, 9, "PER")
    for name, mentions in {"gold": (moffat.at(start, 9), moffat), "tagger": (moffat,)}.items():
        study.save_layer(Layer(name))
        study.put(name, {"a": Annotation(mentions)})
    choices = Choices("gold", ("tagger",), mode="partial", counting="paper", lenses=("titles",))
    assert Comparison(study, choices).scores()["tp"][0] == hits
