"""The questions that come with an upload: who made its names, and are they the gold?"""

from dataclasses import replace

from tagwise.corpus.model import Layer, Task
from tagwise.query.choices import Choices, likely_gold
from tagwise.store.settings import Saved
from tagwise.store.study import Study


def layer_task(task: str | None) -> Task:
    """Returns the task of the layers that a page takes. Linking uses layers of names."""
    return "slots" if task == "slots" else "content" if task == "content" else "ner"


def current_gold(study: Study, task: str | None) -> str | None:
    """Returns the layer that is the gold of names, or of another task, be it chosen or guessed."""
    if task is None:
        return Choices.saved(study).gold
    layers, chosen = study.layers(layer_task(task)), study.settings[Saved.task_gold.of(task)]
    return chosen or None if chosen == "" or chosen in layers else likely_gold(layers)


def save_gold(study: Study, task: str | None, gold: str | None) -> None:
    """Makes this layer the gold. None overrules a guess from the name of a new layer."""
    if gold or current_gold(study, task):
        study.settings[Saved.task_gold.of(task) if task else Saved.gold] = gold or (
            "" if task else None
        )


def made_by(layer: Layer, maker: str | None) -> Layer:
    """Returns a file's layer of names as the work of `people` or a `tagger`, if the user said."""
    if layer.task == "ner" and (layer.kind, maker) == ("imported", "people"):
        return replace(layer, kind="human", provenance={**layer.provenance, "complete": False})
    if layer.task == "ner" and (layer.kind, maker) == ("human", "tagger"):
        provenance = {key: value for key, value in layer.provenance.items() if key != "complete"}
        return replace(layer, kind="imported", provenance=provenance)
    return layer
