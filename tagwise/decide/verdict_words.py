"""A verdict in short sentences that can be read aloud, the same on the page and in the report."""

from math import ceil, floor

from scoring.spot_check.stopping import MARGIN
from scoring.uncertainty import KNOWN_WITHIN
from tagwise.corpus.dates import years_title
from tagwise.decide.combination import what_it_learned
from tagwise.decide.evidence import ENOUGH_UNITS, majority
from tagwise.decide.gold_making import unmarked_labels
from tagwise.decide.judges import judges_sentence
from tagwise.decide.running_cost import members, unfinished
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import POOR, Verdict
from tagwise.jobs import can_continue
from tagwise.query.coverage import characters_read, shared_parts
from tagwise.query.dates import years
from tagwise.wording import counted, duration, listed

PAGE = 2_500
"""The characters on a printed page."""
_ROUGH_RECALL = 50.0
"""A spot check knows recall only roughly. Its range is still given while it is under this wide."""
_SPANNED = 0.7
"""The years of the evidence should span this share of the dated documents."""


def headline(verdict: Verdict) -> str:
    choice = verdict.short[verdict.choice]
    if verdict.evidence.source == "agreement":
        return f"No verdict yet: {choice} agrees most with the others"
    if verdict.too_poor:
        alone = verdict.outcome == "alone"
        return f"{choice} is not good enough" if alone else "No tagger is good enough"
    return {
        "clear": f"Use {choice}",
        "safe": f"Use {choice}",
        "close": f"Too close to call: take {choice}",
        "early": f"Too early to say: {choice} leads so far",
        "alone": f"{choice} is the only candidate",
    }[verdict.outcome]


def sentences(verdict: Verdict) -> list[str]:
    """Returns a line each on the score, how sure the lead is, the errors, and the evidence."""
    if verdict.evidence.source == "agreement":
        return [*_agreement(verdict), _basis(verdict)]
    tie = _tie_break(verdict) if verdict.outcome == "close" and not verdict.too_poor else ""
    lines = _standing(verdict), _certainty(verdict), tie, *_errors(verdict), _basis(verdict)
    return list(filter(None, lines))


def cautions(verdict: Verdict) -> list[str]:
    """Returns the reasons not to lean on the verdict too hard."""
    reasons = []
    if _pages(verdict) <= 1:
        reasons.append(
            "This is one page of text or less. Other pages may give another verdict, so check "
            "more of them before you rely on it."
        )
    if labels := verdict.labels_not_found:
        reasons.append(f"No tagger finds names of the kind {listed(labels, 'or')}.")
    if verdict.evidence.source == "gold" and (
        unmarked := unmarked_labels(verdict.study, verdict.choices)
    ):
        reasons.append(f"Some passages were marked without {listed(unmarked)}: scores are too low.")
    if verdict.evidence.source == "answers" and (
        unasked := SpotCheck(verdict.study, verdict.choices).unasked_documents
    ):
        reasons.append(
            f"No answer is about the {counted(unasked, 'document')} tagged later. The scores take "
            "them to be like the others, so judge some of their names too."
        )
    if narrow := _narrow_period(verdict):
        reasons.append(narrow)
    estimates = verdict.evidence.estimates
    for system, room in zip(estimates.systems, estimates.room, strict=False):
        if (gain := round(room * (100 - estimates.f(system)))) >= 1:
            reasons.append(
                f"“{verdict.short[system]}” is tested through copies that learned from fewer "
                f"passages, which may lower its score by up to {counted(gain, 'point')}. Its "
                "range allows for that."
            )
    return reasons


def _narrow_period(verdict: Verdict) -> str:
    """Says so if the evidence is from some years only, as after work under a selection."""
    dated = years(verdict.study).dropna()
    checked = dated[dated.index.intersection(verdict.checked_documents)]
    if len(checked) < ENOUGH_UNITS or dated.between(checked.min(), checked.max()).mean() > _SPANNED:
        return ""
    return (
        f"Only documents of {years_title(checked.min(), checked.max())} were checked, and those of "
        "other years may give another verdict."
    )


def running_time(verdict: Verdict) -> str:
    """Returns what it takes to tag the whole corpus with the choice."""
    effort, study = verdict.efforts[verdict.choice], verdict.study
    corpus = "selection" if study.selection else "corpus"
    parts = [verdict.short[name] for name in members(verdict.study, verdict.choice)]
    choice = verdict.short[verdict.choice]
    made_of = f" It combines {listed(parts)}." if len(parts) > 1 else ""
    if (layer := verdict.study.layer(verdict.choice)).kind == "combination":
        made_of += f" {what_it_learned(layer, verdict.short)}"
    where = " It sends your texts to a service, which may charge." if effort.remote else ""
    to_do = effort.documents_left - effort.documents_left_out
    left = counted(to_do, "document")
    if effort.documents_in_part:
        share = characters_read(study, [verdict.choice]) / characters_read(study, [])
        rest = f", and has {left} to go" if to_do else ""
        time = (
            f"{choice} has read only part of {counted(effort.documents_in_part, 'text')}{rest}: "
            f"{min(share, 0.99):.0%} of the {corpus} is tagged."
        )
    elif not to_do:
        took = "" if effort.seconds is None else f", in {effort.time}"
        what = "all that it can read" if effort.documents_left_out else f"the whole {corpus}"
        time = f"{choice} has already tagged {what}{took}."
    elif not all(can_continue(study, name) for name in unfinished(study, verdict.choice)):
        time = f"{choice} lacks {left}."
    elif effort.seconds_left is None:
        time = f"{choice} has {left} to go, at an unknown speed since it was not timed."
    else:
        time = f"{choice} needs about {duration(effort.seconds_left)} for the {left} still to do."
    if effort.documents_left_out:
        unread = counted(effort.documents_left_out, "document")
        time += f" It has no model for the language of {unread}."
    return f"{time}{made_of}{where}"


def _pages(verdict: Verdict) -> int:
    return round(verdict.characters / PAGE)


def _basis(verdict: Verdict) -> str:
    evidence, pages = verdict.evidence, _pages(verdict)
    amount = f"about {counted(int(float(f'{pages:.2g}')), 'page')}" if pages else "under a page"
    text = f"{counted(evidence.documents, 'document')} ({amount} of text)"
    if shared_parts(verdict.study, verdict.choices.systems):
        text = f"the parts that were read of {text}"
    if evidence.source == "answers":
        basis = f"This rests on {counted(evidence.names, 'answer')}, on a sample of {text}."
        return f"{basis} {judges_sentence(verdict.study)}".strip()
    if evidence.source == "gold":
        return f"This rests on {counted(evidence.names, 'gold name')} in {text}."
    return f"This rests on {text}."


def _agreement(verdict: Verdict) -> list[str]:
    taggers = len(verdict.evidence.estimates.systems)
    return [
        f"{verdict.short[verdict.leader]} comes closest to the names that at least "
        f"{majority(taggers)} of the {taggers} taggers found.",
        "That does not say who is right: taggers can share a mistake.",
        "A spot check of about ten minutes tells you.",
    ]


def _standing(verdict: Verdict) -> str:
    goal, evidence, leader = verdict.goal, verdict.evidence, verdict.leader
    opening = f"For {goal.title.lower()}, " if goal else ""
    opening += verdict.short[leader]
    if not evidence.enough:
        return f"{opening} cannot be scored yet: too little has been checked."
    verb = "scores" if verdict.outcome == "alone" else "scores highest:"
    text = f"{opening} {verb} {evidence.estimates.f(leader):.0f} out of 100."
    return f"{text} Under {POOR:.0f} is too poor to rely on." if verdict.too_poor else text


def _certainty(verdict: Verdict) -> str:
    estimates, leader, outcome = verdict.evidence.estimates, verdict.leader, verdict.outcome
    if outcome == "alone" or not verdict.evidence.enough:
        return ""
    nearest = verdict.level[1:] if outcome == "close" else verdict.rivals
    second = (nearest or estimates.ranking[1:])[0]
    points, rival = round(estimates.lead(leader, second).points), verdict.short[second]
    gap = f"It is {counted(points, 'point') if points else 'less than a point'} ahead of {rival}"
    if outcome == "clear":
        test, unit = verdict.rank_test(leader, second), verdict.evidence.unit
        split = test and (test.p >= 0.05 or test.better < test.worse)
        doubt = f" But {unit} by {unit} it does not clearly win." if split else ""
        return f"{gap}, which is more than chance explains.{doubt}"
    if outcome == "safe" and verdict.evidence.safe and points <= MARGIN:
        return f"{gap}. They are too close to tell apart, so either will do, and this one surely."
    if outcome == "safe":
        return f"{gap}. That may be chance, but no other is likely to be much better."
    if outcome == "early":
        return f"{gap}, but more checking could still change that."
    others = [verdict.short[name] for name in verdict.level[2:]]
    verb = "are" if len(others) > 1 else "is"
    also = f" {listed(others)} {verb} close too." if others else ""
    either = "any of them" if others else "either"
    if verdict.evidence.safe:
        return f"{gap}.{also} They are too close to tell apart, and {either} will do."
    if verdict.evidence.source == "answers":
        unless = "unless a few points matter to you"
        return f"{gap}.{also} So far they are too close to tell: {either} will do, {unless}."
    return f"{gap}, which may be chance.{also}"


def _tie_break(verdict: Verdict) -> str:
    name, ground = verdict.decision
    choice, efforts = verdict.short[name], [verdict.efforts[other] for other in verdict.level]
    if ground == "privacy":
        return f"Take {choice}, since a service gets your texts and may charge for them."
    if ground == "speed":
        slowest = duration(max(effort.seconds or 0 for effort in efforts))
        return f"Take {choice} for its speed: {verdict.efforts[name].time} against {slowest}."
    if ground == "simplicity":
        return f"Take {choice}, since one tagger is less work than several."
    if any(effort.seconds is None or effort.remote is None for effort in efforts):
        return "If one is faster or cheaper for you, take that one."
    return "They are alike in speed, cost and privacy too."


def _errors(verdict: Verdict) -> list[str]:
    choice = verdict.short[verdict.choice]
    among = "the real names"
    wrong, missed = _shortfall(verdict, "precision"), _shortfall(verdict, "recall")
    lines = [
        f"Of the names that {choice} gives, {wrong} are wrong."
        if wrong
        else f"How many of the names that {choice} gives are wrong is not known yet."
    ]
    if not verdict.evidence.of_all_names:
        if verdict.outcome == "alone":
            return [*lines, "How many it misses takes answers about words that it did not mark."]
        among = "the names that any tagger found"
    elif verdict.evidence.source == "answers":
        among = "all real names, also those that no tagger found"
    if missed:
        return [*lines, f"It misses {missed} of {among}."]
    return [*lines, f"How many it misses is not known {'yet' if wrong else 'either'}."]


def _shortfall(verdict: Verdict, measure: str) -> str:
    """Returns what a measure lacks of 100%, with its range, or nothing if that is not known."""
    estimates = verdict.evidence.estimates
    is_estimated = measure == "recall" and verdict.evidence.source == "answers"
    within = _ROUGH_RECALL if is_estimated and verdict.evidence.of_all_names else KNOWN_WITHIN
    if not verdict.evidence.enough or not estimates.known(verdict.choice, measure, within):
        return ""
    rate, most, least = (100 - x for x in estimates.with_range(verdict.choice, measure))
    if most - least < 1e-6:
        return f"{rate:.0f}%"
    return f"about {rate:.0f}% (probably {floor(least + 1e-9)} to {ceil(most - 1e-9)}%)"
