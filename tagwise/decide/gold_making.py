"""A gold that the user makes, one randomly drawn passage at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scoring.table import Ints
from scoring.voting import without_overlaps
from tagwise.corpus.labels import in_order
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.decide.evidence import gold_evidence, single_taggers, standard_comparison
from tagwise.decide.group_draws import drawn_for, in_turn
from tagwise.decide.passages import LENGTH, passages
from tagwise.decide.spot_check import seed
from tagwise.derived.gold_versions import versions
from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.coverage import shared_parts
from tagwise.query.study_labels import labels_to_mark
from tagwise.query.versions import revisions
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted

_LOG, _DRAFT = "gold passage", "gold draft"
_SET_ASIDE = "gold drafts set aside"
"""The drafts that were open when an earlier passage was reopened, the latest first."""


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

    @property
    def key(self) -> str:
        return f"{self.slot} {self.document}"

    def marks(self, mentions: Iterable[Mention]) -> list[tuple[int, int, str]]:
        """Returns the start, end and label of mentions, in code points of the passage."""
        return [
            (m.start - self.start, min(m.end, self.end) - self.start, m.label) for m in mentions
        ]


def own_layer(study: Study) -> str | None:
    """Returns the layer that passages go into: its newest version, if it has been corrected."""
    layers = study.layers()
    roots = {n for n, layer in layers.items() if layer.provenance.get("made_of") == "passages"}
    own = [name for name in layers if roots and roots & set(versions(study, name))]
    gold = study.settings.get("gold")
    return gold if gold in own else next(reversed(own), None)


def log(study: Study) -> dict[str, dict[str, Any]]:
    """Returns the passages finished or skipped, in order, as far as the layer still has them."""
    entries, layer = study.records(_LOG).all(), own_layer(study)
    found = study.annotations(layer, [e["document"] for e in entries.values()]) if layer else {}
    regions = {(id_, *span) for id_, own in found.items() for span in own.regions or ()}
    return {
        key: entry
        for key, entry in entries.items()
        if entry["skipped"] or (entry["document"], *entry["span"]) in regions
    }


def finished(study: Study) -> list[dict[str, Any]]:
    """Returns the entries of `log` that were not skipped."""
    return [entry for entry in log(study).values() if not entry["skipped"]]


def unmarked_labels(study: Study, choices: Choices) -> list[str]:
    """Returns the chosen labels that were not on offer in some passage of the chosen gold."""
    if choices.gold is None or choices.gold != own_layer(study):
        return []
    return in_order(x for e in finished(study) for x in choices.labels if x not in e["labels"])


def current_passage(study: Study, choices: Choices, *, suggest: bool) -> GoldPassage | None:
    """Returns the one being worked on, else the next that is drawn. None when all are done."""
    done = log(study)
    for draft in _drafts(study):
        known = draft["document"] in catalogue(study).index
        passage = _passage(study, draft["document"], draft["slot"]) if known else None
        if passage and passage.key not in done:
            mentions = tuple(Mention(*mention) for mention in draft["mentions"])
            return replace(passage, mentions=mentions, suggested=draft["suggested"])
    ids, documents, slots = _order(study, choices)
    for place in in_turn(study, done.values(), ids, documents):
        number, slot = documents[place], slots[place]
        if f"{slot} {ids[number]}" not in done and (
            found := _passage(study, ids[number], int(slot))
        ):
            return _with_suggestions(study, choices, found) if suggest else found
    return None


def save_draft(study: Study, passage: GoldPassage, marks: Iterable[Sequence[Any]]) -> None:
    """Keeps a passage's marks: start, end and label, in code points of the passage."""
    study.settings[_DRAFT] = {
        "document": passage.document,
        "slot": passage.slot,
        "suggested": passage.suggested,
        "mentions": [mention[:3] for mention in _mentions(passage, marks)],
    }


def has_draft(study: Study) -> bool:
    """Says whether there are marks in a passage that is not finished."""
    return bool(_drafts(study))


def finish(
    study: Study, passage: GoldPassage, marks: Iterable[Sequence[Any]], labels: Sequence[str]
) -> None:
    """Adds the passage to what the gold covers. A study without a gold takes this one.

    Earlier versions of the gold get it too, so that they differ by the corrections alone.
    """
    mentions = _mentions(passage, marks)
    with study.transaction():
        had_gold, layer = Choices.saved(study).gold, own_layer(study)
        if layer is None:
            layer = study.free_layer_name("my gold")
            study.save_layer(Layer(layer, "human", {"made_of": "passages", "seed": seed(study)}))
        for version in versions(study, layer):
            rest = _without(study, version, passage)
            regions = tuple(sorted([*(rest.regions or ()), (passage.start, passage.end)]))
            names = sorted([*rest.mentions, *mentions], key=lambda mention: mention[:3])
            study.put(version, {passage.document: Annotation(tuple(names), regions)})
        study.settings["gold"] = had_gold or layer
        _note(study, passage, skipped=False, labels=list(labels))


def skip(study: Study, passage: GoldPassage) -> None:
    """Leaves a passage out of the gold, and notes that."""
    with study.transaction():
        _note(study, passage, skipped=True, marks=passage.marks(passage.mentions))


def reopen_last(study: Study) -> None:
    """Takes the last passage out of the gold again, to be worked on with its marks.

    The passage that was open comes back after it, as it was left.
    """
    with study.transaction():
        for key, entry in list(log(study).items())[-1:]:
            del study.records(_LOG)[key]
            study.settings[_SET_ASIDE] = _drafts(study)
            study.settings.pop(_DRAFT, None)
            passage, layer = _passage(study, entry["document"], entry["slot"]), own_layer(study)
            if passage and entry["skipped"]:
                save_draft(
                    study, replace(passage, suggested=entry["suggested"]), entry.get("marks", ())
                )
            elif passage and layer:
                rest, id_ = _without(study, layer, passage), passage.document
                own = set(study.annotations(layer, [id_])[id_].mentions) - set(rest.mentions)
                save_draft(
                    study, replace(passage, suggested=entry["suggested"]), passage.marks(own)
                )
                for version in versions(study, layer):
                    if (rest := _without(study, version, passage)).regions:
                        study.put(version, {id_: rest})
                    else:
                        study.uncover(version, [id_])


def progress(study: Study, choices: Choices) -> str:
    """Says how exact the scores are so far, and how many more passages would halve the interval."""
    done, layer = len(finished(study)), own_layer(study)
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
    """Every slot of the documents that all taggers finished, shuffled: documents, then slots."""
    systems = [name for name in choices.systems if study.layer(name).kind != "human"]

    def shuffle() -> tuple[list[str], Ints, Ints]:
        ids, lengths = covered_by_all(study, systems), catalogue(study)["length"]
        lengths = lengths.reindex(ids) if len(ids) else lengths
        ends = {id_: parts[-1][1] for id_, parts in shared_parts(study, systems).items() if parts}
        read = np.array([ends.get(str(id_), length) for id_, length in lengths.items()], np.int64)
        counts = -(-read // LENGTH)
        documents = np.repeat(np.arange(len(counts)), counts)
        slots = np.arange(len(documents)) - (counts.cumsum() - counts)[documents]
        order = np.random.default_rng(seed(study)).permutation(len(slots))
        return lengths.index.tolist(), documents[order], slots[order]

    state = revisions(study, systems), seed(study)
    return get_or_compute("passage order", state, shuffle, lambda found: 40 * len(found[1]))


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
    ballots = [
        Annotation(
            tuple(m for m in own.mentions if start <= m.start < m.end <= end and m.label in labels)
        )
        for own in layers.values()
    ]
    mentions = without_overlaps(document.text, ballots, max(1, (len(ballots) + 1) // 2))
    return replace(passage, mentions=tuple(mentions), suggested=bool(ballots))


def _mentions(passage: GoldPassage, marks: Iterable[Sequence[Any]]) -> list[Mention]:
    own = sorted({Mention(int(start), int(end), str(label)) for start, end, label in marks})
    if not all(mention.inside(passage.text) for mention in own):
        raise TagwiseError("A name lies outside the passage. Reload the page and mark it again.")
    return [Mention(passage.start + m.start, passage.start + m.end, m.label) for m in own]


def _without(study: Study, layer: str, passage: GoldPassage) -> Annotation:
    old = study.annotations(layer, [passage.document]).get(passage.document, Annotation())
    return Annotation(
        tuple(m for m in old.mentions if not passage.start <= m.start < passage.end),
        tuple(span for span in old.regions or () if span != (passage.start, passage.end)),
    )


def _note(study: Study, passage: GoldPassage, **facts: object) -> None:
    entries = study.records(_LOG)
    entries.pop(passage.key, None)
    if group := drawn_for(study, entries.all().values(), passage.document):
        facts["for"] = group
    entries[passage.key] = {
        "document": passage.document,
        "slot": passage.slot,
        "span": (passage.start, passage.end),
        "suggested": passage.suggested,
        **facts,
    }
    place = passage.document, passage.slot
    others = [draft for draft in _drafts(study) if (draft["document"], draft["slot"]) != place]
    study.settings.pop(_DRAFT, None)
    study.settings.pop(_SET_ASIDE, None)
    if others:
        study.settings[_SET_ASIDE] = others


def _drafts(study: Study) -> list[dict[str, Any]]:
    """The newest of each passage, the open one first."""
    drafts = [study.settings.get(_DRAFT), *study.settings.get(_SET_ASIDE, ())]
    newest: dict[tuple[str, int], dict[str, Any]] = {}
    for draft in filter(None, drafts):
        newest.setdefault((draft["document"], draft["slot"]), draft)
    return list(newest.values())
