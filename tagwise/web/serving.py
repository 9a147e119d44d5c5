"""Runs the app for other people."""

import gc
from importlib import import_module

from tagwise.hosting.host import Host
from tagwise.hosting.reach import own_addresses
from tagwise.ui import menu
from tagwise.ui.visitor import streamlit_options
from tagwise.web.launch import launch
from tagwise.wording import duration, listed

_EVERYWHERE = "0.0.0.0"
_SLOW_IMPORTS = ("scipy.special", "scipy.optimize", "scipy.stats", "networkx")
"""Libraries that pages import when they first need them."""


def serve(server: Host, address: str | None, port: int, *, browser: bool) -> int:
    options = {
        "server.address": address or _EVERYWHERE,
        "logger.hideWelcomeMessage": "true",
        **streamlit_options(server.settings),
    }
    return launch(port=port, browser=browser, options=options)


def prepare(server: Host) -> None:
    """Does now what would otherwise hold up the first clicks of a whole room."""
    for name in menu.PAGES:
        menu.load(name)
    for library in _SLOW_IMPORTS:
        import_module(library)
    gc.collect()
    gc.freeze()  # Going through all of this again would pause every visitor at once.


def announcement(server: Host, address: str | None, port: int) -> str:
    """Returns what the host needs to know, for the terminal."""
    settings = server.settings
    places = own_addresses() if address in (None, _EVERYWHERE, "::") else [str(address)]
    links = [f"http://{f'[{place}]' if ':' in place else place}:{port}" for place in places]
    key = f"up to {settings.key_tokens:,} tokens" if settings.key_tokens else "not used"
    lines = [
        f"Give visitors this address: {listed(links, 'or')}",
        "Do not copy the one in your browser, which opens your own workspace.",
        f"Taggers: {listed(server.policy.models or ()) or 'none'}. Your key: {key}.",
        f"Workspaces are kept for {duration(settings.keep_hours * 3600)} after their last use, "
        f"in {server.visitors.folder}.",
    ]
    if server.original:
        lines.append(f"Each visitor gets a copy of {server.original.title}.")
    return "\n".join([*lines, "Press Ctrl+C to stop."])
