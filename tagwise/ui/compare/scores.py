"""The scores on the Compare page, which need a gold or a spot check.

In their tables the best cells are marked, and a number leads to what is behind it.
"""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from scoring.modes import MODES
from scoring.scores import AVERAGES
from tagwise.compare import rankings
from tagwise.compare.comparison import Comparison
from tagwise.compare.rankings import best
from tagwise.corpus.labels import describe
from tagwise.decide.scoreboard import GoldScores, Scoreboard
from tagwise.palette import BLUE, layer_colours, tint
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.address import change
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import table_download
from tagwise.ui.explain import grid
from tagwise.ui.glossary import explain
from tagwise.ui.menu import follow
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

Row = Mapping[Any, Any]

_STYLE = f"""
.scroll {{ overflow-x: auto; }}
table {{ border-collapse: collapse; width: 100%; font-size: 14px; line-height: 1.2; }}
th, td {{ padding: 3px 5px; text-align: center; font-variant-numeric: tabular-nums; }}
thead th {{ font-size: 13px; font-weight: 600; vertical-align: bottom;
  border-bottom: 3px solid var(--colour, transparent); }}
thead button {{ color: var(--st-link-color); text-decoration: underline; }}
tbody tr {{ border-top: 1px solid var(--st-border-color); }}
tbody th {{ text-align: left; font-weight: 400;
  border-left: 4px solid var(--colour, transparent); }}
td button {{ min-height: 20px; white-space: nowrap; }}
td > button {{ width: 100%; }}
td button:hover {{ text-decoration: underline; }}
small {{ display: flex; flex-wrap: wrap; justify-content: center; column-gap: 7px;
  font-size: 11.5px; font-weight: 400; }}
.best {{ font-weight: 700; background-color: {tint(BLUE, 0.2)}; }}
.open {{ --colour: var(--st-text-color); }}
.bar {{ text-align: left; width: 31%; background-clip: content-box; }}
.bar > * {{ padding-left: 4px; white-space: nowrap; }}
"""
_SIDES = {"precision": "fp", "recall": "fn"}
_TOTAL_ROWS = {"micro": "All names", "macro": "Average"}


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
    _mode_table(study, rankings.total(by_mode, which), measure, opened)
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
    _leaning_table(study, rankings.total(scores), measure(beta), mode.name)
    _download(board, rankings.ranking_by_label(scores), "ranking", "Ranking")
    if isinstance(board, GoldScores):
        _more_options(board.comparison)
    else:
        caption(board.recall_note)


def tokens_panel(board: Scoreboard) -> None:
    """Shows runs on the gold's tokens beside those on raw text, if there are any."""
    runs = rankings.token_runs(board.comparison) if isinstance(board, GoldScores) else None
    if runs is not None:
        beta = board.choices.beta
        st.subheader("How much does splitting the text matter?", anchor=False)
        sentence(rankings.token_runs_sentence(runs, beta))
        _label_table(board.study, runs, rankings.measure_name(beta), "iob", "token-runs")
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
        _label_table(board.study, scores, measure, mode.name, "scores")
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


def _mode_table(study: Study, totals: pd.DataFrame, measure: str, opened: str | None) -> None:
    """Shows taggers by mode. A click opens that mode by label, or closes it."""
    modes = list(dict.fromkeys(totals["mode"]))
    head = "".join(
        f'<th scope="col" class="{"open" if mode == opened else ""}"><button {sends(mode)} '
        f'aria-expanded="{str(mode == opened).lower()}" '
        f'title="Right if it has the right label and {escape(MODES[mode].rule)}">'
        f"{MODES[mode].title}</button></th>"
        for mode in modes
    )
    cells: dict[str, str] = {}
    for mode, rows in totals.groupby("mode", sort=False):
        leaders = _leaders(rows)
        for row in rows.to_dict("records"):
            system = row["system"]
            name = f"{system}, {mode}, {measure}"
            number = _button(row, "f", name, mode, is_best=system in leaders)
            cell = _cell(number + _interval(row), is_best=system in leaders)
            cells[system] = cells.get(system, "") + cell
    if mode := clickable(_table(head, _tagger_rows(study, cells)), _STYLE, "modes"):
        change(mode=None if mode == opened else mode, page=st.query_params.get("page"))
        st.rerun()


def _label_table(study: Study, scores: pd.DataFrame, measure: str, mode: str, key: str) -> None:
    """Shows labels by tagger: the F-score, and below it precision and recall or its interval."""
    head = "".join(_heading(study, system, "col") for system in dict.fromkeys(scores["system"]))
    lines = []
    for (label, is_total), rows in scores.groupby(["label", "total"], sort=False):
        leaders, cells = _leaders(rows), ""
        for row in rows.to_dict("records"):
            is_best = row["system"] in leaders
            sides = "".join(
                _linked(row, side, side, mode, f"{side[0].upper()} ") for side in _SIDES
            )
            below = _interval(row) or f"<small>{sides}</small>"
            number = _linked(row, "f", measure, mode, is_best=is_best)
            cells += _cell(number + below, is_best=is_best)
        name = str(label)
        shown, meaning = (_TOTAL_ROWS[name], name) if is_total else (name, describe(name))
        heading = f'<th scope="row" title="{escape(meaning)}">{escape(shown or meaning)}</th>'
        lines.append(heading + cells)
    _show_linked(_table(head, lines), key)


def _leaning_table(study: Study, totals: pd.DataFrame, measure: str, mode: str) -> None:
    """Shows each tagger's precision and recall as bars, the best by `measure` on top."""
    colours, leaders, cells = layer_colours(study.layers()), _leaders(totals), {}
    if _can_rank(totals):
        totals = totals.sort_values("f", ascending=False, kind="stable")
    for row in totals.to_dict("records"):
        colour, is_best = tint(colours[row["system"]], 0.35), row["system"] in leaders
        cells[row["system"]] = "".join(
            f'<td class="bar" style="background-image:linear-gradient(90deg,{colour} '
            f'{row[side]:.0f}%,transparent 0)">{_linked(row, side, side, mode)}</td>'
            for side in _SIDES
        )
        if measure not in _SIDES:
            number = _linked(row, "f", measure, mode, is_best=is_best)
            cells[row["system"]] += _cell(number, is_best=is_best)
    titles = ["Its names that are right<small>(precision)</small>"]
    titles.append("Real names that it finds<small>(recall)</small>")
    if measure not in _SIDES:
        titles.append(f"Both<small>({measure})</small>")
    head = "".join(f'<th scope="col">{title}</th>' for title in titles)
    _show_linked(_table(head, _tagger_rows(study, cells)), "leaning")


def _leaders(rows: pd.DataFrame) -> list[str]:
    return best(rows, "f") if _can_rank(rows) and len(rows) > 1 and rows["f"].max() > 0 else []


def _can_rank(rows: pd.DataFrame) -> bool:
    """Says whether scores may be ranked: not those with the paper's `counting` column."""
    return "counting" not in rows


def _cell(content: str, *, is_best: bool) -> str:
    return f'<td class="{"best" if is_best else ""}">{content}</td>'


def _number(row: Row, column: str) -> str:
    """Returns a score with one decimal, or none for an estimate (a row without `tp`)."""
    return f"{row[column]:.1f}" if "tp" in row else f"{row[column]:.0f}"


def _interval(row: Row) -> str:
    return "" if "tp" in row else f"<small>{row['f_low']:.0f} to {row['f_high']:.0f}</small>"


def _button(
    row: Row, column: str, name: str, value: object, before: str = "", *, is_best: bool
) -> str:
    shown = before + _number(row, column)
    counts = "{tp:,} right, {fp:,} wrong, {fn:,} missed".format_map(row) if "tp" in row else ""
    spoken = f"{escape(name)}: {shown}{', best' if is_best else ''}"
    return f'<button {sends(value)} aria-label="{spoken}" title="{counts}">{shown}</button>'


def _linked(
    row: Row, column: str, measure: str, mode: str, before: str = "", *, is_best: bool = False
) -> str:
    """A number that leads to its errors. An estimate has none to show."""
    if "tp" not in row:
        low, high = row[f"{column}_low"], row[f"{column}_high"]
        return f'<span title="{low:.0f} to {high:.0f}">{before}{_number(row, column)}</span>'
    target = {
        "system": row["system"],
        "label": None if row["total"] else row["label"],
        "kind": _SIDES.get(measure),
        "mode": row.get("mode", mode),
    }
    name = f"{row['system']}, {row['label']}, {measure}"
    return _button(row, column, name, target, before, is_best=is_best)


def _tagger_rows(study: Study, cells: Mapping[str, str]) -> list[str]:
    return [_heading(study, system, "row") + row for system, row in cells.items()]


def _heading(study: Study, system: str, scope: str) -> str:
    colour, short = layer_colours(study.layers())[system], escape(short_names(study)[system])
    return f'<th scope="{scope}" style="--colour:{colour}" title="{escape(system)}">{short}</th>'


def _table(head: str, rows: Iterable[str]) -> str:
    return grid.table(f"<tr><td></td>{head}</tr>", (f"<tr>{row}</tr>" for row in rows))


def _show_linked(table: str, key: str) -> None:
    if target := clickable(table, _STYLE, key):
        follow("every_error", **target)
