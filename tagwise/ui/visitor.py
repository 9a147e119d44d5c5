"""Who is looking: the one user of this computer, or a visitor with a private link."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from tagwise.errors import TagwiseError
from tagwise.hosting import host
from tagwise.hosting.host import Host
from tagwise.hosting.reach import comes_from_elsewhere, is_loopback
from tagwise.hosting.settings import HostSettings, read_settings
from tagwise.store.workspace import Workspace
from tagwise.ui.text import plain
from tagwise.wording import byte_size, duration

_TOKEN = "workspace token"
_GONE = "That workspace has expired or was deleted, or its link is incomplete. This is a new one."


def enter() -> bool:
    """Starts each run. Says whether the tab has just been given another workspace."""
    server = _server()
    if server is None:
        if comes_from_elsewhere(st.context.headers):
            raise TagwiseError(
                "This Tagwise was started for one person, and opens only at localhost. "
                "To let others in through a proxy or a tunnel, start it with: tagwise serve"
            )
        return False
    before = st.session_state.get(_TOKEN)
    token = before or st.query_params.get("workspace")
    if not (token and server.visitors.visit(token)):
        if token:
            st.warning(_GONE)
        token = server.visitors.admit()
        st.query_params.clear()
        st.toast(
            "This workspace is yours alone. Bookmark the page: its address is the only way back.",
            icon=":material/bookmark:",
            duration="long",
        )
    st.session_state[_TOKEN] = token
    if st.query_params.get("workspace") != token:
        st.query_params["workspace"] = token
    _private_link(server, token)
    return token != before


def workspace() -> Workspace:
    """Returns this user's workspace. On a shared server it is never the host's own."""
    server = host.current()
    if server is None:
        return Workspace.default()
    if visited := server.visitors.visit(st.session_state.get(_TOKEN, "")):
        return visited
    raise TagwiseError("This workspace has expired. Reload the page to start a new one.")


def _server() -> Host | None:
    """Shared mode is the default wherever the server listens to other computers."""
    server = host.current()
    if server is None:
        if file := os.environ.get("TAGWISE_HOSTING"):
            server = host.share(read_settings(Path(file)))
        elif not (
            is_loopback(config.get_option("server.address")) or config.get_option("global.appTest")
        ):
            server = host.share(HostSettings())
    if server:
        server.guard_key()
        for name, value in streamlit_options(server.settings).items():
            if config.get_option(name) != value:
                config.set_option(name, value)
    return server


def streamlit_options(settings: HostSettings) -> dict[str, object]:
    return {
        "server.maxUploadSize": settings.upload_mb,
        "client.showErrorDetails": "none",
    }


def _private_link(server: Host, token: str) -> None:
    settings = server.settings
    page = urlsplit(st.context.url or "")._replace(query=f"workspace={token}", fragment="")
    with st.sidebar.popover("Keep your link", icon=":material/bookmark:", width="stretch"):
        st.write(
            "Bookmark or copy this link: it is the only way back to your work. "
            "Anyone who has it can read and change your studies."
        )
        st.code(page.geturl(), language=None, wrap_lines=True, width=440)
        st.caption(
            f"Your workspace is deleted {duration(settings.keep_hours * 3600)} after your last "
            f"visit, so save what you need on the Export page. It holds "
            f"{byte_size(settings.disk_mb * 1e6)}. The host of this server can read it. "
            f"{plain(settings.notice)}"
        )
        sure = st.checkbox("I no longer need my studies", key=f"leave {token}")
        st.button(
            "Delete my workspace",
            icon=":material/delete:",
            disabled=not sure,
            on_click=_leave,
            args=(server, token),
        )


def _leave(server: Host, token: str) -> None:
    server.visitors.remove(token)
    st.session_state.clear()
    st.query_params.clear()
