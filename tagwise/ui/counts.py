"""The counts of one label or of a few names, charted as mentions per 10,000 words."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tagwise.counts import count_words
from tagwise.counts.table import PER_WORDS, Counts, rates, split_totals
from tagwise.palette import layer_colours, tint
from tagwise.query.catalogue import documents_noun
from tagwise.query.coverage import scope
from tagwise.query.document_groups import PERIODS, UNKNOWN, group_of, period_start
from tagwise.query.short_names import short_names
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.ui import menu
from tagwise.ui.downloads import table_download
from tagwise.ui.figures import show_chart
from tagwise.ui.remembered import remembered
from tagwise.ui.text import caption, plain, plain_in_chart, sentence
from tagwise.wording import shortened

_MOST_GROUPS = 20
"""How many of the largest groups the chart shows, unless they are periods."""

_MOST_PERIODS = 9
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")


def label_panel(counts: Counts, label: str) -> None:
    """Shows a label's raw and corrected counts, what to beware of, and how to improve them."""
    table = counts.table()
    rows = table[table["label"] == label]
    sentence(f"{count_words.headline(counts, rows)} {count_words.extremes(rows)}")
    figure = _label_chart(
        _charted(counts, rows), study_labels(counts.study).colour(label), periods=_periods(counts)
    )
    show_chart(
        figure, "counts", f"Mentions of {label} by group", _lenses(counts), layer=counts.layer
    )
    _left_out(counts, rows)
    for note in count_words.cautions(counts, rows):
        st.warning(plain(note))
    _more_gold(counts, rows)
    table_download(table.round(1), "counts", _lenses(counts), layer=counts.layer)
    with st.expander("The numbers, and a sentence of method"):
        st.table(_readable(counts, rows).map(plain), hide_index=True)
        st.code(count_words.method(counts, table), language=None, wrap_lines=True)


def names_panel(counts: Counts) -> None:
    """Shows the raw counts of the names that the user picks."""
    offered = {f"{name} ({label})": (label, name) for label, name in counts.commonest_names()}
    picked = st.multiselect(
        "Which names?",
        list(offered),
        max_selections=6,
        **remembered(counts.study, Saved.counted_names, offered, list(offered)[:3]),
    )
    if not picked:
        st.info("Choose a name above." if offered else "This layer has no names with these labels.")
        return
    table = counts.of_names([offered[title] for title in picked])
    _, totals = split_totals(table)
    whose = short_names(counts.study)[counts.layer]
    sentence(
        f"Mentions by {whose} {scope(counts.study, [counts.layer])}: "
        f"{', '.join(f'{row.name} {row.found:,}' for row in totals.itertuples())}. "
        + count_words.raw_sentence(counts)
        + ("" if counts.gold is None else " A single name is too rare to correct.")
    )
    figure = _names_chart(_charted(counts, table), periods=_periods(counts))
    show_chart(figure, "name-counts", "Raw counts of names", _lenses(counts), layer=counts.layer)
    _left_out(counts, table)
    caption("These are the entries of the index on Names, with your merges and splits.")
    table_download(table, "name-counts", _lenses(counts), layer=counts.layer)
    with st.expander("The numbers"):
        shown = table[["group", "name", "words", "found"]].rename(columns={"found": "mentions"})
        st.dataframe(shown.rename(columns=str.capitalize), hide_index=True)


def _in_time(counts: Counts) -> bool:
    by_period = (counts.grouping or "").partition(":")[0] in PERIODS
    return by_period and bool((counts.groups != UNKNOWN).any())


def _periods(counts: Counts) -> list[str]:
    """Returns the periods along the axis, or none if the groups are no periods."""
    if counts.grouping and _in_time(counts):
        return list(group_of(counts.study, counts.grouping).cat.categories)
    return []


def _charted(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Returns the rows to draw, each with its group's `place` along the axis."""
    if counts.grouping is None:
        return rows.assign(group=_all_title(counts), place=0)
    rows, _ = split_totals(rows)
    if _in_time(counts):
        periods = pd.Index(_periods(counts))
        dated = rows[rows["group"] != UNKNOWN]
        return dated.assign(place=periods.get_indexer(pd.Index(dated["group"])))
    sizes = counts.words.groupby(counts.groups).sum()
    largest = rows[rows["group"].isin(sizes.nlargest(_MOST_GROUPS).index)]
    return largest.assign(place=pd.factorize(largest["group"])[0])


def _left_out(counts: Counts, rows: pd.DataFrame) -> None:
    if counts.grouping and (
        missing := (~counts.groups.isin(_charted(counts, rows)["group"])).sum()
    ):
        why = "are undated" if _in_time(counts) else "are in the smallest groups"
        caption(f"The chart leaves out the documents that {why}: {missing:,}. The table has them.")


def _more_gold(counts: Counts, rows: pd.DataFrame) -> None:
    is_peoples = counts.study.layer(counts.layer).kind == "human" and counts.gold is None
    if is_peoples or counts.choices.gold == counts.layer or (rows["low"] == rows["high"]).all():
        return
    by_group = counts.gold and rows["estimate"].notna().iloc[-1] and len(count_words.too_few(rows))
    title = "Mark passages to correct the count" if counts.gold is None else "Mark more passages"
    if st.button("Mark passages from these groups" if by_group else title, icon=":material/edit:"):
        counts.study.settings.draw_passages_for = counts.grouping if by_group else None
        menu.go("make_gold")


def _all_title(counts: Counts) -> str:
    return f"All {documents_noun(counts.study)}s"


def _readable(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    def interval(table: pd.DataFrame, form: str) -> list[str]:
        cells = []
        for value, low, high in table[["estimate", "low", "high"]].to_numpy().tolist():
            bounds = f" ({low:{form}} to {high:{form}})" if low < high else ""
            cells.append("–" if pd.isna(value) else f"{value:{form}}{bounds}")
        return cells

    per = rates(rows)
    columns = {
        "Group": [*rows["group"][:-1], _all_title(counts)],
        "Words": rows["words"].map("{:,}".format).tolist(),
        "Raw count": rows["found"].map("{:,}".format).tolist(),
        f"Raw, in {PER_WORDS:,} words": per["found"].fillna(0).map("{:,.1f}".format).tolist(),
    }
    if rows["estimate"].notna().any():
        columns["Corrected count"] = interval(rows, ",.0f")
        columns[f"Corrected, in {PER_WORDS:,} words"] = interval(per, ",.1f")
    return pd.DataFrame(columns).tail(501)


def _lenses(counts: Counts) -> list[str]:
    return list(counts.view.options)


def _label_chart(rows: pd.DataFrame, colour: str, *, periods: Sequence[str]) -> go.Figure:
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
    return _framed(figure, rows, periods=periods)


def _names_chart(rows: pd.DataFrame, *, periods: Sequence[str]) -> go.Figure:
    """Draws each name's raw rate, joined by a line where the groups are periods."""
    figure, by_name = go.Figure(), rates(rows).groupby(["name", "label"], sort=False)
    colours = list(layer_colours(map(str, range(len(by_name)))).values())
    for number, ((name, _), name_rows) in enumerate(by_name):
        figure.add_scatter(
            x=name_rows["place"],
            y=name_rows["found"],
            name=plain_in_chart(shortened(str(name), 30)),
            mode="lines+markers" if periods else "markers",
            marker={
                "color": colours[number],
                "size": 9,
                "symbol": _SYMBOLS[number % len(_SYMBOLS)],
            },
            hovertemplate="%{y:,.1f}",
        )
    return _framed(figure, rows, periods=periods)


def _framed(figure: go.Figure, rows: pd.DataFrame, *, periods: Sequence[str]) -> go.Figure:
    first, last = rows["place"].min(), rows["place"].max()
    shown = rows.drop_duplicates("place")
    if periods:  # A few first years, evenly apart.
        places = range(first, last + 1, -(-(last - first + 1) // _MOST_PERIODS))
        shown = pd.DataFrame({"place": places, "group": [period_start(periods[p]) for p in places]})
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
