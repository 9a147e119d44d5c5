"""Each tagger's errors summed up: repeated ones, by kind, by confused labels and by group."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from scoring.error_classes import CLASS_COLOURS, CLASS_MEANINGS, CLASSES
from scoring.outcomes import NOTHING, OUTCOMES
from tagwise.compare.comparison import Comparison
from tagwise.compare.rankings import measure_name, with_named_f
from tagwise.corpus.labels import in_order
from tagwise.explain import mistakes
from tagwise.explain.breakdowns import FEW_NAMES, breakdown, breakdown_sentence, telling_facets
from tagwise.palette import BLUE, layer_colours, tint
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.ui.downloads import table_download
from tagwise.ui.explain import grid
from tagwise.ui.figures import show_chart
from tagwise.ui.remembered import remembered
from tagwise.ui.text import caption, plain_in_chart, sentence
from tagwise.wording import counted, shortened

_RELATION = {
    "exact": "A near miss counts twice: as a wrong name and as a missed one.",
    "iob": "Names are first stretched to whole tokens, and then held against each other exactly.",
    "bag": "Each name counts once a document, wherever it stands, so edges cannot be wrong.",
}
_LENIENT = "This way of counting forgives some wrong edges, which are not shown."

_RARITY = "Rarity is the most times that the gold or one tagger has that name, with any label."
_MEASURES = {
    "f": ("Both together", None),
    "precision": ("Found names that are right", "fp"),
    "recall": ("Gold names found", "fn"),
}


def overview(comparison: Comparison) -> None:
    study, systems, short = comparison.study, comparison.systems, short_names(comparison.study)
    counts = mistakes.class_counts(comparison)
    families = mistakes.family_counts(counts, systems)
    if not families.any(axis=None):
        sentence(mistakes.families_sentence(families))
        return
    left, right = st.container(key="side-by-side").columns([6, 5], gap="medium")
    with left, st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Which mistakes are repeated?", anchor=False, width="content")
            system = st.selectbox(
                "A closer look at",
                systems,
                format_func=short.__getitem__,
                label_visibility="collapsed",
                width=170,
                **remembered(study, Saved.errors_of, systems),
            )
        _repeated(comparison, system)
    with right, st.container(gap="xsmall"):
        st.subheader("What kinds of error are they?", anchor=False)
        sentence(mistakes.families_sentence(families.rename(index=short)))
        _bars(comparison, families)
        caption(f"{_RELATION.get(comparison.mode.name, _LENIENT)} Click a bar to see its names.")
    with st.expander("The finer kinds of error"):
        _class_table(comparison, counts)
    with st.expander("Which labels are mixed up?"):
        _confusions(comparison, counts, system)


def _bars(comparison: Comparison, families: pd.DataFrame) -> None:
    study, shown = comparison.study, families.loc[:, families.any()]
    colours, short = layer_colours(study.layers()), short_names(study)
    bars = [
        go.Bar(
            x=sums.tolist(),
            y=[mistakes.FAMILIES[str(key)].title for key in shown],
            customdata=[[system, key] for key in shown],
            text=[f"{plain_in_chart(short[str(system)])}: {size:,}" for size in sums],
            textposition="outside",
            textfont={"size": 12},
            constraintext="none",
            cliponaxis=False,
            orientation="h",
            marker={"color": colours[str(system)]},
            hovertemplate="%{y}, %{text}<extra></extra>",
        )
        for system, sums in shown.iterrows()
    ]
    top = 24 if comparison.choices.lenses else 0
    longest = max(len(text) for bar in bars for text in bar.text)
    layout = {
        "height": top + 10 + len(shown.columns) * (14 + 17 * len(shown)),
        "margin": {"t": top, "r": 6 * longest},
        "showlegend": False,
        "bargap": 14 / (14 + 17 * len(shown)),
        "xaxis": {"visible": False, "fixedrange": True},
        "yaxis": {"autorange": "reversed", "fixedrange": True},
    }
    event = show_chart(
        go.Figure(bars, layout),
        "error-classes",
        "Each tagger's errors by kind. The table of finer kinds below has the numbers.",
        comparison.choices.lenses,
        on_select="rerun",
        selection_mode="points",
    )
    for point in event.selection.points[:1]:
        grid.list_errors(dict(zip(("system", "error"), point["customdata"], strict=False)))


def _class_table(comparison: Comparison, counts: pd.DataFrame) -> None:
    systems = comparison.systems
    sums = counts.groupby(["system", "outcome", "error"], sort=False)["count"].sum()
    sentence("The last row is what the scores count. Click a number to see its names.")
    totals = sums.groupby(["system", "outcome"]).sum()

    def cells(error: str | None) -> str:
        return "".join(
            grid.count(
                int(sums.get((system, kind, error), 0) if error else totals.get((system, kind), 0)),
                f"{system}, {CLASSES[error] if error else 'all'}, {word.lower()}",
                {"system": system, "kind": kind, "error": error},
                "first" if kind == "tp" else "",
            )
            for system in systems
            for kind, word in OUTCOMES.items()
        )

    present = set(sums.index.get_level_values("error"))
    rows = [
        f'<tr><th scope="row" style="min-width:16em">{grid.swatch(CLASS_COLOURS[error])}{title}<br>'
        f"<small>{escape(CLASS_MEANINGS[error])}</small></th>{cells(error)}</tr>"
        for error, title in CLASSES.items()
        if error in present
    ]
    rows.append(f'<tr class="total"><th scope="row">All (TP, FP, FN)</th>{cells(None)}</tr>')
    names = grid.tagger_headings(comparison.study, systems, 3)
    kinds = grid.headings(OUTCOMES.values()) * len(systems)
    grid.show_grid(f"<tr><td></td>{names}</tr><tr><td></td>{kinds}</tr>", rows, "classes")
    table = sums.reset_index().rename(columns={"error": "class"})
    table_download(table, "error-classes", comparison.choices.lenses)


def _confusions(comparison: Comparison, counts: pd.DataFrame, system: str) -> None:
    cells = mistakes.confusions(counts, system, comparison.choices.labels)
    sentence(mistakes.confusions_sentence(cells, short_names(comparison.study)[system]))
    golds, given = ([*in_order(set(cells[c]) - {NOTHING}), NOTHING] for c in ("gold", "tagger"))
    by_labels = {(row["gold"], row["tagger"]): row for row in cells.to_dict("records")}
    most = cells.loc[cells["gold"] != cells["tagger"], "count"].max()

    def cell(gold: str, tagger: str) -> str:
        if (row := by_labels.get((gold, tagger))) is None:
            return "<td></td>"
        label, other = (gold, tagger) if row["kind"] == "fn" else (tagger, gold)
        target = {"system": system, "kind": row["kind"], "label": label, "other": other}
        count, meaning = row["count"], f"gold {gold}, tagger {tagger}"
        if gold == tagger:
            return grid.number(f"{count:,}", meaning, target, "strong")
        shade = f"background:{tint(BLUE, 0.45 * count / most)}"
        return grid.number(f"{count:,}", meaning, target, style=shade)

    top = grid.group_heading("The tagger says", len(given), "var(--st-border-color)")
    head = (
        f"<tr><td></td>{top}</tr><tr>{grid.headings(['Gold'], 'words')}{grid.headings(given)}</tr>"
    )
    rows = (
        f'<tr><th scope="row" style="min-width:5.5em">{escape(gold)}</th>'
        f"{''.join(cell(gold, tagger) for tagger in given)}</tr>"
        for gold in golds
    )
    grid.show_grid(head, rows, "confusions")
    st.caption("Names that overlap count here, whatever their edges (confusion matrix).")
    table_download(
        cells.drop(columns="kind"), "label-confusions", comparison.choices.lenses, layer=system
    )


def _repeated(comparison: Comparison, system: str) -> None:
    typical = mistakes.typical_mistakes(comparison, system)
    short, documents = short_names(comparison.study)[system], len(comparison.documents)
    sentence(mistakes.repeated_sentence(typical, short, documents))
    if not typical:
        return
    rows, records = [], []
    for mistake in typical:
        target = {
            "system": system,
            "kind": mistake.outcome,
            "error": mistake.error,
            "label": mistake.label,
        }
        target |= {"name": mistake.name, "other": mistake.other}
        before, name, after, *_ = mistake.example
        rows.append(
            f'<tr><th scope="row">{grid.swatch(CLASS_COLOURS[mistake.error])}'
            f"{escape(shortened(mistake.description, 120))}<br><small>{escape(before)}"
            f"<b>{escape(shortened(name, 80))}</b>{escape(after)}</small></th>"
            f"{grid.count(mistake.count, mistake.description, target, 'link')}</tr>"
        )
        records.append(
            (
                mistake.error,
                mistake.name,
                mistake.label,
                mistake.other,
                mistake.count,
                before + name + after,
            )
        )
    head = (
        f"<tr>{grid.headings(['Mistake, with an example'], 'words')}{grid.headings(['Times'])}</tr>"
    )
    grid.show_grid(head, rows, "repeated")
    table = pd.DataFrame(records, columns=["class", "name", "label", "against", "count", "example"])
    table_download(table, "most-repeated-mistakes", comparison.choices.lenses, layer=system)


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
