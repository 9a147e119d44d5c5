"""hOCR: the pages of Tesseract, OCRopus, Kraken and the Internet Archive, as running text."""

import re
from collections.abc import Iterator

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.html_text import parse_html
from tagwise.corpus.formats.kit.safe_xml import Element, text_of
from tagwise.corpus.formats.kit.typesetting import PrintedLine, running_text
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.formats.texts import one_text

_PAGE = re.compile(r"""<\w+\s[^<>]*class\s*=\s*["']?(?:[\w -]* )?ocr_page\b""", re.IGNORECASE)
_BOX = re.compile(r"bbox\s+-?\d+\s+(\d{1,9})\s+-?\d+\s+(\d{1,9})")
_LINES = {"ocr_line", "ocrx_line"}
_WORDS = {"ocrx_word", "ocr_word"}
_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block"}


def detect(source: Source) -> bool:
    start = head(source)
    return source.suffix == ".hocr" or (start.startswith("<") and bool(_PAGE.search(start)))


def read(source: Source) -> Reading:
    """Reads one document. The option `keep_margins` keeps running heads and page numbers."""
    root = parse_html(source.text)
    page_elements = [element for element in root.iter() if "ocr_page" in _classes(element)]
    pages = [list(_lines(page, _edges(page)[1])) for page in page_elements or root.iterfind("body")]
    text, notes = running_text(pages, keep_margins=bool(source.options.get("keep_margins")))
    return one_text(source, re.sub(r"\n{3,}", "\n\n", text), *notes)


def _lines(element: Element, page_height: int) -> Iterator[PrintedLine]:
    """Whatever holds words is a line: Tesseract calls some `ocr_header` or `ocr_caption`."""
    worded = any(_classes(child) & _WORDS for child in element)
    if worded or _classes(element) & _LINES or not any(map(_classes, element.iterdescendants())):
        words = ["".join(text_of(w).split()) for w in element.iter() if _classes(w) & _WORDS]
        top, bottom = _edges(element)
        if text := " ".join(filter(None, words)) or text_of(element):
            yield PrintedLine(
                text, (top + bottom) / 2 / page_height if bottom and page_height else None
            )
    else:
        for child in element:
            yield from _lines(child, page_height)
    if _classes(element) & _BLOCKS:
        yield PrintedLine("")


def _classes(element: Element) -> set[str]:
    return {name for name in element.get("class", "").split() if name.startswith("ocr")}


def _edges(element: Element) -> tuple[int, int]:
    """The top and the bottom of its box, or zeros."""
    box = _BOX.search(element.get("title", ""))
    return (int(box[1]), int(box[2])) if box else (0, 0)


READER = Reader("hocr", "hOCR", detect, read, priority=82)
