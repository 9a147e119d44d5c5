"""A job's state. It is a note on its layer, so every tab and terminal sees the same."""

import os
import secrets
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal

import psutil

from tagwise.store.study import Study
from tagwise.wording import counted, duration

State = Literal["waiting", "loading", "running", "done", "stopped", "interrupted", "failed"]
ACTIVE = ("waiting", "loading", "running")

_THIS_PROCESS = secrets.token_hex(8)


@dataclass(frozen=True, slots=True)
class Job:
    """The latest run for a layer. Of its `total` documents, `done` are saved and `failed` not."""

    layer: str
    state: State = "waiting"
    done: int = 0
    total: int = 0
    failed: int = 0
    seconds_left: float | None = None
    place: int | None = None
    """In the queue, from 1, while it waits."""
    message: str = ""
    """Why it failed, or what it is waiting for."""
    outdated: bool = False
    """Whether the model has changed since the layer was begun."""

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def fraction(self) -> float:
        return min(1.0, (self.done + self.failed) / self.total) if self.total else 1.0

    @property
    def summary(self) -> str:
        """The state in plain words."""
        progress = f"{self.done:,} of {counted(self.total, 'text')}"
        if self.failed:
            progress += f", {self.failed:,} failed"
        if self.state == "running":
            left = self.seconds_left
            if self.message:
                return f"{progress}, {self.message}"
            return progress if left is None else f"{progress}, about {duration(left)} left"
        return {
            "waiting": f"Number {self.place} in the queue" if self.place else "In the queue",
            "loading": self.message or "Loading the model",
            "done": f"Finished: {progress}",
            "stopped": f"Stopped after {progress}",
            "interrupted": f"Interrupted after {progress}, when Tagwise was closed",
            "failed": self.message,
        }[self.state]


def jobs(study: Study) -> list[Job]:
    """Returns the job of each layer that has had one, oldest first."""
    return [_job(study, layer, record) for layer, record in study.notes("job").items()]


def job(study: Study, layer: str) -> Job | None:
    record = study.note(layer, "job")
    return _job(study, layer, record) if record else None


def busy(study: Study) -> bool:
    """Says whether anything is being tagged or is waiting to be, here or in another process."""
    return any(latest.active for latest in jobs(study))


def open_job(study: Study, new: Job) -> str:
    """Records a job as this process's, and returns the ticket with which to update it."""
    ticket = secrets.token_hex(8)
    owner = [study.identity[1], _THIS_PROCESS, os.getpid(), psutil.Process().create_time()]
    study.save_note(new.layer, "job", asdict(new) | {"layer": "", "ticket": ticket, "owner": owner})
    return ticket


def save_texts(study: Study, layer: str, ids: Collection[str] | None) -> None:
    """Records which texts the layer's job was given, such as a sample. None is all of them."""
    study.save_note(layer, "job texts", None if ids is None else list(ids))


def texts_of(study: Study, layer: str) -> list[str] | None:
    """Returns what `save_texts` recorded."""
    ids: list[str] | None = study.note(layer, "job texts")
    return ids


def holds(study: Study, layer: str, ticket: str) -> bool:
    """Says whether the job is still wanted: not stopped or replaced, and its layer not removed."""
    record = study.note(layer, "job")
    return bool(record and record["ticket"] == ticket and record["state"] in ACTIVE)


def update(study: Study, layer: str, ticket: str | None, **changes: Any) -> None:
    """Changes a job that is active. With a ticket, only the job that it was given for."""
    with study.transaction():
        record = study.note(layer, "job")
        if record and record["state"] in ACTIVE and ticket in (None, record["ticket"]):
            study.save_note(layer, "job", record | changes)


_unsaved: dict[str, dict[str, Any]] = {}


def remember(ticket: str, **changes: Any) -> None:
    """Keeps a job's state in memory.

    For the end of a job whose study cannot be written to, as on a full disk.
    """
    _unsaved[ticket] = changes


def _job(study: Study, layer: str, record: dict[str, Any]) -> Job:
    record = record | _unsaved.get(record["ticket"], {}) | {"layer": layer}
    latest = Job(**{field.name: record[field.name] for field in fields(Job)})
    if latest.active and not _alive(study, *record["owner"]):
        latest = replace(latest, state="interrupted")
    return latest if latest.active else replace(latest, seconds_left=None, place=None)


def _alive(study: Study, identity: str, process: str, pid: int, created: float) -> bool:
    """A copy of a study has another identity, so it takes no running job along."""
    if identity != study.identity[1] or pid == os.getpid():
        return identity == study.identity[1] and process == _THIS_PROCESS
    try:
        owner = psutil.Process(pid)
        return abs(owner.create_time() - created) < 5 and owner.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
