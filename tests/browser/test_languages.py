"""Letters in three languages, and a tagger with models for two of them."""

import pytest
from playwright.sync_api import expect

from tagwise.store.workspace import Workspace
from tests.jobs.conftest import polyglot, probe  # noqa: F401
from tests.support.app import running_app, settle, visit
from tests.support.studies import save_settings

LETTERS = {
    "bonn": "Anna wurde in Köln geboren und zog mit der Mutter nach Bonn.",
    "jena": "Ich schreibe Ihnen aus Jena, wo ich den ganzen Winter bleiben werde.",
    "lyon": "Pierre est né à Lyon et fut envoyé dans une école de la ville.",
    "roma": "Anno domini obiit Petrus, qui abbas fuit, et cum patre eius sepultus est.",
}


@pytest.mark.usefixtures("polyglot")
def test_each_letter_gets_its_model_and_a_corrected_one_is_tagged_again(home, page, tmp_path):
    for name, text in LETTERS.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    with running_app(home) as app:
        page.goto(app.url)
        page.get_by_role("tab", name="Upload files").click()
        settle(page)
        files = [tmp_path / f"{name}.txt" for name in LETTERS]
        page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(files)
        page.get_by_role("button", name="Add to the study").click()
        expect(page.get_by_text("Study:")).to_be_visible()
        with Workspace.default().open(Workspace.default().names()[0]) as study:
            ticks = {f"run {name}": False for name in ("flair", "stanza", "xlmr")}
            save_settings(study, ticks | {"run polyglot": True})
            visit(page, "Taggers")
            page.get_by_role("button", name="Run 1 tagger").dblclick()
            expect(page.get_by_text("polyglot-fr on 1 text in French")).to_be_visible()
            expect(page.get_by_text("Left out 1 text in Latin")).to_be_in_viewport()

            study.set_languages({"jena": "fr"})
            page.reload()
            page.get_by_role("button", name="Tag 1 text again").click()
            expect(page.get_by_text("polyglot-fr on 2 texts in French")).to_be_visible()
            page.get_by_role("button", name="Tag it anyway").click()
            expect(page.get_by_text("names in 4 texts")).to_be_visible()
            assert list(study.layers()) == ["polyglot by language"]
