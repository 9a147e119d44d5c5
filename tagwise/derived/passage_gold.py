"""The gold that consists of marked passages.

Every version of it holds all of the passages, so that they differ by their corrections alone.
"""

from collections.abc import Sequence
from operator import attrgetter

from tagwise.corpus.model import Annotation, Layer, Mention, Span
from tagwise.judgements.passages import Draft, MarkedPassage, marked_passages, open_draft
from tagwise.query.choices import Choices, versions
from tagwise.store.judgements import Judgement
from tagwise.store.study import Study


def passage_layer(study: Study) -> str | None:
    """Returns the layer that passages go into: its newest version, if it has been corrected."""
    layers = study.layers()
    roots = {name for name, layer in layers.items() if layer.kind == "passages"}
    line = [name for name in layers if roots and roots.intersection(versions(study, name))]
    gold = study.settings.gold
    return gold if gold in line else next(reversed(line), None)


def passage_log(study: Study) -> list[MarkedPassage]:
    """Returns the passages finished or skipped, in order, as far as the layer still has them."""
    passages, layer = marked_passages(study), passage_layer(study)
    stored = study.annotations(layer, [x.document for x in passages]) if layer else {}
    covered = {(id_, span) for id_, gold in stored.items() for span in gold.regions or ()}
    return [x for x in passages if x.skipped or (x.document, x.span) in covered]


def finished_passages(study: Study) -> list[MarkedPassage]:
    """Returns those of the `passage_log` that were not skipped."""
    return [passage for passage in passage_log(study) if not passage.skipped]


def add_passage(study: Study, document: str, span: Span, mentions: Sequence[Mention]) -> None:
    """Adds a passage to what the gold covers. A study without a gold takes this one."""
    study = study.whole
    with study.transaction():
        had_gold, layer = Choices.saved(study).gold, passage_layer(study)
        if layer is None:
            layer = study.free_layer_name("my gold")
            study.save_layer(Layer(layer, "passages", {"seed": study.settings.seed}))
        for version in versions(study, layer):
            rest = _without(study, version, document, span)
            regions = tuple(sorted([*(rest.regions or ()), span]))
            names = sorted([*rest.mentions, *mentions], key=attrgetter("key"))
            study.put(version, {document: Annotation(tuple(names), regions)})
        study.settings.gold = had_gold or layer


def reopen_passage(study: Study, judgement: Judgement) -> None:
    """Takes a passage out of the gold again, and opens a draft with its marks."""
    passage, layer = MarkedPassage.of(judgement), passage_layer(study)
    id_, (start, end) = passage.document, passage.span
    marks = judgement.says.get("marks", ())
    mentions = [Mention(start + first, start + last, label) for first, last, label in marks]
    if layer and not passage.skipped:
        stored = study.annotations(layer, [id_]).get(id_, Annotation()).mentions
        mentions = [m.at(m.start, min(m.end, end)) for m in stored if start <= m.start < end]
        for version in versions(study, layer):
            if (rest := _without(study, version, id_, passage.span)).regions:
                study.put(version, {id_: rest})
            else:
                study.uncover(version, [id_])
    open_draft(study, Draft(id_, passage.slot, passage.suggested, tuple(mentions)))


def _without(study: Study, layer: str, document: str, span: Span) -> Annotation:
    stored = study.annotations(layer, [document]).get(document, Annotation())
    return Annotation(
        tuple(m for m in stored.mentions if not span[0] <= m.start < span[1]),
        tuple(region for region in stored.regions or () if region != span),
    )
