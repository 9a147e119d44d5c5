"""Finds where a name's tags can stand in a TEI file: around all of it, or else around its parts."""

from itertools import groupby
from typing import NamedTuple

from lxml import etree

from tagwise.corpus.formats.kit.safe_xml import Element, local
from tagwise.corpus.formats.tei.inline_names import NAMES, PLACES
from tagwise.corpus.formats.tei.outline import Branch, TextRun
from tagwise.corpus.formats.tei.source_map import SourceMap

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


class UnwritableNameError(Exception):
    """Says why, as the end of a sentence about the name."""


class NamePart(NamedTuple):
    """What one pair of tags encloses, by offsets into the file."""

    start: int
    end: int
    parent: Element


def name_parts(branch: Branch, start: int, end: int, source: SourceMap) -> list[NamePart]:
    """Returns as few parts as XML and TEI allow for a span of the reading text, in its order."""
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
