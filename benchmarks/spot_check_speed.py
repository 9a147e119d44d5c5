"""How long the next name of a spot check takes in Chromium, beside an empty Streamlit app.

python -m benchmarks.spot_check_speed [--documents N]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks.biographies import biographies, repeated
from benchmarks.browser import empty_click
from tagwise.store.study import Study
from tests.support.app import chromium, new_page, running_app, settle

ANSWERS = 40
WATCH = """() => {
  const text = () => document.querySelector("p.spot-check")?.innerHTML;
  const before = text();
  window.took = null;
  document.addEventListener("keydown", () => {
    const start = performance.now();
    const look = () => text() && text() !== before
      ? (window.took = performance.now() - start) : requestAnimationFrame(look);
    look();
  }, {once: true, capture: true});
}"""


def next_names(browser, home):
    """Seconds from each key press to the frame that shows the next name."""
    page, times = new_page(browser), []
    page.set_default_timeout(600_000)
    with running_app(home) as app:
        page.goto(f"{app.url}/spot_check")
        page.locator("p.spot-check").wait_for()
        for number in range(ANSWERS):
            settle(page)
            page.evaluate(WATCH)
            page.keyboard.press("un"[number % 2])
            times.append(page.wait_for_function("window.took", polling=100).json_value() / 1000)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, help="repeat the biographies to this size")
    size = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        home = Path(folder)
        path = home / "studies/study.tagwise"
        with biographies(home / "source.tagwise" if size else path) as source:
            if size:
                repeated(source, path, size)
        with Study(path, check=False) as study:
            study.settings.update(gold=None, shown={"human_gold": False}, lenses=["anchor"])
        times = next_names(browser, home)
        empty = empty_click(browser)
    median = statistics.median(times)
    print(f"Next name: median {median:.2f} s, slowest of {ANSWERS} {max(times):.2f} s.")
    print(f"A click in an empty app: {empty:.2f} s. Ratio {median / empty:.1f}.")


if __name__ == "__main__":
    main()
