"""Tables with rows by document, stored beside the study and redone only for changed documents.

A table is a folder with a Parquet file for each block of documents. A file is named after the
stamps of its documents, and holds them. A summary of the whole corpus that is too large for the
cache, such as an index, is a folder with one file. Any of it can be deleted at any time.
"""

import os
import shutil
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from xxhash import xxh3_64_hexdigest

import scoring
import tagwise
from tagwise.query.cache import get_or_compute, turn
from tagwise.query.catalogue import covered_documents
from tagwise.query.versions import checksums
from tagwise.store.study import Study
from tagwise.store.workspace import results_folder

Compute = Callable[[pd.DataFrame], pl.DataFrame]
"""Takes some rows of `versions.documents`, maybe none. Gives rows whose `document` is a place
among those, and that depend on nothing but that document and its layers."""

BLOCK = 1_024
_CHARACTERS = 5_000_000
"""About so much text is computed at once."""
_GROUPED_AT_ONCE = 1_000_000
"""About so many rows are grouped by name at once."""
_LEAST_ROOM = 20_000_000
"""A study's results may take this many bytes, or twice its own size if that is more."""


def stored_table(
    study: Study, name: Hashable, documents: pd.DataFrame, layers: Sequence[str], compute: Compute
) -> pl.LazyFrame:
    """Returns what `compute` gives for the documents, with their keys as `document`.

    `name` says all else that the rows depend on. Rows come in no particular order.
    """
    if documents.empty:
        return _computed(documents, compute).lazy()
    keys, stamps = documents["key"].to_numpy(), documents["checksum"].to_numpy()
    for layer in layers:
        stamps = stamps * np.uint64(0x9E3779B97F4A7C15) + checksums(study, layer, keys)
    of_whole = _folder(study, name, list(layers))
    folder = _folder(study, name, list(layers), "selected") if study.selection else of_whole
    with turn(folder):
        parts = list(_blocks(folder, documents.assign(stamp=stamps), compute, of_whole))
    _mark_used(study, folder, has_grown=any(new for _, new in parts))
    files = [part for part, _ in parts if isinstance(part, Path)]
    unsaved = [part.lazy() for part, _ in parts if not isinstance(part, Path)]
    return pl.concat([*([pl.scan_parquet(files, glob=False)] if files else []), *unsaved])


def stored_summary(
    study: Study, name: Hashable, state: Hashable, make: Callable[[], pl.DataFrame]
) -> pl.LazyFrame:
    """Returns `make()`, or what it gave for this name and state before, with its rows in order.

    It is for tables that grow with the corpus. That of a corpus of one block is in the cache
    instead, where the copies of a study share it.
    """
    if len(covered_documents(study, [])) <= BLOCK:
        return get_or_compute(name, state, make, lambda rows: int(rows.estimated_size())).lazy()
    folder = _folder(study, name, state)
    with turn(folder):
        file = next(filter(_intact, folder.glob("*.parquet")), None)
        table = file or _save(make(), folder, "summary")
    _mark_used(study, folder, has_grown=file is None)
    return pl.scan_parquet(table, glob=False) if isinstance(table, Path) else table.lazy()


def summarise_in_parts(
    rows: pl.LazyFrame, column: str, summarise: Callable[[pl.LazyFrame], pl.LazyFrame]
) -> pl.DataFrame:
    """Returns what `summarise` gives for each part of the rows. Equal values are in one part.

    Grouping by name takes some 300 bytes for each different name, and a large corpus has millions.
    """
    parts = 1 + rows.select(pl.len()).collect().item() // _GROUPED_AT_ONCE
    part = pl.col(column).hash() % parts
    return pl.concat(summarise(rows.filter(part == number)).collect() for number in range(parts))


@cache
def code_version() -> str:
    """Returns a digest of our source, so that no result outlives the code that made it."""
    folders = (Path(package.__file__ or "").parent for package in (tagwise, scoring))
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return xxh3_64_hexdigest(b"".join(file.read_bytes() for file in files))


def _folder(study: Study, *identity: object) -> Path:
    digest = xxh3_64_hexdigest(repr([code_version(), *identity]).encode())
    return results_folder(study.path) / digest


def _blocks(
    folder: Path, documents: pd.DataFrame, compute: Compute, of_whole: Path
) -> Iterator[tuple[Path | pl.DataFrame, bool]]:
    """Each block's file, and whether it is new. On a full or read-only disk, its rows.

    A selection has a folder of its own, and takes what rows it can from that of the whole study.
    """
    known = _oldest_first(folder)
    sources = known if folder == of_whole else [*known, *_oldest_first(of_whole)]
    numbers, stamps = documents["key"].to_numpy() // BLOCK, documents["stamp"].to_numpy()
    for number, first, size in zip(*np.unique(numbers, True, return_counts=True), strict=True):
        block_stamps = stamps[first : first + size].tobytes()
        stem, prefix = f"{number}-{xxh3_64_hexdigest(block_stamps)}", f"{number}-"
        older = [file for file in known if file.name.startswith(prefix)]
        sound = (file for file in older if file.name.startswith(stem) and _intact(file))
        if current := next(sound, None):
            yield current, False
            continue
        of_block = (file for file in reversed(sources) if file.name.startswith(prefix))
        earlier = next(filter(_intact, of_block), None)
        rows = _updated(earlier, documents.iloc[first : first + size], compute)
        with suppress(OSError):
            for stale in set(older[:-1]) - {earlier}:  # Another page may still read the last.
                stale.unlink(missing_ok=True)
        yield _save(rows, folder, stem, stamps=block_stamps.hex()), True


def _oldest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.parquet"), key=lambda file: file.stat().st_mtime_ns)


def _save(rows: pl.DataFrame, folder: Path, stem: str, **metadata: str) -> Path | pl.DataFrame:
    """Returns the file in which it put the rows or, on a full or read-only disk, the rows."""
    rows.write_parquet(data := BytesIO(), compression="lz4", metadata=metadata)
    file = folder / f"{stem}-{xxh3_64_hexdigest(data.getbuffer())}.parquet"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data.getbuffer())
    except OSError:
        return rows
    return file


def _updated(earlier: Path | None, documents: pd.DataFrame, compute: Compute) -> pl.DataFrame:
    if earlier is None:
        return _computed(documents, compute)
    data = earlier.read_bytes()
    stamps = np.frombuffer(bytes.fromhex(pl.read_parquet_metadata(data)["stamps"]), np.uint64)
    same = np.isin(documents["stamp"], stamps)
    kept = pl.read_parquet(data).filter(pl.col("document").is_in(documents["key"][same].tolist()))
    return pl.concat([kept, _computed(documents[~same], compute)])


def _computed(documents: pd.DataFrame, compute: Compute) -> pl.DataFrame:
    batches = [rows for _, rows in documents.groupby(documents["length"].cumsum() // _CHARACTERS)]
    parts = []
    for batch in batches or [documents]:
        rows, keys = compute(batch), pl.Series(batch["key"].to_numpy(), dtype=pl.Int32)
        parts.append(rows.with_columns(document=keys.gather(rows["document"])))
    return pl.concat(parts)


def _intact(file: Path) -> bool:
    """A file's name ends in the checksum of its bytes."""
    try:
        return file.stem.endswith(_checksum(file, file.stat().st_mtime_ns))
    except OSError:
        return False


@lru_cache(maxsize=10_000)
def _checksum(file: Path, changed: int) -> str:
    return xxh3_64_hexdigest(file.read_bytes())


def _mark_used(study: Study, folder: Path, *, has_grown: bool) -> None:
    with suppress(OSError):
        os.utime(folder)
        if has_grown:
            _make_room(folder, max(_LEAST_ROOM, 2 * study.path.stat().st_size))


def _make_room(newest: Path, room: int) -> None:
    """Deletes the tables that were used longest ago."""
    for table in sorted(newest.parent.iterdir(), key=lambda table: -table.stat().st_mtime_ns):
        room -= sum(file.stat().st_size for file in table.iterdir())
        if room < 0 and table.stat().st_mtime < newest.stat().st_mtime - 120:  # Not in use.
            shutil.rmtree(table, ignore_errors=True)
