"""Corpus: bring texts, and open studies."""

import streamlit as st

from tagwise.hosting import host
from tagwise.query.choices import Choices
from tagwise.query.selection import narrowed
from tagwise.ui import session
from tagwise.ui.corpus.contents import contents
from tagwise.ui.corpus.data_sources import paste_box, ready_made
from tagwise.ui.corpus.studies import study_list
from tagwise.ui.corpus.upload import upload_box
from tagwise.ui.menu import link, next_step
from tagwise.ui.progress import job_progress
from tagwise.ui.tagging.start import offer_new_texts, say_what_it_takes
from tagwise.ui.text import plain
from tagwise.wording import counted


def show() -> None:
    st.title("Corpus")
    st.write(
        "Tagwise runs several programs that find people, places and organisations in text "
        "(taggers) on your own sources, and shows which one suits them best."
    )
    if (server := host.current()) and server.settings.notice:
        st.caption(plain(server.settings.notice))
    study = session.current_study()
    ready_made()
    documents = study.document_count(None) if study else 0
    tagged = bool(study and Choices.saved(study).systems)
    onward = ("compare", "Compare the taggers") if tagged else ("taggers", "Choose taggers")
    with st.container(horizontal=True, vertical_alignment="center"):
        if study:
            held = counted(documents, "document")
            st.markdown(f"Open now: **{plain(study.title)}**, with {held}.", width="content")
            st.button(
                "Start a new study",
                icon=":material/note_add:",
                type="tertiary",
                on_click=session.start_afresh,
            )
        if documents:
            link(onward[0], f"{onward[1]} now")

    with st.container():  # Always there, so that the tabs below keep their place and content.
        if study:
            job_progress(study, fill_in=False)
            offer_new_texts(study)
    titles = ["Paste a text", "Upload files", "Your studies"]
    paste, upload, studies = st.tabs(titles, key="corpus-ways", on_change="rerun")
    with paste:
        line = paste_box()
    with upload:
        upload_box("corpus upload", find_names=True)
    with studies:
        if studies.open:
            from tagwise.ui.export.archive import open_archive_box  # Too slow for a first page.

            study_list()
            with st.expander("Open a study that someone sent you (archive)"):
                open_archive_box()

    if study and documents:
        st.subheader("What is in this study?")
        if credit := study.settings.credit:
            st.caption(plain(credit))
        contents(narrowed(study))
        next_step(*onward)
    with line:  # Last, since looking for models would hold up the first page.
        say_what_it_takes(study)
