"""Word, OpenDocument, RTF and EPUB."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.formats import limits
from tagwise.errors import TagwiseError
from tests.corpus.formats.ordinary_files import (
    ORDINARY,
    STRICT,
    docx,
    epub,
    flat_odt,
    odt,
    paragraph,
    rtf,
)
from tests.corpus.formats.reading import read
from tests.importing.files import add, texts, zipped


def only(name, data):
    (document,) = read({name: data}).documents
    return document


@pytest.mark.parametrize("namespace", [ORDINARY, STRICT])
@pytest.mark.parametrize("main", ["word/document.xml", "word/document2.xml"])
def test_word_files_read_alike_however_they_are_saved(namespace, main):
    note = '<w:p><w:r><w:t>Delft</w:t><w:footnoteReference w:id="1"/></w:r></w:p>'
    body = paragraph(" Zoë ", "Heading1") + paragraph("", "Heading1") + note
    reading = read({"a.docx": docx(body, namespace=namespace, main=main)})
    assert reading.documents[0].text == "Zoë \n\nDelft"
    assert reading.notes == ["Left out the footnotes, endnotes and comments."]


@pytest.mark.parametrize("name", ["a.doc", "a.docx", "a.rtf", "a.odt", "a.epub", "a"])
def test_what_a_file_is_inside_counts_and_not_its_name(name):
    files = docx(paragraph("Anna")), rtf("Anna"), odt("<text:p>Anna</text:p>"), epub({"a": "Anna"})
    assert [only(name, data).text for data in files] == ["Anna"] * 4


@pytest.mark.parametrize(("name", "make"), [("a.odt", odt), ("a.fodt", flat_odt)])
def test_open_document_is_read_as_word_is(name, make):
    body = """<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
    <text:p> Anna
      <text:span> Br</text:span>\u00adill<text:note><text:note-citation>1</text:note-citation>
      <text:p>A note</text:p></text:note><text:s text:c="2"/>left<text:tab/>Den<draw:frame>
      <draw:text-box><text:p>In a box</text:p></draw:text-box></draw:frame> Haag<text:line-break
      />in May.<office:annotation><text:p>Check</text:p></office:annotation></text:p><text:p/>
    <table:table><table:table-row><table:table-cell><text:p>Jan</text:p></table:table-cell>
    <table:table-cell><text:p>Delft</text:p></table:table-cell></table:table-row></table:table>"""
    reading = read({name: make(body)})
    expected = "Anna Brill  left\tDen Haag\nin May.\n\nIn a box\n\nJan\n\nDelft"
    assert reading.documents[0].text == expected
    assert "footnotes" in reading.notes[0]


def test_a_count_of_spaces_cannot_fill_the_memory():
    body = '<text:p>a<text:s text:c="999999999999"/>b</text:p>'
    assert only("a.odt", odt(body)).text.split() == ["a", "b"]


LINK = r'{\field{\*\fldinst{HYPERLINK "http://example.org/"}}{\fldrslt{\ul %s}}}'


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (rtf(r"Zo\'eb\par\par\par Den\line Haag"), "Zoë\n\nDen\nHaag"),
        (rtf(r"\'cc\'ee\'f1\'ea\'e2\'e0", r"\ansi\ansicpg1251"), "Москва"),
        (rtf("\xcc\xee\xf1\xea\xe2\xe0", r"\ansi\ansicpg1251"), "Москва"),
        (rtf(r"Zo\'91", r"\mac"), "Zoë"),
        (rtf(r"{\fonttbl{\f1\fcharset161 Times;}}{\f1\'c1\'e8\'de\'ed\'e1}"), "Αθήνα"),
        (rtf(r"{\fonttbl{\f0 Arial;}{\f1\fcharset204 Times;}}\f0 Zo\'eb \f1\'df"), "Zoë Я"),
        (rtf(r"{\pict ff}C:\\bin"), "C:\\bin"),
        (rtf(r"\u321?ukasz \u-10174?\u-8265?"), "Łukasz 𠮷"),
        (rtf(f"{LINK % 'Leiden'} and {LINK % 'Delft'}"), "Leiden and Delft"),
        (rtf(r"Jan\cell Delft\cell\row Piet"), "Jan\n\nDelft\n\nPiet"),
        (rtf(r"Am\-ster\-dam, Beer\_Hofmann"), "Amsterdam, Beer-Hofmann"),
        (rtf(r"to {\deleted Gouda}{\revised Delft}{\footnote A note}"), "to Delft"),
        (rtf(r"{\header Page}A{\pict\bin3 }}{}B{\pict " + "ff" * 99 + "}C"), "ABC"),
        (rtf(r"C:\\par \{sic\} a\b0" + "\n" + "1"), "C:\\par {sic} a1"),
        (rtf("Anna\\\nBrill") + b"\0", "Anna\nBrill"),
    ],
)
def test_rtf(data, text):
    assert only("a.rtf", data).text == text


@given(st.text(st.characters(categories=["L", "N", "P"]), min_size=1))
def test_rtf_gives_back_any_letters(text):
    units = memoryview(text.encode("utf-16")).cast("h")[1:]
    assert only("a.rtf", rtf("".join(rf"\u{unit}?" for unit in units))).text == text


def test_an_epub_follows_its_spine_and_says_what_it_is():
    described = """<dc:title>A life</dc:title><dc:language>nl-NL</dc:language>
    <dc:creator>Anna Brill</dc:creator><dc:creator opf:role="aut">Jan Smit</dc:creator>
    <dc:creator opf:role="trl">Piet</dc:creator><dc:creator id="i">Klaas</dc:creator>
    <meta refines="#i" property="role">ill</meta>"""
    pages = {"z é.xhtml": "<p>Zoë left.</p>", "a.xhtml": "<p>She came.</p>"}
    book = only("life.epub", epub(pages, described, spine=["p0", "p1", "p1"]))
    assert (book.id, book.text, book.language) == ("life", "Zoë left.\n\nShe came.", "nl-NL")
    assert book.metadata == {"title": "A life", "author": "Anna Brill; Jan Smit"}


@pytest.mark.parametrize(
    ("stated", "date"),
    [
        ("<dc:date>1851-10-18T00:00:00+00:00</dc:date>", "1851-10-18"),
        ("<dc:date>1995</dc:date>", "1995"),
        ("<dc:date>2011-09-01</dc:date>", None),
        ("<dc:date>0101-01-01T00:00:00+00:00</dc:date>", None),
        ('<dc:date opf:event="modification">2012</dc:date>', None),
        ('<meta property="dcterms:modified">1970-01-01T00:00:00Z</meta>', None),
        (
            '<dc:date>2009</dc:date><dc:date opf:event="original-publication">1984-05</dc:date>',
            "1984-05",
        ),
    ],
)
def test_an_epub_gives_the_date_of_the_work_only(stated, date):
    assert only("a.epub", epub({"a": "Anna"}, stated)).metadata.get("date") == date


def test_nothing_in_an_epub_sticks_to_a_name():
    page = """<section>Lei&shy;den<a epub:type="noteref" href="#n">12</a></section><section>Den
    <span class="pagenum">[Pg 3]</span>Haag<br/>Gouda</section><dt>Jan</dt><dd>Delft</dd>"""
    assert only("a.epub", epub({"a": page})).text == "Leiden\nDen Haag\nGouda\nJan\nDelft"


def encrypting(part):
    listed = f'<encryption><CipherReference URI="book/{part}"/></encryption>'
    return epub({"a.xhtml": "Anna"}, parts={"META-INF/encryption.xml": listed})


def test_encrypted_fonts_do_no_harm():
    assert only("a.epub", encrypting("font.otf")).text == "Anna"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.epub", encrypting("text/a.xhtml"), "copy protection"),
        ("a.epub", epub({"a": "Anna"})[:-40], "not a sound EPUB.*Download"),
        ("a.epub", epub({"a": "Anna"}, parts={"book/a.opf": "<a"}), "not a sound EPUB"),
        ("a.epub", epub({"a": '<img src="a.png"/>'}), "no text.*OCR"),
        ("a.odt", odt("", {"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.odt", b"Anna", "not a sound OpenDocument"),
        ("a.docx", docx("<w:p>"), "not a sound Word"),
        ("a.rtf", rtf("Anna {Brill}")[:-1], "cut off"),
        ("a.rtf", b"Anna", "not a sound RTF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_changes_nothing(study, name, data, cause):
    with pytest.raises(TagwiseError, match=f"^{name}: .*{cause}"):
        add(study, {"b.txt": "Jan", name: data})
    assert study.ids(None) == []


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.epub", lambda text: epub({"a": text})),
        ("a.odt", lambda text: odt(f"<text:p>{text}</text:p>")),
        ("a.docx", lambda text: docx(paragraph(text))),
    ],
)
def test_the_limits_hold_inside_these_files(study, name, make):
    def refused(upload, cause, **limit):
        with (
            limits.installed(limits.UploadLimits(**limit)),
            pytest.raises(TagwiseError, match=cause),
        ):
            add(study, upload)

    refused({name: make("a" * 900_000)}, "200 times", swelling_from=9)
    refused({name: make("a" * 9_000)}, "more than the limit", upload_bytes=5_000)
    refused({name: make("a")}, "limit of 1 files", files=1)
    many = zipped({f"{n}{name}": make(str(n) * 9_000) for n in range(5)})
    refused({"all.zip": many}, "more than the limit", unpacked_bytes=30_000)
    assert study.ids(None) == []


def test_a_page_states_its_language():
    assert only("a.html", '<html lang="nl"><p>Anna').language == "nl"
    assert only("a.html", '<html><p lang="la">Anna').language is None


def test_real_files(study, data):
    names = ("strict-format.docx", "wasteland.epub")
    add(study, {name: (data / "ordinary" / name).read_bytes() for name in names})
    assert texts(study)["strict-format"] == "Test"
    assert "into the Hofgarten,\nAnd drank coffee" in texts(study)["wasteland"]
    assert study.document("wasteland").metadata == {
        "title": "The Waste Land",
        "author": "T.S. Eliot",
    }
