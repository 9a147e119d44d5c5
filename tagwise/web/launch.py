"""Runs Streamlit on the app, reachable from this machine alone unless told otherwise."""

import threading
import time
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from streamlit import runtime
from streamlit.components.v2 import manifest_scanner
from streamlit.web import cli

SCRIPT = Path(__file__).with_name("streamlit_app.py")


def launch(
    *, port: int | None = None, browser: bool = True, options: Mapping[str, object] | None = None
) -> int:
    """Returns when the server stops. `options` are Streamlit's. The theme is in this folder."""
    flags = {"server.address": "127.0.0.1", "browser.serverAddress": "localhost", **(options or {})}
    if port is not None:
        flags["server.port"] = port
    if not browser:
        flags["server.headless"] = "true"
    arguments = ["run", str(SCRIPT), *(f"--{name}={value}" for name, value in flags.items())]
    # Streamlit would search every installed package for components, which is a third of its
    # start. Tagwise defines its own in code.
    manifest_scanner.scan_component_manifests = lambda max_workers=None: []
    threading.Thread(target=_load_first_page, daemon=True).start()
    return int(cli.main(arguments, prog_name="streamlit", standalone_mode=False) or 0)


def _load_first_page() -> None:
    """While the browser loads its own part. Any earlier, it would hold up the server."""
    while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
        time.sleep(0.05)
    import_module("tagwise.app")
    import_module("tagwise.pages.corpus")
