"""How large an upload may be."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tagwise.errors import TagwiseError
from tagwise.wording import byte_size


@dataclass(frozen=True, slots=True)
class UploadLimits:
    """The defaults suit one person's computer. A host installs stricter ones."""

    upload_bytes: int = 2_000_000_000
    """One file as it is handed in, and one file once unpacked."""
    unpacked_bytes: int = 50_000_000_000
    files: int = 500_000
    nesting: int = 3
    """Archives inside archives, the outermost included."""
    swelling: int = 200
    """How many times its packed size a file may be. Text reaches about 5, and JSON 20."""
    swelling_from: int = 20_000_000
    """Up to this size, any swelling is harmless."""
    table_cells: int = 50_000_000


class LimitError(TagwiseError):
    """An upload is past a limit."""


_limits = UploadLimits()


def current() -> UploadLimits:
    """Returns the limits that hold in this process."""
    return _limits


@contextmanager
def installed(limits: UploadLimits) -> Iterator[None]:
    """Makes these the limits of the whole process, until the block ends."""
    global _limits
    before, _limits = _limits, limits
    try:
        yield
    finally:
        _limits = before


def room_for(packed: int) -> int:
    """Returns the most bytes that so many packed bytes may become."""
    return max(_limits.swelling_from, packed * _limits.swelling)


def check_size(size: int, packed: int | None = None, limit: int | None = None) -> None:
    limit = limit or _limits.upload_bytes
    if size > limit:
        raise LimitError(f"It holds more than the limit of {byte_size(limit)}. Add it in parts.")
    if packed is not None and size > room_for(packed):
        raise LimitError(
            f"It unpacks to more than {_limits.swelling} times its size, which is the limit. "
            "If it is sound, unpack it yourself and add its files."
        )


def check_package(data: bytes) -> None:
    """Refuses an Excel file that swells too far: its library would unpack it whole."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        check_size(sum(entry.file_size for entry in package.infolist()), len(data))


def check_files(files: int) -> None:
    if files > _limits.files:
        raise LimitError(
            f"The upload has more than the limit of {_limits.files:,} files. Add it in parts."
        )


def check_cells(cells: int) -> None:
    if cells > _limits.table_cells:
        raise LimitError(
            f"It has more than the limit of {_limits.table_cells:,} cells. Add it in parts."
        )
