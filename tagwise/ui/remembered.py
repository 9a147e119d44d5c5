"""Widgets whose value is a setting of the study, and so outlasts a page change or a reload."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from tagwise.store.settings import Setting
from tagwise.store.study import Study

T = TypeVar("T")


def bound(study: Study, key: str, value: T, save: Callable[[T], object]) -> dict[str, Any]:
    """Keyword arguments for a widget that shows `value`, and calls `save` on a change."""
    key = f"{key}-{study.identity[1]}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: save(st.session_state[key])}


def remembered(
    study: Study,
    setting: Setting[T],
    offered: Collection[Any] | None = None,
    usual: T | None = None,
) -> dict[str, Any]:
    """As in `st.radio("Unit", UNITS, **remembered(study, Saved.tie_unit, UNITS))`.

    `usual` stands in for the declared default. What is not among those `offered` gives way to the
    default, or else to the first of them.
    """
    default = setting.default if usual is None else usual
    wanted = study.settings.get(setting, default), default
    value = next((x for x in wanted if _is_offered(x, offered)), next(iter(offered or [default])))
    return bound(study, setting.name, value, partial(study.settings.__setitem__, setting))


def remembered_beside(
    study: Study,
    setting: Setting[list[Any]],
    usual: str | None,
    default: T,
    offered: Collection[str],
) -> dict[str, Any]:
    """As `remembered`, but the choice lapses when `usual` changes, such as the working layer."""
    return bound(
        study,
        setting.name,
        chosen_beside(study, setting, usual, default, offered),
        lambda new: study.settings.__setitem__(setting, [usual, new]),
    )


def chosen_beside(
    study: Study,
    setting: Setting[list[Any]],
    usual: str | None,
    default: T,
    offered: Collection[str],
) -> T:
    """Returns the value that `remembered_beside` shows."""
    saved = study.settings[setting]
    holds = len(saved) == 2 and saved[0] == usual and _is_offered(saved[1], offered)
    return saved[1] if holds else default


def _is_offered(value: object, offered: Collection[Any] | None) -> bool:
    values = value if isinstance(value, list) else [value]
    return offered is None or all(each in offered for each in values)
