"""What a click on a name or a tie opens: its sentences, and a name's spellings and identifier."""

from html import escape

import polars as pl
import streamlit as st

from tagwise.corpus.links import address
from tagwise.corpus.model import Span
from tagwise.names.authority import (
    Name,
    as_spelling,
    merge,
    rename_entry,
    separate,
    set_identifiers,
)
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.network import Network, SharedPassage
from tagwise.palette import YELLOW, tint
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.explain import grid
from tagwise.ui.menu import read_document
from tagwise.ui.names.pager import first_row, page_buttons
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, shortened

_LINES, _OFFERED, _AROUND = 8, 3_000, 250
_STYLE = f"""{grid.STYLE}
ul {{ list-style: none; margin: 0; padding: 0; font-size: 14px; line-height: 1.45; }}
li {{ border-top: 1px solid var(--st-border-color); padding: 5px 0; overflow-wrap: anywhere; }}
mark {{ background: {tint(YELLOW, 0.35)}; }}
.link {{ font-size: 12px; margin-left: .4em; }}
"""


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
    for id_, title, line in index.lines(entry.entry, first_row(*listing), _LINES):
        note = " <small>(not found in the text)</small>" if line.at is None else ""
        text = f"{escape(line.before)}<mark>{escape(line.name)}</mark>{escape(line.after)}{note}"
        lines.append(_line(text, id_, title, line.at))
    _show(lines)
    page_buttons(*listing)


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
    passages = network.passages(entry.entry, other.entry, first_row(*listing), _LINES)
    sentence(f"{entry.name} and {other.name} stand together in {counted(total, network.unit)}.")
    _show([_line(_marked(p), p.document, p.title, p.marks[0][0]) for p in passages])
    page_buttons(*listing)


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
    if clicked := clickable(f"<ul>{''.join(lines)}</ul>", _STYLE, "entry-lines"):
        read_document(*clicked)
