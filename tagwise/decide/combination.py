"""A combination of a study's taggers, learned from the spot check's answers or from a gold."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from scoring.combination.combiner import FOLDS, Combiner, Judged, learn
from scoring.combination.features import TRAITS, tagger_weights
from scoring.counting import within
from scoring.matching import overlapping
from scoring.spot_check.sample import FEWEST_ANSWERS
from tagwise.compare.offset_audit import gold_stops_early, marked_parts
from tagwise.corpus.model import Annotation, Document, Layer, Span
from tagwise.corpus.regions import shared_regions
from tagwise.decide.evidence import ENOUGH_UNITS, single_taggers
from tagwise.decide.passages import passages_in
from tagwise.decide.spot_check import bounded_sample
from tagwise.derived.votes import seen_through, store_combined
from tagwise.errors import TagwiseError
from tagwise.judgements.answers import saved_answers
from tagwise.query.catalogue import covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.coverage import shared_parts, without_positions
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.store.tagger_data import OPTION, drop_unused_data, save_data
from tagwise.wording import listed

NAME = "Combination"

NameKey = tuple[int, int, str]
Known = dict[str, dict[NameKey, bool]]
"""By document, whether each of the names that were judged is right."""


def learned_layer(study: Study) -> str | None:
    """Returns the study's newest learned combination."""
    newest_first = reversed(study.layers().values())
    return next((layer.name for layer in newest_first if layer.kind == "combination"), None)


def add_combination(
    study: Study, choices: Choices, name: str | None = None, *, from_gold: bool | None = None
) -> str:
    """Learns which of the chosen taggers' names to keep, and stores those as a layer.

    It learns from the gold or from the answers, by default from whichever judges more names.
    A learned combination with that name is replaced.
    """
    study = study.whole
    name = (learned_layer(study) or study.free_layer_name(NAME)) if name is None else name.strip()
    if not name:
        raise TagwiseError("The combination needs a name.")
    if name in study.layers(None) and study.layer(name).kind != "combination":
        raise TagwiseError(f"The study already has a layer called {name}. Choose another name.")
    choices = _with_members(study, choices)
    answers = {} if from_gold else _from_answers(study, choices)
    gold, units, unfound = ({}, {}, 0.0) if from_gold is False else _from_gold(study, choices)
    by_gold = _size(gold) >= max(1, _size(answers))
    known = gold if by_gold else answers
    if _size(known) < FEWEST_ANSWERS:
        raise TagwiseError(
            f"A combination learns from at least {FEWEST_ANSWERS} names that are known to be right "
            f"or wrong, and there {'is' if _size(known) == 1 else 'are'} {_size(known)}. "
            "Answer more questions in the spot check, or add a gold."
        )
    provenance = seen_through(study, choices)
    members, plain = choices.systems, replace(choices, lenses=tuple(provenance["lenses"]))
    ids = dict.fromkeys([*known, *bounded_sample(study, covered_by_all(study, members))])
    documents = [
        Judged(
            d,
            [ballots[m] for m in members],
            known.get(d.id, {}),
            units.get(d.id) if by_gold else None,
        )
        for d, ballots in View.comparing(study, plain).annotated(members, ids)
    ]
    competing = choices.mode != "partial"
    unfound = unfound if by_gold else 0.0
    combiner = learn(documents, choices.labels, choices.beta, competing=competing, unfound=unfound)
    learned = {
        "from": "gold" if by_gold else "answers",
        "names": _size(known),
        "folds": min(FOLDS, len(combiner.rules) - 1),
        "beta": choices.beta,
        **_findings(combiner, documents),
    }
    with study.transaction():
        weights = save_data(study, combiner.encode())
        provenance |= {"labels": combiner.labels, "learned": learned, OPTION: weights}
        store_combined(study, Layer(name, "combination", provenance, inputs=members))
        drop_unused_data(study)
    return name


def what_it_learned(layer: Layer, names: Mapping[str, str] | None = None) -> str:
    """Says in a sentence what a learned combination keeps. `names` are shorter ones for members."""
    learned = layer.provenance["learned"]
    members = [(names or {}).get(member, member) for member in layer.made_from]
    whose = {"all": "all taggers", "some": "several taggers", "one": "only one"}
    shares = [
        f"{share:.0%} of {'those' if number else 'the names'} that {whose[finders]} found"
        for number, (finders, share) in enumerate(learned["kept"].items())
    ]
    clauses = [f"keep {listed(shares)}"] if shares else []
    if trust := learned["trust"]:
        clauses.append(f"trust {members[trust[0]]} most and {members[trust[1]]} least")
    if learned["wary"]:
        clauses.append(f"doubt names that {listed(learned['wary'], 'or')}")
    source = "names checked against the gold" if learned["from"] == "gold" else "answers"
    return f"From {learned['names']:,} {source} it learned to {'; to '.join(clauses) or 'vote'}."


def _with_members(study: Study, choices: Choices) -> Choices:
    """Only single taggers take part. Names that came without positions are placed first."""
    members = single_taggers(study, choices)
    if len(members) < 2:
        raise TagwiseError("A combination needs two or more taggers. Run another one first.")
    for member in members:
        if study.layer(member).task != "ner":
            raise TagwiseError(f"{member} does not hold names, so it cannot be combined.")
    if covered_by_all(study, members).empty:
        raise TagwiseError(f"No document is covered by all of {listed(members)}.")
    lenses = choices.lenses
    if "anchor" not in lenses and without_positions(study, filter(None, [*members, choices.gold])):
        lenses = ("anchor", *lenses)
    return replace(choices, systems=members, lenses=lenses)


def _from_answers(study: Study, choices: Choices) -> Known:
    """Only answers count that are about a name which one of these taggers found."""
    good = ("right", "extent") if choices.mode == "partial" else ("right",)
    given: Known = defaultdict(dict)
    for (id_, start, end, label), (judgement, _) in saved_answers(study).items():
        if judgement != "unsure" and label in choices.labels:
            given[id_][start, end, label] = judgement in good
    ids = covered_by_all(study, choices.systems).intersection(list(given))
    return {
        document.id: {
            name: given[document.id][name] for name in offered if name in given[document.id]
        }
        for document, ballots in View.comparing(study, choices).annotated(choices.systems, ids)
        if (offered := _name_keys(document, list(ballots.values()), choices.labels))
    }


class GoldLessons(NamedTuple):
    """What a gold teaches a combination."""

    known: Known
    units: dict[str, list[Span]]
    """By document, the stretches that cross-validation holds out as one."""
    unfound: float
    """The gold's names that no tagger found, for each one that some did."""


def _from_gold(study: Study, choices: Choices) -> GoldLessons:
    """Judges the taggers' names in the parts that people marked and that all taggers read."""
    if choices.gold is None:
        return GoldLessons({}, {}, 0)
    layers, view = [choices.gold, *choices.systems], View(study, choices)
    ids = bounded_sample(study, covered_by_all(study, layers))
    stops_early, read = gold_stops_early(study, choices), shared_parts(study, choices.systems)
    known, units, real, reached = {}, {}, 0, 0
    for document, annotations in view.annotated(layers, ids):
        marked = marked_parts(annotations[choices.gold], stops_early=stops_early)
        regions = shared_regions(marked, read.get(document.id))
        gold, *ballots = (
            Annotation(tuple(within(annotations[n].mentions, regions))) for n in layers
        )
        names = _name_keys(document, [gold], choices.labels)
        offered = _name_keys(document, ballots, choices.labels)
        if choices.mode == "partial":
            right, met = _touching(offered, names), _touching(names, offered)
        else:
            right = met = names & offered
        known[document.id] = {name: name in right for name in offered}
        real, reached = real + len(names), reached + len(met)
        # Passages of one document resemble each other, so they go together if there are enough.
        few = len(ids) < ENOUGH_UNITS
        units[document.id] = passages_in(document, regions) if few else [(0, len(document.text))]
    return GoldLessons(known, units, real / max(1, reached) - 1 if real else 0)


def _name_keys(
    document: Document, ballots: Sequence[Annotation], labels: Sequence[str]
) -> set[NameKey]:
    """Returns the key of each name with one of these labels that lies inside the text."""
    mentions = (mention for ballot in ballots for mention in ballot.mentions)
    return {m.key for m in mentions if m.label in labels and m.inside(document.text)}


def _touching(names: set[NameKey], others: set[NameKey]) -> set[NameKey]:
    """Returns those of the names that overlap one of the others with the same label."""
    codes = {label: code for code, label in enumerate({label for *_, label in names | others})}
    ordered, other_rows = list(names), [(codes[label], a, b) for a, b, label in others]
    rows = [(codes[label], start, end) for start, end, label in ordered]
    touched, _ = overlapping(*(np.array(r, np.int64).reshape(-1, 3) for r in (rows, other_rows)))
    return {ordered[row] for row in touched.tolist()}


def _size(known: Known) -> int:
    return sum(map(len, known.values()))


def _findings(combiner: Combiner, documents: Sequence[Judged]) -> dict[str, Any]:
    """Returns the facts for `what_it_learned`: the share of names `kept`, by how many taggers
    found them; the most and least trusted member; and the traits of names that it is `wary` of."""
    offered: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    for document, ballots, _, _ in documents[:300]:
        votes = Counter(
            n for ballot in ballots for n in _name_keys(document, [ballot], combiner.labels)
        )
        chosen = {mention.key for mention in combiner.keep(document, ballots)}
        for name, number in votes.items():
            group = "all" if number == len(ballots) else "some" if number > 1 else "one"
            offered[group] += 1
            kept[group] += name in chosen
    weights = combiner.rules[-1].weights
    trust = tagger_weights(weights, len(documents[0].ballots), len(combiner.labels))
    moved = sorted(zip(TRAITS, weights, strict=False), key=lambda x: x[1] - x[0].expected)
    clear_gap = trust.max() - trust.min() > 0.5
    return {
        "kept": {g: round(kept[g] / offered[g], 2) for g in ("all", "some", "one") if offered[g]},
        "trust": [int(trust.argmax()), int(trust.argmin())] if clear_gap else [],
        "wary": [t.words for t, weight in moved if t.words and weight < t.expected - 0.3][:2],
    }
