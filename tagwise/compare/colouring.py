"""Colour schemes, the paper's and Orbis's: what each mention's colour and caption stand for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from scoring.counting import Scorer, within
from scoring.divergence import level
from scoring.error_classes import CLASS_COLOURS, CLASSES, classify
from scoring.modes import MODES
from tagwise.compare.document_view import Excerpt
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Annotation, Mention, squeeze
from tagwise.palette import BLUE, GREY, ORANGE, RED, name_colour
from tagwise.wording import listed

LEVEL_COLOURS = {"FULL": GREY, "HIGH": "#7b6fd0", "MED": "#aa4499", "WEAK": "#ee6677", "LOW": RED}
"""Louder as agreement falls, and apart from the colours of PER, LOC and ORG."""


class Mark(NamedTuple):
    """A mention as it is drawn. The caption says in words what the colour says."""

    mention: Mention
    colour: str
    caption: str
    meaning: str
    """Its entry in the legend, if it has one."""
    absent: bool = False
    """True for a gold name in the lane of a tagger that missed it."""
    disputed: bool = False
    """True for a name that not all taggers found."""


Lanes = dict[str, list[Mark]]


@dataclass(frozen=True, slots=True)
class Scheme:
    title: str
    colour: Callable[[Excerpt], Lanes]
    needs_gold: bool = False


def pooled(excerpt: Excerpt, *, by_level: bool = False) -> list[Mark]:
    """Returns the names of all taggers together, those that most found first. Else people's.

    Colour says the label or, `by_level`, the paper's level of agreement.
    """
    if not excerpt.systems:
        return _by_type(excerpt).get(excerpt.marked_by or "", [])
    taggers, marks = len(excerpt.systems), []
    for candidate in sorted(excerpt.candidates, key=lambda c: (-len(c.voters), c.start - c.end)):
        mark = _labelled(excerpt, Mention(candidate.start, candidate.end, candidate.label))
        votes = len(candidate.voters)
        if votes < taggers:
            mark = mark._replace(caption=f"{candidate.label} {votes} of {taggers}", disputed=True)
        if by_level:
            alike = [str(n) for n in range(taggers, 0, -1) if level(n, taggers) == candidate.level]
            meaning = f"{candidate.level}: {listed(alike, 'or')} of {taggers}"
            mark = mark._replace(colour=LEVEL_COLOURS[candidate.level], meaning=meaning)
        marks.append(mark)
    return marks


def _labelled(excerpt: Excerpt, mention: Mention) -> Mark:
    label = mention.label
    return Mark(mention, excerpt.labels.colour(label), label, describe(label))


def _by_type(excerpt: Excerpt) -> Lanes:
    return _each(excerpt, lambda mention: _labelled(excerpt, mention))


def _by_entity(excerpt: Excerpt) -> Lanes:
    """An entity is a link to a knowledge graph, else a name."""

    def mark(mention: Mention) -> Mark:
        linked = mention.link if mention.link != "NIL" else None
        name = mention.name(excerpt.text)
        caption = linked.rstrip("/").rpartition("/")[2] if linked else name
        return Mark(mention, name_colour(caption if linked else squeeze(name)), caption, "")

    return _each(excerpt, mark)


def _by_result(excerpt: Excerpt) -> Lanes:
    gold, mode = _gold(excerpt), MODES.get(excerpt.choices.mode, MODES["exact"])
    lanes = _unjudged(excerpt)
    for system in excerpt.systems:
        scorer = Scorer([excerpt.document], [gold], {system: [excerpt.layers[system]]})
        golds, predictions = scorer.matched(system, mode)
        lanes[system] = [
            mark if mark.mention not in predictions else _result(mark.mention, predictions)
            for mark in lanes[system]
        ] + [
            Mark(m, ORANGE, f"– {m.label}", "– Missed (false negative)", absent=True)
            for m in excerpt.shown([m for m, hit in golds.items() if not hit])
        ]
    return lanes


def _result(mention: Mention, hits: dict[Mention, bool]) -> Mark:
    if hits[mention]:
        return Mark(mention, BLUE, f"✓ {mention.label}", "✓ Right (true positive)")
    return Mark(mention, RED, f"✗ {mention.label}", "✗ Wrong (false positive)")


def _by_error(excerpt: Excerpt) -> Lanes:
    def mark(mention: Mention, kind: str) -> Mark:
        title = CLASSES[kind]
        return Mark(mention, CLASS_COLOURS[kind], title, title, absent=kind == "missed")

    regions = _gold(excerpt).regions
    gold = within(excerpt.near(excerpt.choices.gold or ""), regions)
    lanes = _unjudged(excerpt)
    for system in excerpt.systems:
        golds, predictions = classify(gold, within(excerpt.near(system), regions))
        kinds = {mention.key: kind for mention, kind in predictions.items()}
        lanes[system] = [
            mark(plain.mention, kind) if (kind := kinds.get(plain.mention.key)) else plain
            for plain in lanes[system]
        ] + [mark(m, "missed") for m in excerpt.shown([m for m in golds if golds[m] == "missed"])]
    return lanes


def _gold(excerpt: Excerpt) -> Annotation:
    return excerpt.gold or Annotation(regions=())


def _unjudged(excerpt: Excerpt) -> Lanes:
    return _each(excerpt, lambda m: Mark(m, GREY, m.label, "Gold, or outside what it covers"))


def _each(excerpt: Excerpt, mark: Callable[[Mention], Mark]) -> Lanes:
    return {n: list(map(mark, excerpt.shown(a.mentions))) for n, a in excerpt.layers.items()}


SCHEMES = {
    "type": Scheme("Label (type)", _by_type),
    "entity": Scheme("Same name (entity)", _by_entity),
    "result": Scheme("Right or wrong (result)", _by_result, needs_gold=True),
    "error": Scheme("Kind of error (class)", _by_error, needs_gold=True),
}
