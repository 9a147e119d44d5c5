"""Reads the index's own table back from OpenRefine or a spreadsheet, or any table of its names."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tagwise.corpus.coordinates import Point, distance_km
from tagwise.corpus.formats import gazetteers
from tagwise.corpus.formats.authority_columns import (
    AUTHORITIES,
    LATITUDES,
    LONGITUDES,
    SEVERAL,
    PointColumns,
    identifiers_in,
)
from tagwise.corpus.formats.list_columns import NAMES
from tagwise.corpus.formats.rows import Table, read_table
from tagwise.corpus.formats.source import Source
from tagwise.corpus.links import canonical
from tagwise.corpus.spreadsheet import unshield
from tagwise.errors import TagwiseError
from tagwise.names.authority import Name, as_spelling, merge_all, save_facts
from tagwise.names.decisions import deciding
from tagwise.names.facts import Facts
from tagwise.names.index import COLUMNS, IndexEntry, NameIndex
from tagwise.names.listed import plain_name
from tagwise.query.choices import label_map
from tagwise.wording import counted, listed, shortened

_NAMES = [*NAMES, "place", "person", "plaats", "ort", "lieu"]
_ADDED = [*AUTHORITIES, "id", "uri", "url", "link"]
"""Headings for a column of identifiers that the user added. It goes before `identifier`."""
_SAME_PLACE_KM = 0.001


@dataclass(slots=True)
class IndexChanges:
    """What a table says that the index does not. A row or an identifier that it lacks stays."""

    index: NameIndex
    headings: dict[Name, str] = field(default_factory=dict)
    moved: int = 0
    """How many spellings get another heading than they have."""
    identifiers: dict[Name, list[str]] = field(default_factory=dict)
    coordinates: dict[Name, Point] = field(default_factory=dict)
    replaced: int = 0
    """How many of those places have other coordinates now."""
    unknown: dict[int, str] = field(default_factory=dict)
    """By number, the names of the rows of which no spelling is in the index."""

    def __bool__(self) -> bool:
        return bool(self.headings or self.identifiers or self.coordinates)

    def sentence(self) -> str:
        """Says what reading the table changes."""
        parts = []
        if self.identifiers:
            parts.append(f"gives {counted(len(self.identifiers), 'name')} an identifier")
        if self.coordinates:
            instead = f" ({self.replaced:,} in place of earlier ones)" if self.replaced else ""
            parts.append(f"gives {counted(len(self.coordinates), 'place')} coordinates{instead}")
        if self.headings:
            parts.append(f"puts {counted(self.moved, 'spelling')} under another name")
        text = f"This table {listed(parts) or 'has no new merges, identifiers or coordinates'}."
        return f"{text} {self.passed_over()}".strip()

    def passed_over(self) -> str:
        if not self.unknown:
            return ""
        rows = counted(len(self.unknown), "row is", "rows are")
        names = [shortened(name, 30) for name in self.unknown.values() if name][:5]
        such_as = f" ({', '.join(names)}{', …' if len(self.unknown) > 5 else ''})" if names else ""
        return f"{rows} not in this index and passed over, first row {min(self.unknown)}{such_as}."

    def save(self) -> None:
        """Makes the changes, all or none."""
        described = self.identifiers.keys() | self.coordinates.keys()
        with deciding(self.index, sorted({*self.headings, *described}), "Took over a table."):
            merge_all(self.index.study, self.headings)
            for name in sorted(described):
                identifiers, point = self.identifiers.get(name, []), self.coordinates.get(name)
                save_facts(self.index.study, name, identifiers, point)


class _Row(NamedTuple):
    number: int
    name: str
    label: str | None
    """None where the table does not say."""
    spellings: str
    facts: Facts


def read_changes(index: NameIndex, file_name: str, data: bytes) -> IndexChanges:
    """Returns a table's changes. A row is known by its spellings, and equal names are merged.

    A row without spellings only describes the entry that has its name.
    """
    index = index.again(index.study.whole)
    table = read_table(Source(file_name, data), [*COLUMNS, *LATITUDES, *LONGITUDES, *_NAMES])
    entries, changes = _Entries(index), IndexChanges(index)
    headings: dict[Name, tuple[IndexEntry, str]] = {}
    said: dict[Name, _Row] = {}
    for row in _rows(table, index):
        if not row.name or not (parts := entries.meant_by(row)):
            changes.unknown[row.number] = row.name
            continue
        first = next(iter(parts.values()))
        name = (first.label, row.name) if row.spellings else first.key
        if row.spellings:
            headings |= {part: (entry, row.name) for part, entry in parts.items()}
        said[name] = row = _agreeing(row, said.get(name))
        if any(_adds_identifiers(row.facts, entry) for entry in parts.values()):
            changes.identifiers[name] = row.facts.identifiers
        if (point := row.facts.coordinates) and any(_moves(point, e) for e in parts.values()):
            changes.replaced += bool(first.coordinates) and name not in changes.coordinates
            changes.coordinates[name] = point
    moved = [part for part, (entry, to) in headings.items() if entry.name != to]
    # The rest of an entry that is split must not follow its old heading.
    left = {headings[part][0].entry for part in moved}
    changes.moved = len(moved)
    changes.headings = {part: to for part, (entry, to) in headings.items() if entry.entry in left}
    return changes


class _Entries:
    """Finds the entries that a row is about."""

    def __init__(self, index: NameIndex) -> None:
        self._index = index
        self._by_spelling: dict[Name, list[IndexEntry]] = defaultdict(list)
        self._by_letters: dict[str, list[IndexEntry]] = defaultdict(list)
        for entry in map(IndexEntry._make, index.entries.rows()):
            for spelling in dict.fromkeys([entry.name, *entry.spellings]):
                self._by_spelling[entry.label, spelling].append(entry)
                self._by_letters[plain_name(spelling)].append(entry)

    def meant_by(self, row: _Row) -> dict[Name, IndexEntry]:
        """Returns the headings or spellings that the row stands for, each with its entry now."""
        if not row.spellings or row.label is None:
            return {entry.key: entry for entry in self._called(row)[:1]}
        spellings = list(_known(row.label, row.spellings, self._by_spelling))
        holders = self._by_spelling[spellings[0]] if spellings else []
        whole = [e for e in holders if set(e.spellings) == {name for _, name in spellings}]
        if whole:  # After a split or by their refs, several may be spelled alike.
            entry = max(
                whole, key=lambda e: (e.name == row.name, e.identifier in row.facts.identifiers)
            )
            return {entry.key: entry}
        parts = {name: self._by_spelling[name] for name in spellings}
        return {name: max(own, key=lambda e: e.name == row.name) for name, own in parts.items()}

    def _called(self, row: _Row) -> list[IndexEntry]:
        """Those with its name, at best as their heading, else in another letter case."""
        label = row.label or ("LOC" if row.facts.coordinates else None)
        alike = [
            e for e in self._by_letters.get(plain_name(row.name), []) if label in (None, e.label)
        ]
        return sorted(alike, key=lambda e: (e.name != row.name, row.name not in e.spellings))


def _agreeing(row: _Row, earlier: _Row | None) -> _Row:
    """Returns the row with the facts of an earlier one on the same name. Raises if they differ."""
    if earlier is None:
        return row
    now, then = row.facts, earlier.facts
    shared = now.by_authority.keys() & then.by_authority.keys()
    differing = None
    if any(canonical(now.by_authority[key]) != canonical(then.by_authority[key]) for key in shared):
        differing = "two identifiers"
    elif (
        now.coordinates and then.coordinates and distance_km(now.coordinates, then.coordinates) > 25
    ):
        differing = "two places that lie far apart"
    if differing and row.name != earlier.name:
        raise TagwiseError(
            f"Rows {earlier.number} and {row.number} have {differing}, but the index has "
            f"“{shortened(earlier.name, 60)}” and “{shortened(row.name, 60)}” as one name. "
            "Separate them on its page, or keep one row."
        )
    if differing:
        raise TagwiseError(
            f"Rows {earlier.number} and {row.number} give “{shortened(row.name, 60)}” {differing}. "
            "Keep one, or give the rows different names."
        )
    return earlier._replace(facts=then.over(now))


def _adds_identifiers(facts: Facts, entry: IndexEntry) -> bool:
    return not set(facts.identifiers) <= set(entry.identifiers)


def _moves(point: Point, entry: IndexEntry) -> bool:
    return entry.coordinates is None or distance_km(point, entry.coordinates) > _SAME_PLACE_KM


def _rows(table: Table, index: NameIndex) -> Iterator[_Row]:
    name, label, spellings = table.column(*_NAMES), table.column("label"), table.column("spellings")
    headings = [*_ADDED, "identifier", *SEVERAL]
    links, points = (
        [at for at in map(table.column, headings) if at is not None],
        PointColumns(table),
    )
    if (ids := table.column("id")) is not None and [row[ids] for row in table.rows[:3]] == [
        "1",
        "2",
        "3",
    ]:
        links.remove(ids)  # It only counts the rows.
    if gazetteers.is_published(gazetteers.with_geonames_headings(table)):
        raise TagwiseError(
            "This is a gazetteer, whose matches are only suggestions. Add it to the study, and "
            "accept them under Names."
        )
    if name is None or not (label is not None or links or points):
        raise TagwiseError(
            "The table needs the columns name and label, as the index's own table has them, or "
            "name with latitude and longitude. "
            f"This one has {shortened(listed(table.header), 200)}."
        )
    labels = label_map(index.study, index.choices.label_map)
    points.check(table)
    for number, row in zip(table.numbers, table.rows, strict=True):
        cells = [as_spelling(unshield(cell)) for cell in row]
        identifiers = [x for at in links for x in identifiers_in(table.header[at], cells[at])]
        yield _Row(
            number,
            cells[name],
            labels[cells[label]] if label is not None and cells[label] else None,
            "" if spellings is None else cells[spellings],
            Facts.of(identifiers, points.read(row, number)),
        )


def _known(label: str, cell: str, known: Collection[Name]) -> Iterator[Name]:
    """The spellings in a cell that the index has. One may hold semicolons itself."""
    parts, first = cell.split(";"), 0
    while first < len(parts):
        ends = range(min(len(parts), first + 20), first, -1)
        joined = ((end, (label, ";".join(parts[first:end]).strip())) for end in ends)
        first, name = next((pair for pair in joined if pair[1] in known), (first + 1, None))
        if name:
            yield name
