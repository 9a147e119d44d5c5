"""Files that are zips inside, as Word's, OpenDocument's and EPUB's are."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from tagwise.corpus.formats import limits
from tagwise.corpus.formats.kit.safe_xml import Element, parse_xml
from tagwise.corpus.formats.source import Source
from tagwise.errors import TagwiseError

ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
_MEDIA_TYPES = {
    b"application/epub+zip": "epub",
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.presentation": "odp",
}
_TELLING_PARTS = {
    "word/document.xml": "docx",
    "xl/workbook.xml": "xlsx",
    "ppt/presentation.xml": "pptx",
    "meta-inf/container.xml": "epub",
    "index/document.iwa": "pages",
}


class _DamagedError(Exception):
    """The zip or one of its parts cannot be unpacked."""


class Package:
    """The parts of a zip, by their names in any letter case. They are unpacked on demand."""

    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except Exception as error:  # A damaged directory fails in many ways.
            raise _DamagedError from error
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self.unpacked_size = sum(entry.file_size for entry in self._archive.infolist())

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._entries

    def __len__(self) -> int:
        return len(self._archive.infolist())

    def read(self, name: str, most: int | None = None) -> bytes:
        """Returns a part's bytes, and never more than the zip's directory promises."""
        entry = self._entries.get(_key(name))
        if entry is None or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _DamagedError
        try:
            with self._archive.open(entry) as file:
                return file.read(most or entry.file_size + 1)
        except Exception as error:  # So does a damaged or encrypted part.
            raise _DamagedError from error

    def part(self, name: str) -> Source:
        return Source(name, self.read(name))

    def xml(self, name: str) -> Element:
        """Returns the root of a part."""
        try:
            return parse_xml(self.part(name))
        except limits.LimitError:
            raise
        except TagwiseError as error:
            raise _DamagedError from error


@contextmanager
def opened(source: Source, kind: str, remedy: str) -> Iterator[Package]:
    """Opens a package within the limits. `kind` and `remedy` go in the message on a damaged one."""
    try:
        package = Package(source.data)
        limits.check_size(package.unpacked_size, len(source.data))
        limits.check_files(len(package))
        yield package
    except _DamagedError as error:
        raise TagwiseError(
            f"It is not a sound {kind}: it is damaged or cut off. {remedy}"
        ) from error


def unpacked_size(data: bytes) -> int:
    """Returns how many bytes the parts of a package hold, or 0 for any other file."""
    try:
        return Package(data).unpacked_size if data.startswith(ZIP) else 0
    except _DamagedError:
        return 0


def kind_inside(source: Source) -> str | None:
    """Returns what an office file or a book really is, whatever its name says.

    That is its usual suffix without the stop, or `locked` for an Office file with a password.
    """
    if "kind inside" not in source.derived:
        source.derived["kind inside"] = _kind_inside(source.data)
    kind: str | None = source.derived["kind inside"]
    return kind


def is_kind(source: Source, kind: str, suffixes: tuple[str, ...]) -> bool:
    """Says whether a file is of that kind inside or, where nothing shows, by its name."""
    inside = kind_inside(source)
    return inside == kind if inside else source.suffix in suffixes


def _kind_inside(data: bytes) -> str | None:
    if data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
        return "rtf"
    if data.startswith(_OLD_OFFICE):
        if _ENCRYPTED_OFFICE in data:
            return "locked"
        return "doc" if "WordDocument".encode("utf-16-le") in data else None
    if not data.startswith(ZIP):
        return None
    try:
        package = Package(data)
        stated = package.read("mimetype", 100).strip() if "mimetype" in package else b""
    except _DamagedError:
        return None
    by_parts = (kind for part, kind in _TELLING_PARTS.items() if part in package)
    return _MEDIA_TYPES.get(stated.removesuffix(b"-template")) or next(by_parts, None)


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()
