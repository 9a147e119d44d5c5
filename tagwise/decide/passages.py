"""Cuts texts into passages of whole sentences, short enough to mark in a minute or two."""

from collections.abc import Iterable
from itertools import pairwise

from tagwise.corpus.model import Document, Span
from tagwise.corpus.regions import shared_regions
from tagwise.corpus.segments import fixed_sentences, words
from tagwise.query.cache import get_or_compute
from tagwise.store.study import digest

LENGTH = 600
"""A text has a slot for every so many characters. A passage is what starts in one slot."""


def passages(document: Document) -> dict[int, Span]:
    """Returns the passages by slot. Together they cover the text from its first word on."""

    def cut() -> dict[int, Span]:
        text = document.text
        firsts: dict[int, int] = {}
        for start, end in fixed_sentences(text):
            endless = end - start > 2 * LENGTH
            for position, _ in words(text, (start, end)) if endless else [(start, end)]:
                firsts.setdefault(position // LENGTH, position)
        return dict(zip(firsts, pairwise([*firsts.values(), len(text)]), strict=True))

    return get_or_compute(
        ("passages", digest(document.text)), None, cut, lambda spans: 200 * len(spans)
    )


def passages_in(document: Document, regions: Iterable[Span] | None) -> list[Span]:
    """Returns the passages as far as they lie in the regions. None is the whole text."""
    return list(shared_regions(passages(document).values(), regions) or ())
