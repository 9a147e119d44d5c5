"""The answers of a spot check: whether some words are a name with a label."""

from collections.abc import Mapping
from typing import NamedTuple

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Judgement as Ruling
from tagwise.corpus.model import Mention
from tagwise.store.judgements import Judgement
from tagwise.store.settings import Saved
from tagwise.store.study import Study


class Answer(NamedTuple):
    judgement: Ruling
    fix: Mention | None = None
    """The name as it should have been, if the user said."""


def saved_answers(study: Study) -> dict[PooledName, Answer]:
    """Returns the answers, in the order in which they were given."""
    answers = {}
    for saved in study.judgements.of("answer"):
        fix = saved.says["fix"]
        answers[PooledName(*saved.place)] = Answer(saved.says["answer"], fix and Mention(*fix))
    return answers


def save_answers(study: Study, answers: Mapping[PooledName, Answer]) -> None:
    """Saves answers, in place of earlier ones to the same questions."""
    study.judgements.replace(
        *(
            Judgement("answer", *name, {"answer": ruling, "fix": fix and fix.key})
            for name, (ruling, fix) in answers.items()
        )
    )


def start_over(study: Study) -> None:
    """Deletes every answer, and what the questions were drawn from."""
    with study.transaction():
        study.judgements.remove(study.judgements.of("answer"))
        study.settings.reset(
            Saved.spot_check_taggers,
            Saved.spot_check_batches,
            Saved.spot_check_apart,
            Saved.spot_check_handed_out,
        )
