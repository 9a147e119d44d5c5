"""Thirty visitors at once on `tagwise serve`, each with a copy of the biographies.

python -m benchmarks.workshop

They arrive within half a minute, and go through the workshop's steps at several times its pace.
A few use Chromium, on the same cores, and the rest speak to the app's websocket. Each also pastes
a text of their own and tags it through the queue, with a stand-in: spaCy rules for a few names.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks import journey
from benchmarks.biographies import biographies
from benchmarks.browser import peak_memory
from tagwise.hosting.settings import HostSettings
from tagwise.hosting.visitors import Visitors
from tagwise.judgements.answers import saved_answers
from tests.support import standins
from tests.support.app import running_app
from tests.support.tab import Tab

ARRIVAL = 30
THINKING, JUDGING = (3, 11), (2, 5)
"""Seconds before a click: anywhere, and in a spot check."""
TARGET = 3.0


def steps(number):
    """Each is the pause before it, and a step of the journey."""
    chance = random.Random(number)
    check, *judging = journey.judging(answers(number))
    own = [
        *journey.NEW_STUDY,
        *journey.finding_names(text(number)),
        ("go", "taggers"),
        ("go", "read"),
    ]
    stages = [
        (THINKING, [*journey.looking(chance.choice(journey.MODES)), check]),
        (JUDGING, judging),
        (THINKING, journey.DECIDING + own),
    ]
    return [(chance.uniform(*pause), step) for pause, stage in stages for step in stage]


def answers(number):
    """The visitor's number in binary, so that few give the same. The third is about a word."""
    bits = [journey.RIGHT if number >> bit & 1 else journey.WRONG for bit in range(4)]
    return [*bits[:2], "Unsure", *bits[2:]]


def text(number):
    return f"Anna woonde te Delft, schreef bezoeker{number}x."


def visitor(url, number, start, in_browser):
    """Returns the visitor's token, and the time of each click."""
    time.sleep(0 if in_browser else max(0, start - time.monotonic()))
    began = time.monotonic()
    with (journey.InChromium if in_browser else Tab)(url) as tab:
        times = [] if in_browser else [("arrive", time.monotonic() - began)]
        token = tab.parameters["workspace"]
        for pause, step in steps(number):
            tab.linger(pause)
            began = time.monotonic()
            journey.walk(tab, [step])
            if step[0] != "fill":
                times.append((step[1], tab.seconds if in_browser else time.monotonic() - began))
            assert set(re.findall(r"bezoeker(\d+)x", tab.text)) <= {str(number)}, "another's text"
        tab.wait_for(f"bezoeker{number}x")
        assert tab.parameters["workspace"] == token, "the link changed"
    return token, times


def check_saved(home, token, number):
    """The workspace holds this visitor's answers, text and names, and nothing else."""
    workspace = Visitors(home / "visitors", HostSettings()).visit(token)
    (own,) = set(workspace.names()) - {"biographies"}
    with workspace.open("biographies") as copy, workspace.open(own) as study:
        given = [answer.judgement.title() for answer in saved_answers(copy).values()]
        assert given == answers(number), given
        (document,), (layer,) = study.documents(), study.layers()
        assert document.text == text(number)
        found = study.annotations(layer, [document.id])[document.id].mentions
        assert [mention.name(document.text) for mention in found] == ["Anna", "Delft"]


def alone(url):
    """The median click of one visitor who has the server to themselves."""
    times = []
    with Tab(url) as tab:
        for _, step in steps(0)[:13]:
            began = time.monotonic()
            journey.walk(tab, [step])
            times.append(time.monotonic() - began)
    return np.median(times)


def report(name, seconds):
    median, high = np.percentile(seconds, [50, 95])
    print(f"{name:24}{len(seconds):7}{median:9.2f}{high:9.2f}{max(seconds):9.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(1, 33), metavar="N")
    parser.add_argument("--browsers", type=int, default=3, choices=range(6), metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        biographies(home / "studies/biographies.tagwise").close()
        settings = home / "hosting.toml"
        model = json.dumps(str(standins.spacy()))
        settings.write_text(f'study = "biographies"\n[models]\nspacy = [{model}]\n')
        with (
            running_app(home, "serve", settings, "--address", "127.0.0.1") as app,
            peak_memory(app.process.pid) as peak,
        ):
            load, start = psutil.getloadavg()[0], time.monotonic()
            server = psutil.Process(app.process.pid)
            server.cpu_percent()
            with ThreadPoolExecutor(options.visitors) as pool:
                arrivals = [start + ARRIVAL * n / options.visitors for n in range(options.visitors)]
                visits = [
                    pool.submit(visitor, app.url, n, at, n < options.browsers)
                    for n, at in enumerate(arrivals)
                ]
            took, busy = time.monotonic() - start, server.cpu_percent()
            single = alone(app.url)
        faults, by_step, by_client = [], defaultdict(list), defaultdict(list)
        for number, visit in enumerate(visits):
            try:
                token, times = visit.result()
                for step, seconds in times:
                    by_step[step].append(seconds)
                    client = "Chromium" if number < options.browsers else "websocket"
                    by_client[client].append(seconds)
                check_saved(home, token, number)
            except Exception as error:
                faults.append(f"Visitor {number}: {error!r}"[:400])
        if "Traceback" in (log := (home / "server.log").read_text()):
            faults.append(log[-2000:])
    if not by_step:
        sys.exit("\n".join(faults))
    every = [seconds for times in by_step.values() for seconds in times]
    print(f"{'seconds':24}{'clicks':>7}{'median':>9}{'95%':>9}{'longest':>9}")
    for name, seconds in [*by_step.items(), *by_client.items(), ("all", every)]:
        report(name, seconds)
    share = np.mean(np.array(every) <= TARGET)
    print(
        f"\n{options.visitors} visitors for {took:.0f} s on {psutil.cpu_count()} cores: "
        f"{share:.1%} of clicks within {TARGET:.0f} s, and {len(faults)} errors or mix-ups.\n"
        f"The median click took {np.median(every) / single:.1f} x that of a lone visitor. "
        f"The server used {busy:.0f}% of a core and at most {peak[0] / 1e6:.0f} MB.\n"
        f"Load average: {load:.1f} before, {psutil.getloadavg()[0]:.1f} after."
    )
    sys.exit("\n".join(faults) or (None if share >= 0.95 else "Too slow."))


if __name__ == "__main__":
    main()
