"""What a tagger's layer holds so far, and what it took."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ner_runners import taggers
from ner_runners.base import OWN, Settings, Tagger
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.layer_descriptions import other_models
from tagwise.corpus.model import Layer
from tagwise.jobs.character_limit import CUT_AT, beginnings, completable
from tagwise.jobs.language import texts_in
from tagwise.jobs.models_used import (
    LeftOut,
    ModelUse,
    left_out,
    model_label,
    models_used,
    read_as_another,
    to_tag_again,
)
from tagwise.jobs.plan import lengths_for, stored_settings
from tagwise.jobs.status import Job, jobs, texts_of
from tagwise.query.choices import Choices
from tagwise.query.derived_tables import derived_table
from tagwise.query.view import View
from tagwise.store.study import LayerSize, Study
from tagwise.wording import counted, duration, listed


class Asked(NamedTuple):
    """What a language model used and made up for one document."""

    tokens: int
    invented: list[str]


@dataclass(frozen=True, slots=True)
class Outcome:
    layer: Layer
    tagger: Tagger
    settings: Settings
    job: Job | None
    size: LayerSize
    left: int
    """The documents that it could cover and does not, failed ones included."""
    failures: dict[str, str]
    asked: dict[str, Asked]
    beginnings: int
    """The long texts of which it has only the beginning, for a host's limit."""
    completable: int
    """Those of them that can be tagged whole here."""
    left_out: LeftOut
    """The texts for which it has no model. They are not among those `left`."""
    again: set[str]
    """The texts whose language was changed after they were tagged, to one with another model."""
    misread: dict[str, int]
    """How many texts it has in each language for which it has no model."""
    models: list[ModelUse]
    """The models that have read its texts, if it has others than the main."""

    @property
    def language_notes(self) -> list[str]:
        """Sentences on which model read which texts, and which texts the wrong one read."""
        uses = [
            f"{model_label(str(use.provenance['model']), use.language)} on {texts_in(use.texts)}"
            for use in self.models
        ]
        notes = [f"It ran {listed(uses)}."] if uses else []
        if self.again:
            texts = counted(len(self.again), "text")
            notes.append(f"The language of {texts} was changed after tagging.")
        if self.misread:
            notes.append(f"It read {texts_in(self.misread)} with a model for another language.")
        return notes

    @property
    def invented(self) -> list[tuple[str, str]]:
        """Each document's id with a name that was listed for it and is not in it."""
        return [(id_, name) for id_, asked in self.asked.items() for name in asked.invented]

    @property
    def sentence(self) -> str:
        size, device = self.size, self.layer.provenance.get("device")
        device = device or next((use.provenance.get("device") for use in self.models), None)
        noun = "page" if self.layer.task == "content" else "text"
        text = counted(size.documents + self.left + len(self.left_out), noun)
        text = f"{size.documents:,} of {text}" if self.left or self.left_out else text
        if self.layer.task == "ner":
            text = f"{counted(size.mentions, 'name')} in {text}"
        if size.seconds:
            text += f", in {duration(size.seconds)}" + (f" on the {device}" if device else "")
        if tokens := sum(asked.tokens for asked in self.asked.values()):
            text += f", for {counted(tokens, 'token')}"
        if self.beginnings:
            text += (
                f". Of {counted(self.beginnings, 'long text')} only the beginning was tagged, "
                f"within the server's limit of {self.layer.provenance[CUT_AT]:,} characters"
            )
        return f"{text}."


def outcomes(study: Study, task: str | None = None) -> list[Outcome]:
    """Returns the outcome of each layer that a job made for this task, newest first."""
    latest = {job.layer: job for job in jobs(study)}
    results = []
    for name, layer in reversed(study.layers(None).items()):
        settings = stored_settings(layer)
        tagger = taggers().get(settings.tagger) if settings else None
        if settings and tagger and task in (None, "ner" if tagger.task == OWN else tagger.task):
            size = study.size(name)
            if layer.tokens_from:
                possible = sum(study.size(source).tokenised for source in layer.inputs)
            else:
                possible = len(lengths_for(study, layer))
            lacking, asked = left_out(study, layer), _asked(study, name, tagger)
            left = max(0, possible - size.documents - len(lacking))
            job, failures = latest.get(name), study.failures(name)
            partly = len(beginnings(study, layer)), len(completable(study, layer))
            results.append(
                Outcome(
                    layer,
                    tagger,
                    settings,
                    job,
                    size,
                    left,
                    failures,
                    asked,
                    *partly,
                    left_out=lacking,
                    again=to_tag_again(study, layer),
                    misread=read_as_another(study, layer),
                    models=models_used(study, layer) if other_models(layer) else [],
                )
            )
    return results


def rest_of_sample(study: Study, layer: str) -> set[str]:
    """Returns what the layer's last job did not get to, if that was for part of the corpus."""
    given = set(texts_of(study, layer) or ())
    rest = given and given.intersection(study.ids(None)) - study.covered(layer)
    return rest and rest - left_out(study, study.layer(layer)).languages.keys()


def _asked(study: Study, layer: str, tagger: Tagger) -> dict[str, Asked]:
    def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
        extras = ((document.id, layers[layer].extra) for document, layers in batch)
        rows = [
            (id_, json.dumps([sum(extra.get("usage", {}).values()), extra.get("invented", [])]))
            for id_, extra in extras
        ]
        return pd.DataFrame(rows, columns=["document", "asked"])

    if not tagger.remote:
        return {}
    rows = derived_table(View(study, Choices()), "asked", [layer], compute)
    return {id_: Asked(*json.loads(asked)) for id_, asked in rows.to_numpy()}
