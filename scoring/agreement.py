"""Agreement beyond chance between layers, word by word: Cohen's kappa and Krippendorff's alpha.

Both come from counts of how words were rated, so a corpus is read once, a document at a time.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from tagwise.corpus.model import Annotation
from tagwise.corpus.segments import words

NO_NAME = 0
Rating = str | int | None
"""A word's label in one layer, `NO_NAME`, or None where the layer does not cover it."""
Ratings = Mapping[tuple[Rating, ...], int]
"""How many words have each combination of ratings."""
Touching = tuple[str, ...] | None
"""The labels on a word in one layer, the longest mention's first. None where it is not covered."""


def label_words(text: str, layers: Sequence[Annotation | None]) -> Counter[tuple[Touching, ...]]:
    """Returns how many words have each combination of labels. Punctuation marks are words."""
    spans = words(text)
    starts, ends = [start for start, _ in spans], [end for _, end in spans]

    def label(annotation: Annotation | None) -> list[Touching]:
        by_word: list[Touching] = [None] * len(spans)
        if annotation is None:
            return by_word
        for start, end in [(0, len(text))] if annotation.regions is None else annotation.regions:
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            by_word[first:last] = [()] * (last - first)
        placed = (m for m in annotation.mentions if m.inside(text))
        for mention in sorted(placed, key=lambda m: (m.end - m.start, m.key), reverse=True):
            for i in range(bisect_right(ends, mention.start), bisect_left(starts, mention.end)):
                if (labels := by_word[i]) is not None and mention.label not in labels:
                    by_word[i] = (*labels, mention.label)
        return by_word

    return Counter(zip(*map(label, layers), strict=True))


def rate_words(labelled: Mapping[tuple[Touching, ...], int], labels: Collection[str]) -> Ratings:
    """Turns each word's labels into one rating.

    A word has the label of the longest mention that touches it and has one of these labels.
    """

    def rate(touching: Touching) -> Rating:
        if touching is None:
            return None
        return next((label for label in touching if label in labels), NO_NAME)

    ratings: Counter[tuple[Rating, ...]] = Counter()
    for pattern, count in labelled.items():
        ratings[tuple(map(rate, pattern))] += count
    return ratings


def cohen_kappa(ratings: Ratings, first: int, second: int) -> float | None:
    """Returns Cohen's kappa for two of the layers, on the words that both cover.

    None where chance explains it all.
    """
    left: Counter[Rating] = Counter()
    right: Counter[Rating] = Counter()
    same = 0
    for pattern, count in ratings.items():
        a, b = pattern[first], pattern[second]
        if a is not None and b is not None:
            left[a] += count
            right[b] += count
            if a == b:
                same += count
    total = left.total()
    by_chance = sum(count * right[rating] for rating, count in left.items())
    return None if by_chance == total**2 else (total * same - by_chance) / (total**2 - by_chance)


def krippendorff_alpha(ratings: Ratings) -> float | None:
    """Returns Krippendorff's nominal alpha, on the words that at least two layers cover.

    None where all ratings are alike.
    """
    used: Counter[Rating] = Counter()
    differing = 0.0
    for pattern, count in ratings.items():
        given = Counter[Rating](rating for rating in pattern if rating is not None)
        if (raters := given.total()) > 1:
            used.update({rating: times * count for rating, times in given.items()})
            differing += count * _unlike_pairs(given) / (raters - 1)
    by_chance = _unlike_pairs(used)
    return 1 - (used.total() - 1) * differing / by_chance if by_chance else None


def _unlike_pairs(given: Counter[Rating]) -> int:
    return given.total() ** 2 - sum(times**2 for times in given.values())
