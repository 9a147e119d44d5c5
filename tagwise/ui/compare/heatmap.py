"""The divergence heatmap, a page of rows at a time.

Places along the chart's x axis are in pixels, at its least width.
"""

import textwrap
from collections.abc import Mapping
from itertools import accumulate, product
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from scoring.scores import Floats
from tagwise.compare import heatmap as model
from tagwise.compare.heatmap import Arrangement, Heatmap
from tagwise.palette import BLUE, RED, tint
from tagwise.query.choices import Choices
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.address import change, page_number
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart
from tagwise.ui.menu import follow
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain_in_chart, sentence
from tagwise.wording import shortened

ROWS = 12
_STYLE = """.st-key-heatmap-frame { overflow: auto hidden; }
.st-key-heatmap .bartext { text-decoration: underline; }
.st-key-heatmap .nsewdrag { cursor: pointer; }"""

_SCALE = [[n / 3, tint(c, a)] for n, (c, a) in enumerate(product((BLUE, RED), (0.04, 0.65)))]
"""Shades from 0 to 1 are blue, and from 2 to 3 red."""
_LETTER, _CAPITAL, _NARROWEST, _GAP, _ROW = 5.8, 7.2, 30, 8, 23
_TITLES, _WIDE_TITLES = 135, 175
_AXIS = {"fixedrange": True, "visible": False}


def heatmap_panel(study: Study, choices: Choices, *, wide: bool = False) -> None:
    several = len(choices.systems) > 1
    st.subheader("Where do they disagree?" if several else "Where are the names?", anchor=False)
    arrangement = Arrangement.saved(study, choices)
    _controls(study, choices, arrangement)
    heatmap = Heatmap(study, choices, arrangement)
    if heatmap.rows.empty:
        st.info(
            "There are no names to show in the documents that all of these taggers have finished."
        )
        return
    sentence(f"{heatmap.sentence()} Click a row to read it.")
    pages = ceil(len(heatmap.rows) / ROWS)
    page = min(max(page_number(), 1), pages)
    rows = slice((page - 1) * ROWS, page * ROWS)
    figure, width = _heatmap_chart(heatmap, rows, short_names(study), wide=wide)
    st.html(f"<style>{_STYLE} .st-key-heatmap {{ min-width: {width}px; }}</style>")
    with st.container(key="heatmap-frame"):
        event = show_chart(
            figure,
            "heatmap",
            f"Heatmap of {model.measure_title(arrangement.measure, choices)}. The Read page goes "
            "through the documents in the same order.",
            choices.lenses,
            key="heatmap",
            on_select="rerun",
            selection_mode="points",
        )
    if pages > 1:
        turn = bound(study, "heatmap page", page, lambda number: change(page=str(number)))
        st.pagination(pages, max_visible_pages=5, **turn)
    name = f"heatmap-{arrangement.measure}"
    table_download(heatmap.table, name, choices.lenses, title="All rows of the heatmap")
    for point in event.selection.points[:1]:
        row = heatmap.rows.iloc[int(point["y"])]
        passage = {} if arrangement.unit == "document" else {"at": row["start"], "to": row["end"]}
        follow("read", document=row["document"], **passage)


def _controls(study: Study, choices: Choices, arrangement: Arrangement) -> None:
    def saved(name: str) -> dict[str, Any]:
        def save(value: str) -> None:
            study.settings[Saved.heatmap.of(name)] = value
            change()

        shown = bound(study, f"heatmap {name}", getattr(arrangement, name), save)
        return {"label_visibility": "collapsed"} | shown

    orders = {model.OVERALL: "All labels", model.AS_ADDED: "Text order"}
    measure, unit, order = st.columns([2, 1.2, 1.1], gap="xsmall")
    measure.selectbox(
        "What to show",
        model.measures(choices),
        format_func=lambda name: model.measure_title(name, choices),
        **saved("measure"),
    )
    unit.selectbox("Rows", model.UNITS, format_func=lambda u: f"{u.title()}s", **saved("unit"))
    order.selectbox(
        "Sort by",
        model.orders(choices),
        format_func=lambda label: orders.get(label, label),
        **saved("order"),
    )


class _Block(NamedTuple):
    title: str
    heads: list[str]
    meanings: list[str]
    values: Floats
    shades: Floats
    edges: list[float]

    @property
    def places(self) -> list[float]:
        return [(a + b) / 2 for a, b in zip(self.edges, self.edges[1:], strict=False)]


def _heatmap_chart(
    heatmap: Heatmap, page: slice, short: Mapping[str, str], *, wide: bool
) -> tuple[go.Figure, int]:
    """Returns the chart and the least width at which nothing overlaps.

    It has a column for each tagger and, where the measure compares them, one for each label.
    """
    blocks, rows = _blocks(heatmap, page, short), list(range(len(heatmap.rows))[page])
    right = blocks[-1].edges[-1]
    left = _WIDE_TITLES if wide else _TITLES
    above = 15 * max(head.count("<br>") + 1 for block in blocks for head in block.heads) + 4
    top = above + (42 if heatmap.matrix.choices.lenses else 20)
    headings = [
        _heading(f"<b>{plain_in_chart(b.title)}</b>", (b.edges[0] + b.edges[-1]) / 2, above)
        for b in blocks
    ]
    headings += [_heading(*head, 1) for b in blocks for head in zip(b.heads, b.places, strict=True)]
    layout = {
        "height": top + _ROW * len(rows) + 4,
        "margin": {"l": 0, "r": 0, "t": top, "b": 4},
        "showlegend": False,
        "hoverdistance": 60,
        "xaxis": _AXIS | {"range": [-left, right]},
        "yaxis": _AXIS | {"range": [rows[-1] + 0.5, rows[0] - 0.5]},
        "annotations": headings,
    }
    shown = heatmap.rows.iloc[page]
    titles = [plain_in_chart(shortened(title, 70)) for title in shown["title"]]
    words = [
        _fitted(t, left, start="opening" in shown) for t in shown.get("opening", shown["title"])
    ]
    traces = [
        _cells(blocks, rows),
        _titles(words, titles, rows, left),
        _numbers(blocks, rows, titles),
    ]
    return go.Figure(traces, layout), round(left + right)


def _blocks(heatmap: Heatmap, page: slice, short: Mapping[str, str]) -> list[_Block]:
    matrix, measure = heatmap.matrix, heatmap.arrangement.measure
    blocks: list[_Block] = []

    def add(title: str, heads: list[str], meanings: list[str], everything: Floats) -> None:
        darkest = 100 if measure == "f1" else max(1, float(np.nanmax(everything, initial=0)))
        lines = [
            textwrap.wrap(shortened(head, 24), 9, break_long_words=False) or [""] for head in heads
        ]
        widths = [max(_NARROWEST, 6 + max(map(_width, wrapped))) for wrapped in lines]
        stretch = max(1, _width(title) / sum(widths))
        start = blocks[-1].edges[-1] + _GAP if blocks else 0.0
        edges = list(accumulate((stretch * width for width in widths), initial=start))
        heads = ["<br>".join(map(plain_in_chart, wrapped)) for wrapped in lines]
        shades = 2 * len(blocks) + everything[page] / darkest
        blocks.append(_Block(title, heads, meanings, everything[page], shades, edges))

    systems, labels = matrix.systems, [label or "no label" for label in matrix.labels]
    add(heatmap.systems_title, [short[s] for s in systems], systems, heatmap.in_focus())
    if heatmap.summary is not None:
        title = "Spread" if measure == "divergence" else "Disputed"
        add(title, labels, labels, heatmap.summary)
    return blocks


def _heading(text: str, x: float, above: int) -> dict[str, Any]:
    place = {"x": x, "xanchor": "center", "y": 1, "yref": "paper", "yanchor": "bottom"}
    return place | {"text": text, "yshift": above, "showarrow": False, "font": {"size": 12}}


def _width(text: str) -> float:
    return sum(_CAPITAL if letter.isupper() else _LETTER for letter in text)


def _fitted(text: str, width: float, *, start: bool) -> str:
    """Cuts text to a width: to its `start` for a passage, as titles often differ at the end."""
    length = max(n for n in range(1, 61) if n == 1 or _width(text[:n]) < width - 12)
    if length >= len(text):
        return text
    return f"{text[: length - 1]}…" if start else shortened(text, length)


def _cells(blocks: list[_Block], rows: list[int]) -> go.Heatmap:
    """Returns the shaded cells, with an empty, narrow column between two blocks."""
    empty = np.full((len(rows), 1), np.nan)
    shades = np.hstack([part for block in blocks for part in (block.shades, empty)])[:, :-1]
    return go.Heatmap(
        z=shades.round(3).tolist(),
        x=[edge for block in blocks for edge in block.edges],
        y=[row - 0.5 for row in (*rows, rows[-1] + 1)],
        zmin=0,
        zmax=3,
        colorscale=_SCALE,
        showscale=False,
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )


def _titles(words: list[str], titles: list[str], rows: list[int], width: float) -> go.Bar:
    """Plotly's tick labels take no clicks, so each title is the text of an unseen bar."""
    look: dict[str, Any] = {"textposition": "inside", "insidetextanchor": "start", "textangle": 0}
    return go.Bar(
        y=rows,
        x=[width - 2] * len(rows),
        base=-width,
        width=1,
        orientation="h",
        marker={"color": "rgba(0,0,0,0)", "line": {"width": 0}},
        text=[plain_in_chart(text) for text in words],
        textfont={"size": 12},
        constraintext="none",
        hovertext=titles,
        hovertemplate="%{hovertext}<extra></extra>",
        **look,
    )


def _numbers(blocks: list[_Block], rows: list[int], titles: list[str]) -> go.Scatter:
    """Plotly cannot select a heatmap's cells, so the numbers on them take the clicks."""
    columns = [plain_in_chart(f"{b.title}, {column}") for b in blocks for column in b.meanings]
    return go.Scatter(
        x=[place for block in blocks for place in block.places] * len(rows),
        y=np.repeat(rows, len(columns)).tolist(),
        text=[_number(value) for value in np.hstack([block.values for block in blocks]).flat],
        hovertext=[f"{row}<br>{column}" for row in titles for column in columns],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        mode="text",
        textfont={"size": 12},
    )


def _number(value: float) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:.0f}" if value >= 10 or value == round(value) else f"{value:.1f}"
