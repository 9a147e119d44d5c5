"""Earlier answers of local models, by text, model revision and settings, for all studies."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from ner_runners.base import Passage, Settings
from tagwise.corpus.model import Annotation
from tagwise.jobs.plan import settings_key
from tagwise.store.serialization import decode, encode
from tagwise.store.workspace import data_folder

KEPT = 400_000
"""Answers. The oldest go first."""


class AnswerCache:
    """Holds fingerprints and offsets, never words. If its file is unusable, it knows nothing.

    It also knows nothing for a model without a revision, which could change unnoticed.
    """

    def __init__(self, settings: Settings, provenance: Mapping[str, Any]) -> None:
        deciding = {name: value for name, value in provenance.items() if name != "device"}
        self._model = settings_key(settings) + json.dumps(deciding, sort_keys=True, default=str)
        self._usable = bool(provenance.get("revision"))
        self._path = data_folder() / "answers.sqlite"

    def find(self, passages: Sequence[Passage]) -> dict[Passage, Annotation]:
        answers = {}
        if self._usable:
            with suppress(sqlite3.Error, OSError), self._opened() as file:
                for passage in passages:
                    sql = "SELECT body FROM answers WHERE key = ?"
                    for (body,) in file.execute(sql, (self._key(passage),)):
                        answers[passage] = decode(body)
        return answers

    def add(self, answers: Mapping[Passage, Annotation]) -> None:
        if self._usable and answers:
            rows = [
                (self._key(passage), encode(answer))
                for passage, answer in answers.items()
                if _is_wordless(answer)
            ]
            with suppress(sqlite3.Error, OSError), self._opened() as file:
                file.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)
                newest = "(SELECT max(rowid) FROM answers)"
                file.execute(f"DELETE FROM answers WHERE rowid <= {newest} - ?", (KEPT,))

    def _key(self, passage: Passage) -> bytes:
        question = json.dumps([self._model, passage.text, passage.tokens])
        return hashlib.sha256(question.encode()).digest()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path)) as file, file:
            if not file.execute("PRAGMA user_version").fetchone()[0]:  # It may hold words.
                file.executescript("DROP TABLE IF EXISTS answers; VACUUM; PRAGMA user_version = 1")
            file.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB UNIQUE, body BLOB)")
            yield file


def _is_wordless(answer: Annotation) -> bool:
    """The cache outlives studies, so it takes nothing that removing a text would have to erase."""
    return answer.extra.keys() <= {"seconds"} and not any(m.text for m in answer.mentions)
