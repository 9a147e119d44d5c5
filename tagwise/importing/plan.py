"""Reads an upload and works out what it adds, before anything in the study changes."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any, Self

from tagwise.corpus.formats import texts
from tagwise.corpus.formats.base import ALL_PARTS, Columns, EmptyFileError, Reader, Reading
from tagwise.corpus.formats.source import Source, codec_name
from tagwise.corpus.model import Annotation, Document
from tagwise.corpus.name_list import NameList
from tagwise.errors import TagwiseError
from tagwise.importing.alternatives import Alternatives
from tagwise.importing.detecting import explained, guessed_encoding, reader_for
from tagwise.importing.document_index import ALIASES, DocumentIndex
from tagwise.importing.gold_role import made_by
from tagwise.importing.matching import Matcher
from tagwise.importing.metadata import FOLDER, MetadataJoiner, ids_with_folders, keep_folders
from tagwise.importing.name_lists import add_list, is_new_list
from tagwise.importing.naming import Part
from tagwise.importing.originals import PendingOriginals
from tagwise.importing.pending_layers import PendingLayers
from tagwise.importing.report import PASTED, Notes, Report
from tagwise.importing.spool import Spool
from tagwise.importing.unpacking import File, Member, Upload, about
from tagwise.importing.unread import why_unread
from tagwise.store.study import Study

_REPEATED_HYPHEN = re.compile(rb"""break=["']no["'][^>]*>(?:\s|<[^>]*>)*[-=\xc2\xe2\xac&]""")

Progress = Callable[[int, int], object]
"""Is told how many files are done, and of how many."""


class ImportPlan:
    """`read`, then `report` as often as wanted, then `save`. The study may be still to come."""

    def __init__(self, study: Study | None, options: Mapping[str, Any] | None = None) -> None:
        self._study, self._options = study, options or {}
        self._revision = study.corpus_revision if study else 0
        self._spool, self._notes = Spool(), Notes()
        self._shelf = DocumentIndex(study, self._spool)
        self._layers = PendingLayers(study, self._shelf, self._spool)
        self._had_documents = bool(self._shelf.digests)
        replacing = bool(self._options.get("replace_metadata"))
        self._metadata = MetadataJoiner(self._shelf, self._notes, replace=replacing)
        self._matcher = Matcher(self._shelf, self._notes, self._layers.covers, self._metadata)
        self._ids: dict[str, str] = {}
        self._folders: dict[str, str] = {}
        self._originals = PendingOriginals(study, self._spool, self._notes)
        self._formats: Counter[str] = Counter()
        self.columns: Columns | None = None
        """Those of the first table, also when it could not be added."""
        self.alternatives = Alternatives()
        self.readers: set[str] = set()
        self.lists: dict[str, NameList] = {}
        """The lists of known names that are new to the study, by title."""
        self.list_label: str | None = None
        """What their names without a label were given."""
        self.sample: tuple[Document, Annotation] | None = None
        """The first document with names in it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._spool.close()

    def read(self, files: Iterable[File], progress: Progress | None = None) -> None:
        """Reads the files and matches them to the study.

        Texts are read after the files that may claim them, and before those that need them.
        """
        if encoding := self._options.get("encoding"):
            codec_name(encoding)
        with Upload(self._options) as upload:
            for name, content in files:
                upload.add(name, content)
            members = sorted(upload.members, key=lambda m: m.suffix in texts.SUFFIXES)
            self._ids = ids_with_folders(members)
            waiting: list[tuple[int, int, Member, Reader]] = []
            unread: list[Member] = []
            for done, member in enumerate(members):
                if progress:
                    progress(done, len(members))
                if not member.used and not self._read(member, waiting):
                    unread.append(member)
                upload.release()
            for member in unread:
                self._leave_out(member)
                upload.release()
            for _, ticket, member, reader in sorted(waiting, key=lambda item: item[:2]):
                with about(member.name), explained(reader.title):
                    self._take_file(member, reader, self._spool.get(ticket))
        self.alternatives.check(self._options)
        if keep_folders(self._folders, self._shelf):
            self._notes.say(f"Kept each document's folder as the metadata field “{FOLDER}”.")
        if not self._formats:
            causes = self._notes.sentences()[:3]
            raise TagwiseError(" ".join(["There is nothing to add.", *causes]))

    def paste(self, title: str, text: str) -> None:
        """Takes a text as typed, whatever it looks like, in place of `read`."""
        reading = Reading([Document(title, text)], stated_ids=False)
        self._take(title, "paste", PASTED, reading)

    def is_outdated(self, study: Study | None) -> bool:
        """Says whether the study was reopened, or its documents changed, since the files were
        read."""
        return study is not self._study or bool(study and study.corpus_revision != self._revision)

    @property
    def has_conflicts(self) -> bool:
        """Whether the files give other metadata than the study has."""
        return bool(self._metadata.conflicts)

    def documents(self, limit: int) -> list[Document]:
        """Returns the first of the new documents."""
        return [self._shelf.document(id_) for id_ in islice(self._shelf.new, limit)]

    def report(self, *, layer: str | None = None, names: Mapping[str, str] | None = None) -> Report:
        """Returns what saving would add.

        `layer` names the layer of files that hold one; `names` renames any, by `found_as`.
        """
        return self._outcome(layer, names or {})[0]

    def save(
        self, study: Study, *, layer: str | None = None, names: Mapping[str, str] | None = None
    ) -> Report:
        """Adds everything to the study in one transaction, with the names that `report` takes."""
        shelf = self._shelf
        with study.transaction():
            if study.corpus_revision != self._revision:
                raise TagwiseError("The study's documents changed meanwhile. Add the files again.")
            report, annotations = self._outcome(layer, names or {})
            shelf.settle_languages(study)
            if shelf.new:
                with _stand_ins_replaced(study, shelf.new):
                    study.add_documents(map(shelf.document, shelf.new))
                _note_new_texts(study, shelf.new)
            if described := {i: fields for i, fields in shelf.fields.items() if i not in shelf.new}:
                study.set_metadata(described)
            self._originals.save(study)
            for known in self.lists.values():
                add_list(study, known)
            study.records(ALIASES).update(shelf.new_aliases)
            self._layers.save(study, report, annotations)
        return report

    def _read(self, member: Member, waiting: list[tuple[int, int, Member, Reader]]) -> bool:
        """Whether it has a reader. What it holds is taken now, or waits for its turn."""
        with about(member.name), explained("a file that Tagwise reads"):
            reader = reader_for(member)
        if reader is None:
            return False
        with about(member.name), explained(reader.title):
            try:
                reading = self._as_the_study_has_it(member, reader, reader.read(member))
            except EmptyFileError as error:
                reading = Reading(notes=[str(error)])
            finally:
                self._offer(member.derived.get("columns"))
                self.alternatives.note_file(member)
            self.alternatives.note_reading(reading)
            self._offer(reading.columns)
            reading.notes += guessed_encoding(member)
            if not (reading.documents or reading.layers or reading.metadata or reading.name_list):
                cause = " ".join(reading.notes) or "It holds no texts or names."
                if member.picked and not reading.parts:  # Other files may have the chosen part.
                    raise TagwiseError(cause)
                self._notes.add(member.name, f"Left out. {cause}")
            elif turn := _turn(reading):
                waiting.append((turn, self._spool.put(reading), member, reader))
            else:
                self._take_file(member, reader, reading)
        return True

    def _as_the_study_has_it(self, member: Member, reader: Reader, reading: Reading) -> Reading:
        """A TEI file that the study has, read in another way, is read so again and not doubled."""

        def known(candidate: Reading) -> int:
            shelf, documents = self._shelf, candidate.documents
            return sum(
                bool(shelf.same_text(d.text) or shelf.same_but_spaces(d.text)) for d in documents
            )

        if not (self._had_documents and reading.original):
            return reading
        ways: list[dict[str, Any]] = [{}]
        if not self._options.get("part") and any(x.words_read < x.words for x in reading.parts):
            ways.append({"part": [ALL_PARTS]})
        if _REPEATED_HYPHEN.search(member.data):
            ways += [way | {"both_hyphens": False} for way in ways]
        for way in ways[1:]:
            if known(reading) < len(reading.documents):
                source = Source(member.name, member.data, member.others, {**self._options, **way})
                reading = max(reading, reader.read(source), key=known)
        return reading

    def _offer(self, columns: Columns | None) -> None:
        """Of several tables, the first with texts or metadata is the one to choose columns for."""
        if columns and not (self.columns and self.columns.rows in ("documents", "metadata")):
            self.columns = columns

    def _take_file(self, member: Member, reader: Reader, reading: Reading) -> None:
        """A file that is one document lends it its folder."""
        before = len(self._shelf.new)
        alone = len(reading.documents) == 1 and reading.documents[0].id == member.stem
        if alone and not reading.layers and (id_ := self._ids.get(member.name)):
            reading.documents = [replace(reading.documents[0], id=id_)]
            if original := reading.original:
                reading.original = replace(original, parts={id_: original.parts[member.stem]})
        self._take(member.name, reader.name, reader.title, reading)
        if alone and len(self._shelf.new) > before:
            self._folders[next(reversed(self._shelf.new))] = member.folder

    def _leave_out(self, member: Member) -> None:
        if not member.used:
            with about(member.name), explained("a file that Tagwise reads"):
                cause = why_unread(member)
                if member.picked:
                    raise TagwiseError(cause)
            self._notes.add(member.name, f"Left out. {cause}")

    def _take(self, file: str, reader: str, title: str, reading: Reading) -> None:
        self._formats[title] += 1
        self.readers.add(reader)
        for note in dict.fromkeys(reading.notes):
            self._notes.add(file, note)
        if (known := reading.name_list) and is_new_list(self._study, known):
            if self.lists.setdefault(known.title, known) != known:
                raise TagwiseError(f"Two lists are called {known.title}. Rename one of the files.")
            self.list_label = self.list_label or reading.list_label
        maker = self._options.get("made_by")
        parts = [Part(file, title, made_by(x.layer, maker), x.named) for x in reading.layers]
        for number, document, annotation in self._matcher.place(file, reader, reading):
            part = parts[number]
            part.whole_document = len(reading.documents) == 1 and not reading.rebuilt
            self._layers.put(part, document, annotation)
            if self.sample is None and annotation.mentions and document.kind == "text":
                self.sample = document, annotation
        if reading.original:
            self._originals.offer(reading.original, self._matcher.same_texts)
        if self.columns and reading.columns and reading.columns.names == self.columns.names:
            self.columns = reading.columns
        for part in parts:
            if part.tickets:
                self._layers.keep(part)

    def _outcome(
        self, chosen: str | None, names: Mapping[str, str]
    ) -> tuple[Report, list[dict[str, int]]]:
        shelf = self._shelf
        if chosen is not None and not (chosen := chosen.strip()):
            raise TagwiseError("A layer needs a name.")
        described = sum(id_ not in shelf.new for id_ in shelf.fields)
        report = Report(self._formats, len(shelf.new), len(self._matcher.matched), described)
        report.lists = list(self.lists.values())
        report.originals = sum(id_ not in shelf.new for id_ in self._originals.ids)
        report.conflicts, report.notes = self._metadata.conflicts, self._notes.sentences()
        if left_out := self.alternatives.parts_left_out():
            report.notes.insert(0, left_out)
        if self.alternatives.volumes and not self._options.get("split"):
            report.could_split = self.alternatives.split_offer()
        return report, self._layers.resolve(report, chosen, names)


def _note_new_texts(study: Study, ids: Iterable[str]) -> None:
    """Remembers what has come since the taggers ran, so that they can be run on just that."""
    if taggers := [name for name, layer in study.layers().items() if layer.kind == "tagger"]:
        waiting = set(study.settings.new_texts) - set.intersection(*map(study.covered, taggers))
        study.settings.new_texts = sorted(waiting.union(ids).intersection(study.ids()))


@contextmanager
def _stand_ins_replaced(study: Study, new: Container[str]) -> Iterator[None]:
    """A document whose text arrives at last keeps its annotations."""
    ids = [id_ for id_ in study.ids(None) if id_ in new]
    kept = {name: study.annotations(name, ids) for name in study.layers(None)} if ids else {}
    if ids:
        study.remove_documents(ids)
    yield
    for name, annotations in kept.items():
        study.put(name, annotations)


def _turn(reading: Reading) -> int:
    """Texts as they were written come first, then those with ids, then what refers to them."""
    if reading.metadata:
        return 1 if reading.documents else 5
    with_text = {document.id for document in reading.documents if document.text}
    if not all(with_text.issuperset(data.annotations) for data in reading.layers):
        return 5
    if reading.rebuilt:
        return 3 if reading.stated_ids else 4
    return 2 if reading.layers and not reading.stated_ids else 0
