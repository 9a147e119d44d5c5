"""Reads the index's own table back, after a round through OpenRefine or a spreadsheet program."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tagwise.corpus.formats.rows import Table, read_table
from tagwise.corpus.formats.source import Source
from tagwise.corpus.links import canonical
from tagwise.corpus.spreadsheet import unshield
from tagwise.errors import TagwiseError
from tagwise.names.authority import Name, as_spelling, merge_all, set_identifiers
from tagwise.names.index import COLUMNS, IndexEntry, NameIndex
from tagwise.query.choices import label_map
from tagwise.store.study import Study
from tagwise.wording import counted, listed, shortened

_ADDED = "wikidata wikidataid qid viaf gnd geonames id uri url link".split()
"""Headings for a column of identifiers that the user added. It goes before `identifier`."""


@dataclass(slots=True)
class IndexChanges:
    """What a table says that the index does not. A row or an identifier that it lacks stays."""

    headings: dict[Name, str] = field(default_factory=dict)
    moved: int = 0
    """How many of those spellings get another heading than they have."""
    identifiers: dict[Name, str] = field(default_factory=dict)
    unknown: list[int] = field(default_factory=list)
    """The numbers of the rows of which no spelling is in the index."""

    def __bool__(self) -> bool:
        return bool(self.headings or self.identifiers)

    def sentence(self) -> str:
        """Says what reading the table changes."""
        parts = []
        if self.identifiers:
            parts.append(f"gives {counted(len(self.identifiers), 'name')} an identifier")
        if self.headings:
            parts.append(f"puts {counted(self.moved, 'spelling')} under another name")
        text = f"This table {listed(parts) or 'has no new merges or identifiers'}."
        if self.unknown:
            rows = counted(len(self.unknown), "row is", "rows are")
            text += f" {rows} not in this index and passed over, first row {self.unknown[0]}."
        return text

    def save(self, study: Study) -> None:
        """Makes the changes, all or none."""
        with study.transaction():
            merge_all(study, self.headings)
            set_identifiers(study, self.identifiers)


def read_changes(index: NameIndex, file_name: str, data: bytes) -> IndexChanges:
    """Returns a table's changes. A row is known by its spellings, and equal names are merged."""
    table = read_table(Source(file_name, data), COLUMNS)
    labels = label_map(index.study, index.choices.label_map)
    entries: dict[Name, IndexEntry] = {}
    for entry in map(IndexEntry._make, index.entries.rows()):
        entries |= {(entry.label, spelling): entry for spelling in (entry.name, *entry.spellings)}
    changes, headings = IndexChanges(), dict[Name, str]()
    given: dict[Name, tuple[str, int]] = {}
    for number, name, label, spellings, identifier in _rows(table):
        label = labels[label]
        in_index = list(_known(label, spellings or name, entries))
        if not in_index or not name:
            changes.unknown.append(number)
            continue
        headings |= dict.fromkeys(in_index, name)
        if identifier:
            earlier, row = given.setdefault((label, name), (identifier, number))
            if canonical(earlier) != canonical(identifier):
                raise TagwiseError(
                    f"Rows {row} and {number} give “{shortened(name, 60)}” two identifiers. Keep "
                    "one, or give the rows different names."
                )
            if any(entries[spelling].identifier != identifier for spelling in in_index):
                changes.identifiers[label, name] = identifier
    moved = {name: to for name, to in headings.items() if entries[name].name != to}
    # The rest of an entry that is split must not follow its old heading.
    left = {entries[name].entry for name in moved}
    changes.moved = len(moved)
    changes.headings = {n: to for n, to in headings.items() if entries[n].entry in left}
    return changes


def _rows(table: Table) -> Iterator[tuple[int, str, str, str, str]]:
    """Each row's number, name, label, spellings and identifier."""
    name, label, spellings = (table.column(heading) for heading in ("name", "label", "spellings"))
    if name is None or label is None:
        raise TagwiseError(
            "The table needs the columns name and label, as the index's own table has them. "
            f"This one has {shortened(listed(table.header), 200)}."
        )
    columns = name, label, spellings, table.column(*_ADDED), table.column("identifier")
    for number, row in zip(table.numbers, table.rows, strict=True):
        cells = ["" if at is None else as_spelling(unshield(row[at])) for at in columns]
        yield number, cells[0], cells[1], cells[2], cells[3] or cells[4]


def _known(label: str, cell: str, known: Collection[Name]) -> Iterator[Name]:
    """The spellings in a cell that the index has. One may hold semicolons itself."""
    parts, first = cell.split(";"), 0
    while first < len(parts):
        ends = range(min(len(parts), first + 20), first, -1)
        joined = ((end, (label, ";".join(parts[first:end]).strip())) for end in ends)
        first, name = next((pair for pair in joined if pair[1] in known), (first + 1, None))
        if name:
            yield name
