"""A study of which only some documents are seen."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from tagwise.corpus.model import DocumentKind, Span
from tagwise.store.study import DocumentInfo, LayerSize, Study


class NarrowedStudy(Study):
    """Lists and counts only the selected texts, so that all that reads a study follows a selection.

    It shares the whole study's connection. Settings, judgements and metadata are saved as usual,
    and a document that is asked for by its id is found. Layers are written through `whole`, since
    one that was made from what is seen here would lose the other documents.
    """

    def __init__(self, whole: Study, ids: Collection[str], selection: str) -> None:
        vars(self).update(vars(whole))
        self._whole, self.selection, self._selected = whole, selection, frozenset(ids)
        fingerprint = hashlib.sha256("\0".join(ids).encode()).hexdigest()
        self.identity = f"{whole.identity[0]} {fingerprint}", whole.identity[1]

    def close(self) -> None:
        """The connection is the whole study's to close."""

    def document_count(self, kind: DocumentKind | None = "text") -> int:
        return len(self.ids(kind))

    def each_entry(self, kind: DocumentKind | None = "text") -> Iterator[DocumentInfo]:
        return (entry for entry in super().each_entry(kind) if entry.id in self._selected)

    def document_checksums(self) -> list[Any]:
        return [row for row in super().document_checksums() if row[2] in self._selected]

    def ids(self, kind: DocumentKind | None = "text") -> list[str]:
        return [id_ for id_ in super().ids(kind) if id_ in self._selected]

    def ids_containing(self, spellings: Sequence[str]) -> list[str]:
        return [id_ for id_ in super().ids_containing(spellings) if id_ in self._selected]

    def size(self, layer: str) -> LayerSize:
        return self._size(layer, [key for key, *_ in self.document_checksums()])

    def covered(self, layer: str, *, after: int = -1) -> set[str]:
        return super().covered(layer, after=after) & self._selected

    def regions(self, layer: str) -> dict[str, tuple[Span, ...]]:
        return self._of_selected(super().regions(layer))

    def failures(self, layer: str) -> dict[str, str]:
        return self._of_selected(super().failures(layer))

    def _of_selected(self, by_id: Mapping[str, Any]) -> dict[str, Any]:
        return {id_: value for id_, value in by_id.items() if id_ in self._selected}

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError("Documents and layers are changed in the whole study.")

    add_documents = remove_documents = _refuse
    save_layer = rename_layer = remove_layer = copy_annotations = put = uncover = _refuse
