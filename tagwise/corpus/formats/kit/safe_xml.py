"""The one XML parser. It opens no file and no address, and bounds nesting and entities."""

import re
from collections.abc import Iterator
from html.entities import html5, name2codepoint
from typing import TypeAlias

from lxml import etree

from tagwise.corpus.formats.limits import LimitError
from tagwise.corpus.formats.source import Source, head
from tagwise.errors import TagwiseError

Element: TypeAlias = etree._Element
XML = "{http://www.w3.org/XML/1998/namespace}"

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)")
_DOCTYPE = re.compile(r"<!DOCTYPE\s+(?:[\w.-]+:)?([\w.-]+)")
_DECLARATION = re.compile(r"\A(\s*)(?:<\?xml\s[^>]*>)?")
_REFERENCE = re.compile(r"&(?:#(\d{1,2})|#[xX]0{0,2}([01]?[0-9a-fA-F])|([A-Za-z][\w.-]{0,39}));")
_SUBSET = re.compile(r"""<!DOCTYPE\s(?:"[^"]*+"|'[^']*+'|[^\[>"'])*+\[""")
_IN_SUBSET = re.compile(
    r"""<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|"[^"]*+"?|'[^']*+'?|(?P<call>%[\w.:-]++;)|(?P<end>\])""",
    re.DOTALL,
)
_CHARACTERS = {
    **{name[:-1]: ord(text) for name, text in html5.items() if name[-1] == ";" and len(text) == 1},
    **name2codepoint,
}
"""HTML's named characters, which take in ISO's sets for Latin, Cyrillic and publishing."""
_STAND_IN = 0xFDD0
"""The first of 32 non-characters, which carry XML 1.1's control characters through the parser."""
_CONTROLS = {_STAND_IN + code: code for code in range(32)}
_TOO_LONG = "has more than the limit of 10 MB of text in one run. Split it into shorter documents."
_LIMITS = {
    "Excessive depth": "has elements more than 256 deep, which is the limit. Close its tags.",
    "too long": _TOO_LONG,
    "too big": _TOO_LONG,
    "huge text": _TOO_LONG,
    "Buffer size limit": _TOO_LONG,
}
"""By what libxml2 says."""


class _NothingOutside(etree.Resolver):
    """libxml2 asks for a DTD in spite of `load_dtd=False` once `collect_ids` is off."""

    def resolve(self, _address: str, _public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


def root_name(source: Source) -> str | None:
    """Returns the root element's name without its prefix, or None if the file is not XML."""
    start = head(source)
    if not start.startswith("<"):
        return None
    start = _COMMENT.sub("", start)
    match = _DOCTYPE.search(start) or _FIRST_TAG.search(start)
    return match[1] if match else None


def parse_xml(source: Source, *, controls: bool = False) -> Element:
    """Returns the root, without comments. Entities are the file's own and those of HTML.

    Control characters become spaces or, with `controls`, stand-ins for `with_controls` to undo.
    """
    declared = {*re.findall(r"<!ENTITY\s+([\w.-]+)", source.text), "amp", "lt", "gt", "quot"}
    text = _without_parameter_entities(_DECLARATION.sub(r"\1", source.text, count=1))
    header_end = text.find("</teiHeader>") if "<!DOCTYPE" in head(source) else -1

    def resolve(match: re.Match[str]) -> str:
        if name := match[3]:
            if name not in declared and name in _CHARACTERS:
                return f"&#{_CHARACTERS[name]};"
            # Older TEI headers take stock phrases from a DTD. The text does not depend on them.
            return "\ufffd" if name not in declared and match.end() <= header_end else match[0]
        code = int(match[1]) if match[1] else int(match[2], 16)
        if code >= 32 or chr(code) in "\t\n\r":
            return match[0]
        return chr(_STAND_IN + code) if controls else " "

    text = _REFERENCE.sub(resolve, text)
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_NothingOutside())
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if limit := next((said for sign, said in _LIMITS.items() if sign in error.msg), None):
            raise LimitError(f"Line {error.lineno} {limit}") from error
        cause = re.sub(r",? (?:line \d+, column \d+|use XML_PARSE_HUGE.*|see xml.*)", "", error.msg)
        remedy = "Mend that line, or export the file again."
        if "entity" in cause.lower():
            remedy = "Entities from other files are never fetched: write out what they stand for."
        raise TagwiseError(
            f"Line {error.lineno} is not valid XML ({cause.strip()}). {remedy}"
        ) from error


def _without_parameter_entities(text: str) -> str:
    """Drops each `%name;` from the DOCTYPE. They call in other files, which are never fetched."""
    start = text.find("<!DOCTYPE")
    if start < 0 or not (subset := _SUBSET.match(text, start)):
        return text
    pieces, done = [], 0
    for token in _IN_SUBSET.finditer(text, subset.end()):
        if token["end"]:
            break
        if token["call"]:
            pieces.append(text[done : token.start()])
            done = token.end()
    return "".join([*pieces, text[done:]])


def with_controls(text: str) -> str:
    return text.translate(_CONTROLS)


def local(element: Element) -> str:
    """Returns the element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def descendants(element: Element, *names: str) -> Iterator[Element]:
    """Yields the elements with these names in any namespace, itself too, in document order."""
    return element.iter(*(f"{{*}}{name}" for name in names))


def text_of(element: Element | None) -> str:
    """Returns all text inside, with white space tidied."""
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
