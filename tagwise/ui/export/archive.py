"""Downloading a study as an archive or a recipe, and opening those."""

from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tagwise.errors import TagwiseError
from tagwise.export import archive
from tagwise.export.files import content_state
from tagwise.export.recipe.choosing import choices_of, save_choices
from tagwise.export.recipe.reading import read_recipe
from tagwise.export.recipe.writing import write_recipe
from tagwise.query.selection import stated_selection
from tagwise.store.study import Study
from tagwise.ui import session
from tagwise.ui.export.prepared_file import download_button, prepare
from tagwise.ui.text import plain

_OPENED, _UPLOADS = "archive opened", "archives uploaded"
_UNTIL_LOCKED = """<style>
body:has(.st-key-archive-password input:not(:placeholder-shown)) .st-key-prepared-file {
  visibility: hidden; }
</style>"""
"""From a password's first letter, before the server knows of it, no unlocked file is on offer."""


def archive_box(study: Study) -> None:
    """Offers the whole study as one file, which is locked on its way out, and its settings."""
    st.write(
        "The archive holds the texts, any TEI files, every tagger's names, the gold and your "
        "choices. It opens on any computer with the same tables, and needs no models."
    )
    password = st.text_input(
        "Lock it with a password (optional)",
        type="password",
        placeholder="No password",
        autocomplete="new-password",
        help="For texts that you may not pass on. A lost password cannot be recovered.",
        width=320,
        key="archive-password",
        live=True,
    )
    state = archive.SUFFIX, content_state(study)
    if file := prepare(state, lambda out: [archive.pack(study, out)], "Make the archive"):
        if not password:
            st.html(_UNTIL_LOCKED)
        download_button(
            f"Download the {'locked ' if password else ''}archive ({file.size})",
            partial(archive.lock, file.path, password) if password else file.path.read_bytes,
            study.path.stem + archive.SUFFIX,
        )
        id_ = file.notes[0]
        st.caption(f"Its id is `{id_}`. The same content always has this id, so you can cite it.")
    st.download_button(
        "Download the settings (YAML)",
        lambda: write_recipe(study),
        f"{study.path.stem}.yaml",
        icon=":material/download:",
        help="`tagwise run` repeats the whole evaluation from this file, in a terminal.",
        on_click="ignore",
    )


def open_archive_box() -> None:
    """Opens an archive as a new study, or gives the open study the choices in a YAML file."""
    if message := st.session_state.pop(_OPENED, None):
        st.success(plain(message))
    uploads = st.session_state.setdefault(_UPLOADS, 0)
    file = st.file_uploader(
        "An archive of a study, or its settings (YAML)",
        type=[archive.SUFFIX, ".yaml", ".yml"],
        key=f"archive-{uploads}",
    )
    if file is None:
        return
    try:
        is_archive = file.name.lower().endswith(archive.SUFFIX)
        message = _open_archive(file) if is_archive else _take_choices(file)
    except TagwiseError as error:
        st.error(plain(error))
        return
    if message:
        st.session_state.update({_OPENED: message, _UPLOADS: uploads + 1})
        st.toast(plain(message))
        st.rerun()


def _open_archive(file: UploadedFile) -> str | None:
    password = None
    if archive.is_locked(file):
        with st.form("unlock", border=False):
            password = st.text_input("This archive is locked. Its password", type="password")
            if not st.form_submit_button("Unlock and open", type="primary"):
                return None
    with st.spinner("Opening…"):
        study, id_ = archive.unpack_into(session.workspace(), file, password)
    session.open_study(study)
    return f"Opened {study.title}. The archive's id is {id_}."


def _take_choices(file: UploadedFile) -> str | None:
    recipe, study = read_recipe(file.getvalue()), session.current_study()
    if study is None:
        raise TagwiseError("A YAML file holds only settings. Open or make a study first.")
    choices = choices_of(study, recipe.scoring)
    selection = stated_selection(study, recipe.years, recipe.where)
    st.caption(
        "Only the gold, the taggers to compare, the labels, the counting, the lenses and the "
        "selection of documents are taken from it. No file is read and no tagger is run."
    )
    if not st.button(plain(f"Use these settings in {study.title}"), type="primary"):
        return None
    save_choices(study, choices)
    selection.save(study)
    return f"{study.title} now has the settings from {file.name}."
