import networkx as nx
from playwright.sync_api import expect

from ner_runners.base import Settings
from tagwise.corpus.model import Layer
from tagwise.jobs import start, wait
from tests.decide.letters import add_letters
from tests.jobs.conftest import probe, quiet_queue  # noqa: F401
from tests.support.app import choose, running_app, settle, visit
from tests.support.studies import copy_layer, fill


def test_from_a_sample_through_tag_the_rest_to_the_winners_network(study, probe, home, page):  # noqa: F811
    add_letters(study, range(5), {"rival": 1.0})
    add_letters(study, range(5, 12), {})
    winner = start(study, Settings("probe", "probe-a"), only=study.ids()[:5])
    wait(study)
    copy_layer(study, winner, Layer("gold", "human"))
    with running_app(home) as app:
        page.goto(f"{app.url}/network")
        expect(page.get_by_text("in the 5 of 12 documents that it covers")).to_be_visible()
        visit(page, "Verdict")
        page.get_by_role("button", name="Tag the rest").click()
        settle(page)
        visit(page, "Network")
        said = page.get_by_text("in all 12 documents.")
        expect(said).to_contain_text(f"{winner} gives")
        settle(page)
        page.locator(".st-key-downloads button").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Gephi").click()
        graph = nx.read_gexf(download.value.path(), relabel=True)
        expect(said).to_contain_text(f"gives {len(graph)} names with {len(graph.edges)} ties")
        assert graph.nodes["Gisteren"]["documents"] == 12
        expect(page.get_by_role("button", name="Gisteren (PER): 48 mentions")).to_be_visible()
        page.keyboard.press("Escape")
        visit(page, "Two networks")
        expect(page.get_by_text("the 5 of 12 documents that both cover").first).to_be_visible()


def test_a_name_is_merged_located_and_followed_to_its_sentences(study, app, page):
    text = (
        "[Charles Darwin|PER] left [<b>Down|LOC]. Later [C. Darwin|PER] missed [<b>Down|LOC]. "
        "So did [Darwin|PER]."
    )
    fill(study, {"tagger": {"letter": text}})
    dialog, outside = page.get_by_role("dialog"), []
    page.on(
        "request", lambda r: r.url.startswith((app.url, "data:", "blob:")) or outside.append(r.url)
    )
    page.goto(f"{app.url}/merging")
    settle(page)
    page.locator(".st-key-group label").last.click()
    page.keyboard.press("m")
    expect(page.get_by_text("No group is left")).to_be_visible()
    visit(page, "Index")
    expect(page.get_by_text("also C. Darwin")).to_be_visible()
    page.get_by_role("button", name="Charles Darwin").click()
    expect(page.locator("li mark")).to_have_text(["Charles Darwin", "C. Darwin"])
    settle(page)
    page.get_by_role("button", name="This is another").last.click()
    choose(page, "They belong to", "Darwin")
    dialog.get_by_role("button", name="Move 1 mention").click()
    expect(page.locator("li mark")).to_have_count(1)
    choose(page, "Merge another name", "Darwin")
    expect(page.locator("li mark")).to_have_count(3)
    page.locator("li").get_by_role("button", name="letter").first.click()
    expect(page.get_by_role("heading", name="Read", exact=True)).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Merged Darwin into Charles Darwin")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Click one to open it")).to_be_visible()

    visit(page, "Map")
    table = {"name": "i.csv", "mimeType": "text/csv", "buffer": b"name;lat;lon\n<b>Down;51,33;0,05"}
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(table)
    page.get_by_role("button", name="Take these over").click()
    expect(page.locator(".place-name")).to_have_text("<b>Down")
    settle(page)
    page.get_by_role("button", name="<b>Down: 2 mentions").click()
    expect(page.locator("li mark")).to_have_text(["<b>Down"] * 2)
    assert not outside

    visit(page, "Network")
    page.locator(".name[tabindex='0']").first.focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("stand together in 2 sentences")
    expect(dialog.locator("li").last).to_contain_text("Later C. Darwin missed <b>Down.")
    dialog.get_by_role("button", name="letter").last.click()
    expect(page.get_by_role("heading", name="Read", exact=True)).to_be_visible()
