"""Keeps the lists of known names that an upload holds."""

from typing import NamedTuple

from tagwise.corpus.formats import name_lists, tables
from tagwise.corpus.formats.source import Source
from tagwise.corpus.label_set import LONGEST_NAME
from tagwise.corpus.labels import MEANINGS
from tagwise.corpus.name_list import NameList
from tagwise.errors import TagwiseError
from tagwise.importing.detecting import explained, guessed_encoding
from tagwise.importing.unpacking import about
from tagwise.query.choices import label_map
from tagwise.query.study_labels import add_label
from tagwise.store.study import Study
from tagwise.store.tagger_data import data_key, list_keys, save_list

_MOST_OWN_LABELS = 8


class ListFile(NamedTuple):
    """A list as it was read, with notes on what was repaired or left out."""

    names: NameList
    notes: list[str]
    label: str | None
    """What the names without a label were given, if there were any."""


def read_list(name: str, data: bytes, label: str | None = None) -> ListFile:
    """Reads a file that is known to be a list. `label` is for the names that have none."""
    source = Source(name, data, options={"rows": "list", "list_label": label})
    with about(name), explained("a list of names"):
        if tables.detect(source) or (not source.data.startswith(b"PK") and "\t" in source.text):
            reading = tables.read(source)
        elif name_lists.NAME_LINES.detect(source):
            reading = name_lists.NAME_LINES.read(source)
        else:
            raise TagwiseError("Save the list as .csv, .xlsx, or .txt with a name on each line.")
    assert reading.name_list is not None
    return ListFile(reading.name_list, reading.notes + guessed_encoding(source), reading.list_label)


def is_new_list(study: Study | None, names: NameList) -> bool:
    """Returns whether the study lacks this list, or has another under its title."""
    return not study or list_keys(study).get(names.title) != data_key(names.encode())


def add_list(study: Study, names: NameList) -> None:
    """Keeps the list. Its labels that no tagger knows become the user's own, and so count."""
    mapped = label_map(study, study.settings.label_map)
    with study.transaction():
        save_list(study, names)
        for label, _ in names.labels.most_common(_MOST_OWN_LABELS):
            if mapped[label] not in MEANINGS and len(label) <= LONGEST_NAME and "," not in label:
                add_label(study, label)
