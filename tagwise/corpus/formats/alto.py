"""ALTO: OCR text, with names where its elements refer to a NamedEntityTag."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, mention
from tagwise.corpus.formats.kit.pages import page_reading
from tagwise.corpus.formats.kit.safe_xml import Element, descendants, parse_xml, root_name
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Mention


def detect(source: Source) -> bool:
    return root_name(source) == "alto"


def read(source: Source) -> Reading:
    """Reads a page. Neighbouring words that refer to the same tag are one name."""
    root, collector = parse_xml(source), Collector(source, "page tags")
    tags = {tag.get("ID", ""): tag for tag in descendants(root, "NamedEntityTag")}
    unused, pieces, length = set(tags), [], 0
    names: list[Mention] = []
    running: dict[str, int] = {}
    for gap, word, references in _words(root, collector):
        start = length + len(gap)
        length = start + len(word)
        pieces += [gap, word]
        before, running = {} if gap == "\n\n" else running, {}
        for key in sorted(references & tags.keys()):
            unused.discard(key)
            running[key] = before.get(key, len(names))
            if key in before:
                names[before[key]] = names[before[key]]._replace(end=length)
            else:
                label = tags[key].get("TYPE") or tags[key].get("LABEL")
                names.append(mention(start, length, label, link=tags[key].get("URI")))
    collector.count("Left out {} to which no word refers.", "NamedEntityTag", len(unused))
    return page_reading(source, collector, "".join(pieces), names)


def _reading_order(root: Element) -> dict[str, int]:
    """The place of each id that `ReadingOrder` refers to."""
    references = (e.get("REF", "") for top in descendants(root, "ReadingOrder") for e in top.iter())
    ids = dict.fromkeys(id_ for reference in references for id_ in reference.split())
    return {id_: number for number, id_ in enumerate(ids)}


def _in_order(elements: Iterable[Element], rank: dict[str, int]) -> Iterable[Element]:
    """Sorts elements by the reading order's `rank` of ids.

    Each has its own place, its first part's, or its holder's. The rest end their page.
    """

    def place(pair: tuple[int, Element]) -> tuple[int, int]:
        page, element = pair
        inside = [rank[id_] for e in element.iter() if (id_ := e.get("ID", "")) in rank]
        above = (rank[id_] for e in element.iterancestors() if (id_ := e.get("ID", "")) in rank)
        return page, min(inside, default=next(above, len(rank)))

    if not rank:
        return elements
    pages = groupby(elements, lambda element: next(element.iterancestors("{*}Page"), None))
    numbered = [(number, e) for number, (_, on_page) in enumerate(pages) for e in on_page]
    return [element for _, element in sorted(numbered, key=place)]


def _words(root: Element, collector: Collector) -> Iterator[tuple[str, str, set[str]]]:
    """Each word with the white space before it, and the tags that it or its line refers to."""
    gap, broken, completed = "", False, False
    rank = _reading_order(root)
    for block in _in_order(descendants(root, "TextBlock"), rank):
        for line in _in_order(descendants(block, "TextLine"), rank):
            for string in descendants(line, "String"):
                word, part = string.get("CONTENT", ""), string.get("SUBS_TYPE")
                if part == "HypPart2" and completed:
                    word = ""
                completed = part == "HypPart1" and bool(string.get("SUBS_CONTENT"))
                if word := (string.get("SUBS_CONTENT", "") if completed else word).strip():
                    holders = (string, line, block)
                    references = {key for e in holders for key in e.get("TAGREFS", "").split()}
                    yield "" if broken else gap, word, references
                    gap, broken = " ", False
            hyphenated = line.find("{*}HYP") is not None
            collector.count("Joined {} broken over two lines.", "word", hyphenated or completed)
            broken = hyphenated and not completed
            if gap == " ":
                gap = "\n"
        gap = gap and "\n\n"


READER = Reader("alto", "ALTO", detect, read, priority=80)
