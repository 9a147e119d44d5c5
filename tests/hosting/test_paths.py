"""The path of a model on disk stays on its computer."""

import io
import shutil
from zipfile import ZipFile

import pytest

from ner_runners.base import Settings
from tagwise import jobs
from tagwise.corpus.model import Document
from tagwise.corpus.model_names import model_title, portable
from tagwise.decide.verdict import Verdict
from tagwise.errors import SetupError
from tagwise.export import archive
from tagwise.export.files import export_layers
from tagwise.export.recipe.writing import write_recipe
from tagwise.export.report import report_html
from tagwise.jobs import policy
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tests.support import standins
from tests.support.app import addresses
from tests.support.pages import open_page
from tests.support.studies import fill

SECRET = "secret-folder"


@pytest.fixture
def model(tmp_path):
    return str(shutil.copytree(standins.spacy(), tmp_path / SECRET / "letters"))


def tag(study, model):
    fill(study, {"gold": {"a": "[Anna|PER] bleef."}})
    name = jobs.start(study, Settings("spacy", model, "nl"))
    jobs.wait(study)
    return name


@pytest.mark.parametrize(
    ("model", "title"),
    [
        ("/home/anna/models/letters/", "letters"),
        ("C:\\Users\\anna\\letters\\final-model.pt", "letters/final-model.pt"),
        ("/home/anna/letters.pt", "letters.pt"),
        ("\\\\server\\anna\\letters", "letters"),
        (
            "/home/anna/.cache/hub/models--dslim--bert-base-NER/snapshots/c0ffee",
            "dslim/bert-base-NER",
        ),
        ("dslim/bert-base-NER", "dslim/bert-base-NER"),
        ("https://example.org/link", "https://example.org/link"),
    ],
)
def test_a_model_is_known_by_the_end_of_its_path(model, title):
    assert model_title(model) == model_title(portable(model)) == title


def test_no_file_has_the_path_and_the_layer_can_still_be_continued(study, model, cli, tmp_path):
    name = tag(study, model)
    archive.pack(study, packed := io.BytesIO())
    export_layers(study, "jsonl", lines := io.BytesIO())
    with ZipFile(packed) as members:
        files = [members.read(member).decode() for member in members.namelist()]
    report, recipe = report_html(Verdict.of(study, Choices.saved(study))), write_recipe(study)
    assert not [
        file for file in (*files, lines.getvalue().decode(), report, recipe) if SECRET in file
    ]
    assert "local model letters" in report

    study.add_documents([Document("b", "Piet bleef.")])
    (tmp_path / "study.yaml").write_text(recipe)
    assert cli("run", tmp_path / "study.yaml").code == 0
    assert (list(study.layers()), study.size(name).documents) == (["gold", name], 2)

    archive.unpack(packed, tmp_path / "copy.tagwise")
    with Study(tmp_path / "copy.tagwise") as copy:
        copy.add_documents([Document("b", "Piet bleef.")])
        assert not jobs.can_continue(copy, name)
        assert cli("tag", copy.path, "--tagger", "spacy", "--model", model).code == 0
        assert copy.size(name).documents == 2 and jobs.can_continue(copy, name)


def test_no_page_sends_the_path_to_a_visitor(share, model):
    server = share(models={"spacy": [model, f"{model}-gone"]})
    token = server.visitors.admit()
    with server.visitors.visit(token).create("Mine") as study:
        study.settings.language = "nl"
        tag(study, model)
        failed = tag(study, f"{model}-gone")
        assert jobs.status.job(study, failed).state == "failed"
        for address in addresses():
            page = open_page(address, study, workspace=token)
            sent = " ".join(str(getattr(element, "proto", "")) for element in page.main)
            assert SECRET not in sent, address
            assert address != "taggers" or "letters" in sent


def test_a_visitor_is_not_told_to_mend_the_server(share):
    error = SetupError("It cannot be reached.", "Connect to the internet.")
    assert "Connect" in policy.current().told(error, "a/b")
    share()
    told = policy.current().told(error, "a/b")
    assert "cannot be reached" in told and "tell the host" in told and "Connect" not in told
