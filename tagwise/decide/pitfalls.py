"""What could change a verdict's choice or mislead its reader, each with its remedy."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from scoring.lenses.edges import TITLES_LENS
from scoring.spot_check.stopping import MARGIN
from scoring.uncertainty import Estimates
from tagwise.compare.checkup import Finding, Mend, findings
from tagwise.decide.lens_trial import try_lens
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import Verdict
from tagwise.decide.verdict_words import cautions
from tagwise.query.choices import switch_lens
from tagwise.store.study import Study
from tagwise.wording import counted

_MISLEADING = 5.0
"""A score that a habit lowers by this many points gives a wrong idea of the tagger."""
_A_HABIT = 3


def pitfalls(verdict: Verdict) -> list[Finding]:
    """Returns the check-up's findings and those of the verdict itself, the serious ones first.

    Beside a verdict it is serious that a tagger lacks any documents.
    """
    choices = verdict.choices
    if verdict.evidence.source != "gold":
        choices = replace(choices, gold=None)
    amiss = [
        replace(finding, serious=True) if finding.kind == "lacking" else finding
        for finding in findings(verdict.study, choices)
    ]
    amiss += [*_left_out(verdict, amiss), *_habits(verdict)]
    return sorted(amiss, key=lambda finding: not finding.serious)


def warnings(
    verdict: Verdict, worded: Callable[[Finding], str] = lambda finding: finding.message
) -> list[str]:
    """Returns a sentence for each reason not to take the verdict as it stands."""
    serious = (worded(finding) for finding in pitfalls(verdict) if finding.serious)
    return [*cautions(verdict), *serious]


def _left_out(verdict: Verdict, amiss: list[Finding]) -> Iterator[Finding]:
    """The check-up sees only what one tagger lacks and another has."""
    told = any(finding.kind == "lacking" for finding in amiss)
    if not told and (left_out := verdict.efforts[verdict.choice].documents_left_out):
        yield Finding(
            "lacking",
            f"{verdict.short[verdict.choice]} has left out {counted(left_out, 'document')} for "
            "their language, and the verdict says nothing of those.",
        )


def _habits(verdict: Verdict) -> Iterator[Finding]:
    """Where names start and end is often a habit, such as whether 'Mr' belongs to one."""
    study, choices, evidence = verdict.study, verdict.choices, verdict.evidence
    if evidence.source == "agreement" or not evidence.enough or evidence.mode.name == "partial":
        return
    lens = TITLES_LENS
    if evidence.source == "gold" and lens.name not in choices.lenses:
        without = try_lens(study, choices, lens.name)
        if change := _change(verdict, without.estimates, misleads=True):
            basis = ", going by a sample of the documents" if without.sampled else ""
            yield Finding(
                "habit",
                "The gold and the taggers differ on whether titles and articles, such as Mr, "
                f"belong to a name. If those are ignored, {change}{basis}.",
                Mend(lens.title, partial(switch_lens, name=lens.name, on=True), "--lens titles"),
            )
            return
    loose = next((other for other in verdict.by_mode if other.mode.name == "partial"), None)
    titles = _wrong_for_a_title(verdict)
    if loose and (change := _change(verdict, loose.estimates, misleads=titles >= _A_HABIT)):
        cause = "The choice depends on where names start and end, as with titles and articles."
        if titles >= _A_HABIT:
            cause = (
                f"In {titles:,} answers a name was wrong only for a title or article, such as Mr."
            )
        yield Finding(
            "habit",
            f"{cause} If only the right person or place matters, {change}.",
            Mend("Go by the right person or place", _match_partly, "--goal counts"),
        )


def _wrong_for_a_title(verdict: Verdict) -> int:
    if verdict.evidence.source != "answers":
        return 0
    check = SpotCheck(verdict.study, verdict.choices)
    without = check.answers_through([*verdict.choices.lenses, TITLES_LENS.name])
    changed = (q for q, answer in check.answers.items() if answer.judgement == "extent")
    return sum(without[question].judgement == "right" for question in changed)


def _match_partly(study: Study) -> None:
    study.settings.mode = "partial"


def _change(verdict: Verdict, other: Estimates, *, misleads: bool) -> str:
    """Says how other scores differ in their leader or, if that `misleads`, in its score."""
    best, now, short = other.ranking[0], verdict.evidence.estimates, verdict.short
    behind = other.f(best) - other.f(verdict.choice)
    if behind > MARGIN or (best != verdict.leader and other.lead(best, verdict.choice).clear):
        return (
            f"{short[best]} leads, with {other.f(best):.0f} against {other.f(verdict.choice):.0f}"
        )
    if misleads and other.f(verdict.choice) - now.f(verdict.choice) >= _MISLEADING:
        score, before = other.f(verdict.choice), now.f(verdict.choice)
        return f"{short[verdict.choice]} scores {score:.0f} of 100, and not {before:.0f}"
    return ""
