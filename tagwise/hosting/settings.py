"""What a host decides, read from a TOML file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ner_runners import taggers
from ner_runners.linkers import checked_address
from ner_runners.llm.endpoint import checked
from tagwise.errors import TagwiseError
from tagwise.wording import listed


@dataclass(frozen=True, slots=True)
class HostSettings:
    """The fields are the file's keys."""

    study: str | None = None
    """Each visitor gets a copy of it: a file, or the name of one of the host's studies."""
    models: Mapping[str, list[str]] | None = None
    """For each tagger on offer, its models. None is those that Tagwise suggests."""
    endpoints: list[str] | None = None
    """Language-model services. None is OPENAI_BASE_URL, or else OpenAI."""
    lookups: list[str] | None = None
    """Reconciliation services. None is those that Tagwise suggests."""
    key_tokens: int = 0
    """What all visitors together may spend on the host's key. With 0 it is not used."""
    keep_hours: float = 72
    """After a workspace's last use."""
    notice: str = ""
    """What visitors must know before they bring a text, such as where the server stands."""
    workspaces: int = 200
    studies: int = 10
    study_characters: int = 5_000_000
    job_characters: int = 200_000
    disk_mb: float = 100
    upload_mb: int = 20
    memory_mb: int | None = None
    """For all loaded models together. It is never more than is free when the server starts."""
    local_models: int | None = None
    """In memory at a time. None is as many as fit."""


def read_settings(path: Path) -> HostSettings:
    """Reads a host's settings.

    A misspelt key is an error: ignoring it would leave a limit unset.
    """
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        settings = HostSettings(**{key: _value(key, value) for key, value in given.items()})
    except OSError as error:
        raise TagwiseError(f"{path.name} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise TagwiseError(f"{path.name} is not in UTF-8. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise TagwiseError(f"{path.name} is not valid TOML: {error}.") from error
    except TagwiseError as error:
        raise TagwiseError(f"{path.name}: {error}") from error
    if settings.study and (path.parent / settings.study).is_file():
        return replace(settings, study=str((path.parent / settings.study).absolute()))
    return settings


def _value(key: str, value: Any) -> Any:
    known = {field.name: field.type for field in fields(HostSettings)}
    if key not in known:
        raise TagwiseError(f"There is no setting called {key}. Use {listed(known, 'or')}.")
    if key in ("study", "notice"):
        if not isinstance(value, str):
            what = "a name or a file" if key == "study" else "a text"
            raise TagwiseError(f"{key} must be {what}, in quotes.")
        return value
    if key == "endpoints":
        return [checked(address) for address in _names(key, value)]
    if key == "lookups":
        return [checked_address(address) for address in _names(key, value)]
    if key == "models":
        return _models(value, known)
    whole, least = known[key] is not float, "0 or more" if key == "key_tokens" else "above 0"
    number = type(value) in ((int,) if whole else (int, float)) and value < 1e15
    if not (number and (value > 0 or (value == 0 and key == "key_tokens"))):
        raise TagwiseError(f"{key} must be a {'whole ' if whole else ''}number, {least}.")
    return value


def _models(table: Any, settings: Mapping[str, Any]) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise TagwiseError('Under [models], write a line for each tagger, as in flair = ["NAME"].')
    for name in table:
        if name in settings:
            raise TagwiseError(f"Move {name} above the line [models].")
        if name not in taggers():
            raise TagwiseError(f"There is no tagger called {name}. Use {listed(taggers(), 'or')}.")
    return {name: _names(name, models) for name, models in table.items()}


def _names(key: str, value: Any) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not (isinstance(names, list) and all(isinstance(n, str) and n.strip() for n in names)):
        raise TagwiseError(f'{key} must be a list of names in quotes, as in ["a", "b"].')
    return [name.strip() for name in names]
