"""Finds the files in folders, zips and .gz files. Nothing is unpacked to disk."""

import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from tagwise.corpus.formats import limits
from tagwise.corpus.formats.kit.packages import unpacked_size
from tagwise.corpus.formats.source import Source, Sources
from tagwise.errors import TagwiseError

File = tuple[str, bytes | Path]
"""A name, with folders if it came from one, and the bytes or where they are."""

_LITTER = re.compile(
    r"(?i)(?:^|/)(?:__MACOSX/|\$RECYCLE\.BIN/|\.[^/]|~\$|(?:thumbs\.db|desktop\.ini|icon\r)$)"
)
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED, _NAME_IN_UTF8 = 0x1, 0x800
"""Flags of an entry in a zip."""


class FileError(TagwiseError):
    """An error that names its file."""


@contextmanager
def about(name: str) -> Iterator[None]:
    """Puts the file's name before any error that has none."""
    try:
        yield
    except FileError:
        raise
    except TagwiseError as error:
        raise FileError(f"{name}: {error}") from error


def files_at(paths: Iterable[Path]) -> Iterator[File]:
    """Yields files, and all in folders. Files from several folders keep what tells them apart."""
    given = [path.expanduser().absolute() for path in paths]
    several = len({path.parent for path in given if not path.is_dir()}) > 1
    for path in given:
        if path.is_dir():
            inside = sorted(file for file in path.rglob("*") if file.is_file())
            if not inside:
                raise TagwiseError(f"{path.name}: The folder is empty.")
            top = path.resolve().name.lstrip(".") or "folder"
            yield from ((f"{top}/{file.relative_to(path).as_posix()}", file) for file in inside)
        elif path.exists():
            yield (f"/{path.parent.name}/{path.name}" if several else path.name), path
        else:
            raise TagwiseError(f"There is no file or folder at {path}.")


class Member(Source):
    """A file whose bytes are fetched when they are needed, and let go after its turn."""

    def __init__(self, name: str, load: Callable[[], bytes], upload: "Upload", *, picked: bool):
        self.folder, _, file = name.rpartition("/")
        self.stem = PurePosixPath(file).stem
        while name in upload.names:
            name = f"{len(upload.members) + 1}/{name}"
        self.name, self.others, self.options = name, upload.sources, upload.options
        self.used, self.derived = False, {}
        self.picked = picked
        """Whether the user chose this very file, rather than a folder or zip that has it."""
        self._load, self._upload = load, upload

    @cached_property
    def data(self) -> bytes:  # type: ignore[override]
        self._upload.loaded.append(self)
        with about(self.name):
            data = self._load()
            self._upload.count_parts(self.name, data)
            return data

    def release(self) -> None:
        for form in ("data", "text", "records", "path"):
            vars(self).pop(form, None)
        self.derived.clear()


class Upload(ExitStack):
    """All the files of one import, within the limits."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__()
        self.options = options
        self.sources = Sources()
        self.members: list[Member] = []
        self.loaded: list[Member] = []
        self.names: set[str] = set()
        self._given = self._unpacked = 0
        self._counted_packages: set[str] = set()

    def add(self, name: str, content: bytes | Path) -> None:
        """Adds a file, or what it holds.

        A name that starts with a slash is a chosen file, whatever folders it has.
        """
        picked = name.startswith("/") or "/" not in name
        name = _tidy(name)
        if picked or not _LITTER.search(name):
            with about(name):
                size = content.stat().st_size if isinstance(content, Path) else len(content)
                limits.check_size(size)
                self._given += size
                self._count(0 if name.lower().endswith((".zip", ".gz")) else size)
                self._take(name, content, size, 0, picked=picked)

    def release(self) -> None:
        while self.loaded:
            self.loaded.pop().release()

    def count_parts(self, name: str, data: bytes) -> None:
        """Counts what a file that is a zip inside, such as an EPUB, holds towards the limits."""
        if name not in self._counted_packages and (size := unpacked_size(data)):
            self._counted_packages.add(name)
            self._count(max(0, size - len(data)))

    def _take(
        self,
        name: str,
        content: bytes | Path | Callable[[], bytes],
        size: int,
        depth: int,
        *,
        picked: bool = False,
    ) -> None:
        def load() -> bytes:
            if isinstance(content, Path):
                return content.read_bytes()
            return content() if callable(content) else content

        suffix = PurePosixPath(name).suffix.lower()
        if suffix in (".zip", ".gz") and depth >= limits.current().nesting:
            raise limits.LimitError(
                f"It has archives more than {limits.current().nesting} deep, which is the limit. "
                "Unpack it first."
            )
        if suffix == ".zip":
            self._open_zip(name, content if isinstance(content, Path) else load(), size, depth)
        elif suffix == ".gz":
            inner = name[:-3] or "file"
            self._take(inner, lambda: self._gunzip(load()), size, depth + 1, picked=picked)
        else:
            self.members.append(Member(name, load, self, picked=picked))
            self.names.add(self.members[-1].name)
            self.sources.add(self.members[-1])
            limits.check_files(len(self.members))

    def _count(self, unpacked: int) -> None:
        self._unpacked += unpacked
        limits.check_size(self._unpacked, self._given, limits.current().unpacked_bytes)

    def _gunzip(self, packed: bytes) -> bytes:
        room = min(limits.room_for(len(packed)), limits.current().upload_bytes)
        try:
            with gzip.open(io.BytesIO(packed)) as file:
                data = file.read(room + 1)
        except _BROKEN as error:
            raise TagwiseError("The .gz file is damaged or cut off. Download it again.") from error
        limits.check_size(len(data), len(packed))
        self._count(len(data))
        return data

    def _open_zip(self, name: str, content: bytes | Path, size: int, depth: int) -> None:
        try:
            file = content if isinstance(content, Path) else io.BytesIO(content)
            archive = self.enter_context(zipfile.ZipFile(file))
        except _BROKEN as error:
            cause = "The zip is damaged or cut off" if size else "The file is empty"
            raise TagwiseError(f"{cause}. Make or download it again.") from error
        limits.check_files(len(self.members) + len(archive.infolist()))
        self._count(sum(entry.file_size for entry in archive.infolist()))
        entries = [e for e in archive.infolist() if e.filename[-1:] not in "/\\"]
        entries = [e for e in entries if not _LITTER.search(_tidy(e.filename))]
        if not (entries or depth):
            raise TagwiseError("The zip has no files in it.")
        for entry in entries:
            inner = f"{name[:-4] or 'zip'}/{_tidy(_entry_name(entry))}"
            with about(inner):
                limits.check_size(entry.file_size, size)
                self._take(inner, partial(_unzip, archive, entry), entry.file_size, depth + 1)


def _tidy(name: str) -> str:
    """A name is only a label here, so one that points elsewhere just loses those parts."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    parts = [part for part in re.split(r"[/\\]", name) if part.strip(". ")]
    return "/".join(parts) or "file"


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without the flag that says so."""
    if entry.flag_bits & _NAME_IN_UTF8:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise TagwiseError("It has a password. Zip it again without one.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except Exception as error:  # Each way of packing has errors of its own.
        raise TagwiseError("It cannot be unpacked. Make or download the zip again.") from error
