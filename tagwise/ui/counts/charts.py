"""Mentions per 10,000 words, by group. Each row has its group's `place` along the axis."""

import pandas as pd
import plotly.graph_objects as go

from tagwise.counts.table import PER_WORDS, rates
from tagwise.palette import layer_colours, tint
from tagwise.ui.text import plain_in_chart
from tagwise.wording import shortened

_MOST_PERIODS = 9
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")


def label_chart(rows: pd.DataFrame, colour: str, *, in_time: bool) -> go.Figure:
    """Draws the raw rates as bars, and the corrected ones as dots with their intervals."""
    rows, places = rates(rows), rows["place"]
    figure = go.Figure()
    figure.add_bar(
        x=places,
        y=rows["found"],
        name="Raw",
        marker_color=tint(colour, 0.35),
        width=min(0.7, 0.12 * len(rows) + 0.1),
        hovertext=rows["group"].map(plain_in_chart),
        hovertemplate="%{hovertext}, raw: %{y:,.1f}<extra></extra>",
    )
    if rows["estimate"].notna().any():
        above, below = rows["high"] - rows["estimate"], rows["estimate"] - rows["low"]
        figure.add_scatter(
            x=places,
            y=rows["estimate"],
            name="Corrected, with 95% interval" if above.any() else "In the gold",
            mode="markers",
            marker={"color": colour, "size": 10},
            error_y={"array": above, "arrayminus": below, "color": colour, "thickness": 2},
            customdata=rows[["low", "high"]],
            hovertemplate="%{y:,.1f} (%{customdata[0]:,.1f} to %{customdata[1]:,.1f})"
            "<extra></extra>",
        )
    return _framed(figure, rows, in_time=in_time)


def names_chart(rows: pd.DataFrame, *, in_time: bool) -> go.Figure:
    """Draws each name's raw rate, joined by a line where the groups are periods."""
    figure, by_name = go.Figure(), rates(rows).groupby(["name", "label"], sort=False)
    colours = list(layer_colours(map(str, range(len(by_name)))).values())
    for number, ((name, _), name_rows) in enumerate(by_name):
        figure.add_scatter(
            x=name_rows["place"],
            y=name_rows["found"],
            name=plain_in_chart(shortened(str(name), 30)),
            mode="lines+markers" if in_time else "markers",
            marker={
                "color": colours[number],
                "size": 9,
                "symbol": _SYMBOLS[number % len(_SYMBOLS)],
            },
            hovertemplate="%{y:,.1f}",
        )
    return _framed(figure, rows, in_time=in_time)


def _framed(figure: go.Figure, rows: pd.DataFrame, *, in_time: bool) -> go.Figure:
    first, last = rows["place"].min(), rows["place"].max()
    shown = rows.drop_duplicates("place")
    if in_time:  # A few first years, evenly apart.
        step = -(-(last - first + 1) // _MOST_PERIODS)
        start, *end = map(int, shown["group"].iloc[0].split("–"))
        years, places = end[0] - start + 1 if end else 1, range(first, last + 1, step)
        shown = pd.DataFrame(
            {"place": places, "group": [str(start + years * (p - first)) for p in places]}
        )
    figure.update_xaxes(
        tickvals=shown["place"],
        ticktext=[plain_in_chart(shortened(group, 24)) for group in shown["group"]],
        range=[first - 0.6, last + 0.6],
        automargin=True,
        zeroline=False,
    )
    figure.update_yaxes(
        title=f"Mentions in {PER_WORDS:,} words", rangemode="tozero", automargin=True
    )
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 1, "xanchor": "right"}
    return figure.update_layout(height=340, showlegend=True, legend=legend)
