"""The tables of scores. The best cells are marked, and a number leads to what is behind it."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from scoring.modes import MODES
from tagwise.compare.rankings import best
from tagwise.corpus.labels import describe
from tagwise.palette import BLUE, layer_colours, tint
from tagwise.query.short_names import short_names
from tagwise.store.study import Study
from tagwise.ui.address import change
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.menu import follow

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
_TOTALS = {"micro": "All names", "macro": "Average"}


def mode_table(study: Study, totals: pd.DataFrame, measure: str, opened: str | None) -> None:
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


def label_table(study: Study, scores: pd.DataFrame, measure: str, mode: str, key: str) -> None:
    """Shows labels by tagger: the F-score, and below it precision and recall or its interval."""
    colours, short = layer_colours(study.layers()), short_names(study)
    head = "".join(
        f'<th scope="col" style="--colour:{colours[system]}" title="{escape(system)}">'
        f"{escape(short[system])}</th>"
        for system in dict.fromkeys(scores["system"])
    )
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
        shown, meaning = (_TOTALS[name], name) if is_total else (name, describe(name))
        heading = f'<th scope="row" title="{escape(meaning)}">{escape(shown or meaning)}</th>'
        lines.append(heading + cells)
    _show_linked(_table(head, lines), key)


def leaning_table(study: Study, totals: pd.DataFrame, measure: str, mode: str) -> None:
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
    colours, short = layer_colours(study.layers()), short_names(study)
    return [
        f'<th scope="row" style="--colour:{colours[system]}" title="{escape(system)}">'
        f"{escape(short[system])}</th>{row}"
        for system, row in cells.items()
    ]


def _table(head: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="scroll">{table}</div>'


def _show_linked(table: str, key: str) -> None:
    if target := clickable(table, _STYLE, key):
        follow("every_error", **target)
