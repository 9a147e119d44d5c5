"""The index: its entries a page at a time, and its files."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.corpus.coordinates import point_title
from tagwise.corpus.links import short
from tagwise.export.index_files import INDEX_FORMATS
from tagwise.names.index import SEPARATOR, IndexEntry, NameIndex
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.ui.address import change
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import file_download, table_download
from tagwise.ui.explain import grid
from tagwise.ui.menu import link
from tagwise.ui.names.paging import first_row, page_buttons
from tagwise.ui.names.passages import open_entity
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.text import plain, sentence
from tagwise.wording import shortened

_ROWS = 15
_ORDERS = ("Most mentioned", "A to Z")
_STYLE = f"""{grid.STYLE}
table {{ font-size: 14px; }}
.label {{ white-space: nowrap; text-align: left; }}
small {{ display: block; }}
@media (max-width: 480px) {{ table {{ font-size: 12px; }} th, td {{ padding: 3px 2px; }} }}
"""


def index_panel(index: NameIndex, left: DeltaGenerator, right: DeltaGenerator) -> None:
    """Shows an index that has entries. Its search box and order go in the two places."""
    study, words = index.study, st.query_params.get("find", "")
    search = bound(study, "find a name", words, lambda typed: change(find=typed or None))
    left.text_input("Find a name", placeholder="Any part of it", **search)
    order = right.selectbox("Order", _ORDERS, **remembered(study, Saved.index_order, _ORDERS))
    sentence(f"{index.sentence()} Click one to open it.")
    _entries(index, words, by_alphabet=order == _ORDERS[1])
    link("merging", "Merge spellings that are one name")
    index_downloads(index)


def index_downloads(index: NameIndex) -> None:
    lenses = index.choices.lenses
    table_download(index.table, "index", lenses, layer=index.layer)
    title = "Names by document, with metadata"
    table_download(index.by_document, "names-by-document", lenses, layer=index.layer, title=title)
    for form in INDEX_FORMATS.values():
        make = partial(form.write, index)
        file_download(make, "index", form.suffix, layer=index.layer, title=form.title)


def _entries(index: NameIndex, words: str, *, by_alphabet: bool) -> None:
    matches = index.search(words, by_alphabet=by_alphabet)
    if matches.is_empty():
        st.info(plain(f"No name, spelling or identifier has “{words}” in it."))
        return
    listing = "index", repr([index.layer, words, by_alphabet])
    first, labels = first_row(*listing, len(matches), _ROWS), study_labels(index.study)
    shown = map(IndexEntry._make, matches.slice(first, _ROWS).rows())
    head = grid.headings(["Name", "Label"], "words") + grid.headings(["Mentions", "Documents"])
    rows = (_row(entry, labels.colour(entry.label)) for entry in shown)
    clicked = clickable(grid.table(f"<tr>{head}</tr>", rows), _STYLE, "index-entries")
    page_buttons(*listing, len(matches), _ROWS)
    if clicked:
        open_entity(tuple(clicked))


def _row(entry: IndexEntry, colour: str) -> str:
    others = SEPARATOR.join(spelling for spelling in entry.spellings if spelling != entry.name)
    notes: list[str | None] = [
        others and f"also {shortened(others, 110)}",
        *map(short, entry.identifiers),
        point_title(entry.coordinates) if entry.coordinates else None,
    ]
    note = escape(" · ".join(filter(None, notes)))
    small = f"<small>{note}</small>" if note else ""
    return (
        f'<tr><th scope="row"><button class="link" {sends([entry.label, entry.name])}>'
        f"{escape(shortened(entry.name, 80))}</button>{small}</th>"
        f'<td class="label">{grid.swatch(colour)}{escape(shortened(entry.label, 14))}</td>'
        f"<td>{entry.mentions:,}</td><td>{entry.documents:,}</td></tr>"
    )
