from playwright.sync_api import expect

from tagwise.query.choices import Choices
from tagwise.store.workspace import Workspace
from tests.support.app import choose, settle

GOLD = "Anna B-PER\nte O\nDelft B-LOC\n"


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(file)


def confirm(page, outcome):
    page.get_by_role("button", name="Add to the study").click()
    expect(page.get_by_text(outcome)).to_be_visible()
    settle(page)


def test_gold_and_predictions_are_previewed_and_added_and_a_broken_file_is_not(app, page):
    page.goto(app.url)
    settle(page)
    page.get_by_role("tab", name="Upload files").click()
    settle(page)
    upload(page, "gold.conll", GOLD)
    expect(page.get_by_text("2 names in 1 document: PER 1, LOC 1")).to_be_visible()
    assert Workspace.default().names() == []
    confirm(page, "Added 1 document and 1 layer")
    expect(page.get_by_text("gold marks 2 names in 1 document.")).to_be_visible()

    upload(page, "run7.conll", GOLD.replace("B-LOC", "O"))
    expect(page.get_by_text("match 1 document in this study")).to_be_visible()
    page.get_by_label("Name of the layer run7").fill("my tagger")
    confirm(page, "Added 1 layer")

    upload(page, "cut.json", '{"text_id": "a",\n"data": {')
    expect(page.get_by_text("cut.json: It is not valid JSON")).to_be_visible()
    with Workspace.default().open("gold") as study:
        assert {n: study.size(n).mentions for n in study.layers()} == {"gold": 2, "my tagger": 1}
        assert study.settings.gold == "gold"


def test_a_guess_is_overruled_no_is_no_and_metadata_is_replaced_on_request(app, page):
    page.goto(app.url)
    settle(page)
    page.get_by_role("tab", name="Upload files").click()
    settle(page)
    upload(page, "t.csv", "id,author,entity\na,Kees,Anna te Delft\n")
    expect(page.get_by_text("A table of names needs")).to_be_visible()
    choose(page, "Each row holds", "A text")
    confirm(page, "Added 1 document")

    upload(page, "about.csv", "id,author\na,Kees Bos\n")
    page.get_by_text("Where the metadata differs").click()
    confirm(page, "Added metadata for 1 document")

    upload(page, "gold.conll", GOLD)
    choose(page, "Is one of these known to be right", "No")
    confirm(page, "Added 1 layer")
    with Workspace.default().open("t") as study:
        assert study.document("a").metadata == {"author": "Kees Bos"}
        assert (list(study.layers()), Choices.saved(study).gold) == (["gold"], None)
