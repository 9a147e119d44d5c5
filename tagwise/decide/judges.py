"""Several judges on one spot check: who gets which question, and how far they agree."""

from collections import Counter
from itertools import combinations, islice
from typing import NamedTuple

from scoring.spot_check.pool import PooledName
from tagwise.decide.spot_check import SpotCheck
from tagwise.judgements.answers import (
    ByJudge,
    answers_by_judge,
    hand_to,
    judge_title,
    settlements,
)
from tagwise.store.judgements import OWNER
from tagwise.store.study import Study
from tagwise.wording import counted, listed

IN_COMMON = 12
"""One question in so many goes to a second judge."""
_EVERY = 5
"""At most one in so many of a judge's questions is such a one."""
_FEWEST_FOR_KAPPA = 10
_NAMED = 4


class Dealer:
    """Deals out the questions of a spot check, mostly different ones to each judge."""

    def __init__(self, check: SpotCheck) -> None:
        self._check, self._answered = check, answers_by_judge(check.study)
        self._holders: dict[PooledName, set[str]] = {}
        for question, judges in (*check.handed_out.items(), *self._answered.items()):
            if check.can_ask(question):
                self._holders.setdefault(question, set()).update(judges)

    def open_for(self, judge: str) -> list[PooledName]:
        """Returns the questions that a judge was given, and has not answered."""
        return [
            question
            for question, holders in self._holders.items()
            if judge in holders and judge not in self._answered.get(question, ())
        ]

    def in_common(self, judge: str) -> PooledName | None:
        """Returns another judge's question, if it is this judge's turn for one."""
        held = list(self._holders.values())
        shared, own = (
            sum(len(judges) > 1 for judges in held),
            sum(judge in judges for judges in held),
        )
        if own % _EVERY != 2 or IN_COMMON * shared >= len(held):
            return None
        others = (
            q for q, judges in self._holders.items() if len(judges) == 1 and judge not in judges
        )
        return next(others, None)

    def left_open(self) -> list[PooledName]:
        """Returns the questions that were given to somebody, and that nobody has answered."""
        return [question for question in self._holders if question not in self._answered]

    def deal(self, judge: str, count: int) -> list[PooledName]:
        """Returns a judge's next questions, the open ones first. It saves nothing."""
        questions = self.open_for(judge)[:count]
        fresh = iter(self._check.sample().upcoming(count - len(questions)))
        while len(questions) < count and (question := self.in_common(judge) or next(fresh, None)):
            self._holders.setdefault(question, set()).add(judge)
            questions.append(question)
        waiting = (question for question in self.left_open() if question not in questions)
        return [*questions, *islice(waiting, count - len(questions))]


def hand_out(
    check: SpotCheck, judge: str, count: int, *, on_sheet: bool = False
) -> list[PooledName]:
    """Gives a judge the next questions, which will still count if more is tagged meanwhile."""
    with check.study.transaction():
        check = SpotCheck(check.study, check.choices)  # Another judge may have been quicker.
        questions = Dealer(check).deal(judge, count)
        check.keep_design(handed_out=True)
        hand_to(check.study, judge, questions, on_sheet=on_sheet)
    return questions


def take_question(check: SpotCheck, judge: str) -> PooledName | None:
    """Returns the question for a judge's screen. It is kept from the others, if there are any."""
    dealer = Dealer(check)
    if waiting := dealer.open_for(judge):
        return waiting[0]
    is_alone = {judge, *check.study.judgements.judges("answer", "question")} == {OWNER}
    questions = dealer.deal(judge, 1) if is_alone else hand_out(check, judge, 1)
    return next(iter(questions), None)


def answer_counts(study: Study) -> dict[str, int]:
    """Returns how many answers each judge has given."""
    return dict(Counter(judge for answers in answers_by_judge(study).values() for judge in answers))


def differences(study: Study) -> dict[PooledName, ByJudge]:
    """Returns the questions on which judges who were sure differ, and that are not settled."""
    settled = settlements(study)
    return {
        question: answers
        for question, answers in answers_by_judge(study).items()
        if question not in settled and len(set(_rulings(answers))) > 1
    }


class Agreement(NamedTuple):
    """Among the questions that two judges or more answered, before any settlement."""

    questions: int
    unanimous: int
    kappa: float | None
    """Fleiss's, where there are enough questions and more than one kind of answer."""


def agreement(study: Study) -> Agreement:
    shared = [r for r in map(_rulings, answers_by_judge(study).values()) if len(r) > 1]
    unanimous = sum(len(set(rulings)) == 1 for rulings in shared)
    kinds = Counter(ruling for rulings in shared for ruling in rulings)
    if len(shared) < _FEWEST_FOR_KAPPA or len(kinds) < 2:
        return Agreement(len(shared), unanimous, None)
    pairs = ([a == b for a, b in combinations(rulings, 2)] for rulings in shared)
    observed = sum(sum(alike) / len(alike) for alike in pairs) / len(shared)
    by_chance = sum((times / kinds.total()) ** 2 for times in kinds.values())
    return Agreement(len(shared), unanimous, (observed - by_chance) / (1 - by_chance))


def judges_sentence(study: Study, *, by_name: bool = True) -> str:
    """Says who answered and how far they agree. Of one judge there is nothing to say."""
    counts = answer_counts(study)
    if len(counts) < 2:
        return ""
    said = f"{len(counts):,} judges answered"
    if by_name and len(counts) <= _NAMED:
        said += f": {listed(f'{judge_title(judge)} ({n:,})' for judge, n in counts.items())}"
    questions, unanimous, kappa = agreement(study)
    if not questions:
        return f"{said}. They have no answered question in common."
    said += f". They agree on {unanimous:,} of the {counted(questions, 'question')} in common"
    said += "." if kappa is None else f" (Fleiss's kappa {kappa:.2f})."
    if still := len(differences(study)):
        unsettled = counted(still, "unsettled difference")
        return f"{said} In {unsettled}, the commonest answer counts, or else the first."
    return f"{said} Their differences were settled." if unanimous < questions else said


def _rulings(answers: ByJudge) -> list[str]:
    return [answer.judgement for answer in answers.values() if answer.judgement != "unsure"]
