"""Values in a study, by kind and key, that refer to no layer and need no table of their own."""

import json
from collections.abc import Iterator, MutableMapping
from typing import Any

from tagwise.store.database import Database


class Files(MutableMapping[str, Any]):
    """A dictionary of bytes whose every change is saved at once. Keys keep their first order."""

    _table = "files"

    def __init__(self, database: Database, kind: str) -> None:
        self._db = database
        self._kind = kind

    def __getitem__(self, key: str) -> Any:
        for _, _, stored in self._db.read(self._table, "kind = ? AND key = ?", self._kind, key):
            return stored
        raise KeyError(key)

    def __setitem__(self, key: str, value: Any) -> None:
        self._db.write(self._table, [(self._kind, key, value)])

    def __delitem__(self, key: str) -> None:
        if not self._db.delete(self._table, "kind = ? AND key = ?", self._kind, key):
            raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        sql = f"SELECT 1 FROM {self._table} WHERE kind = ? AND key = ?"
        return bool(self._db.rows(sql, self._kind, key))

    def __iter__(self) -> Iterator[str]:
        sql = f"SELECT key FROM {self._table} WHERE kind = ? ORDER BY rowid"
        return (key for (key,) in self._db.rows(sql, self._kind))

    def clear(self) -> None:
        self._db.delete(self._table, "kind = ?", self._kind)

    def __len__(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {self._table} WHERE kind = ?", self._kind))


class Records(Files):
    """The same for small JSON values."""

    _table = "records"

    def __getitem__(self, key: str) -> Any:
        return json.loads(super().__getitem__(key))

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, json.dumps(value))

    def all(self) -> dict[str, Any]:
        """Returns every record of this kind, in one query."""
        rows = self._db.read("records", "kind = ? ORDER BY rowid", self._kind)
        return {key: json.loads(value) for _, key, value in rows}
