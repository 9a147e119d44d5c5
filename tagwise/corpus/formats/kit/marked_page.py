"""Finds in a page's text the names that Label Studio marked in its HTML."""

import re
from typing import Any

from tagwise.corpus.formats.kit.collector import position, string
from tagwise.corpus.formats.kit.html_text import parse_html, visible_text
from tagwise.corpus.formats.kit.safe_xml import Element
from tagwise.corpus.model import UNPLACED

_UNSEEN = ("script", "style")


def is_on_a_page(value: dict[str, Any]) -> bool:
    """Says whether a name's place is given as a path through HTML."""
    return "startOffset" in value and isinstance(value.get("start"), str)


class MarkedPage:
    """A page's `text`, beside its text nodes, in which Label Studio counts."""

    def __init__(self, html: str) -> None:
        root = parse_html(html)
        self.text = visible_text(root)
        self._pieces: list[str] = []
        self._length = 0
        self._starts: dict[str, int] = {}
        for body in root.iterfind("body"):
            self._walk(body, "")
        self._nodes = "".join(self._pieces)

    def locate(self, value: dict[str, Any]) -> tuple[int, int, str | None]:
        """Returns a name's start, end and words in `text`. One that is not found has no position.

        Its path says which of the places with those words is meant.
        """
        start, end = (self._offset(value, edge) for edge in ("start", "end"))
        quote = string(value.get("text") or self._nodes[start:end]).replace("\\n", "\n").strip()
        pattern = re.compile(r"\s*".join(map(re.escape, "".join(quote.split()))))
        marked = [match.start() for match in pattern.finditer(self._nodes)] if quote else []
        seen = [match.span() for match in pattern.finditer(self.text)] if quote else []
        if not marked or len(marked) != len(seen):
            return (*seen[0], quote) if len(seen) == 1 else (UNPLACED, UNPLACED, quote or None)
        return *seen[min(range(len(marked)), key=lambda n: abs(marked[n] - start))], quote

    def _offset(self, value: dict[str, Any], edge: str) -> int:
        if (node := self._starts.get(value[edge])) is not None:
            return node + position(value[f"{edge}Offset"])
        return position(value.get("globalOffsets", {}).get(edge, 0))

    def _walk(self, element: Element, path: str) -> None:
        numbers: dict[str, int] = {}

        def step(name: str) -> str:
            numbers[name] = numbers.get(name, 0) + 1
            return f"{path}/{name}[{numbers[name]}]"

        def take(text: str | None) -> None:
            if text:
                self._starts[step("text()")] = self._length
                self._pieces.append(text)
                self._length += len(text)

        take(None if element.tag in _UNSEEN else element.text)
        for child in element:
            self._walk(child, step(str(child.tag)))
            take(child.tail)
