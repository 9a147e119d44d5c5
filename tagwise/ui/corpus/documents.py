"""The study's documents on a timeline, and in a table in which they can be described."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from tagwise.compare import document_table
from tagwise.editing.describing import merge_spreadsheet
from tagwise.judgements.descriptions import last_description
from tagwise.query.catalogue import documents_noun, metadata
from tagwise.query.dates import date_field, dates_sentence, is_guessed, years
from tagwise.query.document_groups import PERIODS
from tagwise.query.selection import Selection
from tagwise.store.study import Study
from tagwise.ui import menu
from tagwise.ui.corpus.editing import change_documents
from tagwise.ui.corpus.table_editor import COLUMNS, EDITED, PROBLEM, table_editor
from tagwise.ui.downloads import table_download
from tagwise.ui.failures import keeping_refusal, show_kept_refusal
from tagwise.ui.figures import show_chart, show_table
from tagwise.ui.presses import once
from tagwise.ui.remembered import bound
from tagwise.ui.text import caption, plain, sentence
from tagwise.ui.timeline import bars_in_time
from tagwise.undo import undo
from tagwise.wording import counted

_LISTED = 1_000
_MERGED = "spreadsheet merged"


def timeline(study: Study) -> None:
    """Says when and in which languages the whole study's texts were written, and charts when."""
    languages = document_table.languages_sentence(study.whole)
    if years(study.whole).isna().all():
        if languages:
            sentence(languages)
        return
    guessed = f" The date is the field “{date_field(study)}”." if is_guessed(study) else ""
    words, switch = st.columns([7, 3], vertical_alignment="center")
    with words:
        sentence(f"{dates_sentence(study.whole)}{guessed} {languages}")
    with switch, st.container(horizontal=True, horizontal_alignment="right"):
        period = st.segmented_control(
            "Bars of",
            ["year", "decade", "century"],
            default=document_table.usual_period(study),
            format_func=str.capitalize,
            required=True,
            label_visibility="collapsed",
        )
    rows = document_table.timeline(study, period).set_index("period")
    figure = bars_in_time(
        rows["documents"], "Documents", 200, rows["selected"] if study.selection else None
    )
    key = f"timeline-{period}-{abs(hash(study.identity))}"
    show_chart(
        figure,
        "timeline",
        f"Documents by {period}. A click on a bar selects its years.",
        follows_selection=False,
        key=key,
        on_select=partial(_select_bar, study, rows, period, key),
        selection_mode="points",
    )
    table_download(rows.drop(columns="first_year").reset_index(), "timeline")


def _select_bar(study: Study, rows: pd.DataFrame, period: str, key: str) -> None:
    for point in st.session_state[key].selection.points[:1]:
        if pd.notna(first := rows["first_year"].iloc[point["x"]]):
            last = int(first) + PERIODS[period] - 1
            replace(Selection.saved(study), first_year=int(first), last_year=last).save(study)


def documents(study: Study) -> None:
    """Shows the selected documents, to be opened, edited or removed."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            "Find a document by its id or title", width=300, icon=":material/search:"
        )
        _choose_date(study)
        _spreadsheet(study)
        editing = st.toggle("Edit the table")
    with st.container():
        for line in st.session_state.pop(_MERGED, ()):
            caption(line)
        show_kept_refusal(PROBLEM)
    if not editing:
        st.session_state.pop(EDITED, None)
    matching = document_table.matching_documents(study, query)
    if matching.empty:
        st.info(f"No {documents_noun(study)} has that in its id or title.")
    else:
        _table(study, matching, query, editing=editing)
    if last := last_description(study):
        st.button(
            plain(f"Undo {last.says['what']}"),
            key="undo description",
            icon=":material/undo:",
            on_click=once("undo description", partial(undo, study, last)),
        )
    if not matching.empty:
        change_documents(study, matching[:_LISTED].tolist(), query)


def _table(study: Study, matching: pd.Index, query: str, *, editing: bool) -> None:
    table, fields = document_table.document_page(study, matching[:_LISTED])
    part = f"The first {len(table):,} of " if len(matching) > len(table) else ""
    how = "Double-click a cell to change it, which is saved at once."
    sentence(
        f"{part}{counted(len(matching), documents_noun(study))}. "
        f"{how if editing else 'Click one to read it.'}"
    )

    def whole() -> pd.DataFrame:
        everything = document_table.documents_table(study)
        return everything[everything["id"].isin(matching)]

    if editing:
        table_download(whole, "documents")
        table_editor(study, table, fields, query)
        return
    picked = show_table(
        table,
        "documents",
        whole=whole,
        on_select="rerun",
        selection_mode="single-cell",
        column_config=COLUMNS,
    )
    for row, _ in picked.selection.cells:
        menu.read_document(table["Document"][row])


def _choose_date(study: Study) -> None:
    st.selectbox(
        "Which field is the date?",
        [*map(str, metadata(study.whole).columns), ""],
        format_func=lambda field: field or "None",
        width=220,
        **bound(
            study,
            "date field",
            date_field(study) or "",
            lambda field: study.settings.update(date_field=field),
        ),
    )


def _spreadsheet(study: Study) -> None:
    key = f"spreadsheet {st.session_state.get('spreadsheets merged', 0)}"

    @keeping_refusal(PROBLEM)
    def merge() -> None:
        if file := st.session_state[key]:
            st.session_state["spreadsheets merged"] = (
                st.session_state.get("spreadsheets merged", 0) + 1
            )
            st.session_state[_MERGED] = merge_spreadsheet(study, file.name, file.getvalue())

    with st.popover("Merge a spreadsheet", icon=":material/table:", key=f"open {key}"):
        st.write(
            "One row for each document, with its file name or id in one column. The other "
            "columns become its details, in place of those that it has. You can undo this."
        )
        st.file_uploader("A spreadsheet of metadata (CSV or Excel)", key=key, on_change=merge)
