"""The real app on a loopback port, and real Chromium to drive it. Benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("TAGWISE_CHROMIUM") or next(
    filter(None, map(shutil.which, _PROGRAMS)), None
)


@dataclass
class App:
    url: str
    home: Path
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def streamlit_run(script, python=sys.executable):
    """A `command` for `running_app` that does `streamlit run SCRIPT`, on loopback."""
    start = """import sys
from streamlit.web import cli
cli.main(["run", sys.argv[1], f"--server.port={sys.argv[3]}", "--server.headless=true",
    "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"])
"""
    return [python, "-P", "-c", start, script]


@contextmanager
def running_app(home, *arguments, env=None, command=None, cwd=ROOT, port=None):
    """Starts `tagwise ARGUMENTS` with its data in `home`, and ends it and its children later."""
    port, home = port or free_port(), Path(home)
    home.mkdir(parents=True, exist_ok=True)
    command = [*(command or [sys.executable, "-m", "tagwise"]), *map(str, arguments)]
    # Compiled modules are kept, as `run.py` has it, or every start would take twice as long.
    usual = {"TAGWISE_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""}
    with (home / "server.log").open("a") as log:
        process = subprocess.Popen(
            [*command, "--port", str(port), "--no-browser"],
            cwd=cwd,
            env={**os.environ, **usual, **(env or {})},
            stdout=log,
            stderr=log,
        )
    try:
        url = f"http://127.0.0.1:{port}"
        while not _answers(f"{url}/_stcore/health"):
            assert process.poll() is None, (home / "server.log").read_text()
            time.sleep(0.05)
        yield App(url, home, process)
    finally:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        process.kill()
        process.wait()


def _answers(url):
    try:
        with urllib.request.urlopen(url, timeout=5):
            return True
    except OSError:
        return False


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield browser
        browser.close()


def new_page(browser, theme="light"):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, color_scheme=theme)
    context.set_default_timeout(60_000)
    return context.new_page()


def settle(page):
    """Waits until the page has finished drawing, and checks that it shows no traceback."""
    page.locator("h1").first.wait_for()
    for _ in range(2):
        page.wait_for_timeout(250)
        page.locator('[data-test-script-state="notRunning"]').wait_for()
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    crashes = page.get_by_test_id("stException")
    assert not crashes.count(), crashes.first.inner_text()


def choose(page, label, option):
    """Picks from a drop-down list by typing, since a list that is only clicked open may close."""
    settle(page)
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def choose_view(page, title):
    """Picks one of Read's views, which are folded away."""
    page.locator(".st-key-read-view button").first.click()
    page.get_by_text(title, exact=True).click()
    settle(page)
    page.keyboard.press("Escape")


def menu_entry(page, title):
    """A page in the menu, or a part of the page that is open."""
    return page.locator(".st-key-menu, .st-key-parts, .st-key-manual-link").get_by_text(
        title, exact=True
    )


def addresses():
    """Every page of the menu, or each of its parts, and the manual."""
    from tagwise.ui.menu import PAGES, PARTS

    return [*(address for name in PAGES for address in PARTS.get(name, [name])), "manual"]


def way_to(title):
    """The titles to click: a page's own, or for a part that of its page first."""
    from tagwise.ui.menu import PAGES, PARTS

    holders = (name for name, parts in PARTS.items() if title in parts.values())
    return [*(PAGES[name][0] for name in holders), title]


def visit(page, title):
    """Clicks its way to a page, or to a part of one."""
    for step in way_to(title):
        menu_entry(page, step).wait_for(state="attached")
        if not menu_entry(page, step).is_visible():
            menu_entry(page, "More").click()
        menu_entry(page, step).click()
        settle(page)
