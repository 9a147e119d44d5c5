"""What `search.js` loads to search the texts. A page on disk cannot fetch, so each is a script.

The words are spread over files by their first two letters, and the texts in their order. So a
search loads a few small files, however large the site is.
"""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable

from tagwise.corpus.finding import folded_forms, searchable, unbroken
from tagwise.corpus.segments import paragraphs

_TEXT_A_FILE, _NUMBERS_A_FILE = 100_000, 30_000
_SOFT_HYPHEN = "\u00ad"


def as_script(name: str, value: object) -> str:
    """Returns a script that hands a value to the page. It is ASCII, whatever a host says it is."""
    return f"siteData({json.dumps(name)}, {json.dumps(value, separators=(',', ':'))});\n"


class SearchIndex:
    """Takes the texts one by one. `save` takes a file's path and its content."""

    def __init__(self, save: Callable[[str, str], None]) -> None:
        self._save, self._count = save, 0
        self._uses: dict[str, array[int]] = defaultdict(lambda: array("I"))
        """By word: a text's number, the word's uses in it, the next text's number, and so on."""
        self._characters: set[str] = set()
        self._waiting: list[str] = []
        self._waiting_size, self._text_files = 0, list[int]()

    def add(self, text: str) -> None:
        for word, uses in Counter(searchable(text).split()).items():
            self._uses[word].extend((self._count, uses))
        self._characters.update(text)
        self._waiting.append(_as_on_its_page(text))
        self._count, self._waiting_size = self._count + 1, self._waiting_size + len(text)
        if self._waiting_size >= _TEXT_A_FILE:
            self._save_texts()

    def finish(self) -> dict[str, object]:
        """Saves the rest, and returns what a page needs to find the files."""
        self._save_texts()
        count = 1 + sum(map(len, self._uses.values())) // _NUMBERS_A_FILE
        files: list[list[str]] = [[] for _ in range(count)]
        for word in sorted(self._uses):
            first, second = map(ord, f"{word}\0"[:2])
            files[(31 * first + second) % count].append(word)
        for number, words in enumerate(files):
            rows = [(word, self._uses[word].tolist()) for word in words]
            self._save(f"search/words-{number}.js", as_script(f"words-{number}", rows))
        folding = folded_forms(sorted(self._characters | {_SOFT_HYPHEN}))
        return {"wordFiles": count, "textFiles": self._text_files, "folding": list(folding.items())}

    def _save_texts(self) -> None:
        if self._waiting:
            name = f"texts-{len(self._text_files)}"
            self._save(f"search/{name}.js", as_script(name, self._waiting))
            self._text_files.append(self._count - len(self._waiting))
            self._waiting, self._waiting_size = [], 0


def _as_on_its_page(text: str) -> str:
    """Returns the paragraphs with one character after each, as `hit.js` counts them.

    That is a soft hyphen, which the search ignores, where a word goes on in the next.
    """
    joined = unbroken(text)
    return "".join(
        joined[start:end] + (_SOFT_HYPHEN if joined[end : end + 1] == _SOFT_HYPHEN else " ")
        for start, end in paragraphs(text)
    )
