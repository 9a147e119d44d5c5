"""A study: documents, layers, judgements, entities and settings, in one file."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from tagwise.corpus.columns import PackedMentions
from tagwise.corpus.model import Annotation, Document, DocumentKind, Layer, Span, Task
from tagwise.errors import TagwiseError
from tagwise.store.atomic import atomic_path
from tagwise.store.database import Database
from tagwise.store.entities import Entities
from tagwise.store.judgements import Judgements
from tagwise.store.older_records import adopt_older_records
from tagwise.store.quota import quota_of
from tagwise.store.records import Files, Records
from tagwise.store.replies import SavedReplies
from tagwise.store.serialization import from_columns, to_columns
from tagwise.store.settings import Saved
from tagwise.wording import listed

ORIGINAL = "original"
"""The kind of the entries that say which file a document was read from, by the document's id."""
ORIGINAL_CONTENT = "original content"
"""The kind of those files themselves. Each entry starts with its file's key, of 64 digits."""


Subject = Literal["job", "job texts", "made at"]
"""What is noted of a layer in this file alone: its latest job, the texts that the job was given,
and the state of the inputs that it was last made from."""


class DocumentInfo(NamedTuple):
    """What is known of a document without reading its text."""

    id: str
    length: int
    digest: str
    metadata: dict[str, object]
    language: str | None = None


class LayerVersion(NamedTuple):
    """A layer's state. `revision` rises with each change to its annotations."""

    key: int
    revision: int


class LayerSize(NamedTuple):
    """How much a layer holds."""

    documents: int
    mentions: int
    placed: int
    """Mentions that came with offsets."""
    tokenised: int
    """Documents that came with tokens."""
    seconds: float | None


def digest(text: str) -> str:
    """Returns a text's fingerprint."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


class Study:
    """Every change is saved at once. Several threads and processes may have it open."""

    def __init__(self, path: Path | str, *, create: bool = False, check: bool = True) -> None:
        self.path = Path(path).absolute()
        self.selection = ""
        """Which documents are seen, in words, if that is not all. See `NarrowedStudy`."""
        self._whole: Study | None = None
        self._attach(Database(self.path, create=create, check=check, migrated=self._migrated))
        self.identity: tuple[str, str] = (str(self.path), self._state["identity"])
        """Tells this study from every other, also from one that had its path before."""

    def _attach(self, database: Database) -> None:
        self._db, self._state = database, Records(database, "state")
        self.settings, self.judgements = Saved(database), Judgements(database)
        self.entities, self.replies = Entities(database), SavedReplies(database)

    def _migrated(self, database: Database, former_version: int) -> None:
        self._attach(database)
        if former_version < 3:
            adopt_older_records(self)
        if former_version in (1, 2):  # These left what was deleted in the file.
            self.has_leftovers = True
        self._state.setdefault("identity", secrets.token_hex(8))
        if Saved.seed not in self.settings:
            self.settings.seed = secrets.randbelow(1_000_000)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Makes a transaction. All of the changes made inside, or none."""
        return self._db.transaction()

    def snapshot(self) -> AbstractContextManager[None]:
        """Holds the study still for reading.

        All that is read inside is of one moment, while other connections go on writing.
        """
        return self._db.snapshot()

    def copy_to(self, path: Path) -> None:
        """Writes a copy, whole or not at all, with an identity of its own."""
        with atomic_path(path) as draft:
            self._db.copy_to(draft)
            with Study(draft, check=False) as copy:
                copy._state["identity"] = secrets.token_hex(8)

    @property
    def whole(self) -> "Study":
        """The study with all of its documents, whichever are selected."""
        return self._whole or self

    @property
    def read_only(self) -> bool:
        """Whether it could be opened only for reading, as on a full disk."""
        return self._db.unwritable is not None

    @property
    def title(self) -> str:
        return self.settings.title or self.path.stem

    def records(self, kind: str) -> Records:
        return Records(self._db, kind)

    def record_kinds(self) -> list[str]:
        return [kind for (kind,) in self._db.rows("SELECT DISTINCT kind FROM records")]

    def work_state(self) -> tuple[object, ...]:
        """Returns a value that changes with any judgement, entity, reply or file, and any record
        but a setting."""
        sql = (
            "SELECT sum(checksum % 4294967296) FROM records WHERE kind NOT IN ('setting', 'state')"
        )
        totals = map(self._db.checksum_total, ("judgements", "replies", "files"))
        return *totals, *self.entities.state(), self._db.value(sql)

    @property
    def has_leftovers(self) -> bool:
        """Whether something was removed of which the file or its folders may still hold traces."""
        return "leftovers" in self._state

    @has_leftovers.setter
    def has_leftovers(self, value: bool) -> None:
        if value:
            self._state["leftovers"] = True
        else:
            self._state.pop("leftovers", None)

    def complete_file(self) -> None:
        """Puts into the study's one file any change that a reader has kept in SQLite's log."""
        with suppress(FileNotFoundError):
            if Path(f"{self.path}-wal").stat().st_size:
                self._db.empty_log()

    def compact(self) -> None:
        """Writes the file anew, without any trace or room of what was deleted."""
        self._db.compact()

    def files(self, kind: str) -> Files:
        return Files(self._db, kind)

    def file_kinds(self) -> list[str]:
        return [kind for (kind,) in self._db.rows("SELECT DISTINCT kind FROM files")]

    # Documents

    @property
    def corpus_revision(self) -> int:
        """Rises whenever documents or their metadata change."""
        return int(self._state.get("corpus revision", 0))

    def add_documents(self, documents: Iterable[Document]) -> None:
        """Raises if an id is taken."""
        with self.transaction():
            for key, document in enumerate(documents, self._db.next_key("documents")):
                id_, text = document.id, document.text
                if self._keys([id_]):
                    raise TagwiseError(f"The study already has a document called {id_}.")
                facts = document.kind, len(text), digest(text), _json(document.metadata)
                self._db.write("documents", [(key, id_, *facts, document.language)])
                self._db.write("texts", [(key, text)])
            self._check_quota()
            self._corpus_changed()

    def set_metadata(self, metadata: Mapping[str, Mapping[str, object]]) -> None:
        """Replaces the metadata of the documents with these ids."""
        with self.transaction():
            rows = self._db.read_among("documents", "id", list(metadata))
            changed = [(*row[:5], _json(metadata[row[1]]), *row[6:]) for row in rows]
            self._db.write("documents", changed)
            self._corpus_changed()

    def set_languages(self, languages: Mapping[str, str | None]) -> None:
        """Gives the documents with these ids their languages."""
        with self.transaction():
            rows = self._db.read_among("documents", "id", list(languages))
            self._db.write("documents", [(*row[:-1], languages[row[1]]) for row in rows])
            self._corpus_changed()

    def remove_documents(self, ids: Sequence[str]) -> None:
        """Deletes documents and the rows that refer to them. `tagwise.editing` does the rest."""
        with self.transaction():
            for id_ in ids:
                self._db.rows("DELETE FROM documents WHERE id = ?", id_)
                self._db.rows("DELETE FROM files WHERE kind = ? AND key = ?", ORIGINAL, id_)
            self._db.rows(
                """DELETE FROM files WHERE kind = ? AND key NOT IN
                (SELECT CAST(substr(content, 1, 64) AS TEXT) FROM files WHERE kind = ?)""",
                ORIGINAL_CONTENT,
                ORIGINAL,
            )
            for name in self.layers(None):
                self._next_revision(name)
            self._corpus_changed()

    def document_count(self, kind: DocumentKind | None = "text") -> int:
        sql = "SELECT count(*) FROM documents WHERE kind = coalesce(?, kind)"
        return int(self._db.value(sql, kind))

    def entries(self, kind: DocumentKind | None = "text") -> list[DocumentInfo]:
        """Returns the documents in the order in which they were added, without their texts."""
        return list(self.each_entry(kind))

    def each_entry(self, kind: DocumentKind | None = "text") -> Iterator[DocumentInfo]:
        """Does the same as `entries`, with the metadata decoded only when its turn comes."""
        rows = self._db.read("documents", "kind = coalesce(?, kind) ORDER BY key", kind)
        return map(_entry, rows)

    def entries_of(self, ids: Sequence[str]) -> list[DocumentInfo]:
        """Returns those of these documents that the study has, without their texts."""
        return list(map(_entry, self._db.read_among("documents", "id", list(ids))))

    def document_checksums(self) -> list[Any]:
        """Returns each document's key, checksum, id, kind and length, in the study's order."""
        return self._db.rows("SELECT key, checksum, id, kind, length FROM documents ORDER BY key")

    def ids(self, kind: DocumentKind | None = "text") -> list[str]:
        sql = "SELECT id FROM documents WHERE kind = coalesce(?, kind) ORDER BY key"
        return [id_ for (id_,) in self._db.rows(sql, kind)]

    def ids_containing(self, spellings: Sequence[str]) -> list[str]:
        """Returns the ids of the texts in which one of these strings stands, in order."""
        holds = " OR ".join(["instr(text, ?)"] * len(spellings))
        sql = f"""SELECT id FROM documents JOIN texts ON document = key
            WHERE kind = 'text' AND ({holds}) ORDER BY key"""
        return [id_ for (id_,) in self._db.rows(sql, *spellings)]

    def documents(self, ids: Iterable[str] | None = None) -> Iterator[Document]:
        """Yields these documents in this order (by default all texts), read a few at a time."""
        wanted = self.ids() if ids is None else list(ids)
        for first in range(0, len(wanted), 200):
            batch = wanted[first : first + 200]
            rows = {row[1]: row for row in self._db.read_among("documents", "id", batch)}
            texts = dict(self._db.read_among("texts", "document", [r[0] for r in rows.values()]))
            for row in (rows[id_] for id_ in batch if id_ in rows):
                key, id_, kind, _, _, metadata, language = row
                if key in texts:
                    yield Document(id_, texts[key], json.loads(metadata), kind, language)

    def document(self, id_: str) -> Document:
        for document in self.documents([id_]):
            return document
        raise TagwiseError(f"The study has no document called {id_}.")

    def _check_quota(self) -> None:
        if quota := quota_of(self.path):
            quota.check_text(int(self._db.value("SELECT total(length) FROM documents")))

    def _corpus_changed(self) -> None:
        self._state["corpus revision"] = self.corpus_revision + 1

    # Layers

    def layers(self, task: Task | None = "ner") -> dict[str, Layer]:
        """Returns the layers by name, oldest first."""
        rows = self._db.read("layers", "1 ORDER BY key")
        names = {key: name for key, name, *_ in rows}
        return {row[1]: _layer(row, names) for row in rows if task in (None, row[3])}

    def layer(self, name: str) -> Layer:
        row = self._layer_row(name)
        inputs = self._db.read_among("layers", "key", json.loads(row[5]))
        return _layer(row, {key: name for key, name, *_ in inputs})

    def version(self, layer: str) -> LayerVersion:
        key, *_, revision = self._layer_row(layer)
        return LayerVersion(key, revision)

    def save_layer(self, layer: Layer) -> None:
        """Adds the layer, or updates the origin and provenance of the one with its name."""
        with self.transaction():
            key, task, revision = self._db.next_key("layers"), layer.task, 0
            for row in self._db.read("layers", "name = ?", layer.name):
                key, task, revision = row[0], row[3], row[-1]
            inputs = json.dumps([self.version(name).key for name in layer.inputs])
            described = layer.name, layer.kind, task, _json(layer.provenance), inputs
            self._db.write("layers", [(key, *described, revision)])

    def note(self, layer: str, subject: Subject) -> Any:
        """Returns the JSON value that was last noted of a layer, or None."""
        where = "layer = (SELECT key FROM layers WHERE name = ?) AND subject = ?"
        rows = self._db.read("layer_notes", where, layer, subject)
        return json.loads(rows[0][2]) if rows else None

    def notes(self, subject: Subject) -> dict[str, Any]:
        """Returns each layer's note on a subject, the one that was first made first."""
        rows = self._db.read("layer_notes", "subject = ? ORDER BY rowid", subject)
        names = {key: name for name, key in self._db.layer_keys().items()} if rows else {}
        return {names[key]: json.loads(value) for key, _, value in rows if key in names}

    def save_note(self, layer: str, subject: Subject, value: object) -> None:
        with self.transaction():
            self._db.write("layer_notes", [(self.version(layer).key, subject, json.dumps(value))])

    def free_layer_name(self, name: str) -> str:
        """Returns the name, with a number after it if it is taken."""
        taken = self.layers(None)
        candidates = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
        return next(candidate for candidate in candidates if candidate not in taken)

    def copy_annotations(self, source: str | None, target: str) -> None:
        """Gives a layer all that `source` holds, or nothing, in place of what it held."""
        with self.transaction():
            key = self._next_revision(target).key
            for table in ("annotations", "labels"):
                self._db.delete(table, "layer = ?", key)
            if source is None:
                return
            covered = self.checksums(source)[:, 0].tolist()
            for first in range(0, len(covered), 2_000):
                rows = self._annotation_rows(source, covered[first : first + 2_000])
                self._db.write("annotations", [(key, row[1], 0, *row[3:]) for row in rows])
            self._db.write("labels", [(key, label) for label in self.labels(source)])

    def rename_layer(self, old: str, new: str) -> None:
        with self.transaction():
            key, _, *rest = self._layer_row(old)
            if new in self.layers(None):
                raise TagwiseError(f"The study already has a layer called {new}.")
            self._db.write("layers", [(key, new, *rest)])

    def remove_layer(self, name: str) -> None:
        """Deletes a layer and the rows that refer to it. Layers made from it are detached."""
        with self.transaction():
            for layer in self.layers(None).values():
                if name in layer.inputs:
                    self.save_layer(layer.detached())
            self._db.delete("layers", "key = ?", self.version(name).key)

    def size(self, layer: str) -> LayerSize:
        return self._size(layer)

    def _size(self, layer: str, keys: Sequence[int] | None = None) -> LayerSize:
        sql = """SELECT count(*), total(mentions), total(placed), total(tokenised), sum(seconds)
            FROM annotations WHERE layer = ?1
            AND (?2 IS NULL OR document IN (SELECT value FROM json_each(?2)))"""
        among = None if keys is None else json.dumps(keys)
        *counts, seconds = self._db.rows(sql, self.version(layer).key, among)[0]
        documents, mentions, placed, tokenised = map(int, counts)
        return LayerSize(documents, mentions, placed, tokenised, seconds)

    def labels(self, layer: str) -> list[str]:
        """Returns the labels that the layer has used, as its source gave them."""
        rows = self._db.read("labels", "layer = ? ORDER BY label", self.version(layer).key)
        return [label for _, label in rows]

    def _layer_row(self, name: str) -> Any:
        for row in self._db.read("layers", "name = ?", name):
            return row
        names = listed(self.layers(None)) or "none yet"
        raise TagwiseError(f"The study has no layer called {name}. It has {names}.")

    def _next_revision(self, layer: str) -> LayerVersion:
        *row, revision = self._layer_row(layer)
        self._db.write("layers", [(*row, revision + 1)])
        return LayerVersion(row[0], revision + 1)

    # Annotations

    def put(self, layer: str, annotations: Mapping[str, Annotation]) -> None:
        """Sets what the layer says about these documents, in place of what it said before."""
        with self.transaction():
            key, revision = self._next_revision(layer)
            for id_, annotation in annotations.items():
                document = self._document_key(id_)
                ((_, text),) = self._db.read("texts", "document = ?", document)
                columns = to_columns(text, annotation)
                self._db.write("annotations", [(key, document, revision, *columns)])
                self._db.rows(
                    "DELETE FROM failures WHERE layer = ? AND document = ?", key, document
                )
            labels = {m.label for annotation in annotations.values() for m in annotation.mentions}
            self._db.write("labels", [(key, label) for label in labels])

    def uncover(self, layer: str, ids: Sequence[str]) -> None:
        """Takes back what the layer says about these documents."""
        with self.transaction():
            key = self._next_revision(layer).key
            for document in self._keys(ids):
                sql = "DELETE FROM annotations WHERE layer = ? AND document = ?"
                self._db.rows(sql, key, document)

    def annotations(
        self, layer: str, ids: Sequence[str], labels: Mapping[str, str] | None = None
    ) -> dict[str, Annotation]:
        """Returns what the layer says about those of the documents it covers, `labels` mapped."""
        named = self._keys(ids)
        rows = self._annotation_rows(layer, list(named))
        return {named[row[1]]: from_columns(row, labels) for row in rows}

    def packed(
        self, layer: str, keys: Sequence[int], labels: Mapping[str, str]
    ) -> dict[int, PackedMentions]:
        """Does the same as `annotations`, but by the documents' keys, and with the mentions left
        packed."""
        mapped = cache(lambda stored: [labels[label] for label in orjson.loads(stored)])
        return {
            row[1]: PackedMentions(mapped(row[7]), row[8] and orjson.loads(row[8]), *row[9:11])
            for row in self._annotation_rows(layer, keys)
        }

    def checksums(self, layer: str) -> NDArray[np.int64]:
        """Returns a row for each covered document: its key, and its annotation's checksum."""
        sql = "SELECT group_concat(document || ',' || checksum) FROM annotations WHERE layer = ?"
        numbers = self._db.value(sql, self.version(layer).key)  # Much quicker than as rows.
        return np.fromstring(numbers or "", np.int64, sep=",").reshape(-1, 2)

    def covered(self, layer: str, *, after: int = -1) -> set[str]:
        """Returns the ids of the documents that the layer covers, or has written since a
        revision."""
        sql = """SELECT id FROM annotations JOIN documents ON document = key
            WHERE layer = ? AND revision > ?"""
        return {id_ for (id_,) in self._db.rows(sql, self.version(layer).key, after)}

    def linked(self, layer: str, keys: Sequence[int]) -> set[int]:
        """Returns those of these documents' keys in which the layer may have a link.

        That is many times quicker than reading its annotations to see.
        """
        sql = """SELECT document FROM annotations WHERE layer = ?
            AND document IN (SELECT value FROM json_each(?)) AND instr(rest, ?)"""
        rows = self._db.rows(sql, self.version(layer).key, json.dumps(keys), b'"link":')
        return {key for (key,) in rows}

    def regions(self, layer: str) -> dict[str, tuple[Span, ...]]:
        """Returns the layer's regions in each document for which it states any."""
        sql = """SELECT id, regions FROM annotations JOIN documents ON document = key
            WHERE layer = ? AND regions IS NOT NULL"""
        rows = self._db.rows(sql, self.version(layer).key)
        return {id_: tuple(map(tuple, orjson.loads(regions))) for id_, regions in rows}

    def fail(self, layer: str, id_: str, reason: str) -> None:
        """Notes that a document could not be tagged. The layer does not cover it."""
        self._db.write("failures", [(self.version(layer).key, self._document_key(id_), reason)])

    def failures(self, layer: str) -> dict[str, str]:
        rows = self._db.read("failures", "layer = ? ORDER BY rowid", self.version(layer).key)
        ids = self._db.document_ids(document for _, document, _ in rows)
        return {ids[document]: reason for _, document, reason in rows}

    def _annotation_rows(self, layer: str, keys: Sequence[int]) -> list[Any]:
        where = f"layer = {self.version(layer).key} AND document"
        return self._db.read_among("annotations", where, keys)

    def _keys(self, ids: Sequence[str]) -> dict[int, str]:
        return {row[0]: row[1] for row in self._db.read_among("documents", "id", list(ids))}

    def _document_key(self, id_: str) -> int:
        for key in self._keys([id_]):
            return key
        raise TagwiseError(f"The study has no document called {id_}.")


def _entry(row: Sequence[Any]) -> DocumentInfo:
    _, id_, _, length, fingerprint, metadata, language = row
    return DocumentInfo(id_, length, fingerprint, json.loads(metadata), language)


def _layer(row: Sequence[Any], names: Mapping[int, str]) -> Layer:
    key, name, kind, task, provenance, inputs, _ = row
    named = tuple(names[input_] for input_ in json.loads(inputs))
    return Layer(name, kind, json.loads(provenance), task, named, key)


def _json(fields: Mapping[str, object]) -> str:
    return json.dumps(dict(fields), default=str)
