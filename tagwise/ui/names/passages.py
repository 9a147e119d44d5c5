"""Mentions in their context, each of which leads to its place in the text."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from tagwise.corpus.model import Span
from tagwise.names.authority import Name
from tagwise.names.index import ContextLine, IndexEntry, NameIndex
from tagwise.names.network import Network, SharedPassage
from tagwise.palette import YELLOW, tint
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.explain import grid
from tagwise.ui.menu import follow, link
from tagwise.ui.names.paging import first_row, page_buttons
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, shortened

LINES, MOST_OFFERED = 8, 3_000
_AROUND = 250
_STYLE = f"""{grid.STYLE}
ul {{ list-style: none; margin: 0; padding: 0; font-size: 14px; line-height: 1.45; }}
li {{ border-top: 1px solid var(--st-border-color); padding: 5px 0; overflow-wrap: anywhere; }}
mark {{ background: {tint(YELLOW, 0.35)}; }}
.link {{ font-size: 12px; margin-left: .4em; }}
"""


def open_entity(name: Name) -> None:
    """Goes to an entry's own page."""
    follow("index", kind=name[0], of=name[1])


def in_context(line: ContextLine) -> str:
    """Returns a mention between its words, as HTML."""
    before, name, after = map(escape, line.context[:3])
    note = " <small>(not found in the text)</small>" if line.context.at is None else ""
    return f'<span dir="auto">{before}<mark>{name}</mark>{after}</span>{note}'


def document_link(document: str, title: str, at: int | None) -> str:
    target = sends(["read", document, None if at is None else int(at)])
    return f'<button class="link" {target}>{escape(shortened(title, 50))}</button>'


def show_lines(lines: Iterable[str]) -> list[object] | None:
    """Shows lines of HTML and follows their `document_link`s. Returns any other click."""
    clicked = clickable(
        f"<ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>", _STYLE, "entry-lines"
    )
    if clicked and clicked[0] == "read":
        follow("read", document=clicked[1], at=clicked[2])
    return clicked  # type: ignore[no-any-return]


def open_ties(index: NameIndex, name: Name, unit: str, other: Name | None = None) -> None:
    """Opens a name's mentions, or the sentences in which it stands with `other`."""
    st.session_state["entry tie"] = other
    _dialog(index, name, unit)


@st.dialog("In the texts", width="large", on_dismiss="rerun")
def _dialog(index: NameIndex, name: Name, unit: str) -> None:
    if not (entry := index.find(name)):
        sentence(f"{index.layer} does not have {name[1]} ({name[0]}) {index.scope}.")
        return
    st.markdown(f"**{plain(shortened(entry.name, 120))}** {plain(size_sentence(index, entry))}")
    link("index", "Its own page", kind=entry.label, of=entry.name)
    if other := _tie_choice(network := Network(index, unit), entry):
        _passages(network, entry, other)
        return
    listing = "mentions", repr([index.layer, entry.key]), entry.mentions, LINES
    lines = index.lines(entry.entry, first_row(*listing), LINES)
    show_lines(f"{in_context(x)} {document_link(x.document, x.title, x.context.at)}" for x in lines)
    page_buttons(*listing)


def size_sentence(index: NameIndex, entry: IndexEntry) -> str:
    """Returns what follows an entry's name."""
    counts = f"{counted(entry.mentions, 'mention')} in {counted(entry.documents, 'document')}"
    return f"({entry.label}) has {counts}, going by {index.layer} {index.scope}."


def _tie_choice(network: Network, entry: IndexEntry) -> IndexEntry | None:
    """Offers every name tied to this one, drawn or not, and returns the one chosen."""
    weights, chosen = network.neighbours(entry.entry, MOST_OFFERED), st.session_state["entry tie"]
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
        LINES,
    )
    passages = network.passages(entry.entry, other.entry, first_row(*listing), LINES)
    sentence(f"{entry.name} and {other.name} stand together in {counted(total, network.unit)}.")
    show_lines(
        f"{_marked(p)} {document_link(p.document, p.title, p.marks[0][0])}" for p in passages
    )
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
