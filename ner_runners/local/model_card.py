"""What a model's own files say of it: its architecture, its training, and what to cite."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import regex

from tagwise.corpus.model_names import is_path

FILE = "README.md"
_FACTS = ("base_model", "datasets", "license")
_LONGEST = 200_000
_BIBTEX = regex.compile(r"@[a-zA-Z]+\s*(\{(?:[^{}]++|(?1))*+\})")


def about(folder: Path) -> dict[str, Any]:
    """Returns a model's `architecture` and its `card`, as far as its folder has them.

    The card has the BibTeX entries that it gives as `citations`, and lists of names under
    `base_model`, `datasets` and `license`.
    """
    facts: dict[str, Any] = {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        facts["architecture"] = str(json.loads((folder / "config.json").read_bytes())["model_type"])
    with suppress(OSError):
        text = (folder / FILE).read_text(encoding="utf-8", errors="replace")[:_LONGEST]
        entries = (entry[0] for entry in _BIBTEX.finditer(text) if "=" in entry[0])
        facts["card"] = {**_stated(text), "citations": list(entries)}
    return facts


def _stated(card: str) -> dict[str, list[str]]:
    """Returns the facts in the card's header. A base model that is a folder is left out."""
    import yaml
    from huggingface_hub.repocard import RepoCard

    try:
        header = RepoCard(card, ignore_metadata_errors=True).data.to_dict()
    except (ValueError, TypeError, yaml.YAMLError):
        return {}
    stated = {}
    for fact in _FACTS:
        values = header.get(fact) if isinstance(header.get(fact), list) else [header.get(fact)]
        if names := [name for name in values if isinstance(name, str) and not is_path(name)]:
            stated[fact] = names
    return stated
