"""What a job will do: with which tagger, into which layer, and on which texts."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from ner_runners import taggers
from ner_runners.base import OWN, Settings, Tagger
from ner_runners.llm.endpoint import endpoint_of, is_local
from ner_runners.trained import TRAINED
from ner_runners.xlmr import XLMR
from tagwise.corpus.model import Layer, Task
from tagwise.corpus.model_names import model_title, portable
from tagwise.errors import TagwiseError
from tagwise.jobs import policy, status
from tagwise.jobs.character_limit import capped, completable, fitting, sizes
from tagwise.jobs.order import lengths_in_order
from tagwise.jobs.unavailable import not_installed
from tagwise.store.study import Study
from tagwise.store.tagger_data import data_key
from tagwise.store.workspace import models_folder
from tagwise.wording import listed

_LAYER_TASKS: dict[str, Task] = {"slots": "slots", "content": "content"}


@dataclass(frozen=True, slots=True)
class JobPlan:
    tagger: Tagger
    settings: Settings
    layer: Layer
    texts: dict[str, int]
    """The length of each text to tag, by id and in order."""
    cut: Collection[str] = ()
    """The texts that are longer than that, and over the host's limit."""
    characters: int = 0
    """What the job counts for against that limit."""

    @property
    def local_service(self) -> str | None:
        """The address of a language model on the user's own hardware, if the job asks one."""
        asks = self.tagger.remote and "openai" in self.tagger.needs
        return endpoint if asks and is_local(endpoint := endpoint_of(self.settings)) else None


def plan(
    study: Study,
    settings: Settings,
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
    target = _layer(study, tagger, settings, layer, tokens_from)
    lengths, pages = _texts(study, target, limit, only), tagger.task == "content"
    if fit:
        lengths = {id_: lengths[id_] for id_ in fitting(study, lengths, pages=pages)}
    cut = {} if pages else {id_: capped(n) for id_, n in lengths.items() if capped(n) < n}
    characters = sum(sizes(study, lengths, pages=pages))
    return JobPlan(tagger, settings, target, lengths | cut, set(cut), characters)


def tagger_named(name: str) -> Tagger:
    if name not in taggers():
        raise TagwiseError(f"There is no tagger called {name}. Use {listed(taggers(), 'or')}.")
    return taggers()[name]


def stored_settings(layer: Layer) -> Settings | None:
    """Returns how a layer was made, if a job made it."""
    stored = layer.provenance.get("settings")
    try:
        return Settings(**stored) if layer.kind == "tagger" and stored else None
    except TypeError:
        return None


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
    study: Study, tagger: Tagger, settings: Settings, name: str | None, tokens_from: str | None
) -> Layer:
    def continues(layer: Layer) -> bool:
        stored = stored_settings(layer)
        if stored and not tagger.reads_language:
            stored = replace(stored, language=settings.language)
        same = stored is not None and same_settings(stored, settings)
        return same and layer.tokens_from == tokens_from and not layer.is_detached

    def with_this_model(layer: Layer) -> Layer:
        """A layer from an archive learns where its model lies on this computer."""
        stored = {**layer.provenance["settings"], "model": settings.model}
        return replace(
            layer, provenance={**layer.provenance, "model": settings.model, "settings": stored}
        )

    layers = study.layers(None)
    if name is None:
        outdated = {job.layer for job in status.jobs(study) if job.outdated}
        for layer in layers.values():
            if continues(layer) and layer.name not in outdated:
                return with_this_model(layer)
        name = _default_name(tagger, settings, tokens_from)
        if not (name in layers and _never_began(study, layers[name])):
            name = study.free_layer_name(name)
    elif not (name := name.strip()):
        raise TagwiseError("A layer needs a name.")
    elif name in layers and continues(layers[name]):
        return with_this_model(layers[name])
    elif name in layers and not _never_began(study, layers[name]):
        raise TagwiseError(
            f"The layer {name} was made in another way (another tagger, model, language, prompt "
            "or tokens), and results may not be mixed. Give this run a new name."
        )
    provenance = {"tagger": tagger.name, "model": settings.model, "settings": asdict(settings)}
    inputs = (tokens_from,) if tokens_from else ()
    return Layer(name, "tagger", provenance, _LAYER_TASKS.get(tagger.task, "ner"), inputs)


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
    study: Study, layer: Layer, limit: int | None, only: Collection[str] | None
) -> dict[str, int]:
    """Returns the length, by id, of each text to tag.

    Texts that failed before come last, so that they hold up no others.
    """
    lengths = lengths_for(study, layer)
    wanted = set(lengths) if only is None else set(only)
    failed: Collection[str] = ()
    if layer.name in study.layers(None):
        wanted -= study.covered(layer.name) - completable(study, layer)
        failed = study.failures(layer.name)
    if source := layer.tokens_from:
        wanted &= _tokenised(study, source)
    ids = sorted((id_ for id_ in lengths if id_ in wanted), key=lambda id_: id_ in failed)
    return {id_: lengths[id_] for id_ in ids[:limit]}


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
