"""Warns where a tagger's errors differ between groups, or with OCR quality, by more than chance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import regex

from scoring.group_differences import chance_of_difference
from scoring.lenses.annotated_only import ANNOTATED_ONLY
from scoring.scores import Floats
from tagwise.compare.comparison import Comparison
from tagwise.counts.table import Counts
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import metadata
from tagwise.query.document_groups import UNKNOWN
from tagwise.store.study import Study

_MOST_DOCUMENTS = 2_000
_LEVEL = 0.025
"""For each of recall and precision, so 5% for the two."""
_FEW_NAMES = 10
_MEASURES = (("finds", "of the names", 2), ("is right about", "of the names that it gives", 1))
_GARBLED = regex.compile(r"\p{Ll}\p{Lu}|\p{L}[\d^|~*\\<>{}■•«»;:!?,]+\p{Ll}|[\^|~■\\]")


def uneven_errors(counts: Counts, label: str, shown: str) -> list[str]:
    """Returns a sentence for each way in which the raw counts of a label would mislead."""
    if counts.gold is None or label not in counts.gold_labels:
        return []
    lenses = counts.choices.lenses
    if counts.gold_stops_early:
        lenses = (*lenses, ANNOTATED_ONLY.name)
    # A count does not care about edges.
    choices = replace(
        counts.choices,
        systems=(counts.layer,),
        labels=(label,),
        lenses=lenses,
        mode="partial",
        counting="standard",
    )
    comparison = Comparison(counts.study, choices)

    def look() -> list[str]:
        step = -(-len(comparison.documents) // _MOST_DOCUMENTS) or 1
        ids, rows = comparison.documents[::step], comparison.by_document()[::step, 0].astype(float)
        groups = counts.groups.reindex(ids).astype(object)
        by_group = _uneven(rows, groups.where(groups != UNKNOWN).map("“{}”".format, "ignore"))
        by_quality = _uneven(rows, _by_quality(counts.study, ids))
        return [
            *(
                f"{shown} {words}. Its raw counts differ for that reason alone."
                for words in by_group
            ),
            *(
                f"{shown} {words}. Its raw counts partly follow that difference."
                for words in by_quality
            ),
        ]

    return get_or_compute(("uneven errors", label, counts.grouping, shown), comparison.state, look)


def _uneven(rows: Floats, groups: pd.Series) -> Iterator[str]:
    codes, names = pd.factorize(groups)
    rows, codes = rows[codes >= 0], codes[codes >= 0]
    for verb, of, error in _MEASURES:
        right, total = rows[:, 0], rows[:, 0] + rows[:, error]
        sums = pd.DataFrame({"right": right, "total": total}).groupby(names.take(codes)).sum()
        shares = (sums["right"] / sums["total"])[sums["total"] >= _FEW_NAMES].sort_values()
        if len(shares) > 1 and chance_of_difference(right, total, codes) < _LEVEL:
            yield (
                f"{verb} {shares.iloc[0]:.0%} {of} in {shares.index[0]}, but {shares.iloc[-1]:.0%} "
                f"in {shares.index[-1]}, which is more than chance explains"
            )


def _by_quality(study: Study, ids: pd.Index) -> pd.Series:
    """Halves the documents by a number in the metadata about OCR, else by their garbled words."""
    fields = metadata(study).reindex(ids)
    for field in (name for name in fields if "ocr" in str(name).lower()):
        numbers = pd.to_numeric(fields[field], errors="coerce")
        if numbers.nunique() > 1:
            return _halves(numbers, f"texts with a low {field}", f"texts with a high {field}")
    words = (document.text.split() or [""] for document in study.documents(ids))
    garbled = [
        np.mean([bool(_GARBLED.search(word)) for word in of_text[:2_000]]) for of_text in words
    ]
    return _halves(
        pd.Series(garbled, ids), "the cleaner texts", "the texts with more garbled words"
    )


def _halves(numbers: pd.Series, low: str, high: str) -> pd.Series:
    above = (
        numbers > numbers.median() if numbers.max() > numbers.median() else numbers >= numbers.max()
    )
    return pd.Series(np.where(above, high, low), numbers.index).where(numbers.notna())
