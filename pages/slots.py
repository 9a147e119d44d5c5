"""Slot filling: which system pulls the right facts out of a text?"""

from functools import partial

import streamlit as st

from tagwise.corpus.facts import HOP
from tagwise.store.settings import Saved
from tagwise.tasks.saved import add_two_hops, saved_slots
from tagwise.tasks.slots import Slots, slots_in
from tagwise.tasks.summaries import Columns
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.tasks.page import TaskPage, show_task
from tagwise.ui.tasks.running import run_slot_filler
from tagwise.wording import listed

_FILES = """
Bring texts, and facts as a spreadsheet, JSON, brat relations or CareerCoach files.
Call the file with the right answers **gold**.

| document | entity | slot | value |
|---|---|---|---|
| witt | Johan de Witt | birthplace | Dordrecht |
"""


def show() -> None:
    show_task(
        TaskPage(
            "slots",
            "Slot filling",
            "Which system pulls the right facts, such as a birthplace, out of your texts?",
            _FILES,
            saved_slots,
            run_slot_filler,
            _columns,
            _rule,
            {"entity": "Entity (cluster)", "outcome": "Right or wrong (result)", "label": "Slot"},
            ("linking", "link the names to Wikidata"),
            _options,
        )
    )


def _columns(evaluation: Slots) -> Columns:
    by_slot = {f"{slot} (F1)": (slot, "f1") for slot in evaluation.query.slots}
    return {"Mean over slots (macro F1)": ("macro", "f1"), **by_slot}


def _rule(evaluation: Slots) -> str:
    return (
        "A fact is right if its entity, slot and value are all the gold's. Only facts on "
        f"{listed(evaluation.query.slots) or 'the queried slots'} count."
    )


def _options(evaluation: Slots) -> None:
    study, query = evaluation.study, evaluation.query
    known = slots_in(study, evaluation.layers)
    for label, setting, offered, chosen in (
        ("Score these slots", Saved.slots_queried, [*query.slots, *known], query.slots),
        ("Slots with only one value", Saved.slots_single, query.slots, query.single),
    ):
        save = partial(study.settings.__setitem__, setting)
        st.multiselect(
            label, list(dict.fromkeys(offered)), **bound(study, setting.name, list(chosen), save)
        )
    st.caption("In a slot with one value, any one of the gold's spellings is the answer.")
    st.checkbox(
        "Leave out entities that the gold does not describe",
        **remembered(study, Saved.slots_gold_entities),
    )
    with st.expander("Ask in two steps (two-hop query)"):
        steps = [slot for slot in known if HOP not in slot]
        first = st.selectbox("First find each entity's", steps, index=None, placeholder="children")
        second = st.selectbox("Then their", steps, index=None, placeholder="birthplace")
        st.button(
            "Score this too",
            disabled=not (first and second),
            on_click=add_two_hops,
            args=(evaluation, first, second),
        )
