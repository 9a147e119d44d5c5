"""Puts documents in groups by the period of their date, their language, or a field of metadata."""

import pandas as pd

from tagwise.corpus.dates import years_title
from tagwise.corpus.languages import language_name
from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, field_texts, metadata
from tagwise.query.dates import date_field, date_fields, document_dates, is_guessed, years
from tagwise.query.versions import revisions
from tagwise.store.study import Study
from tagwise.wording import listed

UNKNOWN = "(not stated)"
PERIODS = {"decade": 10, "year": 1, "century": 100}
_MOST_PERIODS = 100
LANGUAGE = "language:text"
"""The grouping by the language of the text, which is no field of the metadata."""


def groupings(study: Study) -> dict[str, str]:
    """Returns the ways to group, the date first: titles by 'decade:NAME' or 'field:NAME'."""
    study, main = study.whole, date_field(study)

    def find() -> dict[str, str]:
        dated = dict.fromkeys(filter(None, [main, *date_fields(study)]))
        titles = {f"{p}:{field}": f"{field} (by {p})" for field in dated for p in PERIODS}
        if catalogue(study)["language"].replace("", None).nunique() > 1:
            titles[LANGUAGE] = "Language of the text"
        stated = (field for field, values in metadata(study).items() if values.notna().any())
        return titles | {f"field:{field}": str(field) for field in stated}

    return get_or_compute(("groupings", main), revisions(study), find)


def find_grouping(study: Study, typed: str) -> str:
    """Returns the key that 'author', 'language', 'decade' or 'decade:date' means, in any case."""
    offered = {key.casefold(): key for key in groupings(study)}
    wanted, main = typed.strip().casefold(), date_field(study)
    dates = [key for folded, key in offered.items() if folded.startswith(f"{wanted}:")]
    if wanted in PERIODS and main and not is_guessed(study):
        return f"{wanted}:{main}"
    key = offered.get(f"field:{wanted}") or offered.get(wanted)
    if wanted == "language" and (not key or group_of(study.whole, key).isna().any()):
        return LANGUAGE
    if key:
        return key
    if wanted in PERIODS and dates:
        raise TagwiseError(f"The documents have several dates. Use {listed(dates, 'or')}.")
    names = ("language" if key == LANGUAGE else key for key in offered.values())
    known = listed(dict.fromkeys(name.removeprefix("field:") for name in names), "or")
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
        if period in PERIODS:
            return periods_of(document_dates(study, field)["first_year"], PERIODS[period])
        values = _languages(study) if grouping == LANGUAGE else field_texts(study, field)
        numbers = pd.to_numeric(values.dropna(), errors="coerce")
        order = numbers if numbers.notna().all() else values.dropna().str.casefold()
        return values.astype(pd.CategoricalDtype(list(values[order.sort_values().index].unique())))

    def size(groups: pd.Series) -> int:
        return groups.memory_usage(index=False)

    return get_or_compute(("groups", grouping, date_field(study)), revisions(study), read, size)


def periods_of(years: pd.Series, step: int) -> pd.Series:
    """Returns the period of `step` years in which each year lies, as categories without a gap."""
    starts = years // step * step
    known = range(int(starts.min()), int(starts.max()) + 1, step) if starts.count() else ()
    titles = {s: years_title(s or 1, s + step - 1) for s in known if s or step > 1}
    return starts.map(titles).astype(pd.CategoricalDtype(list(titles.values())))


def periods_for(study: Study) -> pd.Series:
    """Returns each dated text's year or, over a long time, its decade or century."""
    dated = years(study).dropna()
    span = dated.max() - dated.min() if len(dated) else 0
    return periods_of(dated, next((step for step in (1, 10) if span < _MOST_PERIODS * step), 100))


def over_time(study: Study, sizes: "pd.Series[int]") -> "pd.Series[int]":
    """Returns the sum of the sizes, which are by id, in each of `periods_for`."""
    periods = periods_for(study)
    return sizes.reindex(periods.index, fill_value=0).groupby(periods, observed=False).sum()


def period_start(title: str) -> str:
    """Returns '1850' for '1850–1859', and '50 BC' for '50–41 BC'."""
    first, dash, last = title.partition("–")
    return f"{first} BC" if dash and last.endswith("BC") else first


def _languages(study: Study) -> pd.Series:
    codes = catalogue(study)["language"]
    return codes.map({code: language_name(code) for code in codes.unique() if code}).astype("str")
