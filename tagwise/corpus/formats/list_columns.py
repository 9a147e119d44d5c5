"""Finds which column of a list of names holds what, and takes its cells of variants apart."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tagwise.corpus.formats import gazetteers
from tagwise.corpus.formats.authority_columns import AUTHORITIES, SEVERAL
from tagwise.corpus.formats.name_tables import NAME_HEADINGS
from tagwise.corpus.formats.rows import WORDS_IN_A_TEXT, Table, heading_key
from tagwise.corpus.labels import CORE_LABELS, LabelMap
from tagwise.corpus.names import tidy
from tagwise.errors import TagwiseError
from tagwise.wording import listed

NAMES = """name names naam namen nom nombre nome placename plaatsnaam ortsname toponym headword term
    fullname preferredname""".split()
TITLES = "title titel titre preflabel itemlabel placelabel personlabel".split()
"""Headings for names that a catalogue of documents has too."""
LABELS = NAME_HEADINGS["label"]
LINKS = list(dict.fromkeys(["identifier", *NAME_HEADINGS["link"], "url", *AUTHORITIES]))
VARIANTS = """variants variant varianten variantes aliases alias spellings alternatenames
    alternativenames altnames othernames namevariants variantnames altlabel altlabels itemaltlabel
    asciiname""".split()
HEADINGS = {*NAMES, *TITLES, *LABELS, *LINKS, *VARIANTS, "id"}

_NO_NAME = re.compile(r"\S*[/_]\S*|[\W\d]*(?:[A-Za-z]{1,3}[\W\d]*\d[\W\d]*Z?)?")
"""An address, a number, a time or an id."""
_SEPARATOR = re.compile(r"[;|\r\n]")
_COMMA = re.compile(r"[,，、،](?![^()]{0,100}\))")
_TIGHT_COMMA = re.compile(r",(?=[^\s\d])(?![^()]{0,100}\))")
_LANGUAGE_TAG = re.compile(r"\s?@[A-Za-z]{2,3}(?:-[A-Za-z\d]{1,8})*$")


class ListColumns(NamedTuple):
    """Where a list has each of its parts."""

    name: int
    label: int | None
    identifiers: list[int]
    """A row's main identifier is in the first of these that it fills."""
    variants: list[int]


def with_header(table: Table) -> Table:
    """Returns the table with its first row back among the names, if that is one of them."""
    table = gazetteers.with_geonames_headings(table)
    if table.column(*HEADINGS) is not None or _kind_column(table) == 0:
        return table
    if len(table.header) == 1:
        header = ["name"]
    elif len(table.header) == 2 and _is_label(table.header[1], [row[1] for row in table.rows]):
        header = ["name", "label"]
    else:
        return table
    return Table(header, [table.header, *table.rows], [1, *table.numbers], table.notes)


def list_columns(table: Table, name: int | None = None) -> ListColumns:
    """Returns the columns of a list. `name` is the column that the user chose for the names."""
    if name is None and (name := _name_column(table)) is None:
        raise TagwiseError(
            "A list of names needs the columns name and label, and may have identifier and "
            f"variants. This one has {listed(table.header)}. Choose the column with the names, or "
            "call it name."
        )
    links = (table.column(heading) for heading in (*LINKS, *SEVERAL, "item", "id"))
    keys = (heading_key(heading).rstrip("0123456789") for heading in table.header)
    label = table.column(*LABELS)
    if label == name or (label is not None and _holds_kinds_of_place(table, label)):
        label = None
    return ListColumns(
        name,
        label,
        [column for column in links if column is not None and column != name],
        [column for column, key in enumerate(keys) if key in VARIANTS and column != name],
    )


def chosen_column(table: Table, heading: str) -> int:
    """Returns the column with the heading that the user gave. Raises if there is none."""
    column = table.header.index(heading) if heading in table.header else table.column(heading)
    if column is None:
        raise TagwiseError(f"It has no column {heading}. It has {listed(table.header)}.")
    return column


def _name_column(table: Table) -> int | None:
    """The column that is called so, else the first whose cells look like names."""
    for column in (table.column(*NAMES, *TITLES), _kind_column(table)):
        if column is not None:
            return column
    if table.column(*HEADINGS) is None and not gazetteers.has_coordinates(table):
        return None
    keys = list(map(heading_key, table.header))
    free = [column for column, key in enumerate(keys) if key not in HEADINGS]
    labelled = [column for column, key in enumerate(keys) if key == "label"]
    return next((column for column in free + labelled if _looks_like_names(table, column)), None)


def _kind_column(table: Table) -> int | None:
    """The first column that is headed by a kind of name, such as Place or Person."""
    mapped = LabelMap()
    kinds = (n for n, heading in enumerate(table.header) if mapped[heading] in CORE_LABELS)
    return next((n for n in kinds if _looks_like_names(table, n)), None)


def _looks_like_names(table: Table, column: int) -> bool:
    cells = [cell for row in table.rows[:500] if (cell := row[column].strip())]
    mapped = LabelMap()
    names = sum(not (_NO_NAME.fullmatch(c[:100]) or mapped[c] in CORE_LABELS) for c in cells)
    return 2 * names > len(cells) and table.words(column) < WORDS_IN_A_TEXT


def _is_label(cell: str, cells_below: Sequence[str]) -> bool:
    if cell in CORE_LABELS:
        return True
    return cell in cells_below and (cell.isupper() or LabelMap()[cell] in CORE_LABELS)


def _holds_kinds_of_place(table: Table, column: int) -> bool:
    """A gazetteer's type is 'river' or 'town', which would keep its names from counting as places.

    A column that is called label, has people too, or is in capitals as labels are, is
    meant as it stands.
    """
    if "label" in heading_key(table.header[column]):
        return False
    mapped = LabelMap()
    labels = {mapped[row[column]] for row in table.rows}
    if not labels.isdisjoint({"PER", "ORG"}):
        return False
    are_labels = all(row[column] == row[column].upper() for row in table.rows)
    return gazetteers.is_gazetteer(table) or (gazetteers.has_coordinates(table) and not are_labels)


def separates_by_commas(cells: Iterable[str]) -> bool:
    """Says whether a column of variants has commas between them, for lack of any other mark."""
    return not any(map(_SEPARATOR.search, cells))


def split_variants(cell: str, name: str, *, by_commas: bool, is_person: bool) -> list[str]:
    """Returns the variants in a cell, without language tags such as @nl.

    The comma of a name that is turned round ('Groot, Hugo de') separates nothing.
    """
    parts = _SEPARATOR.split(cell)
    if len(parts) == 1:
        parts = _TIGHT_COMMA.split(cell)
    if len(parts) == 1 and by_commas:
        parts = _COMMA.split(cell)
        if len(parts) == 2 and _is_turned_round(parts[0], parts[1], name, is_person=is_person):
            parts = [cell]
    return [variant for part in parts if (variant := without_language(tidy(part)))]


def without_language(name: str) -> str:
    return _LANGUAGE_TAG.sub("", name) if "@" in name else name


def _is_turned_round(head: str, tail: str, name: str, *, is_person: bool) -> bool:
    ends_the_name = name.endswith(f" {head.strip()}")
    if is_person:
        return ", " in name or ends_the_name or len(head.split()) == 1
    return ", " in name or (ends_the_name and name[0] == tail.strip()[:1])
