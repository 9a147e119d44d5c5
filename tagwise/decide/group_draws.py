"""Drawing passages for the groups of documents that have too few for a corrected count."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from scoring.prevalence import FEWEST_PASSAGES
from scoring.table import Ints
from tagwise.judgements.passages import MarkedPassage
from tagwise.query.document_groups import group_of, groupings
from tagwise.store.study import Study

Entries = Iterable[MarkedPassage]
"""The passages that were finished or skipped."""


def drawing_for(study: Study) -> str | None:
    """Returns the grouping for which passages are being drawn, if any."""
    grouping = study.settings.draw_passages_for
    return grouping if grouping and grouping in groupings(study) else None


def drawn_for(study: Study, done: Entries, document: str) -> list[str]:
    """Returns the grouping and group that a passage of this document is drawn for, or nothing."""
    if grouping := drawing_for(study):
        group = group_of(study, grouping)[document]
        if group in _lacking(study, grouping, done):
            return [grouping, group]
    return []


def in_turn(study: Study, done: Entries, ids: list[str], documents: Ints) -> Iterator[int]:
    """Yields indexes into `documents`, in the order in which to offer their passages.

    Those of groups that lack passages come first, and then all of them.
    """
    if grouping := drawing_for(study):
        groups = group_of(study, grouping).reindex(ids)
        codes = groups.cat.codes.to_numpy()[documents]
        for group in _lacking(study, grouping, done):
            yield from np.flatnonzero(codes == groups.cat.categories.get_loc(group)).tolist()
    yield from range(len(documents))


def _lacking(study: Study, grouping: str, done: Entries) -> list[str]:
    groups: pd.Series = group_of(study, grouping)
    have = Counter(
        groups.get(entry.document)
        for entry in done
        if not entry.skipped and (entry.drawn_for or [grouping])[0] == grouping
    )
    ranked = sorted(groups.cat.categories, key=have.__getitem__)
    return [group for group in ranked if have[group] < FEWEST_PASSAGES]
