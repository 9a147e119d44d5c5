"""Turns the options that commands share into choices."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from scoring.lenses import lenses
from tagwise.cli.base import catch_up, say
from tagwise.derived.gold_versions import versions
from tagwise.errors import TagwiseError
from tagwise.query.choices import Choices, default_labels, filled_layers, label_map, labels_in
from tagwise.store.study import Study
from tagwise.wording import listed


def chosen(study: Study, options: Namespace, gold: str | None = None) -> Choices:
    """Returns the choices that a command's options come to.

    Of what was chosen in the app, only the label map and the lenses' options carry over.
    """
    catch_up(study)
    edits = study.settings.get("label_map", {})
    given = getattr(options, "systems", None)
    own = versions(study, gold) if gold else []
    others = [name for name in filled_layers(study) if name not in own]
    systems = layer_names(study, given) if given else others
    wanted = getattr(options, "labels", None)
    layers = [gold, *systems] if gold else systems
    if not wanted:
        labels = default_labels(study, [gold] if gold else systems, edits)
    elif wanted.lower() == "all":
        labels = tuple(labels_in(study, layers, edits))
    else:
        mapped, used = label_map(study, edits), labels_in(study, layers, edits)
        labels = tuple(dict.fromkeys(mapped[label.strip()] for label in wanted.split(",")))
        if unused := [label for label in labels if label not in used]:
            say(f"No layer uses {listed(unused, 'or')}. They use {listed(used) or 'no labels'}.")
    lens_options = study.settings.get("lens_options", {})
    names = [_lens(text, lens_options) for text in options.lens]
    if names:
        say(f"Lenses: {listed(dict.fromkeys(names))}.")
    return Choices(
        gold,
        tuple(systems),
        labels,
        lenses=tuple(dict.fromkeys(names)),
        lens_options=lens_options,
        label_map=edits,
    )


def saved_or_chosen(study: Study, options: Namespace) -> Choices:
    """Returns what was chosen in the app or with `ask`, but for what the options say otherwise."""
    saved = Choices.saved(study)
    gold = study.layer(options.gold).name if options.gold else saved.gold
    asked = chosen(study, options, gold)
    systems = asked.systems if getattr(options, "systems", None) else saved.systems
    own_labels = options.labels or (gold != saved.gold and not study.settings.get("labels"))
    return replace(
        saved,
        gold=gold,
        systems=tuple(name for name in systems if name != gold),
        labels=asked.labels if own_labels else saved.labels,
        lenses=asked.lenses or saved.lenses,
        lens_options=asked.lens_options,
    )


def layer_names(study: Study, given: str) -> list[str]:
    """Returns the layers in a comma-separated list. A layer's own name may hold commas too."""
    known, names = study.layers(None), []
    parts = given.split(",")
    while parts:
        sizes = range(len(parts), 0, -1)
        size = next((n for n in sizes if ",".join(parts[:n]).strip() in known), 1)
        names.append(study.layer(",".join(parts[:size]).strip()).name)
        del parts[:size]
    return list(dict.fromkeys(names))


def _lens(text: str, lens_options: dict[str, dict[str, Any]]) -> str:
    """Reads 'anchor:every_occurrence=yes' or '0max:labels=LOC,ORG' into `lens_options`."""
    name, _, setting = text.partition(":")
    if setting and name in lenses():
        option, _, value = setting.partition("=")
        option, defaults = option.replace("-", "_"), lenses()[name].defaults
        if option not in defaults:
            raise TagwiseError(
                f"The lens {name} has no option {option}. It has {listed(defaults) or 'none'}."
            )
        parsed: object = value
        if isinstance(defaults[option], bool):
            parsed = value.lower() not in ("no", "false", "0")
        elif isinstance(defaults[option], list):
            parsed = value.split(",")
        lens_options.setdefault(name, {})[option] = parsed
    return name
