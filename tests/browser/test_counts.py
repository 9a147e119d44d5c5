from playwright.sync_api import expect

from tests.counts.test_counts import diaries, mark
from tests.support.app import settle, visit


def test_a_corrected_count_by_decade_is_read_off_the_page(study, app, page):
    people = diaries(study)
    mark(study, people, 20)
    page.goto(app.url)
    settle(page)
    visit(page, "Counts")
    expect(page.get_by_text("to correct “1790–1799”")).to_be_visible()
    page.get_by_role("button", name="Mark passages from these groups").click()
    expect(page.get_by_text("Drawn from “1790–1799”")).to_be_visible()
    mark(study, people, 8)
    visit(page, "Counts")
    page.get_by_text("The numbers, and a sentence of method").click()
    row = page.get_by_role("row").filter(has_text="1790–1799")
    expect(row).to_contain_text("60")
    expect(row).to_contain_text("150 (")
    expect(page.get_by_text("prediction-powered inference")).to_be_visible()
