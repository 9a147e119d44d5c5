"""The parts of the Compare page that need a gold or a spot check."""

import pandas as pd
import streamlit as st

from scoring.scores import AVERAGES
from tagwise.compare import rankings
from tagwise.compare.comparison import Comparison
from tagwise.decide import verdict_tables
from tagwise.decide.scoreboard import GoldScores, Scoreboard
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.address import change
from tagwise.ui.compare.score_tables import label_table, leaning_table, mode_table
from tagwise.ui.downloads import table_download
from tagwise.ui.glossary import explain
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.text import caption, sentence

_PAPER = (
    "The paper scores each tagger on its own documents and skips a label in documents where the "
    "gold has none of it. Under exact it does not count names that a tagger overlooked altogether, "
    "so recall reads higher, and under partial a near miss is both a hit and a false alarm."
)
_NO_RANKING = (
    "These figures are by the paper's counting, each tagger on its own documents. It overlooks "
    "missed names, so it does not say which is best."
)
_TOTALS = {"micro": "Every name alike (micro)", "macro": "Every label alike (macro)"}


def modes_panel(board: Scoreboard) -> None:
    """Shows the taggers by mode and, once one is clicked, that mode by label."""
    study, beta = board.study, board.choices.beta
    st.subheader("Which tagger is best?", anchor=False, help=explain("mode"))
    by_mode, measure, which = board.by_mode(), rankings.measure_name(beta), _total(board)
    if _as_paper(board):
        sentence(f"{_NO_RANKING} {_standard_lead(board)}")
    else:
        standing = rankings.modes_sentence(_short(study, by_mode), beta, board.mode.name, which)
        sentence(f"{board.basis}, {standing}")
    opened = board.mode.name if "mode" in st.query_params else None
    mode_table(study, rankings.total(by_mode, which), measure, opened)
    _download(board, by_mode, "scores-all-modes", "Scores: all ways of counting")
    if opened:
        _by_label(board)
    else:
        caption("Click a way of counting to see it by label.")


def leaning_panel(board: Scoreboard) -> None:
    """Asks whether precision or recall matters more, and ranks the taggers by the answer."""
    study, beta, mode = board.study, board.choices.beta, board.mode
    measure = rankings.measure_name
    saved_beta = study.settings.get(Saved.beta, beta)
    leanings = {saved_beta: f"Your own weight ({measure(saved_beta)})"} | rankings.LEANINGS

    def look(new: float) -> None:
        change(
            measure=None if new == saved_beta else measure(new), page=st.query_params.get("page")
        )

    st.selectbox(
        "**Which is worse for you, a wrong name or a missed one?**",
        sorted(leanings),
        format_func=leanings.__getitem__,
        help=explain("precision, recall"),
        **bound(study, "beta", beta, look),
    )
    by_mode = board.by_mode()
    scores = by_mode[by_mode["mode"] == mode.name]
    standing = "These figures too are by the paper's counting."
    if not _as_paper(board):
        standing = rankings.ranking_sentence(_short(study, scores), beta)
    sentence(f"{standing} A name is right if it has the right label and {mode.rule}.")
    leaning_table(study, rankings.total(scores), measure(beta), mode.name)
    _download(board, rankings.ranking_by_label(scores), "ranking", "Ranking")
    if isinstance(board, GoldScores):
        _more_options(board.comparison)
    else:
        caption(verdict_tables.ALL_MISSED)


def tokens_panel(board: Scoreboard) -> None:
    """Shows runs on the gold's tokens beside those on raw text, if there are any."""
    runs = rankings.token_runs(board.comparison) if isinstance(board, GoldScores) else None
    if runs is not None:
        beta = board.choices.beta
        st.subheader("How much does splitting the text matter?", anchor=False)
        sentence(rankings.token_runs_sentence(runs, beta))
        label_table(board.study, runs, rankings.measure_name(beta), "iob", "token-runs")
        _download(board, runs, "tokens", "Scores on the gold's tokens")


def _by_label(board: Scoreboard) -> None:
    scores, mode, measure = board.by_label(), board.mode, rankings.measure_name(board.choices.beta)
    words = f"{mode.title}: {measure} by label, with its 95% interval."
    if isinstance(board, GoldScores):
        words = f"{mode.title}: {measure} by label, with precision (P) and recall (R)."
        words += " By the paper's counting." if _as_paper(board) else ""
        words += " Click a number to see its errors."
        if mode.on_tokens and not board.comparison.has_tokens:
            words += " This gold has no tokens, so words are used."
    with st.container(border=True, gap="xsmall"):
        caption(words)
        label_table(board.study, scores, measure, mode.name, "scores")
    _download(board, scores, f"scores-{mode.name}", f"Scores: {mode.title.lower()}")


def _as_paper(board: Scoreboard) -> bool:
    return isinstance(board, GoldScores) and board.comparison.as_paper


def _standard_lead(board: Scoreboard) -> str:
    standard = Comparison(board.study, board.choices).standard
    if standard.documents.empty:
        return ""
    scores = _short(board.study, standard.scores(board.mode))
    return f"With standard counting: {rankings.ranking_sentence(scores, board.choices.beta)}"


def _total(board: Scoreboard) -> str:
    saved = board.study.settings.modes_total
    return "macro" if saved == "macro" and isinstance(board, GoldScores) else "micro"


def _short(study: Study, scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(system=scores["system"].map(short_names(study)))


def _download(board: Scoreboard, scores: pd.DataFrame, name: str, title: str) -> None:
    table = rankings.with_named_f(scores, board.choices.beta)
    table_download(table, name, board.choices.lenses, title=title)


def _more_options(comparison: Comparison) -> None:
    study = comparison.study
    row = st.container(horizontal=True, vertical_alignment="center")
    with row.popover("More options", type="tertiary", key="score-options"):
        st.radio(
            "The table of modes counts",
            list(_TOTALS),
            format_func=_TOTALS.__getitem__,
            **remembered(study, Saved.modes_total, _TOTALS),
        )
        st.radio(
            "The macro average is",
            list(AVERAGES),
            format_func=AVERAGES.__getitem__,
            **remembered(study, Saved.average),
        )
        st.checkbox(
            "Count as Daza & Fokkens did, to compare with their paper",
            **bound(
                study,
                "counting",
                comparison.as_paper,
                lambda on: study.settings.update(counting="paper" if on else "standard"),
            ),
        )
        st.caption(_PAPER)
    if comparison.as_paper:
        row.badge("Counting as in the paper", color="gray", help=_PAPER)
