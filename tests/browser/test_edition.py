import re
import zipfile

from playwright.sync_api import expect

from tagwise.jobs import offers, selection
from tagwise.store.workspace import Workspace
from tests.support import standins
from tests.support.app import settle, visit

LETTER = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Een brief</title></titleStmt>
      <publicationStmt><p>Verzonnen.</p></publicationStmt>
      <sourceDesc><p>Geen.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text><body>
    <!-- nog nakijken -->
    <opener><salute>Lieve Anna,</salute></opener>
    <p>Wij zeilden op de <hi rend="italic">Maria</hi> naar Gouda &amp; Delft.<pb n="2"/>
       In Gou<lb break="no"/>da regende het, maar <hi>Gouda</hi> is mooi.</p>
  </body></text>
</TEI>
"""
ADDED = re.compile(r"</?(?:pers|place)Name[^>]*>|\s*<respStmt.*?</respStmt>", re.DOTALL)


def test_an_untagged_letter_comes_back_whole_with_its_corrected_names(app, page, tmp_path):
    (tmp_path / "letter.xml").write_text(LETTER, encoding="utf-8")
    page.goto(app.url)
    page.get_by_role("tab", name="Upload files").click()
    settle(page)
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(tmp_path / "letter.xml")
    page.get_by_role("button", name="Add to the study").click()
    expect(page.get_by_text("Study:")).to_be_visible()
    with Workspace.default().open(Workspace.default().names()[0]) as study:
        study.settings.language = "nl"
        for tagger in offers.local_taggers():
            models = [str(standins.spacy())] if tagger.name == "spacy" else []
            selection.choose_models(study, tagger, "nl", models)
    visit(page, "Taggers")
    page.get_by_role("button", name="Run 1 tagger").click()
    settle(page)

    visit(page, "Read")
    expect(page.locator(".flow .name")).to_have_text(["Anna", "Maria", "Delft"])
    settle(page)
    page.get_by_text("Correct the names").click()
    marks = page.locator(".passage mark")
    marks.nth(1).click()
    for key in ("Delete", "ArrowRight", "ArrowRight", "l"):
        page.keyboard.press(key)
    expect(page.get_by_text("Marked “Gouda” as Places (LOC).")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Do this everywhere").click()
    expect(page.get_by_role("dialog")).to_contain_text("This changes 2 more places")
    settle(page)
    page.get_by_role("button", name="Change them").click()
    expect(marks).to_have_text(["Anna", "Gouda", "Delft", "Gouda", "Gouda"])

    visit(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(r"Download .*zip")).click()
    with zipfile.ZipFile(download.value.path()) as files:
        letter = files.read("letter.xml").decode()
    assert ADDED.sub("", letter) == LETTER
    names = re.findall(r"<(pers|place)Name[^>]*>(.*?)</\1Name>", letter)
    assert [(kind, re.sub("</?hi>", "", name)) for kind, name in names] == [
        ("pers", "Anna"),
        ("place", "Gouda"),
        ("place", "Delft"),
        ("place", 'Gou<lb break="no"/>da'),
        ("place", "Gouda"),
    ]
