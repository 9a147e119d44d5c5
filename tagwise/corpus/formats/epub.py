"""EPUB 2 and 3: the pages in the order of the spine, with the book's own description."""

import re
from collections.abc import Iterator
from posixpath import dirname, join, normpath
from urllib.parse import unquote

from tagwise.corpus.formats.base import EmptyFileError, Reader, Reading
from tagwise.corpus.formats.kit.headings import Heading
from tagwise.corpus.formats.kit.html_text import parse_html, text_with_headings
from tagwise.corpus.formats.kit.packages import Package, is_kind, opened
from tagwise.corpus.formats.kit.safe_xml import Element, descendants, text_of
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.kit.volumes import Volume, read_volume
from tagwise.corpus.formats.source import Source
from tagwise.errors import TagwiseError

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_OPF = "{http://www.idpf.org/2007/opf}"
_ENCRYPTION = "META-INF/encryption.xml"
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([\w:]++)((?:\s[^<>]*)?)/>")
"""In XHTML any element may close itself, but an HTML parser leaves <title/> open."""
_SOFT_HYPHEN = re.compile("\u00ad|&shy;|&#173;|&#x0*ad;", re.IGNORECASE)
_MARGINAL_ROLES = {"noteref", "pagebreak", "doc-noteref", "doc-pagebreak"}
_MARGINAL_CLASSES = set("pagenum pageno linenum lnum fnanchor noteref footnote-ref".split())
_LONGEST_NUMBER = 20
_TIME_OF_DAY = re.compile(r"(?<=\d)T\d.*")
_EVENTS_OF_THE_WORK = ("", "publication", "original-publication", "creation", "issued")
_FIRST_YEAR_OF_EBOOKS = 1971
_NO_DATE = ("0000", "0001", "0100", "0101")
"""What Calibre and others write for an unknown year."""


def read(source: Source) -> Reading:
    tally = Tally()
    with opened(source, "EPUB", "Download it again.") as package:
        rootfile = package.xml("META-INF/container.xml").find(".//{*}rootfile")
        opf_name = "" if rootfile is None else rootfile.get("full-path", "")
        opf = package.xml(opf_name)
        items = {item.get("id"): item for item in opf.iterfind("{*}manifest/{*}item")}
        spine = [items.get(ref.get("idref")) for ref in opf.iterfind("{*}spine/{*}itemref")]
        names = [_address(opf_name, item) for item in spine if item is not None and _is_text(item)]
        tally.count("Left out {} that the book lists but lacks.", "page", spine.count(None))
        _refuse_protected(package, names)
        pages = {name: _page(package.part(name), tally) for name in dict.fromkeys(names)}
        labels = dict(reversed(list(_contents(package, opf_name, list(items.values())))))
    text, headings, contents = _joined(pages, labels)
    if not text:
        raise EmptyFileError(
            "It is an EPUB with no text in it. If its pages are pictures, run text recognition "
            "(OCR) on them first."
        )
    date, stated_dates = _date_of_the_work(opf), _fields(opf, "date")
    notes = tally.sentences()
    if stated_dates and not date:
        notes.append("Took no date from it: the one that it gives seems to be the e-book's own.")
    metadata = {"title": _first(opf, "title"), "author": "; ".join(_authors(opf)), "date": date}
    volume = Volume(text, headings, metadata, _first(opf, "language"), contents)
    return read_volume(source, volume, *notes)


def _is_text(item: Element) -> bool:
    """Says whether it is a page, other than the table of contents that readers make a menu of."""
    return not (item.get("media-type", "").startswith("image/") or _is_navigation(item))


def _is_navigation(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _address(base: str, element: Element, attribute: str = "href") -> str:
    """Returns the name of the part that an element in the part `base` points to."""
    return normpath(join(dirname(base), unquote(element.get(attribute, "").partition("#")[0])))


def _refuse_protected(package: Package, pages: list[str]) -> None:
    """Many books encrypt only their fonts, which does no harm."""
    if _ENCRYPTION in package:
        references = descendants(package.xml(_ENCRYPTION), "CipherReference")
        if {_address("", reference, "URI") for reference in references}.intersection(pages):
            raise TagwiseError(
                "It is an EPUB with copy protection (DRM), so its text cannot be read. "
                "Ask the publisher or your library for a copy without it."
            )


def _page(part: Source, tally: Tally) -> tuple[str, list[Heading]]:
    """Numbers in the margin and marks of notes would stick to the name before them."""
    root = parse_html(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", _SOFT_HYPHEN.sub("", part.text)))
    for element in list(root.iter("a", "span", "sup", "div")):
        roles, classes = element.get("role", "").split(), element.get("class", "").split()
        marginal = _MARGINAL_ROLES.intersection(roles) or _MARGINAL_CLASSES.intersection(classes)
        if marginal and 0 < len(text_of(element)) <= _LONGEST_NUMBER:
            element.clear(keep_tail=True)  # type: ignore[call-arg]
            tally.count("Left out {} of a page, a line or a note.", "number")
    return text_with_headings(root)


def _contents(package: Package, opf_name: str, items: list[Element]) -> Iterator[tuple[str, str]]:
    """Yields the page and the label of each entry in the table of contents."""
    for item in items:
        if (name := _address(opf_name, item)) not in package:
            continue
        if _is_navigation(item):
            for link in parse_html(package.part(name).text).iterfind(".//nav[1]//a"):
                yield _address(name, link), text_of(link)
            return
        if item.get("media-type") == "application/x-dtbncx+xml":
            for point in descendants(package.xml(name), "navPoint"):
                for target in point.iterfind("{*}content"):
                    yield _address(name, target, "src"), text_of(point.find("{*}navLabel"))
            return


def _joined(
    pages: dict[str, tuple[str, list[Heading]]], labels: dict[str, str]
) -> tuple[str, list[Heading], list[Heading]]:
    """Returns the whole text, its headings, and the starts of the pages that have a label."""
    texts, headings, contents, offset = [], [], [], 0
    for name, (text, page_headings) in pages.items():
        if not text:
            continue
        texts.append(text)
        headings += [h._replace(start=h.start + offset, end=h.end + offset) for h in page_headings]
        if label := labels.get(name):
            contents.append(Heading(offset, offset, 1, label))
        offset += len(text) + 2
    return "\n\n".join(texts), headings, contents


def _fields(opf: Element, name: str) -> list[Element]:
    return [field for field in opf.iter(_DUBLIN_CORE + name) if text_of(field)]


def _first(opf: Element, name: str) -> str:
    return next(map(text_of, _fields(opf, name)), "")


def _authors(opf: Element) -> list[str]:
    """Translators and illustrators are creators too, with another role."""
    roles = {
        meta.get("refines"): text_of(meta)
        for meta in descendants(opf, "meta")
        if meta.get("property") == "role"
    }
    return [
        text_of(creator)
        for creator in _fields(opf, "creator")
        if (creator.get(f"{_OPF}role") or roles.get(f"#{creator.get('id')}", "aut")) == "aut"
    ]


def _date_of_the_work(opf: Element) -> str:
    """Returns the date of the text, or nothing.

    By the standard, `dc:date` is when the e-book came out, but many give the work's date there.
    It is the work's if it says so, is older than any e-book, or is a bare year.
    """
    dates = [
        (_TIME_OF_DAY.sub("", text_of(date)), date.get(f"{_OPF}event", "").lower())
        for date in _fields(opf, "date")
    ]
    for date, event in sorted(dates, key=lambda pair: "original" not in pair[1]):
        year = re.search(r"\d{4}", date)
        if not year or year[0] in _NO_DATE or event not in _EVENTS_OF_THE_WORK:
            continue
        if "original" in event or int(year[0]) < _FIRST_YEAR_OF_EBOOKS or date == year[0]:
            return date
    return ""


READER = Reader("epub", "EPUB", lambda source: is_kind(source, "epub", (".epub",)), read, 100)
