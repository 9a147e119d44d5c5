"""The annotations of an import, from when they are matched until they are saved as layers."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from posixpath import dirname

from tagwise.corpus.model import Annotation, Document
from tagwise.errors import TagwiseError
from tagwise.importing.document_index import DocumentIndex
from tagwise.importing.joining import BATCH, continued_layer, join_layer
from tagwise.importing.naming import Part, name_layers
from tagwise.importing.report import Report
from tagwise.importing.spool import Spool
from tagwise.query.choices import versions
from tagwise.store.serialization import decode, encode
from tagwise.store.study import Study
from tagwise.wording import counted, listed


class PendingLayers:
    def __init__(self, study: Study | None, shelf: DocumentIndex, spool: Spool) -> None:
        self._study, self._shelf, self._spool = study, shelf, spool
        self._parts: list[Part] = []
        self._open_parts: dict[tuple[str, str, str], Part] = {}
        self._covered: dict[str, dict[str, int]] = {}

    def put(self, part: Part, document: Document, annotation: Annotation) -> None:
        """Adds an annotation to a file's part, unless an earlier file said just the same."""
        if document.id in part.tickets:
            raise TagwiseError(f"It has the document {document.id} twice. Keep one of them.")
        body = encode(annotation)
        earlier = self._covered.get(part.layer.name, {}).get(document.id) if part.named else None
        if earlier is not None and self._spool.get(earlier) == body:
            return
        part.tickets[document.id] = self._spool.put(body)
        part.new_document = document.id in self._shelf.new
        part.labels.update(mention.label for mention in annotation.mentions)
        part.flagged += sum(
            m[:2] != (-1, -1) and not m.fits(document.text) for m in annotation.mentions
        )
        if annotation.tokens:
            self._shelf.note_tokens(document.id, part.tickets[document.id])

    def keep(self, part: Part) -> None:
        """Takes a finished part. Files that name their layer share one, to save memory."""
        if part.named:
            self._covered.setdefault(part.layer.name, {}).update(part.tickets)
            key = part.layer.name, part.layer.task, dirname(part.file)
            shared = self._open_parts.setdefault(key, part)
            if shared is not part and not any(id_ in shared.tickets for id_ in part.tickets):
                shared.tickets.update(part.tickets)
                shared.labels.update(part.labels)
                shared.flagged += part.flagged
                shared.files += 1
                return
        self._parts.append(part)

    def covers(self, layer: str, id_: str) -> bool:
        """Says whether a layer of this name has the document, here or in the study."""
        return id_ in self._covered.get(layer, ()) or self._shelf.covers(layer, id_)

    def resolve(
        self, report: Report, chosen: str | None, names: Mapping[str, str]
    ) -> list[dict[str, int]]:
        """Names the layers in the report, and returns for each what the study still lacks."""
        layers = name_layers(self._parts, chosen)
        if chosen and chosen not in layers:
            held = f"several layers, {listed(layers)}" if layers else "no annotations"
            report.notes.append(f"The name {chosen} was not used: the files hold {held}.")
        annotations = []
        for found_as, parts in layers.items():
            wanted = names.get(found_as, "").strip() or found_as
            insist = bool(names.get(found_as, "").strip()) or wanted == chosen
            entry, new = join_layer(
                self._study,
                parts,
                (found_as, wanted),
                self._load,
                insist=insist,
                alone=len(layers) == 1,
            )
            name = entry.layer.name
            if any(other.layer.name == name for other in report.layers):
                raise TagwiseError(f"Two layers would be called {name}. Give each its own name.")
            if new and not insist:
                report.notes += self._naming_notes(parts, wanted, name)
            if entry.flagged:
                report.notes.append(
                    f"{name}: The position of {counted(entry.flagged, 'name')} does not fit the "
                    "text. They are kept as they came, and flagged."
                )
            report.layers.append(entry)
            annotations.append(new)
        return annotations

    def save(self, study: Study, report: Report, annotations: list[dict[str, int]]) -> None:
        """Saves what `resolve` gave."""
        saved_as = {entry.found_as: entry.layer.name for entry in report.layers}
        new = [entry.layer for entry in report.layers if entry.layer.name not in study.layers(None)]
        for layer in new:
            study.save_layer(
                layer.detached() if layer.inputs or layer.kind == "corrected" else layer
            )
        for layer in new:  # It follows only inputs that came with it. Corrections did not.
            if layer.kind != "corrected" and saved_as.keys() >= set(layer.inputs):
                study.save_layer(
                    replace(layer, inputs=tuple(map(saved_as.__getitem__, layer.inputs)))
                )
        for entry, tickets in zip(report.layers, annotations, strict=True):
            later = (
                [] if entry.is_new else _later_versions(study, entry.layer.name, saved_as.values())
            )
            for batch in self._batches(tickets):
                for name in (entry.layer.name, *later):
                    study.put(name, batch)

    def _naming_notes(self, parts: list[Part], wanted: str, name: str) -> Iterator[str]:
        other = continued_layer(self._study, parts)
        if name != wanted and name == other:
            yield (
                f"Its names join the layer {name}, which came from the same kind of file. "
                "To keep them apart, give them another name (--as)."
            )
        elif name != wanted:
            yield f"The study has another layer called {wanted}: this is {name}."
        elif other and other != name:
            yield f"If {name} is more of the layer {other}, give it that name (--as) to join them."

    def _load(self, ticket: int) -> Annotation:
        return decode(self._spool.get(ticket))

    def _batches(self, tickets: dict[str, int]) -> Iterator[dict[str, Annotation]]:
        items = iter(tickets.items())
        while batch := {id_: self._load(ticket) for id_, ticket in islice(items, BATCH)}:
            yield batch


def _later_versions(study: Study, gold: str, in_the_files: Collection[str]) -> list[str]:
    """New documents join these too, so that they differ from the gold by corrections alone."""
    others = (name for name in study.layers() if name not in in_the_files)
    return [name for name in others if gold in versions(study, name)]
