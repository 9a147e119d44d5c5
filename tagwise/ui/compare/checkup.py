"""The check-up before the scores: a line for each thing that makes them unfair, with its mend."""

import streamlit as st

from tagwise.compare.checkup import Finding, findings
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.ui.menu import link
from tagwise.ui.text import plain
from tagwise.wording import counted

_STYLE = """<style>
.st-key-checkup { background: rgba(230,159,0,.13); border-radius: .5rem; padding: .25rem .7rem; }
.st-key-checkup [data-testid=stMarkdownContainer], .st-key-checkup p {
  font-size: .9rem; margin-bottom: 0; }
.st-key-checkup [data-testid=stHorizontalBlock] > :first-child { flex: 1 1 18rem; }
</style>"""


def checkup(study: Study, choices: Choices) -> None:
    """Draws nothing when all is well. Lesser findings are folded behind one button."""
    show_findings(study, findings(study, choices))


def show_findings(study: Study, all_findings: list[Finding]) -> None:
    if not all_findings:
        return
    serious = [finding for finding in all_findings if finding.serious]
    notes = all_findings[len(serious) :]
    st.html(_STYLE)
    with st.container(key="checkup" if serious else "checkup-notes", gap="xxsmall"):
        for number, finding in enumerate(serious or [None]):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                if finding:
                    st.markdown(f":material/warning: {plain(finding.message)}", width="stretch")
                if notes and number == max(0, len(serious) - 1):
                    _notes(study, notes)
                if finding:
                    _mend(study, finding, f"mend-{number}")


def _notes(study: Study, notes: list[Finding]) -> None:
    title = f"Check-up: {counted(len(notes), 'note')}"
    with st.popover(title, type="tertiary", size="small", key="checkup-more"):
        for number, finding in enumerate(notes):
            st.markdown(plain(finding.message))
            with st.container(horizontal=True, vertical_alignment="center"):
                _mend(study, finding, f"mend-note-{number}")


def _mend(study: Study, finding: Finding, key: str) -> None:
    if mend := finding.mend:
        st.button(plain(mend.title), key=key, size="small", on_click=mend.apply, args=(study,))
    if finding.kind == "lacking":
        link("taggers", "See on Taggers what can be run for the rest")
    elif finding.kind == "duplicates" and not mend:
        link("corpus", "Remove the copies")
