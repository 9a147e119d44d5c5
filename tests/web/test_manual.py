import json
import re
from html import unescape

import pytest

from tagwise.ui import manual, menu
from tests.support.app import ROOT
from tests.support.pages import open_page


@pytest.mark.parametrize("chapter", manual.chapters())
def test_a_chapter_needs_no_network_and_its_links_lead_somewhere(chapter):
    html = manual.chapter_html(chapter)
    assert all(source.startswith("data:") for source in re.findall(r'<img src="([^"]*)', html))
    for link in re.findall(r'<button data-value="([^"]*)', html):
        target, section = json.loads(unescape(link))
        assert not section or 'class="here"' in manual.chapter_html(target, section), link


@pytest.mark.parametrize("file", ["README.md", *(f"docs/{name}.md" for name in manual.ORDER)])
def test_every_linked_file_exists(file):
    path = ROOT / file
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_app_and_the_readme_list_every_chapter_in_one_order():
    assert set(manual.ORDER) == {file.stem for file in manual.FOLDER.glob("*.md")}
    readme = (ROOT / "README.md").read_text("utf-8")
    assert tuple(re.findall(r"^\| \[.*?\]\(docs/(.*?)\.md\)", readme, re.M)) == manual.ORDER


def test_every_page_has_a_chapter():
    assert set(manual.CHAPTER_OF) == set(menu.PAGES)


def test_the_manual_opens_only_its_own_chapters(home):
    assert set(manual.CHAPTER_OF.values()) <= set(manual.chapters())
    assert open_page("manual", chapter="../README").selectbox[0].value == manual.FIRST
