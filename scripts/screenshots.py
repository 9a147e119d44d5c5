"""Takes pictures of the app in Chromium.

python -m scripts.screenshots              the manual's, of the bundled example
python -m scripts.screenshots --all DIR    every page, with one pasted page, the HIPE study and the
                                           biographies, at three widths and in both themes
"""

import argparse
import io
import tempfile
import zipfile
from itertools import product
from pathlib import Path

from PIL import Image

from benchmarks.biographies import DATA, biographies
from benchmarks.gold_corpora import judge
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.working_layer import working_layer
from tagwise.export.site.publication import Publication
from tagwise.export.site.writing import write_site
from tagwise.importing import add_files
from tagwise.importing.example import GOLD, open_example
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices
from tagwise.store.workspace import Workspace
from tests.support.app import (
    ROOT,
    addresses,
    chromium,
    new_page,
    running_app,
    settle,
    visit,
)

SCREENS = {"1366": (1366, 768), "1024": (1024, 768), "phone": (390, 1536)}
"""A phone's picture is two screens long."""
THEMES = ("light", "dark")
IMAGES = ROOT / "docs/images"
PAGES = {
    "corpus": "Corpus",
    "taggers": "Taggers",
    "compare": "Compare",
    "read": "Read",
    "errors": "Errors",
    "verdict": "Verdict",
    "merging": "Who is who",
    "network": "Network",
    "counts": "Counts",
    "spot-check": "Spot check",
}


def answer_as_the_gold(study, number):
    for _ in range(number):
        check = SpotCheck(study, Choices.saved(study))
        name = check.sample().next()
        gold = study.annotations(GOLD, [name.document])[name.document].mentions
        check.save({name: judge(name, gold, check.choices.labels)})


def manual_pictures():
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as home,
        open_example(Workspace(Path(home) / "studies")) as study,
        running_app(home) as app,
        chromium() as browser,
    ):
        study.settings.seed = 1
        answer_as_the_gold(study, 40)
        page = new_page(browser)
        page.goto(app.url)
        settle(page)
        for name, title in PAGES.items():
            visit(page, title)
            page.get_by_text("Looking for a graphics card").wait_for(state="detached")
            page.mouse.move(1365, 767)
            page.wait_for_timeout(1000)
            page.screenshot(path=IMAGES / f"{name}.png")
        page.goto(companion(study, Path(home, "site")).as_uri())
        page.screenshot(path=IMAGES / "companion.png")


def companion(study, folder):
    """Unzips the example's site, and returns its front page."""
    introduction = "Short lives that a language model wrote, as the example in Tagwise."
    study.settings.update(site_title="Short biographies", site_introduction=introduction)
    index = NameIndex(study, Choices(), working_layer(study))
    write_site(index, Publication.saved(study), site := io.BytesIO())
    zipfile.ZipFile(site).extractall(folder)
    return folder / "index.html"


def pasted_page(workspace):
    """The example's first text with its taggers' names, and no gold."""
    with open_example(workspace) as example, workspace.create("pasted") as study:
        document = next(iter(example.documents()))
        study.add_documents([document])
        for name, layer in example.layers().items():
            if name != GOLD:
                study.save_layer(layer)
                study.put(name, example.annotations(name, [document.id]))


def hipe(workspace):
    folder = DATA / "hipe/hipe2020-en"
    files = [*folder.glob("gold/*.tsv"), *sorted(folder.glob("submissions/team*.tsv"))]
    files += folder.glob("submissions/neur*.tsv")
    with workspace.create("hipe") as study:
        add_files(study, [(file.name, file.read_bytes()) for file in files])
        study.settings.gold = next(name for name in study.layers() if name.startswith("HIPE"))


STUDIES = {
    "pasted": pasted_page,
    "hipe": hipe,
    "biographies": lambda workspace: biographies(workspace.folder / "biographies.tagwise").close(),
}


def every_page(folder, studies, pages):
    """Saves each picture, and for each page and study a sheet with a row for each theme."""
    (folder / "single").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, running_app(home) as app, chromium() as browser:
        for study in studies:
            STUDIES[study](Workspace(Path(home) / "studies"))
        page = new_page(browser)
        for study, address in product(studies, pages):
            name = f"{study}-{address.partition('?')[0]}"
            page.set_viewport_size({"width": 1366, "height": 768})
            page.goto(f"{app.url}/{address}{'&' if '?' in address else '?'}study={study}")
            settle(page)
            sheet = Image.new("RGB", (sum(w + 10 for w, _ in SCREENS.values()) + 400, 1546), "grey")
            left = 0
            for screen, (width, height) in SCREENS.items():
                page.set_viewport_size({"width": width, "height": height})
                if screen == "phone":  # Only a page that loads narrow folds its menu away.
                    page.reload()
                for row, theme in enumerate(THEMES):
                    page.emulate_media(color_scheme=theme)
                    settle(page)
                    path = folder / "single" / f"{name}-{screen}-{theme}.png"
                    page.screenshot(path=path)
                    corner = (left + 400 * row, 0) if screen == "phone" else (left, 778 * row)
                    sheet.paste(Image.open(path), corner)
                left += width + 10
            sheet.save(folder / f"{name}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--all", type=Path, metavar="DIR", help="where to save every page")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    parser.add_argument("--pages", nargs="+", default=addresses(), metavar="ADDRESS")
    arguments = parser.parse_args()
    if arguments.all:
        every_page(arguments.all, arguments.studies, arguments.pages)
    else:
        manual_pictures()


if __name__ == "__main__":
    main()
