"""What the user chose to compare, and how. Each choice is a setting of the study."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from scoring.lenses import lenses
from tagwise.corpus.label_set import Label
from tagwise.corpus.labels import CORE_LABELS, LabelMap, in_order
from tagwise.corpus.model import Layer
from tagwise.query.catalogue import layer_size
from tagwise.store.settings import Saved
from tagwise.store.study import Study

_GOLD = re.compile(r"gold(?:en|standard|set|data|labels|annotations?)?")


@dataclass(frozen=True, slots=True)
class Choices:
    """What is scored, and how. `resolve` makes them."""

    gold: str | None = None
    systems: tuple[str, ...] = ()
    labels: tuple[str, ...] = CORE_LABELS
    mode: str = "exact"
    counting: str = "standard"
    beta: float = 1.0
    """How many times worse a missed name is than a wrong one."""
    average: str = "labels"
    lenses: tuple[str, ...] = ()
    lens_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    label_map: Mapping[str, str] = field(default_factory=dict)
    """The user's edits to the default map."""

    @property
    def layers(self) -> list[str]:
        """The gold, if there is one, and the systems."""
        return [self.gold, *self.systems] if self.gold else list(self.systems)

    def for_use(self) -> "Choices":
        """Returns them without the lenses that look at the gold, which are for scoring. They would
        hide every name outside its passages."""
        return replace(self, lenses=tuple(x for x in self.lenses if not lenses()[x].needs_gold))

    @classmethod
    def saved(cls, study: Study) -> "Choices":
        """Returns the choices as they were made in the app."""
        return resolve(study, {})


_AS_SAVED = ("mode", "counting", "beta", "average")


def resolve(study: Study, stated: Mapping[str, Any], *, afresh: bool = False) -> Choices:
    """Turns the saved choices, and what a command or a recipe states, into what is scored.

    `stated` has some of the fields of `Choices`, with labels as they were typed or `["all"]`. The
    others are as saved, or guessed. `afresh` leaves all that is saved aside but the gold, the label
    map and the lenses' options, and compares every layer.
    """
    settings, layers = study.settings, filled_layers(study)
    usual_gold = saved_gold(study, layers)
    gold = stated.get("gold", usual_gold)
    edits = stated.get("label_map", settings.label_map)
    if stated.get("systems"):
        systems = [study.layer(name).name for name in dict.fromkeys(stated["systems"])]
    elif afresh:
        golds = versions(study, gold) if gold else []
        systems = [name for name in layers if name not in golds]
    else:
        systems = [name for name in _candidates(study, layers) if name != usual_gold]
    if not afresh:
        systems = [name for name in systems if name != gold]
    typed = stated.get("labels", ())
    if [label.lower() for label in typed] == ["all"]:
        labels = labels_in(study, [*filter(None, [gold]), *systems], edits)
    elif typed:
        labels = list(dict.fromkeys(map(label_map(study, edits).__getitem__, typed)))
    else:
        chosen = [] if afresh else settings.labels
        known = labels_in(study, list(layers), edits) if chosen else []
        labels = [label for label in chosen if label in known]
        labels = labels or list(
            default_labels(study, [gold] if gold else systems or [*layers], edits)
        )
    switched_on = [] if afresh else settings.lenses
    scoring = {} if afresh else {name: getattr(settings, name) for name in _AS_SAVED}
    return Choices(
        gold,
        tuple(systems),
        tuple(labels),
        lenses=tuple(stated.get("lenses") or (name for name in lenses() if name in switched_on)),
        lens_options=stated.get("lens_options", settings.lens_options),
        label_map=edits,
        **scoring | {name: stated[name] for name in _AS_SAVED if name in stated},
    )


def saved_gold(study: Study, layers: Mapping[str, Layer]) -> str | None:
    """Returns the one of these layers that is the gold, or None if the user said that none is."""
    gold = study.settings.get(Saved.gold, "")
    return gold if gold is None or gold in layers else likely_gold(layers)


def _candidates(study: Study, layers: Mapping[str, Layer]) -> list[str]:
    """Those that the user ticked, and those that compete unasked. An earlier gold does not."""
    shown = study.settings.shown
    earlier = {name for x in layers.values() if x.kind == "version" for name in x.inputs}
    return [n for n, x in layers.items() if shown.get(n, x.competes and n not in earlier)]


def versions(study: Study, name: str) -> list[str]:
    """Returns the layer and the earlier versions of it that the study still has, oldest first."""
    layers, line = study.layers(None), [name]
    while (oldest := layers[line[0]]).kind == "version" and set(oldest.inputs) - set(line):
        line.insert(0, oldest.inputs[0])
    return line


def save_systems(study: Study, systems: list[str]) -> None:
    """Stores a yes or no for each layer, so that one added later is shown unasked."""
    gold = Choices.saved(study).gold
    study.settings.shown = {name: name in systems for name in filled_layers(study) if name != gold}


def switch_lens(study: Study, name: str, *, on: bool) -> None:
    others = [lens for lens in study.settings.lenses if lens != name]
    study.settings.lenses = [*others, name] if on else others


def filled_layers(study: Study) -> dict[str, Layer]:
    """Returns the layers of names that cover at least one document, selected or not."""
    return {n: x for n, x in study.layers().items() if layer_size(study.whole, n).documents}


def saved_labels(study: Study) -> dict[str, Label]:
    """Returns the labels that the user added or edited. `study_labels` gives the whole list."""
    entries: list[Any] = study.settings.label_list
    return {label.name: label for label in (Label(**entry) for entry in entries)}


def label_map(study: Study, edits: Mapping[str, str]) -> LabelMap:
    """Returns the study's label map, in which the user's spelling of a label wins."""
    brought = (label for name in study.layers() for label in study.labels(name))
    return LabelMap(edits, [*saved_labels(study), *brought])


def own_spellings(study: Study, layer: str, mapped: LabelMap) -> dict[str, str]:
    """Returns how a layer writes each mapped label, such as PERSON for PER."""
    used = study.labels(layer)
    return {mapped[label]: label for label in used} | {x: x for x in used if mapped[x] == x}


def labels_in(study: Study, layers: list[str], edits: Mapping[str, str]) -> list[str]:
    """Returns the labels that these layers use, once mapped."""
    mapped = label_map(study, edits)
    return in_order(mapped[label] for name in layers for label in study.labels(name))


def default_labels(study: Study, layers: list[str], edits: Mapping[str, str]) -> tuple[str, ...]:
    """Returns people, places, organisations and those of the user's own labels that the layers
    use, unless the layers are about something else altogether."""
    used, saved = labels_in(study, layers, edits), saved_labels(study)
    if used and not set(used) & set(CORE_LABELS):
        return tuple(used)
    return (*CORE_LABELS, *(label for label in used if label in saved and saved[label].own))


def is_called_gold(name: str) -> bool:
    """Says whether 'gold' is a word of the name, as in human_gold or myGold, but not in
    marigold."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return any(map(_GOLD.fullmatch, re.findall(r"[^\W\d_]+", spaced)))


def likely_gold(layers: Mapping[str, Layer]) -> str | None:
    """Returns the gold until the user says otherwise. No tagger's run is, corrected or not."""
    possible = [layer for layer in layers.values() if layer.kind not in ("tagger", "corrected")]
    named = (layer.name for layer in possible if is_called_gold(layer.name))
    complete = (x.name for x in possible if x.by_people and x.provenance.get("complete", True))
    return next(named, None) or next(complete, None)
