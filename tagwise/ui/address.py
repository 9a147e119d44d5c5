"""What a page shows is in its address, so that a reload and a shared link show the same."""

from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from tagwise.store.study import Study
from tagwise.ui.remembered import bound

_PLACE = ("study", "workspace")
"""Every link keeps these, so that it also works in a new tab."""


def with_place(parameters: Mapping[str, object]) -> dict[str, str]:
    """Returns an address's query: what says whose study this is, and the parameters not None."""
    kept = {name: value for name, value in st.query_params.items() if name in _PLACE}
    return kept | {name: str(value) for name, value in parameters.items() if value is not None}


def point_to(parameters: Mapping[str, str | None]) -> None:
    """Replaces the page's parameters."""
    wanted = with_place(parameters)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def change(**parameters: str | None) -> None:
    """Changes these parameters, keeps the others, and goes back to a list's first page."""
    point_to({**st.query_params.to_dict(), "page": None, **parameters})


def page_number() -> int:
    """Returns the parameter `page`, or 0."""
    wanted = st.query_params.get("page", "")
    return int(wanted) if wanted.isdecimal() and len(wanted) < 10 else 0


def in_address(
    study: Study, name: str, allowed: Collection[str], default: str | None = None
) -> dict[str, Any]:
    """Returns keyword arguments for a widget whose value is a parameter."""
    value = st.query_params.get(name)
    shown = value if value in allowed else default
    return bound(study, f"address {name}", shown, lambda new: change(**{name: new}))
