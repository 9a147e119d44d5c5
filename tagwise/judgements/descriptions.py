"""Changes to documents' metadata and language, kept so that the last few can be undone.

One change may touch many documents. Each has a judgement with what it had before.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tagwise.store.judgements import Judgement
from tagwise.store.study import DocumentInfo, Study

KEPT = 20
"""So many changes can be undone."""


@contextmanager
def undoable(study: Study, what: str, ids: Sequence[str] | None = None) -> Iterator[None]:
    """Frames a change to these documents (by default any) as one transaction and one step to undo.

    `what` completes 'Undo'. New documents are no part of the step.
    """
    with study.transaction():
        before = _described(study, ids)
        yield
        change = {"change": secrets.token_hex(8), "what": what}
        made = [
            Judgement("description", id_, says=change | _former(before[id_], now))
            for id_, now in _described(study, ids).items()
            if id_ in before and before[id_] != now
        ]
        if made:
            _forget_oldest(study)
            study.judgements.add(*made)


def last_description(study: Study) -> Judgement | None:
    """Returns a judgement of the newest change, for `undo`. It `says` `what` that was."""
    return study.judgements.last("description")


def revert_description(study: Study, undone: Judgement) -> None:
    """Gives back to every document of a change what it had before."""
    change = undone.says["change"]
    others = [j for j in study.judgements.of("description") if j.says["change"] == change]
    study.judgements.remove(others)
    former = {str(judgement.document): judgement.says for judgement in (undone, *others)}
    fields = {}
    for id_, now in _described(study, list(former)).items():
        kept = {
            name: value for name, value in now.metadata.items() if name not in former[id_]["new"]
        }
        fields[id_] = kept | former[id_]["fields"]
    study.set_metadata(fields)
    study.set_languages(
        {id_: says["language"] for id_, says in former.items() if "language" in says}
    )


def _described(study: Study, ids: Sequence[str] | None) -> dict[str, DocumentInfo]:
    entries = study.each_entry(None) if ids is None else study.entries_of(ids)
    return {entry.id: entry for entry in entries}


def _former(before: DocumentInfo, now: DocumentInfo) -> dict[str, object]:
    old, new = before.metadata, now.metadata
    former: dict[str, object] = {
        "fields": {name: value for name, value in old.items() if (name, value) not in new.items()},
        "new": [name for name in new if name not in old],
    }
    return former | ({"language": before.language} if before.language != now.language else {})


def _forget_oldest(study: Study) -> None:
    saved = study.judgements.of("description")
    kept = list(dict.fromkeys(judgement.says["change"] for judgement in saved))[1 - KEPT :]
    study.judgements.remove(j for j in saved if j.says["change"] not in kept)
