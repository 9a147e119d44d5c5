from playwright.sync_api import expect

from tagwise.corpus.model import Annotation, Mention
from tagwise.export import archive
from tests.support.app import settle, visit
from tests.support.studies import fill


def test_a_download_says_first_what_it_leaves_out(study, app, page):
    fill(study, {"gold": {"a": "Raad van Delft"}})
    study.put("gold", {"a": Annotation((Mention(0, 14, "ORG"), Mention(9, 14, "LOC")))})
    page.goto(f"{app.url}/export")
    settle(page)
    page.get_by_text("CoNLL", exact=True).click()
    expect(page.get_by_text("Left out 1 name inside or across another")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download test-gold-names.conll").click()
    assert "Raad\tB-ORG\nvan\tI-ORG\nDelft\tI-ORG\n" in download.value.path().read_text()


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_one_control_has_a_pages_whole_tables_and_its_charts(study, app, page):
    texts = {f"d{number}": "[Anna|PER] te [Delft|LOC]" for number in range(1_050)}
    fill(study, {"gold": texts, "big/ner": texts, "small": texts})
    control = page.locator(".st-key-downloads button")
    page.goto(app.url)
    settle(page)
    page.get_by_role("tab", name="Documents").click()
    expect(page.get_by_text("The first 1,000 of 1,050 documents")).to_be_visible()
    settle(page)
    expect(page.locator('[aria-label="Download as CSV"]')).to_have_count(1)
    expect(page.locator('[aria-label="Download as CSV"]')).to_be_hidden()
    control.click()
    name, table = saved(page, "Documents")
    assert (name, len(table.splitlines())) == ("test-documents.csv", 1_051)
    page.keyboard.press("Escape")

    visit(page, "Compare")
    expect(control).to_have_count(1)
    page.locator(".st-key-heatmap .main-svg").first.wait_for()
    for _ in range(2):
        control.click()
        name, picture = saved(page, "Heatmap")
        assert (name, picture[1:4]) == ("test-heatmap.png", b"PNG")
        settle(page)
    control.click()
    page.get_by_text("JSON", exact=True).click()
    settle(page)
    assert saved(page, "All rows of the heatmap")[0].endswith(".json")


def test_a_password_typed_after_making_the_archive_locks_it(letters, app, page):
    letters.settings.export_what = "study"
    page.goto(f"{app.url}/export")
    page.get_by_role("button", name="Make the archive").click()
    button = page.locator(".st-key-prepared-file button")
    expect(button).to_contain_text("Download the archive")
    settle(page)
    page.get_by_role("textbox", name="Lock it with a password").fill("geheim")
    with page.expect_download() as download:
        button.click()
    with download.value.path().open("rb") as file:
        assert archive.is_locked(file)
        archive.unpack(file, app.home / "copy.tagwise", "geheim")
