"""The reading text of one `<TEI>` element, as the user's choices shape it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from tagwise.corpus.formats.base import ALL_PARTS, chosen_parts
from tagwise.corpus.formats.kit.safe_xml import Element, descendants, local
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.tei.dating import DATES
from tagwise.corpus.formats.tei.inline_names import inline_mentions
from tagwise.corpus.formats.tei.outline import Branch, OutlineWalk
from tagwise.corpus.formats.tei.parts import Parts
from tagwise.corpus.formats.tei.sections import Section, cuts, sections
from tagwise.corpus.formats.tei.standoff import pointers, standoff_mentions
from tagwise.corpus.formats.tei.walk import Scope, Walk
from tagwise.corpus.model import Mention

_DATING = ("dateline", "docDate", "opener", "head", "closer")
"""Where a text may state its date, the most telling first."""
_QUOTED = ("floatingText", "quote", "q", "cit", "epigraph", "note", "list", "table", "figure", "lg")
"""A heading or a dateline in these is not that of the document."""


@dataclass(frozen=True, slots=True)
class TextChoices:
    """The options that shape a text. They are kept with the file, to read it in the same way."""

    notes: bool = False
    parts: tuple[str, ...] = ()
    split: bool = False
    both_hyphens: bool = True
    """False for the texts of studies in formats 1 and 2, which never change."""

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> Self:
        notes, split = (bool(options.get(name)) for name in ("notes", "split"))
        return cls(notes, chosen_parts(options), split, options.get("both_hyphens", True))

    @classmethod
    def stored(cls, options: Mapping[str, Any]) -> Self:
        """A file that was kept without these choices was read whole, and with one hyphen left."""
        return cls.given({"part": [ALL_PARTS], "both_hyphens": False, **options})

    def options(self) -> dict[str, Any]:
        return {
            "notes": self.notes,
            "part": list(self.parts),
            "split": self.split,
            "both_hyphens": self.both_hyphens,
        }


def editions_in(root: Element) -> list[Element]:
    """Returns the TEI elements that have a text."""
    return [e for e in descendants(root, "TEI", "TEI.2") if e.find("{*}text") is not None]


def text_number(edition: int, section: int, editions: int) -> int:
    """Returns the one number by which an `Original` knows a section of one of its editions."""
    return section * editions + edition


def edition_and_section(number: int, editions: int) -> tuple[int, int]:
    """Undoes `text_number`."""
    section, edition = divmod(number, editions)
    return edition, section


class ReadingText:
    """The text, the names that it marks inline or from a distance, and its sections.

    `ours` is a flat export of Tagwise. With `traced`, it has an `outline`.
    """

    def __init__(
        self,
        edition: Element,
        choices: TextChoices,
        tally: Tally,
        *,
        ours: bool = False,
        traced: bool = False,
    ) -> None:
        element = next(edition.iterfind("{*}text"))
        self.parts = Parts(element, choices.parts, notes=choices.notes)
        self.passed = self.parts.passed()
        starts = list(cuts(self.parts.root))
        watched = {*starts, *descendants(element, *_DATING)}
        marks_joins = element.find(".//*[@break='no']") is not None
        scope = Scope(
            self.passed, self.parts.commentaries(), watched, marks_joins, choices.both_hyphens
        )
        walk_type = OutlineWalk if traced or pointers(edition) else Walk
        self._walk = walk = walk_type(tally, scope, notes=choices.notes, ours=ours)
        walk.visit(element)
        self.text = walk.prose.text()
        self.mentions = inline_mentions(walk.names, tally, ours=ours)
        if isinstance(walk, OutlineWalk):
            inline = {mention.key for mention in self.mentions}
            distant = standoff_mentions(edition, walk.outline, self.text, tally)
            self.mentions += (mention for mention in distant if mention.key not in inline)
        self.whole = Section(0, 0, len(self.text))
        self.sections = sections(self.text, starts, walk.places)
        """What `split` would give."""
        self.is_split = choices.split and len(self.sections) > 1

    @property
    def outline(self) -> Branch:
        assert isinstance(self._walk, OutlineWalk)
        return self._walk.outline

    @property
    def documents(self) -> list[Section]:
        return self.sections if self.is_split else [self.whole]

    def document(self, number: int) -> Section:
        """Returns the one of `documents` with this number, or else the whole text."""
        return self._by_number.get(number, self.whole)

    def mentions_in(self, section: Section) -> list[Mention]:
        """Returns the names that start in a section, by offsets into its text."""
        if section is self.whole:
            return self.mentions
        ordered, start, end = self._ordered_mentions, section.start, section.end
        first, last = (bisect_left(ordered, edge, key=lambda m: m.start) for edge in (start, end))
        return [m.at(m.start - start, min(m.end, end) - start) for m in ordered[first:last]]

    def datelines(self, section: Section) -> list[Element]:
        """Returns what may date a section: datelines, then openers, headings and closers."""
        lines = self._datelines
        first, last = (
            bisect_left(lines, edge, key=lambda pair: pair[0])
            for edge in (section.start, section.end + 1)
        )
        elements = (element for _, element in lines[first:last])
        return sorted(elements, key=lambda element: _DATING.index(local(element)))

    def language(self, section: Section) -> str | None:
        """Returns the language that `<text>` and what is in it state for most of a section."""
        changes, lengths = self._walk.languages, Counter[str | None]()
        first = bisect_right(changes, section.start, key=lambda pair: pair[0]) - 1
        last = bisect_left(changes, section.end, key=lambda pair: pair[0])
        inside = changes[first:last]
        ends = [*(start for start, _ in inside[1:]), section.end]
        for (start, language), end in zip(inside, ends, strict=False):
            lengths[language] += end - max(start, section.start)
        return max(lengths, key=lengths.__getitem__, default=None)

    @cached_property
    def _by_number(self) -> dict[int, Section]:
        return {section.number: section for section in self.documents}

    @cached_property
    def _ordered_mentions(self) -> list[Mention]:
        return sorted(self.mentions, key=lambda mention: mention.start)

    @cached_property
    def _datelines(self) -> list[tuple[int, Element]]:
        """Each with its place in the text. One without words has that of the division around it."""
        places, lines = self._walk.places, []
        for element, place in places.items():
            if local(element) not in _DATING:
                continue
            if local(element) != "dateline" and next(descendants(element, *DATES), None) is None:
                continue
            around = list(element.iterancestors())
            if not any(local(ancestor) in _QUOTED for ancestor in around):
                holders = (places[e] for e in around if e in places and places[e].filled)
                holder = place if place.filled else next(holders, place)
                lines.append((holder.end if holder.start is None else holder.start, element))
        return sorted(lines, key=lambda pair: pair[0])
