"""Each document's date, read from the field of its metadata that holds it."""

import re
from collections.abc import Mapping

import pandas as pd

from tagwise.corpus.dates import DateRange, read_date, years_title
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, field_texts, metadata
from tagwise.query.versions import revisions
from tagwise.store.study import Study
from tagwise.wording import counted, shortened

USUAL_FIELD = "date"
_NAMES = f"""{USUAL_FIELD} dated datum datering datierung data fecha дата dato
    year jaar jahr année annee anno año ano år год""".split()
"""A field with one of these names is the document's date, the earlier the surer."""
_OF_THE_FILE = re.compile(r"modif|updat|access|scan|digiti|upload|retriev|encod|export", re.I)
_NEVER_THE_DATE = ("id", "idno", "url", "shelfmark", "licence")
_MOSTLY = 0.8


def date_fields(study: Study) -> list[str]:
    """Returns the fields that hold dates, the likeliest to be the document's own first."""
    study = study.whole

    def find() -> list[str]:
        fields = [str(name) for name, values in metadata(study).items() if _holds_dates(values)]
        return sorted(fields, key=lambda field: (_rank(field), bool(_OF_THE_FILE.search(field))))

    return get_or_compute("date fields", revisions(study), find)


def date_field(study: Study) -> str | None:
    """Returns the field that is the date: the user's choice, or else the likeliest."""
    chosen = study.settings.date_field
    if chosen == "" or chosen in metadata(study.whole):
        return chosen or None
    return next((field for field in date_fields(study) if not _OF_THE_FILE.search(field)), None)


def is_guessed(study: Study) -> bool:
    """Says whether the date is one of several fields, by neither the user's choice nor its name."""
    field = date_field(study)
    unsure = field and field != study.settings.date_field and _rank(field) == len(_NAMES)
    return bool(unsure) and len(date_fields(study)) > 1


def document_dates(study: Study, field: str | None = None) -> pd.DataFrame:
    """Returns a row for each text, as in `catalogue`: `written`, and the fields of `DateRange`.

    The numbers are missing for an undated one. Another `field` than the date can be read too.
    """
    if study.whole is not study:
        return document_dates(study.whole, field).loc[catalogue(study).index]
    fields = _fields_read(study, field)

    def read() -> pd.DataFrame:
        written = pd.Series(index=catalogue(study).index, dtype="str")
        for name in fields:
            written = written.fillna(field_texts(study, name))
        dates = {text: read_date(text) for text in written.dropna().unique()}
        return _table(dates).reindex(written).set_axis(written.index).assign(written=written)

    return get_or_compute(("dates", *fields), revisions(study), read, lambda rows: 60 * len(rows))


def years(study: Study) -> "pd.Series[int]":
    """Returns the year under which each text is counted and selected: the first of its range."""
    return document_dates(study)["first_year"]


def in_order_of_date(study: Study) -> pd.Index:
    """Returns the ids of the texts, the oldest first and the undated last."""
    by = ["first_year", "month", "day"]
    return document_dates(study).sort_values(by, kind="stable").index


def dates_sentence(study: Study) -> str:
    """Says how many of the texts are dated, and what of their dates could not be read."""
    dates = document_dates(study)
    dated = dates.dropna(subset="first_year")
    if dated.empty:
        return "No document has a date yet."
    span = years_title(dated["first_year"].min(), dated["first_year"].max())
    undated = len(dates) - len(dated)
    if undated:
        said = f"{len(dated):,} of {counted(len(dates), 'document')} "
        said += f"{'is' if len(dated) == 1 else 'are'} dated ({span}), and {undated:,} undated."
    else:
        said = f"{'The' if len(dates) == 1 else f'All {len(dates):,}'} "
        said += f"{'document is' if len(dates) == 1 else 'documents are'} dated ({span})."
    if ranges := int((dated["first_year"] < dated["last_year"]).sum()):
        said += f" {counted(ranges, 'date is a range', 'dates are ranges')} of years"
        said += ", and counted under the first."
    unread = dates.loc[dates["first_year"].isna(), "written"].dropna()
    if len(unread := unread[unread.str.contains(r"\d")]):
        example = shortened(unread.iloc[0], 40)
        said += f" No year was found in {counted(len(unread), 'date')}, such as “{example}”."
    return said


def _fields_read(study: Study, field: str | None) -> list[str]:
    """Uploads may call the date differently, so `Datum` stands in where `date` is missing."""
    main = date_field(study)
    if field not in (None, main) or main is None:
        return [field] if field else []
    if _rank(main) == len(_NAMES):
        return [main]
    return [main, *(f for f in date_fields(study) if f != main and _rank(f) < len(_NAMES))]


def _table(dates: Mapping[str, DateRange | None]) -> pd.DataFrame:
    read = {text: date for text, date in dates.items() if date}
    index = pd.Index(list(read), dtype="str")
    return pd.DataFrame(list(read.values()), index, list(DateRange._fields)).astype("Int64")


def _rank(field: str) -> int:
    name = field.strip().casefold()
    return _NAMES.index(name) if name in _NAMES else len(_NAMES)


def _holds_dates(values: pd.Series) -> bool:
    stated = values.dropna()
    sample = [str(value).strip() for value in stated.iloc[:: max(1, len(stated) // 1_000)]]
    written = [text for text in sample if text]
    read = [date.first_year for date in map(read_date, written) if date]
    name = str(values.name).casefold()
    if not read or _rank(name) < len(_NAMES):
        return bool(read)
    with_digits = sum(any(map(str.isdigit, text)) for text in written)
    if len(read) < _MOSTLY * with_digits or 2 * len(read) < len(written):
        return False
    if "date" in name or "year" in name:
        return True
    # Small numbers alone are more often pages or ages than years.
    return max(read) >= 1000 and name not in _NEVER_THE_DATE
