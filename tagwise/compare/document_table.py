"""A study's documents as a table and on a timeline, and what is said of one in a line."""

import pandas as pd
import polars as pl

from tagwise.corpus.languages import language_name
from tagwise.corpus.model import Document
from tagwise.query.catalogue import (
    as_text,
    catalogue,
    covered_documents,
    metadata,
    search_titles,
    with_ids,
)
from tagwise.query.dates import document_dates, years
from tagwise.query.document_groups import PERIODS, periods_of
from tagwise.query.results import stored_table
from tagwise.store.study import Study
from tagwise.wording import counted, listed, shortened

_MOST_BARS = 30
_PARTIES = {
    "from": ("sender", "from", "author", "creator", "afzender", "absender", "auteur", "autor"),
    "to": ("recipient", "to", "addressee", "receiver", "ontvanger", "empfänger", "destinataire"),
    "": ("place", "plaats", "ort", "lieu"),
}


def documents_table(study: Study) -> pd.DataFrame:
    """Returns `id`, `title`, `year`, `language` and `words` of each text, and then its metadata."""
    known = catalogue(study)
    columns = {"title": known["title"], "year": years(study), "language": known["language"]}
    table = pd.DataFrame({"id": known.index, **columns, "words": word_counts(study)}, known.index)
    fields = _shown_fields(study, known.index)
    repeated = [name for name in fields if name in table and _is_repeat(fields[name], table[name])]
    others = fields.drop(columns=repeated)
    return table.join(others, suffixes=("", " (metadata)")).reset_index(drop=True)


def word_counts(study: Study) -> "pd.Series[int]":
    """Returns how many words each text has, as Counts counts them."""

    def count(batch: pd.DataFrame) -> pl.DataFrame:
        words = [len(document.text.split()) for document in study.documents(batch.index)]
        return pl.DataFrame({"words": words}, {"words": int}).with_row_index("document")

    rows = with_ids(
        study, stored_table(study, "word counts", covered_documents(study, []), [], count)
    )
    return rows["words"].set_axis(rows["document"].astype("str")).reindex(catalogue(study).index)


def matching_documents(study: Study, query: str) -> pd.Index:
    """Returns the ids of the texts whose id or title holds the query."""
    titles = catalogue(study)["title"]
    return titles.index[search_titles(titles, query.strip())]


def document_page(study: Study, ids: pd.Index) -> tuple[pd.DataFrame, dict[str, str]]:
    """Returns the rows that Corpus shows, and for each column of metadata the name of its field."""
    known = catalogue(study).loc[ids]
    table = pd.DataFrame(
        {
            "Document": ids,
            "Year": years(study)[ids],
            "Language": known["language"].map(lambda code: code and language_name(code)),
        },
        ids,
    )
    starts = [" ".join(document.text[:200].split()) for document in study.documents(ids)]
    last = pd.DataFrame({"Begins": starts, "Characters": known["length"]}, ids)
    fields = _shown_fields(study, ids).drop(columns="language", errors="ignore")
    taken = {*table.columns, *last.columns}
    names = {f"{name} (metadata)" if name in taken else name: name for name in fields.columns}
    table = pd.concat([table, fields.set_axis(list(names), axis=1), last], axis=1)
    return table.reset_index(drop=True), names


def _shown_fields(study: Study, ids: pd.Index) -> pd.DataFrame:
    fields = metadata(study).loc[ids].dropna(axis=1, how="all")
    return fields.astype(object).map(as_text, na_action="ignore").fillna("").astype("str")


def _is_repeat(field: pd.Series, column: pd.Series) -> bool:
    stated = field != ""
    return bool((field[stated] == column[stated].astype("str")).all())


def usual_period(study: Study) -> str:
    """Returns the shortest of the `PERIODS` in which the timeline has few enough bars."""
    dated = years(study.whole).dropna()
    span = dated.max() - dated.min()
    fitting = (period for period in ("year", "decade") if span < _MOST_BARS * PERIODS[period])
    return next(fitting, "century")


def timeline(study: Study, period: str) -> pd.DataFrame:
    """Returns a row for each `period`: its `first_year`, its `documents` and those `selected`."""
    dated, step = years(study.whole).dropna(), PERIODS[period]
    groups = periods_of(dated, step)
    selected = groups[groups.index.intersection(catalogue(study).index)]
    table = pd.DataFrame(
        {
            "first_year": dated.groupby(groups, observed=False).min() // step * step,
            "documents": groups.value_counts(sort=False),
            "selected": selected.value_counts(sort=False),
        }
    )
    return table.rename_axis("period").reset_index().astype({"period": "str"})


def languages_sentence(study: Study) -> str:
    """Says which languages the texts are in."""
    codes = catalogue(study)["language"]
    sizes = codes[codes != ""].value_counts()
    if sizes.empty:
        return ""
    if sizes.iloc[0] == len(codes):
        return f"{'It is' if len(codes) == 1 else 'All are'} in {language_name(sizes.index[0])}."
    named = [f"{size:,} in {language_name(str(code))}" for code, size in sizes.head(4).items()]
    if others := int(sizes.iloc[4:].sum()):
        named.append(f"{others:,} in {counted(len(sizes) - 4, 'other language')}")
    return f"Languages: {listed(named)}."


def byline(study: Study, document: Document) -> str:
    """Returns a document's date, sender, recipient, place and language, as far as known."""
    fields = {name.casefold(): as_text(value) for name, value in document.metadata.items() if value}
    written = document_dates(study.whole)["written"].get(document.id)
    parts = [written] if isinstance(written, str) else []
    for word, names in _PARTIES.items():
        if value := next(filter(None, map(fields.get, names)), None):
            parts.append(f"{word} {shortened(value, 60)}".strip())
    return " · ".join([*parts, *([language_name(document.language)] if document.language else [])])
