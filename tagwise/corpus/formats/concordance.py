"""Writes names as CSV or Excel: a row a name, with the words before and after it."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from tagwise.corpus.formats.base import Export, Writer
from tagwise.corpus.formats.kit.excel import LONGEST_CELL, MOST_ROWS, workbook, write_row
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.model import UNPLACED, Document, Mention
from tagwise.corpus.spreadsheet import shield

CONTEXT = 60
"""Characters on either side of a name."""
_WIDTHS = {
    "document": 18,
    "start": 8,
    "end": 8,
    "label": 10,
    "text": 28,
    "before": 55,
    "after": 55,
    "layer": 16,
    "link": 30,
    "confidence": 12,
    "slot": 12,
}
HEADINGS = (*_WIDTHS, "lenses")
_HOLDS = ("link", "confidence", "slot")


class MoreColumns(NamedTuple):
    """Columns after the usual ones. `cells` gives them for a layer's name, or for none."""

    headings: Sequence[str] = ()
    cells: Callable[[str, Document, Mention | None], Sequence[object]] = lambda *_: ()


_NO_MORE = MoreColumns()


def _header(export: Export, more: MoreColumns) -> list[str]:
    return [*(HEADINGS if export.lenses else _WIDTHS), *more.headings]


def _rows(export: Export, losses: Losses, more: MoreColumns) -> Iterator[list[object]]:
    """A document in which a layer found nothing has a row without a name."""
    lenses = [" + ".join(export.lenses)] if export.lenses else []
    for document, layers in export.documents():
        if document.metadata and not more.headings:
            losses.count("Left out the metadata of {}, which an option adds.", "document")
        for layer, annotation in layers.items():
            for name in losses.mentions(annotation):
                unplaced = name.start == name.end == UNPLACED
                place = (None, None) if unplaced else (name.start, name.end)
                words = name.name(document.text), *_context(name, document.text)
                details = name.link, name.confidence, name.slot
                row = [document.id, *place, name.label, *words, layer, *details]
                yield [*row, *lenses, *more.cells(layer, document, name)]
            if not annotation.mentions:
                empty = [document.id, *[None] * 6, layer, None, None, None]
                yield [*empty, *lenses, *more.cells(layer, document, None)]


def _context(name: Mention, text: str) -> tuple[str, str]:
    """Whole words on one line. A name that does not stand at its position has no context."""
    if not name.fits(text):
        return "", ""
    before = text[max(0, name.start - CONTEXT) : name.start].split()
    after = text[name.end : name.end + CONTEXT].split()
    if name.start > CONTEXT and len(before) > 1:
        del before[0]
    if name.end + CONTEXT < len(text) and len(after) > 1:
        del after[-1]
    return " ".join(before), " ".join(after)


def write_csv(export: Export, out: BinaryIO, more: MoreColumns = _NO_MORE) -> list[str]:
    losses, file = Losses(_HOLDS), io.TextIOWrapper(out, "utf-8", newline="")
    table = csv.writer(file)
    table.writerow(map(shield, _header(export, more)))
    table.writerows(map(shield, row) for row in _rows(export, losses, more))
    file.detach()
    return losses.sentences()


def write_excel(export: Export, out: BinaryIO, more: MoreColumns = _NO_MORE) -> list[str]:
    losses, header = Losses(_HOLDS), _header(export, more)
    with workbook(out) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for number, cells in enumerate(_rows(export, losses, more)):
            page, row = divmod(number, MOST_ROWS - 1)
            if row == 0:
                sheet = book.add_worksheet(f"Names {page + 1}" if page else "Names")
                for column, width in enumerate(_WIDTHS.values()):
                    sheet.set_column(column, column, width)
                sheet.freeze_panes(1, 0)
                sheet.autofilter(0, 0, MOST_ROWS - 1, len(header) - 1)
                write_row(sheet, 0, header, bold)
                losses.count("The rows go on in {}, as the first is full.", "more sheet", page > 0)
            write_row(sheet, row + 1, cells)
            long = sum(isinstance(cell, str) and len(cell) > LONGEST_CELL for cell in cells)
            losses.count(f"Cut off {{}} at Excel's {LONGEST_CELL:,} characters.", "cell", long)
    return losses.sentences()


CSV = Writer("csv", "CSV", ".csv", write_csv, one_layer=False)
EXCEL = Writer("xlsx", "Excel", ".xlsx", write_excel, one_layer=False)
