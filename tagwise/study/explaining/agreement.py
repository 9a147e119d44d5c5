"""How well layers agree with each other, none of them taken as right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from tagwise.scoring.agreement import Rating, cohen_kappa, krippendorff_alpha, rate_words
from tagwise.scoring.counting import COUNTS
from tagwise.scoring.scores import Score
from tagwise.study.catalogue import coverage
from tagwise.study.choices import Choices
from tagwise.study.explaining.changes import Changes
from tagwise.study.ledger import where
from tagwise.study.memory import kept
from tagwise.study.store import Study
from tagwise.study.view import View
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
    """For two or more layers, and the chosen labels."""
    view = View(study, choices)

    def make() -> Agreement:
        covers = pd.concat([coverage(study, layer) for layer in layers], axis=1).sum(axis=1)
        ratings: Counter[tuple[Rating, ...]] = Counter()
        for document, seen in view.annotated(layers, covers.index[covers > 1]):
            ratings.update(rate_words(document.text, list(map(seen.get, layers)), choices.labels))
        rows = []
        for (i, first), (j, second) in combinations(enumerate(layers), 2):
            changes = Changes(study, choices, first, second)
            outcomes = changes.differences()[["outcome"]]
            score = Score(*(int(where(outcomes, outcome=[kind]).sum()) for kind in COUNTS))
            f1 = score.f1 if len(outcomes) else None
            rows.append((first, second, len(changes.shared), f1, cohen_kappa(ratings, i, j)))
        pairs = pd.DataFrame(rows, columns=["first", "second", "documents", "f1", "kappa"])
        words = sum(n for pattern, n in ratings.items() if len(layers) - pattern.count(None) > 1)
        return Agreement(pairs, krippendorff_alpha(ratings), words)

    watched = (*layers, *filter(None, [view.gold]))
    versions = tuple((layer, study.version(layer)) for layer in watched)
    state = view.key, choices.labels, versions, study.corpus_revision
    return kept((study.identity, "agreement"), state, make)
