import os
import time

import psutil
import pytest

from ner_runners import taggers
from tagwise.corpus.model import Document
from tagwise.jobs import policy
from tagwise.jobs.fair_queue import QUEUE
from tests.jobs.probe import Controls
from tests.support.app import ROOT

PLUGINS = """[tagwise.taggers]
probe = tests.jobs.probe:PROBE
probe-pages = tests.jobs.probe:PROBE_PAGES
absent = tests.jobs.probe:ABSENT
"""


@pytest.fixture
def probe(tmp_path, monkeypatch):
    """Installs the probe as a plug-in, for this process and those it starts."""
    package = tmp_path / "plugins/probe-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: probe\nVersion: 1\n")
    (package / "entry_points.txt").write_text(PLUGINS)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(package.parent), str(ROOT)]))
    monkeypatch.setenv("TAGWISE_PROBE", str(package.parent))
    taggers.cache_clear()
    yield Controls(package.parent)
    taggers.cache_clear()


@pytest.fixture
def polyglot(probe):
    """Also installs a probe with a model each for German, French and English."""
    entries = probe.folder / "probe-1.dist-info/entry_points.txt"
    entries.write_text(f"{PLUGINS}polyglot = tests.jobs.probe:POLYGLOT\n")
    taggers.cache_clear()
    return probe


@pytest.fixture(autouse=True)
def quiet_queue(monkeypatch):
    """Each test has ample memory and no limits, and leaves no job running."""
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setattr("tagwise.jobs.footprint.available_mb", lambda: 64_000)
    yield
    policy.install(policy.Policy())
    for run in QUEUE._runs():
        run.ended = True
    QUEUE.wake()
    until(lambda: not QUEUE._lanes)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen."
        time.sleep(0.02)
    return result


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def add_texts(study, count, mark="Anna"):
    study.add_documents(Document(f"d{n}", f"{mark} met Piet on day {n:03}.") for n in range(count))
    return study


def mentions(study, layer):
    return {id_: found.mentions for id_, found in study.annotations(layer, study.ids()).items()}
