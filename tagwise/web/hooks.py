"""What every entry point hands to `st.App`, which each must call itself for Streamlit to see it."""

import threading
import webbrowser
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tagwise.hosting.reach import ROOM_PATHS
from tagwise.ui.failures import explain_failure
from tagwise.web.memory import configure_allocators


@asynccontextmanager
async def open_browser(_: object) -> AsyncGenerator[None]:
    """Opens a tab once the port is known, which Streamlit does only for plain scripts."""
    if not st.get_option("server.headless"):
        host, port = st.get_option("browser.serverAddress"), st.get_option("server.port")
        address = f"http://{host}:{port}/{st.get_option('server.baseUrlPath')}"
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    yield


@asynccontextmanager
async def _lifespan(app: object) -> AsyncGenerator[None]:
    configure_allocators()
    async with open_browser(app):
        yield


async def _room(request: Request) -> Response:
    from tagwise.hosting.room_site import respond  # Too slow for the app's start.

    return await respond(request)


HOOKS: dict[str, Any] = {
    "on_script_error": explain_failure,
    "lifespan": _lifespan,
    "routes": [Route(path, _room, methods=["GET", "POST"]) for path in ROOM_PATHS],
}
