"""The latest decision about the entities, with its undo."""

from functools import partial

import streamlit as st

from tagwise.store.study import Study
from tagwise.ui.presses import once
from tagwise.ui.text import plain
from tagwise.undo import undo
from tagwise.wording import shortened


def last_decision(study: Study) -> None:
    if last := study.judgements.last("naming"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="key-z"):
            st.caption(plain(shortened(last.says["said"], 130)), width="content")
            st.button(
                "Undo",
                key=f"undo naming {last.id}",
                shortcut="Z",
                type="tertiary",
                icon=":material/undo:",
                on_click=once("undo naming", partial(undo, study, last)),
            )
