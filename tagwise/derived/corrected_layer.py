"""The layer of corrected names: a tagger's, then the spot check's answers, then the corrections."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from scoring.counting import within
from scoring.lenses import lenses
from scoring.lenses.anchor import anchor
from scoring.lenses.base import Scene
from tagwise.corpus.edits import Edit, EditedNames
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.judgements.answers import saved_answers
from tagwise.judgements.corrections import Correction, CorrectionLog
from tagwise.query.catalogue import covered_by_all
from tagwise.query.choices import Choices, label_map, own_spellings
from tagwise.query.view import BATCH
from tagwise.store.judgements import Judgement
from tagwise.store.study import Study

_COPY_ABOVE = 2_000
"""With more new documents than this, copying the whole layer is quicker than going through them."""


class Judged(NamedTuple):
    """A name that the user called right or wrong."""

    start: int
    end: int
    label: str
    right: bool


def open_layer(study: Study) -> Layer | None:
    """Returns the layer that corrections go into, if there is one yet.

    One whose tagger is gone, or that came from a file, is detached and stays as it is.
    """
    layers = study.layers().values()
    return next((x for x in layers if x.kind == "corrected" and not x.is_detached), None)


def saved_corrections(study: Study) -> list[Judgement]:
    """Returns the corrections, oldest first. They go when their layer is removed."""
    layer = open_layer(study)
    return study.judgements.of("correction", layer.name) if layer else []


def correction_count(study: Study) -> int:
    """Returns how many corrections there are, without reading them."""
    layer = open_layer(study)
    return study.judgements.count("correction", layer.name) if layer else 0


def last_correction(study: Study) -> Judgement | None:
    """Returns the newest correction."""
    layer = open_layer(study)
    return study.judgements.last("correction", layer.name) if layer else None


def revert_correction(study: Study, correction: Judgement) -> None:
    """Makes the documents again that a deleted correction had changed."""
    layer = open_layer(study)
    if layer and layer.name == correction.layer:
        corrected = CorrectedLayer(study, next(iter(layer.inputs), None))
        corrected.refresh(corrected.reach(Correction.of(correction)))


class CorrectedLayer:
    """Corrects the layer `source`, or None where there is none."""

    def __init__(self, study: Study, source: str | None) -> None:
        self.study, self.source = study.whole, source
        self._choices = Choices.saved(study)
        self._mapped = label_map(study, self._choices.label_map)
        self._lenses = [lenses()[n] for n in self._choices.lenses if not lenses()[n].needs_gold]

    @property
    def name(self) -> str | None:
        """The stored layer's name. There is none while nothing is corrected."""
        layer = open_layer(self.study)
        return layer.name if layer else None

    @cached_property
    def judged(self) -> dict[str, list[Judged]]:
        """The spot check's answers, by document. A name with the wrong edges stays, unless the user
        said where they should be. Names that were corrected earlier are not answered over again."""
        if self.source and self.study.layer(self.source).kind == "corrected":
            return {}
        judged = defaultdict(list)
        for (document, start, end, label), (ruling, fix) in saved_answers(self.study).items():
            if label and (fix or ruling in ("right", "wrong", "label")):
                judged[document].append(Judged(start, end, label, ruling == "right"))
            if fix and fix.label:
                judged[document].append(Judged(*fix.key, True))
        return dict(judged)

    def mentions(self, id_: str) -> list[Mention]:
        """Returns a document's names as they stand now, with their labels mapped."""
        return next(self.each([id_]))[1]

    def each(self, ids: Sequence[str]) -> Iterator[tuple[Document, list[Mention]]]:
        """Yields each document with its `mentions`."""
        name = self.name or self.source
        for batch in _batches(ids):
            stored = self.study.annotations(name, batch) if name else {}
            for document in self.study.documents(batch):
                placed = _placed(stored.get(document.id, Annotation()), document)
                yield document, self._seen(placed, document)

    def correct(self, id_: str, edit: Edit) -> None:
        """Makes an edit in one document. One that changes nothing is not kept."""
        document, mentions = next(self.each([id_]), (None, []))
        if document is None or not 0 <= edit.start < edit.end <= len(document.text):
            raise TagwiseError("That name does not lie in the text. Reload the page.")
        if {m.key for m in edit.applied(mentions)} != {m.key for m in mentions}:
            self.add(Correction.made(document, mentions, edit))

    def add(self, correction: Correction) -> None:
        """Keeps a correction, and makes it on top of those before it."""
        with self.study.transaction():
            self.refresh()
            if (name := self.name) is None:
                name = self._copy_source(None)
                self.study.save_note(name, "made at", self._state())
            self.study.judgements.add(correction.as_judgement(name))
            for batch in _batches(self.reach(correction)):
                self._add_to(name, batch, correction)

    def reach(self, correction: Correction) -> list[str]:
        """Returns the documents that a correction may change, in the study's order."""
        if correction.document is not None:
            return [correction.document]
        name = self.name or self.source
        covered = covered_by_all(self.study, [name]) if name else ()
        return [id_ for id_ in self.study.ids_containing(correction.words) if id_ in covered]

    def refresh(self, changed: Collection[str] = ()) -> None:
        """Brings the stored layer up to date. Quick when nothing has changed."""
        study, name = self.study, self.name
        if not last_correction(study) and not (self.judged and self.source):
            if name:
                study.remove_layer(name)
            return
        now = self._state()
        before = (study.note(name, "made at") if name else None) or {}
        if before == now and not changed:
            return
        with study.transaction():
            log, stale = self._log(), self._stale(before, now)
            if stale is None or name is None:
                name, stale = self._copy_source(name), self._touched(log)
            self._write(name, [*dict.fromkeys([*stale, *changed])], log)
            study.save_note(name, "made at", now)

    def _log(self) -> CorrectionLog:
        return CorrectionLog(map(Correction.of, saved_corrections(self.study)))

    def _state(self) -> dict[str, object]:
        """All but the corrections that the stored layer depends on."""
        key, revision = self.study.version(self.source) if self.source else (0, 0)
        made_with = [key, self._choices.lenses, self._choices.lens_options, self._choices.label_map]
        judged = {id_: [list(name) for name in names] for id_, names in self.judged.items()}
        return {"with": repr(made_with), "revision": revision, "judged": judged}

    def _stale(self, before: Mapping[str, object], now: Mapping[str, object]) -> set[str] | None:
        """The documents to make again, or None if it is better to start afresh."""
        if before.get("with") != now["with"]:
            return None
        old, new, revision = before["judged"], now["judged"], before["revision"]
        assert isinstance(old, dict) and isinstance(new, dict) and isinstance(revision, int)
        stale = {id_ for id_ in {*old, *new} if old.get(id_) != new.get(id_)}
        if self.source and self.name and revision != now["revision"]:
            stale |= self.study.covered(self.source, after=revision)
            corrected, tagged = (covered_by_all(self.study, [n]) for n in (self.name, self.source))
            stale.update(corrected.difference(tagged))
        return stale if len(stale) <= _COPY_ABOVE else None

    def _touched(self, log: CorrectionLog) -> set[str]:
        read = covered_by_all(self.study, [self.source]) if self.source and log.has_rules else ()
        ruled = (document.id for document in self.study.documents(read) if log.due(document))
        return {*self.judged, *log.documents, *ruled}

    def _copy_source(self, name: str | None) -> str:
        name = name or self.study.free_layer_name("corrected names")
        inputs = (self.source,) if self.source else ()
        self.study.save_layer(Layer(name, "corrected", inputs=inputs))
        self.study.copy_annotations(self.source, name)
        return name

    def _add_to(self, name: str, ids: Sequence[str], correction: Correction) -> None:
        stored = self.study.annotations(name, ids)
        if unread := [id_ for id_ in ids if id_ not in stored]:  # Earlier rules reach them now.
            self._write(name, unread, self._log())
        tagged, changed = self._tagged(ids), {}
        for document in self.study.documents(stored):
            old = stored[document.id]
            mentions = self._edited(document, _placed(old, document), [correction])
            if (new := _holding(tagged.get(document.id, self._unread), mentions, document)) != old:
                changed[document.id] = new
        if changed:
            self.study.put(name, changed)

    def _write(self, name: str, ids: Sequence[str], log: CorrectionLog) -> None:
        """Makes these documents again. One that nobody has read or corrected is left out."""
        by_hand = set(log.documents)
        for batch in _batches(ids):
            tagged, old = self._tagged(batch), self.study.annotations(name, batch)
            new = {
                document.id: self._replay(document, tagged.get(document.id, self._unread), log)
                for document in self.study.documents(batch)
                if document.id in tagged or document.id in by_hand
            }
            if gone := [id_ for id_ in old if id_ not in new]:
                self.study.uncover(name, gone)
            if changed := {id_: made for id_, made in new.items() if made != old.get(id_)}:
                self.study.put(name, changed)

    @property
    def _unread(self) -> Annotation:
        """Where a text that the tagger has not read starts. With no tagger, the user reads it."""
        return Annotation(regions=() if self.source else None)

    def _tagged(self, ids: Sequence[str]) -> dict[str, Annotation]:
        return self.study.annotations(self.source, ids) if self.source else {}

    def _replay(self, document: Document, start: Annotation, log: CorrectionLog) -> Annotation:
        answered = self._answered(document, _placed(start, document))
        return _holding(start, self._edited(document, answered, log.due(document)), document)

    def _edited(
        self, document: Document, mentions: list[Mention], corrections: Iterable[Correction]
    ) -> list[Mention]:
        names = EditedNames(mentions)

        def near(start: int, end: int) -> list[Mention]:
            return self._seen(names.near(start, end), document)

        for correction in corrections:
            for edit in correction.edits(document, near):
                names.apply(self._spelled(edit))
        return names.mentions

    def _answered(self, document: Document, mentions: list[Mention]) -> list[Mention]:
        """Drops the names that were called wrong, and puts in those that were called right."""
        if not (judged := self.judged.get(document.id)):
            return mentions
        wrong, right = (
            {(j.start, j.end, j.label) for j in judged if j.right == side} for side in (False, True)
        )
        asked = {mention: self._as_asked(mention, document) for mention in mentions}
        confirmed = bytearray(len(document.text))
        for start, end, _ in right:
            confirmed[start:end] = b"\1" * (end - start)
        kept = [
            m
            for m in mentions
            if asked[m] in right
            or not (asked[m] in wrong or any(confirmed[max(0, m.start) : max(0, m.end)]))
        ]
        missing = sorted(right - set(asked.values()))
        added = [Mention(a, b, self._spellings.get(label, label)) for a, b, label in missing]
        return sorted([*kept, *added], key=lambda mention: mention.key)

    def _as_asked(self, mention: Mention, document: Document) -> tuple[int, int, str]:
        """The spot check asks about names as the lenses show them."""
        seen: Sequence[Mention] = [mention._replace(label=self._mapped[mention.label])]
        for lens in self._lenses:
            options = {**lens.defaults, **self._choices.lens_options.get(lens.name, {})}
            seen = lens.apply(seen, Scene(document.text, options))[:1] or seen
        return seen[0].key

    def _seen(self, mentions: Iterable[Mention], document: Document) -> list[Mention]:
        return [m._replace(label=self._mapped[m.label]) for m in mentions if m.fits(document.text)]

    def _spelled(self, edit: Edit) -> Edit:
        return edit._replace(label=edit.label and self._spellings.get(edit.label, edit.label))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return own_spellings(self.study, self.source, self._mapped) if self.source else {}


def _placed(annotation: Annotation, document: Document) -> list[Mention]:
    return list(anchor(annotation.mentions, Scene(document.text)))


def _holding(start: Annotation, mentions: list[Mention], document: Document) -> Annotation:
    """Returns the tagger's annotation with these names. It covers those that were marked in text
    which the tagger did not read."""
    if start.regions is None:
        return replace(start, mentions=tuple(mentions))
    outside = set(mentions) - set(_placed(start, document)) - set(within(mentions, start.regions))
    regions = tuple(sorted({*start.regions, *((m.start, m.end) for m in outside)}))
    return replace(start, mentions=tuple(mentions), regions=regions)


def _batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[first : first + BATCH] for first in range(0, len(ids), BATCH))
