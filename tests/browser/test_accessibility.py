from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tagwise.importing.example import open_example
from tagwise.store.workspace import Workspace
from tagwise.ui.menu import PAGES, PARTS
from tests.support.app import choose_view, menu_entry, settle, visit

COVERED = """() => [...document.querySelectorAll("[data-testid=stMain] :is(button, a)")]
  .filter(control => {
    const box = control.getBoundingClientRect();
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return box.width && top?.closest("[data-testid=stHeader]");
  }).map(control => control.innerText)"""
"""The controls that a mouse cannot reach, since Streamlit's unseen header lies over them."""
OURS = {"include": [["[data-testid=stMain]"], ["[data-testid=stSidebarContent]"]]}


def faults_in(page, where):
    """What axe calls serious, in both themes. Only contrast differs between them."""
    faults = page.evaluate(COVERED)
    for theme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=theme)
        page.wait_for_function(
            "theme => getComputedStyle(document.querySelector('.stApp')).colorScheme == theme",
            arg=theme,
        )
        page.wait_for_timeout(250)
        found = Axe().run(page, context=OURS, options={"resultTypes": ["violations"], **rules})
        faults += [
            (where, theme, fault["id"], node["html"][:200])
            for fault in found.response["violations"]
            for node in fault["nodes"]
            if fault["impact"] in ("serious", "critical")
        ]
    return faults


def test_axe_finds_nothing_serious_on_any_page_and_no_control_is_covered(app, page):
    open_example(Workspace.default()).close()
    page.goto(f"{app.url}/compare?mode=partial")
    settle(page)
    faults = faults_in(page, "Compare, by label")
    page.get_by_test_id("stMain").get_by_role("button", name="Help").first.focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text("Gold: the names that you count as right")
    for name, (title, _) in [*PAGES.items(), ("manual", ("Manual", ""))]:
        visit(page, title)
        for part in PARTS.get(name, {}).values() or [title]:
            if len(PARTS.get(name, ())) > 1:
                menu_entry(page, part).last.click()
                settle(page)
            faults += faults_in(page, part)
        for view in ("Side by side", "In columns", "One layer") if title == "Read" else ():
            choose_view(page, view)
            settle(page)
            faults += faults_in(page, view)
    assert faults == []
