"""The one selection of documents, by years and metadata, that every page and export follows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from xxhash import xxh3_64_hexdigest

from tagwise.corpus.dates import read_date, year_title, years_title
from tagwise.corpus.languages import language_code, language_name
from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import as_text, catalogue, metadata
from tagwise.query.dates import date_field, years
from tagwise.query.document_groups import UNKNOWN
from tagwise.query.versions import documents, revisions
from tagwise.store.narrowed import NarrowedStudy
from tagwise.store.study import Study
from tagwise.wording import counted, listed, shortened

LANGUAGE, ID = "language", "id"
"""Fields that every document has, beside its metadata."""

_END = r"(-?\d{1,4}(?:\s*BCE?)?)?"
_YEARS = re.compile(rf"{_END}\s*(?:[-–—/:]|\.\.|to)\s*{_END}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Selection:
    """Documents of these years that have, in each field of `where`, one of its values."""

    first_year: int | None = None
    last_year: int | None = None
    where: Mapping[str, list[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.has_years or bool(self.where)

    @property
    def has_years(self) -> bool:
        return (self.first_year, self.last_year) != (None, None)

    @classmethod
    def saved(cls, study: Study) -> "Selection":
        """Returns the selection as it was made in the app."""
        return cls(**study.settings.selection)

    def save(self, study: Study) -> None:
        where = {name: list(values) for name, values in self.where.items() if values}
        stated = {
            "first_year": self.first_year,
            "last_year": self.last_year,
            "where": where or None,
        }
        study.settings.selection = {
            key: value for key, value in stated.items() if value is not None
        }

    def words(self) -> str:
        """Returns '1850–1859; sender: Anna or Jan', or nothing if all is selected."""
        parts = [self._years_in_words()] if self.has_years else []
        for name, values in self.where.items():
            shown = [shortened(value_title(name, value), 40) for value in values[:3]]
            more = [counted(len(values) - 3, "other")] if len(values) > 3 else []
            parts.append(f"{name}: {listed([*shown, *more], 'or')}")
        return "; ".join(parts)

    def as_stated(self) -> tuple[str | None, list[str]]:
        """Returns what `stated_selection` reads back as this selection."""
        ends = ("" if year is None else str(year) for year in (self.first_year, self.last_year))
        conditions = [f"{name}={value}" for name, values in self.where.items() for value in values]
        return "..".join(ends) if self.has_years else None, conditions

    def _years_in_words(self) -> str:
        if self.first_year is None:
            return f"up to {year_title(self.last_year or 0)}"
        if self.last_year is None:
            return f"from {year_title(self.first_year)}"
        return years_title(self.first_year, self.last_year)


def is_selection(stated: Mapping[str, Any]) -> bool:
    """Says whether a setting from a file is one."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return set(stated) <= set(Selection.__slots__) and all(
            TypeAdapter(Selection.__annotations__[key]).validate_python(value, strict=True) == value
            for key, value in stated.items()
        )
    except ValidationError:
        return False


def stated_selection(study: Study, span: str | None, conditions: Iterable[str]) -> Selection:
    """Reads '1850-1859' and 'FIELD=VALUE', as a command or a recipe states them."""
    known = {name.casefold(): name for name in selectable_fields(study)}
    where: dict[str, list[str]] = {}
    for condition in conditions:
        typed, equals, value = map(str.strip, condition.partition("="))
        if not equals:
            raise TagwiseError(f"“{condition}” is no condition. Write it as FIELD=VALUE.")
        if (name := known.get(typed.casefold())) is None:
            raise TagwiseError(
                f"The documents have no field called {typed}. Use {listed(known.values(), 'or')}."
            )
        value = (language_code(value) or value) if name == LANGUAGE else value
        where.setdefault(name, []).append(value or UNKNOWN)
    first, last = (None, None) if span is None else _stated_years(span)
    if span is not None and years(study.whole).isna().all():
        raise TagwiseError("No document has a date, so none can be selected by its year.")
    return Selection(first, last, where)


def _stated_years(span: str) -> tuple[int | None, int | None]:
    """'1850-1859', '1850-59', '1850s', '1850', '1850-' or '-50--44'. '-44' alone is 44 BC."""
    span = span.strip()
    ends = None if re.fullmatch(r"-\d+", span) else _YEARS.fullmatch(span)
    if ends and any(ends.groups()):
        first, last = (_year(end) if end else None for end in ends.groups())
        if first is not None and last is not None and last < 0 < first:
            first = -first  # '50-44 BC'
        elif first and last is not None and 0 <= last < 100 <= first:
            last += first // 100 * 100
        if first is not None and last is not None and first > last:
            raise TagwiseError(f"The years {span} end before they begin.")
        return first, last
    if date := read_date(span):
        return date.first_year, date.last_year
    raise TagwiseError(f"“{span}” is no range of years. Write it as 1850-1859.")


def _year(typed: str) -> int:
    number = int(re.sub(r"[^\d-]", "", typed))
    return -abs(number) if "b" in typed.lower() else number


def selectable_fields(study: Study) -> list[str]:
    """Returns the fields that `Selection.where` can name."""
    fields = (str(name) for name in metadata(study.whole).columns)
    return [LANGUAGE, *(name for name in fields if name.casefold() not in (LANGUAGE, ID)), ID]


def field_values(study: Study, name: str) -> "pd.Series[str]":
    """Returns the whole study's values of a field by id, with a row for each item of a list."""
    study = study.whole

    def read() -> "pd.Series[str]":
        ids = catalogue(study).index
        if name == ID:
            return ids.to_series()
        if name == LANGUAGE:
            return catalogue(study)["language"].replace("", UNKNOWN)
        values = metadata(study).get(name, pd.Series(index=ids, dtype=object)).explode()
        return values.map(as_text, na_action="ignore").fillna("").astype("str").replace("", UNKNOWN)

    return get_or_compute(("values", name), revisions(study), read, lambda rows: 80 * len(rows))


def value_title(name: str, value: str) -> str:
    """Returns a field's value as it is shown."""
    return language_name(value) if name == LANGUAGE else value


def narrowed(study: Study, selection: Selection | None = None) -> Study:
    """Returns the study as the selection (by default the saved one) shows it.

    Web pages have no dates or senders, so they all stay.
    """
    study = study.whole
    selection = Selection.saved(study) if selection is None else selection
    if not selection:
        return study

    def select() -> list[str]:
        known, chosen = documents(study), _matching(study, selection)
        ids: list[str] = known.index[known.index.isin(chosen) | (known["kind"] != "text")].tolist()
        return ids

    key = "selected", repr(selection), date_field(study)
    ids = get_or_compute(key, revisions(study), select, lambda ids: 70 * len(ids))
    return NarrowedStudy(study, ids, selection.words())


def _matching(study: Study, selection: Selection) -> pd.Index:
    ids = catalogue(study).index
    if selection.has_years:
        dated = years(study).dropna()
        first = dated.min() if selection.first_year is None else selection.first_year
        last = dated.max() if selection.last_year is None else selection.last_year
        ids = dated.index[dated.between(first, last)] if len(dated) else dated.index
    for name, wanted in selection.where.items():
        values = field_values(study, name)
        matches = values.str.casefold().isin([value.casefold() for value in wanted])
        ids = ids[ids.isin(values.index[matches])]
    return ids


def selection_sentence(study: Study) -> str:
    """Says which documents a narrowed study shows. For a whole one it is empty."""
    if not study.selection:
        return ""
    shown, whole = len(catalogue(study)), counted(len(catalogue(study.whole)), "document")
    return f"Only {shown:,} of {whole} ({study.selection})."


def selection_mark(study: Study) -> str:
    """Returns what tells this selection from others, without its words. No selection has none."""
    return xxh3_64_hexdigest(study.selection.encode()) if study.selection else ""


def forget_absent_values(study: Study) -> None:
    """Takes out of the saved selection what no document has any more.

    A field's last value gives way to one that matches nothing, so that no more is selected.
    """
    selection = Selection.saved(study)
    where = {}
    for name, wanted in selection.where.items():
        present = set(field_values(study, name).str.casefold())
        where[name] = [value for value in wanted if value.casefold() in present] or ["(removed)"]
    if where != selection.where:
        Selection(selection.first_year, selection.last_year, where).save(study)
