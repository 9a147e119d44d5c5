"""A bar for each period: of documents, or of the hits of a search."""

from typing import TYPE_CHECKING

import pandas as pd

from tagwise.palette import BLUE, GREY, tint
from tagwise.query.document_groups import period_start

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_TICKS = 30


def bars_in_time(
    sizes: "pd.Series[int]", what: str, height: int, selected: "pd.Series[int] | None" = None
) -> "Figure":
    """Draws `sizes`, by the periods' titles. What is not `selected` of them is grey."""
    import plotly.graph_objects as go

    places, titles, step = list(range(len(sizes))), list(sizes.index), 1 + len(sizes) // _MOST_TICKS
    figure = go.Figure()
    common = {
        "x": places,
        "hovertext": titles,
        "width": min(0.8, 0.1 * len(sizes) + 0.1),
        "hovertemplate": "%{hovertext}: %{y:,}<extra>%{fullData.name}</extra>",
    }
    figure.add_bar(
        y=sizes.tolist(),
        name=what,
        marker={"color": BLUE} if selected is None else {"color": tint(GREY, 0.35)},
        text=[f"{size:,}" if size else "" for size in sizes] if step == 1 else None,
        textposition="outside",
        cliponaxis=False,
        **common,
    )
    if selected is not None:
        figure.add_bar(y=selected.tolist(), name="Selected", marker={"color": BLUE}, **common)
    ticks = titles if len(titles) <= 10 else list(map(period_start, titles))
    figure.update_xaxes(
        tickvals=places[::step],
        ticktext=ticks[::step],
        range=[-0.6, len(sizes) - 0.4],
        automargin=True,
        zeroline=False,
    )
    highest = max(1, int(sizes.max()))
    figure.update_yaxes(title=what, range=[0, 1.2 * highest], automargin=True, tickformat=",d")
    if highest < 6:
        figure.update_yaxes(dtick=1)
    return figure.update_layout(
        height=height, barmode="overlay", showlegend=selected is not None, margin={"t": 24}
    )
