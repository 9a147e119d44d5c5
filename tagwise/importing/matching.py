"""Finds, for each document of a file, the one in the study that it is: or adds it as new."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, groupby

from rapidfuzz import fuzz

from tagwise.corpus.formats.base import Reading
from tagwise.corpus.model import Annotation, Document
from tagwise.errors import TagwiseError
from tagwise.importing import aligning
from tagwise.importing.aligning import Carry
from tagwise.importing.document_index import DocumentIndex
from tagwise.importing.metadata import MetadataJoiner, describes_documents
from tagwise.importing.repairing import repair, repair_unquoted
from tagwise.importing.report import Notes
from tagwise.importing.streams import match_stream, within_tokens
from tagwise.store.study import digest

Placed = tuple[int, Document, Annotation]
"""A layer's place in the reading, a document of the study, and the annotation on its text."""

_SEARCHES = 50
"""After so many files whose tokens are not in the study, the rest are taken to be new too."""
_COMPARED = 5_000


class Matcher:
    """Matches the files of one import. `covers` says whether a named layer has a document."""

    def __init__(
        self,
        shelf: DocumentIndex,
        notes: Notes,
        covers: Callable[[str, str], bool],
        metadata: MetadataJoiner,
    ) -> None:
        self.shelf, self.notes, self._covers = shelf, notes, covers
        self._metadata = metadata
        self.matched: set[str] = set()
        self._searches = _SEARCHES
        self._had_documents = bool(shelf.digests)
        self._file = self._reader = ""
        self._reading = Reading()
        self._claimed: set[str] = set()
        self.same_texts: dict[str, str] = {}
        """For the last file with an original, the study's id of each text that it has too."""

    def place(self, file: str, reader: str, reading: Reading) -> Iterator[Placed]:
        """Yields each annotation of a file on the study's document, which is added if it is new."""
        self._file, self._reader, self._reading, self._claimed = file, reader, reading, set()
        self.same_texts = {}
        if reading.metadata and self._join_metadata():
            return
        # Those that match by id go first, so that no twin of theirs takes their place by text.
        self._claimed = {d.id for d in reading.documents if self._is_there(d)}
        unchanged = set(self._claimed)
        targets = [
            (d, (d.id, None) if d.id in unchanged and self._is_there(d) else self._target(d))
            for d in reading.documents
        ]
        for unmatched, run in groupby(targets, key=lambda pair: pair[1] is None):
            pairs = list(run)
            if unmatched and (streamed := self._stream([document for document, _ in pairs])):
                yield from streamed
                continue
            for document, target in pairs:
                yield from self._settle(document, *(target or (None, None)))
        yield from self._by_id_alone({document.id for document in reading.documents})

    def _is_there(self, document: Document) -> bool:
        return self.shelf.digests.get(document.id) == digest(document.text)

    def _target(self, document: Document) -> tuple[str, Carry | None] | None:
        """Returns the study's id for a document and how to carry spans there, or None if new."""
        shelf, reading = self.shelf, self._reading
        annotated = any(document.id in data.annotations for data in reading.layers)
        if not document.text:  # It stands in for a document that the file only names.
            return (known, None) if (known := shelf.find(document.id)) else None
        same_id = document.id in shelf.digests and document.id not in self._claimed
        if same_id and shelf.is_stand_in(document.id):
            return None
        if same_id and document.kind == "text":
            ours = shelf.document(document.id).text
            loosely = annotated and reading.rebuilt and reading.stated_ids
            if carry := aligning.by_characters(document.text, ours, exactly=not loosely):
                if aligning.bare(document.text) != aligning.bare(ours):
                    self._differs(f"in {document.id} {_difference(document.text, ours)}")
                return self._claim(document.id, carry)
        for id_ in shelf.same_text(document.text):
            if self._may_be(document, id_, annotated=annotated):
                return self._claim(id_, None)
        if document.kind == "text" and (annotated or same_id or self._had_documents):
            for id_ in shelf.same_but_spaces(document.text):
                if self._may_be(document, id_, annotated=annotated):
                    ours = shelf.document(id_).text
                    return self._claim(id_, aligning.by_characters(document.text, ours))
        if same_id and annotated and (reading.stated_ids or not reading.rebuilt):
            ours = shelf.document(document.id).text
            if fuzz.ratio(document.text[:_COMPARED], ours[:_COMPARED]) >= 80:
                raise TagwiseError(
                    f"Its text of {document.id} is not the study's. They first differ "
                    f"{_difference(document.text, ours)}. "
                    "Export it from the same text, or add it to a new study."
                )
        return None

    def _may_be(self, document: Document, id_: str, *, annotated: bool) -> bool:
        """Two documents of one corpus may have the same text, and still be two."""
        if id_ in self._claimed:
            return False
        renamed = id_.startswith(f"{document.id} (")
        if renamed or document.id == id_ or self.shelf.aliases.get(document.id) == id_:
            return True
        if not annotated:
            sibling = self.shelf.origins.get(id_) == self._reader
            return not (sibling or self._reading.stated_ids)
        named = (data.layer.name for data in self._reading.layers if data.named)
        return not (self._reading.stated_ids and any(self._covers(name, id_) for name in named))

    def _claim(self, id_: str, carry: Carry | None) -> tuple[str, Carry | None]:
        self._claimed.add(id_)
        return id_, carry

    def _settle(self, document: Document, id_: str | None, carry: Carry | None) -> Iterator[Placed]:
        """Adds the document, or matches it to `id_`, and yields its annotations on that text."""
        ours = document
        if id_ is None:
            id_ = self.shelf.add(document, self._reader)
            if id_ != document.id:
                self.notes.tally(
                    "Renamed {} whose id belongs to another text.",
                    "document",
                    f"{document.id} in {self._file}, now {id_}",
                )
            elif self._had_documents and self._reading.layers and not self._reading.stated_ids:
                self.notes.tally(
                    "Added as new {} whose text the study did not have.", "document", id_
                )
        else:
            self._note_matched(id_)
            self._metadata.join(id_, document.metadata)
            if id_ != document.id and not self._reading.layers:
                self.notes.tally(
                    "Left out {} whose text the study has under another id.",
                    "document",
                    f"{document.id}, which is {id_}",
                )
            if document.id not in self.shelf.digests and not self._reading.rebuilt:
                self.shelf.new_aliases[document.id] = id_
            ours = self.shelf.document(id_) if carry or not document.text else document
        ours = Document(id_, ours.text, kind=ours.kind)
        if self._reading.original and aligning.bare(document.text) == aligning.bare(ours.text):
            self.same_texts[document.id] = id_
        for number, data in enumerate(self._reading.layers):
            if (annotation := data.annotations.get(document.id)) is not None:
                annotation = self._repaired(annotation, ours if not document.text else document)
                if carry:
                    annotation = self._carried(annotation, carry, document.text)
                    if self._reading.rebuilt:
                        annotation = within_tokens(annotation, ours.text)
                yield number, ours, annotation

    def _stream(self, documents: list[Document]) -> list[Placed]:
        """Places a run of tokenised documents by the order of their tokens, if that works."""
        reading = self._reading
        if not (reading.rebuilt and reading.layers and self._searches and self.shelf.digests):
            return []
        try:
            match = match_stream(self.shelf, documents, reading.layers[0].annotations)
        except TagwiseError:
            if not reading.stated_ids:
                raise
            match = None
        if match is None or (match.difference and reading.stated_ids and not match.merges):
            self._searches -= 1
            return []
        if match.difference:
            self._differs(match.difference)
        self.notes.add(self._file, match.explanation(self.shelf))
        ours = {document.id: document for document in match.ours.documents}
        placed = []
        for number, data in enumerate(reading.layers):
            whole = self._carried(
                match.theirs.joined(data.annotations), match.carry, match.theirs.text
            )
            for id_, annotation in match.ours.split(whole).items():
                self._note_matched(id_)
                placed.append((number, ours[id_], within_tokens(annotation, ours[id_].text)))
        return placed

    def _by_id_alone(self, with_text: set[str]) -> Iterator[Placed]:
        layers = self._reading.layers
        ids = [
            i for i in dict.fromkeys(chain(*(d.annotations for d in layers))) if i not in with_text
        ]
        spellings: dict[str, list[str]] = {}
        for theirs, id_ in self._known(ids, "annotations").items():
            spellings.setdefault(id_, []).append(theirs)
        for id_, their_ids in spellings.items():
            document = self.shelf.document(id_)
            for number, data in enumerate(layers):
                if said := [data.annotations[i] for i in their_ids if i in data.annotations]:
                    mentions = tuple(chain.from_iterable(part.mentions for part in said))
                    whole = replace(said[0], mentions=mentions)
                    yield number, document, self._repaired(whole, document)

    def _join_metadata(self) -> bool:
        """Joins a table to the documents that it describes, and says whether it was such a one."""
        reading = self._reading
        if reading.documents:
            if not describes_documents(reading, self.shelf):
                return False
            self.notes.add(
                self._file,
                "Read as metadata, because its ids are the study's. If it holds new texts, "
                "choose their column (--text-column).",
            )
            reading.columns = reading.columns and replace(
                reading.columns, text=None, rows="metadata"
            )
        for theirs, id_ in self._known(list(reading.metadata), "metadata").items():
            self._metadata.join(id_, reading.metadata[theirs])
        return True

    def _known(self, ids: list[str], what: str) -> dict[str, str]:
        """Returns the study's id for each of the file's that it has, and notes the others."""
        known = {theirs: id_ for theirs in ids if (id_ := self.shelf.find(theirs))}
        has_texts = what == "annotations" and self._reading.documents
        if ids and not (known or self._claimed or has_texts):
            example = next(iter(self.shelf.digests), None)
            said = [f"It has {what} for documents that the study does not have, first {ids[0]}."]
            if example:
                said.append(f"The study's ids look like {example}.")
            said.append("Add the texts first, or together with it.")
            if what == "metadata":
                said.append("If it has the texts itself, choose their column.")
            raise TagwiseError(" ".join(said))
        for theirs in ids:
            if theirs in known:
                self._note_matched(known[theirs])
            else:
                template = f"Left out the {what} of {{}} that the study does not have."
                self.notes.tally(template, "document", f"{theirs} in {self._file}")
        return known

    def _note_matched(self, id_: str) -> None:
        if id_ not in self.shelf.new:
            self.matched.add(id_)

    def _repaired(self, annotation: Annotation, document: Document) -> Annotation:
        repaired, count, reason = repair(annotation, document.text)
        proof = "by the quoted text"
        if not count and self._reading.from_browser:
            repaired, count, reason = repair_unquoted(annotation, document.text)
            proof = "to whole words"
        if count:
            template = f"Repaired {{}} {proof}: the file counted positions {reason}."
            self.notes.tally(template, "name", f"in {document.id} of {self._file}", count)
        return repaired

    def _carried(self, annotation: Annotation, carry: Carry, text: str) -> Annotation:
        moved, lost = aligning.carried(annotation, carry, text)
        if lost:
            template = "Kept {} that the study's text lacks, without a position."
            self.notes.tally(template, "name", f"in {self._file}", lost)
        return moved

    def _differs(self, where: str) -> None:
        template = "Matched {} to the study despite small differences or missing parts."
        self.notes.tally(template, "tokenised text", f"in {self._file}: {where}")


def _difference(theirs: str, ours: str) -> str:
    return aligning.first_difference(theirs, ours)[1]
