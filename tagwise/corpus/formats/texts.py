"""Plain text, Markdown and HTML, and what all files share that hold one text and no names."""

import re

from tagwise.corpus.formats.base import EmptyFileError, Reader, Reading
from tagwise.corpus.formats.kit.headings import marked, take_marks
from tagwise.corpus.formats.kit.html_text import parse_html, text_with_headings
from tagwise.corpus.formats.kit.safe_xml import text_of
from tagwise.corpus.formats.kit.volumes import Volume, read_volume
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Document

PLAIN = (".txt", ".text", "")
MARKDOWN = (".md", ".markdown")
PAGES = (".html", ".htm", ".xhtml")
WORD = (".docx", ".docm", ".dotx")
OPEN_DOCUMENT = (".odt", ".fodt", ".ott")
SUBTITLES = (".srt", ".vtt")
SUFFIXES = (*PLAIN, *MARKDOWN, *PAGES, *WORD, *OPEN_DOCUMENT, *SUBTITLES, ".rtf", ".epub", ".pdf")

LEFT_OUT_NOTES = "Left out the footnotes, endnotes and comments."


def one_text(source: Source, text: str, *notes: str) -> Reading:
    """Returns the reading of a file that gives only its text."""
    return read_volume(source, Volume(text), *notes)


def tidy_paragraphs(text: str) -> str:
    """Returns a word processor's text without its empty paragraphs."""
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _read_markdown(source: Source) -> Reading:
    """The words without their markup. Anything in angle brackets, such as <sic>, is text."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    has_front_matter = source.text.startswith("---")
    blocks: list[str] = []
    level = None
    for block in parser.parse(source.text):
        if block.type == "heading_open":
            # The line that closes YAML front matter looks like a heading's underline.
            underlined_first = has_front_matter and block.markup == "-" and not blocks
            level = None if underlined_first else int(block.tag[1])
        elif block.type == "heading_close":
            level = None
        elif block.children:
            parts = ("\n" if p.type.endswith("break") else p.content for p in block.children)
            blocks.append(marked("".join(parts), level))
        elif block.content:
            blocks.append(block.content.rstrip("\n"))
    return read_volume(source, Volume(*take_marks("\n\n".join(blocks))))


def _is_html(source: Source) -> bool:
    start = source.data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    return source.suffix in PAGES or start.startswith((b"<!doctype html", b"<html"))


def _read_html(source: Source) -> Reading:
    if source.options.get("task") == "content":
        if not source.text.strip():
            raise EmptyFileError("It has no text in it.")
        page = Document(source.path.stem or "text", source.text, kind="html")
        return Reading([page], stated_ids=False)
    root = parse_html(source.text)
    metadata = {"title": text_of(root.find(".//title"))}
    text, headings = text_with_headings(root)
    return read_volume(source, Volume(text, headings, metadata, root.get("lang")))


TEXT = Reader("text", "Plain text", lambda s: s.suffix in PLAIN, lambda s: one_text(s, s.text), 0)
MARKDOWN_TEXT = Reader("markdown", "Markdown", lambda s: s.suffix in MARKDOWN, _read_markdown, 35)
HTML = Reader("html", "HTML", _is_html, _read_html, 35)
