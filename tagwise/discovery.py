"""Finds the taggers, formats, lenses and commands: ours, and those of installed packages."""

import importlib
import logging
import pkgutil
from importlib.metadata import entry_points
from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


def discover(kind: type[T], package: str, group: str | None = None) -> dict[str, T]:
    """Returns every `kind` defined at the top of a module of `package`, or in entry-point `group`,
    by name.

    All of the package's modules are imported, so they import heavy libraries where they use them. A
    plug-in cannot replace one of ours, and one that fails to load is skipped with a warning.
    """
    by_name: dict[str, T] = {}
    for info in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        members = vars(importlib.import_module(info.name)).values()
        by_name.update({member.name: member for member in members if isinstance(member, kind)})
    for entry in entry_points(group=group) if group else ():
        try:
            plugin = entry.load()
            if not isinstance(plugin, kind):
                raise TypeError(f"it is not a {kind.__name__}")
        except Exception as error:
            logging.getLogger(__name__).warning("Skipped the plug-in %s: %s", entry.value, error)
        else:
            by_name.setdefault(plugin.name, plugin)
    return by_name
