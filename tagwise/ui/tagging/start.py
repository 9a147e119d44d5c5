"""From a text to its names in one click."""

from collections.abc import Collection, Mapping

import streamlit as st

from tagwise.decide.running_cost import able_to_tag, able_to_tag_again, tagger_of
from tagwise.errors import TagwiseError
from tagwise.jobs import busy, offers, resume
from tagwise.jobs.control import plan_to_resume
from tagwise.jobs.first_look import promise, start_first_look
from tagwise.jobs.language import language
from tagwise.store.study import Study
from tagwise.ui import menu
from tagwise.ui.text import plain
from tagwise.wording import counted, listed

_STARTED, _REFUSED = "first look", "first look refused"


def find_button(key: str) -> bool:
    """Draws "Find the names" in a form, and returns whether it was pressed."""
    return st.form_submit_button(
        "Find the names", type="primary", icon=":material/search:", key=key
    )


def find_names(study: Study, document: str | None = None) -> None:
    """Starts the light set and opens the text on Read. If none can start, it opens Taggers."""
    try:
        started = start_first_look(study, document)
    except TagwiseError as error:
        st.session_state[_REFUSED] = str(error)
        menu.go("taggers")
    else:
        st.session_state[_STARTED] = started.sentence
        menu.read_document(started.document)


def say_what_it_takes(study: Study | None) -> None:
    """Draws a line on the download that "Find the names" needs."""
    st.caption(plain(promise(language(study) if study else "en")))


def say_what_started() -> None:
    """Tells, once, what "Find the names" has started or why it could not."""
    if sentence := st.session_state.pop(_STARTED, None):
        st.toast(plain(sentence), icon=":material/search:", duration="long")
    if reason := st.session_state.pop(_REFUSED, None):
        st.info(plain(f"Your text is saved. {reason}"))


def offer_new_texts(study: Study) -> None:
    """Offers to have the taggers that are compared read just the texts that were added later,
    and those whose language was changed.

    A service is started on the Taggers page, after consent.
    """
    if busy(study):
        return
    ids = study.settings.new_texts
    waiting = able_to_tag(study, ids) if ids else []
    services = [name for name in waiting if (tagger := tagger_of(study, name)) and tagger.remote]
    if local := [name for name in waiting if name not in services]:
        texts = counted(len(ids), "new text")
        note = f"{listed(local)} will read only the {texts}. Your answers stay."
        _offer(study, "Tag the new texts", dict.fromkeys(local, ids), note)
    if changed := able_to_tag_again(study):
        texts = counted(len(set().union(*changed.values())), "text")
        note = f"{listed(changed)} tagged {texts} as another language than is set now."
        _offer(study, f"Tag {texts} again", changed, note)
    if services:
        menu.link("taggers", plain(f"Run {listed(services)} on them from the Taggers page"))


def _offer(study: Study, label: str, texts: Mapping[str, Collection[str]], note: str) -> None:
    """Draws a button that has each of these layers go on with its texts."""

    def tag() -> None:
        for name, ids in texts.items():
            if name in study.layers():  # The first of two clicks may have renamed it.
                resume(study, name, only=ids)

    routed = [name for name in texts if "reach" in study.layer(name).provenance]
    jobs = [plan_to_resume(study, name, only=texts[name]) for name in routed]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, type="primary", on_click=tag)
        st.caption(plain(f"{note} {offers.job_downloads(*jobs)}".strip()))
