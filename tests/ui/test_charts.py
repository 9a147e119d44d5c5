"""Each chart's marks stand where its table says, in the app and in the report."""

import base64
import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html

from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.counts.count_words import counts_of
from tagwise.counts.table import rates
from tagwise.decide.verdict import Verdict
from tagwise.explain.mistakes import FAMILIES
from tagwise.export.report import report_html
from tagwise.query.choices import Choices
from tagwise.query.selection import Selection
from tagwise.store.workspace import Workspace
from tagwise.tasks.examples import example_study
from tests.decide.letters import add_letters, answer
from tests.support.pages import open_page
from tests.support.studies import fill, save_settings

ROOT = Path(__file__).parents[2]
DRAWN_IN = {
    "check/spot_check.py": 1,
    "compare/heatmap.py": 1,
    "decide/verdict.py": 2,
    "explain/overview.py": 1,
    "counts.py": 2,
    "corpus/documents.py": 1,
    "names/entity.py": 1,
    "read/search.py": 1,
    "tasks/page.py": 1,
}


def test_no_chart_was_added_without_a_test_here():
    folder = ROOT / "tagwise/ui"
    calls = {
        file.relative_to(folder).as_posix(): len(
            re.findall(r"(?<!def )show_chart\(", file.read_text("utf-8"))
        )
        for file in folder.rglob("*.py")
    }
    assert {file: number for file, number in calls.items() if number} == DRAWN_IN


def charts(page):
    def decoded(value):
        if "bdata" in value:
            return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).tolist()
        return value

    return [json.loads(chart.proto.spec, object_hook=decoded) for chart in page.get("plotly_chart")]


def table(page, name):
    """The table that the page offers for download under this name."""
    (offered,) = (
        d for key, d in page.session_state["page downloads"].items() if key[:2] == ("table", name)
    )
    return pd.read_csv(io.BytesIO(offered.source("csv")), dtype={"group": str})


def ticks(chart, axis):
    layout = chart["layout"][f"{axis}axis"]
    return dict(zip(layout["tickvals"], layout["ticktext"], strict=True))


def marks(chart, trace, along="x"):
    """Each mark's value, by the words that the axis has at its place."""
    value = trace["y" if along == "x" else "x"]
    return dict(zip(map(ticks(chart, along).get, trace[along]), value, strict=True))


def dots(chart):
    """Each dot's value and the ends of its bar, by the words beside it."""
    return {
        name: (x, x - trace["error_x"]["arrayminus"][0], x + trace["error_x"]["array"][0])
        for trace in chart["data"]
        for name, x in marks(chart, trace, "y").items()
    }


def near(rows, within=0.051):
    return {name: pytest.approx(tuple(values), abs=within) for name, *values in rows}


@pytest.fixture
def dated(study):
    """Places in three decades with a gap, and in an undated note. One box is called 'all'."""
    texts = {"1841": "Tete Tete x x", "1852": "Tete x x x", "1873": "Tete Tete Tete x", "": "Tete"}
    study.save_layer(Layer("tagger", "tagger"))
    for number, (date, text) in enumerate(texts.items()):
        fields = {"date": date, "box": ["all", "b"][number % 2]}
        study.add_documents([Document(str(number), text, fields)])
        names = tuple(Mention(*m.span(), "LOC") for m in re.finditer("Tete", text))
        study.put("tagger", {str(number): Annotation(names)})
    return study


@pytest.mark.parametrize("what", ["LOC", "\n"])
@pytest.mark.parametrize(
    ("grouping", "expected"),
    [
        ("decade:date", {"1840": 5000, "1850": 2500, "1870": 7500}),
        ("century:date", {"1800": 5000}),
        ("field:box", {"all": 6250, "b": 4000}),
        ("", {"All documents": 70_000 / 13}),
    ],
)
def test_counts_stand_at_their_own_group_and_the_total_at_none(dated, what, grouping, expected):
    save_settings(dated, {"view counted label": what, "count by": grouping})
    (chart,) = charts(open_page("counts", dated))
    assert len(chart["data"][0]["x"]) == len(expected)
    assert marks(chart, chart["data"][0]) == pytest.approx(expected)


def test_the_timeline_has_every_period_and_tells_the_selected_apart(dated):
    Selection(1850, 1859).save(dated)
    page = open_page("corpus", dated)
    (chart,), rows = charts(page), table(page, "timeline").set_index("period")
    everything, selected = (marks(chart, trace) for trace in chart["data"])
    assert everything == {"1840–1849": 1, "1850–1859": 1, "1860–1869": 0, "1870–1879": 1}
    assert (everything, selected) == (rows["documents"].to_dict(), rows["selected"].to_dict())
    assert list(selected.values()) == [0, 1, 0, 0]


def test_hits_stand_at_their_year(dated):
    Selection(1841, 1859).save(dated)
    page = open_page("read", dated, q="tete")
    (chart,), rows = charts(page), table(page, "hits-in-time")
    drawn = marks(chart, chart["data"][0])
    assert drawn == {str(year): hits for year, hits in rows.to_numpy()}
    assert {year: hits for year, hits in drawn.items() if hits} == {"1841": 2, "1852": 1}
    assert "1841–1859" in chart["layout"]["title"]["text"]


@pytest.fixture
def scored(study):
    """Sixty letters in three decades, three taggers, and a gold of half of them."""
    add_letters(study, range(60))
    add_letters(study, range(30), {}, gold=True)
    study.set_metadata({id_: {"date": f"18{n % 3}5"} for n, id_ in enumerate(study.ids())})
    study.settings.chosen_layer = "fair"
    return study


def test_corrected_counts_and_their_bars(scored):
    page = open_page("counts", scored)
    (chart,), rows = charts(page), rates(table(page, "counts").query("label == 'PER'")[:-1])
    raw, corrected = chart["data"]
    assert (
        list(marks(chart, raw)) == list(marks(chart, corrected)) == [g[:4] for g in rows["group"]]
    )
    assert raw["y"] == pytest.approx(rows["found"].tolist())
    value, bars = np.array(corrected["y"]), corrected["error_y"]
    drawn = np.array([value, value - bars["arrayminus"], value + bars["array"]]).T
    assert drawn == pytest.approx(rows[["estimate", "low", "high"]].to_numpy(), abs=1)


def test_the_verdicts_scores_and_leads(scored):
    scored.settings.labels = ["LOC"]
    page = open_page("verdict", scored)
    scores, leads = charts(page)
    assert dots(scores) == near(
        table(page, "candidates")[["system", "f", "f_low", "f_high"]].to_numpy()
    )
    estimates = Verdict.of(scored, Choices.saved(scored)).evidence.estimates
    expected = near(
        [f"over {name}", *estimates.lead("careful", name)] for name in ("fair", "sloppy")
    )
    assert dots(leads) and dots(leads) == {name: expected[name] for name in dots(leads)}


def test_the_spot_checks_estimates(study):
    answer(study, add_letters(study, range(20)), 30)
    page = open_page("spot_check", study)
    rows = table(page, "estimates")[["system", "f", "f_low", "f_high"]].to_numpy()
    assert dots(charts(page)[0]) == near(rows)


def test_the_bars_of_errors(letters):
    page = open_page("mistakes", letters)
    drawn = {
        (system, title): size
        for bar in charts(page)[0]["data"]
        for (system, _), title, size in zip(bar["customdata"], bar["y"], bar["x"], strict=True)
    }
    rows = table(page, "error-classes").query("outcome != 'tp'")
    for (system, title), size in drawn.items():
        (family,) = (family for family in FAMILIES.values() if family.title == title)
        own = rows[(rows["system"] == system) & rows["class"].isin(family.classes)]
        assert size == own["count"].sum()
    assert sum(drawn.values()) == rows["count"].sum() > 0


@pytest.mark.parametrize("first", [0, 12])
def test_the_heatmaps_cells(scored, first):
    page = open_page("compare", scored, page=str(first // 12 + 1))
    (chart,), rows = charts(page), table(page, "heatmap-divergence")[first : first + 12]
    cells, titles, numbers = chart["data"]
    assert titles["text"] == rows["title"].tolist()
    assert numbers["y"][::6] == titles["y"] == [edge + 0.5 for edge in cells["y"][:-1]]
    found = [rows.filter(like=f":{name}").sum(axis=1) for name in ("careful", "fair", "sloppy")]
    expected = np.column_stack([*found, rows.filter(like=":divergence")])
    assert np.array(numbers["text"], float).reshape(12, 6) == pytest.approx(expected, abs=0.051)
    shades = np.array(cells["z"], float)[:, :3]
    assert shades / shades.max() == pytest.approx(expected[:, :3] / expected[:, :3].max(), abs=0.01)


@pytest.mark.parametrize("task", ["linking", "slots", "content"])
def test_the_bars_of_the_other_tasks(task):
    with example_study(Workspace.default(), task) as study:
        page = open_page(task, study)
        (chart,), rows = charts(page), table(page, f"{task}-overview")
    drawn = marks(chart, chart["data"][2], "y")
    assert list(drawn.values()) == pytest.approx(rows["Overall (F1)"].tolist(), abs=0.051)
    for short, name in zip(drawn, rows.iloc[:, 0], strict=True):
        assert short.split()[0].rstrip("…") in name


def report_charts(study):
    """The report's charts by their description, each as its rows: a title, and shapes."""
    page = html.fromstring(report_html(Verdict.of(study, Choices.saved(study))))
    found = {}
    for svg in page.iter("svg"):
        rows = {}
        for shape in svg:
            if shape.tag == "text" and shape.get("x") in ("150", "210"):
                rows[shape.text] = row = {}
            elif rows and shape.tag != "text":
                row[shape.tag] = {k: float(v) for k, v in shape.items() if k[0] in "xcw"}
        found.setdefault(svg.get("aria-label"), (svg, rows))
    return found


def places(row):
    return row["circle"]["cx"], row["line"]["x1"], row["line"]["x2"]


def test_the_reports_scores_leads_and_labels(scored):
    verdict, found = Verdict.of(scored, Choices.saved(scored)), report_charts(scored)
    estimates, (svg, rows) = (
        verdict.evidence.estimates,
        found["F1 of each tagger, with its interval"],
    )
    axis = {text.text: float(text.get("x")) for text in svg.iter("text")}
    zero, point = axis["0"], (axis["100"] - axis["0"]) / 100
    drawn = {name: tuple((x - zero) / point for x in places(row)) for name, row in rows.items()}
    assert drawn == near([name, *estimates.with_range(name, "f")] for name in estimates.ranking)

    _, rows = found["F1 of each tagger for People (PER)"]
    people = table(open_page("compare", scored), "ranking").query("label == 'PER'")
    drawn = {name: (row["rect"]["width"] / point,) for name, row in rows.items()}
    assert drawn == near(people[["system", "f1"]].to_numpy())

    svg, rows = found["The lead over each other tagger, with its interval"]
    drawn = np.array([places(row) for row in rows.values()]) - float(svg[0].get("x1"))
    leads = np.array([estimates.lead("careful", title.removeprefix("over ")) for title in rows])
    assert drawn / drawn.max() == pytest.approx(leads / leads.max())


def test_the_reports_counts(scored):
    _, rows = report_charts(scored)["Mentions in 10,000 words, by group"]
    counts = counts_of(scored, Choices.saved(scored), "fair", "decade:date").table()
    expected = rates(counts.query("label == 'PER'"))
    assert list(rows) == [*expected["group"][:-1], "All documents"]
    drawn = np.array(
        [[r["rect"]["width"], *np.subtract(places(r), r["rect"]["x"])] for r in rows.values()]
    )
    values = expected[["found", "estimate", "low", "high"]].to_numpy()
    assert drawn / drawn.max() == pytest.approx(values / values.max())


def test_the_networks_names_and_ties(scored):
    page = open_page("network", scored)
    (picture,) = (d for key, d in page.session_state["page downloads"].items() if ".svg" in key)
    svg = html.fromstring(picture.source())
    names, ties = table(page, "all-names").set_index("Id"), table(page, "all-ties")
    place, sizes = {}, []
    for mark in svg.find_class("name"):
        id_, mentions = re.fullmatch(r"(.*): (\d+) mentions?", mark.get("aria-label")).groups()
        assert int(mentions) == names["mentions"][id_]
        place[mark.get("transform")[10:-1]] = id_
        sizes.append((int(mentions), float(mark.find("path").get("transform")[6:-1])))
    assert [radius for _, radius in sorted(sizes)] == sorted(radius for _, radius in sizes)
    weights = {frozenset(row[:2]): row[3] for row in ties.to_numpy()}
    for tie in (drawn := svg.find_class("tie")):
        ends = re.fullmatch(r"M(\d+ \d+)Q\S+ \S+ (\d+ \d+)", tie.find("path").get("d")).groups()
        assert f": {weights[frozenset(map(place.get, ends))]} sentence" in tie.get("aria-label")
    assert drawn


def test_an_entitys_bars_stand_at_its_years(study):
    texts = {"a": "[Jan|PER] [Jan|PER]", "b": "[Piet|PER]", "c": "[Jan|PER]", "d": "[Jan|PER]"}
    dates = {"a": {"date": "1801"}, "b": {"date": "1802"}, "c": {"date": "1804"}}
    fill(study, {"t": texts}).set_metadata(dates)
    page = open_page("index", study, kind="PER", of="Jan")
    (bars,) = charts(page)[0]["data"]
    assert dict(zip(bars["hovertext"], bars["y"], strict=True)) == {
        "1801": 2,
        "1802": 0,
        "1803": 0,
        "1804": 1,
    }
    assert any("1 mention in undated" in caption.value for caption in page.caption)
