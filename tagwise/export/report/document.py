"""Fills in the report's template. Jinja escapes every value."""

from datetime import date
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scoring.uncertainty import Lead
from tagwise import __version__
from tagwise.corpus.labels import describe
from tagwise.counts import count_words
from tagwise.counts.table import ALL, rates
from tagwise.decide import verdict_tables, verdict_words
from tagwise.decide.evidence import standard_comparison
from tagwise.decide.goals import summary
from tagwise.decide.pitfalls import warnings
from tagwise.decide.verdict import Verdict
from tagwise.decide.working_layer import working_layer
from tagwise.export.report.methods import methods, prompts
from tagwise.export.report.references import ANGELOPOULOS
from tagwise.palette import layer_colours
from tagwise.query.document_groups import UNKNOWN
from tagwise.query.selection import selection_sentence
from tagwise.query.study_labels import hidden_labels_note, study_labels
from tagwise.wording import shortened

_MOST_GROUPS = 30


def report_html(verdict: Verdict) -> str:
    study, choices, evidence = verdict.study, verdict.choices, verdict.evidence
    environment = Environment(
        loader=PackageLoader("tagwise.export.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shortened"] = shortened
    counts, paragraph = _counts_section(verdict), methods(verdict)
    page = environment.get_template("report.html").render(
        title=study.title,
        selection=selection_sentence(study),
        today=date.today().isoformat(),
        version=__version__,
        verdict=verdict,
        words=verdict_words,
        tables=verdict_tables,
        scoring=f"{summary(choices, evidence.mode.name)} {hidden_labels_note(study, choices)}",
        warnings=warnings(verdict, lambda finding: finding.for_report),
        scores=evidence.estimates.table().reset_index().to_dict("records"),
        gaps=_gaps(verdict),
        colours=layer_colours(study.layers()),
        by_label=_by_label(verdict),
        methods=paragraph.text,
        prompts=prompts(verdict),
        counts=counts,
        bibliography=[*paragraph.references, *counts["references"]],
    )
    return page.lstrip()


def _gaps(verdict: Verdict) -> dict[str, Lead]:
    """Returns the leader's lead over each of those that are charted."""
    estimates = verdict.evidence.estimates
    return {
        name: estimates.lead(verdict.leader, name) for name in verdict_tables.charted_gaps(verdict)
    }


def _by_label(verdict: Verdict) -> dict[str, list[dict[Any, Any]]]:
    """With a gold, each label's rows of scores, best first."""
    if verdict.evidence.source != "gold":
        return {}
    scores = standard_comparison(verdict.study, verdict.choices).scores()
    return {
        describe(str(label)): rows.sort_values("f", ascending=False).to_dict("records")
        for label, rows in scores[~scores["total"]].groupby("label", sort=False)
    }


def _counts_section(verdict: Verdict) -> dict[str, Any]:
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
        "references": [ANGELOPOULOS] if has_intervals and counts.gold and not counts.scaled else [],
        "charts": charts,
    }
