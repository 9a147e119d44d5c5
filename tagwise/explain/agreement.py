"""How well layers agree with each other, none of them taken as right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from scoring.agreement import (
    Touching,
    cohen_kappa,
    krippendorff_alpha,
    label_words,
    rate_words,
)
from scoring.counting import COUNTS
from scoring.scores import Score
from tagwise.explain.changes import Changes
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import coverage
from tagwise.query.choices import Choices
from tagwise.query.derived_tables import only
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted

_BANDS = ((0.8, "reliable"), (0.667, "good enough for tentative conclusions only"))
"""Krippendorff's own thresholds."""


@dataclass(frozen=True, slots=True)
class Agreement:
    """`pairs` has the columns first, second, documents, f1 and kappa."""

    pairs: pd.DataFrame
    alpha: float | None
    words: int
    """How many at least two of the layers cover."""

    def sentence(self) -> str:
        if not self.words:
            return "No passage is covered by two of these, so there is nothing to agree on."
        if self.alpha is None:
            return "They give every word the same label, so agreement cannot be told from chance."
        verdict = next(
            (words for least, words in _BANDS if self.alpha >= least), "too low to rely on"
        )
        return (
            f"On {counted(self.words, 'word')}, their agreement beyond chance (Krippendorff's "
            f"alpha) is {self.alpha:.3f}, which for people's annotations counts as {verdict}."
        )


def agreement(study: Study, choices: Choices, layers: Sequence[str]) -> Agreement:
    """Measures how well layers agree. For two or more layers, and the chosen labels."""
    view = View(study, choices)

    pairs = list(combinations(range(len(layers)), 2))
    changes = [Changes(study, choices, layers[i], layers[j]) for i, j in pairs]

    def count() -> tuple[Counter[tuple[Touching, ...]], list[pd.DataFrame]]:
        """For all labels, so that choosing others takes no time."""
        covers = pd.concat([coverage(study, layer) for layer in layers], axis=1).sum(axis=1)
        labelled: Counter[tuple[Touching, ...]] = Counter()
        for document, seen in view.annotated(layers, covers.index[covers > 1]):
            labelled.update(label_words(document.text, list(map(seen.get, layers))))
        tables = (change.differences() for change in changes)
        return labelled, [
            rows.group_by("label", "outcome").len("count").collect().to_pandas() for rows in tables
        ]

    key, state = "agreement", view.revisions(layers)
    labelled, outcomes = get_or_compute(key, state, count, lambda tables: 500 * len(tables[0]))
    ratings, rows = rate_words(labelled, choices.labels), []
    for (i, j), change, counts in zip(pairs, changes, outcomes, strict=True):
        sums = only(counts, label=choices.labels).groupby("outcome")["count"].sum()
        f1 = Score(*(int(sums.get(kind, 0)) for kind in COUNTS)).f1 if len(sums) else None
        rows.append((layers[i], layers[j], len(change.shared), f1, cohen_kappa(ratings, i, j)))
    table = pd.DataFrame(rows, columns=["first", "second", "documents", "f1", "kappa"])
    words = sum(n for pattern, n in ratings.items() if len(layers) - pattern.count(None) > 1)
    return Agreement(table, krippendorff_alpha(ratings), words)
