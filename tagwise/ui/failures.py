"""What a page shows when a click fails: a sentence, and on a shared server never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from tagwise.errors import TagwiseError
from tagwise.hosting import host
from tagwise.ui.text import plain


@contextmanager
def showing_refusal() -> Iterator[None]:
    """Ends the block at a `TagwiseError`, and shows its message."""
    try:
        yield
    except TagwiseError as error:
        st.error(plain(error))


@contextmanager
def keeping_refusal(key: str) -> Iterator[None]:
    """Keeps a `TagwiseError` for `show_kept_refusal`, since a callback draws at the page's top."""
    try:
        yield
    except TagwiseError as error:
        st.session_state[key] = str(error)


def show_kept_refusal(key: str) -> None:
    if message := st.session_state.pop(key, None):
        st.error(plain(message))


def explain_failure(error: Exception) -> bool:
    """Shows an uncaught error as a sentence, and returns whether it did.

    This is `st.App`'s `on_script_error`, which also sees callbacks and fragments. Streamlit has
    written the traceback to the terminal.
    """
    if isinstance(error, TagwiseError):
        st.error(plain(error))
    elif host.current():
        st.error("Something went wrong on the server. Your saved work is safe.")
    else:
        return False
    st.button("Back to the page")
    return True
