"""Which candidate to use, going by the best evidence at hand."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import pandas as pd

from scoring.error_classes import CLASSES
from scoring.spot_check.pool import ESTIMATED_MODES, PooledName
from scoring.spot_check.sample import SURE
from scoring.spot_check.unmarked import WORD
from scoring.uncertainty import RankTest, signed_rank_test
from tagwise.compare.rankings import measure_name
from tagwise.decide.evidence import (
    Evidence,
    Source,
    agreement_evidence,
    gold_evidence,
    marked_characters,
    single_taggers,
    standard_comparison,
)
from tagwise.decide.goals import Goal, current_goal
from tagwise.decide.running_cost import Effort, effort
from tagwise.decide.spot_check import SpotCheck
from tagwise.errors import TagwiseError
from tagwise.explain.mistakes import typical_mistakes
from tagwise.judgements.answers import saved_answers
from tagwise.query.catalogue import covered_by_all
from tagwise.query.choices import Choices, labels_in
from tagwise.query.context import Context, in_context
from tagwise.query.coverage import characters_read, without_positions
from tagwise.query.short_names import short_names
from tagwise.query.study_labels import study_labels
from tagwise.store.study import Study
from tagwise.wording import listed

_MOST_EXAMPLES = 6
_JUDGED = {"wrong": "Not a name", "extent": "Wrong start or end", "label": "Wrong label"}
Outcome = Literal["clear", "safe", "close", "early", "alone"]
"""The leader beats all others; is at worst a point behind; is level with others; may yet lose by
much; or has no rival."""
Ground = Literal["score", "privacy", "speed", "simplicity"]
CLOSE = 5.0
"""Speed or privacy decides only where the interval rules out a loss of this many points."""
POOR, _HOPE = 60.0, 70.0
"""A score under the first is too poor for the goal, if its interval ends under the second."""
_FASTER = 1.25


class Example(NamedTuple):
    kind: str
    label: str
    times: int
    document: str
    context: Context


def examples(study: Study, choices: Choices, source: Source, system: str) -> list[Example]:
    """Returns examples of a candidate's errors, the most repeated first.

    Without gold or answers they are names that it alone found.
    """
    if source == "gold":
        mistakes = typical_mistakes(standard_comparison(study, choices), system, _MOST_EXAMPLES)
        return [
            Example(CLASSES[m.error], m.label, m.count, m.document, m.example) for m in mistakes
        ]
    check = SpotCheck(study, choices)
    if check.design is None:
        return []
    pool = check.design.pool
    weights = pool.shares["exact"].weights[:, : len(pool.systems)]
    was_found = weights[:, pool.systems.index(system)] > 0
    kinds: dict[PooledName, str] = {}
    if source == "agreement":
        for row in (was_found & (weights.sum(axis=1) == 1)).nonzero()[0].tolist():
            kinds[pool.candidates[row]] = "Found by no other tagger"
    else:
        shares = pool.shares[check.mode.name]
        covered = set(shares.same_as[was_found].tolist())
        for candidate, (judgement, fix) in check.answers.items():
            row = pool.rows.get(candidate)
            forgiven = judgement == "extent" and check.mode.name == "partial"
            if row is not None and was_found[row] and judgement in _JUDGED and not forgiven:
                kinds[candidate] = _JUDGED[judgement]
            elif row is not None and judgement == "right" and shares.same_as[row] not in covered:
                kinds[candidate] = "Missed"
            elif candidate.label == WORD and fix and fix.label and check.can_ask(candidate):
                kinds[PooledName(candidate.document, *fix.key)] = "Missed by every tagger"
    texts = {d.id: d.text for d in study.documents({c.document for c in kinds})}
    keys = {c: (kind, c.label, texts[c.document][c.start : c.end]) for c, kind in kinds.items()}
    first = {key: candidate for candidate, key in reversed(keys.items())}
    shown = []
    for key, times in Counter(keys.values()).most_common(_MOST_EXAMPLES):
        document, start, end, label = first[key]
        context = in_context(texts[document], start, end, key[2])
        shown.append(Example(key[0], label, times, document, context))
    return shown


class NoEvidenceError(TagwiseError):
    """There is nothing to rank the taggers by yet."""

    def __init__(self, reason: str, *, needs_tagging: bool, can_judge: bool = False) -> None:
        super().__init__(reason)
        self.needs_tagging = needs_tagging
        """Whether running a tagger is a way out."""
        self.can_judge = can_judge
        """Whether there are names for a spot check to ask about."""


def sources(study: Study, choices: Choices) -> list[Source]:
    """The kinds of evidence that there are, best first.

    A gold that was only just begun comes after a spot check with more answers than it has names.
    """
    available: list[Source] = []
    if not choices.systems or covered_by_all(study, list(choices.systems)).empty:
        return available
    check = SpotCheck(study, choices) if saved_answers(study) else None
    answers = check.sample().size if check and check.design else 0
    names = 0
    if choices.gold and len(standard_comparison(study, choices).documents):
        names = gold_evidence(study, choices).names
    if answers:
        available.append("answers")
    if names:
        available.insert(0 if names >= answers else 1, "gold")
    if not available and len(single_taggers(study, choices)) > 2 and _found_names(study, choices):
        available.append("agreement")
    return available


@dataclass(frozen=True)
class Verdict:
    study: Study
    choices: Choices
    evidence: Evidence
    goal: Goal | None = None

    @classmethod
    def of(
        cls, study: Study, choices: Choices, by: Source | None = None, goal: Goal | None = None
    ) -> "Verdict":
        """Judges by the evidence that `by` or the setting `evidence` names, else by the best.

        `goal` is the one that the choices follow, if that is not the saved one.
        """
        available = sources(study, choices)
        if not available:
            raise why_no_evidence(study, choices)
        wanted = by or study.settings.evidence
        source = wanted if wanted in available else available[0]
        return cls(study, choices, _evidence(study, choices, source), goal or current_goal(study))

    @property
    def leader(self) -> str:
        return self.evidence.estimates.ranking[0]

    @cached_property
    def rivals(self) -> list[str]:
        """Those that the leader has not clearly beaten, best first."""
        estimates = self.evidence.estimates
        return [s for s in estimates.ranking[1:] if not estimates.lead(self.leader, s).clear]

    @cached_property
    def level(self) -> list[str]:
        """The leader, and the rivals that are known to be close to it."""
        if self.evidence.safe:
            return list(self.evidence.safe)
        lead = self.evidence.estimates.lead
        return [self.leader, *(s for s in self.rivals if lead(self.leader, s).high <= CLOSE)]

    @cached_property
    def outcome(self) -> Outcome:
        estimates = self.evidence.estimates
        if len(estimates.systems) == 1:
            return "alone"
        if not self.evidence.enough or self.evidence.source == "agreement":
            return "early"
        if safe := self.evidence.safe:
            return "close" if len(safe) > 1 else "safe" if self.rivals else "clear"
        by_gold = self.evidence.source == "gold"
        if by_gold and not self.rivals:
            return "clear"
        worst_leads = (estimates.lead(self.leader, rival).low for rival in self.rivals)
        if len(self.level) > 1 and all(lead >= -CLOSE for lead in worst_leads):
            return "close"
        return "safe" if by_gold and estimates.chance_near_best(self.leader) >= SURE else "early"

    @property
    def settled(self) -> bool:
        """Whether more checking is unlikely to change the choice. A spot check must also have
        found out how many of the leader's names are right."""
        if self.evidence.source == "answers":
            return SpotCheck(self.study, self.choices).sample().settled
        return self.evidence.enough and self.evidence.source == "gold" and self.outcome != "early"

    @cached_property
    def too_poor(self) -> bool:
        """Whether even the leader scores too low for the goal."""
        score, _, high = self.evidence.estimates.with_range(self.leader, "f")
        judged = self.evidence.enough and self.evidence.source != "agreement"
        return judged and round(score) < POOR and high < _HOPE

    @cached_property
    def labels_not_found(self) -> list[str]:
        """The user's own labels, and those that count in the gold, that no candidate gives."""
        study, choices = self.study, self.choices
        in_gold = labels_in(study, [choices.gold], choices.label_map) if choices.gold else []
        wanted = [*(x for x in in_gold if x in choices.labels), *study_labels(study).own]
        given = labels_in(study, list(choices.systems), choices.label_map)
        return [label for label in dict.fromkeys(wanted) if label not in given]

    @cached_property
    def characters(self) -> int:
        """How much text the evidence comes from."""
        study, choices = self.study, self.choices
        if self.evidence.source == "gold":
            return marked_characters(study, choices)
        if self.evidence.source == "answers":
            ids = pd.Index(SpotCheck(study, choices).documents)
        else:
            ids = covered_by_all(study, list(self.evidence.estimates.systems))
        return characters_read(study, choices.systems, ids)

    @cached_property
    def checked_documents(self) -> pd.Index:
        """Those that the gold covers, or that the answers are about."""
        if self.evidence.source == "gold":
            return standard_comparison(self.study, self.choices).documents
        return pd.Index([name.document for name in saved_answers(self.study)], dtype="str")

    @property
    def gold_covers_everything(self) -> bool:
        """Whether the evidence is a gold of all the study's text, so that none is left to mark."""
        return self.evidence.source == "gold" and self.characters >= characters_read(self.study, [])

    @cached_property
    def short(self) -> dict[str, str]:
        """Each layer's name as it is read aloud."""
        return short_names(self.study)

    @cached_property
    def efforts(self) -> dict[str, Effort]:
        return {name: effort(self.study, name) for name in self.evidence.estimates.ranking}

    @cached_property
    def decision(self) -> tuple[str, Ground]:
        """The tagger to use, and why. Among those that are level, a local one goes before a
        service, then a faster before a slower, then a single tagger before a combination."""
        if self.outcome != "close":
            return self.leader, "score"
        efforts, layers = self.efforts, self.study.layers()
        left = [name for name in self.level if not efforts[name].remote] or self.level
        times = {name: t for name in left if (t := efforts[name].seconds) is not None}
        if len(times) == len(left) > 1:
            fast = [name for name in left if times[name] <= _FASTER * min(times.values())]
            if len(fast) < len(left):
                return fast[0], "speed"
        single = [name for name in left if not layers[name].is_combined]
        if single and len(single) < len(left):
            return single[0], "simplicity"
        return left[0], "privacy" if len(left) < len(self.level) else "score"

    @property
    def choice(self) -> str:
        return self.decision[0]

    @property
    def measure(self) -> str:
        return (
            "Agreement" if self.evidence.source == "agreement" else measure_name(self.choices.beta)
        )

    @cached_property
    def examples(self) -> list[Example]:
        return examples(self.study, self.choices, self.evidence.source, self.choice)

    def rank_test(self, system: str, other: str) -> RankTest | None:
        """Wilcoxon's test, where there is enough of a gold."""
        units, systems = self.evidence.units, self.evidence.estimates.systems
        if units is None or not self.evidence.enough:
            return None
        first, second = (units[:, systems.index(name)].astype(float) for name in (system, other))
        return signed_rank_test(first, second, self.choices.beta)

    @cached_property
    def by_mode(self) -> list[Evidence]:
        """The same evidence under each way of matching that it allows."""
        study, choices, source = self.study, self.choices, self.evidence.source
        if source == "agreement":
            return []
        modes: tuple[str, ...] = ESTIMATED_MODES
        if source == "gold":
            allowed = standard_comparison(study, choices).modes
            modes = tuple(m.name for m in allowed if not m.on_tokens or m == self.evidence.mode)
        return [_evidence(study, replace(choices, mode=mode), source) for mode in modes]

    def scores_table(self) -> pd.DataFrame:
        """A row a candidate, best first, with its intervals as columns of their own."""
        table = self.evidence.estimates.table()
        if self.evidence.source == "agreement":
            table = table.filter(regex="^f").rename(columns=lambda c: f"agreement{c[1:]}")
        seconds = pd.Series([effort.seconds for effort in self.efforts.values()], dtype=float)
        return table.round(1).reset_index().assign(seconds=seconds)


def _evidence(study: Study, choices: Choices, source: Source) -> Evidence:
    if source == "answers":
        return SpotCheck(study, choices).evidence()
    return (gold_evidence if source == "gold" else agreement_evidence)(study, choices)


def _found_names(study: Study, choices: Choices) -> bool:
    """Whether some tagger gives one of the chosen labels."""
    given = labels_in(study, list(choices.systems), choices.label_map)
    return not set(given).isdisjoint(choices.labels)


def why_no_evidence(study: Study, choices: Choices) -> NoEvidenceError:
    """Returns what keeps a study from having scores, and the ways out that are open."""
    systems, labels = list(choices.systems), listed(choices.labels, "or")
    if not systems:
        return NoEvidenceError("There is no tagger to judge. Run one.", needs_tagging=True)
    if covered_by_all(study, systems).empty:
        return NoEvidenceError(
            "The taggers have no finished document in common. Tag more, or leave one out.",
            needs_tagging=True,
        )
    can_judge = SpotCheck(study, choices).design is not None
    or_check = " Or do a spot check, which takes about ten minutes." if can_judge else ""
    if choices.gold and standard_comparison(study, choices).documents.empty:
        return NoEvidenceError(
            f"The gold, {choices.gold}, is of other texts than the taggers have read. Run them "
            f"on the texts that have gold.{or_check}",
            needs_tagging=True,
            can_judge=can_judge,
        )
    loose = [] if "anchor" in choices.lenses else without_positions(study, systems)
    if loose and not can_judge and _found_names(study, choices):
        return NoEvidenceError(
            f"The names of {listed(loose)} came without positions, so they cannot be shown "
            "for judging. Under Lenses, tick “Place names by their text”, or run a tagger.",
            needs_tagging=True,
        )
    if not can_judge:
        placed = " that stand in the text" if _found_names(study, choices) else ""
        return NoEvidenceError(
            f"{listed(systems)} found no names{placed} labelled {labels}, so there is nothing to "
            "judge. Run another tagger, or choose other labels.",
            needs_tagging=True,
        )
    lacking = "no gold and no answers for these labels"
    if choices.gold:
        lacking = (
            f"the gold has no names labelled {labels} in the tagged texts, there are no answers"
        )
    return NoEvidenceError(
        f"There is nothing to judge by yet: {lacking}, and ranking by agreement takes three "
        "taggers. A spot check takes about ten minutes.",
        needs_tagging=False,
        can_judge=True,
    )
