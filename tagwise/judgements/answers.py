"""The answers of a spot check: whether some words are a name with a label, and who says so."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer
from tagwise.corpus.model import Mention
from tagwise.corpus.names import printable, tidy
from tagwise.errors import TagwiseError
from tagwise.store.judgements import OWNER, Judgement, JudgementKind
from tagwise.store.settings import Saved
from tagwise.store.study import Study

UNNAMED = "unnamed"
"""What `OWNER` is called in lists and files."""
LONGEST_NAME = 40

ByJudge = dict[str, Answer]


def judge_named(study: Study, typed: str | None) -> str:
    """Returns the judge whom a typed name means, whatever its case. No name is `OWNER`."""
    name = tidy(printable(typed or ""))
    if len(name) > LONGEST_NAME:
        raise TagwiseError(f"A judge's name has at most {LONGEST_NAME} characters.")
    known = {judge.casefold(): judge for judge in study.judgements.judges("answer", "question")}
    return OWNER if name.casefold() == UNNAMED else known.get(name.casefold(), name)


def judge_title(judge: str) -> str:
    return judge or UNNAMED


def answers_by_judge(study: Study) -> dict[PooledName, ByJudge]:
    """Returns every judge's answer to each question, in the order in which they were given."""
    answers: dict[PooledName, ByJudge] = defaultdict(dict)
    for saved in study.judgements.of("answer"):
        answers[PooledName(*saved.place)][saved.judge] = _answer(saved)
    return dict(answers)


def settlements(study: Study) -> dict[PooledName, Answer]:
    return {PooledName(*j.place): _answer(j) for j in study.judgements.of("settlement")}


def saved_answers(study: Study) -> dict[PooledName, Answer]:
    """Returns the one answer that counts for each question.

    That is its settlement, else the commonest of the judges who were sure, else the first.
    """
    settled = settlements(study)
    return {
        question: settled.get(question) or _commonest(list(answers.values()))
        for question, answers in answers_by_judge(study).items()
    }


def save_answers(study: Study, answers: Mapping[PooledName, Answer], judge: str = OWNER) -> None:
    """Saves answers, in place of this judge's earlier ones to the same questions."""
    study.judgements.replace(*_judgements("answer", answers, judge))


def settle(study: Study, question: PooledName, answer: Answer) -> None:
    """Gives the last word on a question. The judges' own answers stay, for their agreement."""
    study.judgements.replace(*_judgements("settlement", {question: answer}, OWNER))


def last_answer(study: Study, judge: str) -> Judgement | None:
    """Returns a judge's newest answer, for `undo`."""
    return next((j for j in reversed(study.judgements.of("answer")) if j.judge == judge), None)


def handed_out(study: Study) -> dict[PooledName, list[str]]:
    """Returns the judges who were given each question, whether or not they have answered it."""
    judges: dict[PooledName, list[str]] = defaultdict(list)
    for given in study.judgements.of("question"):
        judges[PooledName(*given.place)].append(given.judge)
    return dict(judges)


def hand_to(
    study: Study, judge: str, questions: Iterable[PooledName], *, on_sheet: bool = False
) -> None:
    """Notes that a judge has these questions, so that others get different ones."""
    study.judgements.replace(
        *(Judgement("question", *name, {"sheet": on_sheet}, judge=judge) for name in questions)
    )


def take_back_sheet(study: Study, judge: str) -> None:
    """Frees the questions that a judge left open on a sheet.

    The judge has seen them, and may have skipped the hard ones. So they hold back the answers
    behind them until somebody answers them.
    """
    answered = answers_by_judge(study)
    study.judgements.remove(
        given
        for given in study.judgements.of("question")
        if given.judge == judge
        and given.says.get("sheet")
        and judge not in answered.get(PooledName(*given.place), ())
    )


def withdraw(study: Study, judge: str) -> int:
    """Deletes a judge's answers and name, and returns how many answers that were.

    The questions go to `OWNER`, so that the answers drawn after them still count.
    """
    with study.transaction():
        answers = [j for j in study.judgements.of("answer") if j.judge == judge]
        questions = [j for j in study.judgements.of("question") if j.judge == judge]
        study.judgements.remove([*answers, *questions])
        left = answers_by_judge(study)
        theirs = dict.fromkeys(PooledName(*j.place) for j in (*answers, *questions))
        hand_to(study, OWNER, (name for name in theirs if name not in left))
        settled = study.judgements.of("settlement")
        study.judgements.remove(j for j in settled if len(left.get(PooledName(*j.place), ())) < 2)
        study.has_leftovers = True
    return len(answers)


def start_over(study: Study) -> None:
    """Deletes every answer, and what the questions were drawn from."""
    kinds: tuple[JudgementKind, ...] = ("answer", "question", "settlement")
    with study.transaction():
        study.judgements.remove(j for kind in kinds for j in study.judgements.of(kind))
        study.settings.reset(
            Saved.spot_check_taggers,
            Saved.spot_check_batches,
            Saved.spot_check_apart,
            Saved.spot_check_word_taggers,
            Saved.spot_check_word_labels,
            Saved.spot_check_handed_out,
        )


def _answer(saved: Judgement) -> Answer:
    fix = saved.says["fix"]
    return Answer(saved.says["answer"], fix and Mention(*fix))


def _judgements(
    kind: JudgementKind, answers: Mapping[PooledName, Answer], judge: str
) -> list[Judgement]:
    return [
        Judgement(kind, *name, {"answer": ruling, "fix": fix and fix.key}, judge=judge)
        for name, (ruling, fix) in answers.items()
    ]


def _commonest(answers: list[Answer]) -> Answer:
    sure = [answer for answer in answers if answer.judgement != "unsure"] or answers
    ((ruling, _),) = Counter(answer.judgement for answer in sure).most_common(1)
    alike = [answer for answer in sure if answer.judgement == ruling]
    return next((answer for answer in alike if answer.fix), alike[0])
