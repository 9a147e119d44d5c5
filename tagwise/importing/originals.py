"""Keeps the files of an import that names can be written back into."""

from dataclasses import replace

from tagwise.corpus.formats.base import Original
from tagwise.importing.report import Notes
from tagwise.importing.spool import Spool
from tagwise.store.originals import fingerprint, save_original, stored_fingerprint
from tagwise.store.study import Study


class PendingOriginals:
    """A document keeps the first original that it gets."""

    def __init__(self, study: Study | None, spool: Spool, notes: Notes) -> None:
        self._study, self._spool, self._notes = study, spool, notes
        self._tickets: list[int] = []
        self.ids: set[str] = set()
        """The documents that get an original."""

    def offer(self, original: Original, ids: dict[str, str]) -> None:
        """Takes a file for its documents. `ids` leads from the file's ids to the study's."""
        parts, offered = {}, fingerprint(original.data)
        for theirs, id_ in ids.items():
            stored = self._study and stored_fingerprint(self._study, id_)
            if stored and stored != offered:
                template = (
                    "Kept the earlier file of {} as the original that names are written back into. "
                    "To use this file instead, remove the document and add it again."
                )
                self._notes.tally(template, "document", id_)
            elif not stored and id_ not in self.ids:
                parts[id_] = original.parts[theirs]
        if parts:
            self.ids.update(parts)
            self._tickets.append(self._spool.put(replace(original, parts=parts)))

    def save(self, study: Study) -> None:
        for ticket in self._tickets:
            save_original(study, self._spool.get(ticket))
