"""Seconds and memory to open each page of a large study in Chromium, the first time and again.

python -m benchmarks.every_page 75000 --keep FOLDER

One server opens every page and part of the menu, starting without stored results, and then all of
them again. The peer is reading every text of the study once.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.biographies import biographies, repeated
from benchmarks.browser import peak_memory, started, timed
from tagwise.store.study import Study
from tagwise.store.workspace import results_folder
from tagwise.ui.menu import PAGES, PARTS
from tests.support.app import chromium, menu_entry

FIRST_SECONDS, AGAIN_SECONDS, MEGABYTES = 30, 5, 1_500
"""The most that a page may take."""


class Visit(NamedTuple):
    """What it took to open a page."""

    seconds: float
    processor_seconds: float
    megabytes: float


def titles() -> list[str]:
    """Returns what to click, in the menu's order. A page opens on its first part."""
    clicks = []
    for name, (title, _) in PAGES.items():
        clicks += [title, *list(PARTS.get(name, {}).values())[1:]]
    return clicks


def open_page(page: Page, server: psutil.Process, title: str) -> Visit:
    if not menu_entry(page, title).is_visible():
        menu_entry(page, "More").click()
    before = sum(server.cpu_times()[:2])
    with peak_memory(server.pid) as peak:
        seconds = timed(page, menu_entry(page, title).click, pause=0.2)
    return Visit(seconds, sum(server.cpu_times()[:2]) - before, peak[0] / 1e6)


def reading_seconds(path: Path) -> float:
    """Returns how long it takes to read every text once."""
    with Study(path) as study:
        start = time.perf_counter()
        for _ in study.documents():
            pass
        return time.perf_counter() - start


def alone(browser: Browser, home: Path, study: Path, address: str) -> tuple[float, float]:
    """Opens each of these pages as the first of a new server, with nothing counted yet."""
    shutil.rmtree(results_folder(study), ignore_errors=True)
    with started(browser, home) as (page, _, pid), peak_memory(pid) as peak:
        start = time.perf_counter()
        page.goto(urljoin(page.url, address))
        for state in ("running", "notRunning"):
            page.wait_for_selector(f'[data-test-script-state="{state}"]', timeout=300_000)
        seconds = time.perf_counter() - start
    return seconds, peak[0] / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=75_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the large study")
    parser.add_argument("--alone", nargs="+", default=[], metavar="ADDRESS", help=alone.__doc__)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        home = (options.keep or Path(scratch)) / str(options.size)
        path = home / "studies/biographies.tagwise"
        if not path.exists():
            with biographies(Path(scratch, "source.tagwise")) as source:
                repeated(source, path, options.size)
        shutil.rmtree(results_folder(path), ignore_errors=True)
        peer = reading_seconds(path)
        print(f"Reading {options.size:,} texts takes {peer:.2f} s.")
        for address in options.alone:
            seconds, megabytes = alone(browser, home, path, address)
            print(f"{address:24}{seconds:9.1f} s{seconds / peer:9.1f} x reading{megabytes:7.0f} MB")
        if options.alone:
            return
        misses = []
        with started(browser, home) as (page, seconds, pid):
            print(f"Starting the app on its first page takes {seconds:.1f} s.")
            server = psutil.Process(pid)
            for heading, limit in (("first time", FIRST_SECONDS), ("again", AGAIN_SECONDS)):
                print(f"\n{heading:24}{'seconds':>9}{'x reading':>11}{'processor':>11}{'MB':>7}")
                for title in titles():
                    visit = open_page(page, server, title)
                    print(
                        f"{title:24}{visit.seconds:9.1f}{visit.seconds / peer:11.1f}"
                        f"{visit.processor_seconds:11.1f}{visit.megabytes:7.0f}",
                        flush=True,
                    )
                    if visit.seconds > limit or visit.megabytes > MEGABYTES:
                        misses.append(f"{title} ({heading})")
    sys.exit(f"Too slow or too large: {', '.join(misses)}." if misses else None)


if __name__ == "__main__":
    main()
