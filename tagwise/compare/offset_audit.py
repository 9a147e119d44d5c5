"""Reads the documents once for the check-up: which offsets fit, and where the gold stops."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from statistics import median_high

from scoring.lenses.annotated_only import ANNOTATED_ONLY, annotated_parts
from tagwise.corpus.model import Annotation, Mention, Span
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import covered_by_all
from tagwise.query.choices import Choices, default_labels, labels_in
from tagwise.query.view import View
from tagwise.store.study import Study

SAMPLE = 500
"""In a larger corpus, this many evenly spread documents are read."""
TAIL_NAMES, TAIL_SHARE = 5, 0.03
"""A gold stops early in a document if half of the taggers find this many names after its last.
That matters if those are this share of all the names that they find."""
BEYOND_FALSE_ALARMS = 2
"""And if they stand this many times as close together as the wrong names in the marked text."""


@dataclass
class Survey:
    """Counts from a sample of documents. They are kept by label, so any choice of labels fits."""

    documents: int = 0
    sampled: bool = False
    mentions: Counter[str] = field(default_factory=Counter)
    """By layer, as are `misfits`."""
    misfits: Counter[str] = field(default_factory=Counter)
    found: list[list[Counter[str]]] = field(default_factory=list)
    """For each document of the gold and each tagger, the labels of its names that fit."""
    after_gold: list[list[Counter[str]]] = field(default_factory=list)
    """The same past the gold's last name, where the gold does not state its regions."""
    false_alarms: list[list[Counter[str]]] = field(default_factory=list)
    """The same before that name, of those that touch none of the gold's."""
    marked_length: int = 0
    tail_length: int = 0

    def early_ends(self, labels: Collection[str]) -> int:
        """Returns in how many documents the gold stops early, or 0 if that hardly matters."""

        def typical(by_tagger: list[Counter[str]]) -> int:
            return median_high(sum(counts[label] for label in labels) for counts in by_tagger)

        tails = [size for size in map(typical, self.after_gold) if size >= TAIL_NAMES]
        if sum(tails) <= TAIL_SHARE * sum(map(typical, self.found)):
            return 0
        after, wrong = (sum(map(typical, part)) for part in (self.after_gold, self.false_alarms))
        by_mistake = wrong * self.tail_length / max(1, self.marked_length)
        return len(tails) if after > BEYOND_FALSE_ALARMS * by_mistake else 0


def scored_labels(study: Study, choices: Choices) -> set[str]:
    """Returns those of the chosen labels that the gold uses."""
    used = labels_in(study, [*filter(None, [choices.gold])], choices.label_map)
    return set(used) & set(choices.labels)


def gold_stops_early(study: Study, choices: Choices) -> bool:
    """Says whether the gold holds only up to its last name in each text that states no regions.

    The user says so with the lens annotated-only, or the taggers show it, in any of its labels.
    """
    if choices.gold is None or ANNOTATED_ONLY.name in choices.lenses:
        return choices.gold is not None
    labels = {*choices.labels, *default_labels(study, [choices.gold], choices.label_map)}
    marked = scored_labels(study, replace(choices, labels=tuple(labels)))
    return bool(choices.systems and surveyed(study, choices).early_ends(marked))


def marked_parts(gold: Annotation, *, stops_early: bool) -> tuple[Span, ...] | None:
    """Returns the parts of a text in which people marked the names. None is all of it."""
    return annotated_parts(gold) if stops_early else gold.regions


def surveyed(study: Study, choices: Choices) -> Survey:
    view, layers = View(study, choices), choices.layers

    def read() -> Survey:
        ids = covered_by_all(study, layers)
        if ids.empty:
            ids = covered_by_all(study, layers[-1:])
        result = Survey(min(len(ids), SAMPLE), sampled=len(ids) > SAMPLE)
        sample = ids[[i * len(ids) // result.documents for i in range(result.documents)]]
        for document, seen in view.annotated(layers, sample):
            fitting = {}
            for name, annotation in seen.items():
                fitting[name] = [m for m in annotation.mentions if m.fits(document.text)]
                result.mentions[name] += len(annotation.mentions)
                result.misfits[name] += len(annotation.mentions) - len(fitting[name])
            if choices.gold and choices.gold in seen and len(seen) > 1:
                del fitting[choices.gold]
                _measure_tail(result, document.text, seen[choices.gold], list(fitting.values()))
        return result

    key = "offset audit", choices.gold, choices.systems
    state = view.revisions(layers)
    return get_or_compute(key, state, read, lambda result: 600 * result.documents * len(layers))


def _measure_tail(
    result: Survey, text: str, gold: Annotation, by_tagger: list[list[Mention]]
) -> None:
    result.found.append([Counter([m.label for m in mentions]) for mentions in by_tagger])
    end = min(len(text), max((mention.end for mention in gold.mentions), default=0))
    if gold.regions is not None or end < 0:
        return
    in_gold = bytearray(len(text))
    for mention in gold.mentions:
        if mention.inside(text):
            in_gold[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    result.marked_length += end
    result.tail_length += len(text) - end
    after_gold, false_alarms = [], []
    for mentions in by_tagger:
        after_gold.append(Counter([m.label for m in mentions if m.start >= end]))
        wrong = [m.label for m in mentions if m.start < end and 1 not in in_gold[m.start : m.end]]
        false_alarms.append(Counter(wrong))
    result.after_gold.append(after_gold)
    result.false_alarms.append(false_alarms)
