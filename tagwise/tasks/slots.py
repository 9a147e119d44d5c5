"""Slot fillers against a gold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from scoring.counting import COUNTS
from scoring.scores import score_table
from scoring.tasks import MISSED, RIGHT, SURPLUS
from scoring.tasks.slots import Index, Query, answers, index, judge
from tagwise.corpus.facts import SUBJECT, Fact, facts_of, slot_key, value_key
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.formats.fact_files import WITHOUT_TEXT
from tagwise.corpus.model import Annotation, Span
from tagwise.corpus.placing import NameFinder
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import coverage, covered_by_all, layer_size
from tagwise.query.choices import Choices
from tagwise.query.derived_tables import derived_table, only
from tagwise.query.versions import revisions
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.tasks.base import SCORE_COLUMNS, Evaluation, Highlight, Panel
from tagwise.wording import counted, listed

_NOTHING = Annotation()


def slot_layers(study: Study) -> list[str]:
    return [name for name in study.layers("slots") if layer_size(study, name).documents]


def slots_in(study: Study, layers: Iterable[str]) -> list[str]:
    """Returns the slots that these layers fill, each in the first of its spellings."""
    names: dict[str, str] = {}
    for layer in layers:
        for slot in sorted(_slot_counts(study, layer)["slot"].unique().tolist()):
            names.setdefault(slot_key(slot), slot)
    return list(names.values())


@dataclass(frozen=True)
class Slots(Evaluation):
    query: Query

    task = "slots"
    item = "fact"
    outcome_words = {outcome: outcome for outcome in (RIGHT, SURPLUS, MISSED)}  # noqa: RUF012

    @cached_property
    def view(self) -> View:
        return View(self.study, Choices())

    @cached_property
    def documents(self) -> pd.Index:
        """The documents to score. A table of facts also covers those for which it has no row."""
        if self._unplaced:
            return pd.Index([WITHOUT_TEXT])
        stated = [name for name in self.layers if name == self.gold or not self._is_table(name)]
        return covered_by_all(self.study, stated or self.layers[:1])

    def remarks(self) -> list[str]:
        remarks = super().remarks()
        remarks += [
            f"{system} has no rows for {counted(len(silent), 'text')}, which counts as finding "
            "nothing there."
            for system in self.systems
            if len(silent := self._silent(system))
        ]
        if self._unplaced:
            remarks.append(
                f"The facts of {listed(self._unplaced)} name no document, so each layer's facts "
                "are compared as one set."
            )
        if self.gold:
            filled = {slot_key(slot) for slot in slots_in(self.study, [self.gold])}
            needed = {name: {key} for key, name in self.query.names.items()}
            needed |= {name: {first, second} for name, first, second in self.query.hops}
            remarks += (
                f"The gold has no facts for the slot {name}."
                for name, keys in needed.items()
                if not keys <= filled and slot_key(name) not in filled
            )
        return remarks

    def counts(self, system: str) -> pd.DataFrame:
        def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
            tally = Counter(
                (annotated[0].id, fact.slot, outcome)
                for annotated in batch
                for outcome, fact in self._judge(annotated, system)
            )
            rows = [
                (*key, *(tally[*key, outcome] for outcome in (RIGHT, SURPLUS, MISSED)))
                for key in dict.fromkeys((id_, slot) for id_, slot, _ in tally)
            ]
            table = pd.DataFrame(rows, columns=["document", "label", *COUNTS])
            return table.astype(dict.fromkeys(COUNTS, "int32"))

        both = [self.truth, system]
        if self._unplaced:
            return compute([self.view.document(WITHOUT_TEXT, both)])
        # A second hop can reach into other documents, so any change redoes them all.
        versions = revisions(self.study, both) if self.query.hops else ()
        name = "facts", self.query, versions
        rows = only(derived_table(self.view, name, both, compute), document=self.documents)
        if len(silent := self._silent(system)):
            unanswered = only(
                derived_table(self.view, name, [self.truth], compute), document=silent
            )
            rows = pd.concat([rows, unanswered])
        return rows

    def scores(self) -> pd.DataFrame:
        """Returns a row for each slot, `micro`, and `macro`, the mean over slots."""
        counts = {system: self.counts(system) for system in self.systems}
        return score_table(counts, list(self.query.names.values()))[[*SCORE_COLUMNS, "total"]]

    def panels(self, document: str, system: str) -> list[Panel]:
        annotated = self.view.document(document, self.layers)
        text, layers = annotated[0].text, annotated[1]
        # The gold's spelling of a date or a name is the one most likely to stand in the text.
        spelled = {fact.key: fact for fact in facts_of(layers.get(self.gold or "", _NOTHING))}
        verdicts = [
            (outcome, fact._replace(value=spelled.get(fact.key, fact).value))
            for outcome, fact in self._judge(annotated, system)
        ]

        def panel(layer: str, without: str) -> Panel:
            facts = [(outcome, fact) for outcome, fact in verdicts if outcome != without]
            return Panel(layer, text, list(_marks(text, layers.get(layer, _NOTHING), facts)))

        if self.gold:
            return [panel(self.gold, without=SURPLUS), panel(system, without=MISSED)]
        return [panel(system, without=MISSED)]

    def outcomes(self, system: str, ids: Iterable[str]) -> pd.DataFrame:
        rows = [
            (annotated[0].id, system, *fact, outcome)
            for annotated in self.view.annotated([system, *self.layers[:1]], ids)
            for outcome, fact in sorted(self._judge(annotated, system), key=lambda v: v[1].key)
        ]
        table = pd.DataFrame(rows, columns=["Text", "System", "Entity", "Slot", "Value", "Outcome"])
        return table if self.gold else table.drop(columns="Outcome")

    def output(self, layer: str) -> pd.DataFrame:
        rows = [
            (document.id, layer, *fact)
            for document, layers in self.view.annotated([layer])
            if layer in layers
            for fact in facts_of(layers[layer]) or [Fact("", "", "")]
        ]
        return pd.DataFrame(rows, columns=["document", "layer", *Fact._fields])

    def amount(self, layer: str) -> int:
        return int(_slot_counts(self.study, layer)["facts"].sum())

    def _is_table(self, layer: str) -> bool:
        return bool(self.study.layer(layer).provenance.get("lists_only_facts"))

    @cached_property
    def _unplaced(self) -> list[str]:
        """The layers whose facts name no document, if those of another layer do."""
        unplaced = [
            name
            for name in self.layers
            if layer_size(self.study, name).documents == 1
            and self.study.covered(name) == {WITHOUT_TEXT}
        ]
        return unplaced if len(unplaced) < len(self.layers) else []

    def _all_facts(self, layer: str) -> Iterator[Fact]:
        for _, layers in self.view.annotated([layer]):
            yield from facts_of(layers.get(layer, _NOTHING))

    def _facts(self, annotated: Annotated, layer: str) -> list[Fact]:
        if self._unplaced:
            return list(self._all_facts(layer))
        return facts_of(annotated[1].get(layer, _NOTHING))

    def _silent(self, system: str) -> pd.Index:
        if self._unplaced:
            return self.documents[:0]
        covers = coverage(self.study, system)
        return self.documents.intersection(covers.index[~covers], sort=False)

    def _judge(self, annotated: Annotated, system: str) -> list[tuple[str, Fact]]:
        predicted = answers(self._facts(annotated, system), self.query, self._indexes.get(system))
        if self.gold is None:
            return [("", fact) for fact in predicted]
        facts = self._facts(annotated, self.gold)
        gold = answers(facts, self.query, self._indexes.get(self.gold))
        return judge(gold, predicted, self.query, (fact.entity for fact in facts))

    @cached_property
    def _indexes(self) -> dict[str, Index]:
        """Each layer's facts, from all documents, in the slots that second hops ask for."""
        slots = frozenset(second for _, _, second in self.query.hops)

        def read(layer: str) -> Index:
            facts = self._all_facts(layer)
            return get_or_compute(
                ("second hops", slots),
                self.view.revisions([layer]),
                lambda: index(fact for fact in facts if slot_key(fact.slot) in slots),
                lambda values: 400 * len(values),
            )

        return {layer: read(layer) for layer in self.layers} if slots else {}


def _marks(
    text: str, annotation: Annotation, verdicts: Sequence[tuple[str, Fact]]
) -> Iterator[Highlight]:
    """Yields a highlight for each entity's first mention, and for each value after it."""
    finder = NameFinder(text)
    stated = {
        (slot_key(m.slot), m.name(text)): (m.start, m.end) for m in annotation.mentions if m.slot
    }
    named: dict[str, Span | None] = {SUBJECT: None}
    for outcome, fact in verdicts:
        entity = value_key(fact.entity)
        if entity not in named:
            named[entity] = span = next(iter(finder.occurrences(fact.entity)), None)
            if span:
                yield Highlight(*span, entity=entity, clustered=True)
        places, (after, _) = finder.occurrences(fact.value), named[entity] or (0, 0)
        span = stated.get((slot_key(fact.slot), fact.value))
        span = span or next((s for s in places if s[0] >= after), places[-1] if places else None)
        if span:
            yield Highlight(
                span[0], span[1], outcome, fact.slot, None, entity, fact.slot, clustered=True
            )


def _slot_counts(study: Study, layer: str) -> pd.DataFrame:
    def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
        tally = Counter((d.id, f.slot) for d, layers in batch for f in facts_of(layers[layer]))
        rows = [(*key, facts) for key, facts in tally.items()]
        return pd.DataFrame(rows, columns=["document", "slot", "facts"]).astype({"facts": int})

    return derived_table(View(study, Choices()), "slots", [layer], compute)
