"""Time and memory to write a web companion, and to search it from disk in Chromium.

python -m benchmarks.site EDITION [--times 10]

The larger study repeats the edition with swapped letters, so that its names differ. Each export is
a command of its own, with nothing counted before. The peer is exporting the same names as CSV.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from urllib.parse import quote

from benchmarks.biographies import repeated
from benchmarks.browser import peak_memory
from tagwise.importing import add_files, files_at
from tagwise.store.study import Study
from tests.support.app import chromium, new_page

QUERIES = ("Kuruman", "the", "of the", "Lake Ngami", "the of the", "ma*", "nowhere")


def exported(path, form, output):
    """Returns the seconds and the megabytes."""
    command = [
        sys.executable,
        "-m",
        "tagwise",
        "export",
        path,
        "--format",
        form,
        "--output",
        output,
    ]
    began = time.perf_counter()
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as process,
        peak_memory(process.pid) as peak,
    ):
        assert process.wait() == 0
    return time.perf_counter() - began, peak[0] / 1e6


def search_seconds(browser, folder, typed):
    """From opening the page to its last result."""
    page = new_page(browser)
    page.goto(f"{(folder / 'search.html').as_uri()}?q={quote(typed)}", wait_until="commit")
    done = page.wait_for_function("document.querySelector('[data-done]') && performance.now()")
    seconds = done.json_value() / 1000
    page.context.close()
    return seconds


def measure(path, browser):
    site, folder = path.with_suffix(".zip"), path.with_suffix("")
    seconds, megabytes = exported(path, "site", site)
    peer, _ = exported(path, "csv", path.with_suffix(".csv"))
    with zipfile.ZipFile(site) as archive:
        archive.extractall(folder)
        size = f"{len(archive.namelist()):,} files in {site.stat().st_size / 1e6:.0f} MB"
    print(
        f"{path.stem}: {seconds:.1f} s ({seconds / peer:.1f} times the peer), "
        f"{megabytes:.0f} MB, {size}."
    )
    print("  " + ", ".join(f"{q}: {search_seconds(browser, folder, q):.2f} s" for q in QUERIES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edition", type=Path)
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        small, large = Path(folder, "edition.tagwise"), Path(folder, "repeated.tagwise")
        with Study(small, create=True) as study:
            add_files(study, files_at([options.edition]))
            repeated(study, large, options.times * study.document_count())
        for path in (small, large):
            measure(path, browser)


if __name__ == "__main__":
    main()
