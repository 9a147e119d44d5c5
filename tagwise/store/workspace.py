"""The folder in which a user's studies live."""

import os
import re
import secrets
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from tagwise.errors import TagwiseError
from tagwise.store.database import Database
from tagwise.store.study import Study

SUFFIX = ".tagwise"
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def data_folder() -> Path:
    """Returns TAGWISE_HOME, or the place that the operating system has for an application's
    data."""
    return Path(os.environ.get("TAGWISE_HOME") or user_data_path("Tagwise", appauthor=False))


def results_folder(study: Path) -> Path:
    """Returns the folder beside a study's file in which what was counted is stored."""
    return study.with_name(f"{study.name}-results")


def models_folder(study: Path) -> Path:
    """Returns the folder beside a study's file that holds the models trained in it."""
    return study.with_name(f"{study.name}-models")


@dataclass(frozen=True, slots=True)
class Listing:
    """A study as the list of studies shows it. `problem` says why it cannot be opened."""

    name: str
    title: str
    changed: datetime
    documents: int = 0
    layers: int = 0
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Workspace:
    """Studies are known by their file's name without the suffix."""

    folder: Path

    @classmethod
    def default(cls) -> "Workspace":
        return cls(data_folder() / "studies")

    def names(self) -> list[str]:
        """Returns the studies, last changed first."""
        stems = (path.stem for path in self.folder.glob(f"*{SUFFIX}"))
        return sorted(stems, key=self._changed, reverse=True)

    def listings(self) -> list[Listing]:
        return [self._listing(name) for name in self.names()]

    def path(self, name: str) -> Path:
        path = self.folder / f"{name}{SUFFIX}"
        if path.parent != self.folder or "\0" in name:
            raise TagwiseError(f"There is no study called {name}.")
        return path

    def open(self, name: str) -> Study:
        if not self.path(name).exists():
            raise TagwiseError(f"There is no study called {name}.")
        return Study(self.path(name))

    def create(self, title: str) -> Study:
        study = Study(self._claim(title), create=True)
        study.settings.title = title.strip()
        return study

    def add_copy(self, study: Study) -> Study:
        """Returns a new study with this one's content. It has a name only once it is whole."""
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f".copy-{secrets.token_hex(4)}"
        study.copy_to(draft)
        path = draft.replace(self._claim(study.title))
        return Study(path, check=False)

    def delete(self, name: str) -> None:
        """Deletes a study and its stored results.

        Close the study first: Windows does not delete an open file.
        """
        try:
            for file in self._files(name):
                file.unlink(missing_ok=True)
            for folder in (results_folder, models_folder):
                shutil.rmtree(folder(self.path(name)), ignore_errors=True)
        except OSError as error:
            raise TagwiseError(
                "The study is in use. Stop its tagging and close its other tabs."
            ) from error

    def _claim(self, title: str) -> Path:
        """Creates an empty file, named after the title in a way that every system accepts."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:50] or "study"
        number = 2 if _RESERVED.fullmatch(stem) else 1
        while True:
            path = self.path(stem if number == 1 else f"{stem}-{number}")
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                number += 1
            else:
                return path

    def _files(self, name: str) -> list[Path]:
        return [Path(f"{self.path(name)}{ending}") for ending in ("", "-wal", "-shm")]

    def _changed(self, name: str) -> float:
        """SQLite's log counts only while it holds changes: merely opening a study renews it."""
        times = [0.0]
        for file in self._files(name)[:2]:
            with suppress(FileNotFoundError):
                status = file.stat()
                times.append(status.st_mtime if status.st_size else 0)
        return max(times)

    def _listing(self, name: str) -> Listing:
        changed = datetime.fromtimestamp(self._changed(name)).astimezone()
        try:
            with closing(Database(self.path(name), check=False)) as file:
                title, documents, layers = file.summary()
                return Listing(name, title or name, changed, documents, layers)
        except TagwiseError as error:
            return Listing(name, name, changed, problem=str(error))


def locate(study: str, *, create: bool = False) -> Study:
    """Opens a study by its path or, for a bare name that is no file here, in the data folder."""
    path = Path(study).expanduser()
    if not (path.is_file() or path.suffix or Path(study).name != study):
        path = Workspace.default().path(study)
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    return Study(path, create=create)
