"""How a model on disk is named to others. Its path would give away the user's name and folders."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from tagwise.corpus.model import Layer

_PATH = re.compile(r"[/\\]|[A-Za-z]:[/\\]|(?:~[\w.-]*|\.\.?)[/\\]")
_CHECKPOINT = re.compile(r"(?:best-|final-|pytorch_)?model[\w-]*\.\w+|model-(?:best|last)")
_IN_HUB_CACHE = re.compile(r"models--([^/\\]+)[/\\]snapshots[/\\]")


def is_path(model: str) -> bool:
    """Says whether a model is given by its place on a disk, of any operating system."""
    return bool(_PATH.match(model))


def model_title(model: str) -> str:
    """Returns a model's name, or the end of its path: 'letters', or 'letters/final-model.pt'."""
    if not is_path(model):
        return model
    if cached := _IN_HUB_CACHE.search(model):
        return cached[1].replace("--", "/")
    if model.startswith("./"):
        return model.removeprefix("./")
    path = PureWindowsPath(model)  # It takes both kinds of slash.
    if _CHECKPOINT.fullmatch(path.name) and path.parent.name:
        return f"{path.parent.name}/{path.name}"
    return path.name or "model"


def portable(model: str) -> str:
    """Returns a model as files name it: a path becomes ./NAME, never taken for a public model."""
    return f"./{model_title(model)}" if is_path(model) else model


def without_path(text: str, model: str) -> str:
    """Returns a message about a model with its title in place of its path, or its folder's."""
    if not is_path(model) or model == portable(model):
        return text
    text = text.replace(model, model_title(model))
    folder = re.sub(r"[/\\][^/\\]*$", "", model.rstrip("/\\"))
    return text.replace(folder, "…") if len(folder) > 3 else text


def shareable(layer: Layer) -> Layer:
    """Returns the layer as it may leave this computer: with its model `portable`."""

    def shared(fields: Mapping[str, Any]) -> dict[str, Any]:
        model = fields.get("model")
        return {**fields, "model": portable(model)} if isinstance(model, str) else dict(fields)

    provenance = shared(layer.provenance)
    if isinstance(provenance.get("settings"), dict):
        provenance["settings"] = shared(provenance["settings"])
    return replace(layer, provenance=provenance)
