"""One Excel workbook with every score table, and the divergence matrix as a heat map."""

from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import pandas as pd

from scoring.scores import AVERAGES
from tagwise import __version__
from tagwise.compare.comparison import Comparison
from tagwise.compare.divergence import divergence_table
from tagwise.corpus.formats.kit.excel import MOST_COLUMNS, MOST_ROWS, workbook, write_row
from tagwise.errors import TagwiseError
from tagwise.palette import ORANGE, SKY
from tagwise.query.catalogue import catalogue
from tagwise.query.choices import Choices
from tagwise.query.selection import selection_sentence
from tagwise.query.study_labels import study_labels
from tagwise.store.study import Study

_PERCENTAGES = ("precision", "recall", "f1", "f")


def write_workbook(study: Study, choices: Choices, out: BinaryIO) -> list[str]:
    """Returns sentences on the sheets that this study cannot fill."""
    if not choices.systems:
        raise TagwiseError("There is no tagger's output to put in a workbook. Run a tagger first.")
    notes, tables = [], {}
    about = _about(study, choices)
    try:
        comparison = Comparison(study, choices)
        comparison.require_overlap()
    except TagwiseError as error:
        notes.append(f"The workbook has no scores. {error}")
    else:
        tables = dict(_score_tables(comparison))
        about |= _about_scores(comparison)
    matrix = _matrix(study, choices, notes)
    if matrix is None and not tables:
        raise TagwiseError("A workbook needs a gold, or two taggers that ran on the same texts.")
    with workbook(out) as book:
        for title, table in tables.items():
            _score_sheet(book, title, table, choices)
        if matrix is not None:
            _matrix_sheet(book, matrix, choices)
        _about_sheet(book, about | ({"Note": " ".join(notes)} if notes else {}))
    return notes


def _score_tables(comparison: Comparison) -> Iterator[tuple[str, pd.DataFrame]]:
    """First each system's overall scores in every mode, then each mode by label."""
    unused = ["f"] if comparison.choices.beta == 1 else []
    modes = comparison.modes
    tables = [comparison.scores(mode).drop(columns=unused) for mode in modes]
    overall = pd.concat(
        table[table["total"]].assign(mode=mode.name)
        for mode, table in zip(modes, tables, strict=True)
    ).rename(columns={"label": "average"})
    yield "Overall", overall[["mode", *overall.columns.drop(["mode", "total"])]]
    for mode, table in zip(modes, tables, strict=True):
        yield mode.title, table.drop(columns="total")


def _matrix(study: Study, choices: Choices, notes: list[str]) -> pd.DataFrame | None:
    table = divergence_table(study, choices) if len(choices.systems) > 1 else pd.DataFrame()
    if table.empty:
        notes.append("The workbook has no divergence matrix: that needs two taggers on one text.")
        return None
    if len(table) >= MOST_ROWS or table.shape[1] >= MOST_COLUMNS - 2:
        notes.append("The divergence matrix is too large for Excel. Download it as CSV.")
        return None
    titles = catalogue(study)["title"]
    return (
        table.assign(title=table["document"].map(titles)) if any(titles != titles.index) else table
    )


def _about(study: Study, choices: Choices) -> dict[str, object]:
    edits = ", ".join(f"{label} → {target}" for label, target in choices.label_map.items())
    rules = study_labels(study).rules(choices.labels)
    options = (f"{name}: {choices.lens_options.get(name)}" for name in choices.lenses)
    return {
        "Study": study.title,
        **({"Documents": selection_sentence(study)} if study.selection else {}),
        "Made with": f"Tagwise {__version__}",
        "Taggers (systems)": ", ".join(choices.systems),
        "Labels": ", ".join(choices.labels),
        **{f"Rule for {label}": rule for label, rule in rules.items()},
        "Lenses": ", ".join(choices.lenses) or "none",
        "Lens options": "; ".join(o for o in options if not o.endswith(": None")) or "default",
        "Changes to the label map": edits or "none",
        "Divergence": "For each document and label: how many names each tagger found, and the "
        "standard deviation of those counts. Darker cells hold higher numbers.",
    }


def _about_scores(comparison: Comparison) -> dict[str, object]:
    choices = comparison.choices
    scored = "each system's own" if comparison.as_paper else f"{len(comparison.documents):,}"
    weighted = {} if choices.beta == 1 else {"f": f"The F-score with beta = {choices.beta:g}."}
    return {
        "Gold": comparison.gold,
        "Documents scored": scored,
        "Counting": choices.counting,
        "Scope": comparison.scope_sentence(),
        "tp, fp, fn": "The names that a tagger got right, got wrong, and missed.",
        "precision": "How many of the names it found are right, in percent.",
        "recall": "How many of the gold's names it found, in percent.",
        "f1": "The harmonic mean of precision and recall.",
        **weighted,
        "micro": "The scores of all names together.",
        "macro": f"{AVERAGES[choices.average]}.",
        **{
            mode.title: f"A name is right when it has the gold's label and {mode.rule}."
            for mode in comparison.modes
        },
    }


def _score_sheet(book: Any, title: str, table: pd.DataFrame, choices: Choices) -> None:
    sheet, decimal = book.add_worksheet(title), book.add_format({"num_format": "0.0"})
    for column, name in enumerate(table.columns):
        longest = max(len(str(value)) for value in (name, *table[name]))
        if name in _PERCENTAGES:
            sheet.set_column(column, column, 12, decimal)
            _shade(sheet, len(table), column, column, SKY, 100)
        else:
            sheet.set_column(column, column, min(longest + 4, 45))
    _fill(book, sheet, table, choices)


def _matrix_sheet(book: Any, table: pd.DataFrame, choices: Choices) -> None:
    """A label's counts share one scale, so that a row's odd one out stands out."""
    sheet, decimal = book.add_worksheet("Divergence"), book.add_format({"num_format": "0.00"})
    sheet.set_column(0, 0, 22)
    group = len(choices.systems) + 1
    end = 1 + group * len(choices.labels)
    sheet.set_column(end, end, 30)
    for first in range(1, end, group):
        spread = first + len(choices.systems)
        sheet.set_column(first, spread - 1, 13)
        sheet.set_column(spread, spread, 13, decimal)
        _shade(sheet, len(table), first, spread - 1, SKY, table.iloc[:, first:spread].max().max())
        _shade(sheet, len(table), spread, spread, ORANGE, table.iloc[:, spread].max())
    sheet.set_row(0, 48)
    _fill(book, sheet, table, choices)


def _shade(sheet: Any, rows: int, first: int, last: int, colour: str, top: float) -> None:
    """From white at 0 to a colour on which black figures stay readable."""
    scale = {"min_type": "num", "min_value": 0, "max_type": "num", "max_value": float(top) or 1}
    colours = {"type": "2_color_scale", "min_color": "#ffffff", "max_color": colour}
    sheet.conditional_format(1, first, max(rows, 1), last, scale | colours)


def _fill(book: Any, sheet: Any, table: pd.DataFrame, choices: Choices) -> None:
    if choices.lenses:
        table = table.assign(lenses=" + ".join(choices.lenses))
    heading = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
    write_row(sheet, 0, list(table.columns), heading)
    for row, cells in enumerate(table.itertuples(index=False, name=None), 1):
        write_row(sheet, row, cells)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)


def _about_sheet(book: Any, about: Mapping[str, object]) -> None:
    sheet = book.add_worksheet("About")
    sheet.set_column(0, 0, 26, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True}))
    for row, cells in enumerate(about.items()):
        write_row(sheet, row, cells)
