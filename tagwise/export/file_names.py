"""Names for the files that a user downloads."""

import re

from tagwise.store.study import Study

_LONGEST_PART = 50


def file_name(study: Study, what: str, suffix: str, layer: str | None = None) -> str:
    """Returns a name such as 'letters-flair-names.csv', which every operating system accepts."""
    parts = (_slug(part) for part in (study.selection, layer or "", what))
    return "-".join(filter(None, (study.path.stem, *parts))) + suffix


def _slug(text: str) -> str:
    """Keeps the end of a long text, where a model's name stands."""
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[-_LONGEST_PART:].strip("-")
