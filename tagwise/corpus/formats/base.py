"""What a file format is: a reader of files into a `Reading`, or a writer of layers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, BinaryIO

from tagwise.corpus.label_set import Label
from tagwise.corpus.model import Annotation, Document, Layer
from tagwise.corpus.name_list import NameList
from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    from tagwise.corpus.formats.source import Source


ALL_PARTS = "all"
"""As a choice of part: the whole body, with any translations and commentary."""
OTHER_PART = "other"
"""The part that is all text outside the parts with a name."""


class EmptyFileError(TagwiseError):
    """A sound file with no text in it. In a zip or a folder it is listed, and stops nothing."""


@dataclass(slots=True)
class LayerData:
    """A layer, and its annotations by document id."""

    layer: Layer
    annotations: dict[str, Annotation] = field(default_factory=dict)
    named: bool = True
    """False where the file gives the layer no name, so that `layer.name` is only a placeholder."""


@dataclass(frozen=True, slots=True)
class Columns:
    """How a table was read, so that the user can choose otherwise."""

    names: Sequence[str]
    id: str | None
    text: str | None
    rows: str = "documents"
    """What a row holds: `documents`, `metadata`, `names` or `list`. Empty in another format."""


@dataclass(frozen=True, slots=True)
class Sheets:
    """The filled sheets of a workbook, so that the user can choose another."""

    names: Sequence[str]
    read: str | None


@dataclass(frozen=True, slots=True)
class TextPart:
    """A part of a file that can be read on its own, such as a translation."""

    name: str
    words: int
    """About how many it has."""
    words_read: int
    languages: Mapping[str, int] = field(default_factory=dict)
    """Its words by the language that the file states for them."""
    inside: str | None = None
    """The part that brings it along, if there is one."""


def merged_parts(parts: Iterable[TextPart]) -> list[TextPart]:
    """Returns one part for each name, in any letter case, with the sum of their words."""
    merged: dict[str, TextPart] = {}
    for part in parts:
        if known := merged.get(part.name.casefold()):
            part = replace(
                known,
                words=known.words + part.words,
                words_read=known.words_read + part.words_read,
                languages=Counter(known.languages) + Counter(part.languages),
                inside=part.inside and known.inside,
            )
        merged[part.name.casefold()] = part
    return list(merged.values())


def chosen_parts(options: Mapping[str, Any]) -> tuple[str, ...]:
    """Returns the names in the option `part`: one or several, with or without commas between."""
    given = options.get("part") or ()
    names = (given if isinstance(given, str) else ",".join(given)).split(",")
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


@dataclass(frozen=True, slots=True)
class Original:
    """A user's own file, kept so that names can be written back into it."""

    name: str
    data: bytes
    parts: Mapping[str, int]
    """For each of its documents by id, the number by which the file's format finds it again."""
    options: Mapping[str, Any]
    """Those of the user's choices that shaped the texts."""


@dataclass(slots=True)
class Reading:
    """What a file holds.

    Annotations may refer to documents that are not in `documents`, if the study has them.
    """

    documents: list[Document] = field(default_factory=list)
    layers: list[LayerData] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Plain sentences on all that was repaired or left out."""
    stated_ids: bool = True
    """False where the file has no document ids, so that the reader made them up."""
    rebuilt: bool = False
    """True where the file has tokens only, so that the reader put the texts together."""
    metadata: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Fields to join to documents by id. With `documents` too, the study decides which is meant."""
    columns: "Columns | None" = None
    original: Original | None = None
    from_browser: bool = False
    """True for a tool that may count positions as a browser does, in UTF-16 units."""
    name_list: NameList | None = None
    list_label: str | None = None
    """What the names in that list were labelled, if the file gave some of them no label."""
    sections: int = 0
    """Into how many documents the option `split` cuts the file, whether or not it was chosen."""
    parts: list[TextPart] = field(default_factory=list)
    """What the option `part` can choose from, whether or not it was read."""


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads one format. Define one at the top of a module in this package and it is found."""

    name: str
    title: str
    detect: Callable[["Source"], bool]
    read: Callable[["Source"], Reading]
    """Raises `TagwiseError`, with the cause, the line where there is one, and the remedy."""
    priority: int = 50
    """Readers are asked in descending order. Those that accept nearly anything go low."""


Annotated = tuple[Document, Mapping[str, Annotation]]
"""A document, with its annotation in each layer that covers it."""


@dataclass(frozen=True, slots=True)
class Export:
    """What a writer is asked to write."""

    layers: Sequence[Layer]
    documents: Callable[[], Iterator[Annotated]]
    lenses: Sequence[str] = ()
    """The lenses through which the layers were seen, to be named in the file."""
    labels: Mapping[str, Label] = field(default_factory=dict)
    """The study's entry for each label as it is written, and for the user's own."""
    title: str = ""
    rights: Sequence[str] = ()
    """Lines of credit and licence, for a file that is published."""


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes one format. Define one at the top of a module in this package and it is found."""

    name: str
    title: str
    suffix: str
    write: Callable[[Export, BinaryIO], Iterable[str]]
    """Returns plain sentences on what the format could not hold."""
    one_layer: bool = True
