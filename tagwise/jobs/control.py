"""Starting, resuming and stopping jobs."""

import time
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ner_runners import taggers
from ner_runners.base import OWN, Settings
from tagwise.corpus.model_names import is_path, portable
from tagwise.errors import TagwiseError
from tagwise.jobs import policy, status
from tagwise.jobs.fair_queue import QUEUE
from tagwise.jobs.footprint import needed_mb
from tagwise.jobs.plan import JobPlan, lengths_for, named_for_its_models, plan
from tagwise.jobs.routing import Routing, stored_routing, stored_settings
from tagwise.jobs.run import Run
from tagwise.store.study import Study
from tagwise.store.tagger_data import OPTION, has_data


def start(
    study: Study,
    wanted: Settings | Routing,
    *,
    layer: str | None = None,
    key: str | None = None,
    limit: int | None = None,
    tokens_from: str | None = None,
    only: Collection[str] | None = None,
    fit: bool = False,
) -> str:
    """Queues the texts that the layer does not cover yet, and returns the layer's name.

    Without `layer`, one with the same settings is continued, or a new one is named after the
    model. `limit` is the most texts to tag now, and `only` the ids to choose from. With `fit`, a
    job that is too large for the host takes fewer texts instead of being refused. If the layer is
    being tagged already, its job takes on these texts as well. Bare settings tag every text with
    one model, whatever its language. Under a selection, the texts are among those selected.
    """
    study, only = _within_selection(study, only)
    choices: dict[str, Any] = {"layer": layer, "tokens_from": tokens_from}
    planned = plan(study, wanted, limit=limit, only=only, fit=fit, **choices)
    if layer is None:
        name = named_for_its_models(study, planned)
        planned = replace(planned, layer=replace(planned.layer, name=name))
    with QUEUE.admitting:
        earlier = QUEUE.run_of(study, planned.layer.name)
        if earlier:
            if planned.texts.keys() <= earlier.plan.texts.keys():
                return planned.layer.name
            planned = plan(study, wanted, only={*planned.texts, *earlier.plan.texts}, **choices)
            key = key or earlier.key
        policy.current().check_size(
            characters=planned.characters,
            queued=QUEUE.count(study.path.parent) - bool(earlier),
            memory_mb=max(
                (needed_mb(planned.tagger, x.settings) for x in planned.parts), default=0
            ),
        )
        if run := open_run(study, planned, key, replacing=bool(earlier)):
            QUEUE.add(run)
    return planned.layer.name


def _within_selection(
    study: Study, only: Collection[str] | None
) -> tuple[Study, Collection[str] | None]:
    return study.whole, study.ids(None) if study.selection and only is None else only


def open_run(
    study: Study, planned: JobPlan, key: str | None, *, replacing: bool = False
) -> Run | None:
    """Saves the layer and records its job. None if there is nothing to tag."""
    name = planned.layer.name
    with study.transaction():
        if (job := status.job(study, name)) and job.active and not replacing:
            raise TagwiseError(
                f"{name} is being tagged by another Tagwise, in a terminal or a window. "
                "Wait for it, or stop it first."
            )
        if not planned.texts:
            if job and job.state != "done":
                status.open_job(study, status.Job(name, "done"))
            return None
        if not (old := study.layers(None).get(name)):
            study.save_layer(planned.layer)
        elif old != planned.layer and not study.size(name).documents:
            study.replies.release(name)
            study.remove_layer(name)
            study.save_layer(planned.layer)
        ticket = status.open_job(study, status.Job(name, total=len(planned.texts)))
        lacking = len(lengths_for(study, planned.layer)) - study.size(name).documents
        lacking -= len(planned.left_out)
        status.save_texts(study, name, planned.texts if len(planned.texts) < lacking else None)
    return Run(Study(study.path, check=False), planned, ticket, key)


def can_continue(study: Study, layer: str) -> bool:
    """Says whether the layer can be tagged further here.

    It cannot if it was imported, if its model has changed or is gone, or if that model is not
    installed or not one that the host runs.
    """
    stored, job = study.layer(layer), status.job(study, layer)
    settings = stored_settings(stored)
    tagger = taggers().get(settings.tagger) if settings else None
    if not (settings and tagger) or policy.missing(tagger) or (job and job.outdated):
        return False
    if _lies_elsewhere(settings.model):
        return False
    try:
        policy.current().check_settings(settings)
    except TagwiseError:
        return False
    lacks_data = tagger.task == OWN and not has_data(study, settings.options.get(OPTION))
    return not (stored.is_detached or lacks_data)


def _lies_elsewhere(model: str) -> bool:
    """An archive names a model's folder, and does not say where that is."""
    return is_path(model) and model == portable(model)


def plan_to_resume(
    study: Study, layer: str, *, only: Collection[str] | None = None, anyway: bool = False
) -> JobPlan:
    """Returns the job that `resume` would start."""
    stored = study.layer(layer)
    routing = stored_routing(stored)
    if routing is None:
        raise TagwiseError(
            f"{layer} was not made by a tagger in Tagwise, so it cannot be continued. "
            "Run its model on the Taggers page."
        )
    routing = replace(routing, anyway=anyway)
    return plan(study, routing, layer=layer, tokens_from=stored.tokens_from, only=only, fit=True)


def resume(
    study: Study,
    layer: str,
    *,
    key: str | None = None,
    only: Collection[str] | None = None,
    anyway: bool = False,
) -> None:
    """Tags what the layer lacks, failed texts included, with the settings it was made with.

    That includes the texts whose language was changed since, and with `anyway` those for which
    there is no model. On a host with a limit, it is as many texts as one job may have.
    """
    study, only = _within_selection(study, only)
    planned = plan_to_resume(study, layer, only=only, anyway=anyway)
    name, source = named_for_its_models(study, planned), planned.layer.tokens_from
    start(study, planned.routing, layer=name, key=key, tokens_from=source, only=only, fit=True)


def stop(study: Study, layer: str) -> None:
    """Ends the layer's job, whichever process runs it. What is finished stays."""
    status.update(study, layer, None, state="stopped", message="")
    QUEUE.wake()


def wait(study: Study) -> None:
    """Returns when none of the study's jobs is active, and this process has let go of it."""
    while status.busy(study) or QUEUE.has(study):
        time.sleep(0.05)


def let_go(study: Study, layer: str) -> None:
    """After `stop`, waits until the replies that were still under way have been saved."""
    while QUEUE.has(study, layer):
        time.sleep(0.05)
