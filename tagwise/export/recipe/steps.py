"""Where a recipe's work is saved, which files it means, and what each tagger has left to do."""

import glob
import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ner_runners.base import Settings
from tagwise.corpus.model_names import portable
from tagwise.errors import TagwiseError
from tagwise.export.recipe.reading import Recipe, Tagging
from tagwise.jobs.language import language
from tagwise.jobs.plan import same_settings, stored_settings, tagger_named
from tagwise.store.study import Study
from tagwise.store.workspace import SUFFIX, Workspace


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


def still_to_tag(study: Study, step: Tagging, folder: Path) -> tuple[Settings, int] | None:
    """Returns a step's settings and how many texts it has left to tag, or None if it has none.

    A layer that is complete needs no model and no library.
    """
    layers, code = study.layers(None), (step.language or language(study)).lower()
    model = step.model or next((m.name for m in tagger_named(step.tagger).models(code)), "")
    as_written, covered = Settings(step.tagger, model, code, step.options), 0
    if model.startswith(("./", "../")):
        model = str((folder / model).resolve())
    settings = replace(as_written, model=model)
    for layer in layers.values():
        stored = stored_settings(layer)
        same = stored and (same_settings(as_written, stored) or same_settings(stored, settings))
        alike = same and layer.tokens_from == step.tokens_from
        if stored and alike and step.layer in (None, layer.name):
            covered = max(covered, study.size(layer.name).documents)
            if stored.model != portable(stored.model):  # The study knows where the model lies.
                settings = stored
    left = min(step.limit or study.document_count(), study.document_count()) - covered
    return (settings, left) if left > 0 else None
