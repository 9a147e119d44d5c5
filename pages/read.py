"""Read: one document with what the taggers made of it, and correcting its names."""

from html import escape

import streamlit as st

from tagwise.compare.document_table import byline
from tagwise.compare.document_view import Excerpt
from tagwise.decide.working_layer import corrected_layer
from tagwise.jobs import busy
from tagwise.query.catalogue import catalogue
from tagwise.query.choices import Choices, filled_layers, switch_lens
from tagwise.store.study import Study
from tagwise.ui.address import point_to
from tagwise.ui.figures import show_table
from tagwise.ui.menu import next_step
from tagwise.ui.options import choice_bar
from tagwise.ui.progress import job_failures, job_progress
from tagwise.ui.read import name_correction, search
from tagwise.ui.read.document_picker import (
    choose_order,
    documents_in_order,
    pick_document,
    pick_part,
    positions,
)
from tagwise.ui.read.gold_correction import correct_here
from tagwise.ui.read.text_views import choose_view, show_text
from tagwise.ui.remembered import bound
from tagwise.ui.session import require_texts
from tagwise.ui.tagging.chooser import add_taggers
from tagwise.ui.tagging.start import say_what_started
from tagwise.ui.text import caption, sentence
from tagwise.wording import counted, listed, shortened

_OPEN = "open name"
_HEADING_STYLE = """<style>
.stElementContainer:has(.document-heading) { flex: 1 1 18rem; width: auto; }
.document-heading h2 { font-size: 1.25rem; margin: 0; padding: 0; }
.document-heading p { margin: 0; font-size: .9rem; }
</style>"""


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Read", anchor=False, width="content")
        beside_title = st.container()
    study = require_texts()
    tagged, correcting = bool(filled_layers(study)), name_correction.is_correcting()
    choices = choice_bar(study, beside_title) if tagged else Choices.saved(study)
    with st.container(gap="xsmall"):
        say_what_started()
        job_progress(study, fill_in=not correcting, explain=tagged)
        if not tagged:
            job_failures(study)
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    if search.is_listing():
        with row:
            search.search_box(study)
            st.button("Back to the text", type="tertiary", on_click=point_to, args=({},))
        search.hits(study)
        return
    order = documents_in_order(study, choices)
    with row:
        search.search_box(study)
        id_ = pick_document(study, order, shortcuts=not correcting)
    excerpt = Excerpt(study, choices, id_, *positions())
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _heading(excerpt)
        pick_part(excerpt)
        switch = bound(study, "correcting", correcting, name_correction.switch_correcting)
        st.toggle("Correct the names", **switch)
        with st.popover("View", icon=":material/tune:", key="read-view"):
            if correcting:
                layer = corrected_layer(study)
                name_correction.choose_start(layer)
            else:
                view, option = choose_view(excerpt)
            choose_order(study)
    search.hit_bar(excerpt)
    if correcting:
        name_correction.correct_names(layer, excerpt)
        next_step("export", "take the corrected names with you")
    else:
        _text(study, excerpt, view, option)
        _lists(study, excerpt)
        _onward(study, choices)


def _heading(excerpt: Excerpt) -> None:
    study, document = excerpt.study, excerpt.document
    title = shortened(str(catalogue(study).at[document.id, "title"]), 160)
    st.html(
        f'{_HEADING_STYLE}<div class="document-heading"><h2 dir="auto">{escape(title)}</h2>'
        f"<p>{escape(byline(study, document))}</p></div>"
    )


def _text(study: Study, excerpt: Excerpt, view: str, option: str) -> None:
    """Shows the text, and the clicked name's panel. That outlasts a removed name, for its Undo."""
    place = excerpt.document.id, excerpt.at
    at = excerpt.at if excerpt.points_at_name() or st.session_state.get(_OPEN) == place else None
    st.session_state[_OPEN] = None if at is None else place
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            if busy(study) and not excerpt.begun:
                st.write("Names appear here as soon as a tagger has read this text.")
            else:
                hint = " Click a name for more." if view != "one" and excerpt.candidates else ""
                sentence(excerpt.sentence() + hint)
        add_taggers(study)
    show_text(excerpt, view, option, leave_room=at is not None)
    if at is not None:
        with st.container(border=True):
            if excerpt.gold:
                correct_here(study, excerpt.choices, excerpt.document.id, at)
            else:
                sentence(excerpt.votes_at(at))
                st.button(
                    "Correct this name", on_click=name_correction.switch_correcting, args=(True,)
                )
    if excerpt.hidden:
        st.button(
            "Turn that lens off", on_click=lambda: switch_lens(study, "annotated-only", on=False)
        )
    if excerpt.lacking and excerpt.systems:
        caption(f"Not covered by {listed(excerpt.lacking, 'or')}.")
    name_correction.corrections_note(study)


def _onward(study: Study, choices: Choices) -> None:
    if not choices.systems and not busy(study):
        next_step("taggers", "choose taggers and run them")
    elif choices.gold:
        next_step("errors", "see what kinds of error each tagger makes")
    else:
        next_step("check", "find out which tagger is right most often")


def _lists(study: Study, excerpt: Excerpt) -> None:
    lenses = excerpt.choices.lenses
    if excerpt.candidates:
        votes = st.expander("Who found each name", key="votes", on_change="rerun")
        if votes.open:
            with votes:
                show_table(excerpt.votes(), "votes", lenses)
    if len(misfits := excerpt.misfits()):
        with st.expander(f"{counted(len(misfits), 'name')} whose position does not fit the text"):
            if "anchor" not in lenses:
                st.button(
                    "Place them by their text",
                    on_click=lambda: switch_lens(study, "anchor", on=True),
                )
            show_table(misfits, "misfits", lenses)
    if len(invented := excerpt.invented()):
        with st.expander(f"{counted(len(invented), 'invented name')}, not in the text"):
            show_table(invented, "invented")
