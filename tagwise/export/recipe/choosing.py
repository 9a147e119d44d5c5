"""A recipe's way of scoring, as the choices of one study."""

from collections.abc import Mapping
from typing import Any

from tagwise.corpus.labels import in_order
from tagwise.derived.gold_versions import versions
from tagwise.query.choices import (
    Choices,
    default_labels,
    filled_layers,
    label_map,
    labels_in,
    save_systems,
)
from tagwise.store.study import Study

_PLAIN = ("mode", "counting", "average", "beta", "lens_options", "label_map")


def choices_of(study: Study, scoring: Mapping[str, Any]) -> Choices:
    """Returns the choices that a recipe makes.

    What is left open has its default, except the gold. Raises for a layer that is not there.
    """
    gold = study.layer(scoring["gold"]).name if "gold" in scoring else Choices.saved(study).gold
    golds = versions(study, gold) if gold in study.layers() and gold else [gold]
    named = scoring.get("systems") or [name for name in filled_layers(study) if name not in golds]
    systems = [study.layer(name).name for name in dict.fromkeys(named) if name != gold]
    edits, wanted = scoring.get("label_map", {}), scoring.get("labels")
    if not wanted:
        labels = default_labels(study, [gold] if gold else systems, edits)
    elif [label.lower() for label in wanted] == ["all"]:
        labels = tuple(labels_in(study, [*filter(None, [gold]), *systems], edits))
    else:
        labels = tuple(in_order(map(label_map(study, edits).__getitem__, wanted)))
    plain = {key: scoring[key] for key in _PLAIN if key in scoring}
    return Choices(gold, tuple(systems), labels, lenses=tuple(scoring.get("lenses", ())), **plain)


def save_choices(study: Study, choices: Choices) -> None:
    """Saves a recipe's choices in the study. So that the app shows the same."""
    with study.transaction():
        stated = ("labels", "lenses", *_PLAIN, *(["gold"] if choices.gold else []))
        study.settings.update({key: getattr(choices, key) for key in stated})
        save_systems(study, list(choices.systems))
