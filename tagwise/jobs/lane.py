"""A lane's thread: it keeps one worker process, and feeds it the batches of the jobs it serves."""

import logging
import time
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ner_runners.base import Settings, Tagger
from tagwise.errors import SetupError, TagwiseError
from tagwise.jobs.engine import NO_MEMORY
from tagwise.jobs.process import Abandoned, Crashed, WorkerProcess
from tagwise.jobs.run import Run

if TYPE_CHECKING:
    from tagwise.jobs.fair_queue import Lane

GRACE_SECONDS = 30
"""How long a stopped job's batch may go on: to keep the model loaded for other jobs, or to
receive replies that are paid for already."""


def serve(lane: "Lane") -> None:
    """Returns when the lane has no jobs left. No failure reaches another lane."""
    failed_loads = 0
    while lane.queue.wait_for_room(lane):
        first = lane.runs[0]
        try:
            with closing(WorkerProcess(first.plan.settings, first.access())) as worker:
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


def _load(lane: "Lane", worker: WorkerProcess) -> dict[str, Any]:
    plan = lane.runs[0].plan
    downloading = not lane.remote

    def wanted() -> bool:
        nonlocal downloading
        progress = download_progress(plan.tagger, plan.settings) if downloading else None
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


def _turn(lane: "Lane", run: Run, worker: WorkerProcess, provenance: dict[str, Any]) -> None:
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


def _fail(lane: "Lane", error: TagwiseError) -> None:
    for run in lane.queue.wanted_runs(lane):
        run.fail(error)
