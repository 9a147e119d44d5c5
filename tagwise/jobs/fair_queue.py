"""The one queue of a server: whose turn it is, and which models are in memory.

Jobs with the same settings share a lane, which is one thread and one copy of the model. A lane is
let into memory when there is room. Local lanes then take turns on the processor, a batch at a
time: round robin between workspaces, and within one the layer that is furthest behind. A job
with a model for each language moves from one lane to the next.
"""

import itertools
import logging
import threading
import time
from collections.abc import Hashable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ner_runners.base import OWN, Settings, Tagger
from tagwise.errors import SetupError, TagwiseError
from tagwise.jobs import footprint, policy
from tagwise.jobs.plan import settings_key
from tagwise.jobs.process import Abandoned, Crashed, WorkerProcess
from tagwise.jobs.run import Run
from tagwise.store.study import Study
from tagwise.worker.engine import NO_MEMORY

STAY_SECONDS = 300.0
"""How long a model keeps its memory while another waits for it."""
RESERVE_MB = 300
GRACE_SECONDS = 30
"""How long a stopped job's batch may go on: to keep the model loaded for other jobs, or to
receive replies that are paid for already."""


@dataclass(eq=False)
class Lane:
    """The jobs for one model. Its thread, `serve`, feeds their batches to one worker process."""

    queue: "FairQueue"
    name: Hashable
    settings: Settings
    memory_mb: int
    remote: bool
    service: str | None = None
    """The address of a local service, which answers one request at a time."""
    runs: list[Run] = field(default_factory=list)
    admitted: bool = False
    ready_since: float | None = None
    current: Run | None = None
    after: "Lane | None" = None
    """The lane that a job came from, whose model leaves memory first if nobody else needs it."""


class FairQueue:
    def __init__(self) -> None:
        self.admitting = threading.Lock()
        """Held from checking a job against the queue until it is added."""
        self._changed = threading.Condition()
        self._lanes: dict[Hashable, Lane] = {}
        self._served: dict[Path, int] = {}
        self._clock = itertools.count(1)

    def add(self, run: Run, after: Lane | None = None) -> None:
        tagger, settings, name = run.plan.tagger, run.settings, _lane_name(run)
        with self._changed:
            lane = self._lanes.get(name)
            if lane is None:
                memory_mb = footprint.needed_mb(tagger, settings)
                service = run.plan.local_service
                lane = Lane(self, name, settings, memory_mb, tagger.remote, service, after=after)
                self._lanes[name] = lane
                threading.Thread(target=serve, args=(lane,), daemon=True, name="tagging").start()
            lane.runs.append(run)
            self._show_places()
            self._changed.notify_all()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def run_of(self, study: Study, layer: str) -> Run | None:
        with self._changed:
            mine = (r for r in self._runs() if r.study.identity == study.whole.identity)
            return next((run for run in mine if run.layer == layer and run.wanted()), None)

    def has(self, study: Study, layer: str | None = None) -> bool:
        with self._changed:
            mine = (run for run in self._runs() if run.study.identity == study.whole.identity)
            return any(layer in (None, run.layer) for run in mine)

    def count(self, workspace: Path) -> int:
        with self._changed:
            return sum(_workspace(run) == workspace and run.wanted() for run in self._runs())

    # For a lane's own thread

    def wait_for_room(self, lane: Lane) -> bool:
        """Waits until the lane's model fits in memory.

        False when the lane has no jobs left, which ends it.
        """
        with self._changed:
            lane.admitted, lane.ready_since, lane.current = False, None, None
            self._changed.notify_all()
            while self._prune(lane):
                if lane is self._next_to_load(lane.remote) and self._fits(lane):
                    lane.admitted = True
                    self._changed.notify_all()
                    return True
                self._show_places()
                self._changed.wait(1)
            del self._lanes[lane.name]
            self._changed.notify_all()
            return False

    def wait_for_turn(self, lane: Lane) -> Run | None:
        """Waits for the lane's turn, and returns the job to tag a batch for.

        None when the model is to leave memory.
        """
        with self._changed:
            lane.current = None
            first, lane.ready_since = not lane.ready_since, lane.ready_since or time.monotonic()
            self._changed.notify_all()
            while self._prune(lane) and (first or not self._must_leave(lane)):
                if run := self._whose_turn(lane):
                    lane.current = run
                    self._served[_workspace(run)] = next(self._clock)
                    self._show_places()
                    return run
                self._show_places()
                self._changed.wait(1)
            lane.ready_since = None
            self._changed.notify_all()
            return None

    def wanted_runs(self, lane: Lane) -> list[Run]:
        with self._changed:
            return [run for run in lane.runs if run.wanted()]

    # With the lock held

    def _runs(self) -> list[Run]:
        return [run for lane in self._lanes.values() for run in lane.runs]

    def _rank(self, run: Run) -> tuple[int, int]:
        return self._served.get(_workspace(run), 0), run.covered

    def _prune(self, lane: Lane) -> bool:
        """Drops the jobs that are over, passes on those that need another model next, and says
        whether any are left."""
        for run in [run for run in lane.runs if not run.wanted()]:
            lane.runs.remove(run)
            run.study.close()
            if all(_workspace(other) != _workspace(run) for other in self._runs()):
                self._served.pop(_workspace(run), None)
            self._changed.notify_all()
        for run in [run for run in lane.runs if _lane_name(run) != lane.name]:
            lane.runs.remove(run)
            self.add(run, after=lane)
        return bool(lane.runs)

    def _whose_turn(self, lane: Lane) -> Run | None:
        """Local models take turns, as do the jobs of one local service. Others need not."""
        if lane.remote and not lane.service:
            rivals = [lane]
        else:
            kind = lane.remote, lane.service
            rivals = [x for x in self._lanes.values() if (x.remote, x.service) == kind]
        if any(rival.current for rival in rivals):
            return None
        run = min((run for x in rivals if x.ready_since for run in x.runs), key=self._rank)
        return run if run in lane.runs else None

    def _next_to_load(self, remote: bool) -> Lane | None:
        waiting = [
            lane
            for lane in self._lanes.values()
            if lane.runs and not lane.admitted and lane.remote == remote
        ]
        return min(waiting, key=lambda lane: min(map(self._rank, lane.runs)), default=None)

    def _fits(self, lane: Lane) -> bool:
        """With no other of its kind in memory it always gets a try, as its need is an estimate."""
        if lane.after and lane.after.admitted and not lane.after.runs:
            return False
        loaded = [other for other in self._lanes.values() if other.admitted]
        if not any(other.remote == lane.remote for other in loaded):
            return True
        budget, most = policy.current().memory_mb, policy.current().local_models
        if most and not lane.remote and sum(not other.remote for other in loaded) >= most:
            return False
        if budget is not None and sum(x.memory_mb for x in [lane, *loaded]) > budget:
            return False
        promised = sum(other.memory_mb for other in loaded if not other.ready_since)
        return lane.memory_mb + promised + RESERVE_MB <= footprint.available_mb()

    def _must_leave(self, lane: Lane) -> bool:
        """Whether it has had its stay, and keeps out a job that has more right to a turn."""
        waiting = self._next_to_load(lane.remote)
        return (
            waiting is not None
            and time.monotonic() - (lane.ready_since or 0) >= STAY_SECONDS
            and min(map(self._rank, waiting.runs)) < min(map(self._rank, lane.runs))
            and not self._fits(waiting)
        )

    def _show_places(self) -> None:
        """Jobs whose model is in memory come before those that wait for room."""
        waiting = [
            (lane, run)
            for lane in self._lanes.values()
            for run in lane.runs
            if not lane.admitted or (lane.ready_since and not run.begun and run is not lane.current)
        ]
        waiting.sort(key=lambda pair: (not pair[0].admitted, self._rank(pair[1])))
        for place, (_, run) in enumerate(waiting, 1):
            run.show(state="waiting", place=place, seconds_left=None)


def _lane_name(run: Run) -> Hashable:
    shared = not (run.plan.tagger.remote or run.key or run.plan.tagger.task == OWN)
    return settings_key(run.settings), None if shared else (run.study.identity, run.key)


def _workspace(run: Run) -> Path:
    return run.study.path.parent


QUEUE = FairQueue()


def serve(lane: Lane) -> None:
    """Returns when the lane has no jobs left. No failure reaches another lane."""
    failed_loads = 0
    while lane.queue.wait_for_room(lane):
        first = lane.runs[0]
        try:
            with closing(WorkerProcess(lane.settings, first.access())) as worker:
                failed_loads += 1
                provenance = _load(lane, worker)
                failed_loads = 0
                while run := lane.queue.wait_for_turn(lane):
                    _turn(lane, run, worker, provenance)
        except Abandoned:
            failed_loads = 0
        except Crashed:
            if failed_loads >= 2:
                ended = "The tagger's process ended while loading the model."
                _fail(lane, SetupError(ended, NO_MEMORY))
        except TagwiseError as error:
            _fail(lane, error)
        except Exception as error:
            logging.getLogger(__name__).exception("Tagging failed")
            failed = f"Tagging failed ({type(error).__name__}). What was finished is saved."
            _fail(lane, TagwiseError(failed))


def _load(lane: Lane, worker: WorkerProcess) -> dict[str, Any]:
    tagger = lane.runs[0].plan.tagger
    downloading = not lane.remote

    def wanted() -> bool:
        nonlocal downloading
        progress = download_progress(tagger, lane.settings) if downloading else None
        downloading = progress is not None
        message = worker.progress or progress
        message = message or ("Connecting" if lane.remote else "Loading the model")
        runs = lane.queue.wanted_runs(lane)
        for run in runs:
            run.show(state="loading", place=None, message=message)
        return bool(runs)

    wanted()
    return worker.tag([], lane.runs[0].replies, wanted).provenance


def download_progress(tagger: Tagger, settings: Settings) -> str | None:
    """Says how far a model's download is, or returns None if all of it is here."""
    size = tagger.download_mb(settings)
    if size == 0:
        return None
    done = tagger.downloaded_mb(settings)
    if size and done <= size:
        return f"Downloading the model: {done:,.0f} of {size:,} MB"
    return f"Downloading the model: {done:,.0f} MB so far" if done else "Getting the model"


def _turn(lane: Lane, run: Run, worker: WorkerProcess, provenance: dict[str, Any]) -> None:
    """Tags one batch. An error ends this job alone."""
    last_wanted = time.monotonic()

    def wanted() -> bool:
        nonlocal last_wanted
        if run.wanted():
            last_wanted = time.monotonic()
            run.show_wait()
            return True
        worth_waiting = lane.remote or bool(lane.queue.wanted_runs(lane))
        return worth_waiting and time.monotonic() - last_wanted < GRACE_SECONDS

    try:
        run.adopt(provenance)
        if batch := run.take():
            try:
                questions = batch.questions
                tagged = worker.tag(questions, run.replies, wanted) if questions else None
            except Crashed:
                run.crashed(batch)
                run.finish_if_done()
                raise
            provenance |= tagged.provenance if tagged else {}
            run.save(batch, tagged)
        run.finish_if_done()
    except TagwiseError as error:
        run.fail(error)


def _fail(lane: Lane, error: TagwiseError) -> None:
    for run in lane.queue.wanted_runs(lane):
        if _lane_name(run) == lane.name:
            run.give_up_model(error)
