"""What the settings may hold beyond their types, for when they come from a file."""

from collections.abc import Callable
from typing import Any

from scoring.modes import MODES
from scoring.scores import AVERAGES
from tagwise.corpus.label_set import Label, check_label
from tagwise.query.selection import is_selection
from tagwise.store.settings import Saved, Setting


def _are_labels(entries: list[dict[str, Any]]) -> bool:
    kinds = Label.__annotations__
    for entry in entries:
        if "name" not in entry or any(type(v) is not kinds.get(k) for k, v in entry.items()):
            return False
        check_label(Label(**entry), ())
    return True


_ALLOWS: dict[str, Callable[[Any], bool]] = {
    Saved.label_list.name: _are_labels,
    Saved.selection.name: is_selection,
    Saved.mode.name: lambda mode: mode in MODES,
    Saved.counting.name: lambda counting: counting in ("standard", "paper"),
    Saved.average.name: lambda average: average in AVERAGES,
    Saved.beta.name: lambda beta: beta >= 0,
}


def check_setting(setting: Setting[Any], value: object) -> None:
    """Raises unless the setting may have this value."""
    setting.check(value)
    if setting.name in _ALLOWS and not _ALLOWS[setting.name](value):
        raise setting.refusal()
