"""The ways of counting a prediction as right."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from scoring import paper
from scoring.matching import Pairs, pair_contained, pair_exact, pair_partial
from scoring.table import Ints, Items, MentionTable


class Pairing(Protocol):
    def __call__(self, gold: Ints, predicted: Ints, overlaps: Pairs | None = None) -> Pairs: ...


@dataclass(frozen=True, slots=True)
class Mode:
    """A match rule."""

    name: str
    title: str
    rule: str
    """Completes 'A name is right when it has the gold's label and ...'."""
    pairing: Pairing | None
    """How spans are paired. None compares names, wherever they stand."""
    paper_rule: paper.Rule | None = None
    on_tokens: bool = False

    def count(
        self, gold: MentionTable, predicted: MentionTable, overlaps: Pairs | None = None
    ) -> Ints:
        """Returns TP, FP and FN for each group. `overlaps` of the spans spares finding them."""
        golds, _, (paired, _) = self._pair(gold, predicted, overlaps)
        hits = np.bincount(golds.rows[:, 0][paired], minlength=gold.size)
        expected, given = (
            t.span_counts if self.pairing else t.name_counts for t in (gold, predicted)
        )
        return np.stack([hits, given - hits, expected - hits], axis=1)

    def matched(self, gold: MentionTable, predicted: MentionTable) -> tuple[list[bool], list[bool]]:
        """Returns for each gold and each predicted mention whether it is part of a hit."""
        golds, predictions, (g, p) = self._pair(gold, predicted)
        return np.isin(golds.of, g).tolist(), np.isin(predictions.of, p).tolist()

    def _pair(
        self, gold: MentionTable, predicted: MentionTable, overlaps: Pairs | None = None
    ) -> tuple[Items, Items, Pairs]:
        golds, predictions = (t.spans if self.pairing else t.names for t in (gold, predicted))
        pairing = self.pairing or pair_exact
        return golds, predictions, pairing(golds.rows, predictions.rows, overlaps)


MODES = {
    mode.name: mode
    for mode in (
        Mode("exact", "Exact", "starts and ends where the gold name does", pair_exact, paper.exact),
        Mode("contained", "Contained", "lies inside the gold name", pair_contained),
        Mode("partial", "Partial", "overlaps the gold name", pair_partial, paper.partial),
        Mode("bag", "Bag of names", "the gold has it anywhere in the document", None, paper.bag),
        Mode("iob", "Tokens (IOB)", "covers the same tokens", pair_exact, on_tokens=True),
    )
}
