"""A shared server that stops and starts again under open tabs."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tagwise.hosting.settings import HostSettings
from tagwise.hosting.visitors import Visitors
from tagwise.importing.example import open_example
from tagwise.judgements.answers import saved_answers
from tagwise.store.workspace import Workspace
from tests.support.app import free_port, menu_entry, running_app, settle, visit


def place(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def address_of(page, title):
    return menu_entry(page, title).evaluate("label => label.closest('a').href")


def test_the_workspace_its_buttons_and_its_components_outlast_a_restart(home, page):
    with open_example(Workspace.default()) as example:
        serve = "serve", "--study", example.title, "--address", "127.0.0.1"
    port = free_port()
    with running_app(home, *serve, port=port) as app:
        page.goto(f"{app.url}/spot_check")
        page.get_by_role("button", name="Right").first.click()
        expect(page.get_by_text("1 answer saved")).to_be_visible()
        mine = place(page)
        assert "/corpus?" in address_of(page, "Corpus")
        other = page.context.new_page()  # As the middle mouse button does it.
        other.goto(address_of(page, "Read"))
        expect(other.locator("h1")).to_have_text("Read")
        settle(other)
    notice = "getComputedStyle(document.querySelector('.stApp'), '::after').content"
    page.wait_for_function(f"{notice}.includes('Nothing that you do now is saved')")

    with running_app(home, *serve, port=port):
        for tab in (page, other):
            tab.wait_for_function(f"{notice} == 'none'")
            settle(tab)
        page.get_by_role("button", name="Wrong").click()
        expect(page.get_by_text("2 answers saved")).to_be_visible()
        other.locator("#root [data-value]").first.click()  # A component of our own.
        other.wait_for_url(lambda url: "at=" in url)
        visit(other, "Corpus")
        for tab in (page, other):
            assert place(tab).items() >= mine.items()
    workspace = Visitors(home / "visitors", HostSettings()).visit(mine["workspace"])
    with workspace.open(mine["study"]) as study:
        assert [answer.judgement for answer in saved_answers(study).values()] == ["right", "wrong"]
