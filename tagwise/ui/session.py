"""Which study this browser tab has open. The address holds its name, so a reload finds it again."""

import streamlit as st

from tagwise.errors import TagwiseError
from tagwise.hosting import host
from tagwise.query.catalogue import catalogue
from tagwise.query.selection import Selection, narrowed
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace
from tagwise.tasks.examples import EXAMPLE_TITLES
from tagwise.ui import visitor
from tagwise.ui.menu import link
from tagwise.ui.text import plain

_OPEN, _ADD = "open study", "add to the ready-made study"
_STARTS = "fresh starts"
PREPARED_FILE = "prepared file"
"""The key of this tab's latest download, which is deleted from the disk when it is dropped."""
_NEW = "_new"
"""In the address, for a study that has no text yet. The app gives no study's file such a name."""


def workspace() -> Workspace:
    """Returns the user's own studies or, on a shared server, this visitor's."""
    return visitor.workspace()


def resume() -> None:
    """Starts each run: opens the study named in the address or, in a new tab, the last one used."""
    if visitor.enter() or _OPEN not in st.session_state:
        st.session_state[_OPEN] = None
        name = st.query_params.get("study") or next(iter(workspace().names()), None)
        try:
            if name and name != _NEW:
                open_study(workspace().open(name))
        except TagwiseError as error:
            st.warning(plain(error))
    study = current_study()
    if study and not study.path.exists():
        close_study()
    elif study and st.query_params.get("study") != study.path.stem:
        st.query_params["study"] = study.path.stem


def current_study() -> Study | None:
    study: Study | None = st.session_state.get(_OPEN)
    return study


def _is_ready_made(study: Study | None) -> bool:
    """Returns whether this is an example or the host's study, and so none of the user's own."""
    preloaded = (server := host.current()) and server.original
    return bool(study and study.title in (*EXAMPLE_TITLES, preloaded and preloaded.title))


def own_study() -> Study | None:
    """Returns the open study if new texts belong in it. With None, they start one."""
    study = current_study()
    return study if st.session_state.get(_ADD) or not _is_ready_made(study) else None


def offer_to_add_to_ready_made() -> None:
    """Draws, while an example or the host's study is open, the way to add to it after all."""
    if (study := current_study()) and _is_ready_made(study):
        st.checkbox(plain(f"Add this to “{study.title}”, and not to a new study"), key=_ADD)


def open_study(study: Study) -> None:
    close_study()
    st.session_state[_OPEN] = study
    st.query_params["study"] = study.path.stem


def close_study() -> None:
    """Leaves the tab in a new, empty study, also after a reload."""
    if study := current_study():
        study.close()
        st.query_params["study"] = _NEW
    st.session_state[_OPEN] = None


def start_afresh() -> None:
    """Does the same as `close_study`, and drops files that were chosen for the last study."""
    close_study()
    st.session_state[_STARTS] = fresh_starts() + 1


def fresh_starts() -> int:
    return int(st.session_state.get(_STARTS, 0))


def selected_study() -> Study | None:
    """Returns the open study as the selection of documents shows it."""
    study = current_study()
    return study and narrowed(study)


def selection_in_words() -> str:
    study = current_study()
    return Selection.saved(study).words() if study else ""


def require_texts() -> Study:
    """Returns the `selected_study`. If it has no texts, ends the page with the way to get some."""
    study = selected_study()
    if study is None or catalogue(study.whole).empty:
        st.info("There are no texts yet. Paste a text, upload your sources or open the example.")
        link("corpus", "Bring your texts")
        st.stop()
    if catalogue(study).empty:
        st.info("No document is in the selection. Widen it above, or show all.")
        st.stop()
    return study
