"""A download that is made first, so that the user can read what it leaves out before saving it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import streamlit as st

from tagwise.corpus.formats.label_studio_writer import HOW_TO_CONFIGURE
from tagwise.errors import TagwiseError
from tagwise.ui.session import PREPARED_FILE
from tagwise.ui.text import plain
from tagwise.wording import byte_size, counted

_SAID_ALOUD, _LISTED = 4, 200
_STYLE = """<style>
[data-test-script-state]:not([data-test-script-state="notRunning"]) .st-key-prepared-file {
  pointer-events: none; }
</style>"""
"""Between a change and the page's answer, the button would still give the file from before."""


@dataclass(frozen=True, slots=True)
class PreparedFile:
    state: Hashable
    folder: TemporaryDirectory[str]
    """Deletes itself when the browser session lets go of it."""
    notes: Sequence[str]

    @property
    def path(self) -> Path:
        return Path(self.folder.name) / "file"

    @property
    def size(self) -> str:
        return byte_size(self.path.stat().st_size)


def prepare(
    state: Hashable, write: Callable[[BinaryIO], Sequence[str]], button: str | None
) -> PreparedFile | None:
    """Returns the file, which is good until `state` changes. `write` returns its notes.

    It is made at once or, with a `button`, on a click.
    """
    file: PreparedFile | None = st.session_state.get(PREPARED_FILE)
    if file and file.state == state:
        return file
    place = st.empty()
    if button and not place.button(button, type="primary"):
        return None
    try:
        folder = TemporaryDirectory(prefix="tagwise-", ignore_cleanup_errors=True)
        with place, st.spinner("Making the file"), (Path(folder.name) / "file").open("wb") as out:
            notes = write(out)
    except TagwiseError as error:
        place.info(plain(error))
        return None
    except OSError as error:
        place.error(plain(f"The file could not be made: {error.strerror}. Free some disk space."))
        return None
    place.empty()
    file = st.session_state[PREPARED_FILE] = PreparedFile(state, folder, notes)
    return file


def download_button(label: str, make: Callable[[], bytes], name: str) -> None:
    """Shows the button for a prepared file."""
    st.html(_STYLE)
    st.download_button(
        plain(label),
        make,
        name,
        key="prepared-file",
        wrap=True,
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )


def prepared_file(
    name: str, state: Hashable, write: Callable[[BinaryIO], Sequence[str]], *, at_once: bool
) -> None:
    """Shows a file's notes, and then its download. See `prepare`."""
    if not (file := prepare((name, state), write, None if at_once else "Make the file")):
        return
    notes = [note for note in file.notes if not note.startswith(HOW_TO_CONFIGURE)]
    if notes:
        st.info(bullets(notes[:_SAID_ALOUD]))
    download_button(f"Download {name} ({file.size})", file.path.read_bytes, name)
    for note in set(file.notes).difference(notes):
        st.caption(HOW_TO_CONFIGURE)
        st.code(note.removeprefix(HOW_TO_CONFIGURE), language="xml", wrap_lines=True)
    if rest := notes[_SAID_ALOUD:]:
        with st.expander(counted(len(rest), "more note")):
            notes_name = f"{Path(name).stem}-notes.txt"
            st.download_button(
                "Save all notes", lambda: "\n".join(notes), notes_name, on_click="ignore"
            )
            st.markdown(bullets(rest[:_LISTED]))
            if len(rest) > _LISTED:
                st.caption(f"These are the first {_LISTED}.")


def bullets(notes: Sequence[str]) -> str:
    return "\n".join(f"- {plain(note)}" for note in notes)
