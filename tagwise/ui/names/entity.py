"""An entity's own page: its spellings, its mentions over time, its company and its passages."""

from functools import partial
from html import escape

import streamlit as st

from tagwise.corpus.coordinates import point_title, read_point
from tagwise.corpus.links import address, graph_of, short
from tagwise.errors import TagwiseError
from tagwise.names import decisions
from tagwise.names.authority import Name
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.network import Network
from tagwise.query.dates import document_dates, years
from tagwise.query.document_groups import over_time
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.explain import grid
from tagwise.ui.failures import keeping_refusal, show_kept_refusal
from tagwise.ui.figures import show_chart
from tagwise.ui.menu import link
from tagwise.ui.names.last_decision import last_decision
from tagwise.ui.names.paging import first_row, page_buttons
from tagwise.ui.names.passages import (
    LINES,
    MOST_OFFERED,
    document_link,
    in_context,
    open_entity,
    show_lines,
    size_sentence,
)
from tagwise.ui.names.splitting import other_entries, split_dialog
from tagwise.ui.progress import counting
from tagwise.ui.remembered import bound
from tagwise.ui.text import caption, plain, sentence
from tagwise.ui.timeline import bars_in_time
from tagwise.wording import counted, shortened

_COMPANY = 12
_REFUSED = "entity refusal"
_LINKS_STYLE = f"{grid.STYLE} p {{ margin: 0; font-size: 14px; line-height: 1.7; }}"


def asked_for() -> Name | None:
    """Returns the entity that the page's address names."""
    label, name = st.query_params.get("kind"), st.query_params.get("of")
    return (label, name) if label and name else None


def entity_panel(index: NameIndex, name: Name) -> None:
    if not (entry := index.find(name)):
        st.info(plain(f"{index.layer} does not have {name[1]} ({name[0]}) {index.scope}."))
        last_decision(index.study)
        link("index", "The whole index")
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.subheader(plain(shortened(entry.name, 120)), anchor=False, width="content")
        last_decision(index.study)
    show_kept_refusal(_REFUSED)
    sentence(f"{shortened(entry.name, 60)} {size_sentence(index, entry)}")
    texts, about = st.columns([5, 3], gap="large")
    with texts:
        _over_time(index, entry)
        _passages(index, entry)
    with about:
        _spellings(index, entry)
        _facts(index, entry)
        _company(index, entry)


def _over_time(index: NameIndex, entry: IndexEntry) -> None:
    mentions = index.per_document(entry.entry)
    sizes = over_time(index.study, mentions)
    if len(sizes) > 1 and sizes.any():
        figure = bars_in_time(sizes, "Mentions", 170)
        show_chart(
            figure,
            "mentions-in-time",
            "Its mentions over time",
            index.choices.lenses,
            layer=index.layer,
        )
        if undated := int(mentions[years(index.study).isna()[mentions.index]].sum()):
            caption(f"The chart leaves out {counted(undated, 'mention')} in undated documents.")


def _passages(index: NameIndex, entry: IndexEntry) -> None:
    listing = "mentions", repr([index.layer, entry.key]), entry.mentions, LINES
    lines = index.lines(entry.entry, first_row(*listing), LINES)
    dates = document_dates(index.study)["written"].fillna("")
    clicked = show_lines(
        f"{in_context(line)}<br><small>{escape(dates[line.document])}</small>"
        f"{document_link(line.document, line.title, line.context.at)}"
        f'<button class="link" {sends(["move", number])}>This is another</button>'
        for number, line in enumerate(lines)
    )
    page_buttons(*listing)
    if clicked and clicked[1] in range(len(lines)):
        split_dialog(index, entry, lines[int(str(clicked[1]))])


def _spellings(index: NameIndex, entry: IndexEntry) -> None:
    study, uses = index.study, index.spellings(entry.entry)

    def rename(typed: str) -> None:
        with keeping_refusal(_REFUSED):
            decisions.list_as(index, entry, typed)

    def separate(spelling: str | None) -> None:
        with keeping_refusal(_REFUSED):
            decisions.separate_spelling(index, entry, str(spelling))

    st.text_input("Listed as", **bound(study, "entry heading", entry.name, rename))
    if others := [
        name for name in dict.fromkeys([*uses, *index.merged_headings(entry)]) if name != entry.name
    ]:
        st.pills(
            "Other spellings. Click one to separate it",
            others[:100],
            wrap=True,
            format_func=lambda x: plain(
                f"{shortened(x, 50)}{f' ({uses[x]:,})' if x in uses else ''} ✕"
            ),
            **bound(study, "entry spellings", None, separate),
        )
    offered = other_entries(index, entry)
    st.selectbox(
        "Merge another name into it",
        offered,
        index=None,
        placeholder="Type or choose",
        accept_new_options=len(offered) == MOST_OFFERED,
        **bound(study, "entry merge", None, lambda x: decisions.take_in(index, entry, x or "")),
    )


def _facts(index: NameIndex, entry: IndexEntry) -> None:
    study = index.study

    def locate(typed: str) -> None:
        with keeping_refusal(_REFUSED):
            if not typed.strip():
                return decisions.take_coordinates(index, entry.key)
            try:
                decisions.give_facts(index, entry.key, point=read_point(typed))
            except ValueError:
                raise TagwiseError(
                    "Give the latitude and then the longitude, as in -27.4, 23.4."
                ) from None

    for identifier in entry.identifiers:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            title = plain(shortened(short(identifier), 40))
            if page := address(identifier):
                st.link_button(title, page, type="tertiary", icon=":material/open_in_new:")
            else:
                st.markdown(title, width="content")
            st.button(
                "Remove",
                key=f"remove {graph_of(identifier)!a}",
                type="tertiary",
                icon=":material/close:",
                on_click=partial(decisions.take_identifier, index, entry.key, identifier),
            )
    st.text_input(
        "Add an identifier",
        placeholder="Q1035, or a web address",
        **bound(
            study, "entry id", "", lambda typed: decisions.give_facts(index, entry.key, [typed])
        ),
    )
    if entry.label == "LOC" or entry.coordinates:
        shown = point_title(entry.coordinates) if entry.coordinates else ""
        st.text_input("Latitude, longitude", **bound(study, "entry point", shown, locate))


def _company(index: NameIndex, entry: IndexEntry) -> None:
    unit = "sentence" if index.study.settings.tie_unit != "paragraph" else "paragraph"
    with counting(index.study):
        neighbours = Network(index, unit).company(entry.entry, _COMPANY)
    if not neighbours:
        caption(f"It shares no {unit} with another name.")
        return
    caption(f"Most often in one {unit} with:")
    buttons = (
        f'<button class="link" {sends(name)}>{escape(shortened(name[1], 40))}</button>'
        f"&nbsp;({times:,})"
        for name, times in neighbours.items()
    )
    if clicked := clickable(f"<p>{' · '.join(buttons)}</p>", _LINKS_STYLE, "company"):
        open_entity(tuple(clicked))
