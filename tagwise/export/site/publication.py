"""What the user publishes: which names, which metadata, how much text, and under what title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tagwise.corpus.dates import years_title
from tagwise.corpus.formats.rows import heading_key
from tagwise.corpus.labels import MEANINGS
from tagwise.errors import TagwiseError
from tagwise.importing.document_languages import is_language_field
from tagwise.names.index import NameIndex
from tagwise.query.catalogue import TITLE_FIELDS, catalogue, documents_noun, metadata
from tagwise.query.coverage import part_clause
from tagwise.query.dates import date_field, years
from tagwise.store.narrowed import NarrowedStudy
from tagwise.store.study import Study
from tagwise.wording import counted, listed

_BIBLIOGRAPHIC = """author creator writer sender from recipient addressee to place source archive
    collection repository shelfmark signature idno publisher publication newspaper journal volume
    issue page genre type licence license rights auteur autor afzender ontvanger absender empfänger
    plaats ort lieu""".split()
"""Fields that are shown unless the user chooses. Any other may be a private note, or a path."""
_FOLDERS = re.compile(
    r"(?i)(?<![^\s;(])(?:file:/|[a-z]:[/\\]|\\\\|~[\w.-]*/|/[^/\s]+/)(?:[^;\n]*[/\\])?"
)


@dataclass(frozen=True, slots=True)
class Publication:
    title: str
    introduction: str
    credit: str
    licence: str
    address: str
    """Where the site will stand, for citations. It may be empty."""
    fields: Sequence[str]
    snippets_only: bool

    @property
    def rights(self) -> list[str]:
        """The credit and the licence, as far as they are given."""
        return [words for words in (self.credit, self.licence) if words.strip()]

    @classmethod
    def saved(cls, study: Study) -> Self:
        settings, offered = study.settings, offered_fields(study)
        usual = [field for field in offered if heading_key(field) in _BIBLIOGRAPHIC]
        chosen = usual if settings.site_fields is None else settings.site_fields
        return cls(
            settings.site_title.strip() or study.title,
            settings.site_introduction,
            settings.site_credit,
            settings.site_licence,
            settings.site_address.strip(),
            [field for field in chosen if field in offered],
            settings.site_snippets_only,
        )


def offered_fields(study: Study) -> list[str]:
    """Returns the fields of metadata but the title, date and language, which are always shown."""
    filled = (str(name) for name, values in metadata(study.whole).items() if values.notna().any())
    return [field for field in filled if not _is_always_shown(study, field)]


def _is_always_shown(study: Study, field: str) -> bool:
    is_the_date = field.casefold() == (date_field(study) or "").casefold()
    return is_the_date or field.lower() in TITLE_FIELDS or is_language_field(field)


def stated_fields(study: Study, typed: Sequence[str]) -> list[str]:
    """Returns the fields that a command names, in any letter case, or 'all' or 'none'."""
    offered = {field.casefold(): field for field in offered_fields(study)}
    names = (name.casefold() for name in typed)
    wanted = [name for name in names if name != "none" and not _is_always_shown(study, name)]
    if wanted == ["all"]:
        return list(offered.values())
    if unknown := [name for name in wanted if name not in offered]:
        known = listed([*offered.values(), "all", "none"], "or")
        raise TagwiseError(f"The documents have no field called {listed(unknown)}. Use {known}.")
    return [offered[name] for name in dict.fromkeys(wanted)]


def in_public(index: NameIndex) -> NameIndex:
    """Returns the index with a selection that is known only by its years. Its own words may quote
    metadata that is not shown."""
    study = index.study
    if not study.selection:
        return index
    dated = years(study).dropna()
    words = years_title(dated.min(), dated.max()) if len(dated) else "undated"
    return index.again(NarrowedStudy(study.whole, study.ids(None), words))


def without_folders(value: str) -> str:
    """Returns metadata with only the file's name of a path, which may give away its owner."""
    return _FOLDERS.sub("", value)


def public_name(study: Study, layer: str) -> str:
    """Returns what a site calls a layer. People's work is often named after one of them."""
    stored = study.layer(layer)
    return "annotations" if stored.by_people and stored.kind != "corrected" else layer


def coverage_note(index: NameIndex) -> str:
    """Says so if the layer does not cover all of the text that is published."""
    covered, whole = len(index.documents), len(catalogue(index.study))
    if covered < whole:
        return f"The index covers only {covered:,} of the {whole:,} documents."
    if part_clause(index.study, index.layers):
        return "The index covers only part of the text."
    return ""


def what_becomes_public(index: NameIndex, publication: Publication) -> list[str]:
    study, entries = index.study, index.entries
    documents = counted(len(catalogue(study)), documents_noun(study))
    documents += f" ({study.selection})" if study.selection else ""
    texts = f"The full text of {documents}."
    if publication.snippets_only:
        texts = f"Of {documents}, every name. The words around them are a tenth of a text at most."
    hidden = [field for field in offered_fields(study) if field not in publication.fields]
    shown = f"Each document's {listed(['id', 'title', 'date', 'language', *publication.fields])}."
    mentions = counted(int(entries["mentions"].sum()), "mention")
    kinds = listed(label_title(label).lower() for label in index.choices.labels)
    return [
        texts,
        shown + (f" Left out: {listed(hidden)}." if hidden else ""),
        f"{counted(len(entries), 'name')} with {mentions} "
        f"from {index.layer} ({kinds}), with their spellings, identifiers and coordinates.",
        "How they were found: the taggers' and models' names, any prompt, and what was measured.",
    ]


def label_title(label: str) -> str:
    return MEANINGS.get(label) or label or "Without a label"
