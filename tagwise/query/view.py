"""A study's layers as every page sees them: with labels mapped and through the chosen lenses."""

import inspect
import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import pandas as pd
import polars as pl
from xxhash import xxh3_64_hexdigest

from scoring.counting import Scorer, within
from scoring.lenses import lenses
from scoring.lenses.base import Lens, Scene
from scoring.table import MentionTable, tabulate
from tagwise.corpus.columns import FARTHEST, PackedMentions, pack
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation, DocumentKind
from tagwise.corpus.regions import shared_regions
from tagwise.errors import TagwiseError
from tagwise.query.catalogue import covered_documents
from tagwise.query.choices import Choices, label_map
from tagwise.query.coverage import read_in_part, shared_parts
from tagwise.query.results import BLOCK, Compute, stored_table
from tagwise.query.versions import checksums, revisions
from tagwise.store.study import Study
from tagwise.wording import listed

BATCH = 200
"""Documents read at once. With more, the garbage collector starts to visit their mentions."""

_UNCOVERED = PackedMentions((), [(0, FARTHEST + 1)], b"", b"")
_CHANGED: dict[str, Any] = {"document": int, "labels": pl.List(str), "rows": bytes, "names": bytes}


class View:
    """Reads only. Of the choices it uses the gold, the lenses and the label map."""

    def __init__(self, study: Study, choices: Choices, read_by: Iterable[str] = ()) -> None:
        """Of a document that one of the layers `read_by` has read in part, it sees that part."""
        for name in set(choices.lenses) - set(lenses()):
            raise TagwiseError(f"There is no lens called {name}. Use {listed(lenses(), 'or')}.")
        self.study, self._choices = study, choices
        self.labels = label_map(study, choices.label_map)
        self.lenses = [lens for name, lens in lenses().items() if name in choices.lenses]
        self.options = {
            lens.name: {**lens.defaults, **choices.lens_options.get(lens.name, {})}
            for lens in self.lenses
        }
        self.gold = choices.gold if any(lens.needs_gold for lens in self.lenses) else None
        """The gold, if a lens looks at it."""
        self._partial = [name for name in read_by if read_in_part(study, name)]
        self.parts = shared_parts(study, self._partial)
        seen = [self.gold, sorted(self.labels.departures().items()), self.options, self._partial]
        self.key = xxh3_64_hexdigest(json.dumps([*seen, *map(_version, self.options)]).encode())
        """Equal for views that see the same, in any study."""

    @classmethod
    def comparing(cls, study: Study, choices: Choices) -> Self:
        """Returns the view in which the systems are compared: of the text that all have read."""
        return cls(study, choices, choices.systems)

    def revisions(self, layers: Iterable[str | None]) -> str:
        """Returns a state for the cache, which changes with what this view sees of the layers."""
        return self.key + revisions(self.study, [*layers, self.gold, *self._partial])

    def document(self, id_: str, layers: Sequence[str]) -> Annotated:
        for annotated in self.annotated(layers, [id_]):
            return annotated
        raise TagwiseError(f"The study has no document called {id_}.")

    def annotated(
        self, layers: Sequence[str], ids: Iterable[str] | None = None
    ) -> Iterator[Annotated]:
        """Yields each document (by default all texts) with the annotations that cover it."""
        for batch in self.batches(layers, ids):
            yield from batch

    def batches(
        self, layers: Sequence[str], ids: Iterable[str] | None = None
    ) -> Iterator[list[Annotated]]:
        """Yields what `annotated` does, `BATCH` documents at a time."""
        wanted = self.study.ids() if ids is None else list(ids)
        for first in range(0, len(wanted), BATCH):
            yield list(map(self._in_parts, self._read(wanted[first : first + BATCH], layers)))

    def scorer(self, gold: str, systems: Sequence[str], ids: Iterable[str]) -> Scorer:
        """Returns a scorer of these documents, for counts that need their texts."""
        annotated = list(self.annotated([gold, *systems], ids))
        layers = {
            n: [by_layer.get(n, Annotation()) for _, by_layer in annotated]
            for n in (gold, *systems)
        }
        if self.lenses:
            stored = self.study.annotations(gold, [d.id for d, _ in annotated], self.labels)
            layers[gold] = [
                _without_new_repeats(seen, stored.get(document.id, seen))
                for (document, _), seen in zip(annotated, layers[gold], strict=True)
            ]
        return Scorer([document for document, _ in annotated], layers[gold], layers)

    def tables(self, layers: Sequence[str], batch: pd.DataFrame) -> list[MentionTable]:
        """Returns each layer's mentions as columns, in some rows of `versions.documents`."""
        last = self.lenses[-1].keeps if self.lenses else None
        before = replace(self._choices, lenses=tuple(self.options)[: -1 if last else None])
        view = View(self.study, before) if last else self
        names = list(dict.fromkeys(filter(None, [*layers, self.gold])))
        tables = dict(zip(names, tabulate(*(view._packed(n, batch) for n in names)), strict=True))
        for name in names:
            if last and self.gold and name != self.gold:
                tables[name] = tables[name].only(last(tables[name], tables[self.gold]))
        if not self.parts:
            return [tables[name] for name in layers]
        parts = list(map(self.parts.get, batch.index))
        return [tables[name].narrowed(parts) for name in layers]

    def stored(
        self,
        name: Hashable,
        layers: Sequence[str],
        compute: Compute,
        kind: DocumentKind = "text",
        without: str | None = None,
    ) -> pl.LazyFrame:
        """Returns the `stored_table` of the documents that `layers` cover and `without` not."""
        documents = covered_documents(self.study, layers, kind)
        if without:
            documents = documents[checksums(self.study, without, documents["key"].to_numpy()) == 0]
        return self._stored((name, without), layers, compute, documents)

    def _stored(
        self, name: Hashable, layers: Sequence[str], compute: Compute, documents: pd.DataFrame
    ) -> pl.LazyFrame:
        watched = [*layers, *([self.gold] if self.gold else []), *self._partial]
        return stored_table(self.study, (name, self.key), documents, watched, compute)

    def _in_parts(self, annotated: Annotated) -> Annotated:
        document, layers = annotated
        if (parts := self.parts.get(document.id)) is None:
            return annotated
        return document, {
            name: replace(
                annotation,
                mentions=tuple(within(annotation.mentions, parts)),
                regions=shared_regions(annotation.regions, parts),
            )
            for name, annotation in layers.items()
        }

    def _packed(self, layer: str, batch: pd.DataFrame) -> list[PackedMentions]:
        """Lenses go through mentions one by one, so what they changed is stored."""
        keys = batch["key"].tolist()
        packed = self.study.packed(layer, keys, self.labels)
        if self.lenses and packed:
            blocks = covered_documents(self.study, [layer])
            blocks = blocks[(blocks["key"] // BLOCK).isin(batch["key"] // BLOCK)]
            changed = self._stored("lenses", [layer], lambda b: self._changed(layer, b), blocks)
            for key, labels, rows, names in changed.collect().iter_rows():
                if key in packed:
                    packed[key] = PackedMentions(labels, packed[key].regions, rows, names)
        return [packed.get(key, _UNCOVERED) for key in keys]

    def _changed(self, layer: str, batch: pd.DataFrame) -> pl.DataFrame:
        rows, ids = [], batch.index.tolist()
        for first in range(0, len(ids), BATCH):
            batch_ids = ids[first : first + BATCH]
            stored = self.study.annotations(layer, batch_ids, self.labels)
            for document, seen in self._read(batch_ids, [layer], {layer: stored}):
                if seen.get(layer) != stored.get(document.id):
                    labels, _, *packed = pack(document.text, seen[layer])
                    rows.append((batch.index.get_loc(document.id), labels, *packed))
        return pl.DataFrame(rows, _CHANGED, orient="row")

    def _read(
        self,
        ids: Sequence[str],
        layers: Sequence[str],
        stored: dict[str, dict[str, Annotation]] | None = None,
    ) -> list[Annotated]:
        by_layer = dict(stored or {})
        names = dict.fromkeys(filter(None, [self.gold, *layers]))
        by_layer |= {
            n: self.study.annotations(n, ids, self.labels) for n in names if n not in by_layer
        }
        annotated: list[Annotated] = []
        for document in self.study.documents(ids):
            seen = {n: by_layer[n][document.id] for n in names if document.id in by_layer[n]}
            for lens in self.lenses:
                self._apply(lens, document.text, seen)
            annotated.append((document, {name: seen[name] for name in layers if name in seen}))
        return annotated

    def _apply(self, lens: Lens, text: str, layers: dict[str, Annotation]) -> None:
        """The gold comes first, so that the others see it through this lens too."""
        for name, old in layers.items():
            gold = layers.get(self.gold or "") if lens.needs_gold and name != self.gold else None
            mentions = lens.apply(old.mentions, Scene(text, self.options[lens.name], gold))
            if mentions is not old.mentions:
                layers[name] = Annotation(tuple(mentions), old.regions, old.tokens, old.extra)


def _without_new_repeats(seen: Annotation, stored: Annotation) -> Annotation:
    """Keeps one of the mentions that lenses made equal. The paper counts a source's own repeats."""
    allowed = Counter(mention.key for mention in stored.mentions)
    times: Counter[tuple[int, int, str]] = Counter()
    kept = []
    for mention in seen.mentions:
        times[mention.key] += 1
        if times[mention.key] <= max(1, allowed[mention.key]):
            kept.append(mention)
    return replace(seen, mentions=tuple(kept))


@cache
def _version(lens: str) -> str:
    """A plug-in's lens is no part of our own code's version."""
    file = getattr(inspect.getmodule(lenses()[lens].apply), "__file__", None)
    return xxh3_64_hexdigest(Path(file).read_bytes() if file and Path(file).is_file() else b"")
