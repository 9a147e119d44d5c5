"""Giving names identifiers and coordinates: from a table, the gazetteers, or a service."""

from collections.abc import Callable
from functools import partial
from html import escape
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ner_runners.linkers import checked_address
from tagwise.corpus.coordinates import point_title
from tagwise.corpus.links import address, short
from tagwise.hosting import host
from tagwise.names.identifying import GAZETTEERS, Identifying
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.reconciliation import SERVICES, Candidate
from tagwise.store.settings import Saved
from tagwise.ui.failures import keeping_refusal, show_kept_refusal, showing_refusal
from tagwise.ui.names.index import index_downloads
from tagwise.ui.names.last_decision import last_decision
from tagwise.ui.names.passages import document_link, in_context, show_lines
from tagwise.ui.names.tables import table_upload
from tagwise.ui.presses import once
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted, shortened

_TABLE, _OTHER = "table", "other"
_AT_A_TIME, _SHOWN = 50, 20
_SKIPPED, _REFUSED = "names skipped", "lookup refusal"


def identify_panel(index: NameIndex, left: DeltaGenerator, right: DeltaGenerator) -> None:
    """Shows the work with one source, which is chosen in the two places."""
    study, entries = index.study, index.scan_entries().select("identifier", "latitude").collect()
    sources = _sources(index)
    saved = remembered(study, Saved.identify_with, sources)
    source = left.selectbox("Identify them with", sources, format_func=sources.__getitem__, **saved)
    identified = counted(int((entries["identifier"] != "").sum()), "has", "have")
    sentence(
        f"Of the {counted(len(entries), 'name')} of {index.layer} {index.scope}, {identified} an "
        f"identifier. With coordinates: {entries['latitude'].count():,}."
    )
    last_decision(study)
    with showing_refusal():
        if source == _OTHER:
            source = _typed_address(index, right)
        if source == _TABLE:
            table_upload(index)
        elif source:
            _work(Identifying(index, source))
    index_downloads(index)


def _sources(index: NameIndex) -> dict[str, str]:
    """A shared server's visitors reach only the services that its host offers."""
    shared = host.current()
    offered = SERVICES if not shared or shared.settings.lookups is None else shared.settings.lookups
    sources = {GAZETTEERS: "Your gazetteers"} if index.authority.listed.gazetteers else {}
    sources[_TABLE] = "A list or gazetteer that you upload"
    sources |= {url: f"{SERVICES.get(url, url)}, online" for url in offered}
    return sources if shared else sources | {_OTHER: "Another reconciliation service"}


def _typed_address(index: NameIndex, place: DeltaGenerator) -> str:
    settings = index.study.settings

    def save(typed: str) -> None:
        with keeping_refusal(_REFUSED):
            settings.lookup_address = typed.strip() and checked_address(typed)

    typed = bound(index.study, "lookup address", settings.lookup_address, save)
    place.text_input("Its address, as for OpenRefine", **typed)
    show_kept_refusal(_REFUSED)
    return settings.lookup_address


def _work(work: Identifying) -> None:
    if work.source != GAZETTEERS:
        _sending(work)
    show_kept_refusal(_REFUSED)
    skipped = st.session_state.setdefault(_SKIPPED, set())
    waiting = work.waiting()
    if entry := next((entry for entry in waiting if entry.key not in skipped), None):
        with st.container(border=True, gap="xsmall"):
            _judge(work, entry, len(waiting))
    elif waiting:
        st.info("You skipped the rest.")
    elif work.source == GAZETTEERS:
        st.info("Your gazetteers have no match to judge for the places that lack coordinates.")
    elif work.looked_up:
        st.info("No candidate is left to judge.")
    if (waiting and not entry) or work.looked_up:
        keeps = "What you accepted stays, and the rest is offered or looked up again."
        st.button("Start over", type="tertiary", help=keeps, on_click=_start_over, args=[work])


def _start_over(work: Identifying) -> None:
    work.start_over()
    st.session_state[_SKIPPED].clear()


def _sending(work: Identifying) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            f"Look up the next {_AT_A_TIME} names",
            type="secondary" if work.looked_up else "primary",
        )
        caption(
            f"This sends only the names and their kind to {urlsplit(work.source).hostname}, and "
            f"no text around them. Looked up so far: {work.looked_up:,}."
        )
    if pressed:
        bar, looked_up = st.progress(0.0, "Waiting for the service"), work.looked_up
        st.button("Stop", help="What has come in is saved.")
        with keeping_refusal(_REFUSED):
            for share in work.look_up(_AT_A_TIME):
                bar.progress(share, "Looking up")
            if work.looked_up == looked_up:
                st.session_state[_REFUSED] = (
                    "No name is left to send, or the service answered none."
                )
        st.rerun()


def _judge(work: Identifying, entry: IndexEntry, waiting: int) -> None:
    """Each button's key names the entry, so a late second press cannot judge the next one."""
    key, size = ascii(entry.key), counted(entry.mentions, "mention")
    rest = f"({entry.label}, {size}): which of these is it? Names to judge: {waiting:,}."
    st.markdown(f"**{plain(shortened(entry.name, 80))}** {plain(rest)}")
    lines = work.index.lines(entry.entry, 0, 2)
    show_lines(f"{in_context(x)} {document_link(x.document, x.title, x.context.at)}" for x in lines)
    with st.container(gap="xxsmall"):
        for number, candidate in enumerate(
            work.candidates(entry)[: None if work.source != GAZETTEERS else _SHOWN], 1
        ):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.button(
                    "Accept",
                    key=f"accept {number} {key}",
                    size="small",
                    shortcut=str(number) if number < 10 else None,
                    on_click=once("identify", partial(_safely, work.accept, entry, candidate)),
                )
                st.html(_described(candidate))
    with st.container(horizontal=True, gap="xsmall"):
        refuse = once("identify", partial(work.refuse, entry))
        st.button("None of these", key=f"none {key}", shortcut="N", on_click=refuse)
        skip = partial(st.session_state[_SKIPPED].add, entry.key)
        st.button("Skip", key=f"skip {key}", shortcut="S", type="tertiary", on_click=skip)
        if work.may_have_more(entry):
            further = partial(_safely, work.look_further, entry)
            st.button("More candidates", key=f"more {key}", type="tertiary", on_click=further)


def _safely(action: Callable[..., None], *arguments: object) -> None:
    with keeping_refusal(_REFUSED):
        action(*arguments)


def _described(candidate: Candidate) -> str:
    point = point_title(candidate.coordinates) if candidate.coordinates else ""
    parts = [f"<b>{escape(candidate.name)}</b>", escape(candidate.description), point]
    for identifier in candidate.identifiers[:1]:
        title, page = escape(shortened(short(identifier), 40)), address(identifier)
        linked = f'<a href="{escape(page or "")}" target="_blank" rel="noreferrer">{title}</a>'
        parts.append(linked if page else title)
    return f'<span style="font-size:14px">{" · ".join(filter(None, parts))}</span>'
