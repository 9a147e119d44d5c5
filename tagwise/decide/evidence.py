"""What is known about the taggers' quality, from a gold or from their agreement."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ner_runners.trained import TRAINED
from ner_runners.training.lessons import decode_lessons
from scoring.counting import COUNTS, Scorer, within
from scoring.lenses.annotated_only import ANNOTATED_ONLY
from scoring.modes import MODES, Mode
from scoring.scores import Floats
from scoring.uncertainty import Estimates, paired_bootstrap
from scoring.voting import vote, vote_on_names
from tagwise.compare.comparison import Comparison
from tagwise.compare.offset_audit import marked_parts
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation, Document, Mention, Span
from tagwise.corpus.regions import shared_regions
from tagwise.decide.passages import passages_in
from tagwise.jobs.plan import stored_settings
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.coverage import without_positions
from tagwise.query.derived_tables import derived_table, only
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.store.tagger_data import OPTION, read_data

Source = Literal["gold", "answers", "agreement"]
ENOUGH_UNITS = 10
"""Fewer documents or passages than this say too little about the rest."""
_MOST = 0.8
STEEPEST = 0.5
"""Errors are taken to fall at most with this power of the amount that a model learns from."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Estimates, and what they rest on."""

    source: Source
    estimates: Estimates
    mode: Mode
    documents: int
    names: int
    """The gold's names, or the answers that count."""
    enough: bool
    """Whether there is enough of it to trust the intervals."""
    unit: str = "document"
    units: NDArray[np.int32] | None = None
    """With a gold: TP, FP and FN for each resampled unit and each system."""
    of_all_names: bool = True
    """Whether recall is of all real names, and not only of those that some tagger found."""
    safe: tuple[str, ...] = ()
    """With answers that settle the choice: the systems that are safe to take, the best first."""

    @property
    def recall_of(self) -> str:
        return "all names" if self.of_all_names else "names found"


def kept_evidence(
    study: Study, choices: Choices, name: Hashable, work_out: Callable[[], Evidence]
) -> Evidence:
    """Returns `work_out()`, kept in memory for these choices until a layer changes."""
    key = name, choices.gold, choices.systems, choices.labels, choices.mode, choices.beta
    state = View.comparing(study, choices).revisions([choices.gold, *choices.systems])
    return get_or_compute(key, state, work_out, _size)


def standard_comparison(study: Study, choices: Choices) -> Comparison:
    """Returns the comparison on which a decision may rest."""
    return Comparison(study, choices).standard


def gold_evidence(study: Study, choices: Choices) -> Evidence:
    """Returns a paired bootstrap over documents.

    Passages of one document resemble each other, so they are resampled together. Only where the
    gold reaches into a handful of documents that make up most of the corpus are passages the unit:
    the question then is about the rest of these very texts.
    """

    def work_out() -> Evidence:
        comparison = standard_comparison(study, choices)
        documents = comparison.documents
        units = comparison.by_document().astype(np.float64)
        scores, draws = paired_bootstrap(units, choices.beta)
        names, unit = int(units[:, 0, [0, 2]].sum()), "document"
        lengths = catalogue(study)["length"]
        if 0 < len(documents) < ENOUGH_UNITS and lengths[documents].sum() >= _MOST * lengths.sum():
            units, unit = _by_passage(comparison), "passage"
            centre, draws = paired_bootstrap(units, choices.beta)
            draws += scores - centre
        room = tuple(_room_to_gain(comparison, system) for system in choices.systems)
        estimates = Estimates(choices.systems, scores, draws, room=room)
        enough = int(units.any(axis=(1, 2)).sum()) >= ENOUGH_UNITS
        counts = units.astype(np.int32)
        return Evidence(
            "gold", estimates, comparison.mode, len(documents), names, enough, unit, counts
        )

    return kept_evidence(study, choices, "gold evidence", work_out)


def marked_characters(study: Study, choices: Choices) -> int:
    """Returns how much text is scored against the gold: its passages, where it has only those."""
    comparison = standard_comparison(study, choices)
    cut_short = ANNOTATED_ONLY.name in choices.lenses

    def measure(batch: Sequence[Annotated]) -> pd.DataFrame:
        rows = []
        for document, layers in batch:
            parts = marked_parts(layers[comparison.gold], stops_early=cut_short)
            spans = [(0, len(document.text))] if parts is None else parts
            rows += [(document.id, start, min(end, len(document.text))) for start, end in spans]
        table = pd.DataFrame(rows, columns=["document", "start", "end"])
        return table.astype({"start": int, "end": int})

    def add_up() -> int:
        table = derived_table(View(study, Choices()), key, [comparison.gold], measure)
        marked = only(table, document=comparison.documents).itertuples(index=False)
        parts = comparison.view.parts
        read = (shared_regions([(start, end)], parts.get(id_)) for id_, start, end in marked)
        return sum(end - start for spans in read for start, end in spans or ())

    key = "marked parts", cut_short
    return get_or_compute(key, comparison.state, add_up)


def single_taggers(study: Study, choices: Choices) -> tuple[str, ...]:
    """Returns the chosen systems that are not made of others."""
    layers = study.layers()
    return tuple(name for name in choices.systems if not layers[name].is_combined)


def majority(taggers: int) -> int:
    """Returns how many taggers must have found a name for agreement to be measured against it."""
    return max(2, (taggers + 1) // 2)


def agreement_evidence(study: Study, choices: Choices) -> Evidence:
    """Returns each tagger's F1 against the names that a `majority` found.

    A ranking needs three taggers.

    Votes are left out, since they agree with their members by design.
    """
    systems = single_taggers(study, choices)
    choices = replace(choices, gold=None, systems=systems)
    unplaced = "anchor" not in choices.lenses and without_positions(study, systems)
    mode = MODES["bag" if unplaced else "exact" if choices.mode == "iob" else choices.mode]
    elect = vote if mode.pairing else vote_on_names

    def count(batch: Sequence[Annotated]) -> pd.DataFrame:
        scorer = Scorer(
            [document for document, _ in batch],
            [Annotation(elect(d.text, a.values(), majority(len(systems)))) for d, a in batch],
            {name: [layers[name] for _, layers in batch] for name in systems},
        )
        return pd.concat(scorer.count(name, mode).assign(system=name) for name in systems)

    def work_out() -> Evidence:
        rows = derived_table(
            View.comparing(study, choices), ("majority", mode.name), systems, count
        )
        rows, documents = only(rows, label=choices.labels), covered_by_all(study, list(systems))
        units = np.stack([_summed(only(rows, system=[name]), documents) for name in systems], 1)
        estimates = Estimates(systems, *paired_bootstrap(units, beta=1))
        enough = int(units.any(axis=(1, 2)).sum()) >= ENOUGH_UNITS
        return Evidence("agreement", estimates, mode, len(documents), 0, enough)

    return kept_evidence(study, choices, "agreement evidence", work_out)


def _size(evidence: Evidence) -> int:
    units = 0 if evidence.units is None else evidence.units.nbytes
    return evidence.estimates.draws.nbytes + units


def _summed(counts: pd.DataFrame, documents: pd.Index) -> Floats:
    """TP, FP and FN for each of the documents, over all labels."""
    sums = counts.groupby("document", observed=True)[COUNTS].sum()
    return sums.reindex(documents, fill_value=0).to_numpy(np.float64)


def _by_passage(comparison: Comparison) -> Floats:
    """Counts each passage of the gold as if it were a document."""
    layers = [comparison.gold, *comparison.systems]
    pieces: list[Document] = []
    by_layer: dict[str, list[Annotation]] = {name: [] for name in layers}
    for document, annotations in comparison.view.annotated(layers, comparison.documents):
        spans = passages_in(document, annotations[comparison.gold].regions)
        whole = annotations[comparison.gold].regions is None
        pieces += [Document(str(len(pieces) + n), document.text) for n in range(len(spans))]
        for name in layers:
            by_layer[name] += _split_by_span(annotations[name].mentions, spans, keep_all=whole)
    scorer = Scorer(pieces, by_layer.pop(comparison.gold), by_layer)
    mode = MODES["exact"] if comparison.mode.on_tokens else comparison.mode
    return scored_units(scorer, comparison.choices, mode, [piece.id for piece in pieces])


def scored_units(scorer: Scorer, choices: Choices, mode: Mode, ids: list[str]) -> Floats:
    """Returns TP, FP and FN in the chosen labels, for each of these documents and each system."""
    tables = (only(scorer.count(system, mode), label=choices.labels) for system in choices.systems)
    return np.stack([_summed(table, pd.Index(ids, dtype="str")) for table in tables], 1)


def _split_by_span(
    mentions: Sequence[Mention], spans: list[Span], *, keep_all: bool
) -> list[Annotation]:
    """Returns for each span the mentions that start in it. With `keep_all`, one that starts in no
    span goes to the span before it, or else to the first."""
    starts = [start for start, _ in spans]
    by_span: list[list[Mention]] = [[] for _ in spans]
    for mention in mentions if spans else ():
        number = max(0, bisect_right(starts, mention.start) - 1)
        if keep_all or spans[number][0] <= mention.start < spans[number][1]:
            by_span[number].append(mention)
    return [Annotation(tuple(inside)) for inside in by_span]


def _room_to_gain(comparison: Comparison, system: str) -> float:
    """Returns the largest share of a trained model's scored errors that it may really avoid.

    In the passages that it learned from, its layer holds the names of copies that learned from
    less, so its cross-validated score may be too low.
    """
    settings = stored_settings(comparison.view.study.layer(system))
    if not settings or settings.tagger != TRAINED.name or "folds" not in settings.options:
        return 0
    seen_by_a_copy = 1 - 1 / settings.options["folds"]
    share = _share_learned(comparison, str(settings.options.get(OPTION)))
    return float(share * (1 - seen_by_a_copy**STEEPEST))


def _share_learned(comparison: Comparison, key: str) -> float:
    """The share of the gold's scored names that stand in the lessons with this key."""
    view, gold = comparison.view, comparison.gold
    lessons = decode_lessons(read_data(view.study, key) or b"[]")

    def count(batch: Sequence[Annotated]) -> pd.DataFrame:
        rows = []
        for document, layers in batch:
            here = (x for x in lessons if document.text.startswith(x.text, x.start))
            spans = [(x.start, x.start + len(x.text)) for x in here]
            names = [m for m in layers[gold].mentions if m.label in comparison.choices.labels]
            rows.append((document.id, len(names), len(within(names, spans)) if spans else 0))
        table = pd.DataFrame(rows, columns=["document", "names", "learned"])
        return table.astype({"names": int, "learned": int})

    name = "learned from", key, comparison.choices.labels
    rows = only(derived_table(view, name, [gold], count), document=list(comparison.documents))
    return float(rows["learned"].sum() / max(1, rows["names"].sum()))
