"""What a combination knows of a name: who found it, its rivals, its shape, its like elsewhere."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log1p
from typing import NamedTuple

import numpy as np
import regex

from scoring.scores import Floats
from scoring.shape import shape
from scoring.table import Ints
from tagwise.corpus.model import Annotation, Mention
from tagwise.corpus.names import tidy

_SMALL_WORD = regex.compile(r"\b\p{Ll}{2,}\b")


class Trait(NamedTuple):
    """A number that describes a name, with a normal prior on its weight."""

    name: str
    expected: float = 0.0
    doubt: float = 0.5
    words: str = ""
    """What completes 'names that', for a trait that a user would recognise."""


TRAITS = (
    Trait("any", 0, 1.5),
    Trait("support", 3, 1.5),
    Trait("unanimous", 0, 0.7),
    Trait("alone", 0, 0.7),
    Trait("support nearby", 0.5, 1),
    Trait("label nearby", 0.5, 1),
    Trait("holds another", words="take in a shorter name"),
    Trait("inside another", words="are part of a longer name"),
    Trait("support elsewhere", 1, 1),
    Trait("label elsewhere", 1, 1),
    Trait("frequent"),
    Trait("starts small", -0.5, 0.7, "start with a small letter"),
    Trait("ends small", -0.5, 0.7, "end in a word without a capital"),
    Trait("common word", -0.5, 0.7, "are also an ordinary word"),
    Trait("one word", words="are a single word"),
    Trait("long", words="have over three words"),
    Trait("very short", -0.5, 0.7, "have only a letter or two"),
    Trait("stray characters", -0.5, 0.7, "hold digits or punctuation"),
    Trait("cuts a word", -1, 1, "start or end inside a word"),
    Trait("capital beside", -0.5, 0.7, "stand next to another capital"),
)
"""The first columns. One for each tagger follows, then for each label, then for each pair."""


@dataclass(slots=True)
class Usage:
    """How the taggers treat each name in many documents, and which words are written small."""

    names: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    """By name and label: in how many places it was found, and by how many taggers in all."""
    small_words: set[str] = field(default_factory=set)
    givers: dict[str, list[int]] = field(default_factory=dict)
    """The taggers that give each label. A list of ships has no vote on who is a person."""

    def add(self, text: str, ballots: Sequence[Annotation]) -> None:
        self.small_words.update(_SMALL_WORD.findall(text))
        for (start, end, label), finders in _finders(text, ballots).items():
            tally = self.names.setdefault(tidy(text[start:end]), {}).setdefault(label, [0, 0])
            tally[0] += 1
            tally[1] += len(finders)
            self.givers[label] = sorted(finders.union(self.givers.get(label, ())))


class Described(NamedTuple):
    """The names that some tagger found in one text."""

    names: list[Mention]
    traits: Floats
    """A row a name."""
    rivals: Ints
    """Pairs of rows whose names overlap, each pair both ways round."""


def columns(taggers: int, labels: Sequence[str]) -> list[Trait]:
    """Returns the traits in the order of their columns. No tagger or label is favoured."""
    pairs = [Trait("tagger on a label")] * (taggers * len(labels))
    return [*TRAITS, *[Trait("tagger", 0, 0.7)] * taggers, *map(Trait, labels), *pairs]


def tagger_weights(weights: Floats, taggers: int, labels: int) -> Floats:
    """Returns how much each tagger's word counts, on average over the labels."""
    _, overall, _, pairs = np.split(weights, np.cumsum([len(TRAITS), taggers, labels]))
    return np.asarray(overall + pairs.reshape(taggers, labels).sum(axis=1) / max(1, labels))


def describe(
    text: str, ballots: Sequence[Annotation], labels: Sequence[str], usages: Sequence[Usage]
) -> Described:
    """Describes each name in a text. Together, the `usages` must count this text once."""
    finders = _finders(text, ballots)
    spans = sorted(finders)
    others: list[list[int]] = [[] for _ in spans]
    for number, (_, end, _) in enumerate(spans):
        for later in range(number + 1, len(spans)):
            if spans[later][0] >= end:
                break
            others[number].append(later)
            others[later].append(number)
    rows = []
    for span, near in zip(spans, others, strict=True):
        (start, end, label), its_finders, rivals = span, finders[span], [spans[n] for n in near]
        name = tidy(text[start:end])
        nearby = its_finders.union(*(finders[rival] for rival in rivals))
        alike = its_finders.union(*(finders[rival] for rival in rivals if rival[2] == label))
        inner = [rival for rival in rivals if rival[:2] != span[:2]]
        able = its_finders.union(*(usage.givers.get(label, ()) for usage in usages))
        size = len(able)
        rows.append(
            [
                1,
                len(its_finders) / size - 0.5,
                len(its_finders) == size,
                len(its_finders) == 1,
                len(nearby & able) / size - 0.75,
                len(alike) / len(nearby) - 1,
                any(start <= a and b <= end for a, b, _ in inner),
                any(a <= start and end <= b for a, b, _ in inner),
                *_elsewhere(name, label, len(its_finders), size, usages),
                *_looks(text, start, end, name, usages),
                *(
                    (n in its_finders) - len(its_finders) / size if n in able else 0
                    for n in range(len(ballots))
                ),
                *(label == other for other in labels),
            ]
        )
    traits = np.array(rows, dtype=np.float64).reshape(-1, len(TRAITS) + len(ballots) + len(labels))
    _, whose, which = np.split(traits, [len(TRAITS), len(TRAITS) + len(ballots)], axis=1)
    traits = np.hstack([traits, *(tagger[:, None] * which for tagger in whose.T)])
    pairs = [(number, other) for number, near in enumerate(others) for other in near]
    return Described([Mention(*s) for s in spans], traits, np.array(pairs, int).reshape(-1, 2))


def _finders(text: str, ballots: Iterable[Annotation]) -> dict[tuple[int, int, str], set[int]]:
    finders: dict[tuple[int, int, str], set[int]] = {}
    for number, ballot in enumerate(ballots):
        for mention in ballot.mentions:
            if mention.inside(text):
                finders.setdefault(mention[:3], set()).add(number)
    return finders


def _elsewhere(
    name: str, label: str, votes: int, size: int, usages: Sequence[Usage]
) -> list[float]:
    """The name's support in its other places, the share of its label there, and their number."""
    places, by_label = -1, Counter({label: -votes})
    for usage in usages:
        for other, (times, total) in usage.names.get(name, {}).items():
            places += times * (other == label)
            by_label[other] += total
    places, with_label = max(0, places), max(0, by_label[label])
    rest = by_label.total() - by_label[label]
    return [
        2 * ((with_label / size + 0.5) / (places + 1) - 0.5),
        2 * ((with_label + size / 2) / (with_label + rest + size) - 0.5),
        log1p(places) / 3,
    ]


def _looks(text: str, start: int, end: int, name: str, usages: Sequence[Usage]) -> list[bool]:
    looks = shape(text, start, end)
    return [
        looks.starts_small,
        looks.ends_small,
        any(name.lower() in usage.small_words for usage in usages),
        looks.words == 1,
        looks.words > 3,
        looks.very_short,
        looks.stray_characters,
        looks.cuts_a_word,
        looks.capital_beside,
    ]
