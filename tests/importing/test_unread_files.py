"""A file that no reader takes is named by its kind, with what to do."""

import pytest

from tagwise.errors import TagwiseError
from tests.importing.files import add, texts, workbook, zipped

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
LOCKED = OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")
PADDING = bytes(200)
FILES = [
    ("a.doc", b"x", r"old Word file.*Save it as \.docx"),
    ("a.docx", OLD_OFFICE + "WordDocument".encode("utf-16-le"), "old Word file"),
    ("a.docx", LOCKED, "with a password.*without one"),
    ("a.xlsx", LOCKED, "with a password"),
    ("a.pages", zipped({"Index/Document.iwa": "x"}), "Pages.*export it to Word"),
    ("a.numbers", zipped({"Index/Document.iwa": "x"}), "Numbers.*Excel"),
    ("a.key", zipped({"Index/Document.iwa": "x"}), "presentation"),
    ("a.odt", zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), r"\.xlsx"),
    ("a.pptx", zipped({"ppt/presentation.xml": "x"}), "presentation.*PDF"),
    ("a.docx", workbook(S=[["a"]]), "Excel workbook under another name"),
    ("a.azw3", b"x", "Kindle.*EPUB"),
    ("a.bin", b"x" * 60 + b"BOOKMOBI" + PADDING, "Kindle"),
    ("a.acsm", b"<fulfillmentToken/>", "DRM"),
    ("a", b"AT&TFORM\0\0\0\0DJVU" + PADDING, "DjVu.*PDF"),
    ("a.txt", b"\x89PNG\r\n\x1a\n" + PADDING, "picture.*OCR"),
    ("a.JPG", b"x", "picture"),
    ("a.dat", b"RIFF\0\0\0\0WAVEfmt " + PADDING, "sound recording.*SRT"),
    ("a.mp4", b"x", "video"),
    ("a.7z", b"x", r"\.zip"),
    ("a.cbz", zipped({"a.png": "x"}), "zip under another name"),
    ("a.tpy", b"SQLite format 3\0", "Tropy project.*JSON-LD"),
    ("a.mrc", b"00714cam", "MARC"),
    ("a.xml", b'<mets:mets xmlns:mets="http://www.loc.gov/METS/"/>', "METS.*ALTO"),
    ("a.xml", b'<collection xmlns="http://www.loc.gov/MARC21/slim"/>', "MARCXML"),
    ("a.xml", b"<letters><letter>Anna</letter></letters>", "XML of a kind.*<letters>"),
    ("a.json", b'{"@context": "http://iiif.io/api/presentation/3/context.json"}', "IIIF"),
    ("a.json", b'{"a": 1}', "JSON in no format"),
]


@pytest.mark.parametrize(("name", "data", "cause"), FILES, ids=[cause for *_, cause in FILES])
def test_alone_it_stops_the_import_and_in_a_zip_it_is_listed(study, name, data, cause):
    with pytest.raises(TagwiseError, match=f"^{name}: It is .*{cause}") as refusal:
        add(study, {"b.txt": "Anna", name: data})
    assert study.ids(None) == []
    report = add(study, {"all.zip": zipped({"b.txt": "Anna", name: data})})
    assert texts(study) == {"b": "Anna"}
    assert str(refusal.value).partition(": ")[2] in report.notes[0]
