"""Which model has read which of a layer's texts, and which texts its tagger leaves out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from ner_runners import taggers
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.layer_descriptions import other_models
from tagwise.corpus.model import Layer
from tagwise.corpus.model_names import model_title
from tagwise.jobs import policy
from tagwise.jobs.language import languages_by_text, spoken_name, texts_in
from tagwise.jobs.routing import Routing, stored_routing, stored_settings
from tagwise.query.choices import Choices
from tagwise.query.derived_tables import derived_table
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import listed

READ_AS = "read_as"
"""In an annotation's `extra`: the language of the model that made it, unless that is the main."""


class ModelUse(NamedTuple):
    provenance: Mapping[str, Any]
    """As that of a layer which this model had made alone."""
    language: str
    """The one that it was loaded for."""
    texts: dict[str, int]
    """How many it has read, by language."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """The texts for which there is no model. It is false if there are none."""

    languages: dict[str, str]
    """By the text's id."""
    reason: str = ""

    def __len__(self) -> int:
        return len(self.languages)

    @property
    def counts(self) -> dict[str, int]:
        return Counter(self.languages.values())

    @property
    def sentence(self) -> str:
        return f"Left out {texts_in(self.counts)}: {self.reason}." if self else ""


def left_out(study: Study, layer: Layer, routing: Routing | None = None) -> LeftOut:
    """Returns the texts that the layer lacks, and for whose language it has no model.

    `routing` stands in for the layer's own. The layer need not be saved yet.
    """
    routing = routing or stored_routing(layer)
    if routing is None or not (languages := without_model(study, routing)):
        return LeftOut({})
    ids = set(languages) - _covered(study, layer)
    if layer.tokens_from and not layer.is_detached:
        ids &= study.covered(layer.tokens_from)
    lacking = {id_: code for id_, code in languages.items() if id_ in ids}
    return LeftOut(lacking, _reason(routing, set(lacking.values())))


def to_tag_again(study: Study, layer: Layer, routing: Routing | None = None) -> set[str]:
    """Returns the layer's texts that another model read than the one for their language."""
    if (routing := routing or stored_routing(layer)) is None:
        return set()
    main = routing.settings.language
    wanted = {code: route.language for code, route in routing.routes(study).items() if route}
    if not other_models(layer) and set(wanted.values()) <= {main}:
        return set()
    languages, read = languages_by_text(study), _read_as(study, layer)
    return {
        id_
        for id_ in _covered(study, layer) & languages.keys()
        if languages[id_] in wanted and wanted[languages[id_]] != read.get(id_, main)
    }


def read_as_another(study: Study, layer: Layer) -> dict[str, int]:
    """Counts, by language, the layer's texts that it would leave out now, as after a correction."""
    routing = stored_routing(layer)
    if routing is None or not (languages := without_model(study, routing)):
        return {}
    covered, read = _covered(study, layer), _read_as(study, layer)
    return Counter(c for id_, c in languages.items() if id_ in covered and read.get(id_) != c)


def models_used(study: Study, layer: Layer) -> list[ModelUse]:
    """Returns each model that has read some of the layer's texts, the busiest first."""
    languages, read = languages_by_text(study), _read_as(study, layer)
    texts: dict[str | None, Counter[str]] = defaultdict(Counter)
    for id_ in sorted(study.covered(layer.name) & languages.keys()):
        texts[read.get(id_)][languages[id_]] += 1
    shared = {key: layer.provenance.get(key) for key in ("tagger", "settings")}
    others, settings = other_models(layer), stored_settings(layer)
    main = settings.language if settings else ""
    uses = [
        ModelUse({**others[code], **shared}, code, counts)
        if code
        else ModelUse(layer.provenance, main, counts)
        for code, counts in texts.items()
    ]
    return sorted(uses, key=lambda use: -sum(use.texts.values()))


def model_label(model: str, language: str) -> str:
    """Returns a model's name in a sentence. Stanza calls all of its own `default`."""
    if model == "default":
        return f"its model for {spoken_name(language)}"
    return model_title(model)


def without_model(study: Study, routing: Routing) -> dict[str, str]:
    """Returns the language, by id, of each text that this routing leaves out."""
    codes = {code for code, route in routing.routes(study).items() if route is None}
    if not codes:
        return {}
    return {id_: code for id_, code in languages_by_text(study).items() if code in codes}


def _reason(routing: Routing, codes: Collection[str]) -> str:
    settings, tagger = routing.settings, taggers()[routing.settings.tagger]
    if routing.reach == "model":
        made_for = listed(map(spoken_name, tagger.trained_on(settings)))
        return f"{model_title(settings.model)} is a model for {made_for}"
    here = "" if policy.current().models is None else " on this server"
    which = "those languages" if len(codes) > 1 else "that language"
    return f"{tagger.title} has no model for {which}{here}"


def _covered(study: Study, layer: Layer) -> set[str]:
    return study.covered(layer.name) if layer.name in study.layers(None) else set()


def _read_as(study: Study, layer: Layer) -> dict[str, str]:
    """Returns the language of the model, by id, for the texts that the main model did not read."""

    def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
        extras = ((document.id, layers[layer.name].extra) for document, layers in batch)
        rows = [(id_, str(extra[READ_AS])) for id_, extra in extras if READ_AS in extra]
        return pd.DataFrame(rows, columns=["document", "language"])

    if not (others := other_models(layer)):
        return {}
    rows = derived_table(View(study, Choices()), "read as", [layer.name], compute)
    pairs = zip(rows["document"].tolist(), rows["language"].tolist(), strict=True)
    return {id_: code for id_, code in pairs if code in others}
