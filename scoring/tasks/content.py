"""Compares an extracted text with the gold text, by characters, words and runs of four words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from rapidfuzz.distance import Indel, Levenshtein

from scoring.counting import COUNTS
from scoring.scores import RATIOS, f_score, with_ratios
from tagwise.corpus.model import Span
from tagwise.corpus.names import tidy

SIMILARITIES = ["levenshtein", "jaccard"]
WORDS, GRAMS, POSTS = "words", "4-grams", "posts"

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\W\p{Han}\p{Hiragana}\p{Katakana}]+")
_BENCHMARK_WORD = re.compile(r"\w+")
_LONGEST_TABLE = 1_000_000_000
"""Pairs of words up to which the best alignment is sought. It needs a bit of memory for each."""


class Likeness(NamedTuple):
    """Shared, surplus and lost items, and two similarities in percent."""

    tp: int
    fp: int
    fn: int
    levenshtein: float = np.nan
    jaccard: float = np.nan


def word_set(text: str) -> set[str]:
    """Returns the distinct words. In scripts without spaces each character is one."""
    return set(_WORD.findall(tidy(text)))


def compare_words(gold: str, extracted: str) -> Likeness:
    """Compares two texts by their distinct words and their characters.

    Levenshtein takes each run of white space as one space. Two empty texts are alike.
    """
    gold_words, words = word_set(gold), word_set(extracted)
    shared, either = len(gold_words & words), len(gold_words | words)
    a, b = tidy(gold), tidy(extracted)
    # The hint lets rapidfuzz search a narrow band first, which is quick for texts that are alike.
    distance = Levenshtein.distance(a, b, score_hint=abs(len(a) - len(b)) + 64)
    return Likeness(
        shared,
        len(words) - shared,
        len(gold_words) - shared,
        100 * (1 - distance / max(len(a), len(b), 1)),
        100 * shared / either if either else 100,
    )


def compare_grams(gold: str, extracted: str) -> Likeness:
    """Compares two texts by their runs of four words.

    The measure of Zyte's article extraction benchmark. A text under four words is one run.
    """
    gold_grams, grams = _grams(gold), _grams(extracted)
    shared = (gold_grams & grams).total()
    return Likeness(shared, grams.total() - shared, gold_grams.total() - shared)


def compare_posts(gold: Sequence[str], extracted: Sequence[str]) -> list[Likeness]:
    """Pairs posts one to one for the highest sum of Jaccard. One left over is compared with ''."""
    from scipy.optimize import linear_sum_assignment

    gold_sets, word_sets = [word_set(post) for post in gold], [word_set(post) for post in extracted]
    overlap = np.zeros((len(gold), len(extracted)))
    for row, g in enumerate(gold_sets):
        overlap[row] = [(n := len(g & f)) / (len(g) + len(f) - n or 1) for f in word_sets]
    rows, columns = (side.tolist() for side in linear_sum_assignment(overlap, maximize=True))
    pairs = [(gold[row], extracted[column]) for row, column in zip(rows, columns, strict=True)]
    pairs += zip_longest(
        (gold[row] for row in sorted(set(range(len(gold))) - set(rows))),
        (extracted[column] for column in sorted(set(range(len(extracted))) - set(columns))),
        fillvalue="",
    )
    return [compare_words(*pair) for pair in pairs]


def pooled(rows: pd.DataFrame) -> dict[str, float]:
    """Returns the summed counts, their ratios, and the mean similarities."""
    total = with_ratios(rows[COUNTS].sum().to_frame().T)
    similarities = {name: float(rows[name].mean()) for name in SIMILARITIES}
    return {name: total[name].item() for name in (*COUNTS, *RATIOS)} | similarities


def averaged(rows: pd.DataFrame) -> dict[str, float]:
    """Returns `pooled`, but with mean precision and recall, and the F1 of those means.

    Each mean is over the rows where it is defined.
    """
    ratios = with_ratios(rows[COUNTS])
    precision, recall = (
        float(ratios[name][rows["tp"] + rows[error] > 0].mean() if rows["tp"].any() else 0)
        for name, error in (("precision", "fp"), ("recall", "fn"))
    )
    means = {"precision": precision, "recall": recall, "f1": f_score(precision, recall)}
    return pooled(rows) | means


def differences(gold: str, extracted: str) -> tuple[list[Span], list[Span]]:
    """Returns the spans of the gold that were lost, and the surplus spans of the extraction."""
    gold_words, words = (list(_WORD.finditer(text)) for text in (gold, extracted))
    a, b = ([tidy(word[0]) for word in side] for side in (gold_words, words))
    aligner = Indel if len(a) * len(b) <= _LONGEST_TABLE else Levenshtein
    lost, surplus = [], []
    for tag, a1, a2, b1, b2 in aligner.opcodes(a, b).as_list():
        if tag != "equal" and a1 < a2:
            lost.append((gold_words[a1].start(), gold_words[a2 - 1].end()))
        if tag != "equal" and b1 < b2:
            surplus.append((words[b1].start(), words[b2 - 1].end()))
    return lost, surplus


def _grams(text: str) -> Counter[tuple[str, ...]]:
    words = _BENCHMARK_WORD.findall(text)
    if 0 < len(words) < 4:
        return Counter([tuple(words)])
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
