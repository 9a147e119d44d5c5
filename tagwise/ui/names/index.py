"""The index: its entries a page at a time, the suggested merges, and its files.

A click on a name or a tie opens a dialog with its sentences, spellings and identifier.
"""

from functools import partial
from html import escape

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.corpus.links import address, short
from tagwise.corpus.model import Span
from tagwise.errors import TagwiseError
from tagwise.export.index_files import INDEX_FORMATS
from tagwise.names.authority import (
    Name,
    as_spelling,
    keep_apart,
    merge,
    rename_entry,
    separate,
    set_identifiers,
)
from tagwise.names.index import SEPARATOR, IndexEntry, NameIndex
from tagwise.names.index_table import read_changes
from tagwise.names.network import Network, SharedPassage
from tagwise.names.suggestions import MergeSuggestion, suggestions
from tagwise.palette import YELLOW, tint
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import file_download, table_download
from tagwise.ui.explain import grid
from tagwise.ui.menu import read_document
from tagwise.ui.presses import once
from tagwise.ui.remembered import bound, remembered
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

_LINES, _OFFERED, _AROUND = 8, 3_000, 250
_LINES_STYLE = f"""{grid.STYLE}
ul {{ list-style: none; margin: 0; padding: 0; font-size: 14px; line-height: 1.45; }}
li {{ border-top: 1px solid var(--st-border-color); padding: 5px 0; overflow-wrap: anywhere; }}
mark {{ background: {tint(YELLOW, 0.35)}; }}
.link {{ font-size: 12px; margin-left: .4em; }}
"""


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
    first, labels = _first_row(*listing, len(matches), _ROWS), study_labels(index.study)
    shown = map(IndexEntry._make, matches.slice(first, _ROWS).rows())
    head = grid.headings(["Name", "Label"], "words") + grid.headings(["Mentions", "Documents"])
    rows = (_row(entry, labels.colour(entry.label)) for entry in shown)
    clicked = clickable(grid.table(f"<tr>{head}</tr>", rows), _STYLE, "index-entries")
    _page_buttons(*listing, len(matches), _ROWS)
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
    first = _first_row(*listing)
    for number, suggestion in enumerate(merges[first : first + _SUGGESTED]):
        _suggestion(index, suggestion, number)
    _page_buttons(*listing)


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


def open_entry(
    index: NameIndex, name: Name, unit: str | None = None, other: Name | None = None
) -> None:
    """Opens a name's mentions. With a `unit` it offers its ties, starting on that to `other`."""
    st.session_state["entry name"], st.session_state["entry tie"] = name, other
    _dialog(index, unit)


@st.dialog("In the texts", width="large", on_dismiss="rerun")
def _dialog(old: NameIndex, unit: str | None) -> None:
    index = NameIndex(old.study, old.choices, old.layer, old.layers)
    name = st.session_state["entry name"]
    if not (entry := index.find(name)):
        sentence(f"{index.layer} does not have {name[1]} ({name[0]}) {index.scope}.")
        return
    counts = f"{counted(entry.mentions, 'mention')} in {counted(entry.documents, 'document')}"
    said = plain(f"({entry.label}) has {counts}, going by {index.layer} {index.scope}.")
    st.markdown(f"**{plain(shortened(entry.name, 120))}** {said}")
    if not unit:
        _editor(index, entry)
    if unit and (other := _tie_choice(network := Network(index, unit), entry)):
        _passages(network, entry, other)
        return
    listing = "mentions", repr([index.layer, entry.name, entry.label]), entry.mentions, _LINES
    lines = []
    for id_, title, line in index.lines(entry.entry, _first_row(*listing), _LINES):
        note = " <small>(not found in the text)</small>" if line.at is None else ""
        text = f"{escape(line.before)}<mark>{escape(line.name)}</mark>{escape(line.after)}{note}"
        lines.append(_line(text, id_, title, line.at))
    _show(lines)
    _page_buttons(*listing)


def _editor(index: NameIndex, entry: IndexEntry) -> None:
    study, name = index.study, (entry.label, entry.name)

    def join(others: list[str], into: str) -> None:
        if into and any(other != into for other in others):
            if others == [entry.name] and not index.find((entry.label, into)):
                rename_entry(study, name, into)
            else:
                merge(study, entry.label, others, into)
            st.session_state["entry name"] = entry.label, into

    def take(other: str | None) -> None:
        join([as_spelling(other or entry.name)], entry.name)

    heading, identifier, more = st.columns(3)
    heading.text_input(
        "Listed as",
        **bound(
            study, "entry heading", entry.name, lambda new: join([entry.name], as_spelling(new))
        ),
    )
    identifier.text_input(
        "Identifier",
        placeholder="Q1035, or a web address",
        **bound(
            study, "entry id", entry.identifier, lambda new: set_identifiers(study, {name: new})
        ),
    )
    if page := address(entry.identifier):
        identifier.link_button("Look it up", page, type="tertiary", icon=":material/open_in_new:")
    others = index.entries.filter(pl.col("label") == entry.label, pl.col("entry") != entry.entry)
    # Those that share a word come first, since only so many can be offered.
    related = pl.col("name").str.contains_any(
        [w for w in entry.name.split() if len(w) > 2] or ["\0"]
    )
    offered = others.sort(related, descending=True, maintain_order=True)["name"].head(_OFFERED)
    more.selectbox(
        "Merge another name into it",
        offered.to_list(),
        index=None,
        placeholder="Type or choose",
        accept_new_options=len(others) > _OFFERED,
        **bound(study, "entry merge", None, take),
    )
    if entry.spellings != [entry.name]:
        uses = index.spellings(entry.entry)
        st.pills(
            "Spellings. Click one to separate it again",
            [spelling for spelling in uses if spelling != entry.name],
            format_func=lambda spelling: plain(
                f"{shortened(spelling, 50)} ({uses.get(spelling, 0):,}) ✕"
            ),
            **bound(
                study,
                "entry spellings",
                None,
                lambda spelling: _separate(index, entry, str(spelling)),
            ),
        )


def _separate(index: NameIndex, entry: IndexEntry, spelling: str) -> None:
    separate(index.study, (entry.label, spelling))
    if entry.spellings == [spelling]:
        st.session_state["entry name"] = entry.label, spelling


def _tie_choice(network: Network, entry: IndexEntry) -> IndexEntry | None:
    """Offers every name tied to this one, drawn or not, and returns the one chosen."""
    weights, chosen = network.neighbours(entry.entry, _OFFERED), st.session_state["entry tie"]
    if chosen and chosen not in weights:
        weights[chosen] = sum(network.ties([(entry.label, entry.name), chosen]).values())
    titles = {
        f"{name} ({label}): {weight:,}": (label, name) for (label, name), weight in weights.items()
    }
    everyone = "Anyone: all its mentions"
    st.selectbox(
        f"In one {network.unit} with",
        [everyone, *titles],
        **bound(
            network.index.study,
            "entry tie choice",
            next((title for title, name in titles.items() if name == chosen), everyone),
            lambda title: st.session_state.update({"entry tie": titles.get(title)}),
        ),
    )
    return network.index.find(chosen) if chosen else None


def _passages(network: Network, entry: IndexEntry, other: IndexEntry) -> None:
    total = sum(network.ties([(entry.label, entry.name), (other.label, other.name)]).values())
    listing = (
        "passages",
        repr([network.index.layer, entry.name, entry.label, other.name, other.label]),
        total,
        _LINES,
    )
    passages = network.passages(entry.entry, other.entry, _first_row(*listing), _LINES)
    sentence(f"{entry.name} and {other.name} stand together in {counted(total, network.unit)}.")
    _show([_line(_marked(p), p.document, p.title, p.marks[0][0]) for p in passages])
    _page_buttons(*listing)


def _marked(passage: SharedPassage) -> str:
    """Returns the passage as HTML with both names marked, and long gaps cut short."""
    (done, end), text, parts = passage.span, passage.text, []
    for start, stop in passage.marks:
        if stop > done:
            start = max(start, done)
            parts += [_between(text, (done, start)), f"<mark>{escape(text[start:stop])}</mark>"]
            done = stop
    return "".join([*parts, _between(text, (done, end))])


def _between(text: str, span: Span) -> str:
    gap = text[slice(*span)]
    return escape(gap if len(gap) <= 2 * _AROUND else f"{gap[:_AROUND]} … {gap[-_AROUND:]}")


def _line(markup: str, document: str, title: str, at: int | None) -> str:
    target = sends([document, None if at is None else int(at)])
    return (
        f'<li>{markup} <button class="link" {target}>{escape(shortened(title, 40))}</button></li>'
    )


def _show(lines: list[str]) -> None:
    if clicked := clickable(f"<ul>{''.join(lines)}</ul>", _LINES_STYLE, "entry-lines"):
        read_document(*clicked)


def _first_row(key: str, listing: str, total: int, size: int) -> int:
    """Returns where the open page starts. When `listing` changes, that is the first again."""
    was, first = st.session_state.get(f"page of {key}", (listing, 0))
    return int(min(first, max(0, total - 1) // size * size)) if was == listing else 0


def _page_buttons(key: str, listing: str, total: int, size: int) -> None:
    """Shows the way to the other pages, if there are any."""
    if total <= size:
        return
    first = _first_row(key, listing, total, size)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        for title, to in (("Previous", first - size), ("Next", first + size)):
            st.button(
                title,
                key=f"{title}-{key}",
                size="small",
                disabled=not 0 <= to < total,
                on_click=st.session_state.__setitem__,
                args=(f"page of {key}", (listing, to)),
            )
        st.caption(f"{first + 1:,} to {min(total, first + size):,} of {total:,}", width="content")
