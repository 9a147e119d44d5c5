"""What a file format is: a reader of files into a `Reading`, or a writer of layers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO

from tagwise.corpus.label_set import Label
from tagwise.corpus.model import Annotation, Document, Layer
from tagwise.corpus.name_list import NameList
from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    from tagwise.corpus.formats.source import Source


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
class Original:
    """A user's own file, kept so that names can be written back into it."""

    name: str
    data: bytes
    parts: Mapping[str, int]
    """For each of its documents by id, which of the file's texts it is, from 0."""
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


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes one format. Define one at the top of a module in this package and it is found."""

    name: str
    title: str
    suffix: str
    write: Callable[[Export, BinaryIO], Iterable[str]]
    """Returns plain sentences on what the format could not hold."""
    one_layer: bool = True
