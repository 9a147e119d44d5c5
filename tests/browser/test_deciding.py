import json

from openpyxl import load_workbook
from playwright.sync_api import expect

from tagwise.corpus.model import Document, Mention
from tagwise.judgements.answers import saved_answers
from tagwise.store.workspace import Workspace
from tests.decide.letters import PEOPLE, PLACES, SLOPPINESS, add_letters, letter, tagged
from tests.support.app import settle, visit

EDGES = """([node, word]) => {
  const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.data.includes(word));
  const range = document.createRange(), start = texts.currentNode.data.indexOf(word);
  range.setStart(texts.currentNode, start);
  range.setEnd(texts.currentNode, start + word.length);
  const box = range.getBoundingClientRect();
  return [box.left + 1, box.right - 1, (box.top + box.bottom) / 2];
}"""


def corpus_without_gold():
    for number in range(20):
        document, names, decoys = letter(f"letter {number}")
        layers = {
            name: [m._asdict() for m in tagged(names, decoys, sloppiness, f"{name}{number}")]
            for name, sloppiness in SLOPPINESS.items()
        }
        yield json.dumps({"id": document.id, "text": document.text, "layers": layers}) + "\n"


def key_for(page, name):
    """An unmarked word that is part of a name takes several keys, so it is passed over."""
    if page.get_by_role("button", name="Right").count():
        return "y" if name in PEOPLE + PLACES else "n"
    return "u" if any(name in own.split() for own in PEOPLE + PLACES) else "n"


def press(page, key, answers):
    page.keyboard.press(key)
    expect(page.get_by_text(f"{answers} answer{'s' * (answers != 1)} saved")).to_be_visible()
    page.locator('[data-test-script-state="notRunning"]').wait_for()


def test_from_an_upload_through_answers_to_a_verdict_and_a_report(app, page, tmp_path):
    (tmp_path / "letters.jsonl").write_text("".join(corpus_without_gold()))
    page.goto(app.url)
    page.get_by_role("tab", name="Upload files").click()
    settle(page)
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(tmp_path / "letters.jsonl")
    page.get_by_role("button", name="Add to").click()
    expect(page.get_by_text("Study:")).to_be_visible()
    with Workspace.default().open(Workspace.default().names()[0]) as study:
        study.settings.seed = 1
        visit(page, "Goal")
        page.get_by_text("An annotated edition").click()
        expect(page.get_by_text("exact matching")).to_be_visible()
        visit(page, "Spot check")
        question = page.locator("p.spot-check")
        expect(question).to_be_visible()
        assert not any(name in page.get_by_test_id("stMain").inner_text() for name in SLOPPINESS)
        for number in range(1, 27):
            name = question.locator("mark").text_content()
            press(page, key_for(page, name), number)
            if number == 5:
                asked = question.inner_html()
                press(page, "u", 6)
                press(page, "z", 5)
                page.reload()
                expect(page.get_by_text("5 answers saved")).to_be_visible()
                settle(page)
                assert question.inner_html() == asked
        assert len(saved_answers(study)) == 26

    visit(page, "Verdict")
    expect(page.locator(".st-key-verdict h3")).to_contain_text("careful")
    expect(page.get_by_text("For an annotated edition")).to_contain_text("answers, on a sample of")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    visit(page, "Network")
    page.locator(".st-key-downloads button").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Gephi").first.click()
    assert b'label="Jan de Witt"' in download.value.path().read_bytes()

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", name="careful")).to_be_visible()
    expect(page.get_by_text("we judged 18 of the")).to_contain_text("unmarked words drawn")


def test_a_held_key_answers_once_a_colleague_adds_more_and_starting_over_asks_first(
    study, app, page, tmp_path
):
    add_letters(study, range(20))
    page.goto(f"{app.url}/spot_check")
    page.locator("p.spot-check").wait_for()
    settle(page)
    for _ in range(3):
        page.keyboard.down("y")
        expect(page.get_by_text("1 answer saved")).to_be_visible()
        settle(page)
    page.keyboard.up("y")
    press(page, "n", 2)

    page.get_by_text("Let a colleague answer").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the questions").click()
    download.value.save_as(sheet := tmp_path / "questions.xlsx")
    book = load_workbook(sheet)
    book.active["G2"] = book.active["G3"] = "right"
    book.save(sheet)
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(sheet)
    expect(page.get_by_text("Saved 2 answers. Passed over 98 rows")).to_be_visible()

    for choice, left in [("Keep them", 4), ("Delete the answers", 0)]:
        settle(page)
        page.get_by_role("button", name="Start over").click()
        expect(page.get_by_role("dialog")).to_contain_text("deletes all 4 answers")
        page.get_by_role("button", name=choice).click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        assert len(saved_answers(study)) == left


def test_a_passage_is_marked_by_mouse_and_by_keyboard_after_an_emoji(study, app, page):
    text = "  👩‍🎓 𝔄 <b>Anna</b> ging\r\nnaar 😀 Den Haag."
    study.add_documents([Document("d", text)])
    page.goto(f"{app.url}/make_gold")
    passage, marks = page.locator(".passage"), page.locator(".passage mark")
    expect(passage).to_contain_text("<b>Anna</b>")
    settle(page)

    left, right, y = page.evaluate(EDGES, [passage.element_handle(), "Anna"])
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y, steps=4)
    page.mouse.up()
    page.keyboard.press("p")
    expect(marks).to_have_text(["Anna"])
    while not study.judgements.count("draft"):
        page.wait_for_timeout(50)
    page.reload()
    expect(marks).to_have_text(["Anna"])
    settle(page)

    marks.click()
    for key in [*["ArrowRight"] * 8, "Shift+ArrowRight", "l"]:
        page.keyboard.press(key)
    expect(marks).to_have_text(["Anna", "Den Haag"])
    page.keyboard.press("Enter")
    expect(page.get_by_text("Every passage is done")).to_be_visible()
    gold = study.annotations("my gold", ["d"])["d"]
    assert gold.mentions == (Mention(11, 15, "PER"), Mention(33, 41, "LOC"))
    assert [m.name(text) for m in gold.mentions] == ["Anna", "Den Haag"]
    assert gold.regions == ((2, len(text)),)
