"""A recipe's way of scoring, as the choices of one study."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tagwise.query.choices import Choices, resolve, save_systems
from tagwise.store.study import Study

_PLAIN = ("mode", "counting", "average", "beta", "lens_options", "label_map")


def choices_of(study: Study, scoring: Mapping[str, Any]) -> Choices:
    """Returns the choices that a recipe makes.

    What is left open has its default, except the gold. Raises for a layer that is not there.
    """
    if "gold" in scoring:
        study.layer(scoring["gold"])
    stated = {"label_map": {}, "lens_options": {}, **scoring}
    choices, layers = resolve(study, stated, afresh=True), study.layers(None)
    systems = [name for name in choices.systems if name != choices.gold]
    if not scoring.get("systems"):
        systems = [name for name in systems if not layers[name].by_people] or systems
    return replace(choices, systems=tuple(systems))


def save_choices(study: Study, choices: Choices) -> None:
    """Saves a recipe's choices in the study, so that the app shows the same."""
    with study.transaction():
        stated = ("labels", "lenses", *_PLAIN, *(["gold"] if choices.gold else []))
        study.settings.update(**{key: getattr(choices, key) for key in stated})
        save_systems(study, list(choices.systems))
