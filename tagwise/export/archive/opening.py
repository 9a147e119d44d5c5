"""Reads an archive into a new study: all of it, or nothing. It is data, and starts nothing."""

import hashlib
import json
import os
import sqlite3
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from types import NoneType
from typing import Any, BinaryIO, get_args

from tagwise.corpus.formats import limits
from tagwise.corpus.model import (
    Annotation,
    Document,
    DocumentKind,
    Layer,
    Mention,
    Origin,
    Span,
    Task,
)
from tagwise.errors import TagwiseError
from tagwise.export.archive import cipher, layout
from tagwise.export.archive.work import restore_older_work, restore_work
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace
from tagwise.wording import byte_size

LINE_BYTES = 100_000_000
"""The most that one document, with all its layers, or one record may take."""
FILE_BYTES = 1_000_000_000
"""The most that SQLite holds in one value."""
_CHANGED = "The archive's content no longer fits its id: it has been changed."
_MANIFEST_BYTES = 1_000_000
_FIELDS: dict[str, set[type]] = {
    "start": {int},
    "end": {int},
    "label": {str},
    "text": {str, NoneType},
    "confidence": {int, float, NoneType},
    "link": {str, NoneType},
    "slot": {str, NoneType},
}
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError),
    *(sqlite3.Error, ValueError, KeyError, TypeError, AttributeError),
)


def is_locked(file: BinaryIO) -> bool:
    """Says whether it takes a password."""
    file.seek(0)
    return file.read(len(cipher.MAGIC)) == cipher.MAGIC


def unpack_into(
    workspace: Workspace, file: BinaryIO, password: str | None = None
) -> tuple[Study, str]:
    """Makes a new study in the workspace, and the archive's id."""
    with _unpacked(file, password) as (study, id_):
        return workspace.add_copy(study), id_


def unpack(file: BinaryIO, path: Path, password: str | None = None) -> str:
    """Makes the study at `path`, and returns the archive's id."""
    if path.exists() and path.stat().st_size:
        raise TagwiseError(f"{path} exists already, and was left as it is. Choose another name.")
    with _unpacked(file, password) as (study, id_):
        path.parent.mkdir(parents=True, exist_ok=True)
        study.copy_to(path)
        return id_


@contextmanager
def _unpacked(file: BinaryIO, password: str | None) -> Iterator[tuple[Study, str]]:
    size = file.seek(0, os.SEEK_END)
    _check_limit("The archive", size, limits.current().upload_bytes)
    with ExitStack() as stack:
        if is_locked(file):
            if not password:
                raise TagwiseError("This archive is locked. Give its password.")
            plain = stack.enter_context(TemporaryFile())
            cipher.unlock(file, plain, password)
            file = plain
        folder = stack.enter_context(TemporaryDirectory())
        study = stack.enter_context(Study(Path(folder, "archive.tagwise"), create=True))
        try:
            with zipfile.ZipFile(file) as archive, study.transaction():
                id_, version = _verify(archive, size)
                _fill(study, archive, version)
        except _DAMAGE as error:
            raise TagwiseError(
                "This is not a Tagwise archive, or it is damaged. An archive comes from the Export "
                f"page or from `tagwise pack`, and its name ends in {layout.SUFFIX}."
            ) from error
        yield study, id_


def _verify(archive: zipfile.ZipFile, packed: int) -> tuple[str, int]:
    """Returns the archive's id and version. A zip gives no more of a member than the size that it
    states, so sizes are checked first."""
    _require(archive.getinfo(layout.MANIFEST).file_size <= _MANIFEST_BYTES)
    _require(
        all(m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.filelist)
    )
    with archive.open(layout.MANIFEST) as member:
        manifest = json.loads(member.read(_MANIFEST_BYTES))
    _require(manifest["format"] == layout.FORMAT)
    if manifest["version"] > layout.VERSION:
        raise TagwiseError("This archive was made by a newer Tagwise. Update Tagwise to open it.")
    size = sum(member.file_size for member in archive.filelist)
    room = min(limits.current().unpacked_bytes, limits.room_for(packed))
    _check_limit("Unpacked, the archive", size, room)
    size = sum(archive.getinfo(f"files/{e['sha256']}").file_size for e in _file_entries(archive))
    _check_limit("Unpacked, the archive", size, room)
    digest = hashlib.sha256()
    for name in (*layout.PARTS, *{layout.FILES}.intersection(archive.namelist())):
        with archive.open(name) as part:
            for chunk in iter(partial(part.read, 1 << 20), b""):
                digest.update(chunk)
    id_ = digest.hexdigest()[: layout.ID_LENGTH]
    if id_ != manifest["id"]:
        raise TagwiseError(_CHANGED)
    return id_, manifest["version"]


def _fill(study: Study, archive: zipfile.ZipFile, version: int) -> None:
    layers = list(map(_layer, _entries(archive, layout.LAYERS)))
    for layer in [*(replace(layer, inputs=()) for layer in layers), *layers]:
        study.save_layer(layer)  # Twice, since an input may come after what is made from it.
    entries = _entries(archive, layout.DOCUMENTS)
    while batch := list(islice(entries, 20)):
        study.add_documents(map(_document, batch))
        for name in dict.fromkeys(name for entry in batch for name in entry["layers"]):
            by_id = {e["id"]: _annotation(e["layers"][name]) for e in batch if name in e["layers"]}
            study.put(name, by_id)
        for entry in batch:
            for name, reason in entry["failures"].items():
                study.fail(name, entry["id"], str(reason))
    restore = restore_work if version >= 3 else restore_older_work
    restore(study, _entries(archive, layout.RECORDS))
    for entry in _file_entries(archive):
        member = archive.getinfo(f"files/{entry['sha256']}")
        _check_limit("One file in the archive", member.file_size, FILE_BYTES)
        with archive.open(member) as file:
            data = file.read(member.file_size)
        if hashlib.sha256(data).hexdigest() != entry["sha256"]:
            raise TagwiseError(_CHANGED)
        study.files(str(entry["kind"]))[str(entry["key"])] = data


def _file_entries(archive: zipfile.ZipFile) -> Iterable[dict[str, Any]]:
    return _entries(archive, layout.FILES) if layout.FILES in archive.namelist() else ()


def _entries(archive: zipfile.ZipFile, name: str) -> Iterator[dict[str, Any]]:
    with archive.open(name) as part:
        for line in iter(partial(part.readline, LINE_BYTES + 1), b""):
            _check_limit("One document in the archive", len(line), LINE_BYTES)
            yield json.loads(line)


def _document(entry: dict[str, Any]) -> Document:
    _require(_only([entry["id"], entry["text"]], {str}) and entry["kind"] in get_args(DocumentKind))
    language = entry.get("language")
    _require(_only([language], {str, NoneType}))
    return Document(entry["id"], entry["text"], dict(entry["metadata"]), entry["kind"], language)


def _layer(entry: dict[str, Any]) -> Layer:
    _require(entry["kind"] in get_args(Origin) and entry["task"] in get_args(Task))
    inputs = tuple(map(str, entry.get("inputs", ())))
    return Layer(entry["name"], entry["kind"], dict(entry["provenance"]), entry["task"], inputs)


def _annotation(entry: dict[str, Any]) -> Annotation:
    columns, regions, tokens = entry["mentions"], entry["regions"], entry["tokens"]
    size = len(columns.get("start", ()))
    values = [columns.get(field) or list(repeat(None, size)) for field in _FIELDS]
    _require(all(map(_only, values, _FIELDS.values())))
    _require(_only([entry["extra"].get("seconds")], _FIELDS["confidence"]))
    return Annotation(
        tuple(map(Mention._make, zip(*values, strict=True))),
        None if regions is None else _spans(regions),
        tuple(map(_spans, tokens)) if tokens else None,
        entry["extra"],
    )


def _spans(pairs: list[list[int]]) -> tuple[Span, ...]:
    _require(_only(chain.from_iterable(pairs), {int}))
    return tuple((start, end) for start, end in pairs)


def _only(values: Iterable[object], types: set[type]) -> bool:
    return set(map(type, values)) <= types


def _require(sound: bool) -> None:
    if not sound:
        raise ValueError("Not what an archive holds.")


def _check_limit(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TagwiseError(f"{what} is larger than the limit of {byte_size(limit)}.")
