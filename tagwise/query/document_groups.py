"""Puts documents in groups by a field of their metadata, or by the period of its date."""

from collections.abc import Mapping

import pandas as pd

from tagwise.corpus.dates import year
from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import metadata
from tagwise.query.versions import revisions
from tagwise.store.study import Study
from tagwise.wording import listed

UNKNOWN = "(not stated)"
PERIODS = {"decade": 10, "year": 1, "century": 100}


def groupings(study: Study) -> dict[str, str]:
    """Returns the ways to group, dates first: titles by 'decade:NAME' or 'field:NAME'."""

    def find() -> dict[str, str]:
        dates: dict[str, str] = {}
        plain = {}
        for field, values in metadata(study).items():
            sample = _texts(values.dropna().iloc[:: max(1, len(values) // 1_000)]).dropna()
            years = _years(sample)
            # Small numbers alone are more often pages or ages than years.
            if years.notna().mean() >= 0.8 and (
                years.max() >= 1000 or "year" in str(field).lower()
            ):
                dates |= {f"{period}:{field}": f"{field} (by {period})" for period in PERIODS}
            if len(sample):
                plain[f"field:{field}"] = str(field)
        return dates | plain

    return get_or_compute("groupings", revisions(study), find)


def find_grouping(study: Study, typed: str) -> str:
    """Returns the key that 'author', 'decade' or 'decade:date' means, in any letter case."""
    offered = {key.casefold(): key for key in groupings(study)}
    wanted = typed.strip().casefold()
    for key in (f"field:{wanted}", wanted):
        if key in offered:
            return offered[key]
    dates = [key for folded, key in offered.items() if folded.startswith(f"{wanted}:")]
    if wanted in PERIODS and len(dates) == 1:
        return dates[0]
    known = listed((key.removeprefix("field:") for key in offered.values()), "or")
    if wanted in PERIODS and dates:
        raise TagwiseError(f"The documents have several dates. Use {listed(dates, 'or')}.")
    raise TagwiseError(
        f"The documents cannot be grouped by {typed}. "
        + (f"Use {known}." if known else "They have no metadata: add a spreadsheet with some.")
    )


def group_of(study: Study, grouping: str) -> pd.Series:
    """Returns each text's group by id, or nothing where it has none, as categories in order.

    Periods without a document are among the categories, so that time runs evenly.
    """

    def read() -> pd.Series:
        period, _, field = grouping.partition(":")
        values = _texts(metadata(study)[field])
        if period not in PERIODS:
            numbers = pd.to_numeric(values.dropna(), errors="coerce")
            order = numbers if numbers.notna().all() else values.dropna().str.casefold()
            return values.astype(pd.CategoricalDtype(values[order.sort_values().index].unique()))
        step = PERIODS[period]
        starts = _years(values) // step * step
        known = range(int(starts.min()), int(starts.max()) + 1, step) if starts.count() else ()
        titles = {s: f"{s}–{s + step - 1}" if step > 1 else str(s) for s in known}
        return starts.map(titles).astype(pd.CategoricalDtype(list(titles.values())))

    def size(groups: pd.Series) -> int:
        return groups.memory_usage(index=False)

    return get_or_compute(("groups", grouping), revisions(study), read, size)


def _texts(values: pd.Series) -> pd.Series:
    stated = values.dropna()
    texts = pd.Series(list(map(_text, stated.tolist())), index=stated.index, dtype="str")
    return texts[texts != ""].reindex(values.index)


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, Mapping):
        return _text(value.get("name") or list(value.values()))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _years(texts: pd.Series) -> pd.Series:
    return texts.map({text: year(text) for text in texts.dropna().unique()}).astype(float)
