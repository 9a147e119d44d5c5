"""Examples of what a candidate gets wrong, from whichever evidence there is."""

from collections import Counter
from typing import NamedTuple

from scoring.error_classes import CLASSES
from scoring.spot_check.pool import PooledName
from tagwise.decide.evidence import Source, standard_comparison
from tagwise.decide.spot_check import SpotCheck
from tagwise.explain.mistakes import typical_mistakes
from tagwise.query.choices import Choices
from tagwise.query.context import Context, in_context
from tagwise.store.study import Study

_MOST = 6
_JUDGED = {"wrong": "Not a name", "extent": "Wrong start or end", "label": "Wrong label"}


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
        mistakes = typical_mistakes(standard_comparison(study, choices), system, _MOST)
        return [
            Example(CLASSES[m.error], m.label, m.count, m.document, m.example) for m in mistakes
        ]
    check = SpotCheck(study, choices)
    if check.design is None:
        return []
    pool = check.design.pool
    weights = pool.shares["exact"].weights[:, : len(pool.systems)]
    by_system = weights[:, pool.systems.index(system)] > 0
    kinds: dict[PooledName, str] = {}
    if source == "agreement":
        for row in (by_system & (weights.sum(axis=1) == 1)).nonzero()[0].tolist():
            kinds[pool.candidates[row]] = "Found by no other tagger"
    else:
        shares = pool.shares[check.mode.name]
        covered = set(shares.same_as[by_system].tolist())
        for candidate, (judgement, _) in check.answers.items():
            row = pool.rows.get(candidate)
            forgiven = judgement == "extent" and check.mode.name == "partial"
            if row is not None and by_system[row] and judgement in _JUDGED and not forgiven:
                kinds[candidate] = _JUDGED[judgement]
            elif row is not None and judgement == "right" and shares.same_as[row] not in covered:
                kinds[candidate] = "Missed"
    texts = {d.id: d.text for d in study.documents({c.document for c in kinds})}
    keys = {c: (kind, c.label, texts[c.document][c.start : c.end]) for c, kind in kinds.items()}
    first = {key: candidate for candidate, key in reversed(keys.items())}
    shown = []
    for key, times in Counter(keys.values()).most_common(_MOST):
        document, start, end, label = first[key]
        context = in_context(texts[document], start, end, key[2])
        shown.append(Example(key[0], label, times, document, context))
    return shown
