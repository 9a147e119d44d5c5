"""What a visitor clicks, for the benchmarks of shared mode. Only this file knows the pages' words.

A journey is a list of steps, each a method of `Tab` with its arguments. Pages go by their address.
"""

from contextlib import ExitStack
from urllib.parse import parse_qsl, urlsplit

from benchmarks.browser import timed, watched_page
from tagwise.ui.menu import PAGES, PARTS
from tests.support.app import chromium, menu_entry, settle, way_to

TITLES = {name: title for name, (title, _) in PAGES.items()} | {
    address: title
    for name, parts in PARTS.items()
    for address, title in parts.items()
    if address != name and len(parts) > 1
}
"""By address."""
MODES = ("partial", "bag")
RIGHT, WRONG = "Right", "Wrong"
NOT_OFFERED = "too little memory"

EVERY_PAGE = [("go", address) for address in TITLES]
EXAMPLE = [("go", "corpus"), ("click", "Open the example")]
NEW_STUDY = [("go", "corpus"), ("click", "Start a new study")]
DECIDING = [("go", "verdict"), ("go", "names")]


def looking(mode):
    return [
        ("go", "compare"),
        ("open_mode", mode),
        ("go", "read"),
        ("click", "Next"),
        ("go", "errors"),
    ]


def judging(answers):
    """Of the first questions, every third is about an unmarked word."""
    buttons = ("Unsure" if n % 3 == 2 else answer for n, answer in enumerate(answers))
    return [("go", "spot_check"), *(("click", button) for button in buttons)]


def finding_names(text):
    """On the Corpus page."""
    return [("fill", "Your text", text), ("click", "Find the names")]


def uploading(name, data):
    """On the Corpus page."""
    return [("upload", "Your files", name, data), ("click", "Add to")]


def running_gpt(key):
    return [("go", "taggers"), ("tick", "GPT"), ("fill", "Key", key), ("click", "Run")]


def walk(tab, steps):
    """Takes the steps, none of which may show an error."""
    for action, *arguments in steps:
        getattr(tab, action)(*arguments)
        assert not tab.problems, (action, arguments[0], tab.problems)
    return tab


def has_verdict(tab):
    tab.go("verdict")
    return bool(tab.elements("plotly_chart"))


class InChromium(ExitStack):
    """What `Tab` does, in a browser. An action ends when the page has been painted."""

    def __init__(self, url):
        super().__init__()
        self._page = watched_page(self.enter_context(chromium()))
        self._page.goto(url)
        settle(self._page)
        self.seconds = 0.0
        """What the last click took."""

    text = property(lambda self: " ".join(self._page.locator("body, #root").all_inner_texts()))
    parameters = property(lambda self: dict(parse_qsl(urlsplit(self._page.url).query)))

    @property
    def problems(self):
        faults = "[data-testid=stException], [data-testid=stAlertContentError]"
        return self._page.locator(faults).all_inner_texts()

    def go(self, address):
        for title in way_to(TITLES[address]):
            self._timed(menu_entry(self._page, title).first)

    def click(self, label):
        self._timed(self._page.get_by_role("button", name=label).first)

    def open_mode(self, mode):
        self._timed(self._page.locator(".st-key-modes thead").get_by_text(mode))

    def fill(self, label, value):
        self._page.get_by_label(label, exact=True).fill(value)

    def linger(self, seconds):
        self._page.wait_for_timeout(seconds * 1000)

    def wait_for(self, words):
        self._page.get_by_text(words).first.wait_for()

    def _timed(self, target):
        self.seconds = timed(self._page, target.click, pause=0)
