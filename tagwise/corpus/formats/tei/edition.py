"""Writes names into a user's own TEI file. It only adds tags: every other byte stays."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any
from xml.sax.saxutils import escape

from tagwise.corpus.formats.kit.safe_xml import Element, parse_xml
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.habits import Habits, Markup
from tagwise.corpus.formats.tei.inline_names import RESPONSIBLE
from tagwise.corpus.formats.tei.name_parts import NamePart, UnwritableNameError, name_parts
from tagwise.corpus.formats.tei.outline import OutlineWalk
from tagwise.corpus.formats.tei.present_names import PresentNames
from tagwise.corpus.formats.tei.reader import editions_in, read_edition
from tagwise.corpus.formats.tei.source_map import SourceMap
from tagwise.corpus.formats.tei.tags import FORBIDDEN, nested_tags, start_tag, within_depth
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Mention

_DEEPEST = 50
"""How many new names may overlap in one place."""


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
        self._source, self._notes = Source("edition.xml", data), bool(options.get("notes"))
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

    def add(self, part: int, text: str, names: Sequence[Mention]) -> Insertions:
        """Takes names in `text`, which is this part's reading text but for its white space."""
        walk, done = OutlineWalk(Tally(), notes=self._notes), Insertions()
        reading, marked = read_edition(self._editions[part], walk, Tally())
        theirs, ours = _printed(text), _printed(reading)
        if self._mark is None:
            return Insertions(refused=[(name, "the file's encoding is damaged") for name in names])
        if "".join(text.split()) != "".join(reading.split()):
            return Insertions(refused=[(name, "the file has another text") for name in names])
        present = PresentNames(marked, walk.outline, self._habits.kinds)
        taken: set[tuple[int, int, str]] = set()
        names = sorted(names, key=lambda name: (name.start, -name.end))
        shallow = set(within_depth(names, _DEEPEST))
        for name in names:
            first, last = bisect_left(theirs, name.start), bisect_left(theirs, name.end) - 1
            try:
                if first > last:
                    raise UnwritableNameError("it is only white space")
                placed = name.at(ours[first], ours[last] + 1)
                key = placed.start, placed.end, self._habits.kinds[placed.label]
                if same := present.same(placed, reading):
                    done.present += 1
                    if canonical(name.link) != NIL and not same.link:
                        done.unlinked.append(name)
                    continue
                if key in taken or name not in shallow:
                    raise UnwritableNameError("other new names stand in its place")
                self._names.append(
                    (placed, name_parts(walk.outline, placed.start, placed.end, self._map))
                )
                taken.add(key)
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
