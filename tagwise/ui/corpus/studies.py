"""The saved studies: listed, opened, renamed and deleted."""

import streamlit as st

from tagwise.errors import TagwiseError
from tagwise.jobs import busy
from tagwise.store.workspace import Listing
from tagwise.ui import session
from tagwise.ui.text import plain
from tagwise.wording import counted

_LISTED = 30


def study_list() -> None:
    """Lists the saved studies, each with its buttons."""
    listings, study = session.workspace().listings(), session.current_study()
    if not listings:
        st.caption("None yet. A study is saved by itself, from the moment you add a text.")
    if len(listings) > _LISTED:
        query = st.text_input("Find a study by its name", width=360).casefold()
        listings = [listing for listing in listings if query in listing.title.casefold()]
    for listing in listings[:_LISTED]:
        _row(listing, is_open=bool(study and study.path.stem == listing.name))


def _row(listing: Listing, *, is_open: bool) -> None:
    name = listing.name
    facts = listing.problem or (
        f"{counted(listing.documents, 'document')}, {counted(listing.layers, 'layer')}, "
        f"changed {listing.changed:%d %b %Y, %H:%M}"
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{plain(listing.title)}** · {plain(facts)}", width="stretch")
        closed = not (is_open or listing.problem)
        if st.button("Is open" if is_open else "Open", key=f"open {name}", disabled=not closed):
            session.open_study(session.workspace().open(name))
            st.rerun()
        with (
            st.popover(
                "Rename", key=f"rename {name} {listing.title}", disabled=bool(listing.problem)
            ),
            st.form(f"rename form {name}", border=False),
        ):
            title = st.text_input("The study's name", listing.title).strip()
            if st.form_submit_button("Save the name") and title:
                with session.workspace().open(name) as study:
                    study.settings.title = title
                st.rerun()
        with st.popover("Delete", key=f"delete {name}"):
            st.write(plain(f"Delete {listing.title}, with its gold? This cannot be undone."))
            if st.button("Yes, delete the study", key=f"really delete {name}"):
                _delete(listing, is_open=is_open)
                st.rerun()


def _delete(listing: Listing, *, is_open: bool) -> None:
    if not listing.problem:
        with session.workspace().open(listing.name) as study:
            if busy(study):
                raise TagwiseError(
                    "It is still being tagged. Stop that first, on the Taggers page."
                )
    if is_open:
        session.close_study()
    session.workspace().delete(listing.name)
