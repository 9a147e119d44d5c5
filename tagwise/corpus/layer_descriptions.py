"""A layer as JSON Lines describes it, and as the first two formats of studies and archives did.

There it has one of four kinds, and its provenance names its inputs.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from tagwise.corpus.languages import language_name
from tagwise.corpus.model import Layer, Origin, Task
from tagwise.corpus.model_names import model_title
from tagwise.wording import listed

_INPUT_FIELDS: dict[Origin, str] = {
    "tagger": "tokens_from",
    "vote": "members",
    "combination": "members",
    "corrected": "starts_from",
    "version": "parent",
}
_MADE_OF: dict[Origin, str] = {"corrected": "corrections", "passages": "passages"}

OTHER_MODELS = "other_models"
"""In the provenance of a tagger's layer: that of each model besides the main, by its language."""
LEFT_OUT = "left_out"
"""In that provenance: which texts its latest run left out for their language, and why."""


def other_models(layer: Layer) -> dict[str, dict[str, Any]]:
    """Returns the provenance, by language, of each model that was loaded besides the main."""
    stored = layer.provenance.get(OTHER_MODELS)
    entries = stored.items() if isinstance(stored, dict) else ()
    return {code: facts for code, facts in entries if isinstance(facts, dict) and "model" in facts}


def describe_models(layer: Layer) -> str:
    """Names a tagger's model, and those for other languages. Empty if the layer has none."""
    main = model_title(str(layer.provenance.get("model") or ""))
    others = listed(map(language_name, other_models(layer)))
    return f"{main}, and other models for {others}" if others else main


def describe_layer(layer: Layer) -> dict[str, Any]:
    """Returns a layer's `kind`, `task` and `provenance` as JSON values."""
    provenance = dict(layer.provenance)
    if layer.kind in _MADE_OF:
        provenance["made_of"] = _MADE_OF[layer.kind]
    if layer.made_from and layer.kind in _INPUT_FIELDS:
        names = list(layer.made_from)
        provenance[_INPUT_FIELDS[layer.kind]] = names if layer.is_combined else names[0]
    kind = "human" if layer.by_people else "vote" if layer.is_combined else layer.kind
    return {"kind": kind, "task": layer.task, "provenance": provenance}


def described_layer(name: str, description: Mapping[str, Any]) -> Layer:
    """Reads what `describe_layer` wrote. Raises ValueError for an unknown kind or task."""
    kind, task = description.get("kind", "imported"), description.get("task", "ner")
    if kind not in ("tagger", "imported", "human", "vote") or task not in get_args(Task):
        raise ValueError(f"'{kind}, {task}' stands where a layer's kind and task should")
    provenance = dict(description.get("provenance", {}))
    origin = _origin(kind, provenance)
    provenance.pop("made_of", None)
    stated = provenance.pop(_INPUT_FIELDS[origin], None) if origin in _INPUT_FIELDS else None
    layer = Layer(name, origin, provenance, task)
    if stated and not layer.is_detached:
        layer = replace(layer, inputs=tuple(map(str, stated if layer.is_combined else [stated])))
    return layer


def _origin(kind: Origin, provenance: Mapping[str, Any]) -> Origin:
    if kind == "vote" and "learned" in provenance:
        return "combination"
    if kind != "human":
        return kind
    for origin, made_of in _MADE_OF.items():
        if provenance.get("made_of") == made_of:
            return origin
    return "version" if provenance.get("parent") else "human"
