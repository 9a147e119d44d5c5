"""Scores by group, with the counts beside them."""

from collections.abc import Mapping
from html import escape
from typing import Any

import streamlit as st

from scoring.outcomes import OUTCOMES
from tagwise.compare.comparison import Comparison
from tagwise.compare.rankings import measure_name, with_named_f
from tagwise.explain.breakdowns import FEW_NAMES, breakdown, breakdown_sentence, telling_facets
from tagwise.palette import layer_colours, tint
from tagwise.store.settings import Saved
from tagwise.ui.downloads import table_download
from tagwise.ui.explain import grid
from tagwise.ui.remembered import remembered
from tagwise.ui.text import sentence
from tagwise.wording import counted, shortened

_RARITY = "Rarity is the most times that the gold or one tagger has that name, with any label."
_MEASURES = {
    "f": ("Both together", None),
    "precision": ("Found names that are right", "fp"),
    "recall": ("Gold names found", "fn"),
}


def breakdown_panel(comparison: Comparison) -> None:
    study, offered = comparison.study, telling_facets(comparison)
    titles = {name: name for name in _MEASURES} | {"f": measure_name(comparison.choices.beta)}
    with st.container(horizontal=True):
        facet = st.selectbox(
            "Group by",
            list(offered),
            format_func=offered.__getitem__,
            width=300,
            **remembered(study, Saved.breakdown, offered),
        )
        measure = st.selectbox(
            "Score",
            list(_MEASURES),
            format_func=lambda key: f"{_MEASURES[key][0]} ({titles[key]})",
            width=340,
            **remembered(study, Saved.breakdown_measure, _MEASURES),
        )
    table, title = breakdown(comparison, facet), titles[measure]
    sentence(breakdown_sentence(table, measure, title))
    colours, rows = layer_colours(study.layers()), []
    for group, group_rows in table.groupby("group", sort=False):
        records = group_rows.to_dict("records")
        gold = max(record["tp"] + record["fn"] for record in records)
        size = counted(gold, "gold name") + (" *" if gold < FEW_NAMES else "")
        if "documents" in group_rows:
            size = f"{counted(records[0]['documents'], 'document')}, {size}"
        cells = "".join(_cell(r, facet, measure, title, colours[r["system"]]) for r in records)
        name = escape(shortened(str(group), 60))
        rows.append(f'<tr><th scope="row">{name}<br><small>{size}</small></th>{cells}</tr>')
    head = f"<tr><td></td>{grid.tagger_headings(study, comparison.systems, 1)}</tr>"
    grid.show_grid(head, rows, "breakdown")
    note = (
        "In brackets is each score's 95% interval. Click a number to see its names. "
        f"\\* Under {FEW_NAMES} gold names, a score says little."
    )
    if facet == "rarity":
        note += " " + _RARITY
    st.caption(note)
    table_download(
        with_named_f(table, comparison.choices.beta), "breakdown", comparison.choices.lenses
    )


def _cell(row: Mapping[Any, Any], facet: str, measure: str, title: str, colour: str) -> str:
    """The score on a bar, and its counts below."""
    target = {"system": row["system"], "facet": facet, "group": row["group"]}
    where, value = f"{row['system']}, {row['group']}", row[measure]
    score = grid.button(
        f"{value:.1f}", f"{where}, {title}", target | {"kind": _MEASURES[measure][1]}
    )
    counts = "".join(
        grid.button(f"{row[outcome]:,} {word.lower()}", where, target | {"kind": outcome})
        for outcome, word in OUTCOMES.items()
    )
    low, high = row[f"{measure}_low"], row[f"{measure}_high"]
    interval = f' <small style="display:inline;font-weight:400">({low:.0f} to {high:.0f})</small>'
    bar = f"background:linear-gradient(90deg,{tint(colour, 0.35)} {value:.0f}%,transparent 0)"
    return (
        f'<td class="first score"><div class="strong" style="{bar}">{score}{interval}</div>'
        f"<small>{counts}</small></td>"
    )
