"""Turns the options that commands share into choices."""

from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from scoring.lenses import lenses
from tagwise.cli.base import say
from tagwise.errors import TagwiseError
from tagwise.query.choices import Choices, labels_in, resolve
from tagwise.query.selection import narrowed, selection_sentence, stated_selection
from tagwise.store.study import Study
from tagwise.wording import listed

if TYPE_CHECKING:
    from tagwise.names.index import NameIndex


def chosen(study: Study, options: Namespace, gold: str | None = None) -> Choices:
    """Returns the choices that a command's options come to.

    Of what was chosen in the app, only the label map and the lenses' options carry over.
    """
    return _resolved(study, options, {"gold": gold}, afresh=True)


def index_of(study: Study, options: Namespace) -> "NameIndex":
    """Returns the index of --layer, or else of the names that the app opens on."""
    from tagwise.decide.working_layer import working_layer
    from tagwise.names.index import NameIndex

    if not (layer := options.layer or working_layer(study)):
        raise TagwiseError("There are no names to index yet. Run a tagger first.")
    if study.layer(layer).task != "ner":
        raise TagwiseError(f"The layer {layer} holds no names. Choose another.")
    options.systems = layer
    return NameIndex(study, replace(chosen(study, options), gold=Choices.saved(study).gold), layer)


def selected(study: Study, options: Namespace) -> Study:
    """Returns the study with only the documents that --years and --where select."""
    if options.years is not None or options.where:
        return announced(narrowed(study, stated_selection(study, options.years, options.where)))
    return announced(narrowed(study)) if options.selected_in_app else study


def announced(study: Study) -> Study:
    """Says which documents are selected, if not all are. Raises if none is."""
    if study.selection and not study.document_count():
        raise TagwiseError(f"No document is in the selection ({study.selection}).")
    if study.selection:
        say(selection_sentence(study))
    return study


def saved_or_chosen(study: Study, options: Namespace) -> Choices:
    """Returns what was chosen in the app or with `ask`, but for what the options say otherwise."""
    gold = {"gold": study.layer(options.gold).name} if options.gold else {}
    return _resolved(study, options, gold, afresh=False)


def _resolved(study: Study, options: Namespace, stated: dict[str, Any], *, afresh: bool) -> Choices:
    """Adds the options to what is `stated`, and says what is unusual in them."""
    if systems := getattr(options, "systems", None):
        stated["systems"] = layer_names(study, systems)
    if labels := getattr(options, "labels", None):
        stated["labels"] = [label.strip() for label in labels.split(",")]
    stated["lens_options"] = lens_options = study.settings.lens_options
    stated["lenses"] = list(dict.fromkeys(_lens(text, lens_options) for text in options.lens))
    choices = resolve(study, stated, afresh=afresh)
    used = labels_in(study, choices.layers, choices.label_map)
    if labels and (unused := [label for label in choices.labels if label not in used]):
        say(f"No layer uses {listed(unused, 'or')}. They use {listed(used) or 'no labels'}.")
    if stated["lenses"]:
        say(f"Lenses: {listed(stated['lenses'])}.")
    return choices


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
