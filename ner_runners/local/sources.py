"""Where a model comes from: a folder, or the Hugging Face Hub."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from ner_runners.base import Model, Settings
from ner_runners.local.downloads import megabytes
from tagwise.errors import TagwiseError

_PATH = re.compile(r"^[/.~]|^\w:|\\|/.*/|/$|\s|\.(pt|bin|safetensors)$")
_HUB_PAGE = re.compile(r"https://(?:huggingface|hf)\.co/([^/]+/[^/?#]+).*")

Suggestions = Callable[[str], Sequence[Model]]


def language_code(language: str) -> str:
    """Returns 'nl' for 'NL', 'nl-BE' and 'nl_NL'."""
    return re.split(r"[-_]", language.strip().lower())[0]


def source(settings: Settings, models: Suggestions) -> Path | str:
    """Returns the model's file or folder, or else its name. A mistyped path is never a name."""
    given = settings.model.strip().strip("\"'")
    if not given:
        for model in models(settings.language):
            return model.name
        raise TagwiseError(
            f"This tagger has no default model for the language {settings.language}. "
            "Give a model's name or folder."
        )
    if page := _HUB_PAGE.fullmatch(given):
        return page[1]
    path = os.path.expanduser(given)  # noqa: PTH111 (pathlib raises on an unknown user)
    if os.path.exists(path):  # noqa: PTH110 (pathlib raises on too long a name)
        return Path(path).absolute()
    if _PATH.search(given):
        raise TagwiseError(
            f"There is no file or folder {given}. Check the path, or give a model's name."
        )
    return given


def download_size(
    models: Suggestions, sizes: Mapping[str, int | None], present: Callable[[str, str], object]
) -> Callable[[Settings], int | None]:
    """Returns a tagger's `download_mb`. `present` is asked about a name and a language."""

    def download_mb(settings: Settings) -> int | None:
        try:
            model = source(settings, models)
            if isinstance(model, Path) or present(model, settings.language):
                return 0
        except (TagwiseError, ImportError, ValueError):  # Loading will say what is wrong.
            return None
        return sizes.get(model)

    return download_mb


def download_progress(
    models: Suggestions, files: Callable[[str, str], Iterable[Path]]
) -> Callable[[Settings], float]:
    """Returns a tagger's `downloaded_mb`. `files` is asked about a name and a language."""

    def downloaded_mb(settings: Settings) -> float:
        try:
            model = source(settings, models)
            return 0 if isinstance(model, Path) else megabytes(files(model, settings.language))
        except (TagwiseError, ImportError, OSError, ValueError):  # Nothing has arrived yet.
            return 0

    return downloaded_mb


def cached_file(repository: str, name: str, cache: Path | None = None) -> Path | None:
    """Returns a file that came from the Hub before. Its folder is named after the commit."""
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(repository, name, cache_dir=cache)
    return Path(path) if isinstance(path, str) else None


def fingerprint(files: Iterable[Path]) -> str:
    """Returns a revision for a model on disk, from its files' contents and not their place."""
    whole = hashlib.sha256()
    for path in sorted(filter(Path.is_file, files), key=Path.as_posix):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{whole.hexdigest()[:32]}"
