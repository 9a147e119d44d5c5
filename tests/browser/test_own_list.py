from playwright.sync_api import expect

from tagwise import jobs
from tagwise.corpus.model import Document
from tagwise.corpus.name_list import KnownName
from tagwise.store.tagger_data import name_lists
from tests.support.app import choose, settle


def test_the_column_and_the_label_of_a_list_are_chosen_where_it_is_uploaded(study, app, page):
    study.add_documents([Document("a", "The Batavia left Texel.")])
    page.goto(f"{app.url}/taggers")
    settle(page)
    page.get_by_text("Tag with a list of your own").click()
    file = {"name": "fleet.csv", "mimeType": "text/csv", "buffer": b"port,ship\nTexel,Batavia\n"}
    uploader = page.get_by_test_id("stFileUploader").filter(has_text="gazetteer")
    uploader.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(file)
    expect(page.get_by_text("Choose the column with the names")).to_be_visible()
    choose(page, "The column with the names", "ship")
    label = page.get_by_role("textbox", name="What kind of name")
    label.fill("SHIP")
    label.press("Enter")
    expect(page.get_by_text("Found 1 name (SHIP), beginning with Batavia.")).to_be_visible()
    page.get_by_role("button", name="Tag with this list").click()
    expect(page.get_by_role("button", name="Remove the list")).to_be_visible()
    jobs.wait(study)
    assert name_lists(study)[0].names == (KnownName("Batavia", "SHIP"),)
    assert study.size("fleet (list)").mentions == 1
