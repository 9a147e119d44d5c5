"""The counting behind Tables 3 to 5 of Daza & Fokkens, kept to compare with the paper.

Each rule takes one document's mentions of one label, and gives TP, FP and FN.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from scoring.table import Ints
from tagwise.corpus.model import Mention, Span

Counts = tuple[int, int, int]
Rule = Callable[[str, Sequence[Mention], Sequence[Mention]], Counts]


def count_as_paper(
    rule: Rule,
    texts: Sequence[str],
    labels: Sequence[str],
    gold: Sequence[Sequence[Mention]],
    predicted: Sequence[Sequence[Mention]],
) -> Ints:
    """Returns TP, FP and FN for each text and label.

    A label without gold in that text is skipped, as is a prediction that starts past the text.
    """
    counts = np.zeros((len(texts), len(labels), 3), dtype=np.int64)
    for row, text, golds, predictions in zip(counts, texts, gold, predicted, strict=True):
        for label in {mention.label for mention in golds}:
            expected = [m for m in golds if m.label == label]
            given = [m for m in predictions if m.label == label and m.start < len(text)]
            row[labels.index(label)] = rule(text, expected, given)
    return counts.reshape(-1, 3)


def exact(text: str, gold: Sequence[Mention], predicted: Sequence[Mention]) -> Counts:
    """Counts exact matches as the paper does.

    A gold mention is a miss only if a prediction shares an edge with it.
    """
    golds, predictions = _spans(gold), _spans(predicted)
    shared = _shared_edges(golds, predictions)
    misses = sum(shared[span] > 0 for span in golds - predictions)
    return len(golds & predictions), len(predictions - golds), misses


def partial(text: str, gold: Sequence[Mention], predicted: Sequence[Mention]) -> Counts:
    """Counts partial matches as the paper does.

    Each edge-sharing pair is a hit, and each inexact prediction a false alarm as well. A mention
    that the gold lists twice is hit twice.
    """
    golds, predictions = _spans(gold), _spans(predicted)
    shared = _shared_edges(golds, predictions)
    first = min((start for start, _ in predictions), default=float("inf"))
    misses = sum(not shared[span] and first <= span[1] for span in golds)
    return sum(shared[m.start, m.end] for m in gold), len(predictions - golds), misses


def bag(text: str, gold: Sequence[Mention], predicted: Sequence[Mention]) -> Counts:
    """Counts the bag of names as the paper does. Claimed texts are compared as they are."""
    golds, predictions = ({mention.name(text) for mention in side} for side in (gold, predicted))
    return len(golds & predictions), len(predictions - golds), len(golds - predictions)


def _spans(mentions: Sequence[Mention]) -> set[Span]:
    return {(mention.start, mention.end) for mention in mentions}


def _shared_edges(golds: set[Span], predictions: set[Span]) -> dict[Span, int]:
    """Returns for each gold span how many predictions share its start or its end."""
    starts = Counter(start for start, _ in predictions)
    ends = Counter(end for _, end in predictions)
    return {span: starts[span[0]] + ends[span[1]] - (span in predictions) for span in golds}
