"""TEI's elements for names, and the mentions that they stand for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tagwise.corpus.formats.kit.collector import mention
from tagwise.corpus.formats.kit.safe_xml import XML, Element, descendants, local
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.labels import DEFAULT_MAP
from tagwise.corpus.model import Mention

NAMES = ("persName", "placeName", "orgName", "rs", "name")
PLACES = ("geogName", "settlement", "country", "region", "district", "bloc")
"""Names when they stand alone, and mere parts inside another name."""
ELEMENTS = {"PER": "persName", "LOC": "placeName", "ORG": "orgName"}
RESPONSIBLE = "tagwise"
"""The id in the @resp of the names that Tagwise adds. It gets a number if it is taken."""

_WRITTEN = (*NAMES, *PLACES, "date")
_ADDED = re.compile(rf"#{RESPONSIBLE}\d*")


@dataclass(slots=True)
class Stretch:
    """A part of the reading text, in which an element's words stand.

    It runs from the first character written after it was opened, to the last before it was closed.
    """

    start: int | None = None
    end: int = 0

    @property
    def filled(self) -> bool:
        return self.start is not None and self.start < self.end


def count_names(element: Element) -> int:
    return sum(1 for _ in descendants(element, *NAMES))


def is_added(element: Element) -> bool:
    """Says whether it is a name that Tagwise wrote into an edition."""
    return bool(_ADDED.fullmatch(element.get("resp", ""))) and local(element) in _WRITTEN


def label_of(element: Element) -> str:
    """Returns the element's name or, for `rs` and `name`, its type."""
    name = local(element)
    return (element.get("type") or name) if name in ("rs", "name") else name


def type_of(label: str, kinds: Mapping[str, str]) -> str:
    """Returns a label as one word for @type: as it is, unless the user has mapped it to another."""
    by_default = DEFAULT_MAP.get(label.strip().casefold()) == kinds[label]
    word = "_".join((label if by_default else kinds[label]).split())
    return "".join(character if character.isprintable() else "_" for character in word)


def link_of(element: Element, tally: Tally) -> str | None:
    """Returns its @ref, else its @key."""
    addresses = element.get("ref", "").split()
    if len(addresses) > 1:
        tally.count("Kept one of several links, Wikidata or the first, for {}.", "name")
    return min(addresses, key=lambda a: "wikidata" not in a, default=element.get("key"))


def inline_mentions(
    names: Iterable[tuple[Element, Stretch]], tally: Tally, *, ours: bool
) -> list[Mention]:
    """Returns a mention for each name. Parts that @prev or @next chain together are one."""
    mentions: list[Mention] = []
    begun: dict[str, int] = {}
    awaited: dict[str, int] = {}
    for element, stretch in names:
        reference = f"#{element.get(f'{XML}id')}"
        number = begun.get(element.get("prev", ""), awaited.get(reference, len(mentions)))
        if number < len(mentions):
            if stretch.filled:
                mentions[number] = mentions[number]._replace(end=stretch.end)
        elif stretch.filled:
            mentions.append(_mention(element, stretch, tally, ours=ours))
        else:
            tally.count("Left out {} with no reading text in it.", "name")
            continue
        begun[reference] = awaited[element.get("next", "")] = number
    return mentions


def _mention(element: Element, stretch: Stretch, tally: Tally, *, ours: bool) -> Mention:
    """In what Tagwise wrote, @n holds a label that no element or @type can."""
    label = label_of(element)
    label = element.get("n", label) if ours or is_added(element) else label
    certainty = re.fullmatch(r"[01](\.\d+)?|\d(\.\d+)?e-\d+", element.get("cert", ""))
    link = link_of(element, tally)
    return mention(stretch.start, stretch.end, label, None, certainty and certainty[0], link)
