"""Which tagger to use, how sure that is, and what to do next."""

from functools import partial

import streamlit as st

from tagwise.decide import verdict_words as words
from tagwise.decide.judges import differences
from tagwise.decide.pitfalls import pitfalls
from tagwise.decide.verdict import NoEvidenceError, Verdict
from tagwise.export.file_names import file_name
from tagwise.export.report import report_html
from tagwise.refresh import refresh
from tagwise.ui.check.goal import goal_question
from tagwise.ui.compare.checkup import show_findings
from tagwise.ui.decide.improve import improve
from tagwise.ui.decide.verdict import (
    comparison,
    details,
    more_options,
    suggest_combination,
    tag_the_rest_button,
)
from tagwise.ui.glossary import explain
from tagwise.ui.menu import link, next_step
from tagwise.ui.options import titled, ways_to_scores
from tagwise.ui.progress import counting, job_progress
from tagwise.ui.text import caption, plain


def show() -> None:
    study, choices = titled("Verdict")
    job_progress(study, fill_in=False)
    try:
        with counting(study):
            verdict = Verdict.of(study, choices)
    except NoEvidenceError as reason:
        st.info(plain(reason))
        ways_to_scores(reason)
        if choices.gold:
            improve(study, choices, needed=False)
        return
    with counting(study):
        show_findings(study, pitfalls(verdict))
    goal_question(study, choices)
    with counting(study):
        _verdict(verdict)
    if stuck := verdict.too_poor or bool(verdict.labels_not_found):
        improve(study, choices, needed=True)
    suggest_combination(verdict)
    comparison(verdict)
    details(verdict)
    if not stuck:
        improve(study, choices, needed=False)
    more_options(verdict)
    next_step("names", "go on with the names that it found")


def _verdict(verdict: Verdict) -> None:
    source = verdict.evidence.source
    with st.container(border=True, key="verdict"):
        st.subheader(plain(words.headline(verdict)), anchor=False)
        lines = words.sentences(verdict)
        st.markdown("  \n".join(map(plain, lines)), help=explain(" ".join(lines)))
        for caution in words.cautions(verdict):
            st.warning(plain(caution))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                "Download the report",
                partial(_report, verdict),
                file_name(verdict.study, "report", ".html"),
                "text/html",
                icon=":material/description:",
                on_click="ignore",
            )
            tag_the_rest_button(verdict)
            if source == "answers" and differences(verdict.study):
                link("together", "Settle the judges' differences")
            if source == "gold" and not verdict.settled and verdict.gold_covers_everything:
                link("corpus", "Add more texts")
            elif source == "gold" and not verdict.settled:
                link("make_gold", "Mark more passages")
            elif not verdict.settled or not verdict.evidence.of_all_names:
                link("spot_check", "Judge more names" if source == "answers" else "Do a spot check")
        caption(words.running_time(verdict))


def _report(verdict: Verdict) -> str:
    refresh(verdict.study.whole, final_names=True)  # The report counts them.
    return report_html(verdict)
