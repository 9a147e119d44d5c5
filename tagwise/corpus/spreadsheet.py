"""Tables as files in which text stays text: a spreadsheet program finds no formula in them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from tagwise.corpus.names import printable

if TYPE_CHECKING:  # Every tagging worker imports this module, and needs no pandas.
    import pandas as pd

TableFormat = Literal["csv", "tsv", "json"]

_FORMULA = r"'*[=+\-@\t\r]"


def shield(cell: object) -> object:
    """Makes text `printable`, with an apostrophe before what would be taken for a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if re.match(_FORMULA, text) else text


def unshield(cell: str) -> str:
    """Undoes `shield`."""
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def delimited(table: "pd.DataFrame", separator: str = ",", decimals: int | None = None) -> str:
    """Returns the table without its index."""
    texts = table.select_dtypes(exclude=["number", "bool"]).columns
    safe = table.astype(dict.fromkeys(texts, object))
    safe[texts] = safe[texts].map(shield)
    return safe.rename(columns=shield).to_csv(
        index=False,
        sep=separator,
        lineterminator="\r\n",
        float_format=None if decimals is None else f"%.{decimals}f",
    )


def table_file(table: "pd.DataFrame", form: TableFormat, lenses: Sequence[str] = ()) -> bytes:
    """Returns a download, with a column that names the lenses if there are any.

    CSV and TSV start with a byte-order mark, without which Excel garbles accents.
    """
    if lenses:
        table = table.assign(lenses=" + ".join(lenses))
    if form == "json":
        return table.to_json(orient="records", force_ascii=False, indent=1).encode()
    return delimited(table, "\t" if form == "tsv" else ",").encode("utf-8-sig")
