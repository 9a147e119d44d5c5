"""The metadata of an import: from tables, from the documents' own files, and from their folders."""

from collections.abc import Iterable, Mapping
from posixpath import commonpath
from typing import Any

from tagwise.corpus.formats.base import Reading
from tagwise.importing.document_index import DocumentIndex
from tagwise.importing.report import Notes
from tagwise.importing.unpacking import Member
from tagwise.wording import shortened

FOLDER = "folder"
"""The metadata field that holds a document's folder."""
_KEPT = "Kept {} of metadata that the file would replace on request (--replace-metadata)."


class MetadataJoiner:
    """Joins metadata to documents. Where they have other values, those stay unless `replace`."""

    def __init__(self, shelf: DocumentIndex, notes: Notes, *, replace: bool) -> None:
        self._shelf, self._notes, self._replace = shelf, notes, replace
        self.conflicts = 0
        """Values that the files give otherwise than the study."""

    def join(self, id_: str, fields: Mapping[str, Any]) -> None:
        fields = self._shelf.as_the_study_calls_them(fields)
        old = self._shelf.metadata(id_) if fields else {}
        if differing := [key for key, value in fields.items() if old.get(key, value) != value]:
            self.conflicts += len(differing)
            key = differing[0]
            values = (shortened(str(side[key]), 40) for side in (old, fields))
            example = "{} of document {}: “{}” in the study, “{}” in the file".format(
                key, id_, *values
            )
            template = "Replaced {} of metadata." if self._replace else _KEPT
            self._notes.tally(template, "value", example, len(differing))
        self._shelf.describe(id_, fields, overwrite=self._replace)


def describes_documents(reading: Reading, shelf: DocumentIndex) -> bool:
    """Says whether a table with a column that may hold texts is about documents that the study has.

    Two tables that number their rows share ids by chance, so their other values decide.
    """
    known = {theirs: id_ for theirs in reading.metadata if (id_ := shelf.find(theirs))}
    has_texts = any(shelf.same_text(document.text) for document in reading.documents)
    if has_texts or 2 * len(known) < len(reading.metadata):
        return False
    old = {theirs: shelf.metadata(id_) for theirs, id_ in known.items()}
    shared = [
        (key, fields[key] == value)
        for theirs, fields in old.items()
        for key, value in reading.metadata[theirs].items()
        if key in fields
    ]
    long_column = reading.columns and reading.columns.text
    agreeing = sum(same for _, same in shared)
    if sum(not same and key != long_column for key, same in shared) > agreeing:
        return False
    return bool(shared) or not (all(map(str.isdigit, known)) and any(old.values()))


def ids_with_folders(members: Iterable[Member]) -> dict[str, str]:
    """Returns an id such as 1650/letter1, by file, for different files that share a name."""
    namesakes: dict[tuple[str, str], list[Member]] = {}
    for member in members:
        namesakes.setdefault((member.stem, member.suffix), []).append(member)
    ids: dict[str, str] = {}
    for group in namesakes.values():
        if len({member.folder for member in group}) == len(group) > 1 and _differ(group):
            folders = _below_top({member.name: member.folder for member in group})
            ids |= {m.name: f"{folders[m.name]}/{m.stem}".lstrip("/") for m in group}
    return ids


def keep_folders(folders: Mapping[str, str], shelf: DocumentIndex) -> bool:
    """Saves each document's folder as metadata if there are several, and says whether it did.

    Documents that all bring metadata of their own, and have names of their own, need none.
    """
    if len(set(folders.values())) < 2:
        return False
    namesakes = any("/" in id_ or id_.endswith(" (2)") for id_ in folders)
    if not namesakes and all(map(shelf.metadata, folders)):
        return False
    for id_, folder in _below_top(folders).items():
        shelf.describe(id_, {FOLDER: folder} if folder else {})
    return True


def _below_top(folders: Mapping[str, str]) -> dict[str, str]:
    top = commonpath(list(set(folders.values())))
    return {key: folder[len(top) :].strip("/") for key, folder in folders.items()}


def _differ(group: list[Member]) -> bool:
    marks = set()
    for member in group:
        marks.add(hash(member.data))
        member.release()
    return len(marks) > 1
