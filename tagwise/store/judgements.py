"""What people have said about the texts, in the order in which they said it."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from tagwise.errors import TagwiseError
from tagwise.store.database import Database

JudgementKind = Literal[
    "answer",
    "question",
    "settlement",
    "cause",
    "passage",
    "draft",
    "correction",
    "gold correction",
    "description",
    "naming",
]
"""Of the spot check: an answer, a question that a judge was given, and the last word on one that
judges answered differently. Then an error's cause, a passage that was marked or skipped, the marks
in an unfinished one, a correction to a tagger's names or to the gold, a change to a document's
metadata or language, and a change to the entities."""

OWNER = ""
"""The judge who works in the study without giving a name."""


class Judgement(NamedTuple):
    """It goes with its document, and with its layer."""

    kind: JudgementKind
    document: str | None
    """None for a rule that holds in every document."""
    start: int | None = None
    end: int | None = None
    label: str | None = None
    says: Mapping[str, Any] = {}
    """JSON values, which the module for its kind reads."""
    layer: str | None = None
    """The layer that it changes, if it is lost without that."""
    judge: str = OWNER
    made: str | None = None
    """In ISO 8601. It is not known for work that an older format saved."""
    id: int = 0

    @property
    def place(self) -> tuple[Any, ...]:
        """Its document, start, end and label."""
        return self.document, self.start, self.end, self.label


class Judgements:
    """A study's table of judgements."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, *judgements: Judgement) -> None:
        """Saves judgements that were made just now."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self.restore(judgement._replace(made=now) for judgement in judgements)

    def restore(self, judgements: Iterable[Judgement]) -> None:
        """Saves judgements with the time that they state."""
        given = list(judgements)
        with self._db.transaction():
            documents = self._db.document_keys(j.document for j in given if j.document is not None)
            layers, rows = self._db.layer_keys(), []
            for key, judgement in enumerate(given, self._db.next_key("judgements")):
                kind, document, start, end, label, says, layer, judge, made, _ = judgement
                if (document and document not in documents) or (layer and layer not in layers):
                    raise TagwiseError("That text or layer has been removed. Reload the page.")
                place = documents.get(document or ""), start, end, label
                rows.append(
                    (key, kind, *place, json.dumps(says), layers.get(layer or ""), judge, made)
                )
            self._db.write("judgements", rows)

    def replace(self, *judgements: Judgement) -> None:
        """Saves each in place of its judge's earlier one of that kind, about the same words."""
        with self._db.transaction():
            for judgement in judgements:
                earlier = self.about(judgement.kind, *judgement.place)
                self.remove(other for other in earlier if other.judge == judgement.judge)
            self.add(*judgements)

    def remove(self, judgements: Iterable[Judgement]) -> None:
        with self._db.transaction():
            for judgement in list(judgements):
                self._db.delete("judgements", "key = ?", judgement.id)

    def reword(self, judgement: Judgement) -> None:
        """Saves what a stored judgement now `says`, and keeps its place in the order."""
        for row in self._db.read("judgements", "key = ?", judgement.id):
            self._db.write("judgements", [(*row[:6], json.dumps(judgement.says), *row[7:])])

    def all(self) -> list[Judgement]:
        return self._read("1 ORDER BY key")

    def get(self, id_: int) -> Judgement | None:
        return next(iter(self._read("key = ?", id_)), None)

    def of(self, kind: JudgementKind, layer: str | None = None) -> list[Judgement]:
        """Returns those of one kind, and of one layer for the kinds that have one, oldest first."""
        return self._read(f"{_OF_KIND} ORDER BY key", kind, layer)

    def last(self, kind: JudgementKind, layer: str | None = None) -> Judgement | None:
        return next(iter(self._read(f"{_OF_KIND} ORDER BY key DESC LIMIT 1", kind, layer)), None)

    def count(self, kind: JudgementKind, layer: str | None = None) -> int:
        return int(self._db.value(f"SELECT count(*) FROM judgements WHERE {_OF_KIND}", kind, layer))

    def judges(self, *kinds: JudgementKind) -> list[str]:
        """Returns who has judgements of these kinds, in the order of their first."""
        sql = f"""SELECT judge FROM judgements WHERE kind IN ({",".join("?" * len(kinds))})
            GROUP BY judge ORDER BY min(key)"""
        return [judge for (judge,) in self._db.rows(sql, *kinds)]

    def about(
        self, kind: JudgementKind, document: str, start: int, end: int, label: str | None = None
    ) -> list[Judgement]:
        """Returns every judge's judgements of one kind about these words with this label."""
        where = """document = (SELECT key FROM documents WHERE id = ?) AND start = ? AND end = ?
            AND label IS ? AND +kind = ? ORDER BY key"""
        return self._read(where, document, start, end, label, kind)

    def _read(self, where: str, *values: object) -> list[Judgement]:
        rows = self._db.read("judgements", where, *values)
        ids = self._db.document_ids(row[2] for row in rows)
        layers = {key: name for name, key in self._db.layer_keys().items()} if rows else {}
        return [
            Judgement._make(
                [kind, ids.get(text), *words, json.loads(says), layers.get(layer), judge, made, key]
            )
            for key, kind, text, *words, says, layer, judge, made in rows
        ]


_OF_KIND = "kind = ? AND layer IS (SELECT key FROM layers WHERE name = ?)"
