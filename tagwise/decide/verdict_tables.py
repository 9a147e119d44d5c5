"""The tables behind a verdict, each with the sentence above it, for the page and the report."""

from math import ceil, floor

import pandas as pd

from scoring.uncertainty import MEASURES, Estimates
from tagwise.decide.evidence import Evidence
from tagwise.decide.verdict import Verdict
from tagwise.wording import counted, listed

_FAR = 30


def scores_sentence(verdict: Verdict) -> str:
    estimates, documents = verdict.evidence.estimates, verdict.evidence.documents
    first, last = estimates.ranking[0], estimates.ranking[-1]
    scores = f"runs from {estimates.f(last):.0f} to" if first != last else "is"
    what = "agreement" if verdict.evidence.source == "agreement" else f"score ({verdict.measure})"
    bars = (
        "Each bar shows where it probably lies (95% interval)."
        if verdict.evidence.enough
        else "That is too little checked text to go by, and the bars may be too short."
    )
    return (
        f"In {counted(documents, 'document')}, the {what} {scores} {estimates.f(first):.0f} out "
        f"of 100. {bars}"
    )


def scores_shown(estimates: Estimates, measure: str) -> pd.DataFrame:
    """Returns scores with their intervals, as text."""
    table = estimates.table()
    overall = measure if measure == "Agreement" else f"Score ({measure})"
    titles = dict(zip(MEASURES, ("Right (precision)", "Found (recall)", overall), strict=True))
    columns = {
        titles[m]: [
            f"{value:.1f} ({floor(low + 1e-9)}–{ceil(high - 1e-9)})"
            for value, low, high in table[[m, f"{m}_low", f"{m}_high"]].to_numpy()
        ]
        for m in (MEASURES[2:] if measure == "Agreement" else MEASURES)
    }
    return pd.DataFrame({"Tagger": table.index, **columns})


def candidates_shown(verdict: Verdict) -> pd.DataFrame:
    """Returns each candidate's scores and, where that is known for any, what it takes to run."""
    efforts = verdict.efforts.values()
    table = scores_shown(verdict.evidence.estimates, verdict.measure)
    costs = {"Whole corpus": [e.time for e in efforts], "Where it runs": [e.place for e in efforts]}
    known = {title: cells for title, cells in costs.items() if set(cells) != {"unknown"}}
    return table.assign(**known)


def charted_gaps(verdict: Verdict) -> list[str]:
    """Returns the leader's rivals, without those so far behind that the other bars would vanish."""
    estimates, others = verdict.evidence.estimates, verdict.evidence.estimates.ranking[1:]
    leads = {name: estimates.lead(verdict.leader, name) for name in others}
    reach = max((lead.high for lead in leads.values() if lead.low < _FAR), default=float("inf"))
    return [name for name in others if leads[name].low <= max(reach, _FAR)]


def gaps_sentence(verdict: Verdict) -> str:
    """Returns what the chart of the leader's leads shows."""
    estimates = verdict.evidence.estimates
    others = estimates.ranking[1:]
    behind = [name for name in others if name not in verdict.rivals]
    beaten = [verdict.short[name] for name in behind]
    whom = f"{len(beaten)} of the {len(others)} others" if len(beaten) > 3 else listed(beaten)
    standing = "not clearly ahead of any other tagger"
    if beaten:
        standing = f"clearly ahead of {whom if verdict.rivals else 'every other tagger'}"
    text = (
        f"{verdict.short[verdict.leader]} is {standing}. A lead is clear when its whole bar is "
        "above zero."
    )
    low = estimates.with_range(verdict.leader, "f")[1]
    if any(estimates.with_range(name, "f")[2] >= low for name in behind):
        text += " That can be so while the scores' own bars overlap, as all face the same names."
    charted = charted_gaps(verdict)
    if far := [verdict.short[name] for name in others if name not in charted]:
        text += f" Too far behind to draw: {listed(far)}."
    return text


def tests_sentence(verdict: Verdict) -> str:
    text = f"The lead of {verdict.short[verdict.leader]} over each of the others, in points."
    if verdict.evidence.source != "gold":
        return text
    unit = verdict.evidence.unit
    return (
        f"{text} The intervals come from drawing the {unit}s again at random (a paired bootstrap). "
        f"Wilcoxon's p is small when one tagger wins {unit} by {unit}, long or short alike."
        + (" Both speak for these texts only." if unit == "passage" else "")
    )


def tests_shown(verdict: Verdict) -> pd.DataFrame:
    """The leader against each of the others."""
    estimates, rows = verdict.evidence.estimates, []
    for other in estimates.ranking[1:]:
        lead = estimates.lead(verdict.leader, other)
        row = {
            "Against": verdict.short[other],
            "Lead": f"{lead.points:.1f}",
            "95% interval": f"{lead.low:.1f} to {lead.high:.1f}",
            "Clear?": "yes" if lead.clear else "no",
        }
        if test := verdict.rank_test(verdict.leader, other):
            row[f"{verdict.evidence.unit.title()}s won : lost"] = f"{test.better} : {test.worse}"
            row["Wilcoxon p"] = "< 0.001" if test.p < 0.001 else f"{test.p:.3f}"
        rows.append(row)
    return pd.DataFrame(rows)


def _standing_in(evidence: Evidence, choice: str) -> str:
    best = evidence.estimates.ranking[0]
    if evidence.estimates.f(best) == evidence.estimates.f(choice):
        return "first"
    clear = evidence.enough and evidence.estimates.lead(best, choice).clear
    return "clearly behind" if clear else "behind, within chance"


def modes_sentence(verdict: Verdict) -> str:
    choice = verdict.short[verdict.choice]
    standings = {e.mode.title.lower(): _standing_in(e, verdict.choice) for e in verdict.by_mode}
    if lost := [mode for mode, standing in standings.items() if standing == "clearly behind"]:
        return f"No: with {listed(lost, 'or')} matching, {choice} is clearly behind."
    if behind := [mode for mode, standing in standings.items() if standing != "first"]:
        return f"Perhaps: with {listed(behind, 'or')} matching another leads, but within chance."
    return f"Yes: {choice} comes first however names are matched."


def modes_shown(verdict: Verdict) -> pd.DataFrame:
    rows = [
        {
            "Matching": evidence.mode.title,
            "Best": verdict.short[best := evidence.estimates.ranking[0]],
            f"Its {verdict.measure}": f"{evidence.estimates.f(best):.1f}",
            f"The choice's {verdict.measure}": f"{evidence.estimates.f(verdict.choice):.1f}",
            "The choice is": _standing_in(evidence, verdict.choice),
        }
        for evidence in verdict.by_mode
    ]
    return pd.DataFrame(rows)


def examples_title(verdict: Verdict) -> str:
    alone = verdict.evidence.source == "agreement"
    return "Where does it stand alone?" if alone else "What will it get wrong?"


def examples_sentence(verdict: Verdict) -> str:
    choice = verdict.short[verdict.choice]
    return {
        "gold": f"Where {choice} most often differs from the gold.",
        "answers": f"Where your answers went against {choice}.",
        "agreement": f"What only {choice} found. These may be mistakes or finds.",
    }[verdict.evidence.source]


def examples_shown(verdict: Verdict) -> pd.DataFrame:
    rows = [
        (kind, context.name, label, times, context.bracketed, document)
        for kind, label, times, document, context in verdict.examples
    ]
    return pd.DataFrame(rows, columns=["What", "Name", "Label", "Times", "Example", "Document"])


def recall_note(*, of_all_names: bool) -> str:
    """Says of which names a spot check's recall is."""
    if of_all_names:
        return "Recall is of all names: those that no tagger found are estimated from the answers."
    return "Recall is of the names that any tagger found, so true recall and scores are lower."
