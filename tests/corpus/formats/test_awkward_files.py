"""Sound files that are easily read wrongly, and unsound ones whose cause must be named."""

import io
import json

import pytest

from tagwise.errors import TagwiseError
from tests.corpus.formats.reading import names, read
from tests.corpus.formats.samples import SAMPLES, TEXT, labelled, lines, on_a_page, tei, xmi
from tests.importing import files
from tests.importing.files import add, parquet, texts


@pytest.mark.parametrize("line", ["<font size=2>{}<br>", "<div>{}", "<b><o:p><p>{}"])
def test_tags_that_are_never_closed_lose_no_text(line):
    written = [f"Letter {n}" for n in range(3_000)]
    page = "".join(map(line.format, written)) + "<script>x()</script></body></html><p>End"
    text = read({"a.html": page}).documents[0].text
    assert list(filter(None, text.split("\n"))) == [*written, "End"]


def test_a_text_box_follows_the_paragraph_that_holds_it():
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document, box = docx.Document(), "<w:p><w:r><w:t>Caption</w:t></w:r></w:p>"
    paragraph = document.add_paragraph("In Rot")
    xml = f"<w:pict {nsdecls('w')}><w:txbxContent>{box}</w:txbxContent></w:pict>"
    paragraph.add_run()._r.append(parse_xml(xml))
    paragraph.add_run("terdam.")
    document.save(file := io.BytesIO())
    assert read({"a.docx": file.getvalue()}).documents[0].text == "In Rotterdam.\n\nCaption"


def test_cells_that_only_have_a_colour_are_no_columns():
    from openpyxl import Workbook

    sheet = (book := Workbook()).active
    for row in (["id", "text"], ["a", "Anna"]):
        sheet.append(row)
    sheet["XFD2"].number_format = "0.00"
    book.save(file := io.BytesIO())
    assert read({"a.xlsx": file.getvalue()}).columns.names == ["id", "text"]


def test_parquet_is_a_table(study):
    add(study, {"a.parquet": parquet([{"id": 7, "text": "=Anna", "year": None}])})
    assert texts(study) == {"7": "=Anna"}


def test_alto_follows_its_reading_order():
    block = '<TextBlock ID="{0}"><TextLine><String CONTENT="{0}"/></TextLine></TextBlock>'.format
    page = (
        '<alto><ReadingOrder><OrderedGroup><ElementRef REF="c"/><ElementRef REF="group"/>'
        f'</OrderedGroup></ReadingOrder><Page>{block("note")}<ComposedBlock ID="group">'
        f"{block('a')}{block('b')}</ComposedBlock>{block('c')}</Page></alto>"
    )
    assert read({"a.xml": page}).documents[0].text.split() == ["c", "a", "b", "note"]


def test_recogito_with_spaces_around_a_quote():
    files = SAMPLES["recogito"] | {"a.csv": SAMPLES["recogito"]["a.csv"].replace("Zoë", " Zoë ")}
    first = read(files).layers[0].annotations["a"].mentions[0]
    assert (first.start, first.end, first.text) == (0, 3, "Zoë")


def test_recogito_with_its_columns_in_another_order():
    table = SAMPLES["recogito"]["a.csv"].splitlines()
    turned = "\n".join(",".join(row.split(",")[::-1]) for row in table)
    assert names(read({"a.csv": turned, "a.txt": TEXT})) == [("Zoë", "PER"), ("Den Haag", "LOC")]


@pytest.mark.parametrize(
    ("text", "start"), [("😀 Anna ging.", 3), ("😀 Anna ging.", 2), ("Zo.\r\nAnna ging.", 4)]
)
def test_unquoted_names_from_a_browser_land_on_whole_words(study, text, start):
    add(study, {"a.jsonl": lines({"text": text, "label": [[start, start + 4, "PER"]]})})
    assert files.names(study, "a") == [("Anna", "PER")]


@pytest.mark.parametrize(
    "address",
    ["/data/upload/3/0a1b2c3d-my_letter.txt", "/data/local-files/?d=texts/my%20letter.txt"],
)
def test_label_studio_with_its_texts_in_files(study, address):
    result = labelled(0, 3, None, "PER")
    export = json.dumps([{"data": {"text": address}, "annotations": [{"result": [result]}]}])
    with pytest.raises(TagwiseError, match=r"letter\.txt.*Add the texts first"):
        add(study, {"a.json": export})
    add(study, {"a.json": export, "my letter.txt": TEXT})
    assert (texts(study), files.names(study, "a")) == ({"my letter": TEXT}, [("Zoë", "PER")])


def test_label_studio_csv():
    cell = json.dumps([labelled(0, 3, "Zoë", "PER")["value"]]).replace('"', '""')
    table = (
        f'annotation_id,annotator,id,label,lead_time,text\n1,1,a,"{cell}",2,{TEXT}\n2,1,b,,2,Nee'
    )
    reading = read({"a.csv": table})
    assert (names(reading), list(reading.layers[0].annotations)) == ([("Zoë", "PER")], ["a", "b"])


def test_label_studio_html_marks_the_place_that_its_path_names():
    page = "<ul><li>Urk</li></ul><p>Van <b>Urk</b> naar\n  Urk.</p>"
    results = [
        on_a_page("/p[1]/text()[2]", 8, 11, ""),
        on_a_page("/p[1]/b[1]/text()[1]", 0, 3, "Urk"),
    ]
    task = {"data": {"html": page}, "annotations": [{"result": results}]}
    reading = read({"a.json": json.dumps([task])})
    text = reading.documents[0].text
    assert text.endswith("Van Urk naar Urk.")
    (annotation,) = reading.layers[0].annotations.values()
    assert [text[m.start :] for m in annotation.mentions] == ["Urk.", "Urk naar Urk."]


def test_spacy_binary():
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    doc = Doc(Vocab(), ["Zoë", "in", "Urk", "."], [1, 1, 0, 0], ents=["B-PERSON", "O", "B-x", "O"])
    doc.spans["sc"] = [doc.char_span(4, 10, "where")]
    reading = read({"a.spacy": DocBin(docs=[doc]).to_bytes()})
    assert names(reading) == [("Zoë", "PERSON"), ("Urk", "x")]
    assert (reading.layers[1].layer.name, names(reading, 1)) == ("sc", [("in Urk", "where")])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xmi", lambda: xmi(TEXT, ['ner:NamedEntity begin="x" end="3"']), "Line 5 has “x” as"),
        ("a.json", lambda: "[" * 200_000 + "]" * 200_000, "too deep"),
        ("a.jsonl", lambda: '{"text": "a", "label": []}\n' + "[" * 200_000, "too deep"),
        ("a.json", lambda: f'{{"a": {"9" * 5_000}}}', "thousands of digits"),
        ("a.xml", lambda: tei(f"<p>{'a' * 10_100_000}</p>"), "limit of 10 MB"),
        ("a.xmi", lambda: xmi("a" * 10_100_000, []), "limit of 10 MB"),
        ("a.parquet", lambda: b"PAR1", "not a sound Parquet"),
        ("a.spacy", lambda: b"x", "not a sound spaCy"),
    ],
)
def test_the_cause_is_named_in_plain_words(study, name, make, cause):
    with pytest.raises(TagwiseError, match=cause):
        add(study, {name: make()})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", "1\tZoë" + "\t_" * 7 + "\tname=B-PER  \n"),
        ("a.tsv", "Tag\tWord\nPER\tZoë\nO\tging\nO\tweg\n"),
        ("a.jsonl", f"```json\n{lines({'id': 1.0, 'text': TEXT, 'label': [[0, 3, 'PER']]})}```\n"),
        (
            "a.csv",
            'Annotation ID, Lead time, Text, X\n1, 2, Zoë, "[{""start"": 0, ""end"": 3, '
            '""labels"": [""PER""]}]"',
        ),
        ("a.json", '{"tokens": ["Zoë", "ging"], "ner_tags": [1.0, 0.0]}'),
    ],
)
def test_files_as_people_and_programs_resave_them(name, content):
    assert names(read({name: content, "labels.txt": "O\nB-PER"})) == [("Zoë", "PER")]
