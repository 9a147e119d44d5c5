"""A study's SQLite file: its checks, transactions, and failures in plain words."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from tagwise.errors import TagwiseError
from tagwise.store.migrations import FORMAT_VERSION, MIGRATIONS
from tagwise.store.quota import quota_of
from tagwise.store.schema import COLUMNS, checksum

APPLICATION_ID = int.from_bytes(b"TagW")
CHECKED_UP_TO = 64_000_000
"""Files up to this many bytes are checked whole on opening. A larger one would take seconds,
so there each row is checked only when it is read."""


_PATIENCE_MS, _READERS_MS = 60_000, 250
"""How long to wait for another writer, and for readers who keep the log from being emptied."""


class UnwritableError(TagwiseError):
    """The disk is full, or the file is read-only."""


class Database:
    """One connection, which threads take in turn."""

    def __init__(
        self,
        path: Path,
        *,
        create: bool = False,
        check: bool = True,
        migrated: Callable[["Database", int], None] | None = None,
    ) -> None:
        """An older file is migrated only if there is a `migrated`. That is called with its former
        version, as the last part of the same transaction."""
        self.path, self._migrated = path, migrated
        self._lock = threading.RLock()
        self._depth = 0
        self.unwritable: str | None = None
        """Why the study was opened for reading only."""
        if not (create or path.exists()):
            raise TagwiseError(f"There is no study at {path}.")
        self._connection = self._connect(path)
        try:
            try:
                self._prepare(create=create, check=check)
            except UnwritableError as error:
                if create:
                    raise
                self._read_into_memory(check=check)
                self.unwritable = f"{error} Then open the study again."
        except BaseException:
            self.close()
            raise

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        with self._explained():
            seconds = _PATIENCE_MS / 1000
            return sqlite3.connect(
                path, timeout=seconds, isolation_level=None, check_same_thread=False
            )

    def _read_into_memory(self, *, check: bool) -> None:
        """Opens for reading only a study on a full disk, or an older one that is read-only.

        SQLite needs room for an index of its log even to read, unless it has the file to itself.
        """
        self._connection.close()
        self._connection = self._connect(":memory:")
        with self._explained(), closing(self._connect(self.path)) as file:
            if os.access(self.path, os.W_OK):
                file.execute("PRAGMA locking_mode = EXCLUSIVE")
            file.backup(self._connection)
        self._prepare(create=False, check=check)
        self.rows("PRAGMA query_only = ON")

    def _prepare(self, *, create: bool, check: bool) -> None:
        """Writes nothing until the file is known to be a sound study that this version can read."""
        with self._as_damage():
            owner, version, tables = self.rows(
                """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
                FROM pragma_application_id, pragma_user_version"""
            )[0]
        if owner != APPLICATION_ID and (tables or not create):
            raise TagwiseError(f"{self.path.name} is not a Tagwise study.")
        if version > FORMAT_VERSION:
            raise TagwiseError(
                f"{self.path.name} was saved by a newer Tagwise. Update Tagwise to open it."
            )
        outdated = self._migrated is not None and version < FORMAT_VERSION
        is_small = self.path.stat().st_size <= CHECKED_UP_TO
        if is_small and (check or outdated):
            self._check(checksums=version == FORMAT_VERSION)
        self.rows("PRAGMA foreign_keys = ON")
        self.rows("PRAGMA secure_delete = ON")
        if not is_small:
            self.rows("PRAGMA cache_size = -32000")  # The layers of one block share their pages.
        self._hold_to_quota()
        if outdated:
            self._migrate(check=is_small)

    def _migrate(self, *, check: bool) -> None:
        self.rows("PRAGMA journal_mode = WAL")
        with self.transaction(), self._as_damage():
            version = self.value("PRAGMA user_version")  # Another process may have been quicker.
            for migrate in MIGRATIONS[version:]:
                migrate(self._connection)
            if self._migrated and version < FORMAT_VERSION:
                self._migrated(self, version)
            self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")
            if check:
                self._check(checksums=True)

    def _check(self, *, checksums: bool) -> None:
        with self._as_damage():
            if self.value("PRAGMA integrity_check(1)") != "ok":
                raise self._damaged()
            for table in COLUMNS if checksums else ():
                sql = f"SELECT {COLUMNS[table]}, checksum FROM {table}"
                for row in self._connection.execute(sql):
                    self._verified(row)

    def summary(self) -> tuple[str | None, int, int]:
        """Returns the title and the numbers of documents and layers, in any format version."""
        with self._as_damage():
            title, documents, layers = self.rows(
                """SELECT (SELECT value FROM records WHERE kind = 'setting' AND key = 'title'),
                (SELECT count(*) FROM documents), (SELECT count(*) FROM layers)"""
            )[0]
            return title and json.loads(title), documents, layers

    def read(self, table: str, where: str = "1", *values: Any) -> list[Any]:
        """Returns whole rows, each checked against its checksum."""
        sql = f"SELECT {COLUMNS[table]}, checksum FROM {table} WHERE {where}"
        return list(map(self._verified, self.rows(sql, *values)))

    def read_among(self, table: str, where: str, among: Sequence[Any]) -> list[Any]:
        """Does the same as `read`, for a `where` that ends in a column whose value must be among
        those given."""
        parts = (among[first : first + 2_000] for first in range(0, len(among), 2_000))
        batches = (self.read(table, f"{where} IN ({','.join('?' * len(p))})", *p) for p in parts)
        return [row for rows in batches for row in rows]

    def write(self, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Adds whole rows with their checksums, or updates those that have the same key."""
        names = [*map(str.strip, COLUMNS[table].split(",")), "checksum"]
        updates = ", ".join(f"{name} = excluded.{name}" for name in names)
        sql = f"""INSERT INTO {table} ({", ".join(names)}) VALUES ({",".join("?" * len(names))})
            ON CONFLICT DO UPDATE SET {updates}"""
        with self.transaction(), self._explained():
            self._connection.executemany(sql, [(*row, checksum(row)) for row in rows])

    def delete(self, table: str, where: str, *values: Any) -> int:
        """Deletes rows, with all that refers to them, and returns how many."""
        with self.transaction():
            return len(self.rows(f"DELETE FROM {table} WHERE {where} RETURNING 1", *values))

    def checksum_total(self, table: str) -> int:
        """Returns a number that changes whenever a table does."""
        return int(self.value(f"SELECT sum(checksum % 4294967296) FROM {table}") or 0)

    def document_keys(self, ids: Iterable[str]) -> dict[str, int]:
        """Returns the key of each of these documents that the study has."""
        return {row[1]: row[0] for row in self.read_among("documents", "id", list(set(ids)))}

    def document_ids(self, keys: Iterable[int | None]) -> dict[int | None, str]:
        """Does the reverse of `document_keys`."""
        return {row[0]: row[1] for row in self.read_among("documents", "key", list(set(keys)))}

    def layer_keys(self) -> dict[str, int]:
        """Returns each layer's id, by its name."""
        return {name: key for key, name, *_ in self.read("layers")}

    def next_key(self, table: str) -> int:
        """Returns a key that the table has never had."""
        return int(self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1

    def _verified(self, row: tuple[Any, ...]) -> tuple[Any, ...]:
        if checksum(values := row[:-1]) != row[-1]:
            raise self._damaged()
        return values

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: Any) -> Any:
        """Returns the first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes a transaction.

        All of the writes inside, or none. An inner transaction is part of the outer one.
        """
        with self._lock:
            outermost = not self._depth
            if outermost:
                self._hold_to_quota()
                self.rows("BEGIN IMMEDIATE")
            self._depth += 1
            try:
                yield
                if outermost:
                    self.rows("COMMIT")
                    self.empty_log()
            finally:
                self._depth -= 1
                if outermost and self._connection.in_transaction:
                    self._connection.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._lock:
            self.rows("BEGIN")
            try:
                yield
            finally:
                self._connection.rollback()
                self.empty_log()

    def empty_log(self) -> None:
        """Moves what is committed from SQLite's log into the study's file, so that a copy of that
        one file is whole. What a reader or a full disk holds up stays safe in the log until the
        next call."""
        with self._lock, suppress(sqlite3.DatabaseError):
            self._connection.execute(f"PRAGMA busy_timeout = {_READERS_MS}")
            try:
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")

    def compact(self) -> None:
        """Writes the file anew, without any trace or room of what was deleted."""
        with self._lock:
            self.rows("VACUUM")
            self.empty_log()

    def copy_to(self, path: Path) -> None:
        """Writes a consistent copy, even while others write."""
        with self._lock, self._explained():
            target = sqlite3.connect(path)
            try:
                self._connection.backup(target)
            finally:
                target.close()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _hold_to_quota(self) -> None:
        if quota := quota_of(self.path):
            pages = quota.room(self.path) // self.value("PRAGMA page_size")
            self.rows(f"PRAGMA max_page_count = {max(1, pages)}")

    def _damaged(self) -> TagwiseError:
        return TagwiseError(
            f"{self.path.name} is damaged, or is not a Tagwise study. It was left as it is. "
            "Open a copy or an archive of it instead."
        )

    @contextmanager
    def _as_damage(self) -> Iterator[None]:
        """For work that only damage can make fail, such as a column with another name."""
        try:
            with self._explained():
                yield
        except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
            raise self._damaged() from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            raise TagwiseError(
                "The text holds half of a character, which cannot be saved."
            ) from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            undecodable = not code and isinstance(error, sqlite3.OperationalError)
            if undecodable or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged() from error
            if code == sqlite3.SQLITE_FULL and (quota := quota_of(self.path)):
                raise quota.full() from error
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise UnwritableError(_NO_ROOM) from error
            if code == sqlite3.SQLITE_READONLY:
                advice = (
                    f"{self.path.name} is read-only. Copy it to a folder that you can write to."
                )
                raise UnwritableError(self.unwritable or advice) from error
            if code not in _CAUSES:
                raise
            raise TagwiseError(_CAUSES[code].format(name=self.path.name)) from error


_NO_ROOM = (
    "The disk is full or failing, so this was not saved. Earlier work is safe. Free some space."
)
_CAUSES = {
    sqlite3.SQLITE_BUSY: "Another program is still writing to {name}. Try again when it is done.",
    sqlite3.SQLITE_CANTOPEN: "{name} cannot be opened. Check that you can write to its folder.",
}
