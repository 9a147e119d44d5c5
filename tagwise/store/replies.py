"""A language model's replies, kept so that none is paid for twice."""

from typing import Literal, NamedTuple

from tagwise.store.database import Database


class SavedReply(NamedTuple):
    """It goes with the layer that asked and the document that it is about, where they are known."""

    request: str
    """A fingerprint of the service, the model and the prompt."""
    reply: str
    layer: str | None = None
    document: str | None = None


class SavedReplies:
    """A study's table of replies."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, request: str) -> str | None:
        return next((row[1] for row in self._db.read("replies", "request = ?", request)), None)

    def add(self, saved: SavedReply) -> None:
        """Saves a reply, unless its layer or its document has been removed meanwhile."""
        with self._db.transaction():
            layer = self._db.layer_keys().get(saved.layer or "")
            document = self._db.document_keys([saved.document or ""]).get(saved.document or "")
            if (layer or not saved.layer) and (document or not saved.document):
                self._db.write("replies", [(saved.request, saved.reply, layer, document)])

    def all(self) -> list[SavedReply]:
        rows = self._db.read("replies", "1 ORDER BY request")
        layers = {key: name for name, key in self._db.layer_keys().items()}
        ids = self._db.document_ids(document for *_, document in rows)
        return [
            SavedReply(request, reply, layers.get(layer), ids.get(document))
            for request, reply, layer, document in rows
        ]

    def release(self, layer: str) -> None:
        """Lets a layer's replies outlast it, for a run that failed and will be tried again."""
        with self._db.transaction():
            rows = self._db.read("replies", "layer = ?", self._db.layer_keys()[layer])
            self._db.write(
                "replies", [(request, reply, None, key) for request, reply, _, key in rows]
            )

    def drop_without(self, owner: Literal["layer", "document"]) -> None:
        """Deletes those whose layer or document is not known, and so may be a removed one."""
        self._db.delete("replies", f"{owner} IS NULL")
