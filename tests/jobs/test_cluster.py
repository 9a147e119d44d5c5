"""`tagwise tag --scheduler`, on a real scheduler and two workers on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from tagwise.cli import main
from tagwise.corpus.model import Document
from tagwise.jobs import cluster, jobs
from tagwise.store.workspace import Workspace
from tests.jobs.conftest import add_texts, mentions, until
from tests.support import standins
from tests.support.app import free_port

distributed = pytest.importorskip("distributed")

WORKER = """
import asyncio, sys
from distributed import Worker
async def main():
    quiet = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    async with Worker(sys.argv[1], nthreads=1, memory_limit=0, **quiet) as worker:
        await worker.finished()
asyncio.run(main())
"""


@contextmanager
def two_workers(folder):
    """The workers are processes with a folder and a home of their own."""
    options = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False}}
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            distributed.LocalCluster(n_workers=0, dashboard_address="127.0.0.1:0", **options)
        )
        for _ in range(2):
            command = [sys.executable, "-c", WORKER, scheduler.scheduler_address]
            worker = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(worker)
            stack.callback(worker.kill)
        until(lambda: len(scheduler.scheduler.workers) == 2)
        yield scheduler.scheduler_address


def test_the_result_equals_the_local_one_also_when_a_worker_is_killed(
    study, probe, tmp_path, monkeypatch
):
    def tag(target, tagger, *more):
        return main(["tag", str(target.path), "--tagger", tagger, "--as", tagger, *map(str, more)])

    add_texts(study, 20).add_documents([Document("long", "Anna woonde te Delft. " * 300)])
    real = ["spacy", "--model", standins.spacy()]
    probe.set("allowed", 6)
    with Workspace.default().add_copy(study) as local:
        with two_workers(tmp_path) as address, ThreadPoolExecutor(1) as terminal:
            code = terminal.submit(tag, study, "probe", "--scheduler", address)
            try:
                until(lambda: len(probe.events("begin")) == len(probe.texts()) + 2 >= 8)
                pids = [pid for _, pid, _ in probe.events("load")]
                opened = [file.path for pid in pids for file in psutil.Process(pid).open_files()]
                psutil.Process(pids[0]).kill()
            finally:
                probe.set("allowed", 999)
            assert code.result() == 0
            assert len(probe.events("load")) == len(set(pids)) == 2
            assert not any(".tagwise" in path for path in opened)
            assert tag(study, *real, "--scheduler", address) == 0
            assert tag(local, "probe", "--model", "offline", "--scheduler", address) == 1

        monkeypatch.setenv("TAGWISE_HOME", str(tmp_path / "a home with no cache"))
        assert tag(local, "probe") == tag(local, *real) == 0
        for layer in ("probe", "spacy"):
            assert mentions(study, layer) == mentions(local, layer)
            assert study.layer(layer) == local.layer(layer)
    assert [(job.done, job.failed) for job in jobs(study)] == [(21, 0), (21, 0)]
    assert len(mentions(study, "spacy")["long"]) == 600


def test_a_scheduler_that_does_not_answer_is_named(study, probe, cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    address = f"tcp://127.0.0.1:{free_port()}"
    result = cli("tag", add_texts(study, 1).path, "--tagger", "probe", "--scheduler", address)
    assert (result.code, study.layers()) == (1, {})
    assert f"No Dask scheduler answers at {address}" in result.err


def test_each_language_gets_its_model_also_when_one_cannot_load(study, polyglot, tmp_path, cli):
    ids = ["de1", "de2", "de3", "fr1", "fr2", "en1", "la1"]
    study.add_documents(Document(id_, f"Anna {id_}", language=id_[:2]) for id_ in ids)
    polyglot.set("offline", "polyglot-fr")
    with two_workers(tmp_path) as address:
        done = cli("tag", study.path, "--tagger", "polyglot", "--scheduler", address)
    assert done.code == 1 and "The model for French failed." in done.err
    read = {text[-3:]: model[-2:] for model, _, text in polyglot.events("tag")}
    assert read == {"de1": "de", "de2": "de", "de3": "de", "en1": "en"}
    assert study.covered("polyglot by language") == set(read)
