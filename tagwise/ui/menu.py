"""The pages, and links between them."""

import secrets
from collections.abc import Collection
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from urllib.parse import urlencode

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from tagwise.ui.address import with_place

SECTIONS = {
    "1. Prepare": {"corpus": ("Corpus", "library_books"), "taggers": ("Taggers", "sell")},
    "2. Look": {
        "compare": ("Compare", "leaderboard"),
        "read": ("Read", "menu_book"),
        "errors": ("Errors", "troubleshoot"),
    },
    "3. Decide": {"check": ("Check", "fact_check"), "verdict": ("Verdict", "gavel")},
    "4. Use": {
        "names": ("Names", "hub"),
        "counts": ("Counts", "bar_chart"),
        "export": ("Export", "download"),
    },
    "More": {
        "linking": ("Entity linking", "link"),
        "slots": ("Slot filling", "table_rows"),
        "content": ("Content extraction", "web"),
    },
}
"""Each page's module in `pages`, with its title and icon. The last section is folded."""

PAGES = {name: entry for section in SECTIONS.values() for name, entry in section.items()}

PARTS = {
    "errors": {
        "mistakes": "What goes wrong?",
        "every_error": "Every error",
        "error_groups": "Where?",
        "doubtful_gold": "Is the gold wrong?",
        "runs": "Two runs",
    },
    "check": {
        "goal": "Goal",
        "spot_check": "Spot check",
        "together": "Judge together",
        "make_gold": "Mark passages",
    },
    "names": {
        "index": "Index",
        "merging": "Who is who",
        "identify": "Identifiers",
        "map": "Map",
        "network": "Network",
        "correspondents": "Who wrote to whom",
        "two_networks": "Two networks",
    },
}
"""The parts of a page, each with an address of its own and a title."""

_OTHER_PAGES = {"manual": ("Manual", "help")}
_PAGE_AT = {name: name for name in PAGES | _OTHER_PAGES} | {
    address: name for name, parts in PARTS.items() for address in parts
}
_ADDRESS, _PART = "current address", "current part"
_FRONT = "corpus"
_PACKAGE = Path(__file__).parents[1]
_FOLDER = _PACKAGE / "pages" if (_PACKAGE / "pages").is_dir() else _PACKAGE.parent / "pages"
"""A wheel carries the pages inside the package, and a checkout has them beside it."""


@cache
def load(name: str) -> ModuleType:
    """Imports a page's file, whose `show` lays the page out."""
    spec = spec_from_file_location(f"tagwise.pages.{name}", _FOLDER / f"{name}.py")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def page(address: str) -> StreamlitPage:
    """Returns the page, or part of one, at an address. Its file is imported when first shown."""
    return _page(address, url_path=address)


def current_page() -> StreamlitPage:
    """Declares the pages, and returns the one that the address asks for."""
    current = st.navigation([_front_page(), *map(page, _PAGE_AT)], position="hidden")
    st.session_state.update({_ADDRESS: current.url_path, _PART: None})
    return current


def draw(done: Collection[str]) -> None:
    """Draws the menu, with a tick at the pages whose work is `done`.

    Streamlit's own drops the address's parameters. They say whose study this is, and are all that
    a new tab or a restarted server has to go by.
    """
    *steps, (folded, more) = SECTIONS.items()
    for section, entries in steps:
        st.caption(section.replace(".", r"\."))
        for name in entries:
            with st.container(key=f"{'done' if name in done else 'open'}-{name}"):
                _entry(name)
    with st.expander(folded, expanded=open_page_name() in more), st.container(gap=None):
        for name in more:
            _entry(name)


def current_part(default: str | None = None) -> str:
    """Returns the part that the address names. At the page's own, it is `default` or the first."""
    address, parts = st.session_state[_ADDRESS], PARTS[open_page_name()]
    part = address if address in parts else default or st.session_state[_PART] or next(iter(parts))
    st.session_state[_PART] = part
    return str(part)


def draw_parts() -> None:
    """Draws the row of links between the open page's parts, if it has several."""
    kept = with_place({"mode": st.query_params.get("mode")})
    if len(parts := PARTS.get(open_page_name(), {})) > 1:
        with st.container(horizontal=True, gap="xsmall", key="parts"):
            for address, title in parts.items():
                here = address == current_part()
                with st.container(key="part-here" if here else None, width="content"):
                    st.page_link(page(address), label=title, icon="", query_params=kept)


def _entry(name: str) -> None:
    """Streamlit highlights a link only if it leads to the very address that is open."""
    target = _open_address() if name == open_page_name() else page(name)
    st.page_link(target, label=PAGES[name][0], query_params=with_place({}), width="stretch")


def open_page_name() -> str:
    """Returns the name of the page that is open, whichever of its parts is."""
    return _PAGE_AT[st.session_state[_ADDRESS] or _FRONT]


def _open_address() -> StreamlitPage:
    return page(address) if (address := st.session_state[_ADDRESS]) else _front_page()


def _front_page() -> StreamlitPage:
    """The bare address. Links avoid it: in a new tab, they would open the page they are on."""
    return _page(_FRONT, url_path="front", default=True)


def _page(address: str, *, url_path: str, default: bool = False) -> StreamlitPage:
    name = _PAGE_AT[address]
    title, icon = (PAGES | _OTHER_PAGES)[name]
    return st.Page(
        lambda: load(name).show(),
        title=title,
        icon=f":material/{icon}:",
        url_path=url_path,
        default=default,
    )


def link(name: str, label: str, **parameters: str) -> None:
    """Links to a page or a part. `label` is Markdown. `parameters` go into the address."""
    st.page_link(page(name), label=label, query_params=with_place(parameters))


def next_step(name: str, label: str, **parameters: str) -> None:
    """Ends a page with where to go on."""
    st.divider()
    link(name, f"**Next:** {label}", **parameters)


def go(name: str, **parameters: object) -> None:
    st.switch_page(page(name), query_params=with_place(parameters))


def follow(address: str, **parameters: object) -> None:
    """Goes to a page so that Back returns in one press. Parameters that are None are left out.

    `st.switch_page` adds two entries to the browser's history, the first of them this page with
    the other's parameters. So the browser adds the one entry, and tells Streamlit as Back does.
    """
    target = f"{address}?{urlencode(with_place(parameters))}"
    script = (
        f"history.pushState({{}}, '', '{target}'); dispatchEvent(new PopStateEvent('popstate'))"
    )
    st.html(f"<script>{script} // {secrets.token_hex(4)}</script>", unsafe_allow_javascript=True)


def read_document(document: str, at: int | None = None) -> None:
    """Opens the Read page on a document, at a position in its text."""
    go("read", document=document, at=at)
