"""Leaves out predictions in the part of a document that nobody annotated."""

from collections.abc import Sequence

import numpy as np

from scoring.counting import within
from scoring.lenses.base import Lens, Scene
from scoring.table import Flags, MentionTable
from tagwise.corpus.model import Annotation, Mention, Span


def annotated_parts(gold: Annotation) -> tuple[Span, ...] | None:
    """Returns the gold's stated regions, else the text up to where its last mention ends.

    None is the whole text: a gold without positions does not show where it stops.
    """
    if gold.regions is not None:
        return gold.regions
    end = max((mention.end for mention in gold.mentions), default=0)
    return None if end < 0 else ((0, end),)


def annotated_only(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
    """Keeps what starts in the gold's `annotated_parts`."""
    parts = None if scene.gold is None else annotated_parts(scene.gold)
    return mentions if parts is None else within(mentions, parts)


def annotated_regions(gold: MentionTable) -> list[Sequence[Span] | None]:
    """Returns the `annotated_parts` of each document of a table."""
    regions = [packed.regions for packed in gold.packed]
    ends = np.where(np.bincount(gold.document, minlength=len(regions)), -1, 0)
    np.maximum.at(ends, gold.document, gold.end)
    pairs = zip(regions, ends.tolist(), strict=True)
    return [[(0, end)] if stated is None and end >= 0 else stated for stated, end in pairs]


def annotated(predicted: MentionTable, gold: MentionTable) -> Flags:
    """Returns which mentions of a table `annotated_only` keeps."""
    return predicted.starts_in(annotated_regions(gold))


ANNOTATED_ONLY = Lens(
    "annotated-only",
    "Score only what the gold covers",
    "Leave out names found after the gold stops, as in a bibliography. This flatters a little.",
    annotated_only,
    order=90,
    needs_gold=True,
    keeps=annotated,
)
