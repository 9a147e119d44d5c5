"""Whose fault an error is."""

from collections.abc import Iterable

from tagwise.store.judgements import Judgement
from tagwise.store.study import Study

CAUSES = {
    "tagger": "The tagger",
    "gold": "The gold",
    "knowledge graph": "The knowledge graph",
    "scorer": "The way of counting",
}

NameKey = tuple[int, int, str]


def causes(study: Study) -> dict[tuple[str, int, int, str], str]:
    """Returns the marked causes, by document, start, end and label."""
    marked = study.judgements.of("cause")
    return {x.place: x.says["cause"] for x in marked if x.says["cause"] in CAUSES}


def cause_of(study: Study, document: str, names: Iterable[NameKey]) -> str | None:
    """Returns the cause that was marked for the first of these names that has one."""
    marked = (x.says["cause"] for x in _marked(study, document, names))
    return next((cause for cause in marked if cause in CAUSES), None)


def save_cause(study: Study, document: str, names: Iterable[NameKey], cause: str | None) -> None:
    """Saves one cause for all of these names. None takes it back."""
    if cause:
        marked = (Judgement("cause", document, *name, {"cause": cause}) for name in names)
        study.judgements.replace(*marked)
    else:
        study.judgements.remove(_marked(study, document, names))


def _marked(study: Study, document: str, names: Iterable[NameKey]) -> list[Judgement]:
    return [x for name in names for x in study.judgements.about("cause", document, *name)]
