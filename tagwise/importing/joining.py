"""Fits an import's layer into the study: as a new layer, or as more of one that is there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, count
from posixpath import commonpath

from tagwise.corpus.model import Annotation, Layer
from tagwise.errors import TagwiseError
from tagwise.importing.naming import Part
from tagwise.importing.report import LayerReport
from tagwise.query.choices import is_called_gold
from tagwise.store.study import Study

BATCH = 200


def join_layer(
    study: Study | None,
    parts: list[Part],
    names: tuple[str, str],
    load: Callable[[int], Annotation],
    *,
    insist: bool,
    alone: bool,
) -> tuple[LayerReport, dict[str, int]]:
    """Returns the layer as it will be saved, and the annotations that the study does not have yet.

    `names` are the one found and the one wanted. Nothing that a layer says is ever replaced:
    another name is taken or, if the user insists on this one, the import is refused. It is `alone`
    if the import holds no other layer.
    """
    found_as, wanted = names
    tickets = {id_: ticket for part in parts for id_, ticket in part.tickets.items()}
    layer = _described(parts)
    existing = study.layers(None) if study else {}
    earlier = [
        name
        for name, other in existing.items()
        if not (insist or parts[0].named)
        and other.provenance.get("file") == layer.provenance["file"]
    ]
    kin = [] if insist else _kin(existing, parts)
    series = kin if len(kin) == 1 and _may_follow(parts, kin[0], wanted, alone=alone) else []
    if all(part.whole_document and _is_own_name(part) for part in parts) and not series:
        earlier += kin  # It may have been added to one of these before.
    new = tickets
    numbered = (f"{wanted} ({n})" for n in count(2))
    for turn, name in enumerate(chain(earlier, series, [wanted], numbered)):
        if study is None or name not in existing:
            new = tickets
            break
        covered, other = study.covered(name), existing[name]
        new = {id_: ticket for id_, ticket in tickets.items() if id_ not in covered}
        clash = _first_clash(study, other, {i: t for i, t in tickets.items() if i in covered}, load)
        extendable = (turn >= len(earlier) or name in series) and _same_origin(other, layer)
        if clash is None and other.task == layer.task and (extendable or not new):
            break
        if insist:
            raise TagwiseError(
                f"The study already has a layer called {name}"
                + (
                    f", which says something else about {clash}"
                    if clash
                    else ", made in another way"
                )
                + ". Choose another name, or remove that layer first."
            )
    labels: Counter[str] = Counter()
    for part in parts:
        labels.update(part.labels)
    flagged = sum(part.flagged for part in parts)
    return LayerReport(
        replace(layer, name=name),
        found_as,
        len(tickets),
        len(new),
        flagged,
        labels,
        name not in existing,
    ), new


def continued_layer(study: Study | None, parts: list[Part]) -> str | None:
    """Returns the one layer of the study that these parts might be more of, if there is one."""
    kin = _kin(study.layers(None), parts) if study else []
    if study and len(kin) == 1:
        covered = study.covered(kin[0])
        if all(covered.isdisjoint(part.tickets) for part in parts):
            return kin[0]
    return None


def _kin(existing: dict[str, Layer], parts: list[Part]) -> list[str]:
    """The layers that came from files of the same format, if these do not name their own."""
    first = parts[0]
    return [
        name
        for name, layer in existing.items()
        if not first.named
        and _same_origin(layer, first.layer)
        and not layer.inputs
        and layer.task == first.layer.task
        and layer.provenance.get("format") == first.format
    ]


def _is_own_name(part: Part) -> bool:
    """Whether its layer is called after its document, and so not after who made it."""
    return not part.folder and part.layer.name in part.tickets


def _same_origin(layer: Layer, other: Layer) -> bool:
    """Whether names from files are people's is a guess, which the user may have overruled."""
    return layer.kind == other.kind or {layer.kind, other.kind} <= {"imported", "human", "version"}


def _may_follow(parts: list[Part], layer: str, wanted: str, *, alone: bool) -> bool:
    """Whether these are the next letters of an edition. Nothing enters a gold unasked."""
    if is_called_gold(layer) or is_called_gold(wanted):
        return False
    if alone and parts[0].format == "TEI":  # In any folder, and with the old letters or without.
        return any(part.new_document for part in parts)
    return all(part.whole_document and part.new_document and not part.folder for part in parts)


def _described(parts: list[Part]) -> Layer:
    first, files = parts[0], sum(part.files for part in parts)
    place = commonpath([part.folder for part in parts]) or f"{first.file} and others"
    origin = {"file": first.file if files == 1 else place, "format": first.format}
    return replace(first.layer, provenance={**origin, **first.layer.provenance})


def _first_clash(
    study: Study, layer: Layer, tickets: dict[str, int], load: Callable[[int], Annotation]
) -> str | None:
    ids = list(tickets)
    for first in range(0, len(ids), BATCH):
        for id_, old in study.annotations(layer.name, ids[first : first + BATCH]).items():
            if _gist(old, layer) != _gist(load(tickets[id_]), layer):
                return id_
    return None


def _gist(annotation: Annotation, layer: Layer) -> object:
    """What must agree. A quotation or a confidence that one format drops does not count."""
    mentions = {
        (*m[:3], m.text if m.start < 0 else None, m.link, m.slot) for m in annotation.mentions
    }
    return mentions, annotation.extra if layer.task != "ner" else None
