"""Writes a file whole or not at all: a full disk or a kill leaves the earlier one as it was."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tagwise.errors import TagwiseError

_DRAFT = ".tagwise-draft"
"""Stands between a draft's name and the number of the process that writes it."""


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Opens a file for writing, which takes the place of `path` once the block has ended well."""
    with atomic_path(path) as draft, draft.open("wb") as out:
        yield out


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yields a draft's path, and puts the draft in place at the end.

    As `atomic_write`, for code that opens the file itself. Failures name `path`.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):  # Such as /dev/stdout.
        yield path
        return
    target = path.resolve()
    draft, existed = target.with_name(f".{target.name[:50]}{_DRAFT}{os.getpid()}"), target.is_file()
    try:
        if existed and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        _remove_abandoned(target.parent)
        draft.write_bytes(b"")
        if existed:
            with suppress(OSError):  # Not every disk has permissions.
                shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if not target.parent.is_dir() else _cause(error)
        kept = " The earlier file is as it was." if existed else ""
        raise TagwiseError(f"{path} was not written: {cause}.{kept}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _cause(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "the disk is full"
    return (error.strerror or str(error)).lower()


def _remove_abandoned(folder: Path) -> None:
    """Deletes the drafts, with SQLite's files beside them, of processes that were killed."""
    for draft in folder.glob(f".*{_DRAFT}*"):
        import psutil

        process = draft.name.rpartition(_DRAFT)[2].partition("-")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            with suppress(OSError):
                draft.unlink()
