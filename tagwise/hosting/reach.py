"""Whether others can reach the app."""

import socket
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

ROOM_PATHS = ("/room/{token}", "/room/{token}/{seat}")
_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def is_loopback(address: str | None) -> bool:
    """Says whether only this machine can reach the address.

    No address is every address, as it is for a server.
    """
    try:
        return ip_address(address or "").is_loopback
    except ValueError:
        return (address or "").lower().rstrip(".").rpartition(".")[2] == "localhost"


def comes_from_elsewhere(headers: Mapping[str, str]) -> bool:
    """Says whether a request to a loopback port was passed on, or was meant for another name."""
    given = {name.lower(): value for name, value in headers.items()}
    addresses = [given.get("origin"), given.get("host") and f"//{given['host']}"]
    try:
        local = all(is_loopback(urlsplit(address).hostname) for address in addresses if address)
    except ValueError:
        return True
    return not local or any(name in given for name in _PROXIES)


def own_addresses() -> list[str]:
    """Returns those at which other computers may reach this one."""
    addresses = (
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET
    )
    usable = [
        a for a in addresses if not (ip_address(a).is_loopback or ip_address(a).is_link_local)
    ]
    return usable or ["localhost"]
