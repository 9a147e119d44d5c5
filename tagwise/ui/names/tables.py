"""One box for whatever gives names identifiers or coordinates: a table, a gazetteer, a register."""

from contextlib import suppress

import streamlit as st

from tagwise.corpus.name_list import NameList
from tagwise.errors import TagwiseError
from tagwise.importing.name_lists import add_list, is_new_list, read_list
from tagwise.names.index import NameIndex
from tagwise.names.index_table import read_changes
from tagwise.ui.menu import link
from tagwise.ui.text import caption, plain, sentence

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".txt")
_READ = "list read for names"


def table_upload(index: NameIndex) -> None:
    caption(
        "Give a spreadsheet with the columns name, latitude and longitude, or identifier, "
        "wikidata, gnd, viaf or geonames. The index's own table will do, in which rows with the "
        "same name are merged. So will a gazetteer from GeoNames or the World Historical "
        "Gazetteer, GeoJSON, or a TEI list of people or places."
    )
    file = st.file_uploader("A list or a gazetteer", key="names table")
    if file is None:
        return
    try:
        if names := _as_list(file.file_id, file.name, file.getvalue()):
            _offer_list(index, names)
            return
        changes = read_changes(index, file.name, file.getvalue())
    except TagwiseError as error:
        st.error(plain(f"{file.name}: {str(error).removeprefix(f'{file.name}: ')}"))
        return
    if changes:
        sentence(changes.sentence())
        st.button("Take these over", type="primary", on_click=changes.save)
    else:
        st.success(plain(f"The index agrees with this table. {changes.passed_over()}"))


def _as_list(upload: str, name: str, data: bytes) -> NameList | None:
    """Returns the file as a list to keep, unless it is a table of the user's own."""
    if st.session_state.get(_READ, (None,))[0] != upload:
        names = None
        if not name.lower().endswith(_TABLES):
            names = read_list(name, data).names
        else:
            with suppress(TagwiseError):
                names = table if (table := read_list(name, data).names).is_published else None
        st.session_state[_READ] = upload, names
    kept: NameList | None = st.session_state[_READ][1]
    return kept


def _offer_list(index: NameIndex, names: NameList) -> None:
    study = index.study.whole
    use = "Its matches are suggestions, which you accept one by one." if names.is_published else ""
    if is_new_list(study, names):
        sentence(f"This is a list of {names.summary}. {use}")
        st.button("Add it to the study", type="primary", on_click=add_list, args=(study, names))
        return
    st.success(plain(f"The study has this list of {names.summary}. {use}"))
    if names.is_published:
        link("identify", "Go through its matches")
