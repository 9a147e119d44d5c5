"""Stored tables for the parts that work with annotations and pandas, not columns and Polars."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import pandas as pd
import polars as pl

from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import DocumentKind
from tagwise.query.catalogue import with_ids
from tagwise.query.view import View


def derived_table(
    view: View,
    name: Hashable,
    layers: Sequence[str],
    compute: Callable[[Sequence[Annotated]], pd.DataFrame],
    kind: DocumentKind = "text",
) -> pd.DataFrame:
    """Returns what `compute` gives for the documents that all of `layers` cover, in their order.

    `compute` takes a batch of documents, maybe none, and returns rows with an id as `document`.
    A document's rows may depend on nothing but that document, the view and `name`.
    """

    def tabulated(batch: pd.DataFrame) -> pl.DataFrame:
        annotated = view.annotated(layers, batch.index.tolist())
        rows = compute(
            [(d, by_layer) for d, by_layer in annotated if by_layer.keys() >= set(layers)]
        )
        places = batch.index.get_indexer(pd.Index(rows["document"], dtype="str"))
        texts = rows.select_dtypes(exclude=["number", "bool"]).columns
        return pl.from_pandas(rows.astype(dict.fromkeys(texts, "str")).assign(document=places))

    rows = view.stored(name, layers, tabulated, kind).sort("document", maintain_order=True)
    return with_ids(view.study, rows)


def only(rows: pd.DataFrame, **allowed: Iterable[str]) -> pd.DataFrame:
    """Returns the rows whose value in each named column is among those given."""
    for name, values in allowed.items():
        rows = rows[rows[name].isin(list(values))]
    return rows
