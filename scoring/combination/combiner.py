"""A learned combination of taggers, which never decides on a name with that name's own answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import orjson
from threadpoolctl import threadpool_limits

from scoring.combination.features import Described, Usage, columns, describe
from scoring.combination.model import chances, fit, joined, likeliest, threshold
from scoring.scores import Floats
from scoring.table import Flags, Ints
from tagwise.corpus.model import Annotation, Document, Mention, Span

FOLDS = 20


class Judged(NamedTuple):
    """A document, the taggers' names in it, and which of those are known to be right or wrong."""

    document: Document
    ballots: Sequence[Annotation]
    right: Mapping[tuple[int, int, str], bool]
    units: Sequence[Span] | None = None
    """The stretches that are held out as one. None is each judged name with its rivals."""


class Rule(NamedTuple):
    """A fitted model: a weight for each trait, and the least chance that a name needs."""

    weights: Floats
    least: float


@dataclass(frozen=True, slots=True)
class Combiner:
    """Decides which of the taggers' names to keep. It is plain data, and can be stored as JSON."""

    labels: list[str]
    competing: bool
    """Whether at most one of two overlapping names can be right."""
    usage: Usage
    rules: list[Rule]
    """For each fold one that was fitted without it, and last the one fitted to everything."""
    held_out: dict[str, list[tuple[int, int, int]]]
    """For each document counted in `usage`: the stretches learned from, each with its fold."""

    def keep(self, document: Document, ballots: Sequence[Annotation]) -> tuple[Mention, ...]:
        """Returns the names to keep. In a stretch that it learned from, the fold's rule decides."""
        usages = [self.usage]
        if document.id not in self.held_out:
            usages.append(Usage())
            usages[1].add(document.text, ballots)
        names = _described(document, ballots, self.labels, usages, competing=self.competing)
        folds = _folds(names.names, self.held_out.get(document.id, ()))
        likely, least = np.zeros((2, len(folds)))
        for fold in set(folds.tolist()):
            rule, in_fold = self.rules[fold], folds == fold
            likely[in_fold], least[in_fold] = chances(names, rule.weights)[in_fold], rule.least
        return likeliest(names.names, likely, _labelled(names, self.labels) & (likely > least))

    def encode(self) -> bytes:
        """Returns it as JSON."""
        usage = self.usage.names, sorted(self.usage.small_words), self.usage.givers
        rules = [(rule.weights.round(4).tolist(), round(rule.least, 4)) for rule in self.rules]
        return orjson.dumps([self.labels, self.competing, usage, rules, self.held_out])

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Reads what `encode` wrote."""
        labels, competing, (names, words, givers), rules, held_out = orjson.loads(data)
        fitted = [Rule(np.array(weights), least) for weights, least in rules]
        return cls(labels, competing, Usage(names, set(words), givers), fitted, held_out)


def learn(
    documents: Sequence[Judged],
    labels: Sequence[str],
    beta: float,
    *,
    competing: bool = True,
    unfound: float = 0,
) -> Combiner:
    """Fits a combination that aims at the highest F-score for this beta.

    `unfound` is the number of real names that no tagger found, for each one that some did.
    """
    usage = Usage()
    for each in documents:
        usage.add(each.document.text, each.ballots)
    parts = [
        _described(d.document, d.ballots, labels, [usage], competing=competing) for d in documents
    ]
    held_out: dict[str, list[tuple[int, int, int]]] = {}
    count = 0
    for each, part in zip(documents, parts, strict=True):
        units = _tangles(part.names, each.right) if each.units is None else each.units
        held_out[each.document.id] = [(*u, n % FOLDS) for n, u in enumerate(units, count)]
        count += len(units)
    pairs = list(zip(documents, parts, strict=True))
    folds = np.concatenate([_folds(p.names, held_out[d.document.id]) for d, p in pairs])
    answers = [d.right.get(name[:3]) for d, p in pairs for name in p.names]
    known = np.array([answer is not None for answer in answers], dtype=bool) & (folds >= 0)
    right, names = np.array(answers, dtype=bool), joined(parts)
    traits, wanted = columns(len(documents[0].ballots), labels), _labelled(names, labels)
    rules = []
    for fold in range(min(count, FOLDS) + 1):
        rows = np.flatnonzero(known & (folds != fold))
        # NumPy's and SciPy's threads take turns here, and waiting ones slow the others tenfold.
        with threadpool_limits(1, "blas"):
            weights = fit(names, rows, right[rows], traits)
        likely = chances(names, weights)[wanted]
        rules.append(Rule(weights, threshold(likely, beta, unfound * likely.sum())))
    return Combiner(list(labels), competing, usage, rules, held_out)


def _described(
    document: Document,
    ballots: Sequence[Annotation],
    labels: Sequence[str],
    usages: Sequence[Usage],
    *,
    competing: bool,
) -> Described:
    names = describe(document.text, ballots, labels, usages)
    return names if competing else names._replace(rivals=names.rivals[:0])


def _labelled(names: Described, labels: Sequence[str]) -> Flags:
    return np.array([name.label in labels for name in names.names], dtype=bool)


def _folds(names: Sequence[Mention], stretches: Sequence[tuple[int, int, int]]) -> Ints:
    """The fold of the stretch in which each name starts, or -1."""
    starts, folds = np.array([name.start for name in names]), np.full(len(names), -1)
    for start, end, fold in stretches:
        folds[slice(*np.searchsorted(starts, [start, end]))] = fold
    return folds


def _tangles(names: Sequence[Mention], judged: Mapping[tuple[int, int, str], bool]) -> list[Span]:
    """The runs of overlapping names that have a judged one among them."""
    runs: list[list[int]] = []
    for name in names:
        if not runs or name.start >= runs[-1][1]:
            runs.append([name.start, name.end, False])
        runs[-1][1:] = max(runs[-1][1], name.end), runs[-1][2] or name[:3] in judged
    return [(start, end) for start, end, asked in runs if asked]
