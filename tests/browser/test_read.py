from playwright.sync_api import expect

from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.derived.passage_gold import finished_passages, passage_log
from tagwise.jobs import Job, status
from tests.browser.test_accessibility import faults_in
from tests.browser.test_deciding import EDGES
from tests.support.app import settle, visit
from tests.support.studies import fill

RAIN = "Het regende die dag.\n" * 80


def drag(page, within, letters):
    left, right, y = page.evaluate(EDGES, [within.element_handle(), letters])
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y, steps=4)
    page.mouse.up()


def twice(page, name):
    box = page.get_by_role("button", name=name).bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 20, box["y"] + 10)
        page.wait_for_timeout(400)
    settle(page)


def test_names_arrive_in_a_passage_that_stays_in_view_and_are_corrected_by_keyboard(
    study, app, page
):
    text = f"{RAIN}Jan Kops ging naar Delft.\n{RAIN}"
    study.add_documents([Document("other", "Delft"), Document("a", text)])
    study.save_layer(Layer("one", "tagger"))
    ticket, at = status.open_job(study, Job("one", "running", total=1)), len(RAIN)
    page.goto(f"{app.url}/read?document=a&at={at}&to={at + 25}")
    expect(page.locator(".flow mark")).to_have_text("Jan Kops ging naar Delft.")
    expect(page.locator(".flow mark")).to_be_in_viewport()
    expect(page.get_by_text("Names appear here as soon as")).to_be_visible()

    found = Mention(at, at + 8, "PER"), Mention(at + 19, at + 24, "PER")
    study.put("one", {"a": Annotation(found), "other": Annotation()})
    fill(study, {"two": {"a": f"{RAIN}[Jan|PER] Kops ging naar [Delft|PER].\n{RAIN}"}})
    status.update(study, "one", ticket, state="done", done=1)
    expect(page.locator(".flow .name")).to_have_text(["Delft"])
    expect(page.locator(".flow .name")).to_be_in_viewport()
    whole, first = (bar.bounding_box() for bar in page.locator(".rivals .extent").all())
    assert whole["x"] == first["x"] and whole["width"] > first["width"] + 20

    settle(page)
    page.get_by_role("region", name="The text").focus()
    for key in [*["ArrowRight"] * 4, "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_text("“Delft” as People (PER): one and two (2 of 2).")).to_be_visible()
    page.get_by_role("button", name="Correct this name").press("Enter")
    expect(page.get_by_text("Selected “Delft”, now PER.")).to_be_visible()
    for key in ("l", "ArrowUp", "ArrowUp", "Delete"):
        page.keyboard.press(key)
    expect(page.get_by_text("Removed “Jan Kops”.")).to_be_visible()
    settle(page)
    assert faults_in(page, "the editor") == []
    twice(page, "Undo")
    expect(page.locator(".passage mark")).to_have_text(["Jan Kops", "Delft"])
    assert study.annotations("corrected names", ["a"])["a"].mentions[1].label == "LOC"

    for _ in range(2):  # A click on the selected name leaves it selected.
        page.locator(".passage mark").last.click()
        page.wait_for_timeout(100)
        assert page.evaluate("getSelection().toString()") == "Delft"

    study.add_documents(Document(f"more {n}", "Anna in Surinam.") for n in range(9))
    study.remove_documents(["a", "other"])
    for layer in ("one", "two", "corrected names"):
        study.remove_layer(layer)
    visit(page, "Mark passages")
    passage, marks = page.locator(".passage"), page.locator(".passage mark")
    twice(page, "Passage finished")
    assert len(finished_passages(study)) == 1
    twice(page, "Skip")
    assert len(passage_log(study)) == 2

    drag(page, passage, "rina")
    page.keyboard.press("l")
    page.keyboard.down("Alt")
    drag(page, passage, "nn")
    page.keyboard.up("Alt")
    page.keyboard.press("p")
    expect(marks).to_have_text(["nn", "Surinam"])
    twice(page, "Reopen the last passage")
    expect(marks).to_have_count(0)
    assert len(passage_log(study)) == 1
    page.get_by_role("button", name="Passage finished").click()
    expect(marks).to_have_text(["nn", "Surinam"])
