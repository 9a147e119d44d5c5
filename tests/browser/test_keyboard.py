"""The whole path without a mouse, with real models."""

from playwright.sync_api import expect

from tests.support.app import menu_entry, settle
from tests.support.real_models import require_distilbert, require_spacy_english

TEXT = "Mary Anning was born in Lyme Regis. She wrote to William Buckland at Oxford."
MOST_TABS = 80


def tab_to(page, target):
    """Presses Tab until the focus is on the target, or on the control that holds it."""
    target.wait_for(state="attached")
    reached = """(node) => {
      const at = document.activeElement, control = node.closest("label") ?? at;
      return at.matches("a, button, input, textarea") && [node, at].every(n => control.contains(n));
    }"""
    for _ in range(MOST_TABS):
        if target.evaluate(reached):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def activate(page, target, key="Enter"):
    tab_to(page, target)
    page.keyboard.press(key)
    settle(page)


def test_from_the_empty_app_to_the_verdict_by_keyboard(app, page):
    require_spacy_english()
    require_distilbert()
    page.goto(app.url)
    settle(page)
    tab_to(page, page.get_by_label("Your text", exact=True))
    page.keyboard.insert_text(TEXT)
    activate(page, page.get_by_role("button", name="Find the names"))
    expect(page.get_by_text("and both agree on")).to_be_visible(timeout=300_000)

    activate(page, menu_entry(page, "Check"))
    activate(page, page.get_by_text("A network of people and places"), "Space")
    expect(page.get_by_text("They are the network's nodes")).to_be_visible()
    tab_to(page, page.get_by_label("A label of your own"))
    page.keyboard.type("SHIP\n")
    settle(page)

    activate(page, page.get_by_role("link", name="judge a sample of names"))
    expect(page.get_by_role("button", name="of the kind SHIP")).to_be_visible()
    answers = 0
    while page.locator("p.spot-check").count():
        page.keyboard.press("y" if page.get_by_role("button", name="Right").count() else "n")
        answers += 1
        expect(page.get_by_text(f"{answers} answer{'s' * (answers > 1)} saved")).to_be_visible()
        settle(page)

    activate(page, page.get_by_role("link", name="read the verdict"))
    verdict = page.locator(".st-key-verdict")
    expect(verdict).to_contain_text("For a network of people and places")
    expect(verdict).to_contain_text(f"This rests on {answers} answers")
    expect(verdict).to_contain_text("one page of text or less")
    with page.expect_download() as download:
        activate(page, page.get_by_role("button", name="Download the report"))
    assert b"one page of text or less" in download.value.path().read_bytes()
