"""The one HTML parser, and the text of a page as a reader sees it."""

import re
from collections.abc import Mapping

from lxml import etree

from tagwise.corpus.formats.kit.headings import Heading, marked, take_marks
from tagwise.corpus.formats.kit.safe_xml import Element

_DEEPEST = 150
_NAME = re.compile(r"[a-z][a-z0-9]*")
_ATTRIBUTES = ("style", "class", "title", "align", "valign", "role", "href")
_BLOCKS = ("section", "dl", "dt", "dd", "hr", "center", "caption", "details", "summary")
"""What browsers put on lines of their own, and inscriptis would run together."""
_WITHOUT_ELEMENTS = ("script", "style", "title", "textarea")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _ShallowTree:
    """A parser target that puts elements past a depth side by side, and so loses no text.

    Tags that are never closed nest without end, and lxml's own tree stops at 256 levels.
    """

    def __init__(self) -> None:
        self._builder = etree.TreeBuilder()
        self._open: list[tuple[str, bool]] = []
        """Each open tag, and whether it is open in the tree too."""
        self._builder.start("html", {})
        self._language = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag if _NAME.fullmatch(tag) else "span"
        kept = {k: _NOT_IN_XML.sub(" ", attributes[k]) for k in _ATTRIBUTES if k in attributes}
        if "epub:type" in attributes:
            kept["role"] = _NOT_IN_XML.sub(" ", f"{kept.get('role', '')} {attributes['epub:type']}")
        if tag == "html":
            self._language = attributes.get("lang") or attributes.get("xml:lang") or ""
        nests = len(self._open) < _DEEPEST or tag in _WITHOUT_ELEMENTS
        self._open.append((tag, nests))
        if tag != "html":
            self._builder.start(tag if nests else _flat(tag), kept)  # type: ignore[arg-type]
            if not nests:
                self._builder.end(_flat(tag))

    def end(self, _tag: str) -> None:
        tag, nests = self._open.pop()
        if tag not in ("html", "br") and not nests:
            self._builder.start(_flat(tag), {})
        if tag != "html" and (nests or tag != "br"):
            self._builder.end(tag if nests else _flat(tag))

    def data(self, text: str) -> None:
        self._builder.data(_NOT_IN_XML.sub(" ", text))

    def close(self) -> Element:
        while self._open:
            self.end("")
        self._builder.end("html")
        root = self._builder.close()
        root.set("lang", _NOT_IN_XML.sub(" ", self._language))
        return root


def _flat(tag: str) -> str:
    """What stands for a tag that cannot hold its content: a part of a table or list is a line."""
    return "div" if tag in ("table", "tr", "td", "th", "ul", "ol", "li") else tag


def parse_html(html: str) -> Element:
    """Returns the root of any page, however broken. It opens no file and no address.

    The root has the page's `lang`, and an element's `role` includes its `epub:type`.
    """
    parser = etree.HTMLParser(target=_ShallowTree(), encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    root: Element = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    return root


def visible_text(root: Element) -> str:
    """Returns the page's text without markup, scripts or hidden parts."""
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig

    css = CSS_PROFILES["strict"] | dict.fromkeys(_BLOCKS, CSS_PROFILES["strict"]["div"])
    text = Inscriptis(root, ParserConfig(css=css)).get_text()
    lines = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def text_with_headings(root: Element) -> tuple[str, list[Heading]]:
    """Returns the visible text and its headings. It leaves marks in the tree."""
    for heading in root.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        _mark_first_word(heading, int(str(heading.tag)[1]))
    return take_marks(visible_text(root))


def _mark_first_word(element: Element, level: int) -> bool:
    if element.text and element.text.strip():
        element.text = marked(element.text, level)
        return True
    for child in element:
        if _mark_first_word(child, level):
            return True
        if child.tail and child.tail.strip():
            child.tail = marked(child.tail, level)
            return True
    return False
