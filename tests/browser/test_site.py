import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tagwise.names.authority import save_facts
from tagwise.query.search import Search
from tests.support.app import settle
from tests.support.sites import Site
from tests.support.studies import fill

TEXTS = {
    "one": "[Moffat|PER] left [<b>Kuruman|LOC] for the Straße.\n\n"
    "The constructor of Lake Nga-\nmi.",
    "two": "[Moffat|PER] met [Sechele|PER] at [<b>Kuruman|LOC], not at lake NGAMI or a lake. Café.",
    "three": "ذهب [أحمد|PER] إلى [القاهرة|LOC]. 我去北京。",
}


def described(study):
    fill(study, {"a": TEXTS}).set_metadata(
        {id_: {"date": str(1840 + n)} for n, id_ in enumerate(TEXTS)}
    )
    study.set_languages({"three": "ar"})
    save_facts(study, ("LOC", "<b>Kuruman"), ["Q1"], (-27.45, 23.43))
    return study


def unzipped(site, folder):
    for name, data in site.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder.as_uri()


def test_from_export_to_a_person_a_letter_a_place_and_a_hit_offline(study, app, page, tmp_path):
    described(study).settings.export_what = "site"
    page.goto(f"{app.url}/export")
    settle(page)
    page.get_by_role("textbox", name="Title").fill("Mission letters")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("dialog")).to_contain_text("The full text of 3 documents")
    page.get_by_role("button", name="Make the site").click()
    expect(page.get_by_role("dialog")).to_contain_text("5 names with 7 mentions")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "site")

    page.context.set_offline(True)
    page.goto((tmp_path / "site/index.html").as_uri())
    problems = []
    page.on("pageerror", problems.append)
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
    expect(page.locator("h1")).to_have_text("Mission letters")
    page.get_by_role("link", name="Sechele").click()
    page.locator(".passages li a").click()
    expect(page.locator(":target")).to_have_text("Sechele")
    page.get_by_role("link", name="Map").click()
    page.get_by_role("button", name="<b>Kuruman: 2 mentions").click()
    expect(page.locator("mark")).to_have_text(["<b>Kuruman"] * 2)
    page.get_by_role("link", name="Network").click()
    page.locator(".network canvas").first.wait_for()
    x, y = page.evaluate("""() => {
      const box = document.querySelector(".network");
      const at = box._cyreg.cy.nodes()[0].renderedPosition();
      return [box.getBoundingClientRect().x + at.x, box.getBoundingClientRect().y + at.y]; }""")
    page.mouse.click(x, y)
    expect(page.get_by_role("heading", name="Passages")).to_be_visible()
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("kuruman")
    page.keyboard.press("Enter")
    expect(page.locator("#results li").first).to_contain_text("<b>Kuruman Places, 2 mentions")
    page.locator(".passages li a").first.click()
    expect(page.locator(".text mark")).to_have_text("Kuruman")
    assert not problems


def test_the_search_counts_as_the_apps_does(study, page, tmp_path, monkeypatch):
    monkeypatch.setattr("tagwise.export.site.search_index._NUMBERS_A_FILE", 10)
    monkeypatch.setattr("tagwise.export.site.search_index._TEXT_A_FILE", 100)
    root = unzipped(Site.of(described(study)), tmp_path)
    for typed in ("lake ngami", "LAKE", "strasse", "cafe", "constructor", "Kuru*", "أَحمد", "北京"):
        page.goto(f"{root}/search.html?q={typed}")
        total = Search(study, typed).total
        expect(page.get_by_role("heading", name="In the texts")).to_contain_text(f": {total} hit")
        expect(page.locator("mark")).to_have_count(total)
    page.goto(f"{root}/search.html?q=<img src=x>(")
    expect(page.get_by_text("Nothing was found")).to_be_visible()


def test_axe_a_phone_and_no_javascript(study, browser, page, tmp_path):
    site = Site.of(described(study))
    root, faults = unzipped(site, tmp_path), []
    pages = [name for name in site.pages() if "/" not in name and name != "search.html"]
    pages += ["search.html?q=moffat", site.pages("index/")[0], site.pages("ties/")[0]]
    pages += [site.headed("three"), site.headed("two"), site.headed("<b>Kuruman")]
    for name in pages:
        page.goto(f"{root}/{name}")
        for theme, width in (("light", 1366), ("dark", 340)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size({"width": width, "height": 700})
            violations = Axe().run(page).response["violations"]
            faults += [
                (name, x["id"]) for x in violations if x["impact"] in ("serious", "critical")
            ]
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, name
    assert faults == []
    with browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(f"{root}/index.html")
        plain.get_by_role("link", name="People").click()
        plain.get_by_role("link", name="أحمد").click()
        plain.locator(".passages li a").click()
        expect(plain.locator(".text p")).to_have_attribute("dir", "rtl")


@pytest.mark.parametrize("start", ["", "A paragraph.\r\n\r\n"])
def test_a_hit_far_down_and_over_a_lines_end_is_marked_and_in_view(study, page, tmp_path, start):
    fill(study, {"a": {"d": start + "𝔄 line\r\n" * 200 + "at Lake [Nga-\r\nmi|LOC] today"}})
    page.goto(f"{unzipped(Site.of(study), tmp_path)}/search.html?q=lake ngami")
    page.locator(".passages li a").click()
    page.wait_for_url("**/documents/*")
    expect(page.locator("mark")).to_have_text(
        ["Lake", "Nga- mi"] if start else ["Lake", "Nga-", "mi"]
    )
    expect(page.locator("mark").first).to_be_in_viewport()
