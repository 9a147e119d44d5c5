"""A gold that the user makes, one randomly drawn passage at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scoring.table import Ints
from scoring.voting import without_overlaps
from tagwise.corpus.labels import in_order
from tagwise.corpus.model import Annotation, Mention
from tagwise.decide.evidence import gold_evidence, single_taggers, standard_comparison
from tagwise.decide.group_draws import drawn_for, in_turn
from tagwise.decide.passages import LENGTH, passages
from tagwise.derived.passage_gold import add_passage, finished_passages, passage_layer, passage_log
from tagwise.errors import TagwiseError
from tagwise.judgements.passages import Draft, drafts, marked_passages, note_passage, open_draft
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.coverage import shared_parts
from tagwise.query.selection import selection_mark
from tagwise.query.study_labels import labels_to_mark
from tagwise.query.versions import revisions
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted


@dataclass(frozen=True, slots=True)
class GoldPassage:
    """A passage to mark. Its mentions have offsets into the document."""

    document: str
    slot: int
    start: int
    end: int
    text: str
    mentions: tuple[Mention, ...] = ()
    suggested: bool = False

    def marks(self, mentions: Iterable[Mention]) -> list[tuple[int, int, str]]:
        """Returns the start, end and label of mentions, in code points of the passage."""
        return [
            (m.start - self.start, min(m.end, self.end) - self.start, m.label) for m in mentions
        ]


def unmarked_labels(study: Study, choices: Choices) -> list[str]:
    """Returns the chosen labels that were not on offer in some passage of the chosen gold."""
    if choices.gold is None or choices.gold != passage_layer(study):
        return []
    return in_order(
        label for done in finished_passages(study) for label in set(choices.labels) - {*done.labels}
    )


def current_passage(study: Study, choices: Choices, *, suggest: bool) -> GoldPassage | None:
    """Returns the one being worked on, else the next that is drawn. None when all are done."""
    log = passage_log(study)
    done = {(passage.document, passage.slot) for passage in log}
    for document, slot, suggested, mentions in drafts(study):
        is_open = (document, slot) not in done and document in catalogue(study).index
        if is_open and (passage := _passage(study, document, slot)):
            return replace(passage, mentions=mentions, suggested=suggested)
    ids, documents, slots = _order(study, choices)
    for place in in_turn(study, log, ids, documents):
        document, slot = ids[documents[place]], int(slots[place])
        if (document, slot) not in done and (passage := _passage(study, document, slot)):
            return _with_suggestions(study, choices, passage) if suggest else passage
    return None


def save_draft(study: Study, passage: GoldPassage, marks: Iterable[Sequence[Any]]) -> None:
    """Keeps a passage's marks: start, end and label, in code points of the passage."""
    mentions = tuple(_mentions(passage, marks))
    open_draft(study, Draft(passage.document, passage.slot, passage.suggested, mentions))


def finish(
    study: Study, passage: GoldPassage, marks: Iterable[Sequence[Any]], labels: Sequence[str]
) -> None:
    """Adds the passage to the gold, with these marks. `labels` are those that were on offer."""
    mentions = _mentions(passage, marks)
    with study.transaction():
        add_passage(study, passage.document, (passage.start, passage.end), mentions)
        _note(study, passage, skipped=False, labels=list(labels))


def skip(study: Study, passage: GoldPassage) -> None:
    """Leaves a passage out of the gold, and notes that."""
    _note(study, passage, skipped=True, marks=passage.marks(passage.mentions))


def progress(study: Study, choices: Choices) -> str:
    """Says how exact the scores are so far, and how many more passages would halve the interval."""
    done, layer = len(finished_passages(study)), passage_layer(study)
    if not done:
        return "No passage is finished yet. About thirty give first scores."
    text = f"{counted(done, 'passage')} finished."
    choices = replace(choices, gold=layer, systems=tuple(s for s in choices.systems if s != layer))
    if not choices.systems or standard_comparison(study, choices).documents.empty:
        return f"{text} Scores appear once the taggers have run on these documents."
    evidence = gold_evidence(study, choices)
    if not evidence.enough:
        spread = "passages" if evidence.unit == "passage" else "documents (or nearly all)"
        return f"{text} Scores need more: names from at least ten {spread}."
    best = evidence.estimates.table().iloc[0]
    more, left = 3 * done, len(_order(study, choices)[2]) - done
    return (
        f"{text} The best score is {best['f']:.1f}, give or take "
        f"{(best['f_high'] - best['f_low']) / 2:.1f} (95% interval). About {more:,} more passages "
        f"would halve that{'' if more <= left else ', but the tagged texts do not have so many'}."
    )


def _order(study: Study, choices: Choices) -> tuple[list[str], Ints, Ints]:
    """Shuffles every slot of the documents that all taggers finished.

    Returns the documents' ids, and for each slot in turn its document's number and its own.
    """
    systems = [name for name in choices.systems if not study.layer(name).by_people]

    def shuffle() -> tuple[list[str], Ints, Ints]:
        ids, lengths = covered_by_all(study, systems), catalogue(study)["length"]
        lengths = lengths.reindex(ids) if len(ids) else lengths
        ends = {id_: parts[-1][1] for id_, parts in shared_parts(study, systems).items() if parts}
        read = np.array([ends.get(str(id_), length) for id_, length in lengths.items()], np.int64)
        counts = -(-read // LENGTH)
        documents = np.repeat(np.arange(len(counts)), counts)
        slots = np.arange(len(documents)) - (counts.cumsum() - counts)[documents]
        order = np.random.default_rng(study.settings.seed).permutation(len(slots))
        return lengths.index.tolist(), documents[order], slots[order]

    state = revisions(study, systems), study.settings.seed
    return get_or_compute("passage order", state, shuffle, lambda order: 40 * len(order[1]))


def _passage(study: Study, id_: str, slot: int) -> GoldPassage | None:
    document = study.document(id_)
    if (span := passages(document).get(slot)) is None:
        return None
    return GoldPassage(id_, slot, *span, document.text[slice(*span)])


def _with_suggestions(study: Study, choices: Choices, passage: GoldPassage) -> GoldPassage:
    """The names that at least half of the taggers found."""
    document, layers = View(study, replace(choices, gold=None)).document(
        passage.document, single_taggers(study, choices)
    )
    labels = [label.name for label in labels_to_mark(study, choices)]
    start, end = passage.start, passage.end
    ballots = []
    for annotation in layers.values():
        inside = (m for m in annotation.mentions if start <= m.start < m.end <= end)
        ballots.append(Annotation(tuple(m for m in inside if m.label in labels)))
    mentions = without_overlaps(document.text, ballots, max(1, (len(ballots) + 1) // 2))
    return replace(passage, mentions=tuple(mentions), suggested=bool(ballots))


def _mentions(passage: GoldPassage, marks: Iterable[Sequence[Any]]) -> list[Mention]:
    marked = sorted({Mention(int(start), int(end), str(label)) for start, end, label in marks})
    if not all(mention.inside(passage.text) for mention in marked):
        raise TagwiseError("A name lies outside the passage. Reload the page and mark it again.")
    return [Mention(passage.start + m.start, passage.start + m.end, m.label) for m in marked]


def _note(study: Study, passage: GoldPassage, **facts: object) -> None:
    place = passage.document, passage.slot
    others = [done for done in marked_passages(study) if (done.document, done.slot) != place]
    if group := drawn_for(study, others, passage.document):
        facts["for"] = group
    if study.selection:
        facts["among"] = selection_mark(study)
    says = {"slot": passage.slot, "suggested": passage.suggested, **facts}
    note_passage(study, passage.document, (passage.start, passage.end), says)
