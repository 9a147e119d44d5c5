"""The one place where a layer's mentions enter an export, whatever its format."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import polars as pl

from tagwise.corpus.columns import shown_name
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.label_set import Label
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.names.authority import Name, as_spelling, authority
from tagwise.names.facts import Facts
from tagwise.names.headings import MENTION, Headings
from tagwise.query.catalogue import keys_of
from tagwise.query.choices import Choices, label_map
from tagwise.query.study_labels import study_labels
from tagwise.query.view import BATCH, View
from tagwise.store.study import Study
from tagwise.wording import counted


class ExportedLayers:
    """Layers as they leave the study: as stored, but for lenses and the links of the index."""

    def __init__(
        self,
        study: Study,
        layers: Sequence[Layer],
        choices: Choices | None = None,
        labels: Collection[str] | None = None,
        *,
        indexed: bool = True,
    ) -> None:
        """`labels` are the only ones to export, under the label map. None is all of them.

        If `indexed`, a name's link is its entry's identifier or, once merged, its heading.
        """
        self.study, self.layers, self._labels = study, layers, labels
        self._view = View(study, choices) if choices and choices.lenses else None
        self.lenses = [lens.name for lens in self._view.lenses] if self._view else []
        self.label_map = label_map(study, (choices or Choices.saved(study)).label_map)
        self._authority, self._linked = authority(study), 0
        seen_as = (
            choices if choices and choices.lenses else replace(Choices.saved(study), lenses=())
        )
        named = (layer.name for layer in layers if layer.task == "ner")
        self._entries = {name: _Entries(study, seen_as, name) for name in named}
        self._indexed = indexed and bool(self._authority)

    def documents(self, ids: Sequence[str]) -> Iterator[Annotated]:
        """Yields these documents, each with its annotation in the layers that cover it."""
        for first in range(0, len(ids), BATCH):
            for document, layers in self._batch(ids[first : first + BATCH]):
                yield document, {n: self._finished(n, a, document) for n, a in layers.items()}

    def entry(self, layer: str, document: Document, mention: Mention) -> Name:
        """Returns the label and the heading under which the index lists a mention."""
        spelling = as_spelling(shown_name(mention, document.text))
        name = self.label_map[mention.label], spelling
        return self._entries[layer].of(document.id, mention.start, mention.end, name)

    def label_entries(self) -> dict[str, Label]:
        """Returns the study's labels that are exported, also by the names that layers give them."""
        known = study_labels(self.study)
        stored = (label for layer in self.layers for label in self.study.labels(layer.name))
        mapped = {name: name for name in known} | {name: self.label_map[name] for name in stored}
        wanted = known.keys() if self._labels is None else known.keys() & self._labels
        return {written: known[name] for written, name in mapped.items() if name in wanted}

    def notes(self) -> list[str]:
        """Returns a sentence on the links that were added so far, if there are any."""
        names = counted(self._linked, "name")
        said = f"Gave {names} a link from the index: an identifier, or else the merged name."
        return [said] if self._linked else []

    def _batch(self, ids: Sequence[str]) -> Iterator[Annotated]:
        """Lenses are for names, so the layers of other tasks stay as they are."""
        study, view = self.study, self._view
        through = [layer.name for layer in self.layers if view and layer.task == "ner"]
        plain = [layer.name for layer in self.layers if layer.name not in through]
        stored = {name: study.annotations(name, ids) for name in plain}
        seen = view.annotated(through, ids) if view else ((d, {}) for d in study.documents(ids))
        for document, through_lenses in seen:
            id_ = document.id
            as_stored = {name: layer[id_] for name, layer in stored.items() if id_ in layer}
            yield document, {**through_lenses, **as_stored}

    def _finished(self, layer: str, annotation: Annotation, document: Document) -> Annotation:
        mentions = annotation.mentions
        if self._labels is not None:
            mentions = tuple(m for m in mentions if self.label_map[m.label] in self._labels)
        if self._indexed and layer in self._entries:
            mentions = tuple(self._with_link(layer, document, mention) for mention in mentions)
        return replace(annotation, mentions=mentions)

    def _with_link(self, layer: str, document: Document, mention: Mention) -> Mention:
        """A mention's own link gives way only to what the user decided."""
        known, headings = self._authority, self._entries[layer].headings
        entry, link = self.entry(layer, document, mention), mention.link
        decided = known.own_facts.get(entry, Facts()).by_authority
        identifiers = headings.facts.get(entry, Facts()).identifiers
        is_regrouped = headings.refs and (identifiers or entry in known.regrouped)
        if decided or is_regrouped or canonical(link) == NIL:
            main = next(iter(identifiers), None)
            if canonical(main) != canonical(link):
                link = main
        if not link and entry in known.regrouped:
            link = entry[1]
        self._linked += bool(link) and link != mention.link
        return mention._replace(link=link)


class _Entries:
    """Looks up one mention after another in a layer's `Headings`."""

    def __init__(self, study: Study, choices: Choices, layer: str) -> None:
        self._study, self.headings = study, Headings(View(study, choices), choices, layer)
        self._document, self._in_document = "", dict[tuple[int, int, str, str], str]()

    def of(self, document: str, start: int, end: int, name: Name) -> Name:
        if self._exceptions is not None and document != self._document:
            (key,), keys = keys_of(self._study, [document]), self._exceptions["document"]
            rows = self._exceptions[
                keys.search_sorted(key, "left") : keys.search_sorted(key, "right")
            ]
            self._document, self._in_document = (
                document,
                {row[1:-1]: row[-1] for row in rows.rows()},
            )
        if heading := self._in_document.get((start, end, *name)):
            return name[0], heading
        return self.headings.authority.entry(name)

    @cached_property
    def _exceptions(self) -> pl.DataFrame | None:
        """The mentions by document, where their spellings alone do not give their headings."""
        if not (self.headings.refs or self.headings.authority.moved):
            return None
        return (
            self.headings.rows().select(*MENTION, "spelling", "heading").sort("document").collect()
        )
