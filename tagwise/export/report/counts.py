"""The report's section on counts: a chart for each label, and a sentence of method."""

from typing import Any

from tagwise.counts import count_words
from tagwise.counts.table import ALL, rates
from tagwise.decide.verdict import Verdict
from tagwise.decide.working_layer import working_layer
from tagwise.export.report.references import ANGELOPOULOS
from tagwise.query.document_groups import UNKNOWN
from tagwise.query.study_labels import study_labels

_MOST_GROUPS = 30


def counts_section(verdict: Verdict) -> dict[str, Any]:
    """Returns the `method`, the `references` and a chart by label, as Counts has them."""
    study = verdict.study
    layer, grouping = working_layer(study) or verdict.choice, count_words.saved_grouping(study)
    counts = count_words.counts_of(study, verdict.choices, layer, grouping)
    table, charts = counts.table(), []
    for label, rows in table.groupby("label", sort=False):
        if rows["found"].any() or rows["estimate"].any():
            groups = rows[:-1]
            if grouping and not grouping.startswith("field:"):
                groups = groups[groups["group"] != UNKNOWN]
            largest = groups.nlargest(_MOST_GROUPS, "words").sort_index()
            shown = rates(rows.loc[[*largest.index, rows.index[-1]]])
            shown["group"] = [*shown["group"][:-1], f"{ALL.capitalize()} documents"]
            said = count_words.headline(counts, rows), count_words.extremes(rows)
            charts.append(
                {
                    "sentence": " ".join(said),
                    "cautions": list(count_words.cautions(counts, rows)),
                    "rows": shown.astype(object).where(shown.notna(), None).to_dict("records"),
                    "left_out": len(rows) - len(shown),
                    "most": shown[["found", "high"]].fillna(0).to_numpy().max() or 1,
                    "colour": study_labels(study).colour(str(label)),
                }
            )
    has_intervals = (table["low"] < table["high"]).any()
    return {
        "method": count_words.method(counts, table),
        "corrected": table["estimate"].notna().any(),
        "references": [ANGELOPOULOS] if has_intervals and not counts.scaled else [],
        "charts": charts,
    }
