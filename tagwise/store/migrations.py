"""The way from each format version of a study to the next. A step never changes once released."""

import sqlite3
from collections.abc import Callable

from tagwise.store.schema import checksum
from tagwise.store.serialization import decode, to_columns

_COLUMNS_2 = {
    "documents": "key, id, kind, length, digest, metadata",
    "texts": "document, text",
    "layers": "key, name, kind, task, provenance, revision",
    "failures": "layer, document, reason",
    "labels": "layer, label",
    "records": "kind, key, value",
}
_OF_LAYER = "layer INTEGER REFERENCES layers ON DELETE CASCADE"
_OF_DOCUMENT = "document INTEGER REFERENCES documents ON DELETE CASCADE"
_OF_ENTITY = "entity INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE"


def _version_1(file: sqlite3.Connection) -> None:
    for statement in (
        """CREATE TABLE documents (
            key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
            length INTEGER NOT NULL, digest TEXT NOT NULL, metadata TEXT NOT NULL)""",
        """CREATE TABLE texts (
            document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
            text TEXT NOT NULL)""",
        """CREATE TABLE layers (
            key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
            task TEXT NOT NULL, provenance TEXT NOT NULL,
            epoch INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE annotations (
            layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            revision INTEGER NOT NULL, mentions INTEGER NOT NULL, placed INTEGER NOT NULL,
            tokenised INTEGER NOT NULL, seconds REAL, body BLOB NOT NULL,
            PRIMARY KEY (document, layer))""",
        """CREATE INDEX changes
            ON annotations (layer, revision, document, mentions, placed, tokenised, seconds)""",
        """CREATE TABLE failures (
            layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            reason TEXT NOT NULL, PRIMARY KEY (document, layer))""",
        """CREATE TABLE labels (
            layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE, label TEXT NOT NULL,
            PRIMARY KEY (layer, label))""",
        """CREATE TABLE records (
            kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key))""",
    ):
        file.execute(statement)


def _version_2(file: sqlite3.Connection) -> None:
    """Adds checksums and files, and packs the mentions."""
    for statement in (
        "DROP INDEX changes",
        "ALTER TABLE layers DROP COLUMN epoch",
        "ALTER TABLE annotations RENAME TO unpacked",
        """CREATE TABLE annotations (
            layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            revision INTEGER NOT NULL, mentions INTEGER NOT NULL, placed INTEGER NOT NULL,
            tokenised INTEGER NOT NULL, seconds REAL, labels BLOB NOT NULL, regions BLOB,
            rows BLOB NOT NULL, names BLOB NOT NULL, rest BLOB NOT NULL, checksum INTEGER,
            PRIMARY KEY (document, layer))""",
        """CREATE INDEX by_layer ON annotations
            (layer, document, checksum, revision, mentions, placed, tokenised, seconds)""",
        """CREATE TABLE files (
            kind TEXT NOT NULL, key TEXT NOT NULL, content BLOB NOT NULL, checksum INTEGER,
            PRIMARY KEY (kind, key))""",
    ):
        file.execute(statement)
    file.create_function("checksum", -1, lambda *row: checksum(row))
    for table, columns in _COLUMNS_2.items():
        file.execute(f"ALTER TABLE {table} ADD COLUMN checksum INTEGER")
        file.execute(f"UPDATE {table} SET checksum = checksum({columns})")
    # A row goes as soon as it is read, so that its room is used again.
    for (rowid,) in file.execute("SELECT rowid FROM unpacked").fetchall():
        sql = "DELETE FROM unpacked WHERE rowid = ? RETURNING layer, document, revision, body"
        ((*keys, body),) = file.execute(sql, [rowid])
        ((text,),) = file.execute("SELECT text FROM texts WHERE document = ?", [keys[1]])
        row = *keys, *to_columns(text, decode(body))
        file.execute(f"INSERT INTO annotations VALUES ({'?, ' * 12}?)", [*row, checksum(row)])
    file.execute("DROP TABLE unpacked")


def _version_3(file: sqlite3.Connection) -> None:
    """Adds languages, inputs, and tables for what records held. `older_records` fills those."""
    file.create_function("checksum", -1, lambda *row: checksum(row))
    for table in ("documents", "layers"):  # Their new checksums must not cover up damage.
        sql = f"SELECT 1 FROM {table} WHERE checksum IS NOT checksum({_COLUMNS_2[table]})"
        if file.execute(sql).fetchone():
            raise ValueError(f"A row in {table} has been changed.")
    for statement in (
        "ALTER TABLE documents ADD COLUMN language TEXT",
        f"UPDATE documents SET checksum = checksum({_COLUMNS_2['documents']}, NULL)",
        "ALTER TABLE layers ADD COLUMN inputs TEXT NOT NULL DEFAULT '[]'",
        """UPDATE layers
            SET checksum = checksum(key, name, kind, task, provenance, inputs, revision)""",
        "CREATE INDEX read_in_part ON annotations (layer) WHERE regions IS NOT NULL",
        f"""CREATE TABLE layer_notes ({_OF_LAYER}, subject TEXT NOT NULL, value TEXT NOT NULL,
            checksum INTEGER, PRIMARY KEY (layer, subject))""",
        f"""CREATE TABLE judgements (
            key INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, {_OF_DOCUMENT},
            start INTEGER, end INTEGER, label TEXT, says TEXT NOT NULL, {_OF_LAYER},
            judge TEXT NOT NULL, made TEXT, checksum INTEGER)""",
        "CREATE INDEX judgements_by_kind ON judgements (kind, layer)",
        "CREATE INDEX judgements_by_place ON judgements (document, start)",
        """CREATE TABLE entities (
            key INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL, heading TEXT NOT NULL,
            latitude REAL, longitude REAL, checksum INTEGER)""",
        "CREATE INDEX entities_by_heading ON entities (label, heading)",
        f"""CREATE TABLE spellings (label TEXT NOT NULL, spelling TEXT NOT NULL, {_OF_ENTITY},
            checksum INTEGER, PRIMARY KEY (label, spelling))""",
        "CREATE INDEX spellings_by_entity ON spellings (entity)",
        f"""CREATE TABLE entity_mentions (
            {_OF_DOCUMENT}, start INTEGER NOT NULL, end INTEGER NOT NULL, {_OF_ENTITY},
            checksum INTEGER, PRIMARY KEY (document, start, end))""",
        f"""CREATE TABLE identifiers (
            {_OF_ENTITY}, authority TEXT NOT NULL, identifier TEXT NOT NULL, checksum INTEGER,
            PRIMARY KEY (entity, authority))""",
        """CREATE TABLE distinct_names (
            label TEXT NOT NULL, one TEXT NOT NULL, other TEXT NOT NULL, checksum INTEGER,
            PRIMARY KEY (label, one, other))""",
        f"""CREATE TABLE replies (
            request TEXT PRIMARY KEY, reply TEXT NOT NULL, {_OF_LAYER}, {_OF_DOCUMENT},
            checksum INTEGER)""",
        "CREATE INDEX replies_by_document ON replies (document)",
    ):
        file.execute(statement)


MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (_version_1, _version_2, _version_3)
"""Only ever append. A new study goes through all of them."""
FORMAT_VERSION = len(MIGRATIONS)
