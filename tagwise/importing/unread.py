"""Says what kind of file it is that no reader takes, and what to do about it."""

import json
from typing import NamedTuple

from tagwise.corpus.formats.kit.json_records import sample_objects
from tagwise.corpus.formats.kit.packages import kind_inside
from tagwise.corpus.formats.kit.safe_xml import root_name
from tagwise.corpus.formats.rows import is_table, read_rows
from tagwise.corpus.formats.source import Source, head
from tagwise.errors import TagwiseError


class _Kind(NamedTuple):
    name: str
    remedy: str
    signs: str = ""
    """The suffixes, root elements or keys by which it is known."""

    def __str__(self) -> str:
        return f"It is {self.name}. {self.remedy}"


_AS_WORD = "Save it as .docx."
_AS_EXCEL = "Save it as .xlsx."
_RECOGNISE = "Run text recognition (OCR) on it first."
_TRANSCRIBE = "Have it transcribed, and add the transcript as text, SRT or VTT."
_AS_TABLE = "Export it as a spreadsheet (CSV), with a document a row."
_AS_METADATA = "Add the texts themselves, and this as a spreadsheet (CSV) with their ids."
_AS_TEXT = "Save its text as .txt or .docx."

_PICTURE = _Kind(
    "a picture", _RECOGNISE, "jpg jpeg png tif tiff gif jp2 heic heif webp bmp avif psd dng cr2 nef"
)
_SOUND = _Kind("a sound recording", _TRANSCRIBE, "mp3 wav m4a flac ogg opus aac aif aiff wma")
_VIDEO = _Kind("a video", _TRANSCRIBE, "mp4 m4v mov avi mkv webm wmv mpg mpeg")
_BY_MEDIA_TYPE = {"image": _PICTURE, "audio": _SOUND, "video": _VIDEO}
_LOCKED = _Kind("a Word or Excel file with a password", "Open it, and save a copy without one.")
_NEVER_READ = (
    _PICTURE,
    _SOUND,
    _VIDEO,
    _Kind("an old Word file (.doc)", _AS_WORD, "doc dot"),
    _Kind("an Apple Pages file", "In Pages, export it to Word (.docx).", "pages"),
    _Kind("a WordPerfect or Works file", f"Open it in LibreOffice. {_AS_WORD}", "wpd wps"),
    _Kind("an OpenDocument spreadsheet", _AS_EXCEL, "ods fods"),
    _Kind("an Apple Numbers file", "In Numbers, export it to Excel (.xlsx).", "numbers"),
    _Kind("a presentation", "Export it as PDF, or its outline as RTF.", "ppt pptx ppsx odp"),
    _Kind(
        "a Kindle book (MOBI or AZW)",
        "Get it as EPUB, or convert it with Calibre if it has no copy protection.",
        "mobi azw azw3 kfx",
    ),
    _Kind(
        "a library's or shop's ticket for a book with copy protection (DRM)",
        "Ask for a copy without it, as EPUB or PDF.",
        "acsm lcpl",
    ),
    _Kind("a DjVu scan", "Get it as PDF or plain text, or export its text in DjView.", "djvu djv"),
    _Kind("a PostScript or XPS file", "Save it as PDF.", "ps eps xps oxps"),
    _Kind("an archive other than a zip", "Unpack it, or save it as .zip.", "rar 7z tar tgz bz2 xz"),
    _Kind("a Tropy project", "In Tropy, export the items as JSON-LD.", "tpy tropy"),
    _Kind("a database", _AS_TABLE, "sqlite sqlite3 db mdb accdb fmp12 dbf"),
    _Kind("a project of NVivo, ATLAS.ti or MAXQDA", "Export its documents.", "nvp nvpx qdpx mx24"),
    _Kind("a OneNote notebook", "Export its pages to Word (.docx).", "one onepkg"),
    _Kind("a saved web page in one file", "Save it as HTML only.", "mht mhtml webarchive"),
    _Kind("a shortcut to a file", "Download the file itself.", "gdoc gsheet lnk url webloc"),
    _Kind(
        "a whole study",
        "Open it under “Your studies” on the Corpus page, or with tagwise unpack.",
        "tagpack",
    ),
    _Kind("a whole study", "Put it in the folder of studies to open it.", "tagwise"),
)
_OTHER_SUFFIXES = (
    _Kind("a catalogue in MARC", _AS_METADATA, "mrc marc mrk"),
    _Kind("a bibliography", _AS_METADATA, "bib ris enl"),
    _Kind("e-mail", _AS_TEXT, "eml msg mbox pst"),
    _Kind("LaTeX", "Add the PDF that it gives.", "tex"),
    _Kind("a family tree in GEDCOM", _AS_TABLE, "ged"),
    _Kind("subtitles other than SRT or VTT", "Export them as SRT or VTT.", "ass ssa sbv sub stl"),
    _Kind("a web archive (WARC)", "Save its pages as HTML.", "warc wacz"),
    _Kind("an Excel workbook under another name", "Give it a name that ends in .xlsx.", "xlsx"),
)
_XML = (
    _Kind(
        "METS, which only lists the files of a digitised work",
        "Add the ALTO, PAGE or text files that belong to it.",
        "mets",
    ),
    _Kind("a catalogue record in MODS", _AS_METADATA, "mods modsCollection"),
    _Kind("a catalogue record in Dublin Core", _AS_METADATA, "dc"),
    _Kind("a museum record in LIDO", _AS_METADATA, "lido lidoWrap"),
    _Kind("an authority record in EAC-CPF", "Bring its names as a spreadsheet.", "eac-cpf eac"),
    _Kind(
        "a catalogue's answer (OAI-PMH or SRU)",
        "Download the EAD, TEI or text files themselves.",
        "OAI-PMH searchRetrieveResponse",
    ),
    _Kind("a Word file saved as XML", _AS_WORD, "wordDocument"),
    _Kind("an Excel file saved as XML", _AS_EXCEL, "Workbook"),
    _Kind("a book in FictionBook", "Convert it to EPUB with Calibre.", "FictionBook"),
    _Kind("subtitles in TTML", "Export them as SRT or VTT.", "tt"),
    _Kind("an ELAN transcript", "In ELAN, export it as SRT or text.", "ANNOTATION_DOCUMENT"),
    _Kind("the text of a DjVu scan", "Download the plain text or hOCR instead.", "DjVuXML"),
    _Kind("an export of MediaWiki", "Download the pages as EPUB or HTML.", "mediawiki"),
    _Kind("a map in KML or GPX", "Bring its places as a spreadsheet.", "kml gpx"),
    _Kind("Transkribus's description of a document", "Add its PAGE files.", "trpDocMetadata"),
    _Kind("RDF without texts in NIF", _AS_TABLE, "RDF"),
    _PICTURE._replace(signs="svg"),
)
_BY_NAMESPACE = {
    "loc.gov/MARC21": _Kind("a catalogue in MARCXML", _AS_METADATA),
    "abbyy.com/FineReader": _Kind("FineReader's own XML", "Export it as ALTO, Word or text."),
    "schemas.microsoft.com/office/2006/xmlPackage": _Kind("a Word file saved as XML", _AS_WORD),
    "iiif.io/api/presentation": _Kind(
        "a IIIF manifest, which only points to pictures",
        "Download the work's text, ALTO or PDF from the library's site.",
    ),
}
_JSON = (
    _Kind("a bibliography in CSL JSON", _AS_METADATA, "type title issued"),
    _Kind("an export of Zotero", _AS_METADATA, "itemType"),
    _Kind("an export of Omeka", _AS_TABLE, "o:id"),
    _Kind("a transcript in Whisper's JSON", "Export it as SRT, VTT or text.", "segments"),
    _Kind("a Jupyter notebook", _AS_TEXT, "cells nbformat"),
    _Kind("JSON-LD other than NIF or Tropy's", _AS_TABLE, "@context"),
)
_READ_INSIDE = ("docx", "odt", "epub", "rtf")


def _by_sign(*kinds: _Kind) -> dict[str, _Kind]:
    return {sign: kind for kind in kinds for sign in kind.signs.split()}


_NEVER_READ_SUFFIXES = _by_sign(*_NEVER_READ)
_BY_SUFFIX = _by_sign(*_NEVER_READ, *_OTHER_SUFFIXES)
_BY_ROOT = _by_sign(*_XML)


def is_never_read(source: Source) -> bool:
    """Says whether no reader need be asked. A '.doc' is often RTF inside, and that is read."""
    inside = kind_inside(source)
    if inside in ("locked", "doc"):
        return True
    return source.suffix[1:] in _NEVER_READ_SUFFIXES and inside not in _READ_INSIDE


def why_unread(source: Source) -> str:
    """Returns the cause, for a file that no reader takes. Raises for one that is plainly broken."""
    if not source.data:
        return "The file is empty."
    if kind := _office_kind(source) or _BY_SUFFIX.get(source.suffix[1:]):
        return str(kind)
    if is_table(source):
        read_rows(source)
    try:
        if not source.text.strip():
            return "The file is empty."
    except TagwiseError as error:
        return str(_binary_kind(source) or error)
    if source.suffix in (".json", ".jsonl", ".ndjson", ".jsonld"):
        _check_json(source)
    return str(
        _structured_kind(source)
        or "It is in no format that Tagwise reads. If it is plain text, give it a name that ends "
        "in .txt. Annotations can come as CoNLL, TEI, a spreadsheet or an annotation tool's export."
    )


def _office_kind(source: Source) -> _Kind | None:
    """Apple's programs all write the same parts, so there the suffix says more."""
    inside = kind_inside(source)
    if inside == "locked":
        return _LOCKED
    if inside == "pages" and source.suffix in (".numbers", ".key"):
        return _BY_SUFFIX["numbers" if source.suffix == ".numbers" else "pptx"]
    return _BY_SUFFIX.get(inside or "")


def _binary_kind(source: Source) -> _Kind | None:
    """Goes by the file's first and last bytes, since its name says nothing, or the wrong thing."""
    import puremagic

    if source.data.startswith(b"PK\x03\x04"):
        return _Kind("a zip under another name", "Give it a name that ends in .zip.")
    try:
        matches = puremagic.magic_string(source.data)
    except puremagic.PureError:
        return None
    for match in matches:
        media_type = match.mime_type.partition("/")[0]
        kind = _BY_SUFFIX.get(match.extension.rpartition(".")[2]) or _BY_MEDIA_TYPE.get(media_type)
        if kind and len(match.byte_match.strip(b"\0")) > 2:
            return kind
    return None


def _structured_kind(source: Source) -> _Kind | None:
    """Returns the kind of an XML or JSON file."""
    root, objects = root_name(source), sample_objects(source)
    if not (root or objects):
        return None
    if root in _BY_ROOT:
        return _BY_ROOT[root]
    start = head(source, 2_000)
    if kind := next((kind for sign, kind in _BY_NAMESPACE.items() if sign in start), None):
        return kind
    if root:
        return _Kind(
            f"XML of a kind that Tagwise does not read (<{root}>)",
            "Export it as TEI, EAD, PAGE, ALTO, a spreadsheet or plain text.",
        )
    keys = objects[0].keys()
    unknown = _Kind(
        "JSON in no format that Tagwise reads",
        "If an annotation tool wrote it, check that each record has its text and its names. "
        "Or export it as a spreadsheet (CSV), with a document a row.",
    )
    return next((kind for kind in _JSON if keys >= set(kind.signs.split())), unknown)


def _check_json(source: Source) -> None:
    try:
        source.parse_json()
    except json.JSONDecodeError as error:
        raise TagwiseError(
            f"It is not valid JSON: it breaks off or goes wrong on line {error.lineno}, "
            f"column {error.colno}. Export it again."
        ) from error
