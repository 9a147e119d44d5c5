"""What the gold and the taggers have at one place in a document, and whose fault an error is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from scoring.counting import within
from scoring.error_classes import Key, classify
from tagwise.corpus.model import Document, Mention, Span
from tagwise.corpus.segments import words
from tagwise.derived.gold_versions import as_stored
from tagwise.judgements.causes import CAUSES, cause_of, save_cause
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tagwise.store.study import Study


@dataclass(frozen=True, slots=True)
class SpanReading:
    """One span with one label, and the taggers that give it."""

    mention: Mention
    systems: tuple[str, ...]
    error: str | None
    """Its class, for a tagger's name where there is a gold to hold it against."""
    stored: tuple[Mention, ...] = ()
    """For a name of the gold, the mentions as stored that stand for it."""


@dataclass(frozen=True, slots=True)
class Place:
    """The names that touch a position, and those that overlap them."""

    document: Document
    span: Span
    gold: list[SpanReading]
    """As it is stored, since that is what a correction changes. Only `anchor` is applied."""
    others: list[SpanReading]
    silent: tuple[str, ...]
    """The taggers that have nothing here."""
    errors: list[Key]
    """The gold's and the taggers' mentions here that are not correct for some tagger."""
    correctable: bool


def place_at(study: Study, choices: Choices, id_: str, at: int) -> Place:
    view = View(study, choices)
    document, layers = view.document(id_, choices.layers)
    seen = dict(layers)
    gold = seen.pop(choices.gold, None) if choices.gold else None
    stored = as_stored(study, choices, document) if gold else {}
    text = document.text
    fitting = {name: [m for m in a.mentions if m.fits(text)] for name, a in seen.items()}
    everything = [*stored, *(m for mentions in fitting.values() for m in mentions)]
    span = _reach(everything, _word_at(text, at))

    def here(mentions: Iterable[Mention]) -> list[Mention]:
        return [m for m in mentions if m.start < span[1] and span[0] < m.end]

    covered = gold is not None and bool(within([Mention(*span, "")], gold.regions))
    givers: dict[Key, list[str]] = {}
    readings: dict[Key, SpanReading] = {}
    errors: set[Key] = set()
    for name, annotation in seen.items():
        on_gold, classes = classify(gold.mentions if gold else (), annotation.mentions)
        for mention in here(fitting[name]):
            givers.setdefault(mention.key, []).append(name)
            error = classes[mention] if covered else None
            readings.setdefault(mention.key, SpanReading(mention, (), error))
        judged = [(m, side[m]) for side in (on_gold, classes) for m in here(side) if m.fits(text)]
        errors |= {m.key for m, error in judged if covered and error != "correct"}
    systems = {key: tuple(dict.fromkeys(names)) for key, names in givers.items()}
    golds = [SpanReading(m, systems.pop(m.key, ()), None, stored[m]) for m in sorted(here(stored))]
    others = [replace(readings[key], systems=names) for key, names in systems.items()]
    return Place(
        document,
        span,
        golds,
        sorted(others, key=lambda reading: (-len(reading.systems), reading.mention.key)),
        tuple(name for name in seen if not here(fitting[name])),
        sorted(errors),
        covered,
    )


def _word_at(text: str, at: int) -> Span:
    at = max(0, min(at, len(text) - 1))
    near = words(text, (max(0, at - 100), min(len(text), at + 100)))
    return next((word for word in near if word[0] <= at < word[1]), (at, min(at + 1, len(text))))


def _reach(mentions: list[Mention], span: Span) -> Span:
    """Stretches a span over the mentions that it touches, and then over those that they touch."""
    for _ in range(2):
        touching = (m for m in mentions if m.start < span[1] and span[0] < m.end)
        spans = [span, *((m.start, m.end) for m in touching)]
        span = min(start for start, _ in spans), max(end for _, end in spans)
    return span


def offered_causes(study: Study, place: Place) -> list[str]:
    """Returns the causes that can apply. Only a linked name has a knowledge graph to blame."""
    linked = any(reading.mention.link for reading in (*place.gold, *place.others))
    graph = linked or cause_at(study, place) == "knowledge graph"
    return [cause for cause in CAUSES if graph or cause != "knowledge graph"]


def cause_at(study: Study, place: Place) -> str | None:
    """Returns the cause that was marked for an error at a place."""
    return cause_of(study, place.document.id, place.errors)


def mark_cause(study: Study, place: Place, cause: str | None) -> None:
    """Saves the cause of all the errors at a place. None takes it back."""
    save_cause(study, place.document.id, place.errors, cause)
