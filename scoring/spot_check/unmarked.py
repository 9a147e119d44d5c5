"""The words that no tagger marked, each with a known chance of being asked about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from scoring.scores import Floats
from scoring.spot_check.likely_names import Words, touched
from scoring.spot_check.pool import PooledName
from scoring.table import Ints
from tagwise.corpus.model import Span

WORD = ""
"""The label of a question about a word that no tagger marked."""
_QUEUED = 3_000


class TextWords(NamedTuple):
    """One text's words, in order."""

    start: Ints
    end: Ints
    weight: Floats

    def only(self, kept: np.ndarray | slice) -> "TextWords":
        return TextWords(self.start[kept], self.end[kept], self.weight[kept])


def by_document(ids: Sequence[str], words: Words) -> dict[str, TextWords]:
    """Returns the words of each text, with their chances as their weights."""
    edges = np.searchsorted(words.document, np.arange(len(ids) + 1)).tolist()
    everything = TextWords(words.start, words.end, words.chance)
    return {id_: everything.only(slice(edges[n], edges[n + 1])) for n, id_ in enumerate(ids)}


class UnmarkedWords:
    """Words are drawn one after another, each in proportion to its weight among those left."""

    def __init__(
        self,
        words: Mapping[str, TextWords],
        texts: Mapping[str, str],
        candidates: Iterable[PooledName],
        regions: Mapping[str, Sequence[Span] | None],
    ) -> None:
        """Of the `texts`, only the `regions` that the taggers have read are asked about."""
        self.texts = texts
        self.candidates: dict[str, list[PooledName]] = defaultdict(list)
        for candidate in candidates:
            self.candidates[candidate.document].append(candidate)
        self._words = {}
        for id_ in texts:
            start, end, _ = words[id_]
            kept = ~touched(start, end, [(c.start, c.end) for c in self.candidates[id_]])
            if (read := regions.get(id_)) is not None:
                kept &= touched(start, end, read)
            self._words[id_] = words[id_].only(kept)
        self.size = sum(len(text.weight) for text in self._words.values())
        self.total = sum(float(text.weight.sum()) for text in self._words.values())

    def weight(self, document: str, start: int, end: int) -> float:
        """Returns the sum of the weights of the words in a span."""
        words = self._words[document]
        first, stop = np.searchsorted(words.end, start, "right"), np.searchsorted(words.start, end)
        return float(words.weight[first:stop].sum())

    def queues(self, seed: int, batch_of: Mapping[str, int]) -> list["WordQueue"]:
        """Returns, for each batch of documents that has such words, the first to be asked about.

        A word's place follows from the seed, its position and its weight, so it stays the same
        when other words come or go.
        """
        batches = defaultdict(list)
        for id_, words in self._words.items():
            if len(words.weight):
                batches[batch_of.get(id_, 0)].append(id_)
        return [self._queue(seed, ids) for _, ids in sorted(batches.items())]

    def _queue(self, seed: int, ids: list[str]) -> "WordQueue":
        texts = [self._words[id_] for id_ in ids]
        start, end, weight = (np.concatenate(column) for column in zip(*texts, strict=True))
        document = np.repeat(np.arange(len(ids)), [len(text.weight) for text in texts])
        salts = np.array([xxh3_64_intdigest(id_.encode(), seed) for id_ in ids], np.uint64)
        waits = -np.log(_uniform(salts[document] + start.astype(np.uint64))) / weight
        first = np.argpartition(waits, min(_QUEUED, len(waits) - 1))[: _QUEUED + 1]
        first = first[np.argsort(waits[first])]
        places = zip(
            document[first].tolist(), start[first].tolist(), end[first].tolist(), strict=True
        )
        questions = [PooledName(ids[number], a, b, WORD) for number, a, b in places]
        return WordQueue(questions, float(weight.sum()))


class WordQueue(NamedTuple):
    questions: list[PooledName]
    total: float
    """The weight of all its batch's words."""


def _uniform(keys: np.ndarray) -> Floats:
    """Returns a number between 0 and 1 for each key, by SplitMix64's finaliser."""
    mixed = keys * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return np.asarray(((mixed >> np.uint64(12)).astype(np.float64) + 0.5) / 2.0**52)
