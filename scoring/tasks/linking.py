"""Judges links: is the name in the right place, and does it point to the right entity?"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.counting import COUNTS, within
from scoring.modes import Pairing
from scoring.table import Ints
from scoring.tasks import MISSED, RIGHT, SURPLUS, WRONG_ENTITY
from tagwise.corpus.columns import FARTHEST
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Annotation, Mention

MEASURES = ("linking", "recognition", "disambiguation")


class Link(NamedTuple):
    """A name in the document with this number. Equal links count once, whatever their label."""

    document: int
    start: int
    end: int
    entity: str


class LinkOutcome(NamedTuple):
    outcome: str
    gold: Link | None
    found: Link | None


def scored_links(
    layer: Sequence[Annotation],
    gold: Sequence[Annotation],
    *,
    count_nil: bool = True,
    labels: Sequence[str] = (),
) -> dict[Link, Mention]:
    """Returns the links to score. A name without a link is NIL; one without a label is kept."""
    links = {}
    for document, (annotation, truth) in enumerate(zip(layer, gold, strict=True)):
        for mention in within(annotation.mentions, truth.regions):
            entity = canonical(mention.link)
            wanted = not labels or not mention.label or mention.label in labels
            if wanted and (count_nil or entity != NIL):
                links[Link(document, mention.start, mention.end, entity)] = mention
    return links


def judge(gold: Sequence[Link], predicted: Sequence[Link], pairing: Pairing) -> list[LinkOutcome]:
    """Pairs as many links as possible on the same entity, then the rest by place alone."""
    verdicts: list[LinkOutcome] = []
    for outcome, group in ((RIGHT, _by_entity), (WRONG_ENTITY, _by_document)):
        pairs = _pair(gold, predicted, pairing, group)
        verdicts += (LinkOutcome(outcome, *pair) for pair in pairs)
        paired_gold, paired_predicted = {g for g, _ in pairs}, {f for _, f in pairs}
        gold = [link for link in gold if link not in paired_gold]
        predicted = [link for link in predicted if link not in paired_predicted]
    verdicts += (LinkOutcome(MISSED, link, None) for link in gold)
    return verdicts + [LinkOutcome(SURPLUS, None, link) for link in predicted]


def count(
    ids: Sequence[str], gold: Sequence[Link], predicted: Sequence[Link], pairing: Pairing
) -> pd.DataFrame:
    """Returns the columns document, label (one of `MEASURES`), tp, fp and fn.

    Recognition looks at places alone. Disambiguation looks only at the names that were found, so a
    wrong entity is one false alarm and one miss, and its three ratios are one accuracy.
    """

    def tally(links: Sequence[Link | None]) -> Ints:
        documents = np.array([link.document for link in links if link], dtype=np.int64)
        return np.bincount(documents, minlength=len(ids))

    verdicts = judge(gold, predicted, pairing)
    right, wrong = (
        tally([v.gold for v in verdicts if v.outcome == outcome])
        for outcome in (RIGHT, WRONG_ENTITY)
    )
    gold_places, predicted_places = (
        list({Link(link.document, link.start, link.end, "") for link in side})
        for side in (gold, predicted)
    )
    seen = tally([g for g, _ in _pair(gold_places, predicted_places, pairing, _by_document)])
    counts = (
        (right, tally(predicted) - right, tally(gold) - right),
        (seen, tally(predicted_places) - seen, tally(gold_places) - seen),
        (right, wrong, wrong),
    )
    rows = pd.concat(
        pd.DataFrame({"document": ids, "label": measure, **dict(zip(COUNTS, columns, strict=True))})
        for measure, columns in zip(MEASURES, counts, strict=True)
    )
    return rows[rows[COUNTS].any(axis=1)]


def _by_entity(link: Link) -> Hashable:
    return link.document, link.entity


def _by_document(link: Link) -> Hashable:
    return link.document


def _pair(
    gold: Sequence[Link],
    predicted: Sequence[Link],
    pairing: Pairing,
    group: Callable[[Link], Hashable],
) -> list[tuple[Link, Link]]:
    codes: dict[Hashable, int] = {}
    sides = []
    for links in (gold, predicted):
        rows = {
            (codes.setdefault(group(link), len(codes)), link.start, link.end): link
            for link in sorted(links)
        }
        keys = sorted(rows)
        spans = np.array(keys, dtype=np.float64).reshape(-1, 3).clip(-FARTHEST, FARTHEST)
        sides.append((spans.astype(np.int64), [rows[key] for key in keys]))
    (gold_spans, golds), (predicted_spans, predictions) = sides
    g, f = pairing(gold_spans, predicted_spans)
    return [(golds[i], predictions[j]) for i, j in zip(g.tolist(), f.tolist(), strict=True)]
