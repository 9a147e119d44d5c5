"""Tasks with predictions for Label Studio, and the labelling configuration that they need.

Label Studio refuses predictions whose fields and labels are not those of its project.
"""

from collections.abc import Iterable
from typing import Any, BinaryIO

import orjson
from lxml import etree
from lxml.builder import E  # type: ignore[import-not-found]

from tagwise.corpus.formats.base import Export, Writer
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.formats.tei.tags import FORBIDDEN
from tagwise.corpus.labels import in_order
from tagwise.corpus.model import Mention
from tagwise.palette import label_colour

_LABELS, _TEXT = "label", "text"
HOW_TO_CONFIGURE = (
    "Before you import this file, paste this into Label Studio under Settings, Labeling Interface, "
    "Code: "
)


def write(export: Export, out: BinaryIO) -> list[str]:
    """Writes a task for each document, in which each layer is a prediction to correct."""
    losses, opening = Losses(["link", "confidence", "metadata"]), b"[\n"
    used: set[str] = set()
    for document, layers in export.documents():
        predictions = []
        for layer, annotation in layers.items():
            names = losses.placed(document, annotation)
            used.update(name.label for name in names)
            results = [_result(f"name{n}", name, document.text) for n, name in enumerate(names, 1)]
            predictions.append({"model_version": layer, "result": results})
        fields = {"document": document.id, _TEXT: document.text}
        fields |= {"lenses": " + ".join(export.lenses)} if export.lenses else {}
        taken = len(fields.keys() & document.metadata.keys())
        losses.count("Left out {} whose name the task itself needs.", "metadata field", taken)
        task = {"data": {**document.metadata, **fields}, "predictions": predictions}
        out.write(opening + orjson.dumps(task, default=str))
        opening = b",\n"
    out.write(b"[]\n" if opening == b"[\n" else b"\n]\n")
    configuration = etree.tostring(_configuration(export, used), encoding="unicode")
    return [HOW_TO_CONFIGURE + configuration, *losses.sentences()]


def _configuration(export: Export, used: Iterable[str]) -> etree._Element:
    """Offers the labels in use, and those that the user added."""
    labels = {
        *used,
        *(name for name, label in export.labels.items() if label.own and name == label.name),
    }
    colours = {
        _written(name): export.labels[name].colour if name in export.labels else label_colour(name)
        for name in in_order(labels or export.labels)
    }
    offered = (E.Label(value=name, background=colour) for name, colour in colours.items())
    view: etree._Element = E.View(
        E.Labels(*offered, name=_LABELS, toName=_TEXT), E.Text(name=_TEXT, value=f"${_TEXT}")
    )
    return view


def _written(label: str) -> str:
    """Label Studio takes a value with a leading $ for a field of the task."""
    return FORBIDDEN.sub(" ", label).lstrip("$")


def _result(id_: str, name: Mention, text: str) -> dict[str, Any]:
    value = {"start": name.start, "end": name.end, "text": name.name(text)}
    result: dict[str, Any] = {"id": id_, "from_name": _LABELS, "to_name": _TEXT, "type": "labels"}
    result["value"] = {**value, "labels": [_written(name.label)]}
    if name.link:
        result["meta"] = {"text": [name.link]}
    if name.confidence is not None:
        result["score"] = name.confidence
    return result


WRITER = Writer("label-studio", "Label Studio", ".json", write, one_layer=False)
