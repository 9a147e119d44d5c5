"""Cutting a volume at its headings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.formats.ordinary_files import docx, epub, odt, paragraph, rtf
from tests.corpus.formats.reading import read
from tests.importing.files import add, texts

DUTCH_STYLES = """<w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Basis"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Kop2"><w:name w:val="Brief"/><w:basedOn w:val="Basis"/></w:style>
<w:style w:styleId="Kop3"><w:name w:val="heading 3"/></w:style>"""


def html(blocks):
    return "".join(f"<h{n}> <b>{text}</b></h{n}>" if n else f"<p>{text}</p>" for n, text in blocks)


def markdown(blocks):
    return "\n\n".join(f"{'#' * n} {text}" for n, text in blocks)


def as_docx(blocks):
    return docx("".join(paragraph(text, n and f"Kop{n}") for n, text in blocks), DUTCH_STYLES)


def as_odt(blocks):
    heading = '<text:h text:outline-level="{}">{}</text:h>'
    return odt("".join(heading.format(n, t) if n else f"<text:p>{t}</text:p>" for n, t in blocks))


def as_rtf(blocks):
    styles = r"{\stylesheet{\s1\b heading 1;}{\s2\b heading 2;}{\s3\b heading 3;}}"
    return rtf(styles + "".join(rf"\pard\s{n} {text}\par" for n, text in blocks))


MAKERS = {
    "v.html": html,
    "v.md": markdown,
    "v.docx": as_docx,
    "v.odt": as_odt,
    "v.rtf": as_rtf,
    "v.epub": lambda blocks: epub({"a": html(blocks[:3]), "b": html(blocks[3:])}),
}
LETTERS = [(0, "Printed at Leiden."), (1, "1701"), (2, "To Jan"), (0, "From Delft.")]
LETTERS += [(2, "To Piet"), (0, "From Gouda."), (1, "1702"), (2, "To Klaas"), (0, "From Ede.")]


def titles(name, content):
    return [d.metadata.get("title") for d in read({name: content}, split=True).documents]


@pytest.mark.parametrize("name", MAKERS)
def test_each_format_is_cut_alike(study, name):
    files = {name: MAKERS[name](LETTERS)}
    assert (read(files).sections, len(read(files).documents)) == (4, 1)
    for _ in range(2):
        add(study, files, split=True)
    assert texts(study) == {
        "v-000": "Printed at Leiden.",
        "v-001": "1701\n\nTo Jan\n\nFrom Delft.",
        "v-002": "To Piet\n\nFrom Gouda.",
        "v-003": "1702\n\nTo Klaas\n\nFrom Ede.",
    }
    assert study.document("v-002").metadata == {
        "title": "To Piet",
        "section": "1701",
        "volume": "v",
    }


_WORDS = st.sampled_from(["Anna", "CHAPTER I", "Letter 2", "XII.", "Den Haag", "Notes"])


@pytest.mark.parametrize("name", MAKERS)
@given(blocks=st.lists(st.tuples(st.integers(0, 3), _WORDS), min_size=1, max_size=12))
def test_no_text_is_lost_or_repeated(name, blocks):
    files = {name: MAKERS[name](blocks)}
    whole, cut = read(files), read(files, split=True)
    assert whole.documents[0].text == "\n\n".join(text for _, text in blocks)
    assert "\n\n".join(d.text for d in cut.documents) == whole.documents[0].text
    assert len({d.id for d in cut.documents}) == whole.sections == cut.sections


@pytest.mark.parametrize(
    ("outline", "expected"),
    [
        ("#Life . ##A . ##B .", ["Front matter", "A", "B"]),
        ("#A ##x . #B ##y .", ["A", "B"]),
        ("#A ##Text . ##Notes . #B ##Text . ##Notes .", ["A", "B"]),
        ("#A . . . . ##x . ##y . #B . . . .", ["A", "B"]),
        ("#A ##I . ##II . #B ##I . ##II .", ["I", "II", "I", "II"]),
        ("#Life #Preface . #A ##x . . ##y . . #B ##z . .", ["Life Preface", "x", "y", "z"]),
        ("#I #Start . #II #End .", ["I Start", "II End"]),
        (". #Only .", [None]),
    ],
)
def test_the_level_to_cut_at(outline, expected):
    blocks = [(word.count("#"), word.strip("#").replace(".", "Text.")) for word in outline.split()]
    assert titles("v.md", markdown(blocks)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "headings",
    [
        ("CHAPTER I", "CHAPTER II."),
        ("LETTER XII.—To Mrs. Saville", "Letter 13: Home"),
        ("Hoofdstuk 3", "VIERDE HOOFDSTUK"),
        ("Chapter One", "CHAPTER THE TWENTY-FIRST"),
        ("Chapitre premier", "Zweites Kapitel"),
        ("Глава 1", "第二章 北京"),
        ("I.", "II."),
    ],
)
def test_heading_lines_in_plain_text(headings, line_end):
    text = "".join(f"  {heading}\n\nAnna left.\n\n" for heading in headings)
    assert titles("v.txt", text.replace("\n", line_end)) == list(headings)


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 3 tells of Leiden.",
        "Letter I wrote to him",
        "Part of it was lost",
        "as is told in\nchapter 3.",
        "as is told in\nChapter 3. Then she left",
        "under Charles\nII.",
        "I went to Delft.",
        "Book mix",
    ],
)
def test_a_sentence_is_no_heading(line):
    reading = read({"v.txt": f"Anna.\n\n{line}\n\nJan.\n\n{line}\n\nPiet."}, split=True)
    assert (reading.sections, [d.id for d in reading.documents]) == (1, ["v"])
    assert "no headings" in reading.notes[0]


def test_a_table_of_contents_stays_in_the_front_matter():
    contents = (
        "CONTENTS\n\nPART I\nCHAPTER I. Leiden\nCHAPTER II. Delft\nPART II\nCHAPTER I. Ede\n\n"
    )
    body = "PART I\n\nCHAPTER I\n\nAnna.\n\nCHAPTER II\n\nJan.\n\nPART II\n\nCHAPTER I\n\nPiet."
    expected = ["Front matter", "CHAPTER I", "CHAPTER II", "CHAPTER I"]
    assert titles("v.txt", contents + "Preface.\n\n" + body) == expected


def test_headings_that_were_only_typed_count_in_word_too():
    blocks = [(0, "LETTER I"), (0, "Anna."), (0, "LETTER II"), (0, "Jan.")]
    assert titles("v.docx", as_docx(blocks)) == ["LETTER I", "LETTER II"]


def test_front_matter_in_markdown_is_no_heading():
    text = "---\ntitle: Life\n---\n\n## A\n\nAnna.\n\n## B\n\nJan."
    assert titles("v.md", text) == ["Front matter", "A", "B"]


NCX = """<ncx><navPoint><navLabel><text>Youth</text></navLabel><content src="text/a"/></navPoint>
<navPoint><navLabel><text>Age</text></navLabel><content src="text/c#top"/></navPoint></ncx>"""
NAV = '<nav><ol><li><a href="text/a">Youth</a></li><li><a href="text/c#top">Age</a></li></ol></nav>'


@pytest.mark.parametrize(
    ("contents", "kind"),
    [(NCX, 'media-type="application/x-dtbncx+xml"'), (NAV, 'properties="nav"')],
)
def test_a_book_without_headings_is_cut_by_its_contents_and_lends_its_metadata(contents, kind):
    described = "<dc:title>Life</dc:title><dc:date>1701</dc:date><dc:language>nl</dc:language>"
    pages = {"a": "Anna", "b": "Jan", "c": "Piet"}
    book = epub(pages, described, {"book/toc": contents}, f'<item id="t" href="toc" {kind}/>')
    first, second = read({"v.epub": book}, split=True).documents
    assert (first.text, second.text, second.language) == ("Anna\n\nJan", "Piet", "nl")
    assert second.metadata == {"title": "Age", "volume": "Life", "date": "1701"}
