"""How long the app takes in Chromium, beside an empty Streamlit app with one button.

python -m benchmarks.pages              the biographies
python -m benchmarks.pages 3470 75000   the biographies, repeated to these sizes
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.biographies import biographies, repeated
from benchmarks.browser import PAUSE, empty_app, empty_click, peak_memory, started, timed
from tagwise.store.study import Study
from tests.support.app import chromium, menu_entry, visit, way_to

Click = tuple[str, Callable[[], object]]
LATER_PAGES = ("Two runs", "Spot check", "Verdict", "Index", "Network", "Counts")


class Tour:
    """A visit to the main pages. A click marked (counts) is the first to need some count."""

    def __init__(self, page: Page, lenses: Sequence[str]) -> None:
        self.page, self.lenses = page, lenses

    def __iter__(self) -> Iterator[Click]:
        yield from self.compare()
        yield "open Read", self.menu("Read")
        self.page.locator(".st-key-read-view button").first.click()
        yield "side by side", self.text("Side by side")
        self.page.keyboard.press("Escape")
        yield "next document", self.button("Next")
        yield from self.errors()
        for title in LATER_PAGES:
            yield f"open {title} (counts)", self.menu(title)
            yield from self.labels(f"{title}: ")
            yield from self.other_lens(f"{title}: ")
        for title in ("Corpus", "Compare", "Errors", *LATER_PAGES):
            yield f"back to {title}", self.menu(title)

    def compare(self) -> Iterator[Click]:
        yield "open Compare (counts)", self.menu("Compare")
        for mode in ("Partial", "Bag of names", "Exact"):
            yield f"mode {mode}", self.mode(mode)
        yield "heatmap page", self.button("Page 2")
        yield from self.labels("")
        yield "open Lenses", self.button("Lenses")
        for lens in self.lenses:
            for turn in ("on (counts)", "off", "on again"):
                yield f"lens {lens} {turn}", self.text(f"({lens})")
        self.page.keyboard.press("Escape")

    def labels(self, where: str) -> Iterator[Click]:
        yield f"{where}open Labels", self.button("Labels")
        yield f"{where}label off", self.text("Organisations (ORG)")
        yield f"{where}label on", self.text("Organisations (ORG)")
        self.page.keyboard.press("Escape")

    def other_lens(self, where: str) -> Iterator[Click]:
        if len(self.lenses) > 1:
            yield f"{where}open Lenses", self.button("Lenses")
            yield f"{where}lens off (counts)", self.text(f"({self.lenses[-1]})")
            yield f"{where}lens on", self.text(f"({self.lenses[-1]})")
            self.page.keyboard.press("Escape")

    def errors(self) -> Iterator[Click]:
        yield "open Errors (counts)", self.menu("Errors")
        yield from self.labels("Errors: ")
        yield from self.other_lens("Errors: ")
        yield "Errors: another tagger", self.option("A closer look at", "XLM-R")
        yield "Errors: in context", self.menu_part("Every error")
        yield "Errors: next lines", self.button("Next")
        yield "Errors: search", self.search("van")
        yield "Errors: no search", self.search("")
        yield "Errors: missed names", self.option("Show", "Missed names (FN)")
        yield from self.labels("Errors in context: ")
        yield "Errors: groups", self.menu_part("Where?")
        yield "Errors: by capitals", self.option("Group by", "Capitals in the name")
        yield "Errors: by rarity (counts)", self.option("Group by", "How rare the name is")
        yield from self.labels("Errors by rarity: ")
        yield "Errors: the gold (counts)", self.menu_part("Is the gold wrong?")
        yield from self.labels("Errors, the gold: ")
        yield "Errors: groups again", self.menu_part("Where?")
        yield "Errors: the gold again", self.menu_part("Is the gold wrong?")
        yield "Errors: kinds again", self.menu_part("What goes wrong?")
        yield "Errors: mode (counts)", self.counting("Bag of names")
        yield "Two runs as a bag (counts)", self.menu_part("Two runs")
        yield from self.labels("Two runs as a bag: ")
        yield "Errors as a bag", self.menu_part("What goes wrong?")
        yield "Errors: mode back", self.counting("Exact")

    def mode(self, name: str) -> Callable[[], object]:
        return self.page.locator(".st-key-modes thead").get_by_text(name).click

    def counting(self, mode: str) -> Callable[[], object]:
        return self.option("How strictly to count", f"Counting: {mode}")

    def text(self, label: str) -> Callable[[], object]:
        return self.page.get_by_text(label).locator("visible=true").last.click

    def menu(self, title: str) -> Callable[[], object]:
        for step in way_to(title)[:-1]:
            visit(self.page, step)
        return menu_entry(self.page, title).click

    def menu_part(self, title: str) -> Callable[[], object]:
        return menu_entry(self.page, title).click

    def button(self, name: str) -> Callable[[], object]:
        return self.page.get_by_role("button", name=name).first.click

    def search(self, words: str) -> Callable[[], object]:
        self.page.get_by_role("textbox", name="Search").fill(words)
        return self.page.get_by_role("heading", level=1).click

    def option(self, box: str, name: str) -> Callable[[], object]:
        self.page.get_by_role("combobox", name=box).click()
        self.page.get_by_role("combobox", name=box).fill(name)
        return self.page.get_by_role("option", name=name, exact=True).click


def first_page(browser: Browser, home: Path) -> None:
    """Seven starts, in turn with the empty app."""
    ours, peers = [], []
    for _ in range(7):
        with empty_app(browser) as (_, seconds, _):
            peers.append(seconds)
        with started(browser, home) as (_, seconds, _):
            ours.append(seconds)
    ratio, spread = median(ours) / median(peers), f"{min(ours):.2f} to {max(ours):.2f}"
    print(f"{'first page':40}{median(ours):7.2f} s {ratio:7.1f} x empty ({spread})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[0])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the large studies")
    parser.add_argument("--pause", type=float, default=PAUSE, help="seconds between clicks")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        bare = empty_click(browser)
        print(f"Empty app: a click {bare:.2f} s")
        source = biographies(folder / "0/studies/biographies.tagwise")
        for size in options.sizes:
            home = (options.keep if size and options.keep else folder) / str(size)
            path = home / "studies/biographies.tagwise"
            if not path.exists():
                repeated(source, path, size)
            with Study(path) as study:
                study.settings.reset(*study.settings.stated())
            print(f"\n{size or source.document_count():,} documents")
            first_page(browser, home)
            with started(browser, home) as (page, _, pid), peak_memory(pid) as peak:
                lenses = ("annotated-only", "anchor", "trim")[: 3 if size <= 5_000 else 1]
                for name, click in Tour(page, lenses):
                    seconds = timed(page, click, options.pause)
                    print(f"{name:40}{seconds:7.2f} s {seconds / bare:7.1f} x empty", flush=True)
            print(f"{'peak memory':40}{peak[0] / 1e6:7.0f} MB")
        source.close()


if __name__ == "__main__":
    main()
