"""Writes names into a user's own TEI file. It only adds tags: every other byte stays."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from lxml import etree

from tagwise.corpus.formats.kit.safe_xml import Element, local, parse_xml
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.habits import Habits, Markup
from tagwise.corpus.formats.tei.inline_names import NAMES, PLACES, RESPONSIBLE
from tagwise.corpus.formats.tei.outline import Branch, TextRun
from tagwise.corpus.formats.tei.reading_text import (
    ReadingText,
    TextChoices,
    edition_and_section,
    editions_in,
)
from tagwise.corpus.formats.tei.source_map import SourceMap
from tagwise.corpus.formats.tei.tags import FORBIDDEN, nested_tags, start_tag, within_depth
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Mention

_TEI = "http://www.tei-c.org/ns/1.0"

# These follow the content models of TEI P5, and a test holds them against its schema.
HOLD_NAMES = frozenset(
    """ab abbr add addName addrLine author bibl byline cell cl closer corr damage date dateline del
    distinct docAuthor docDate emph expan foreign forename gloss head hi item l label lem measure
    mentioned mod note num opener orig p phr q quote rdg ref reg restore retrace rhyme roleName s
    said salute seg sic signed soCalled speaker stage street supplied surname term time title
    trailer u unclear""".split()
).union(NAMES, PLACES)
"""Any other element holds names if it has text of its own, but for these:"""
HOLD_NO_NAMES = frozenset(
    """am binaryObject c code constraint defaultVal depth dim egXML ex f formula g geo height ident
    idno interp locus m measureGrp memberOf msName oRef outputRendition pRef pc postBox postCode
    series string tag val w width""".split()
)
FIT_IN_NAMES = frozenset(
    """abbr add addName addSpan affiliation alt altGrp am anchor app c caesura cb certainty choice
    cit cl code corr damage damageSpan date del delSpan dim distinct ellipsis email emph eventName
    ex expan foreign forename formula fs fw g gap gb genName geo geogFeat gloss graphic handShift hi
    ident idno incident index interp interpGrp join joinGrp kinesic link linkGrp location m material
    measure media mentioned metamark milestone mod nameLink note noteGrp num objectName offset orig
    origDate origPlace pause pb pc persPronouns phr precision ptr q quote redo ref reg respons
    restore retrace rhyme roleName ruby s said secl seg shift sic soCalled space span spanGrp stamp
    subst substJoin supplied surname surplus term time title unclear undo unit vocal w witDetail
    writing lb""".split()
).union(NAMES, PLACES)

_DEEPEST = 50
"""How many new names may overlap in one place."""


class UnwritableNameError(Exception):
    """Says why, as the end of a sentence about the name."""


class NamePart(NamedTuple):
    """What one pair of tags encloses, by offsets into the file."""

    start: int
    end: int
    parent: Element


def name_parts(branch: Branch, start: int, end: int, source: SourceMap) -> list[NamePart]:
    """Returns where a name's tags can stand: around all of a span, or else around its parts.

    The parts are as few as XML and TEI allow, and in the order of the reading text.
    """
    items, parent = branch.within(start, end), branch.element
    if len(items) == 1 and isinstance(items[0], Branch) and _holds_names(items[0]):
        return name_parts(items[0], start, end, source)
    holds = _holds_names(branch)
    if parent is not None and not holds and (not items or TextRun in map(type, items)):
        raise UnwritableNameError(f"TEI allows no name inside <{local(parent)}>")
    parts = []
    for fitting, group in groupby(items, lambda item: holds and _fits(item, start, end)):
        filled = [item for item in group if item.stretch.filled]
        if not fitting:
            for item in filled:
                assert isinstance(item, Branch)
                parts += name_parts(item, start, end, source)
        elif filled and parent is not None:
            first = _edge(filled[0], start, source, after=False)
            parts.append(NamePart(first, _edge(filled[-1], end, source, after=True), parent))
    return parts


def _holds_names(branch: Branch) -> bool:
    if (name := _tei_name(branch)) is None:
        return False
    return name in HOLD_NAMES or (branch.has_own_text and name not in HOLD_NO_NAMES)


def _fits(item: Branch | TextRun, start: int, end: int) -> bool:
    """Whether the name's tags can enclose it."""
    if isinstance(item, TextRun):
        return True
    stretch = item.stretch
    whole = not stretch.filled or (start <= (stretch.start or 0) and stretch.end <= end)
    return whole and not item.moved and _tei_name(item) in FIT_IN_NAMES


def _tei_name(branch: Branch) -> str | None:
    """None for an element of another vocabulary, such as MathML."""
    if branch.element is None:
        return None
    name, root = etree.QName(branch.element), etree.QName(branch.element.getroottree().getroot())
    return name.localname if name.namespace in (_TEI, root.namespace) else None


def _edge(item: Branch | TextRun, position: int, source: SourceMap, *, after: bool) -> int:
    assert item.element is not None
    if isinstance(item, Branch):
        place = source.after(item.element) if after else source.before(item.element)
    else:
        stretch = item.stretch
        character = min(position, stretch.end) - 1 if after else max(position, stretch.start or 0)
        place = source.beside(item.element, item.offset(character), tail=item.tail, after=after)
    if place is None:
        raise UnwritableNameError("it starts or ends inside an entity or a CDATA section")
    return place


class PresentNames:
    """The names that a text has already, which no new name may double.

    `kinds` leads from any label to its kind, such as PER.
    """

    def __init__(self, names: Sequence[Mention], outline: Branch, kinds: Mapping[str, str]) -> None:
        self._kinds = kinds
        self._names = sorted([*names, *_dates(outline)], key=lambda name: name.start)
        self._reach = list(accumulate((name.end for name in self._names), max))

    def same(self, name: Mention, text: str) -> Mention | None:
        """Returns the one that is this name. Raises if the name would double another."""
        first = bisect_left(self._reach, name.start + 1)
        near = self._names[first : bisect_left(self._names, name.end, key=lambda m: m.start)]
        clash = None
        for other in (other for other in near if other.end > name.start):
            alike = self._kinds[other.label] == self._kinds[name.label]
            starts, ends = sorted((other.start, name.start)), sorted((other.end, name.end))
            in_place = not (text[slice(*starts)] + text[slice(*ends)]).strip()
            if alike and in_place:
                return other
            clash = other if alike or in_place else clash
        if clash:
            marked = " ".join(text[clash.start : clash.end][:80].split())
            raise UnwritableNameError(f"the file already marks “{marked}” there, as {clash.label}")
        return None


def _dates(outline: Branch) -> Iterator[Mention]:
    """They are not read as names, but a tagger's date would double them."""
    for item in outline.descendants():
        element = item.element if isinstance(item, Branch) else None
        if element is not None and local(element) == "date" and item.stretch.filled:
            yield Mention(item.stretch.start or 0, item.stretch.end, "date")


@dataclass(slots=True)
class Insertions:
    """What became of one text's names."""

    added: Counter[tuple[str, Markup]] = field(default_factory=Counter)
    """How many were written, by their label and its markup."""
    present: int = 0
    """Those that the edition had already."""
    unlinked: list[Mention] = field(default_factory=list)
    """Those of them that have an identifier which the edition lacks."""
    refused: list[tuple[Mention, str]] = field(default_factory=list)
    """Each with its reason."""


class Edition:
    """One TEI file: `add` the names of each of its texts, then take it `written`."""

    def __init__(self, data: bytes, options: Mapping[str, Any], habits: Habits) -> None:
        """The file's own way to mark a kind of name comes before `habits`."""
        self._source = Source("edition.xml", data, options=options)
        self._last_read: tuple[tuple[int, TextChoices], ReadingText, PresentNames] | None = None
        self._taken: set[tuple[int, int, str]] = set()
        self._root = parse_xml(self._source)
        self._editions = editions_in(self._root)
        self._map = SourceMap(self._source.text, self._root)
        self._habits = Habits(habits.kinds, habits)
        self._habits.learn(self._root)
        self._names: list[tuple[Mention, list[NamePart]]] = []
        self._encoding = self._source.derived["encoding"]
        typed = self._source.text.encode(self._encoding, "replace")
        self._mark = data[: -len(typed)] if data.endswith(typed) else None
        """The byte-order mark, or None if decoding the file and encoding it again changes it."""

    def add(
        self,
        number: int,
        text: str,
        names: Sequence[Mention],
        options: Mapping[str, Any] | None = None,
    ) -> Insertions:
        """Takes names in `text`, which is the file's text of this number but for its white space.

        `options` are those with which it was read, if they are not the file's.
        """
        index, section_number = edition_and_section(number, len(self._editions))
        whole, present = self._read(index, TextChoices.stored(options or self._source.options))
        section, done = whole.document(section_number), Insertions()
        reading = whole.text[section.start : section.end]
        theirs, ours = _printed(text), [section.start + offset for offset in _printed(reading)]
        if self._mark is None:
            return Insertions(refused=[(name, "the file's encoding is damaged") for name in names])
        if "".join(text.split()) != "".join(reading.split()):
            return Insertions(refused=[(name, "the file has another text") for name in names])
        names = sorted(names, key=lambda name: (name.start, -name.end))
        shallow = set(within_depth(names, _DEEPEST))
        for name in names:
            first, last = bisect_left(theirs, name.start), bisect_left(theirs, name.end) - 1
            try:
                if first > last:
                    raise UnwritableNameError("it is only white space")
                placed = name.at(ours[first], ours[last] + 1)
                if same := present.same(placed, whole.text):
                    done.present += 1
                    if canonical(name.link) != NIL and not same.link:
                        done.unlinked.append(name)
                    continue
                parts = name_parts(whole.outline, placed.start, placed.end, self._map)
                key = parts[0].start, parts[-1].end, self._habits.kinds[placed.label]
                if key in self._taken or name not in shallow:
                    raise UnwritableNameError("other new names stand in its place")
                self._names.append((placed, parts))
                self._taken.add(key)
                done.added[placed.label, self._habits.markup(placed.label)] += 1
            except UnwritableNameError as error:
                done.refused.append((name, str(error)))
        return done

    def written(self, responsibility: str, responsible: str) -> bytes:
        """Returns the file with the names, and with a `respStmt` that they point to."""
        if not self._names or self._mark is None:
            return self._source.data
        text = self._source.text
        numbers = re.findall(rf"""id\s*=\s*["']{RESPONSIBLE}(\d{{0,6}})""", text)
        id_ = f"{RESPONSIBLE}{max(int(n or 1) for n in numbers) + 1}" if numbers else RESPONSIBLE
        tags = [*self._statement(id_, responsibility, responsible), *self._tags(id_)]
        pieces: list[str] = []
        done = 0
        for offset, tag in sorted(tags, key=lambda pair: pair[0]):
            safe = FORBIDDEN.sub(" ", tag).encode("ascii", "xmlcharrefreplace").decode()
            pieces += text[done:offset], safe
            done = offset
        return self._mark + "".join([*pieces, text[done:]]).encode(self._encoding)

    def _read(self, index: int, choices: TextChoices) -> tuple[ReadingText, PresentNames]:
        """The sections of a volume come one after another, and share one reading of it."""
        if self._last_read is None or self._last_read[0] != (index, choices):
            text = ReadingText(self._editions[index], choices, Tally(), traced=True)
            present = PresentNames(text.mentions, text.outline, self._habits.kinds)
            self._last_read = (index, choices), text, present
        return self._last_read[1:]

    def _statement(self, id_: str, what: str, who: str) -> Iterator[tuple[int, str]]:
        titles = self._root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt")
        if titles is not None and len(titles) and (offset := self._map.after(titles[-1])):
            p = _prefix(titles)
            content = f"<{p}resp>{escape(what)}</{p}resp><{p}name>{escape(who)}</{p}name>"
            yield offset, f'<{p}respStmt xml:id="{id_}">{content}</{p}respStmt>'

    def _tags(self, id_: str) -> Iterator[tuple[int, str]]:
        """Yields tags in the file's order. The pieces of a name are chained in reading order."""
        spans = {
            (number, index): (part.start, part.end)
            for number, (_, parts) in enumerate(self._names)
            for index, part in enumerate(parts)
        }
        edges = list(nested_tags(spans))
        pieces = Counter(key for _, key, opens in edges if opens)
        firsts = [
            [0, *accumulate(pieces[name, part] for part in range(len(parts)))]
            for name, (_, parts) in enumerate(self._names)
        ]
        for offset, (number, part), opens in edges:
            name, parts = self._names[number]
            element, attributes = self._habits.tag(name)
            element = _prefix(parts[part].parent) + element
            if not opens:
                yield offset, f"</{element}>"
                continue
            attributes["resp"] = f"#{id_}"
            firsts[number][part] += 1
            piece, count, stem = firsts[number][part], firsts[number][-1], f"{id_}-{number + 1}"
            if count > 1:
                attributes["xml:id"] = f"{stem}.{piece}"
            if piece > 1:
                attributes["prev"] = f"#{stem}.{piece - 1}"
            if piece < count:
                attributes["next"] = f"#{stem}.{piece + 1}"
            yield offset, start_tag(element, attributes)


def _printed(text: str) -> list[int]:
    return [match.start() for match in re.finditer(r"\S", text)]


def _prefix(element: Element) -> str:
    return f"{element.prefix}:" if element.prefix else ""
