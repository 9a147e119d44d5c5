import pytest
from lxml import html

from tagwise.corpus.model import Document
from tagwise.jobs import policy
from tagwise.store.workspace import Workspace
from tagwise.tasks.base import Highlight, Panel
from tagwise.tasks.examples import example_study
from tagwise.ui.tasks.markup import PART, parts_of, side_by_side
from tests.support.pages import open_page
from tests.support.studies import save_settings

TABS = ["Bring data", "Run systems", "Scores", "Look closer", "Two runs", "Export"]
OWN = {"linking": ["Graphs"], "slots": [], "content": ["Effect on names"]}


def said(task, study, tabs):
    """The words on each of these tabs."""
    page, words = open_page(task, study), {}
    for tab in tabs:
        save_settings(study, {f"{task} tab": tab})
        page.run()
        assert not (page.exception or page.error), (tab, page.exception, page.error)
        words[tab] = " ".join(part.value for part in [*page.markdown, *page.info])
    return words


@pytest.mark.parametrize("task", OWN)
def test_every_tab_with_and_without_a_gold(task):
    with example_study(Workspace.default(), task) as study:
        with_gold = said(task, study, TABS + OWN[task])
        save_settings(study, {f"{task} gold": ""})
        without = said(task, study, TABS[2:5])
    assert "scores best" in with_gold["Scores"] and "Scores need a gold" in without["Scores"]
    assert "does better than" in with_gold["Two runs"] and "agree for" in without["Two runs"]


@pytest.mark.parametrize("task", OWN)
def test_an_empty_study_is_told_what_to_do(task, study):
    words = said(task, study, TABS[1:] + OWN[task])
    assert "Add some under" in words.pop("Run systems")
    assert all("run " in advice.lower() for advice in words.values())


def test_without_the_extractors_the_page_says_how_to_get_them(study, monkeypatch):
    study.add_documents([Document("a", "<p>Anna", kind="html")])
    monkeypatch.setattr(policy, "find_spec", lambda name: None)
    assert "python run.py --with content" in said("content", study, TABS[1:2])[TABS[1]]


def test_text_stays_text_and_marks_may_overlap():
    text = "<img src=x> *1820\n\n$5 <sic>"
    marks = [
        Highlight(0, 11, "right", '"><b>'),
        Highlight(5, 17, "missed"),
        Highlight(-1, -1),
        Highlight(90, 99),
    ]
    page = html.fromstring(side_by_side([[Panel("<i>", text, marks)]], "outcome", {"right": "<u>"}))
    assert not page.xpath("//img|//b|//i|//u|//sic")
    assert "".join(page.xpath("//*[@class='flow']/text()|//mark/text()")) == text


def test_the_parts_of_a_long_text_leave_nothing_out():
    panel = Panel("a", "word " * (PART // 2), [Highlight(100, 2 * PART, "missed")])
    pages = [side_by_side([[panel]], "outcome", {}, part) for part in range(parts_of([panel]))]
    shown = ["".join(html.fromstring(page).xpath("//*[@class='flow']//text()")) for page in pages]
    assert (len(pages), "".join(shown)) == (3, panel.text)


def test_on_a_shared_server_extractors_are_said_to_run_there(study, monkeypatch):
    study.add_documents([Document("a", "<p>Anna", kind="html")])
    save_settings(study, {"content tab": "Run systems"})
    monkeypatch.setattr(policy, "_policy", policy.Policy(models={"inscriptis": ["inscriptis"]}))
    assert any("run on the server" in line.value for line in open_page("content", study).caption)
