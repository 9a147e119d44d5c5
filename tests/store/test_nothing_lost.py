"""Kills, a full disk and several users at once. A page that has been drawn confirms a click."""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tagwise.corpus.model import Document
from tagwise.derived.passage_gold import finished_passages
from tagwise.importing.example import open_example
from tagwise.judgements.answers import saved_answers
from tagwise.refresh import refresh
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace
from tests.support.app import ROOT, running_app
from tests.support.tab import Tab

TAGWISE = [sys.executable, "-m", "tagwise"]
KILLED_WHILE_SAVING = [
    sys.executable,
    "-c",
    """
import psutil
from tagwise.cli import main
from tagwise.store.study import Study

def put(self, layer, annotations, put=Study.put):
    put(self, layer, annotations)
    if layer == "late":
        psutil.Process().kill()

Study.put = put
main()
""",
]
"""Tagwise, with SIGKILL at the worst moment: the texts and some names are written, not the rest."""

needs_limits = pytest.mark.skipif(
    not hasattr(psutil, "RLIMIT_FSIZE"), reason="this system cannot limit another process's files"
)


@pytest.fixture
def path(home):
    """The example's file. It is closed, so whoever opens it next has to recover it."""
    with open_example(Workspace.default()) as study:
        return study.path


@pytest.fixture
def letters(tmp_path):
    """More than SQLite holds in memory, so that an unfinished import reaches the disk."""
    layers = {"late": [{"start": 0, "end": 4, "label": "PER"}]}
    rows = (
        {"id": f"letter {n}", "text": f"Anna {n}. " + "It rained. " * 1000, "layers": layers}
        for n in range(300)
    )
    (tmp_path / "letters.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "letters.jsonl"


def held(path):
    """The numbers of documents, spot-check answers and gold passages in a sound file."""
    with Study(path) as study, closing(sqlite3.connect(path)) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return study.document_count(), len(saved_answers(study)), len(finished_passages(study))


def mark(tab, event="finished"):
    passage = json.loads(tab.elements("bidi_component")[0].json)["passage"]
    sent = {"passage": passage, "editor": "one", "count": 0, "edits": [], "marks": [[0, 3, "ORG"]]}
    return tab.trigger("sent", sent | {"finished": event == "finished"})


def run(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_a_command_that_is_killed_while_importing_adds_nothing(path, letters, cli):
    before = cli("export", path, "--format", "jsonl").out
    assert run(*KILLED_WHILE_SAVING, "add", path, letters).returncode not in (0, 1)
    assert path.with_name(f"{path.name}-wal").stat().st_size > 500_000
    assert cli("export", path, "--format", "jsonl").out == before
    assert cli("add", path, letters).code == 0
    assert held(path) == (312, 0, 0)


def test_an_app_that_is_killed_keeps_every_confirmed_answer(path, letters, home):
    confirmed, enough = [], threading.Event()

    def judge(tab):
        try:
            with suppress(ConnectionClosed):
                while True:
                    confirmed.append(tab.click("Unsure").problems)
                    if len(confirmed) == 5:
                        enough.set()
        finally:
            enough.set()

    with (
        running_app(home) as app,
        Tab(app.url, "make_gold") as marking,
        Tab(app.url, "spot_check") as judging,
        ThreadPoolExecutor() as pool,
    ):
        mark(mark(mark(marking)), "changed")
        clicking = pool.submit(judge, judging)
        enough.wait()
        app.process.kill()
        clicking.result()
    assert len(confirmed) >= 5
    assert not any(confirmed)

    with running_app(home, command=KILLED_WHILE_SAVING) as app, Tab(app.url, "make_gold") as tab:
        assert json.loads(tab.elements("bidi_component")[0].json)["marks"] == [[0, 3, "ORG"]]
        tab.visit("Spot check").click("Unsure")
        tab.visit("Corpus").upload("Your files", letters.name, letters.read_bytes())
        tab.tick("Add this to")
        with pytest.raises(ConnectionClosed):
            tab.click("Add to the study")
    documents, answers, passages = held(path)
    assert (documents, passages) == (12, 2)
    assert answers - 1 in (len(confirmed), len(confirmed) + 1)  # The last may have been saved.


@needs_limits
def test_a_command_on_a_full_disk_says_so_and_adds_nothing(path, letters):
    limited = """import resource, runpy
resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
runpy.run_module("tagwise", run_name="__main__")"""
    for study in (path, path.with_stem("new")):
        refused = run(sys.executable, "-c", limited, "add", study, letters)
        assert refused.returncode == 1
        assert "The disk is full" in refused.stderr
        assert "Traceback" not in refused.stderr
    assert held(path) == (12, 0, 0)
    assert Workspace.default().names() == [path.stem]


@needs_limits
def test_an_app_on_a_full_disk_says_so_and_goes_on_afterwards(path, home):
    with (
        running_app(home) as app,
        Tab(app.url, "make_gold") as marking,
        Tab(app.url, "spot_check") as judging,
        Tab(app.url) as pasting,
    ):
        mark(marking)
        judging.click("Right")
        server = psutil.Process(app.process.pid)
        room = server.rlimit(psutil.RLIMIT_FSIZE)
        server.rlimit(psutil.RLIMIT_FSIZE, (0, room[1]))
        pasting.fill("Your text", "Anna bleef.").click("Add this text")
        for tab in (judging.click("Right"), mark(marking), pasting):
            assert [problem[:16] for problem in tab.problems] == ["The disk is full"]
        assert not pasting.visit("Compare").problems
        server.rlimit(psutil.RLIMIT_FSIZE, room)
        assert not judging.click("Back to the page").click("Wrong").problems
        assert not mark(marking).problems
    assert held(path) == (12, 2, 2)


def test_two_tabs_and_the_terminal_at_once(path, letters, home):
    with (
        running_app(home) as app,
        Tab(app.url, "spot_check") as first,
        Tab(app.url, "spot_check") as second,
        ThreadPoolExecutor() as pool,
    ):
        first.click("Right")
        second.click("Wrong")  # It still shows the same name.
        assert held(path) == (12, 1, 0)
        first.visit("Mark passages")
        adding = pool.submit(run, *TAGWISE, "add", path, letters)

        def keep_on(tab, step):
            done = 0
            while done < 3 or (done < 10 and not adding.done()):
                assert not step(tab).problems
                tab.linger(0.2)
                done += 1
            return done

        marked = pool.submit(keep_on, first, mark)
        judged = pool.submit(keep_on, second, lambda tab: tab.click("Unsure"))
        expected = 312, 1 + judged.result(), marked.result()
        assert adding.result().returncode == 0, adding.result().stderr
        assert "312 documents" in first.visit("Corpus").text
        assert held(path) == expected


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_a_copy_of_the_one_file_is_whole_after_each_action(home, tmp_path, end):
    with running_app(home) as app, Tab(app.url) as tab:
        tab.click("Open the example")
        (file,) = home.glob("studies/*.tagwise")
        assert held(shutil.copy(file, tmp_path / "while open.tagwise")) == (12, 0, 0)
        tab.visit("Spot check").click("Right")
        getattr(app.process, end)()
        app.process.wait()
    assert held(shutil.copy(file, tmp_path / "after.tagwise")) == (12, 1, 0)


def test_a_change_that_a_slow_reader_held_up_reaches_the_file_with_the_next_page(path, tmp_path):
    with Study(path) as study:
        with closing(sqlite3.connect(path)) as reader:
            reading = reader.execute("SELECT * FROM texts")
            reading.fetchone()
            study.add_documents([Document("new", "Anna bleef.")])
            reading.close()
        refresh(study)
        assert held(shutil.copy(path, tmp_path / "copy.tagwise")) == (13, 0, 0)


def test_a_change_during_a_snapshot_reaches_the_file_when_that_ends(path, tmp_path):
    with Study(path) as reading, Study(path) as writing:
        with reading.snapshot():
            assert reading.document_count() == 12
            writing.add_documents([Document("new", "Anna bleef.")])
        assert held(shutil.copy(path, tmp_path / "copy.tagwise")) == (13, 0, 0)
