"""Changing what is known of documents: cell by cell, or from a spreadsheet. Both can be undone."""

from collections.abc import Mapping

from tagwise.corpus.languages import language_code
from tagwise.errors import TagwiseError
from tagwise.importing import ImportPlan
from tagwise.importing.document_languages import is_language_field, language_in
from tagwise.judgements.descriptions import undoable
from tagwise.query.catalogue import TITLE_FIELDS
from tagwise.store.study import Study
from tagwise.wording import counted, listed


def set_title(study: Study, id_: str, title: str) -> None:
    """Gives a document the title that lists show. Other names after a bar stay as they were."""
    title = " ".join(title.split())
    if not title or "|" in title:
        raise TagwiseError("A title cannot be empty or hold “|”, which separates several names.")
    fields = study.document(id_).metadata
    shown = (k for field in TITLE_FIELDS for k in fields if k.lower() == field and fields[k])
    key = next(shown, "title")
    others = str(fields[key]).split("|")[1:] if key.lower() == "name" else []
    describe(study, {id_: {key: "|".join([title, *others])}})


def describe(
    study: Study,
    fields: Mapping[str, Mapping[str, str | None]],
    languages: Mapping[str, str] | None = None,
) -> None:
    """Sets fields and languages, by document. An empty value deletes its field.

    A language is also written in the metadata, so that it goes into exports.
    """
    study, languages = study.whole, languages or {}
    ids = list(dict.fromkeys([*fields, *languages]))
    names = [name for cells in fields.values() for name in cells]
    if languages:
        names.append("language")
    what = f"the change to {listed(dict.fromkeys(names))} in {counted(len(ids), 'document')}"
    with undoable(study, what, ids):
        described, codes = {}, {}
        for entry in study.entries_of(ids):
            typed = {
                name: (value or "").strip() for name, value in fields.get(entry.id, {}).items()
            }
            if entry.id in languages:
                field = next(filter(is_language_field, entry.metadata), "language")
                typed[field] = _code(languages[entry.id])
            if code := language_in(typed):
                codes[entry.id] = code
            merged = entry.metadata | typed
            described[entry.id] = {k: v for k, v in merged.items() if v or k not in typed}
        study.set_metadata(described)
        study.set_languages(codes)


def merge_spreadsheet(study: Study, name: str, data: bytes) -> list[str]:
    """Joins a table's rows to the documents that they name, and returns sentences on the result.

    Its values replace the study's, and its empty cells change nothing.
    """
    study = study.whole
    with ImportPlan(study, {"rows": "metadata", "replace_metadata": True}) as plan:
        plan.read([(name, data)])
        if (planned := plan.report()).documents or planned.layers or planned.lists:
            raise TagwiseError(
                f"{name} is no table of details on these documents. To add texts or names, use "
                "“Upload files”."
            )
        with undoable(study, f"the details from {name}"):
            report = plan.save(study)
    return [report.summary(), *report.notes]


def _code(stated: str) -> str:
    if code := language_code(stated):
        return code
    raise TagwiseError(f"“{stated}” is no language that Tagwise knows. Choose one from the list.")
