"""A collection of dated letters: its timeline, the selection, its table, and searching it."""

import pytest
from playwright.sync_api import expect

from tagwise.decide.working_layer import corrected_layer
from tagwise.query.dates import years
from tests.decide.letters import add_letters
from tests.support.app import settle, visit


@pytest.fixture
def collection(study):
    add_letters(study, range(12))
    study.set_metadata(
        {
            f"letter {n}": {"date": f"3 May {1875 - 4 * n}", "sender": "Anna", "recipient": "Jan"}
            for n in range(12)
        }
    )
    return study


def test_narrow_search_and_mark_a_hit(app, page, collection):
    page.goto(app.url)
    expect(page.get_by_text("All 12 documents are dated (1831–1875).")).to_be_visible()
    settle(page)
    bar = page.locator(".js-plotly-plot .point").nth(2)
    bar.scroll_into_view_if_needed()
    bar.click(force=True)
    expect(page.get_by_text("Only 3 of 12 documents (1850–1859).")).to_be_visible()
    page.get_by_role("button", name="Select documents").click()
    page.get_by_role("spinbutton", name="Up to and including").fill("1855")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Only 2 of 12 documents (1850–1855).")).to_be_visible()
    page.keyboard.press("Escape")

    visit(page, "Read")
    expect(page.get_by_text("3 May 1851 · from Anna · to Jan")).to_be_visible()
    assert page.locator(".sheet").bounding_box()["y"] < 768 / 2
    page.get_by_placeholder("Search the texts").fill("GISTEREN")
    page.keyboard.press("Enter")
    expect(page.get_by_text("has 8 hits, in 2 of the 2 selected documents")).to_be_visible()
    page.locator(".hit").nth(4).click()
    expect(page.get_by_text("Hit 5 of 8.")).to_be_visible()
    expect(page.locator(".sheet mark.here")).to_have_text("Gisteren")
    assert page.locator(".sheet").bounding_box()["y"] < 768 / 2
    page.go_back()
    expect(page.locator(".hit")).to_have_count(8)
    page.locator(".hit").nth(4).click()
    page.get_by_role("button", name="ORG").first.click()
    expect(page.get_by_role("button", name="Do this everywhere")).to_be_visible()
    assert (0, 8, "ORG") in [m.key for m in corrected_layer(collection).mentions("letter 5")]

    page.reload()
    page.get_by_role("button", name="Show all").click()
    expect(page.get_by_text("of 12 documents")).to_have_count(0)


def test_edit_a_date_merge_a_spreadsheet_and_undo_both(app, page, collection):
    page.goto(app.url)
    page.get_by_role("tab", name="Documents").click()
    page.get_by_text("Edit the table").click()
    expect(page.get_by_text("Double-click a cell")).to_be_visible()
    settle(page)
    grid = page.get_by_test_id("stDataFrame")
    grid.click(position={"x": 40, "y": 52})
    for key in [*["ArrowRight"] * 2, "Enter"]:
        page.wait_for_timeout(100)
        page.keyboard.press(key)
    page.locator("#portal textarea").fill("1251 AH")
    page.wait_for_timeout(200)
    page.keyboard.press("Enter")
    undo = page.get_by_role("button", name="Undo the")
    expect(undo).to_contain_text("change to date in 1 document")
    assert years(collection)["letter 0"] == 1835
    settle(page)
    page.keyboard.press("Enter")  # The next cell down still has the focus.
    page.locator("#portal textarea").fill("1870")
    page.wait_for_timeout(200)
    page.keyboard.press("Enter")
    expect(page.get_by_text("are dated (1831–1870).")).to_be_visible()
    undo.click()
    expect(page.get_by_text("are dated (1831–1871).")).to_be_visible()

    page.get_by_role("button", name="Merge a spreadsheet").click()
    table = b"file,Date\nletter_0.txt,1700\nletter 1.txt,1701\n"
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(
        {"name": "dates.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(page.get_by_text("are dated (1700–1867).")).to_be_visible()
    undo.dblclick()
    expect(undo).to_contain_text("change to date")
    page.wait_for_timeout(800)
    undo.click()
    expect(page.get_by_text("are dated (1831–1875).")).to_be_visible()
    expect(undo).to_have_count(0)
