import pytest
from playwright.sync_api import expect

from tests.decide.letters import add_letters
from tests.support.app import running_app, visit


@pytest.mark.parametrize("shared", [False, True], ids=["laptop", "server"])
def test_a_phone_answers_the_hosts_spot_check(study, home, browser, page, shared):
    add_letters(study, range(30))
    arguments = ["serve", "--address", "127.0.0.1", "--study", study.path] if shared else []
    with running_app(home, *arguments, env={"TAGWISE_ROOM_ADDRESS": "127.0.0.1"}) as app:
        page.goto(app.url)
        visit(page, "Judge together")
        page.get_by_role("button", name="Open the spot check to a room").click()
        link = page.locator("code", has_text="/room/").inner_text()
        assert "workspace" not in link
        phone = browser.new_context(viewport={"width": 360, "height": 640}).new_page()
        phone.goto(link)
        phone.get_by_label("Your name").fill("Anna")
        phone.keyboard.press("Enter")
        for number in range(1, 23):
            phone.locator("button[value=wrong]").click()
            expect(phone.get_by_role("status")).to_contain_text(f"Anna: {number} saved")
        phone.locator("button[value=unsure]").click(trial=True)
        phone.locator("button[value=unsure]").dblclick(delay=120)
        expect(phone.get_by_role("status")).to_contain_text("Anna: 23 saved")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.get_by_text("23 answers saved")).to_be_visible()
        expect(page.locator(".js-plotly-plot")).to_be_visible()
        expect(page.get_by_role("heading", name="The judges")).to_be_visible()
        page.get_by_role("button", name="Close the room").click()
        page.get_by_role("button", name="Open the spot check to a room").wait_for()
        phone.reload()
        expect(phone.get_by_role("alert")).to_contain_text("This room is closed")
        phone.context.close()
