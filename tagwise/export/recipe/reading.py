"""Reads a recipe and checks all of it. Reading opens no other file and starts nothing."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

import yaml

from scoring.lenses import lenses
from tagwise.corpus.formats.source import Source, codec_name
from tagwise.errors import TagwiseError
from tagwise.export.setting_rules import check_setting
from tagwise.store.settings import Saved
from tagwise.wording import byte_size, listed

LARGEST = 1_000_000
"""Bytes."""
SCORING = "gold systems labels mode counting average beta lenses label_map".split()
_KEYS = ("study", "archive", "files", "taggers", "years", "where", *SCORING)
_TAGGER_KEYS = ("tagger", "model", "language", "options", "as", "limit", "tokens_from")
_FILE_SWITCHES = ("split", "notes", "keep_margins")
_FILE_TEXTS = ("sheet", "encoding", "rows", "text_column", "id_column")
_ROWS = ("documents", "metadata", "names", "list")


class Files(NamedTuple):
    """A path or a pattern, with a name for its layer and the options of `tagwise add`."""

    path: str
    layer: str | None
    options: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Tagging:
    """One tagger to run. `limit` is how many texts its layer should cover in all."""

    tagger: str
    model: str | None = None
    language: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    layer: str | None = None
    limit: int | None = None
    tokens_from: str | None = None


@dataclass(frozen=True, slots=True)
class Recipe:
    study: str | None
    archive: str | None
    files: list[Files]
    taggers: list[Tagging]
    scoring: dict[str, Any]
    """Those of `SCORING` that are given, and `lens_options`."""
    years: str | None
    where: list[str]
    """With `years`, which documents are scored, as `--years` and `--where` say it."""


class _Loader(yaml.BaseLoader):
    """Every value stays text, so that the language `no` and a layer `1.10` stay what they are."""

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if self.check_event(yaml.AliasEvent):
            raise TagwiseError("References (*name) are not read. Write the value out.")
        return super().compose_node(parent, index)

    def construct_scalar(self, node: Any) -> Any:
        return _Bare(node.value) if node.style is None else node.value


class _Bare(str):
    """A value without quotes, which among a tagger's options may be a number or a yes or no."""


def read_recipe(data: bytes) -> Recipe:
    if len(data) > LARGEST:
        raise TagwiseError(f"The YAML file is larger than the limit of {byte_size(LARGEST)}.")
    try:
        loaded = yaml.load(Source("study.yaml", data).text, _Loader)
    except RecursionError as error:
        raise TagwiseError(
            "The YAML file has lists or keys inside each other far too deep. "
            "Check its brackets and indentation."
        ) from error
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise TagwiseError(
            f"The YAML file cannot be read{where}. Indent with spaces, and put quotes around "
            "values that hold a colon or a #."
        ) from error
    top = _fields(loaded, _KEYS, "The YAML file")
    return Recipe(
        _text(top, "study"),
        _text(top, "archive"),
        list(map(_file, _entries(top.get("files")))),
        list(map(_tagging, _entries(top.get("taggers")))),
        _scoring(top),
        _text(top, "years"),
        list(map(_condition, _entries(top.get("where")))),
    )


def _condition(entry: object) -> str:
    if not isinstance(entry, str):
        raise TagwiseError("The setting where takes lines such as `- language=nl`.")
    return str(entry)


def _fields(value: object, known: Collection[str], what: str) -> dict[str, Any]:
    """Keys are read in any letter case, and those with no value are left out."""
    if not isinstance(value, dict):
        raise TagwiseError(f"{what} must have lines such as `{next(iter(known))}: …`.")
    fields = {key.lower().replace("-", "_").replace(" ", "_"): v for key, v in value.items()}
    for key in fields.keys() - set(known):
        close = get_close_matches(key, known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"It takes {listed(known)}."
        raise TagwiseError(f"{what} has no setting called {key}. {hint}")
    return {
        k: v for k, v in fields.items() if not (isinstance(v, _Bare) and v in ("", "~", "null"))
    }


def _text(fields: Mapping[str, Any], key: str) -> str | None:
    if not isinstance(fields.get(key, ""), str):
        raise TagwiseError(f"The setting {key} takes one value, not a list.")
    return str(fields[key]) if key in fields else None


def _entries(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _names(value: object) -> list[Any]:
    """A list, or names with commas between them."""
    if isinstance(value, _Bare):
        return [name.strip() for name in value.split(",")]
    return [str(name) if isinstance(name, str) else name for name in _entries(value)]


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if not isinstance(value, _Bare):
        return value
    try:
        return json.loads(_SPELLINGS.get(value.lower(), value))
    except ValueError:
        return str(value)


_SPELLINGS = {"yes": "true", "no": "false", "true": "true", "false": "false", ".inf": "Infinity"}


def _file(entry: object) -> Files:
    known = ("path", "as", "part", *_FILE_SWITCHES, *_FILE_TEXTS)
    fields = _fields({"path": entry} if isinstance(entry, str) else entry, known, "A file")
    if not (path := _text(fields, "path")):
        raise TagwiseError("Each of the files needs a path.")
    options: dict[str, Any] = {key: _text(fields, key) for key in _FILE_TEXTS if key in fields}
    for key in (key for key in _FILE_SWITCHES if key in fields):
        options[key] = _typed(fields[key])
        if not isinstance(options[key], bool):
            raise TagwiseError(f"The setting {key} of a file is yes or no.")
    if "part" in fields:
        options["part"] = _names(fields["part"])
        if not all(isinstance(name, str) for name in options["part"]):
            raise TagwiseError("A file's parts are names, as in `part: [original, translation]`.")
    if options.get("rows", _ROWS[0]) not in _ROWS:
        raise TagwiseError(f"The setting rows of a file is {listed(_ROWS, 'or')}.")
    if "encoding" in options:
        codec_name(options["encoding"])
    return Files(path, _text(fields, "as"), options)


def _tagging(entry: object) -> Tagging:
    given = {"tagger": entry} if isinstance(entry, str) else entry
    fields = _fields(given, _TAGGER_KEYS, "A tagger")
    name, limit = _text(fields, "tagger"), _typed(fields.get("limit"))
    options = _typed(fields.get("options", {}))
    if not name:
        raise TagwiseError("Each of the taggers needs a line such as `tagger: flair`.")
    if limit is not None and not (type(limit) is int and limit > 0):
        raise TagwiseError("A tagger's limit is a number of texts: 1 or more.")
    if not isinstance(options, dict):
        raise TagwiseError("A tagger's options are lines such as `temperature: 0`.")
    if {"key", "api_key"} & options.keys():
        raise TagwiseError("A key may not stand in a file. Set OPENAI_API_KEY in the terminal.")
    model, language = _text(fields, "model"), _text(fields, "language")
    layer, tokens_from = _text(fields, "as"), _text(fields, "tokens_from")
    return Tagging(name.lower(), model, language, options, layer, limit, tokens_from)


def _scoring(top: Mapping[str, Any]) -> dict[str, Any]:
    scoring: dict[str, Any] = {"gold": _text(top, "gold")} if "gold" in top else {}
    scoring |= {key: _names(top[key]) for key in ("systems", "labels") if key in top}
    scoring |= {k: str(_text(top, k)).lower() for k in ("mode", "counting", "average") if k in top}
    if "beta" in top:
        scoring["beta"] = _typed(top["beta"])
    if "label_map" in top:
        scoring["label_map"] = top["label_map"]
    if "lenses" in top:
        scoring["lens_options"] = dict(map(_lens, _names(top["lenses"])))
        scoring["lenses"] = list(scoring["lens_options"])
    for key, value in scoring.items():
        check_setting(getattr(Saved, "labels" if key == "systems" else key), value)
    return scoring


def _lens(entry: object) -> tuple[str, dict[str, Any]]:
    """A name, or a name with its options under it."""
    given = entry if isinstance(entry, dict) and len(entry) == 1 else {str(entry): ""}
    ((name, stated),) = given.items()
    if name.lower() not in lenses():
        raise TagwiseError(f"There is no lens called {name}. Use {listed(lenses(), 'or')}.")
    defaults, options = lenses()[name.lower()].defaults, {}
    for key, value in _fields(stated or {}, defaults or ["no options"], f"The lens {name}").items():
        default = defaults.get(key)
        read = _names if isinstance(default, list) else str if isinstance(default, str) else _typed
        options[key] = read(value)
        if isinstance(default, bool) and not isinstance(options[key], bool):
            raise TagwiseError(f"The option {key} of the lens {name} is yes or no.")
        if isinstance(default, list) and not all(isinstance(word, str) for word in options[key]):
            raise TagwiseError(f"The option {key} of the lens {name} is a list of words.")
    return name.lower(), options
