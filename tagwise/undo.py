"""Takes back what a person has said, and what it did to the layers."""

from collections.abc import Callable

from tagwise.derived.corrected_layer import revert_correction
from tagwise.derived.gold_versions import revert_gold_correction
from tagwise.derived.passage_gold import reopen_passage
from tagwise.judgements.descriptions import revert_description
from tagwise.store.judgements import Judgement, JudgementKind
from tagwise.store.study import Study

_REVERTS: dict[JudgementKind, Callable[[Study, Judgement], None]] = {
    "correction": revert_correction,
    "gold correction": revert_gold_correction,
    "passage": reopen_passage,
    "description": revert_description,
    "naming": lambda study, naming: study.entities.revert(*naming.says["rows"]),
}


def undo(study: Study, judgement: Judgement | None) -> None:
    """Takes back one judgement. One that is gone already, as after a double click, is skipped."""
    with study.transaction():
        if judgement and (stored := study.judgements.get(judgement.id)):
            study.judgements.remove([stored])
            if revert := _REVERTS.get(stored.kind):
                revert(study.whole, stored)
