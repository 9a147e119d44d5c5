from playwright.sync_api import expect

from tagwise import jobs
from tagwise.corpus.model import Annotation
from tagwise.query.choices import Choices
from tests.browser.test_deciding import key_for, press
from tests.decide.letters import PLACES, add_letters, answer
from tests.support.app import settle, visit

SHIPS = PLACES[:2]


def test_a_label_a_list_and_answers_lead_to_a_verdict_for_the_combination(study, app, page):
    truth = add_letters(study, range(40), {"first": 0.6, "second": 0.62, "third": 0.64})
    texts = {document.id: document.text for document in study.documents()}
    for id_, names in truth.items():
        ships = [m for m in names if m.name(texts[id_]) in SHIPS]
        truth[id_] = [m._replace(label="SHIP") if m in ships else m for m in names]
        for layer in study.layers():
            found = study.annotations(layer, [id_])[id_].mentions
            kept = (m for m in found if all(m.start != ship.start for ship in ships))
            study.put(layer, {id_: Annotation(tuple(kept))})

    page.goto(f"{app.url}/goal")
    settle(page)
    page.get_by_role("textbox", name="A label of your own").fill("SHIP")
    page.get_by_role("button", name="Add label").click()
    visit(page, "Corpus")
    page.get_by_role("tab", name="Upload files").click()
    settle(page)
    lines = "\n".join([*SHIPS, "Halve Maen"]).encode()
    file = {"name": "ships.txt", "mimeType": "text/plain", "buffer": lines}
    page.get_by_test_id("stFileUploaderDropzoneInput").first.set_input_files(file)
    expect(page.get_by_text("Found a list of 3 names (SHIP)")).to_be_visible()
    page.get_by_role("button", name="Add to the study").click()
    expect(page.get_by_text("Added a list of 3 names")).to_be_visible()
    jobs.wait(study)
    assert "SHIP" in Choices.saved(study).labels
    assert study.size("ships (list)").documents == len(texts)

    visit(page, "Spot check")
    for number in range(1, 4):
        name = page.locator("p.spot-check mark").text_content()
        press(page, key_for(page, name), number)
    answer(study, truth, 97)
    visit(page, "Verdict")
    expect(page.get_by_role("heading", name="What you can do")).to_be_visible()
    page.get_by_role("button", name="Learn a combination").click()
    expect(page.get_by_role("heading", name="Use Combination")).to_be_visible()
    expect(page.get_by_text("answers it learned to keep").first).to_be_visible()
    found = study.annotations("Combination", list(texts))
    assert {m.name(texts[i]) for i in texts for m in found[i].mentions if m.label == "SHIP"} == {
        *SHIPS
    }
