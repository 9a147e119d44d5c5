"""The choices in the preview of an upload."""

import pytest
from playwright.sync_api import expect

from tagwise.store.workspace import Workspace
from tests.browser.test_corpus import confirm
from tests.corpus.formats.samples import tei
from tests.export.test_original_parts import VOLUME
from tests.importing.files import texts
from tests.importing.test_reading_options import BOOK, LETTER
from tests.support.app import choose, settle

ITALIAN = "Niccolò andò a Forlì."
"""Too short for its encoding to be guessed."""


@pytest.fixture
def upload(app, page):
    page.goto(app.url)
    settle(page)
    page.get_by_role("tab", name="Upload files").click()
    settle(page)

    def give(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(file)
        expect(page.get_by_text("Found ")).to_be_visible(timeout=30_000)
        settle(page)

    return give


def tick(page, label):
    page.get_by_test_id("stCheckbox").get_by_text(label).click()
    settle(page)


def test_a_part_a_split_a_sheet_and_an_encoding_are_chosen(page, upload):
    upload("a.xml", LETTER.encode())
    expect(page.get_by_role("checkbox", name="original (about 2 words, nl)")).to_be_checked()
    expect(page.get_by_text("Cut at the headings")).to_have_count(0)
    tick(page, "original (about 2 words, nl)")
    expect(page.get_by_text("Choose at least one part.")).to_be_visible()
    tick(page, "translation (about 3 words, en)")
    confirm(page, "Added 1 document")

    upload("v.xml", VOLUME.encode())
    choose(page, "Which parts should be read", "translation (about 6 words)")
    page.keyboard.press("Escape")
    tick(page, "Cut at the headings: 1 file into 3 documents")
    confirm(page, "Added 3 documents")

    upload("b.xlsx", BOOK)
    choose(page, "The sheet to read in b", "Letters")
    confirm(page, "Added 1 document")

    upload("f.txt", ITALIAN.encode("cp1252"))
    line = page.get_by_text("A line of f.txt reads")
    expect(line).not_to_contain_text(ITALIAN)
    choose(page, "If its letters look wrong", f"Western European (windows-1252): {ITALIAN}")
    expect(line).to_contain_text(ITALIAN)
    confirm(page, "Added 1 document")

    upload("markup.xml", tei('<div type="*a*">x</div><div type=":red[b]">y</div>').encode())
    expect(page.get_by_text("*a* (about 1 word)")).to_be_visible()
    confirm(page, "Added 1 document")

    upload("places.csv", b"name,label\nUrk,LOC\n")
    expect(page.get_by_role("combobox", name="The column with the names")).to_be_visible()

    with Workspace.default().open("a") as study:
        added = texts(study)
    assert [added[id_] for id_ in ("a", "v-001", "l", "f")] == [
        "Good day, Anna",
        "Brief 1\n\nDag Anna\n\nHi Anna",
        "Kort",
        ITALIAN,
    ]
