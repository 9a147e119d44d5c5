"""The Community Cloud entry point, in a fresh environment, with five visitors under a memory cap.

python -m benchmarks.cloud [--cap MB] [--environment FOLDER]

Each visitor opens the example, takes a pasted page to a verdict with real models and no key,
uploads all that a study may hold, and runs GPT against a mock service.

The cap is on the resident memory of the server and its workers added up, so shared libraries count
more than once. It is read fifty times a second, and the server is killed if it is passed. The app
is told what is left of it, as it would be by a container.
"""

import argparse
import json
import re
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks import journey
from benchmarks.journey import walk
from tagwise.hosting.settings import HostSettings
from tagwise.hosting.visitors import Visitors
from tagwise.importing.example import biographies
from tests.support.app import ROOT, running_app
from tests.support.installed import OUTSIDE, SCRIPTS, run
from tests.support.openai_server import openai_server
from tests.support.tab import PATIENCE, Tab

VISITORS = 5
UPLOADED = 900_000
"""Characters for each visitor: nearly all that a study there may hold."""
ANSWERS = [journey.RIGHT, journey.RIGHT, journey.WRONG] * 4
START = """import sys
import psutil
from streamlit.web import cli
me, memory, cap = psutil.Process(), psutil.virtual_memory(), int(sys.argv[1]) * 10**6
def within_cap():
    try:
        used = sum(p.memory_info().rss for p in [me, *me.children(True)])
    except psutil.NoSuchProcess:
        return within_cap()
    return memory._replace(available=cap - used)
psutil.virtual_memory = within_cap
cli.main(["run", "cloud/streamlit_app.py", f"--server.port={sys.argv[3]}",
    "--server.headless=true", "--server.address=127.0.0.1"])
"""


@contextmanager
def capped(pid, cap):
    """Yields the peak so far, in MB."""
    peak, done, server = [0], threading.Event(), psutil.Process(pid)

    def watch():
        while not done.wait(0.02):
            with suppress(psutil.NoSuchProcess):
                # Until it starts its own program, a new worker shows its parent's memory.
                workers = [p for p in server.children(True) if p.cmdline() != server.cmdline()]
                peak[0] = max(peak[0], sum(p.memory_info().rss for p in [server, *workers]) / 1e6)
                if peak[0] > cap:
                    print(f"Killed at {peak[0]:.0f} MB.")
                    server.kill()
                    return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def corpus():
    """The example's texts over and over, with the gold and two taggers that each miss some."""
    lines, length = [], 0
    while length < UPLOADED:
        for document, gold in biographies():
            names = [{"start": m.start, "end": m.end, "label": m.label} for m in gold.mentions]
            layers = {"gold": names, "one": names[1:], "two": names[::2]}
            text = f"{document.text} {len(lines)}"
            lines.append(json.dumps({"id": str(len(lines)), "text": text, "layers": layers}))
            length += len(text)
    return "\n".join(lines).encode()


def page(number):
    """Some 400 words, and other ones for each visitor."""
    texts = [document.text for document, _ in biographies()]
    return "\n\n".join(texts[2 * number : 2 * number + 3])


def answer(request):
    found = re.findall(r"[A-Z]\w+ [A-Z]\w+", request.prompt.partition("Text:")[2])
    return {"entities": [{"text": name, "label": "PER"} for name in found]}


def finished_layers(home, tab, count):
    """Waits until so many taggers have read the tab's whole study. Returns their mentions."""
    workspace = Visitors(home / "visitors", HostSettings()).visit(tab.parameters["workspace"])
    end = time.monotonic() + 2 * PATIENCE
    with workspace.open(tab.parameters["study"]) as study:
        while True:
            taggers = (layer.name for layer in study.layers().values() if not layer.by_people)
            sizes = {name: study.size(name) for name in taggers}
            done = {
                n: s.mentions for n, s in sizes.items() if s.documents == study.document_count()
            }
            if len(done) >= count:
                return done
            assert time.monotonic() < end, tab.go("taggers").text
            time.sleep(0.5)


def visit(tabs, home):
    """Takes all visitors through each stage, and yields its name when they are done."""
    yield "first page"
    for tab in tabs:
        walk(tab, journey.EXAMPLE + journey.EVERY_PAGE)
    yield "example"

    local, began = journey.NOT_OFFERED not in tabs[0].go("taggers").text, time.monotonic()
    print(*(line for line in tabs[0].text.splitlines() if "To use it" in line), sep="\n")
    for number, tab in enumerate(tabs):
        walk(tab, [("go", "corpus"), *journey.finding_names(page(number))])
    if local:
        found = [finished_layers(home, tab, 2) for tab in tabs]
        print(
            f"All pages were tagged after {time.monotonic() - began:.0f} s. The first: {found[0]}"
        )
        for tab in tabs:
            assert journey.has_verdict(walk(tab, journey.judging(ANSWERS))), tab.text
    yield "pasted page"

    own = [dict(tab.parameters) for tab in tabs]
    for tab in tabs:
        walk(tab, journey.NEW_STUDY + journey.uploading("mine.jsonl", corpus()))
    yield "upload"
    for tab in tabs:
        walk(tab, journey.looking(journey.MODES[0]) + journey.judging(ANSWERS) + journey.DECIDING)
    yield "scoring"

    with ExitStack() as stack:
        tabs = [stack.enter_context(Tab(tabs[0].url, **parameters)) for parameters in own]
        for tab in tabs:
            walk(tab, journey.running_gpt(tab.parameters["workspace"][:8]))
        for tab in tabs:
            finished_layers(home, tab, 3 if local else 1)
    yield "GPT"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=1500, metavar="MB", help="default: 1500")
    parser.add_argument("--environment", type=Path, help="keep the environment in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        environment = (options.environment or Path(scratch, "environment")).absolute()
        python, home = environment / SCRIPTS / "python", Path(scratch, "home")
        uv = sys.executable, "-m", "uv"  # The service installs with it too.
        run(*uv, "venv", "--allow-existing", "--python", sys.executable, environment)
        run(*uv, "pip", "sync", "--python", python, "cloud/requirements.txt", cwd=ROOT)
        assert "torch" not in run(*uv, "pip", "freeze", "--python", python)
        service = stack.enter_context(openai_server(answer))
        env = {"OPENAI_BASE_URL": service.url, "OPENAI_API_KEY": "", **OUTSIDE}
        command = [python, "-P", "-c", START, str(options.cap)]
        app = stack.enter_context(running_app(home, command=command, env=env))
        peak = stack.enter_context(capped(app.process.pid, options.cap))
        tabs = [stack.enter_context(Tab(app.url)) for _ in range(VISITORS)]
        for stage in visit(tabs, home):
            print(f"Peak memory after {stage + ':':13}{peak[0]:6.0f} MB", flush=True)
        keys = {request.key for request in service.requests}
        assert keys == {tab.parameters["workspace"][:8] for tab in tabs}, keys
        print(f"{peak[0] / options.cap:.0%} of the cap. GPT ran on each visitor's own key.")


if __name__ == "__main__":
    main()
