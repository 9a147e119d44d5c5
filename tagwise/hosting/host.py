"""Shared mode. It holds for a whole process: its policy, its quotas and its visitors."""

import logging
import os
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from tagwise.corpus.formats import limits
from tagwise.errors import TagwiseError
from tagwise.hosting.offer import policy_for
from tagwise.hosting.settings import HostSettings
from tagwise.hosting.visitors import Visitors
from tagwise.jobs import policy
from tagwise.store import quota
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace, data_folder, locate
from tagwise.wording import byte_size, listed

SWEEP_SECONDS = 60
UNPACKING = 5
"""How many times the upload limit one upload may be once unpacked."""
FILES = 10_000
TABLE_CELLS = 2_000_000


class Host:
    def __init__(self, settings: HostSettings) -> None:
        """Raises, with nothing changed, if the preloaded study cannot be used."""
        self.settings = settings
        self._undo = ExitStack()
        self.original = self._snapshot(settings.study) if settings.study else None
        self.visitors = Visitors(data_folder().absolute() / "visitors", settings, self.original)
        self.policy = policy_for(settings)

    def guard_key(self) -> None:
        """Takes the host's key out of reach unless it has a cap.

        Without a cap the host's key is not used. Streamlit's secrets can set it at any time.
        """
        if not self.settings.key_tokens and os.environ.pop("OPENAI_API_KEY", "") != "":
            logging.getLogger(__name__).warning(
                "Visitors cannot use OPENAI_API_KEY until key_tokens sets a cap on it."
            )

    def _snapshot(self, name: str) -> Study:
        """The host may go on working in the study itself."""
        scratch = tempfile.TemporaryDirectory(prefix="tagwise-", ignore_cleanup_errors=True)
        path = Path(self._undo.enter_context(scratch)) / "original"
        with _find_study(name) as study:
            study.copy_to(path)
            title = study.title
        size = path.stat().st_size
        original = self._undo.enter_context(Study(path, check=False))
        original.settings.title = title
        characters = sum(entry.length for entry in original.entries(None))
        if characters > self.settings.study_characters:
            raise TagwiseError(f"{title} has {characters:,} characters. Raise study_characters.")
        if size > self.settings.disk_mb * 1e6:
            raise TagwiseError(f"{title} takes {byte_size(size)}. Raise disk_mb.")
        return original

    def _start(self) -> None:
        settings, upload = self.settings, self.settings.upload_mb * 1_000_000
        self.guard_key()
        self._undo.callback(policy.install, policy.current())
        policy.install(self.policy)
        self._undo.callback(quota.install, None)
        disk = int(settings.disk_mb * 1e6)
        quota.install(quota.Quota(self.visitors.folder, settings.study_characters, disk))
        strict = limits.UploadLimits(upload, upload * UNPACKING, FILES, table_cells=TABLE_CELLS)
        self._undo.enter_context(limits.installed(strict))
        ended = threading.Event()
        self._undo.callback(ended.set)
        threading.Thread(target=self._sweep, args=(ended,), daemon=True, name="expiry").start()

    def _sweep(self, ended: threading.Event) -> None:
        while not ended.is_set():
            try:
                self.visitors.sweep()
            except OSError:
                logging.getLogger(__name__).exception("Expired workspaces could not be deleted")
            ended.wait(SWEEP_SECONDS)


def _find_study(wanted: str) -> Study:
    """Opens one of the host's studies by its file, its name, or the title that the app shows."""
    workspace = Workspace.default()
    listings = workspace.listings()
    if os.path.isfile(os.path.expanduser(wanted)):  # noqa: PTH111, PTH113 (pathlib raises)
        return locate(wanted)
    if wanted in (listing.name for listing in listings):
        return workspace.open(wanted)
    titled = [x for x in listings if x.title.casefold().split() == wanted.casefold().split()]
    if len(titled) == 1:
        return workspace.open(titled[0].name)
    problem = "Several studies are" if titled else "There is no study or file"
    names = listed((f"{x.name} ({x.title})" for x in titled or listings), "or")
    remedy = f"Use {names}." if names else f"There are no studies in {workspace.folder} yet."
    raise TagwiseError(f"{problem} called {wanted}. {remedy}")


_host: Host | None = None
_starting = threading.Lock()


def current() -> Host | None:
    """Returns the host of this process. None on a computer that one person uses."""
    return _host


def share(settings: HostSettings) -> Host:
    """Puts this process in shared mode, unless it is already."""
    global _host
    with _starting:
        if _host is None:
            host = Host(settings)
            host._start()
            _host = host
        return _host


def stop_sharing() -> None:
    global _host
    with _starting:
        if _host:
            _host._undo.close()
        _host = None
