import pytest
from playwright.sync_api import expect

from tests.support.app import choose_view, settle, visit
from tests.support.studies import fill

ODD = "*1820 $5 en $6 <sic> :smile:"
WORSE = "Which is worse for you"


def test_uploaded_gold_gives_a_score_on_the_page(app, page, tmp_path):
    tags = {"gold": ["B-PER", "O", "B-PER"], "tagger": ["B-PER", "O", "O"]}
    for name, column in tags.items():
        rows = zip(["Anna", "en", "Piet"], column, strict=True)
        (tmp_path / f"{name}.conll").write_text("".join(f"{w}\t{t}\n" for w, t in rows))
    page.goto(app.url)
    page.get_by_role("tab", name="Upload files").click()
    settle(page)
    upload = page.get_by_test_id("stFileUploaderDropzoneInput")
    upload.set_input_files(sorted(tmp_path.glob("*.conll")))
    expect(page.get_by_text("2 layers")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Add to the study").click()
    expect(page.get_by_text("Added 1 document")).to_be_visible()
    visit(page, "Compare")
    page.get_by_role("button", name="tagger, exact, F1: 66.7").click()
    scores = page.locator(".st-key-scores")
    expect(scores.get_by_label("tagger, PER, recall")).to_have_text("R 50.0")
    expect(scores.get_by_label("tagger, micro, F1")).to_have_text("66.7")


@pytest.fixture
def odd(study):
    text = "*1820\n\n$5 en $6 <sic> {} te {}"
    study.settings.update(title=ODD, labels=["PER", ODD])
    return fill(
        study,
        {
            "gold": {ODD: text.format("[Anna|PER]", f"[Delft|{ODD}]"), "calm": "[Els|PER]"},
            ODD: {ODD: text.format("[Anna|PER]", "Delft"), "calm": "[Els|PER]"},
            "other": {ODD: text.format("Anna", f"[Delft|{ODD}]"), "calm": "[Els|PER]"},
        },
    )


def test_a_view_outlasts_a_reload_and_text_stays_text(odd, app, page):
    page.goto(f"{app.url}/compare")  # Straight to a page, on a server that has just started.
    settle(page)
    expect(page.locator(".st-key-menu")).to_contain_text("1. Prepare")
    expect(page.locator(".st-key-modes").get_by_title(ODD)).to_have_text("*1820 $5 en")
    expect(page.locator(".st-key-heatmap .bartext", has_text="$5 en $6 <sic>")).to_be_visible()
    assert ODD in page.get_by_test_id("stSidebar").inner_text().replace("\u2060", "")

    page.get_by_role("combobox", name=WORSE).click()
    page.get_by_role("option", name="Only missed names matter").click()
    expect(page.get_by_text("By recall,")).to_be_visible()
    page.reload()
    expect(page.get_by_text("By recall,")).to_be_visible()

    settle(page)
    page.locator(".st-key-heatmap .textpoint").first.click(force=True)
    flow = page.locator(".flow")
    expect(flow).to_contain_text("*1820 $5 en $6 <sic> Anna")
    expect(flow.locator(".name")).to_have_text(["Anna", "Delft"])
    choose_view(page, "One layer")
    viewer = page.locator(".st-key-one-layer")
    expect(viewer).to_contain_text("$5 en $6 <sic>")
    expect(viewer.locator("mark").last).to_contain_text(ODD)
    page.get_by_role("button", name="Next").first.click()
    expect(viewer).to_contain_text("Els")


def test_back_returns_in_one_press_to_the_same_rows_and_the_same_list(study, app, page):
    text = " ".join(f"In {1700 + n} schreef [Anna|PER] uit {{0}}." for n in range(30))
    layers = {"gold": "[Delft|LOC]", "one": "[Delft|LOC]", "two": "Delft"}
    fill(study, {name: {"a": text.format(place)} for name, place in layers.items()})
    page.goto(f"{app.url}/compare")
    settle(page)
    page.get_by_role("button", name="Page 2").click()
    title = page.locator(".st-key-heatmap .bartext", has_text="In 1715")
    expect(title).to_be_visible()
    settle(page)
    title.click(force=True)
    expect(page.get_by_role("heading", name="Read", exact=True)).to_be_visible()
    settle(page)
    start = study.document("a").text.index("In 1715")
    assert f"at={start}&to={start + len('In 1715 schreef Anna uit Delft.')}" in page.url
    page.go_back()
    expect(title).to_be_visible()
    settle(page)

    page.get_by_role("button", name="two, micro, recall").click()
    expect(page.get_by_text("1 to 20 of 30")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text("21 to 30 of 30")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Read Delft").first.click()
    expect(page.get_by_role("heading", name="Read", exact=True)).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.get_by_text("21 to 30 of 30")).to_be_visible()
    expect(page.get_by_text("30 missed names of two")).to_be_visible()
