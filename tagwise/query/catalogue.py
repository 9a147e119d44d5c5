"""Facts about a study that nearly every click needs, read once for each change to it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from tagwise.corpus.model import DocumentKind
from tagwise.query.cache import get_or_compute
from tagwise.query.versions import checksums, documents, revisions
from tagwise.store.study import LayerSize, Study

TITLE_FIELDS = ("name", "title")


def catalogue(study: Study) -> pd.DataFrame:
    """Returns a row for each text, by id and in the study's order.

    The columns are `title`, `length`, `digest` and `language`, which is empty where unknown.
    """

    def read() -> pd.DataFrame:
        rows = [
            (e.id, _title(e.id, e.metadata), e.length, e.digest, e.language or "")
            for e in study.whole.each_entry()
        ]
        table = pd.DataFrame(rows, columns=["document", "title", "length", "digest", "language"])
        texts = dict.fromkeys(["document", "title", "language"], "str")
        return table.astype(texts).set_index("document")

    return _selected_rows(study, "catalogue", read)


def metadata(study: Study) -> pd.DataFrame:
    """Returns a row for each text, as in `catalogue`, and a column for each field of metadata."""

    def read() -> pd.DataFrame:
        ids: list[str] = []
        columns: dict[str, list[object]] = defaultdict(list)
        for entry in study.whole.each_entry():
            for field, value in entry.metadata.items():
                columns[field] += [np.nan] * (len(ids) - len(columns[field])) + [value]
            ids.append(entry.id)
        for column in columns.values():
            column += [np.nan] * (len(ids) - len(column))
        return pd.DataFrame(columns, index=pd.Index(ids, dtype="str", name="document"))

    return _selected_rows(study, "metadata", read)


def field_texts(study: Study, field: str) -> "pd.Series[str]":
    """Returns a column of `metadata` as it is shown. What is empty is missing."""
    values = metadata(study)[field]
    stated = values.dropna()
    texts = pd.Series(list(map(as_text, stated.tolist())), index=stated.index, dtype="str")
    return texts[texts != ""].reindex(values.index)


def as_text(value: object) -> str:
    """Returns a value of metadata on one line: a list with commas, and 12.0 as 12."""
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, Mapping):
        return as_text(value.get("name") or list(value.values()))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def documents_noun(study: Study) -> str:
    """Returns what a sentence calls one of the documents that it counts."""
    return "selected document" if study.selection else "document"


def search_titles(titles: "pd.Series[str]", words: str) -> NDArray[np.bool_]:
    """Returns which of these titles by id hold the words, or have an id that does, in any case."""
    in_title = titles.str.contains(words, case=False, regex=False)
    return np.asarray(in_title | titles.index.str.contains(words, case=False, regex=False), bool)


def covered_documents(
    study: Study, layers: Iterable[str], kind: DocumentKind = "text"
) -> pd.DataFrame:
    """Returns the rows of `versions.documents` that every one of the layers covers."""
    known = documents(study)
    covers = [checksums(study, layer, known["key"].to_numpy()) > 0 for layer in layers]
    return known.loc[np.all([(known["kind"] == kind).to_numpy(), *covers], axis=0)]


def covered_by_all(study: Study, layers: Iterable[str]) -> pd.Index:
    """Returns the ids of the texts that every one of the layers covers, in the study's order."""
    return covered_documents(study, layers).index


def coverage(study: Study, layer: str) -> "pd.Series[bool]":
    """Returns, for each row of `catalogue`, whether the layer covers that document."""
    keys = covered_documents(study, [])["key"]
    return pd.Series(checksums(study, layer, keys.to_numpy()) > 0, index=keys.index)


def keys_of(study: Study, ids: list[str] | pd.Index) -> list[int]:
    """Returns the documents' keys, by which stored tables know them. An unknown id gets 0."""
    return documents(study)["key"].reindex(ids, fill_value=0).tolist()


def with_ids(study: Study, rows: pl.LazyFrame | pl.DataFrame) -> pd.DataFrame:
    """Returns rows of a stored table for pandas, with ids as `document` in place of keys."""
    table, known = rows.lazy().collect().to_pandas(), documents(study)
    places = pd.Index(known["key"]).get_indexer(pd.Index(table["document"]))
    return table.assign(document=pd.Categorical.from_codes(places, known.index))


def layer_size(study: Study, layer: str) -> LayerSize:
    return get_or_compute((study.identity, "size"), study.version(layer), lambda: study.size(layer))


def _selected_rows(study: Study, name: str, read: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """Returns the selected documents' rows of a table that `read` makes for the whole study."""
    state = revisions(study.whole)
    whole = get_or_compute(name, state, read, _size)
    if not study.selection:
        return whole

    def select() -> pd.DataFrame:
        return whole[whole.index.isin(documents(study).index)]

    return get_or_compute((name, "selected"), (state, revisions(study)), select, _size)


def _size(table: pd.DataFrame) -> int:
    return int(table.memory_usage(deep=True).sum())


def _title(id_: str, fields: dict[str, object]) -> str:
    """InTaVia lists a person's names with bars between them."""
    names = {key.lower(): value for key, value in fields.items()}
    title = str(names["name"]).split("|")[0] if names.get("name") else names.get("title")
    return str(title or "").strip() or id_
