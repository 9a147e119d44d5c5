"""The table of documents while it is edited. Each cell is saved at once."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from tagwise.corpus.languages import LANGUAGES
from tagwise.editing.describing import describe
from tagwise.query.dates import USUAL_FIELD, date_field
from tagwise.store.study import Study
from tagwise.ui.failures import keeping_refusal

PROBLEM, EDITED = "describing problem", "table being edited"
COLUMNS = {
    "Document": st.column_config.TextColumn(pinned=True),
    "Year": st.column_config.NumberColumn(
        format="%d", help="As read from the date. BC is negative."
    ),
    "Begins": st.column_config.TextColumn(width="large"),
    "Characters": st.column_config.NumberColumn(format="localized"),
}


@dataclass(slots=True)
class _Sitting:
    """The browser keeps its order, scrolling and focus only while it gets the same table."""

    table: pd.DataFrame
    fields: Mapping[str, str]
    shows: tuple[object, ...]
    revision: int
    """The study's, after the last cell was saved. Any other change makes the table anew."""
    saved: dict[tuple[int, str], str] = field(default_factory=dict)
    key: str = field(default_factory=lambda: f"documents editor {secrets.token_hex(4)}")


def table_editor(study: Study, table: pd.DataFrame, fields: Mapping[str, str], query: str) -> None:
    """The date always has a column, also where no document has one yet."""
    sitting: _Sitting | None = st.session_state.get(EDITED)
    shows = study.whole.identity, study.selection, query
    is_drawn = sitting is not None and sitting.key in st.session_state
    if not (
        sitting and is_drawn and (sitting.shows, sitting.revision) == (shows, study.corpus_revision)
    ):
        table = table.drop(columns="Year")
        if (dated := date_field(study) or USUAL_FIELD) not in fields.values():
            table.insert(2, dated, "")
            fields = {**fields, dated: dated}
        sitting = st.session_state[EDITED] = _Sitting(table, fields, shows, study.corpus_revision)
    languages = sorted({*LANGUAGES.values(), *filter(None, sitting.table["Language"])})
    choice = st.column_config.SelectboxColumn(options=languages, required=True)
    st.data_editor(
        sitting.table,
        hide_index=True,
        key=sitting.key,
        on_change=_save,
        args=(study, sitting),
        disabled=list(COLUMNS),
        column_config=COLUMNS | {"Language": choice},
    )


@keeping_refusal(PROBLEM)
def _save(study: Study, sitting: _Sitting) -> None:
    """The browser sends all cells that differ from the table, so only the new ones are saved."""
    table, rows = sitting.table, st.session_state[sitting.key]["edited_rows"]
    cells = {(row, column): str(table[column][row]) for row, column in sitting.saved}
    cells |= {(row, c): value or "" for row, typed in rows.items() for c, value in typed.items()}
    fields: dict[str, dict[str, str]] = {}
    languages = {}
    for (row, column), value in cells.items():
        if sitting.saved.get((row, column)) != value and column in sitting.fields:
            fields.setdefault(table["Document"][row], {})[sitting.fields[column]] = value
        elif sitting.saved.get((row, column)) != value and value:
            languages[table["Document"][row]] = value
    describe(study, fields, languages)
    sitting.saved, sitting.revision = cells, study.corpus_revision
