"""The command, the workbook and the page."""

import csv
import io
import json
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from tagwise.corpus.formats import writers
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.export.files import export_layers
from tagwise.query.choices import switch_lens
from tagwise.query.study_labels import add_label, study_labels
from tests.support.pages import open_page
from tests.support.studies import fill


@pytest.fixture
def filled(study):
    return fill(
        study,
        {
            "gold": {"=1+1": "[Anna|PER] te [Delft|LOC].", "b": "[=Piet|PER]"},
            "big": {"=1+1": "[Anna|PERSON] te [Delft.|GPE]", "b": "[=Piet|PERSON]"},
            "small": {"=1+1": "[Anna|PER] [te|PER] [Delft|PER]."},
        },
    )


def test_jsonl_has_labels_as_stored_and_only_the_layers_that_cover(filled, cli):
    first, second = map(
        json.loads, cli("export", filled.path, "--format", "jsonl").out.splitlines()
    )
    assert (first["id"], first["text"]) == ("=1+1", "Anna te Delft.")
    assert first["layers"]["big"][1] == {"start": 8, "end": 14, "label": "GPE"}
    assert list(second["layers"]) == ["gold", "big"]


def test_lenses_change_what_is_written(filled, cli):
    line = json.loads(
        cli("export", filled.path, "--layers", "big", "--lens", "trim").out.split("\n")[0]
    )
    assert list(line["layers"]) == ["big"]
    assert [line["layers"]["big"][1][key] for key in ("end", "label")] == [13, "LOC"]


def test_brat_gets_the_labels_with_their_colours_keys_and_rules(filled):
    add_label(filled, "SHIP NAME", "without 'the'")
    export_layers(filled, "brat", out := io.BytesIO(), ["big"])
    with ZipFile(out) as archive:
        types, looks, keys = (
            archive.read(f"big/{name}.conf").decode()
            for name in ("annotation", "visual", "kb_shortcuts")
        )
    assert "# SHIP-NAME: without 'the'\n[entities]\nPERSON\nGPE\nSHIP-NAME\n[" in types
    assert "\nPERSON\tbgColor:#bfdbeb, borderColor:#0072b2\n" in looks
    assert looks.endswith(f"borderColor:{study_labels(filled).colour('SHIP NAME')}\n")
    assert keys == "P\tPERSON\nL\tGPE\nS\tSHIP-NAME\n"


@pytest.mark.parametrize("form", [*writers(), "workbook"])
def test_every_format_names_the_lenses(filled, cli, tmp_path, form):
    path = tmp_path / "out"
    arguments = ["--format", form, "--layers", "big", "--lens", "outermost", "--output", path]
    result = cli("export", filled.path, *arguments)
    content = result.err.encode() if form == "conll" else path.read_bytes()  # It has no comments.
    if content.startswith(b"PK"):
        with ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    assert b"outermost" in content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--format", "conll"], "holds one layer. Choose gold, big or small"),
        (["--format", "pdf"], "no format called pdf"),
        (["--layers", "huge"], "no layer called huge"),
        (["--lens", "fisheye"], "no lens called fisheye"),
    ],
)
def test_a_refused_export_leaves_an_earlier_file_alone(filled, cli, tmp_path, arguments, message):
    (tmp_path / "out").write_text("earlier")
    result = cli("export", filled.path, "--output", tmp_path / "out", *arguments)
    assert (result.code, (tmp_path / "out").read_text()) == (1, "earlier")
    assert message in result.err


def test_the_study_is_not_overwritten(filled, cli):
    assert "own file" in cli("export", filled.path, "--output", filled.path).err
    assert filled.document_count() == 2


def test_csv_has_context_and_no_formulas(filled, cli, tmp_path):
    cli("export", filled.path, "--layers", "gold", "--output", tmp_path / "a.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    assert rows[0][:7] == ["document", "start", "end", "label", "text", "before", "after"]
    assert rows[2][:7] == ["'=1+1", "8", "13", "LOC", "Delft", "Anna te", "."]
    assert rows[3][4] == "'=Piet"


def test_excel_has_no_formulas(filled):
    export_layers(filled, "xlsx", out := io.BytesIO(), ["gold"])
    sheet = load_workbook(out).active
    assert [(sheet[c].value, sheet[c].data_type) for c in ("A2", "E4")] == [
        ("=1+1", "s"),
        ("=Piet", "s"),
    ]


@pytest.mark.parametrize(
    ("form", "lost"),
    [
        (
            "conll",
            [
                "no position",
                "inside or across",
                "links",
                "confidences",
                "slots",
                "not read",
                "ids of",
            ],
        ),
        ("brat", ["no position", "confidences", "slots", "part of", "Respelled 1 document id"]),
        *((form, ["no position", "slots", "part of"]) for form in ("tei", "nif")),
        ("label-studio", ["no position", "slots", "part of", "<View>"]),
        *((form, ["part of"]) for form in ("csv", "xlsx")),
    ],
)
def test_a_format_says_what_it_cannot_hold(filled, form, lost):
    mentions = (
        Mention(0, 7, "X", None, 0.5, "NIL", "s"),
        Mention(0, 4, "Y"),
        Mention(-1, -1, "Z", "z"),
    )
    filled.save_layer(Layer("rich"))
    filled.put("rich", {"=1+1": Annotation(mentions, ((0, 7),))})
    notes = export_layers(filled, form, io.BytesIO(), ["rich"])
    assert [sum(words in note for note in notes) for words in lost] == [1] * len(notes)


def test_the_workbook_has_scores_and_a_coloured_matrix(filled, cli, tmp_path):
    cli("export", filled.path, "--format", "workbook", "--output", tmp_path / "a.xlsx")
    book = load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames[:2] + book.sheetnames[-2:] == ["Overall", "Exact", "Divergence", "About"]
    assert ("big", "micro", 1, 1, 1, 50, 50, 50) in book["Exact"].values
    assert ("partial", "big", "micro", 2, 0, 0, 100, 100, 100) in book["Overall"].values
    matrix = book["Divergence"]
    header, row = matrix.values
    assert header[:4] == ("document", "PER:big", "PER:small", "PER:divergence")
    assert row[:4] == ("=1+1", 1, 3, pytest.approx(2**0.5))
    assert matrix["A2"].data_type == "s"
    scales = {str(f.sqref): f.rules[0].type for f in matrix.conditional_formatting}
    assert scales["B2:C2"] == scales["D2"] == "colorScale"


def test_without_a_gold_the_workbook_has_the_matrix_and_says_so(study, cli, tmp_path):
    fill(study, {"big": {"a": "[Anna|PER]"}, "small": {"a": "Anna"}})
    result = cli("export", study.path, "--format", "workbook", "--output", tmp_path / "a.xlsx")
    assert load_workbook(tmp_path / "a.xlsx").sheetnames == ["Divergence", "About"]
    assert "has no scores" in result.err


def test_the_page_remembers_the_format_and_offers_the_lenses(filled):
    switch_lens(filled, "trim", on=True)
    open_page("export", filled).radio[0].set_value("conll").run()
    page = open_page("export", filled)
    assert (page.radio[0].value, page.selectbox[0].value) == ("conll", "big")
    assert page.checkbox[0].value
    assert "names.conll" in page.get("download_button")[0].label.replace("\\", "")


@pytest.mark.parametrize("what", ["names", "scores", "study"])
def test_each_part_of_the_page_has_a_download(filled, what):
    filled.settings.export_what = what
    assert open_page("export", filled).get("download_button")


def test_texts_alone_go_out_as_jsonl_only(study, cli):
    study.add_documents([Document("a", "Anna")])
    assert json.loads(cli("export", study.path).out) == {"id": "a", "text": "Anna", "layers": {}}
    assert "Run a tagger first" in cli("export", study.path, "--format", "csv").err
    assert open_page("export", study).radio[0].options == ["JSON Lines"]
