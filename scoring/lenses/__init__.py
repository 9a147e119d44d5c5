"""Lenses: each module defines one or more."""

from functools import cache

from scoring.lenses.base import Lens
from tagwise.discovery import discover

COMMON = ("anchor", "annotated-only", "trim", "titles")
"""The lenses that most comparisons need, the likeliest first."""


@cache
def lenses() -> dict[str, Lens]:
    """Returns every lens by name, in the order in which they are applied."""
    discovered = discover(Lens, __name__, "tagwise.lenses").values()
    return {lens.name: lens for lens in sorted(discovered, key=lambda lens: lens.order)}
