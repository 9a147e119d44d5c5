"""Spreadsheets: with a document a row, with metadata a row, or with a name a row."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from tagwise.corpus.formats.base import Columns, EmptyFileError, Reader, Reading
from tagwise.corpus.formats.name_lists import is_name_list, read_name_list
from tagwise.corpus.formats.name_tables import (
    DOCUMENT_HEADINGS,
    NAME_HEADINGS,
    lists_names,
    read_names,
)
from tagwise.corpus.formats.rows import (
    WORDS_IN_A_TEXT,
    Table,
    find_header,
    heading_key,
    is_table,
    read_rows,
    read_table,
)
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Document
from tagwise.corpus.spreadsheet import unshield
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed

_ID = [*DOCUMENT_HEADINGS, *"id identifier key nr no number nummer shelfmark".split()]
_TEXT = """text fulltext tekst texte texto testo volltext content contents body transcription
    transcript transcriptie transkription inhoud inhalt biography biografie""".split()
_KNOWN = {*_ID, *_TEXT, *(heading for headings in NAME_HEADINGS.values() for heading in headings)}


def detect(source: Source) -> bool:
    """Says whether it is a table. Excel saves 'Unicode text' and 'tab-delimited' as .txt."""
    if source.suffix != ".txt":
        return is_table(source)
    top = [line.split("\t") for line in source.text[:2_000].splitlines()[:5]]
    return any(len(_KNOWN & set(map(heading_key, cells))) > 1 for cells in top)


def read(source: Source) -> Reading:
    """Reads a table as documents, metadata, names in documents, or a list of known names.

    Options: `rows`, which says which; `text_column` and `id_column`, where an empty one says that
    there is none; and `header`, which limits the others to the tables that have it.
    """
    table = _table(source)
    if not table.rows:
        raise EmptyFileError("The table has a header and nothing under it.")
    cell = str if "sheets" in source.derived else unshield
    choices = dict(source.options) if _is_meant(source, table) else {}
    guess = "names" if "text_column" not in choices and lists_names(table) else None
    guess = "list" if "text_column" not in choices and is_name_list(table) else guess
    rows = choices.get("rows", guess)
    if rows in ("list", "names"):
        source.derived["columns"] = Columns(table.header, None, None, rows)
        reading = (read_name_list if rows == "list" else read_names)(source, table, cell)
    else:
        source.derived["columns"] = Columns(table.header, None, None, guess or "documents")
        reading = _read_documents(source, table, choices, cell)
    reading.notes += table.notes
    return reading


def is_chosen(source: Source) -> bool:
    """Says whether the user said what this table's rows hold, which settles its format."""
    if source.options.get("rows") and is_table(source):
        with suppress(TagwiseError):  # Tokens in a .tsv need not form a table.
            return _is_meant(source, _table(source))
    return False


def _table(source: Source) -> Table:
    table = read_table(source, _KNOWN)
    prose = any(len(heading.split()) >= WORDS_IN_A_TEXT for heading in table.header)
    return _without_header(source, table) if prose and table.column(*_KNOWN) is None else table


def _is_meant(source: Source, table: Table) -> bool:
    return list(source.options.get("header", table.header)) == table.header


def _without_header(source: Source, table: Table) -> Table:
    """What was taken for the header holds a text, so it is the first row."""
    rows = read_rows(source)
    at, width = find_header(rows, _KNOWN), len(table.header)
    return Table(
        [f"column {number}" for number in range(1, width + 1)],
        [rows[at] + [""] * (width - len(rows[at])), *table.rows],
        [at + 1, *table.numbers],
        [*table.notes, "It has no header, so the columns are numbered."],
    )


def _chosen(table: Table, heading: str | None, guess: int | None) -> int | None:
    """Returns the column with the chosen heading: None if that is empty, `guess` if it is None."""
    if heading is None:
        return guess
    column = table.header.index(heading) if heading in table.header else table.column(heading)
    if heading and column is None:
        raise TagwiseError(f"It has no column {heading}. It has {listed(table.header)}.")
    return column if heading else None


def _read_documents(
    source: Source, table: Table, choices: Mapping[str, Any], cell: Callable[[str], str]
) -> Reading:
    """Where the text column is only a guess, the rows are also offered as metadata."""
    longest = max(range(len(table.header)), key=table.words)
    titled = table.column(*_TEXT)
    rows = choices.get("rows")
    guess = longest if rows or table.words(longest) >= WORDS_IN_A_TEXT else None
    heading = "" if rows == "metadata" else choices.get("text_column")
    text = _chosen(table, heading, guess if titled is None else titled)
    key = _chosen(table, choices.get("id_column"), _id_column(table, text))
    if text is None and len(table.header) == 1:
        text, key = 0, None
    shown = [None if column is None else table.header[column] for column in (key, text)]
    rows = "metadata" if text is None else "documents"
    source.derived["columns"] = columns = Columns(table.header, shown[0], shown[1], rows)
    reading = Reading(stated_ids=key is not None, columns=columns)
    if key is None and text is None:
        reading.notes.append(
            "No column seems to hold texts or ids. Choose the column, or call it text or id."
        )
        return reading
    sure = text is not None and (
        titled is not None or bool(choices.keys() & {"text_column", "rows"})
    )
    seen: set[str] = set()
    textless = []
    for count, (number, row) in enumerate(zip(table.numbers, table.rows, strict=True), 1):
        id_ = ("" if key is None else cell(row[key]).strip()) or f"{source.path.stem}-{count}"
        if id_ in seen and text is None:
            raise TagwiseError(f"Row {number} repeats the id {id_}. Give each document one row.")
        seen.add(id_)
        pairs = enumerate(zip(table.header, row, strict=True))
        fields = {
            name: cell(value).strip().replace("\xa0", " ")  # Or one author would count as two.
            for n, (name, value) in pairs
            if n != key and value.strip()
        }
        if key is not None and not sure:
            reading.metadata[id_] = fields
        if text is not None and row[text].strip():
            rest = {name: value for name, value in fields.items() if name != table.header[text]}
            reading.documents.append(Document(id_, cell(row[text]), rest))
        elif text is not None:
            textless.append(number)
    if not (reading.documents or reading.metadata):
        raise TagwiseError(f"The column {shown[1]} has no text in it. Choose another.")
    if textless:
        reading.notes.append(
            f"Made no document of {counted(len(textless), 'row')} with nothing under {shown[1]}, "
            f"first row {textless[0]}."
        )
    return reading


def _id_column(table: Table, text: int | None) -> int | None:
    """Returns the column called id or so, else the first, if its values are short and distinct."""

    def distinct(column: int) -> bool:
        values = [value for row in table.rows if (value := row[column].strip())]
        return len(set(values)) == len(values) > len(table.rows) / 2

    called = [column for name in _ID if (column := table.column(name)) is not None]
    called += [n for n, name in enumerate(table.header) if re.search(r"(?i)[\W_]id$", name)]
    fitting = [c for c in (*called, 0) if c != text and table.words(c) < WORDS_IN_A_TEXT]
    return next(filter(distinct, fitting), next((c for c in called if c in fitting), None))


TABLE = Reader("table", "Spreadsheet", detect, read, priority=20)
