"""A study's one list of labels: people, places, organisations, the layers' and the user's own."""

from collections.abc import Iterable, Sequence
from typing import Any

from tagwise.corpus.label_set import Label, LabelSet, check_label
from tagwise.corpus.labels import CORE_LABELS, in_order
from tagwise.corpus.names import tidy
from tagwise.query.choices import Choices, filled_layers, label_map, labels_in, saved_labels
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.wording import counted, listed

_CHOSEN = (Saved.labels, Saved.goal_labels)
"""The settings that say which labels count, once the user or a goal has chosen."""


def study_labels(study: Study) -> LabelSet:
    """Returns every label of the study, as it is after the label map.

    They come in the order of the layers, so that a new layer leaves colours and keys as they were.
    """
    mapped, saved = label_map(study, study.settings.label_map), saved_labels(study)
    by_layer = (in_order(map(mapped.__getitem__, study.labels(name))) for name in study.layers())
    brought = (label for labels in by_layer for label in labels)
    names = dict.fromkeys([*CORE_LABELS, *brought, *saved])
    return LabelSet(saved.get(name, Label(name)) for name in names)


def add_label(study: Study, name: str, rule: str = "") -> Label:
    """Adds a label of the user's own, which then counts. 'Person' gives the PER that there is."""
    name = label_map(study, study.settings.label_map)[tidy(name)]
    with study.transaction():
        label = study_labels(study).get(name, Label(name))
        save_label(study, label._replace(rule=rule or label.rule, own=name not in CORE_LABELS))
        for setting in _CHOSEN:
            if chosen := study.settings[setting]:
                study.settings[setting] = in_order([*chosen, name])
    return study_labels(study)[name]


def save_label(study: Study, label: Label) -> None:
    """Saves a label's colour, key and rule. An empty colour or key becomes a free one."""
    label = label._replace(
        colour=label.colour.lower(), key=label.key.strip().upper(), rule=tidy(label.rule)
    )
    with study.transaction():
        others = [other for other in study_labels(study).values() if other.name != label.name]
        check_label(label, others)
        _save(study, saved_labels(study) | {label.name: LabelSet([*others, label])[label.name]})


def remove_label(study: Study, name: str) -> None:
    """Forgets what the user said of a label. It stays in the list while a layer uses it."""
    with study.transaction():
        _save(study, {other: x for other, x in saved_labels(study).items() if other != name})
        for setting in _CHOSEN:
            if name in study.settings[setting] and name not in CORE_LABELS:
                study.settings[setting] = [x for x in study.settings[setting] if x != name]


def choose_labels(study: Study, names: Iterable[str]) -> None:
    """Saves which labels count. One of the user's own that no layer has yet stays among them."""
    used = labels_in(study, list(filled_layers(study)), study.settings.label_map)
    waiting = [name for name in study_labels(study).own if name not in used]
    study.settings.labels = in_order([*names, *waiting])


def labels_to_mark(study: Study, choices: Choices) -> list[Label]:
    """Returns the labels to offer wherever a name is marked or corrected.

    People, places and organisations come together, so that a later goal can use any of them.
    """
    labels = study_labels(study)
    core = CORE_LABELS if set(choices.labels) & set(CORE_LABELS) else ()
    names = in_order([*choices.labels, *core, *labels.own])
    return [labels.get(name) or Label(name, labels.colour(name)) for name in names]


def prompt_labels(study: Study, usual: Sequence[str], typed: Sequence[str] = ()) -> dict[str, Any]:
    """Returns a language model's options `labels` and `rules`, where they are not its `usual`.

    It is asked for the `typed` labels, or else for its usual ones and the user's own.
    """
    mapped, labels = label_map(study, study.settings.label_map), study_labels(study)
    covered = {mapped[name] for name in usual}
    asked = list(typed) or [*usual, *(name for name in labels.own if name not in covered)]
    rules = labels.rules(labels)
    options = {
        "labels": asked if asked != list(usual) else None,
        "rules": {name: rules[mapped[name]] for name in asked if mapped[name] in rules},
    }
    return {name: value for name, value in options.items() if value}


def hidden_labels_note(study: Study, choices: Choices) -> str:
    """Returns a sentence on the labels that the chosen layers use and that do not count, if any."""
    used = labels_in(study, choices.layers, choices.label_map)
    hidden = [name or "(no label)" for name in used if name not in choices.labels]
    if len(hidden) > 4:
        hidden[3:] = [counted(len(hidden) - 3, "other label")]
    return f"Not counted: {listed(hidden)}." if hidden else ""


def _save(study: Study, labels: dict[str, Label]) -> None:
    study.settings.label_list = [label._asdict() for label in labels.values()]
