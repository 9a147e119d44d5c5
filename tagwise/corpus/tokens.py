"""Stretches mentions over whole tokens, for many documents at once."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from tagwise.corpus.columns import FARTHEST
from tagwise.corpus.model import Mention, Sentences
from tagwise.corpus.segments import character_kind


class Tokens:
    """Each text's own tokens or, where it has none, its words."""

    def __init__(self, texts: Sequence[str], source_tokens: Sequence[Sentences | None]) -> None:
        plain = ["" if tokens else text for text, tokens in zip(texts, source_tokens, strict=True)]
        given = (
            np.array(list(chain.from_iterable(tokens)), np.int64).reshape(-1, 2) + (number << 32)
            for number, tokens in enumerate(source_tokens)
            if tokens
        )
        edges = np.concatenate([_words(plain), *given])
        self._starts, self._ends = edges[np.argsort(edges[:, 0] >> 32, kind="stable")].T
        """A text's number is in the upper half of each."""

    def snap(
        self, layer: Sequence[Sequence[Mention]], *, drop: bool = False
    ) -> list[list[Mention]]:
        """Returns each mention over the whole tokens that it touches.

        One that touches none stays as it is, or is dropped.
        """
        mentions = list(chain.from_iterable(layer))
        sizes = [len(of_text) for of_text in layer]
        base = np.repeat(np.arange(len(layer)), sizes) << 32
        offsets = np.array([mention[:2] for mention in mentions], np.int64).reshape(-1, 2)
        start, end = offsets.clip(-FARTHEST, FARTHEST).T
        first = np.searchsorted(self._ends, base + start, "right")
        last = np.searchsorted(self._starts, base + end) - 1
        rows = np.flatnonzero((first <= last) & (start >= 0) & (start < end))
        starts, ends = self._starts[first[rows]] - base[rows], self._ends[last[rows]] - base[rows]
        moves = (starts != start[rows]) | (ends != end[rows])
        for row, *span in np.column_stack([rows, starts, ends])[moves].tolist():
            mentions[row] = mentions[row].at(*span)
        kept = set(rows.tolist()) if drop else range(len(mentions))
        edges = pairwise([0, *accumulate(sizes)])
        return [[mentions[row] for row in range(a, b) if row in kept] for a, b in edges]


def _words(texts: Sequence[str]) -> NDArray[np.int64]:
    """The spans that `segments.words` gives, many times faster."""
    joined = f" {' '.join(texts)} ".encode("utf-32-le", "surrogatepass")
    points = np.frombuffer(joined, "<u4")
    used = np.flatnonzero(np.bincount(points))
    kinds = np.zeros((3, used[-1] + 1), dtype=bool)
    kinds[:, used] = np.transpose([character_kind(chr(point)) for point in used.tolist()])
    letter, joins, mark = (kind[points] for kind in kinds)
    inside = letter | (joins & np.roll(letter, 1) & np.roll(letter, -1))
    starts = np.flatnonzero((inside & ~np.roll(inside, 1)) | (mark & ~inside))
    ends = np.flatnonzero((inside & ~np.roll(inside, -1)) | (mark & ~inside)) + 1
    firsts = np.cumsum([1, *(len(text) + 1 for text in texts)])
    number = np.searchsorted(firsts, starts, "right") - 1
    spans: NDArray[np.int64] = (
        np.column_stack([starts, ends]) + ((number << 32) - firsts[number])[:, None]
    )
    return spans
