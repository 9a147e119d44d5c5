"""The paths of a site's pages, which stay the same in the next export.

A path follows from what it is a page of, and never from a count or an order.
"""

import hashlib
import re
from collections.abc import Iterator

import polars as pl
from anyascii import anyascii

from tagwise.names.authority import Name
from tagwise.names.index import IndexEntry, NameIndex


def document_address(id_: str) -> str:
    """The digest tells apart ids that differ only in case or script, on any file system."""
    words = re.findall(r"[a-z0-9]+", anyascii(re.split(r"[/\\]", id_)[-1]).lower())
    return f"documents/{'-'.join(words)[:40].strip('-') or 'text'}-{_digest(id_)[:8]}.html"


def label_address(label: str) -> str:
    known = {"PER": "people", "LOC": "places", "ORG": "organisations"}
    return f"index/{known.get(label) or _digest(label)[:8]}.html"


def tie_address(one: str, other: str) -> str:
    return f"ties/{_digest(*sorted([one, other]))}.html"


def page_address(first: str, number: int) -> str:
    """Returns where a long list goes on. Its first page is number 0."""
    return f"{first.removesuffix('.html')}-{number + 1}.html" if number else first


class EntityAddresses:
    """An entity is known by its first mention in the whole study: by its ref, or else its spelling.

    So a new heading, a later text or another selection leaves its address alone. The address that
    any other of its names had, or would have had, leads on to it.
    """

    def __init__(self, index: NameIndex) -> None:
        self._index, self._refs = index, index.headings.refs
        whole = index.again(index.study.whole).headings.rows()
        first = pl.col("former").sort_by("document", "start", "end", "former").first()
        names = whole.group_by("label", "heading").agg(first, formers=pl.col("former").unique())
        known = index.entries.lazy().join(
            names, left_on=["label", "name"], right_on=["label", "heading"]
        )
        rows = known.sort("entry").select("label", "former", "formers").collect().rows()
        self.of_entry = [self._address((label, former)) for label, former, _ in rows]
        self._formers: list[list[str]] = [formers for _, _, formers in rows]

    def redirects(self) -> Iterator[tuple[str, IndexEntry]]:
        """Yields each other address, with the entry that it leads to."""
        index, taken = self._index, set(self.of_entry)
        earlier: dict[Name, list[str]] = {}
        for (label, name), heading in index.authority.placed.items():
            earlier.setdefault((label, heading), []).append(name)
        for entry in map(IndexEntry._make, index.entries.iter_rows()):
            names = {*self._formers[entry.entry], *entry.spellings, *earlier.get(entry.key, ())}
            ways = (
                x
                for name in names
                for x in (self._address((entry.label, name)), _of_name(entry.label, name))
            )
            for address in sorted(set(ways) - taken):
                taken.add(address)
                yield address, entry

    def _address(self, name: Name) -> str:
        ref = self._refs.keys.get(name) if self._refs else None
        return _of_name(*name) if ref is None else f"names/{_digest(name[0], '', ref)}.html"


def _of_name(label: str, name: str) -> str:
    return f"names/{_digest(label, name)}.html"


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:14]
