"""Where a recipe's work is saved, which files it means, and what each tagger has left to do."""

import glob
import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ner_runners import taggers
from ner_runners.base import Settings
from tagwise.corpus.model_names import portable
from tagwise.errors import TagwiseError
from tagwise.export.recipe.reading import Recipe, Tagging
from tagwise.jobs.language import language
from tagwise.jobs.models_used import to_tag_again, without_model
from tagwise.jobs.plan import same_settings, tagger_named
from tagwise.jobs.routing import Routing, by_language, stored_routing, unnamed
from tagwise.refresh import refresh
from tagwise.store.study import Study
from tagwise.store.workspace import SUFFIX, Workspace

ANYWAY = "anyway"
"""The option of a step that also tags the texts for whose language there is no model."""


def study_path(name: str, folder: Path) -> Path:
    """Returns where a recipe's study lies.

    A bare name is a study in the app. Anything else is a path from the folder.
    """
    path = Path(name)
    is_bare = path.name == name and not path.suffix
    return Workspace.default().path(name) if is_bare else folder / path.expanduser()


def places(recipe: Recipe, file: Path) -> tuple[Path, Path | None]:
    """Returns the study's file, and the archive to make it from if it is still to be made.

    An archive's study is named after the archive's bytes, so another archive gets another study.
    """
    archive = file.parent / Path(recipe.archive).expanduser() if recipe.archive else None
    if archive and archive.is_file():
        with archive.open("rb") as packed:
            mark = hashlib.file_digest(packed, "sha256").hexdigest()[:8]
        path = file.with_name(f"{file.stem}-{mark}{SUFFIX}")
        return path, None if path.exists() else archive
    path = study_path(recipe.study, file.parent) if recipe.study else file.with_suffix(SUFFIX)
    if archive and not (recipe.study and path.exists()):
        raise TagwiseError(f"There is no archive at {archive}. Get it from the Export page.")
    if not (recipe.files or path.exists()):
        raise TagwiseError("There are no texts. Name some under `files`, or an `archive`.")
    return path, None


def uploads(recipe: Recipe, folder: Path) -> list[tuple[list[Path], str | None, dict[str, Any]]]:
    """Returns the recipe's files, grouped by the name of their layer and by their options.

    Those without such a name go first.
    """
    groups: dict[tuple[str | None, str], list[Path]] = {}
    for pattern, layer, options in sorted(recipe.files, key=lambda files: files.layer is not None):
        path = folder / Path(pattern).expanduser()
        matches = [path] if path.exists() else glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        if not matches:
            raise TagwiseError(f"There is no file or folder at {path}.")
        group = groups.setdefault((layer, json.dumps(options, sort_keys=True)), [])
        group.extend(sorted(folder / match for match in matches))
    return [(paths, layer, json.loads(options)) for (layer, options), paths in groups.items()]


def still_to_tag(study: Study, step: Tagging, folder: Path) -> tuple[Routing, int] | None:
    """Returns a step's models and how many texts it has left to tag, or None if it has none.

    A layer that is complete needs no model and no library.
    """
    refresh(study)  # Texts from an older archive get their languages.
    routing = _routing(study, step)
    as_written, model = routing.settings, routing.settings.model
    if model.startswith(("./", "../")):
        model = str((folder / model).resolve())
    settings = replace(as_written, model=model)
    done: set[str] = set()
    for layer in study.layers(None).values():
        stored = stored_routing(layer)
        if not stored or layer.tokens_from != step.tokens_from:
            continue
        if step.layer not in (None, layer.name):
            continue
        made_with = stored.settings
        if not step.language and made_with.tagger == step.tagger:
            made_with = _as_language(stored, as_written.language)
        if not (same_settings(as_written, made_with) or same_settings(made_with, settings)):
            continue
        if stored.reach != routing.reach and to_tag_again(
            study, layer, replace(routing, settings=stored.settings)
        ):
            continue
        done = max(done, study.covered(layer.name) - to_tag_again(study, layer), key=len)
        if made_with.model != portable(made_with.model):  # The study knows where the model lies.
            settings = made_with
    routing = replace(routing, settings=settings)
    readable = study.document_count() - len(without_model(study, routing).keys() - done)
    left = min(step.limit or readable, readable) - len(done)
    if not readable and study.document_count():
        left = 1  # Planning the job says why there is nothing to tag.
    return (routing, left) if left > 0 else None


def _routing(study: Study, step: Tagging) -> Routing:
    """With `language`, one model reads all texts. The option `anyway` is as on the command line."""
    code = (step.language or language(study)).lower()
    options = {name: value for name, value in step.options.items() if name != ANYWAY}
    model = step.model or next((m.name for m in tagger_named(step.tagger).models(code)), "")
    settings = Settings(step.tagger, model, code, options)
    if step.language or step.tagger not in taggers():
        return Routing(settings)
    routing = by_language(study, settings, named=True) if step.model else unnamed(study, settings)
    return replace(routing, anyway=bool(step.options.get(ANYWAY)))


def _as_language(stored: Routing, code: str) -> Settings:
    """Returns the settings with which a layer reads a language, as a step would have them."""
    route = stored.settings_for(code) or stored.settings
    told = stored.reach == "all" and getattr(taggers().get(route.tagger), "reads_language", True)
    return route if told else replace(route, language=code)
