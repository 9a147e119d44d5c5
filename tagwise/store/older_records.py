"""Moves what formats 1 and 2 kept as records, and by layers' names, to its place in a study.

It works on a study with today's tables, and so serves an older study and an older archive alike.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tagwise.corpus.layer_descriptions import described_layer
from tagwise.corpus.model import Layer
from tagwise.store.judgements import Judgement
from tagwise.store.replies import SavedReply
from tagwise.store.settings import Saved, declaration

if TYPE_CHECKING:
    from tagwise.store.study import Study

_PEOPLES_FORMATS = ("TEI", "brat", "doccano", "Recogito CSV", "WebAnno TSV", "UIMA CAS")
"""Label Studio is not among them, since its predictions were not told from its annotations."""


def adopt_older_records(study: "Study") -> None:
    """Converts the layers and the records. Call it inside a transaction."""

    def take(kind: str) -> dict[str, Any]:
        records = study.records(kind).all()
        study.records(kind).clear()
        return records

    older, settings = study.layers(None), take("setting")
    for layer in older.values():
        study.save_layer(_with_origin(layer, older))
    _adopt_settings(study, settings)
    if (study.settings.goal, study.settings.mode) == ("network", "bag"):  # That goal's former mode.
        study.settings.mode = "partial"
    _withdraw_peoples_work(study, older)
    ids = {None, *study.ids(None)}
    judgements = [
        *_answers(take("spot check answer")),
        *_causes(take("error cause")),
        *_passages(take("gold passage")),
        *_drafts(settings),
        *_corrections(take("correction"), older),
        *_gold_corrections(take("gold correction"), older),
    ]
    study.judgements.restore(judgement for judgement in judgements if judgement.document in ids)
    study.entities.place(_by_name(take("name variant")))
    study.entities.identify(_by_name(take("name identifier")))
    for pair in take("names kept apart"):
        study.entities.keep_apart(*json.loads(pair))
    for request, reply in take("reply").items():
        study.replies.add(SavedReply(request, reply))
    texts = take("job texts")
    for name, job in take("job").items():
        if name in older and job.get("layer key") == older[name].id:
            study.save_note(name, "job", job)
            study.save_note(name, "job texts", texts.get(name))
    for key in set(study.records("state")) - {"identity", "corpus revision"}:
        del study.records("state")[key]


def _with_origin(older: Layer, layers: Mapping[str, Layer]) -> Layer:
    description = {"kind": older.kind, "task": older.task, "provenance": older.provenance}
    layer = described_layer(older.name, description)
    provenance = layer.provenance
    if (layer.kind, layer.task) == ("imported", "ner"):
        if provenance.get("format") in _PEOPLES_FORMATS:
            return replace(layer, kind="human", provenance={**provenance, "complete": False})
    elif layer.kind == "corrected" and (
        "file" in provenance or "starts_from" not in older.provenance
    ):
        return layer.detached()
    # A younger layer has only taken an input's name, unless this one was made again since.
    may_be_younger = layer.kind == "combination" or "file" in provenance
    if all(n in layers and (layers[n].id < older.id or may_be_younger) for n in layer.inputs):
        return layer
    return layer.detached()


def _adopt_settings(study: "Study", settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if setting := declaration(name):
            study.settings[setting] = value
    if spot_check := settings.get("spot check"):
        study.settings.update(
            spot_check_taggers=spot_check.get("taggers", []),
            spot_check_batches=spot_check.get("batches", []),
            spot_check_apart=spot_check.get("apart", []),
            spot_check_handed_out=spot_check.get("handed out", False),
        )
    for layer in study.layers().values():
        lost_its_tagger = layer.kind == "corrected" and layer.is_detached and layer.made_from
        if lost_its_tagger and "file" not in layer.provenance:
            study.settings[Saved.chosen_layer] = layer.name


def _withdraw_peoples_work(study: "Study", older: Mapping[str, Layer]) -> None:
    """It was a candidate without anyone saying so, and so was what had been combined from it."""
    withdrawn: set[str] = set()
    for name, layer in study.layers().items():
        was_a_tagger = layer.by_people and not older[name].by_people
        if was_a_tagger or (layer.is_combined and withdrawn.intersection(layer.inputs)):
            withdrawn.add(name)
    if withdrawn:
        study.settings.shown |= dict.fromkeys(sorted(withdrawn), False)


def _answers(records: Mapping[str, Any]) -> Iterator[Judgement]:
    for place, (answer, fix) in records.items():
        document, start, end, label = json.loads(place)
        yield Judgement("answer", document, start, end, label, {"answer": answer, "fix": fix})


def _causes(records: Mapping[str, Any]) -> Iterator[Judgement]:
    for place, cause in records.items():
        document, start, end, label = json.loads(place)
        yield Judgement("cause", document, start, end, label, {"cause": cause})


def _passages(records: Mapping[str, Any]) -> Iterator[Judgement]:
    for entry in records.values():
        says = {key: value for key, value in entry.items() if key not in ("document", "span")}
        start, end = entry["span"]
        yield Judgement("passage", entry["document"], start, end, says=says)


def _drafts(settings: Mapping[str, Any]) -> Iterator[Judgement]:
    """The one that was open comes last."""
    drafts = [settings.get("gold draft"), *settings.get("gold drafts set aside", ())]
    for draft in filter(None, reversed(drafts)):
        says = {key: draft[key] for key in ("slot", "suggested", "mentions")}
        yield Judgement("draft", draft["document"], says=says)


def _corrections(records: Mapping[str, Any], older: Mapping[str, Layer]) -> Iterator[Judgement]:
    """They belong to the one layer of corrected names that was still open."""
    for name, layer in older.items():
        if "starts_from" in layer.provenance and "file" not in layer.provenance:
            for record in records.values():
                start, end, label = record["edit"][:3]
                says = {key: record[key] for key in ("edit", "name", "was", "spared")}
                yield Judgement("correction", record["document"], start, end, label, says, name)
            return


def _gold_corrections(
    records: Mapping[str, Any], layers: Mapping[str, Layer]
) -> Iterator[Judgement]:
    for name, entries in records.items():
        for entry in entries if name in layers and "parent" in layers[name].provenance else ():
            says = {"removed": entry["removed"], "added": entry["added"]}
            yield Judgement("gold correction", entry["document"], says=says, layer=name)


def _by_name(records: Mapping[str, str]) -> dict[tuple[str, str], str]:
    return {tuple(json.loads(name)): value for name, value in records.items()}
