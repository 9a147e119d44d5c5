"""The passages in which the user has marked every name, and the drafts of unfinished ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagwise.corpus.model import Mention, Span
from tagwise.store.judgements import Judgement
from tagwise.store.study import Study


class Draft(NamedTuple):
    """The marks in a passage that is being worked on. They have offsets into the document."""

    document: str
    slot: int
    suggested: bool
    mentions: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class MarkedPassage:
    """A passage that was finished or skipped."""

    judgement: Judgement
    document: str
    slot: int
    span: Span
    skipped: bool
    suggested: bool
    """Whether it started from the taggers' suggestions."""
    labels: Sequence[str]
    """Those that were on offer."""
    drawn_for: Sequence[str]
    """The grouping and the group that lacked passages, or nothing if it came from all texts."""
    drawn_among: str
    """The mark of the selection of documents that was on, if any."""

    @classmethod
    def of(cls, judgement: Judgement) -> "MarkedPassage":
        (document, start, end, _), says = judgement.place, judgement.says
        done = says["skipped"], says["suggested"], says.get("labels", ()), says.get("for", ())
        return cls(judgement, document, says["slot"], (start, end), *done, says.get("among", ""))


def marked_passages(study: Study) -> list[MarkedPassage]:
    """Returns every passage that was finished or skipped, in order."""
    return list(map(MarkedPassage.of, study.judgements.of("passage")))


def note_passage(study: Study, document: str, span: Span, says: dict[str, Any]) -> None:
    """Records a passage as finished or skipped, in place of its draft."""
    with study.transaction():
        _drop_draft(study, document, says["slot"])
        study.judgements.replace(Judgement("passage", document, *span, says=says))


def drafts(study: Study) -> list[Draft]:
    """Returns the drafts, the one that is open first."""
    return [
        Draft(
            str(saved.document),
            saved.says["slot"],
            saved.says["suggested"],
            tuple(Mention(*mention) for mention in saved.says["mentions"]),
        )
        for saved in reversed(study.judgements.of("draft"))
    ]


def open_draft(study: Study, draft: Draft) -> None:
    """Saves a draft as the one that is open. The others wait their turn."""
    mentions = [mention.key for mention in draft.mentions]
    says = {"slot": draft.slot, "suggested": draft.suggested, "mentions": mentions}
    with study.transaction():
        _drop_draft(study, draft.document, draft.slot)
        study.judgements.add(Judgement("draft", draft.document, says=says))


def _drop_draft(study: Study, document: str, slot: int) -> None:
    saved = study.judgements.of("draft")
    study.judgements.remove(x for x in saved if (x.document, x.says["slot"]) == (document, slot))
