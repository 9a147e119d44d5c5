"""The study's documents together with those that an import will add, for looking them up."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tagwise.corpus.model import Document, Sentences
from tagwise.errors import TagwiseError
from tagwise.importing.aligning import bare
from tagwise.importing.document_languages import PendingLanguages, language_in
from tagwise.importing.spool import Spool
from tagwise.store.serialization import decode
from tagwise.store.study import Study, digest

ALIASES = "document alias"
"""Records of the ids that files gave to documents which the study has under another."""
HEAD = 200


class DocumentIndex:
    def __init__(self, study: Study | None, spool: Spool) -> None:
        self._study, self._spool = study, spool
        entries = study.entries(None) if study else []
        self.digests = {entry.id: entry.digest for entry in entries}
        """Of every document, in order."""
        self.new: dict[str, int] = {}
        self.origins: dict[str, str] = {}
        """For each new document, the name of its reader."""
        self.aliases: dict[str, str] = study.records(ALIASES).all() if study else {}
        self.new_aliases: dict[str, str] = {}
        self.fields: dict[str, dict[str, Any]] = {}
        """The whole metadata of the documents whose metadata changes."""
        self._metadata = {entry.id: entry.metadata for entry in entries}
        self._pending_languages = PendingLanguages(entries)
        self._languages: dict[str, str] = {}
        self._tokens: dict[str, int] = {}
        self._by_digest: dict[str, list[str]] = {}
        self._numbers: dict[str, int] = {}
        for entry in entries:
            self._by_digest.setdefault(entry.digest, []).append(entry.id)

    def add(self, document: Document, origin: str) -> str:
        """Adds a document, and returns its id, which gets a number if it is taken."""
        try:
            (document.id + document.text).encode()
        except UnicodeEncodeError as error:
            raise TagwiseError(
                f"Document {document.id!a} holds half of a character. Export it again."
            ) from error
        id_ = document.id
        document = replace(document, metadata=self.as_the_study_calls_them(document.metadata))
        if document.text and self.is_stand_in(id_):
            fields = {**self.document(id_).metadata, **document.metadata}
            document = replace(document, metadata=fields)
            self._by_digest[self.digests.pop(id_)].remove(id_)
            self.fields.pop(id_, None)
        while id_ in self.digests:
            self._numbers[document.id] = self._numbers.get(document.id, 1) + 1
            id_ = f"{document.id} ({self._numbers[document.id]})"
        self.new[id_], self.origins[id_] = self._spool.put(replace(document, id=id_)), origin
        self.digests[id_] = digest(document.text)
        self._pending_languages.add(id_, document)
        self._by_digest.setdefault(self.digests[id_], []).append(id_)
        if "_bare" in vars(self):
            self._index(self._bare, id_, document.text)
        if "_spellings" in vars(self):
            self._spell(self._spellings, id_)
        return id_

    def is_stand_in(self, id_: str) -> bool:
        """Says whether a document only stands in for one.

        A document without text, which a file named but did not bring. Its text may follow.
        """
        return self.digests.get(id_) == digest("")

    def document(self, id_: str) -> Document:
        if self._study and id_ not in self.new:
            return self._study.document(id_)
        document: Document = self._spool.get(self.new[id_])
        metadata = self.fields.get(id_, document.metadata)
        return replace(document, metadata=metadata, language=self._languages.get(id_))

    def settle_languages(self, study: Study) -> None:
        """Gives the new documents their languages, and the study's those that metadata brought."""
        self._languages = self._pending_languages.settled()
        if described := {i: code for i, code in self._languages.items() if i not in self.new}:
            study.set_languages(described)

    def same_text(self, text: str) -> list[str]:
        return self._by_digest.get(digest(text), [])

    def same_but_spaces(self, text: str) -> list[str]:
        return self._bare[0].get(digest(bare(text)), [])

    @property
    def heads(self) -> dict[str, str]:
        """How each document begins, in lower case and without white space."""
        return self._bare[1]

    def find(self, id_: str) -> str | None:
        """Returns the document that a table means, also by its file's name or in other letter
        case."""
        for known in (id_, self.new_aliases.get(id_), self.aliases.get(id_)):
            if known in self.digests:
                return known
        parts = re.split(r"[/\\]", re.sub(r"\.[A-Za-z]\w{1,4}$", "", id_.strip()))
        forms = (id_, *("/".join(parts[n:]) for n in range(len(parts))[-5:]))
        return next(filter(None, (self._spellings.get(_spelling(form)) for form in forms)), None)

    def metadata(self, id_: str) -> Mapping[str, Any]:
        known = self.fields.get(id_, self._metadata.get(id_))
        return self.document(id_).metadata if known is None else known

    def describe(self, id_: str, fields: Mapping[str, Any], *, overwrite: bool = False) -> None:
        """Joins metadata to a document. Values that it has are kept, unless `overwrite`."""
        if not fields:
            return
        old = dict(self.metadata(id_))
        new = (
            {**old, **fields}
            if overwrite
            else old | {k: v for k, v in fields.items() if k not in old}
        )
        if new != old:
            self.fields[id_] = new
            if code := language_in({k: v for k, v in new.items() if old.get(k) != v}):
                self._pending_languages.state(id_, code)

    def as_the_study_calls_them(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Returns metadata in which `Date` is `date`, if that is how the study writes the field."""
        ours = {name: self._field_names.get(name.casefold(), name) for name in fields}
        return {name if ours[name] in fields else ours[name]: fields[name] for name in fields}

    @cached_property
    def _field_names(self) -> dict[str, str]:
        names = dict.fromkeys(name for fields in self._metadata.values() for name in fields)
        return {name.casefold(): name for name in reversed(names)}

    def note_tokens(self, id_: str, ticket: int) -> None:
        self._tokens.setdefault(id_, ticket)

    def tokens(self, id_: str) -> Sentences | None:
        """Returns those of the first layer that came from a file with tokens."""
        if self._study and id_ not in self.new:
            for name, layer in self._study.layers().items():
                annotation = self._study.annotations(name, [id_]).get(id_)
                if annotation and annotation.tokens and layer.kind != "tagger":
                    return annotation.tokens
        return decode(self._spool.get(self._tokens[id_])).tokens if id_ in self._tokens else None

    def covers(self, layer: str, id_: str) -> bool:
        study = self._study
        return bool(study and layer in study.layers(None) and study.annotations(layer, [id_]))

    def _all(self) -> Iterator[Document]:
        if self._study:
            yield from self._study.documents(self._metadata)
        yield from map(self.document, self.new)

    @cached_property
    def _bare(self) -> tuple[dict[str, list[str]], dict[str, str]]:
        index: tuple[dict[str, list[str]], dict[str, str]] = {}, {}
        for document in self._all():
            self._index(index, document.id, document.text)
        return index

    @staticmethod
    def _index(index: tuple[dict[str, list[str]], dict[str, str]], id_: str, text: str) -> None:
        if squeezed := bare(text):
            index[0].setdefault(digest(squeezed), []).append(id_)
            index[1][id_] = squeezed[:HEAD].lower()

    @cached_property
    def _spellings(self) -> dict[str, str | None]:
        """None where two documents share a spelling."""
        spellings: dict[str, str | None] = {}
        for id_ in self.digests:
            self._spell(spellings, id_)
        return spellings

    @staticmethod
    def _spell(spellings: dict[str, str | None], id_: str) -> None:
        spellings[_spelling(id_)] = id_ if spellings.get(_spelling(id_), id_) == id_ else None


def _spelling(id_: str) -> str:
    """Spreadsheets write 007 as 7 or 7.0, and uploads turn spaces into underscores."""
    return re.sub(r"^0*(\d+)(?:\.0)?$", r"\1", id_.strip().casefold()).replace("_", " ")
