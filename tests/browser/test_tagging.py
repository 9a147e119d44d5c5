"""The main job, with two real models from the Hugging Face Hub."""

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.app import choose, settle, visit

TEXT = (
    "Mary Anning was born in Lyme Regis, on the coast of Dorset.\n\n"
    "   She sold fossils to the British Museum, and wrote to William Buckland at Oxford."
)


def test_a_pasted_text_is_tagged_by_two_real_models_and_read(app, page):
    page.goto(app.url)
    page.get_by_label("Your text", exact=True).fill(TEXT)
    page.get_by_role("button", name="Add this text").click()
    expect(page.get_by_text("with 1 document")).to_be_visible()

    visit(page, "Taggers")
    for tagger in ("Flair", "Stanza"):
        page.get_by_test_id("stCheckbox").get_by_text(tagger, exact=True).click()
        settle(page)
    page.get_by_text("More options: other models").click()
    for name in ("dslim/bert-base-NER", "dslim/distilbert-NER"):
        choose(page, "XLM-R models", name)
        page.keyboard.press("Escape")
    settle(page)
    page.get_by_label("Davlan/xlm-roberta-base-ner-hrl", exact=True).press("Backspace")
    run = page.get_by_role("button", name="Run 2 taggers")
    expect(run).to_be_visible()
    settle(page)
    run.click()
    expect(page.get_by_text("You can leave this page")).to_be_visible()
    page.reload()
    expect(page.get_by_text("names in 1 text")).to_have_count(2, timeout=300_000)

    visit(page, "Compare")
    page.locator(".st-key-heatmap .textpoint").first.click(force=True)
    expect(page.get_by_role("heading", name="Read", exact=True)).to_be_visible()
    names = page.locator(".flow .name")
    expect(names.first).to_have_text("Mary Anning")
    assert {"British Museum", "William Buckland"} <= set(names.all_inner_texts())


@pytest.mark.skipif(not hasattr(psutil.Process, "memory_maps"), reason="needs Linux or Windows")
def test_the_first_page_shows_without_torch(app, page):
    page.goto(app.url)
    expect(page.get_by_role("button", name="Open the example")).to_be_visible()
    settle(page)
    loaded = [part.path for part in psutil.Process(app.process.pid).memory_maps()]
    assert any("numpy" in path for path in loaded)
    assert not any("torch" in path for path in loaded)
