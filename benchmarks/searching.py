"""Seconds to search a large study and read the first page of hits.

python -m benchmarks.searching 75000 --keep FOLDER

The peer is reading every text and looking for the word with `re`, ignoring case but not accents.
Folding the texts is timed apart, since that is done when they are added. Read has listed the
documents by then.
"""

import argparse
import re
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.biographies import biographies, repeated
from tagwise.query.dates import in_order_of_date
from tagwise.query.search import Search, prepare_search
from tagwise.query.selection import Selection, narrowed
from tagwise.store.study import Study
from tagwise.store.workspace import results_folder
from tagwise.ui.read.search import PAGE


def searched(study: Study, typed: str) -> tuple[int, float]:
    """Returns the number of hits, and the seconds for all that Read shows of them."""
    start = time.perf_counter()
    search = Search(study, typed)
    search.sentence(), search.by_period(), list(search.hits(0, PAGE))
    return search.total, time.perf_counter() - start


def peer_seconds(study: Study, word: str) -> float:
    start, pattern = time.perf_counter(), re.compile(rf"\b{word}\b", re.IGNORECASE)
    sum(len(pattern.findall(document.text)) for document in study.documents())
    return time.perf_counter() - start


def measure(path: Path) -> None:
    shutil.rmtree(results_folder(path), ignore_errors=True)
    with Study(path) as study:
        words = re.findall(r"[^\W\d]+", study.document(study.ids()[0]).text)
        (common, _), *_ = Counter(words).most_common(1)
        rare, peer = max(words, key=len), peer_seconds(study, common)
        half = Selection(where={"id": study.ids()[::2]})
        print(f"{study.document_count():,} documents. The peer takes {peer:.2f} s.")
        start = time.perf_counter()
        prepare_search(study)
        print(f"Folding the texts takes {time.perf_counter() - start:.2f} s.")
        in_order_of_date(study)
        searches = {
            "the first": (study, words[1]),
            "a rare word": (study, rare),
            "a common word": (study, common),
            "a phrase": (study, " ".join(words[20:23])),
            "one letter and a *": (study, "e*"),
            "two words": (study, f"{common} AND {rare}"),
            "in half of them": (narrowed(study, half), words[5]),
        }
        for title, (seen, typed) in searches.items():
            hits, seconds = searched(seen, typed)
            print(f"{title:20} {hits:>10,} hits {seconds:6.2f} s {seconds / peer:6.2f} of the peer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=75_000)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the study for another run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = (options.keep or Path(scratch)) / f"large-{options.size}.tagwise"
        if not path.exists():
            with biographies(Path(scratch, "source.tagwise")) as source:
                repeated(source, path, options.size)
        measure(path)


if __name__ == "__main__":
    main()
