"""Judges facts: a whole triple of entity, slot and value must be in the gold."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from scoring.tasks import MISSED, RIGHT, SURPLUS
from tagwise.corpus.facts import HOP, SUBJECT, Fact, slot_key, value_key

Index = Mapping[tuple[str, str], Sequence[str]]
"""Values by the keys of entity and slot."""


@dataclass(frozen=True)
class Query:
    """Which facts are asked for. All others are left out of the scores."""

    slots: tuple[str, ...]
    """One such as 'children > birthplace' takes two hops."""
    single: tuple[str, ...] = ()
    """Slots with one answer. Several values in the gold are then spellings of that answer."""
    gold_entities_only: bool = False

    @cached_property
    def names(self) -> dict[str, str]:
        """Each slot's name by its key."""
        return {slot_key(slot): slot for slot in self.slots}

    @cached_property
    def hops(self) -> list[tuple[str, str, str]]:
        """The name, and the keys of both slots, of each two-hop query."""
        parts = ((name, *key.partition(HOP)) for key, name in self.names.items())
        return [(name, first, second) for name, first, hop, second in parts if hop]


def index(facts: Iterable[Fact]) -> Index:
    values = defaultdict(list)
    for fact in facts:
        values[fact.key[:2]].append(fact.value)
    return values


def answers(facts: Sequence[Fact], query: Query, elsewhere: Index | None = None) -> list[Fact]:
    """Returns one document's facts in the queried slots, under the query's names for those.

    A second hop looks in the same document and, if that is silent, in `elsewhere`.
    """
    names = query.names
    asked = [f._replace(slot=names[slot_key(f.slot)]) for f in facts if slot_key(f.slot) in names]
    here = index(facts) if query.hops else {}
    for name, first, second in query.hops:
        for fact in facts:
            if slot_key(fact.slot) == first:
                step = value_key(fact.value), second
                values = here.get(step) or (elsewhere or {}).get(step, ())
                asked += (Fact(fact.entity, name, value) for value in values)
    return asked


def judge(
    gold: Sequence[Fact], predicted: Sequence[Fact], query: Query, entities: Iterable[str]
) -> list[tuple[str, Fact]]:
    """Returns the outcome of each distinct fact among one document's `answers`.

    `entities` are all that the gold says anything about in this document.
    """
    known = {value_key(entity) for entity in entities}
    if known == {SUBJECT}:
        predicted = [fact._replace(entity=SUBJECT) for fact in predicted]
    elif query.gold_entities_only:
        predicted = [fact for fact in predicted if value_key(fact.entity) in known]
    single = {slot_key(slot) for slot in query.single}

    def question(key: tuple[str, str, str]) -> tuple[str, ...]:
        return key[:2] if key[1] in single else key

    accepted = _distinct(gold)
    unanswered = {question(key): fact for key, fact in reversed(accepted.items())}
    verdicts = []
    for key, fact in _distinct(predicted).items():
        right = key in accepted and unanswered.pop(question(key), None) is not None
        verdicts.append((RIGHT if right else SURPLUS, fact))
    return verdicts + [(MISSED, fact) for fact in reversed(unanswered.values())]


def _distinct(facts: Iterable[Fact]) -> dict[tuple[str, str, str], Fact]:
    first: dict[tuple[str, str, str], Fact] = {}
    for fact in facts:
        first.setdefault(fact.key, fact)
    return first
