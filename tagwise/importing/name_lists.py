"""Keeps the lists of known names that an upload holds."""

from typing import NamedTuple

from tagwise.corpus.formats import linked_places, name_lists, tables, tei
from tagwise.corpus.formats.base import Columns, Reader
from tagwise.corpus.formats.kit.safe_xml import parse_xml
from tagwise.corpus.formats.rows import is_binary
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.registers import is_register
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


class ListUpload:
    """A file that is known to be a list, with the user's choices for it.

    `label` is for the names that have none, and `column` is the heading of the names.
    """

    def __init__(
        self, name: str, data: bytes, label: str | None = None, column: str | None = None
    ) -> None:
        options = {"rows": "list", "list_label": label, "text_column": column}
        self._source = Source(name, data, options=options)

    def read(self) -> ListFile:
        with about(self._source.name), explained("a list of names"):
            reading = self._reader().read(self._source)
        assert reading.name_list is not None
        notes = reading.notes + guessed_encoding(self._source)
        return ListFile(reading.name_list, notes, reading.list_label)

    @property
    def columns(self) -> Columns | None:
        """A table's headings and that of its names, once `read` has run or refused it."""
        return self._source.derived.get("columns")

    def _reader(self) -> Reader:
        source = self._source
        is_text = not (is_binary(source) or source.data.startswith(b"PK"))
        if is_text and linked_places.detect(source):
            return linked_places.READER
        if is_text and tei.READER.detect(source) and is_register(parse_xml(source)):
            return tei.READER
        if is_text and name_lists.NAME_LINES.detect(source):
            return name_lists.NAME_LINES
        has_cells = is_text and ("\t" in source.text or name_lists.has_columns(source))
        if has_cells or tables.detect(source):
            return tables.TABLE
        raise TagwiseError("Save the list as .csv, .xlsx, or .txt with a name on each line.")


def read_list(
    name: str, data: bytes, label: str | None = None, column: str | None = None
) -> ListFile:
    """Reads a file that is known to be a list. `ListUpload` says what the choices mean."""
    return ListUpload(name, data, label, column).read()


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
