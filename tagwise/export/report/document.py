"""Fills in the report's template. Jinja escapes every value."""

from datetime import date
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scoring.uncertainty import Lead
from tagwise import __version__
from tagwise.compare.checkup import findings
from tagwise.corpus.labels import describe
from tagwise.decide import verdict_tables, verdict_words
from tagwise.decide.evidence import standard_comparison
from tagwise.decide.goals import summary
from tagwise.decide.verdict import Verdict
from tagwise.export.report.counts import counts_section
from tagwise.export.report.methods import methods, prompts
from tagwise.palette import layer_colours
from tagwise.query.study_labels import hidden_labels_note
from tagwise.wording import shortened


def report_html(verdict: Verdict) -> str:
    study, choices, evidence = verdict.study, verdict.choices, verdict.evidence
    serious = [finding.message for finding in findings(study, choices) if finding.serious]
    environment = Environment(
        loader=PackageLoader("tagwise.export.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shortened"] = shortened
    counts, paragraph = counts_section(verdict), methods(verdict)
    page = environment.get_template("report.html").render(
        title=study.title,
        today=date.today().isoformat(),
        version=__version__,
        verdict=verdict,
        words=verdict_words,
        tables=verdict_tables,
        scoring=f"{summary(choices, evidence.mode.name)} {hidden_labels_note(study, choices)}",
        warnings=[*verdict_words.cautions(verdict), *serious],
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
