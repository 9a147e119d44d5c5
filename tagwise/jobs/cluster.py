"""Runs a job on a Dask cluster. Texts go out and mentions come back: only we open the study."""

import gc
import logging
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from importlib.util import find_spec
from typing import Any

from ner_runners.base import Access, Passage, Settings
from tagwise.errors import TagwiseError
from tagwise.jobs.control import open_run
from tagwise.jobs.plan import JobPlan, settings_key
from tagwise.jobs.run import Batch, Run
from tagwise.store.study import Study
from tagwise.worker.engine import LoadedTagger, Tagged

CONNECT_SECONDS = 15

_THREAD = "tagging on a cluster"
_engines: dict[str, LoadedTagger] = {}
_engine_turn = threading.Lock()


def start_on_cluster(study: Study, planned: JobPlan, scheduler: str) -> None:
    """Connects, then runs the job in a thread. It shows in `jobs` and can be stopped like any."""
    if not find_spec("distributed"):
        raise TagwiseError(
            "--scheduler needs Dask. Install it with python run.py --with cluster, "
            'or with pip install ".[cluster]".'
        )
    from distributed import Client

    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TagwiseError(
            f"No Dask scheduler answers at {scheduler}. Check that it is running, and give its "
            "address as it prints it, such as tcp://HOST:8786."
        ) from error
    run = None
    try:
        run = open_run(study, planned, None)
    finally:
        if run is None:
            client.close()
    if run:
        threading.Thread(target=_drive, args=(client, run), daemon=True, name=_THREAD).start()


def wait_for_clusters() -> None:
    """Returns when this process's jobs have freed their models and disconnected."""
    for thread in threading.enumerate():
        if thread.name == _THREAD:
            thread.join()


def _drive(client: Any, run: Run) -> None:
    with closing(run.study), closing(client):
        try:
            while run.wanted():
                settings = run.settings
                try:
                    _feed(client, run)
                finally:
                    with suppress(Exception):  # Workers that cannot be reached hold no model.
                        client.run(_release, settings, on_error="ignore")
        except TagwiseError as error:
            run.end("failed", str(error))
        except (OSError, CancelledError):
            run.end("failed", "The connection to the scheduler was lost. Run the command again.")
        except Exception as error:
            logging.getLogger(__name__).debug("The cluster failed", exc_info=True)
            run.end(
                "failed",
                f"The cluster could not run the tagger ({type(error).__name__}). Check that the "
                "scheduler and the workers have this version of Tagwise, and enough memory.",
            )


def _feed(client: Any, run: Run) -> None:
    """Tags with the job's present model, until the job ends or turns to another.

    It keeps two batches a worker under way. Dask gives those of a lost worker to another.
    """
    from distributed import KilledWorker

    settings = run.settings

    def submit(passages: Sequence[Passage]) -> Any:
        return client.submit(partial(_tag, settings, passages), pure=False)

    def finished(futures: list[Any]) -> list[Any]:
        deadline = time.monotonic() + 0.5
        while time.monotonic() < deadline and not any(future.done() for future in futures):
            time.sleep(0.02)
        if client.status != "running":
            raise ConnectionError
        return [future for future in futures if future.done()]

    first = submit([])
    while not finished([first]):
        waiting = "Loading the model" if client.nthreads() else "Waiting for the cluster's workers"
        run.show(state="loading", message=waiting)
        if not run.wanted():
            return
    try:
        provenance = first.result().provenance
    except TagwiseError as error:
        run.give_up_model(error)
        return
    run.adopt(provenance)
    under_way: dict[Any, Batch] = {}
    while run.wanted() and run.settings is settings:
        room = 2 * max(1, len(client.nthreads()))
        while len(under_way) < room and run.wanted() and (batch := run.take()):
            if batch.questions:
                under_way[submit(batch.questions)] = batch
            else:
                run.save(batch, None)
        if not under_way:
            run.finish_if_done()
            continue
        for future in finished(list(under_way)):
            batch = under_way.pop(future)
            try:
                run.save(batch, future.result())
            except KilledWorker:
                run.crashed(batch)


def _tag(settings: Settings, passages: Sequence[Passage]) -> Tagged:
    """On a worker, whose threads take turns with its one copy of the model."""
    with _engine_turn:
        name = settings_key(settings)
        if name not in _engines:
            _engines[name] = LoadedTagger(settings, Access())
        return _engines[name].tag(passages)


def _release(settings: Settings) -> None:
    _engines.pop(settings_key(settings), None)
    gc.collect()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.empty_cache()
