"""Lists of known names: a spreadsheet with a name a row, or a text file with a name a line."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tagwise.corpus.formats import gazetteers
from tagwise.corpus.formats.authority_columns import GEONAMES_IDS, PointColumns, identifiers_in
from tagwise.corpus.formats.base import Columns, EmptyFileError, Reader, Reading
from tagwise.corpus.formats.list_columns import (
    HEADINGS,
    LABELS,
    LINKS,
    NAMES,
    VARIANTS,
    ListColumns,
    chosen_column,
    list_columns,
    separates_by_commas,
    split_variants,
    with_header,
    without_language,
)
from tagwise.corpus.formats.name_tables import DOCUMENT_HEADINGS
from tagwise.corpus.formats.rows import WORDS_IN_A_TEXT, Table, heading_key
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.texts import PLAIN
from tagwise.corpus.label_set import LONGEST_NAME
from tagwise.corpus.labels import CORE_LABELS, LabelMap
from tagwise.corpus.name_list import KnownName, NameList
from tagwise.corpus.names import tidy
from tagwise.errors import TagwiseError
from tagwise.wording import counted

LONGEST = 300
"""Characters. A longer cell or line is no name."""
_GAZETTEER = re.compile(r"(?i)gazetteer|toponym|geonames|pleiades|plaatsen|ortsnamen")
"""In a file's name, or a heading."""


_Row = tuple[int, KnownName]
"""The number of a line or a row, and what it says. Its name or label may be empty."""


def is_name_list(table: Table) -> bool:
    """Returns whether the rows are names on their own, tied to no document.

    A catalogue of the documents may have an id, a name and a type too, so those are not enough.
    """
    if table.column(*DOCUMENT_HEADINGS, "text", "mention") is not None:
        return False
    if gazetteers.is_gazetteer(gazetteers.with_geonames_headings(table)):
        return True
    name, label, variants = (table.column(*headings) for headings in (NAMES, LABELS, VARIANTS))
    if name is None or table.words(name) >= WORDS_IN_A_TEXT:
        return False
    if table.column("start", "end") is not None:
        return False
    if variants is not None or len(table.header) == 1:
        return True
    if any(table.words(column) >= WORDS_IN_A_TEXT for column in range(len(table.header))):
        return False
    if label is None:
        return len(table.header) == 2 and table.column(*LINKS) is not None
    if (document := table.column("id", "source")) is not None:
        ids = [row[document] for row in table.rows]
        if len(set(ids)) < len(ids):
            return False
    mapped = LabelMap()
    typed = any(mapped[row[label]] in CORE_LABELS for row in table.rows[:500])
    return typed or heading_key(table.header[label]) == "label" or len(table.header) == 2


def read_name_list(source: Source, table: Table, cell: Callable[[str], str]) -> Reading:
    """Reads a table as a list. `cell` gives a cell's text as it was typed.

    Options: `text_column`, the heading of the names; `header`, which limits that to the tables
    that have it; and `list_label`, for the names that have no label.
    """
    is_meant = list(source.options.get("header", table.header)) == table.header
    chosen = source.options.get("text_column") if is_meant else None
    source.derived["columns"] = Columns(table.header, None, None, "list")
    headed = with_header(table)
    columns = list_columns(headed, chosen_column(table, chosen) if chosen else None)
    shown = Columns(table.header, None, table.header[columns.name], "list")
    source.derived["columns"], heading = shown, headed.header[columns.name]
    records, notes = _records(headed)
    label = _list_label(source) or _label_of_table(source, headed, heading)
    rows, unplaced = _placed(records, _rows(records, columns, cell, label))
    reading = _reading(source, rows, label)
    if reading.name_list and gazetteers.is_published(headed):
        reading.name_list = replace(reading.name_list, is_published=True)
    notes += unplaced
    if not chosen and heading_key(heading) not in NAMES and len(table.header) > 1:
        notes.insert(0, f"Took the names from the column {heading}.")
    reading.columns, reading.notes = shown, notes + reading.notes
    return reading


def _records(table: Table) -> tuple[Table, list[str]]:
    """The table without the instructions that LP-TSV's template has under its rows, and a note."""
    if not gazetteers.is_linked_places(table):
        return table, []
    required = [table.column(name) for name in ("id", "title_source", "fclasses")]
    filled = [any(row[at].strip() for at in required if at is not None) for row in table.rows]
    count = len(filled) - filled[::-1].index(True) if any(filled) else len(filled)
    if count == len(filled):
        return table, []
    note = (
        f"Left out {counted(len(filled) - count, 'row')} without an id or a source at the end, "
        f"from row {table.numbers[count]}."
    )
    return Table(table.header, table.rows[:count], table.numbers[:count]), [note]


def _rows(
    table: Table, columns: ListColumns, cell: Callable[[str], str], fallback: str
) -> Iterator[_Row]:
    by_commas = {
        column: separates_by_commas(row[column] for row in table.rows)
        for column in columns.variants
    }
    is_geonames, mapped = gazetteers.is_geonames(table), LabelMap()
    for number, row in zip(table.numbers, table.rows, strict=True):
        if row == table.header:  # Two files that were pasted together.
            continue
        name = without_language(tidy(cell(row[columns.name])))
        label = "" if columns.label is None else tidy(cell(row[columns.label]))
        is_person = mapped[label or fallback] == "PER"
        variants = [
            variant
            for at in columns.variants
            for variant in split_variants(
                cell(row[at]), name, by_commas=by_commas[at], is_person=is_person
            )
        ]
        if is_geonames:
            variants = gazetteers.without_codes(name, variants)
        links = [
            link
            for at in columns.identifiers
            for link in identifiers_in(table.header[at], cell(row[at]))
        ]
        # A bare number beside real identifiers only counts the rows.
        links[1:] = [link for link in links[1:] if not link.isdigit()]
        yield number, KnownName(name, label, variants=tuple(variants)).with_identifiers(links)


def _placed(table: Table, rows: Iterable[_Row]) -> tuple[list[_Row], list[str]]:
    """Returns the rows with their coordinates, and a note on those that could not be read."""
    if not (points := PointColumns(table)):
        return list(rows), []
    details = zip(table.rows, gazetteers.place_details(table), strict=True)
    by_number, placed, problems = dict(zip(table.numbers, details, strict=True)), [], []
    for number, known in rows:
        cells, (description, population) = by_number[number]
        try:
            known = known._replace(coordinates=points.read(cells, number))
        except TagwiseError as error:
            problems.append(str(error))
        placed.append((number, known._replace(description=description, population=population)))
    left_out = f"Left out the coordinates of {counted(len(problems), 'row')}."
    return placed, [f"{left_out} {first}" for first in problems[:1]]


def _reading(source: Source, rows: Iterable[_Row], fallback: str) -> Reading:
    names, nameless, unlabelled = [], [], 0
    for number, known in rows:
        name, label, variants = known.name, known.label, known.variants
        if max(map(len, (name, *variants))) > LONGEST:
            raise TagwiseError(
                f"Row {number} has a name of over {LONGEST} characters. A list has one name a "
                "row, and a semicolon between its variants."
            )
        if any(map(str.isalnum, name)):
            others = tuple(other for other in dict.fromkeys(variants) if other != name)
            names.append(known._replace(label=label or fallback, variants=others))
            unlabelled += not label
        else:
            nameless.append(number)
    if not names:
        raise EmptyFileError("The list has no names in it.")
    reading = Reading(name_list=NameList(source.path.stem.strip() or "names", tuple(names)))
    if unlabelled:
        reading.list_label = fallback
        reading.notes.append(
            f"Gave {counted(unlabelled, 'name')} without a label the label {fallback}."
        )
    if nameless:
        reading.notes.append(
            f"Left out {counted(len(nameless), 'row')} without a name, first row {nameless[0]}."
        )
    return reading


def _list_label(source: Source) -> str:
    return tidy(source.options.get("list_label") or "")


def _label_of_table(source: Source, table: Table, heading: str) -> str:
    """The label for names without one: from the kind of table, its heading, or the file's name."""
    if gazetteers.is_gazetteer(table):
        return "LOC"
    if label := _core_label(heading) or _core_label(source.path.stem):
        return label
    if gazetteers.has_coordinates(table) or table.column(*GEONAMES_IDS) is not None:
        return "LOC"
    return _label_from(source.path.stem)


def _core_label(title: str) -> str | None:
    """PER, LOC or ORG, if a word of a heading or a file's name says so."""
    if _GAZETTEER.search(title):
        return "LOC"
    mapped = LabelMap()
    labels = (mapped[word] for word in re.findall(r"[^\W\d_]+", title))
    return next((label for label in labels if label in CORE_LABELS), None)


def _label_from(stem: str) -> str:
    """LOC for my-places.txt, and SHIP for ships.txt."""
    words = re.findall(r"[^\W\d_]+", stem) or ["name"]
    return _core_label(stem) or re.sub(r"(?<=[^S]{3})S$", "", words[0].upper())[:LONGEST_NAME]


def has_columns(source: Source) -> bool:
    """Says whether a text file that is known to be a list is a table, and not a name a line."""
    first = next(iter(source.text[:20_000].lstrip().splitlines()), "")
    for separator in ",;|":
        cells = next(csv.reader([first], delimiter=separator))
        headings = HEADINGS.intersection(map(heading_key, cells))
        if (headings and len(cells) > 1) or gazetteers.is_geonames_row(cells):
            return True
    return False


def _detect_lines(source: Source) -> bool:
    """A register of names can be a text too, so lines are a list only if an option allows it."""
    options = source.options
    if gazetteers.is_geonames_dump(source):
        return not options.get("not_a_list")
    allowed = options.get("may_be_list") and not options.get("not_a_list")
    if source.suffix not in PLAIN or not (allowed or options.get("rows") == "list"):
        return False
    lines = [line.strip() for line in source.text[:20_000].splitlines() if line.strip()]
    if any("\t" in line for line in lines) or has_columns(source):
        return False
    short = [line for line in lines if len(line.split()) < WORDS_IN_A_TEXT and line != line.lower()]
    names = sum(not re.search(r"[,;:!?]$|\w{3}\.$", line) for line in short)
    return options.get("rows") == "list" or (len(lines) > 2 and names >= 0.9 * len(lines))


def _read_lines(source: Source) -> Reading:
    if gazetteers.is_geonames_dump(source):
        return read_name_list(source, gazetteers.geonames_table(source), str)
    lines = [(n, tidy(line)) for n, line in enumerate(source.text.splitlines(), 1) if line.strip()]
    headed = bool(lines) and heading_key(lines[0][1]) in NAMES
    label = _list_label(source) or _label_from(source.path.stem)
    return _reading(source, ((n, KnownName(line, "")) for n, line in lines[headed:]), label)


NAME_LINES = Reader("name-list", "List of names", _detect_lines, _read_lines, priority=60)
