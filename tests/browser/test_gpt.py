"""The fields of a language-model service, where a page run can undo what is being typed."""

from playwright.sync_api import expect

from tagwise.corpus.model import Document
from tests.support.app import settle
from tests.support.openai_server import error, openai_server
from tests.support.studies import save_settings

REFUSAL = "Your organisation must be verified before it can use this model."


def test_a_key_typed_right_after_the_address_is_used_and_a_refusal_is_shown(study, app, page):
    study.add_documents([Document("a", "Anna bleef."), Document("b", "Piet ging.")])
    with (
        openai_server(None) as first,
        openai_server(lambda _: error(400, REFUSAL), [{"id": "listed-model"}]) as second,
    ):
        unticked = {f"run {name}": False for name in ("flair", "stanza", "xlmr")}
        save_settings(study, {**unticked, "run gpt": True, "service address": first.url})
        page.goto(f"{app.url}/taggers?study={study.path.stem}")
        page.get_by_role("textbox", name="Service (base URL)").fill(second.url)
        key = page.get_by_role("textbox", name="Key (never saved)")
        key.press_sequentially("sk-typed-while-the-page-runs", delay=30)
        expect(page.get_by_text(second.url.rpartition(":")[2]).last).to_be_visible()
        expect(key).to_have_value("sk-typed-while-the-page-runs")
        key.press("Enter")
        settle(page)
        page.get_by_role("button", name="Run 1 tagger").click()
        expect(page.get_by_text(REFUSAL).last).to_be_in_viewport()
    assert {(r.key, r.body["model"]) for r in second.requests} == {
        ("sk-typed-while-the-page-runs", "listed-model")
    }
