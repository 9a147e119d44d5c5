"""What a job will do: with which tagger, into which layer, and on which texts."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from ner_runners import taggers
from ner_runners.base import OWN, Settings, Tagger
from ner_runners.llm.endpoint import endpoint_of, is_local
from ner_runners.trained import TRAINED
from ner_runners.xlmr import XLMR
from tagwise.corpus.layer_descriptions import LEFT_OUT, other_models
from tagwise.corpus.model import Layer, Task
from tagwise.corpus.model_names import model_title, portable
from tagwise.errors import TagwiseError
from tagwise.jobs import policy, status
from tagwise.jobs.character_limit import capped, completable, fitting, sizes
from tagwise.jobs.language import language_counts, languages_by_text
from tagwise.jobs.models_used import LeftOut, left_out, to_tag_again
from tagwise.jobs.order import lengths_in_order
from tagwise.jobs.routing import Routing, as_routing, stored_routing
from tagwise.jobs.routing import stored_settings as stored_settings
from tagwise.jobs.unavailable import not_installed
from tagwise.store.study import Study
from tagwise.store.tagger_data import data_key
from tagwise.store.workspace import models_folder
from tagwise.wording import listed

_LAYER_TASKS: dict[str, Task] = {"slots": "slots", "content": "content"}
PLANNED = ("tagger", "model", "settings", "reach", "anyway", LEFT_OUT)
"""What a layer's provenance has from the plan of its latest job, and not from a model."""


class Part(NamedTuple):
    """The texts of a job that one model reads, in order."""

    settings: Settings
    ids: list[str]


class NoModel(TagwiseError):
    """There is a model for none of the texts that were asked for."""

    def __init__(self, lacking: LeftOut) -> None:
        super().__init__(
            f"{lacking.sentence} If a language is wrong, correct it on the Corpus page."
        )


@dataclass(frozen=True, slots=True)
class JobPlan:
    tagger: Tagger
    settings: Settings
    """Those of the main model."""
    layer: Layer
    texts: dict[str, int]
    """The length of each text to tag, by id and in order."""
    parts: list[Part]
    """The same texts by model, the one with most of them first."""
    left_out: LeftOut
    cut: Collection[str] = ()
    """The texts that are longer than that, and over the host's limit."""
    characters: int = 0
    """What the job counts for against that limit."""

    @property
    def routing(self) -> Routing:
        return stored_routing(self.layer) or Routing(self.settings)

    @property
    def local_service(self) -> str | None:
        """The address of a language model on the user's own hardware, if the job asks one."""
        asks = self.tagger.remote and "openai" in self.tagger.needs
        return endpoint if asks and is_local(endpoint := endpoint_of(self.settings)) else None


def plan(
    study: Study,
    wanted: Settings | Routing,
    *,
    layer: str | None = None,
    limit: int | None = None,
    tokens_from: str | None = None,
    only: Collection[str] | None = None,
    fit: bool = False,
) -> JobPlan:
    """Works out a job, and writes nothing. With `fit`, it has no more texts than the host allows.

    Raises where the job is not allowed, or would mix two taggers' results.
    """
    routing = as_routing(wanted)
    settings = routing.settings
    tagger = tagger_named(settings.tagger)
    policy.current().check_settings(settings)
    if absent := policy.missing(tagger):
        raise TagwiseError(not_installed(tagger, absent))
    if not settings.model.strip():
        raise TagwiseError(f"Name a model for {tagger.title}.")
    if limit is not None and limit < 1:
        raise TagwiseError("The number of texts to tag must be 1 or more.")
    if not study.document_count("html" if tagger.task == "content" else "text"):
        what = "web pages" if tagger.task == "content" else "texts"
        raise TagwiseError(f"The study has no {what} to tag. Add some first.")
    settings = settings if tagger.remote or tagger.task != "ner" else _with_whole_path(settings)
    target = _layer(study, tagger, replace(routing, settings=settings), layer, tokens_from)
    routing = stored_routing(target) or routing
    policy.current().check_settings(routing.settings)
    if lacking := left_out(study, target):
        target = replace(target, provenance={**target.provenance, LEFT_OUT: lacking.sentence})
    lengths, pages = _texts(study, target, routing, limit, only), tagger.task == "content"
    if lacking and not lengths and target.name not in study.layers(None):
        raise NoModel(lacking)
    if fit:
        lengths = {id_: lengths[id_] for id_ in fitting(study, lengths, pages=pages)}
    cut = {} if pages else {id_: capped(n) for id_, n in lengths.items() if capped(n) < n}
    characters = sum(sizes(study, lengths, pages=pages))
    parts = _parts(study, routing, lengths)
    return JobPlan(
        tagger, routing.settings, target, lengths | cut, parts, lacking, set(cut), characters
    )


def tagger_named(name: str) -> Tagger:
    if name not in taggers():
        raise TagwiseError(f"There is no tagger called {name}. Use {listed(taggers(), 'or')}.")
    return taggers()[name]


def settings_key(settings: Settings) -> str:
    """Returns a key that is equal for equal settings, before and after they are stored."""
    return json.dumps(asdict(settings), sort_keys=True)


def same_settings(stored: Settings, wanted: Settings) -> bool:
    """Says whether they are equal. A `portable` name stands for any path that ends in it."""
    if portable(stored.model) == portable(wanted.model) == stored.model:
        stored = replace(stored, model=wanted.model)
    return settings_key(stored) == settings_key(wanted)


def model_folder(study: Study, settings: Settings) -> Path:
    """Returns where the model that these settings train is saved, beside the study."""
    return models_folder(study.path) / data_key(settings_key(settings).encode())[:10]


def _with_whole_path(settings: Settings) -> Settings:
    """So that the job can be resumed from another folder."""
    model = settings.model.strip().strip("\"'")
    with suppress(OSError, RuntimeError, ValueError):  # Not a path.
        path = Path(model).expanduser()
        if policy.current().models is None and path.exists():
            model = str(path.resolve())
    return replace(settings, model=model)


def _layer(
    study: Study, tagger: Tagger, routing: Routing, name: str | None, tokens_from: str | None
) -> Layer:
    """Returns the layer to continue or to begin, with the routing that it goes on with."""

    def continued(layer: Layer) -> Layer | None:
        if layer.tokens_from != tokens_from or layer.is_detached:
            return None
        going_on = _going_on(study, tagger, layer, routing)
        return _with_routing(layer, going_on) if going_on else None

    layers = study.layers(None)
    if name is None:
        outdated = {job.layer for job in status.jobs(study) if job.outdated}
        for layer in layers.values():
            if layer.name not in outdated and (same := continued(layer)):
                return same
        name = _default_name(tagger, routing.settings, tokens_from)
        if _has_several_models(routing.settings, routing.routes(study).values()):
            name = _name_for_several(tagger, tokens_from)
        if not (name in layers and _never_began(study, layers[name])):
            name = study.free_layer_name(name)
    elif not (name := name.strip()):
        raise TagwiseError("A layer needs a name.")
    elif name in layers and (same := continued(layers[name])):
        return same
    elif name in layers and not _never_began(study, layers[name]):
        raise TagwiseError(
            f"The layer {name} was made in another way (another tagger, model, language, prompt "
            "or tokens), and results may not be mixed. Give this run a new name."
        )
    inputs = (tokens_from,) if tokens_from else ()
    task = _LAYER_TASKS.get(tagger.task, "ner")
    return _with_routing(Layer(name, "tagger", {"tagger": tagger.name}, task, inputs), routing)


def _going_on(study: Study, tagger: Tagger, layer: Layer, wanted: Routing) -> Routing | None:
    """Returns the routing with which the layer does what is wanted, or None if it cannot."""
    stored, settings = stored_routing(layer), wanted.settings
    if stored is None or stored.settings.tagger != tagger.name:
        return None

    def alike(other: Settings | None) -> bool:
        if other and not tagger.reads_language:
            other = replace(other, language=settings.language)
        return other is not None and same_settings(other, settings)

    if other_models(layer) and stored.reach != wanted.reach:
        return None
    anyway = wanted.anyway or (stored.anyway and stored.reach == wanted.reach)
    if not alike(stored.settings):
        # Another language may have become the commonest since the layer was begun.
        by_default = stored.reach == wanted.reach == "each"
        still_needed = stored.settings.language in language_counts(study)
        if by_default and still_needed and alike(stored.settings_for(settings.language)):
            return replace(stored, anyway=anyway)
        return None
    if stored.reach == wanted.reach == "all" or other_models(layer):
        settings = replace(settings, language=stored.settings.language)
    going_on = Routing(settings, wanted.reach, anyway)
    if stored.reach != wanted.reach and to_tag_again(study, layer, going_on):
        return None
    return going_on


def _with_routing(layer: Layer, routing: Routing) -> Layer:
    """A layer from an archive also learns here where its model lies on this computer."""
    settings = routing.settings
    kept = {key: value for key, value in layer.provenance.items() if key not in PLANNED}
    planned = {"tagger": settings.tagger, "model": settings.model, "settings": asdict(settings)}
    return replace(layer, provenance=planned | routing.provenance | kept)


def named_for_its_models(study: Study, planned: JobPlan) -> str:
    """Renames a layer that is named after one model if others are to join it. Returns its name."""
    name, tokens_from = planned.layer.name, planned.layer.tokens_from
    job = status.job(study, name)
    joined = _has_several_models(planned.settings, (part.settings for part in planned.parts))
    after_one = name == _default_name(planned.tagger, planned.settings, tokens_from)
    if not (joined and after_one and name in study.layers(None)) or (job and job.active):
        return name
    new_name = study.free_layer_name(_name_for_several(planned.tagger, tokens_from))
    study.rename_layer(name, new_name)
    return new_name


def _has_several_models(main: Settings, routes: Iterable[Settings | None]) -> bool:
    """Stanza's `default` is another model in each language."""
    return any(
        route.model != main.model or (route.model == "default" and route != main)
        for route in routes
        if route
    )


def _name_for_several(tagger: Tagger, tokens_from: str | None) -> str:
    name = f"{tagger.name} by language"
    return f"{name} on the tokens of {tokens_from}" if tokens_from else name


def _never_began(study: Study, layer: Layer) -> bool:
    """Such a layer, left by a mistyped address or the like, has nothing to mix with."""
    job = status.job(study, layer.name)
    return job is not None and not job.active and not study.size(layer.name).documents


def _default_name(tagger: Tagger, settings: Settings, tokens_from: str | None) -> str:
    name = model_title(settings.model)
    if tagger.task == "content":
        name = tagger.title
    elif "://" in name:
        name = f"{tagger.name} {urlsplit(name).netloc}"
    elif tagger is TRAINED:
        name = f"trained on {settings.options.get('passages')} passages"
    elif tagger.task == OWN:
        kind = f"tolerant {tagger.name}" if settings.options.get("slips") else tagger.name
        name = f"{name} ({kind})"
    elif tagger.task != "ner":
        name = f"{name} ({tagger.task})"
    elif name == "default":
        name = f"{tagger.name} {settings.language}"
    elif not (tagger.remote or "/" in name or tagger.name in name.lower() or tagger is XLMR):
        # XLM-R's tagger runs any transformer, so its name would mislead.
        name = f"{tagger.name} {name}"
    return f"{name} on the tokens of {tokens_from}" if tokens_from else name


def _texts(
    study: Study, layer: Layer, routing: Routing, limit: int | None, only: Collection[str] | None
) -> dict[str, int]:
    """Returns the length, by id, of each text to tag.

    Texts that failed before come last, so that they hold up no others.
    """
    lengths = lengths_for(study, layer)
    wanted = set(lengths) if only is None else set(only)
    failed: Collection[str] = ()
    if layer.name in study.layers(None):
        wanted -= study.covered(layer.name) - completable(study, layer)
        wanted |= to_tag_again(study, layer).intersection(lengths if only is None else only)
        failed = study.failures(layer.name)
    if routing.reach != "all":
        routes, languages = routing.routes(study), languages_by_text(study)
        wanted = {id_ for id_ in wanted if id_ in languages and routes[languages[id_]]}
    if source := layer.tokens_from:
        wanted &= _tokenised(study, source)
    ids = sorted((id_ for id_ in lengths if id_ in wanted), key=lambda id_: id_ in failed)
    return {id_: lengths[id_] for id_ in ids[:limit]}


def _parts(study: Study, routing: Routing, ids: Collection[str]) -> list[Part]:
    if routing.reach == "all":
        return [Part(routing.settings, list(ids))] if ids else []
    routes, languages = routing.routes(study), languages_by_text(study)
    parts: dict[str, Part] = {}
    for id_ in ids:
        if settings := routes[languages[id_]]:
            parts.setdefault(settings.language, Part(settings, [])).ids.append(id_)
    return sorted(parts.values(), key=lambda part: -len(part.ids))


def lengths_for(study: Study, layer: Layer) -> dict[str, int]:
    """Returns the length, by id, of each document that the layer could cover: web pages that have
    HTML, or texts."""
    if layer.task == "content":
        return {entry.id: entry.length for entry in study.entries("html") if entry.length}
    return lengths_in_order(study)


def _tokenised(study: Study, layer: str) -> set[str]:
    size, ids = study.size(layer), sorted(study.covered(layer))
    if not size.tokenised:
        raise TagwiseError(f"The layer {layer} has no tokens of its own, as a CoNLL file has.")
    if size.tokenised == size.documents:
        return set(ids)
    batches = (study.annotations(layer, ids[at : at + 500]) for at in range(0, len(ids), 500))
    return {id_ for batch in batches for id_, annotation in batch.items() if annotation.tokens}
