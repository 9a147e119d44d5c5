"""The index: its entries a page at a time, the suggested merges, and its files."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.corpus.links import short
from tagwise.errors import TagwiseError
from tagwise.export.index_files import INDEX_FORMATS
from tagwise.names.authority import keep_apart, merge
from tagwise.names.index import SEPARATOR, IndexEntry, NameIndex
from tagwise.names.index_table import read_changes
from tagwise.names.suggestions import MergeSuggestion, suggestions
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import file_download, table_download
from tagwise.ui.explain import grid
from tagwise.ui.names.entry_dialog import open_entry
from tagwise.ui.names.pager import first_row, page_buttons
from tagwise.ui.presses import once
from tagwise.ui.remembered import remembered
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted, shortened

_ROWS, _SUGGESTED = 15, 3
_ORDERS = ("Most mentioned", "A to Z")
_STYLE = f"""{grid.STYLE}
table {{ font-size: 14px; }}
.label {{ white-space: nowrap; text-align: left; }}
small {{ display: block; }}
@media (max-width: 480px) {{ table {{ font-size: 12px; }} th, td {{ padding: 3px 2px; }} }}
"""
_WRAP = "<style>.st-key-index [data-testid=stColumn] { min-width: min(100%, 17rem); }</style>"


def index_panel(index: NameIndex, left: DeltaGenerator, right: DeltaGenerator) -> None:
    """Shows an index that has entries. Its search box and order go in the two places."""
    study = index.study
    words = left.text_input("Find a name", placeholder="Any part of it")
    order = right.selectbox("Order", _ORDERS, **remembered(study, Saved.index_order, _ORDERS))
    sentence(f"{index.sentence()} Click one to open it.")
    st.html(_WRAP)
    entries, merges = st.container(key="index").columns([5, 3], gap="medium")
    with entries:
        _entries(index, words, by_alphabet=order == _ORDERS[1])
    with merges:
        _suggestions(index)
    with st.expander("More options: add identifiers and merges from a table"):
        _read_back(index)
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
        open_entry(index, tuple(clicked))


def _row(entry: IndexEntry, colour: str) -> str:
    others = SEPARATOR.join(spelling for spelling in entry.spellings if spelling != entry.name)
    notes = [
        others and f"also {shortened(others, 70)}",
        entry.identifier and short(entry.identifier),
    ]
    note = escape(" · ".join(filter(None, notes)))
    small = f"<small>{note}</small>" if note else ""
    return (
        f'<tr><th scope="row"><button class="link" {sends([entry.label, entry.name])}>'
        f"{escape(shortened(entry.name, 80))}</button>{small}</th>"
        f'<td class="label">{grid.swatch(colour)}{escape(shortened(entry.label, 14))}</td>'
        f"<td>{entry.mentions:,}</td><td>{entry.documents:,}</td></tr>"
    )


def _suggestions(index: NameIndex) -> None:
    merges = suggestions(index)
    st.subheader("The same name?", anchor=False)
    if not merges:
        caption("Nothing to suggest. To merge two names yourself, click one of them.")
        return
    caption(f"{counted(len(merges), 'suggestion')}. Merging changes no score.")
    listing = "suggestions", index.layer, len(merges), _SUGGESTED
    first = first_row(*listing)
    for number, suggestion in enumerate(merges[first : first + _SUGGESTED]):
        _suggestion(index, suggestion, number)
    page_buttons(*listing)


def _suggestion(index: NameIndex, suggestion: MergeSuggestion, number: int) -> None:
    study, pair = index.study, (suggestion.label, suggestion.name, suggestion.into)
    key = repr(pair)
    name, into = (plain(shortened(text, 50)) for text in (suggestion.name, suggestion.into))
    with st.container(gap=None, key=f"suggestion-{number}"):
        st.markdown(
            f"**{name}** ({suggestion.mentions:,}) as **{into}** ({suggestion.into_mentions:,})"
        )
        st.caption(plain(f"{suggestion.label}: {suggestion.reason}"))
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            join = once(
                "decide merge",
                partial(merge, study, suggestion.label, [suggestion.name], suggestion.into),
            )
            st.button("Merge", size="small", key=f"merge {key}", on_click=join)
            refuse = once("decide merge", partial(keep_apart, study, *pair))
            st.button("Keep apart", size="small", key=f"apart {key}", on_click=refuse)
            if st.button("Read", type="tertiary", key=f"read {key}"):
                open_entry(index, (suggestion.label, suggestion.name))


def _read_back(index: NameIndex) -> None:
    caption(
        "Download the index, at the top right. In OpenRefine or a spreadsheet, fill in the column "
        "identifier, and give rows the same name to merge them. Leave label and spellings as they "
        "are. A list of names that you add on the Corpus page gives its identifiers by itself."
    )
    file = st.file_uploader("The edited index", ["csv", "tsv", "xlsx", "xls"])
    if file is None:
        return
    try:
        changes = read_changes(index, file.name, file.getvalue())
    except TagwiseError as error:
        st.error(plain(f"{file.name}: {error}"))
        return
    sentence(
        changes.sentence() if changes or changes.unknown else "The index agrees with this table."
    )
    if changes:
        st.button("Take these over", type="primary", on_click=changes.save, args=[index.study])
