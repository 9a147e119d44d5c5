"""The one place where CSV, TSV, Excel and Parquet files become rows, and their header is found."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import compress, count, islice, repeat
from operator import is_not
from statistics import fmean
from typing import Any

from tagwise.corpus.formats import limits
from tagwise.corpus.formats.base import EmptyFileError, Sheets
from tagwise.corpus.formats.source import Source
from tagwise.corpus.spreadsheet import unshield
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE = 30_000
_HEADER_WITHIN = 30
WORDS_IN_A_TEXT = 6
"""Cells with fewer words, on average, are ids, names or metadata."""

_PARQUET_BATCH = 64


@dataclass(frozen=True, slots=True)
class Table:
    """The rows under a header, without the empty ones. Each is as wide as the header."""

    header: list[str]
    rows: list[list[str]]
    numbers: list[int]
    """Each row's number, as a spreadsheet program shows it."""
    notes: list[str] = field(default_factory=list)
    """Plain sentences on what was passed over: title rows and other sheets."""

    def column(self, *names: str) -> int | None:
        """Returns the column of the first of these headings, whatever its case and punctuation."""
        keys = [heading_key(heading) for heading in self.header]
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)

    def words(self, column: int) -> float:
        """Returns the mean number of words in a filled cell. Length counts too, for Chinese."""
        cells = [row[column] for row in self.rows[:500] if row[column].strip()]
        return fmean([max(len(cell.split()), len(cell) / 40) for cell in cells] or [0])

    def records(self) -> Iterator[dict[str, str]]:
        """Yields each row by the `heading_key` of its columns."""
        keys = [heading_key(heading) for heading in self.header]
        return (dict(zip(keys, row, strict=True)) for row in self.rows)


def heading_key(heading: str) -> str:
    """Returns the form in which headings are compared: 'documentid' for 'Document ID'."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def is_table(source: Source) -> bool:
    """Says whether its name says so. Ask this first: looking for rows in every file is slow."""
    return source.suffix in (".csv", ".tsv", ".tab", ".parquet", *_WORKBOOKS)


def is_binary(source: Source) -> bool:
    """Says whether it is a table whose headings cannot be looked for in its first bytes."""
    return source.suffix in (".parquet", *_WORKBOOKS)


def read_rows(source: Source) -> list[list[str]]:
    """Returns every row as it stands, empty ones too. Of a workbook, those of one sheet.

    The option `sheet` is its name, or a name for each file. By default it is the fullest.
    """
    if "rows" not in source.derived:
        workbook = source.data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        if is_parquet(source):
            source.derived.update(rows=_parquet(source), sheets=[])
        else:
            source.derived["rows"] = _sheet(source) if workbook else _delimited(source.text)
    rows: list[list[str]] = source.derived["rows"]
    return rows


def find_header(rows: Sequence[Sequence[str]], known: Iterable[str] = ()) -> int:
    """Returns the header's row: the first with most `known` headings, else the first full one."""
    top = [number for number, row in enumerate(rows) if "".join(row).strip()][:_HEADER_WITHIN]
    if not top:
        raise EmptyFileError("The table is empty.")
    keys = {heading_key(name) for name in known}
    hits = {n: len(keys & {heading_key(cell[:60]) for cell in rows[n]}) for n in top}
    if max(hits.values()) > 1:
        return max(top, key=hits.__getitem__)
    reach = {n: max(i for i, cell in enumerate(rows[n], 1) if cell.strip()) for n in top}
    usual = sorted(reach.values())[len(top) // 2]
    full = [number for number in top if reach[number] >= usual]
    return next((number for number in full[:3] if hits[number]), full[0])


def read_table(source: Source, known: Iterable[str] = ()) -> Table:
    """Returns the table, past title rows and empty rows. `known` are headings to look for."""
    rows = read_rows(source)
    at = find_header(rows, known)
    body = {n: row for n, row in enumerate(rows[at + 1 :], at + 2) if any(map(str.strip, row))}
    width = max(map(len, [rows[at], *body.values()]))
    limits.check_cells(width * len(body))
    if "sheets" not in source.derived:
        for number, row in body.items():
            if any(map(str.strip, row[len(rows[at]) :])):
                raise TagwiseError(
                    f"Row {number} has more cells than the header. Put quotation marks around "
                    "any text that holds the separator, or save the table as an Excel file."
                )
    header: dict[str, None] = {}
    for number, cell in enumerate([*rows[at], *[""] * (width - len(rows[at]))], 1):
        name = unshield(cell.strip()) or f"column {number}"
        header[f"{name} ({number})" if name in header else name] = None
    notes = list(source.derived.get("sheets", ()))
    if titles := sum(any(map(str.strip, row)) for row in rows[:at]):
        notes.append(f"Passed over {counted(titles, 'title row')} above the header.")
    padded = [
        row if len(row) == width else row + [""] * (width - len(row)) for row in body.values()
    ]
    return Table(list(header), padded, list(body), notes)


def _delimited(text: str) -> list[list[str]]:
    import clevercsv

    sample = re.sub(r'"(?:[^"]|"")*+"(?=[,;\t|\r\n]|\Z)', "x", text[: 10 * _SAMPLE])[:_SAMPLE]
    dialect = clevercsv.Detector().detect(sample.replace("'", ""), delimiters=_SEPARATORS)
    separator = dialect.delimiter if dialect and dialect.delimiter else ","
    csv.field_size_limit(2**31 - 1)
    first = next((line for line in sample.splitlines() if separator in line), "")
    spaced = 0 < first.count(separator) == first.count(f"{separator} ")
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if separator == "\t":  # Plain TSV has no quoting, so a quotation mark is only text.
            return [line.split("\t") for line in re.split(r"\r\n|\r|\n", text)]
        raise TagwiseError(
            f"Row {len(rows) + 1} has a quotation mark that is not closed where its cell ends. "
            "Mend that row, or save the table as an Excel file."
        ) from error
    return rows


def _parquet(source: Source) -> list[list[str]]:
    header = parquet_columns(source)
    return [header, *([_shown(row[name]) for name in header] for row in parquet_rows(source))]


def _sheet(source: Source) -> list[list[str]]:
    try:
        sheets = dict(_xlsx(source.data) if source.data.startswith(b"PK") else _xls(source.data))
    except TagwiseError:
        raise
    except Exception as error:  # The libraries raise all kinds.
        raise TagwiseError(
            "It is not a sound Excel file, or it has a password. Save it again as .xlsx."
        ) from error
    sizes = {name: sum(len(cell) for row in rows for cell in row) for name, rows in sheets.items()}
    filled = [name for name in sheets if sizes[name]]
    chosen = source.options.get("sheet")
    if isinstance(chosen, Mapping):
        chosen = chosen.get(source.name)
    if chosen:
        alike = (name for name in filled if name.strip().casefold() == chosen.strip().casefold())
        read = next(alike, None)
    else:
        read = max(filled, key=sizes.__getitem__, default=None)
    source.derived["workbook"] = Sheets(filled, read)
    if read is None and filled:
        lack = f"Its sheet {chosen} is empty" if chosen in sheets else f"It has no sheet {chosen}"
        raise TagwiseError(f"{lack}. Choose {listed(filled, 'or')}.")
    source.derived["sheets"] = []
    if others := [name for name in filled if name != read]:
        remedy = "" if chosen else " You can choose another sheet (--sheet)."
        source.derived["sheets"].append(
            f"Read the sheet {read} and left out {listed(others)}.{remedy}"
        )
    return sheets[read] if read else []


def _xlsx(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    limits.check_package(data)
    cells = 0
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()
        filled = []
        for row in sheet.iter_rows(values_only=True):
            # A cell that only has a colour can make a row 16,384 wide, so only values are visited.
            places = compress(count(), map(is_not, row, repeat(None)))
            values = {n: _shown(row[n]) for n in islice(places, len(row) - row.count(None))}
            filled.append({n: unescape(text) for n, text in values.items() if text})
            cells += len(values) + 1
            limits.check_cells(cells)
        columns = sorted({n for row in filled for n in row})
        limits.check_cells(len(columns) * sum(map(bool, filled)))
        yield sheet.title, [[row.get(n, "") for n in columns] if row else [] for row in filled]


def _xls(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO())

    def shown(kind: int, value: object) -> str:
        dated = kind == xlrd.XL_CELL_DATE
        return _shown(xlrd.xldate_as_datetime(value, book.datemode) if dated else value)

    for sheet in book.sheets():
        yield sheet.name, [[shown(c.ctype, c.value) for c in row] for row in sheet.get_rows()]


def _shown(value: object) -> str:
    """A cell as its owner sees it: 12, not 12.0, and a date without midnight."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def is_parquet(source: Source) -> bool:
    return source.suffix == ".parquet"


def parquet_columns(source: Source) -> list[str]:
    with _opened_parquet(source) as file:
        return list(file.schema_arrow.names)


def parquet_note(source: Source, key: str) -> bytes:
    """Returns what the program that wrote the file noted in it under this key."""
    with _opened_parquet(source) as file:
        return bytes((file.schema_arrow.metadata or {}).get(key.encode(), b""))


def parquet_rows(source: Source) -> Iterator[dict[str, Any]]:
    """Returns each row by heading. Repeats pack to nothing, so sizes are checked on the way."""
    with _opened_parquet(source) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_size(sum(group.total_byte_size for group in groups), len(source.data))
        limits.check_cells(file.metadata.num_rows * file.metadata.num_columns)
        size = 0
        for batch in file.iter_batches(_PARQUET_BATCH):
            size += batch.nbytes
            limits.check_size(size, len(source.data))
            yield from batch.to_pylist()


@contextmanager
def _opened_parquet(source: Source) -> Iterator[Any]:
    from pyarrow import ArrowException, parquet

    try:
        yield parquet.ParquetFile(io.BytesIO(source.data))
    except (ArrowException, OSError, ValueError, OverflowError) as error:
        raise TagwiseError("It is not a sound Parquet file. Save or download it again.") from error
