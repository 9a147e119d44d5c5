"""Cuts a text into pieces that a language model can answer in full."""

from collections.abc import Iterator

from tagwise.corpus.model import Span
from tagwise.corpus.segments import sentences

CHUNK = 3_000
"""Characters a request. A model lists fewer of the names the longer the text is."""


def chunks(text: str, size: int = CHUNK) -> list[Span]:
    """Returns runs of whole sentences of at most `size` characters. Only white space is lost."""
    runs: list[Span] = []
    for sentence in sentences(text):
        for start, end in _pieces(text, sentence, size):
            if runs and end - runs[-1][0] <= size:
                runs[-1] = runs[-1][0], end
            else:
                runs.append((start, end))
    return runs


def _pieces(text: str, sentence: Span, size: int) -> Iterator[Span]:
    """Yields a sentence, cut where a name is least likely to go on if it is too long."""
    start, end = sentence
    while end - start > size:
        cuts = (text.rfind(mark, start + size // 2, start + size) for mark in "\n;, ")
        cut = next((cut + 1 for cut in cuts if cut >= 0), start + size)
        yield start, cut
        start = cut
    yield start, end
