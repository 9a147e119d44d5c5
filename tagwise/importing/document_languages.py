"""Gives each text its language: as its file or its metadata states it, or else as it is detected.

A text that gives no sign of one gets an empty language. None means that it has not been looked at.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from tagwise.corpus import language_detection as detection
from tagwise.corpus.languages import language_code
from tagwise.corpus.model import Document
from tagwise.store.study import DocumentInfo, Study

_FIELD = re.compile(
    r"(?:(?:dc|dcterms|xml|text|document|main)\W?)?"
    r"(?:languages?|lang|taal|sprache|langue|lingua|língua|idioma|lengua|språk|sprog|kieli|język"
    r"|jazyk|язык)(?:\W?(?:code|iso|id|\(s\)))?"
)


def is_language_field(field: object) -> bool:
    return bool(_FIELD.fullmatch(str(field).strip().lower().replace("_", " ")))


def language_in(metadata: Mapping[str, Any]) -> str | None:
    """Returns the code of the language that a field such as `language` or `Taal` states."""
    for field, value in metadata.items():
        if is_language_field(field):
            first = value[0] if isinstance(value, list) and value else value
            if isinstance(first, str) and (code := language_code(first)):
                return code
    return None


class PendingLanguages:
    """The languages of texts that come in together, which are settled when all are there."""

    def __init__(self, present: Iterable[DocumentInfo] = ()) -> None:
        """`present` are the study's documents. Where nothing is clear, their language holds."""
        counts = Counter(entry.language for entry in present if entry.language)
        self._usual = counts.most_common(1)[0][0] if counts else None
        self._expected = self._usual
        self._can_detect = True
        self._guesses: dict[str, detection.Guess] = {}

    def add(self, id_: str, document: Document) -> None:
        if document.kind != "text":
            return
        if code := language_code(document.language or "") or language_in(document.metadata):
            self.state(id_, code, document.text)
            return
        if not self._can_detect:
            return
        try:
            self._guesses[id_] = guess = detection.guess(document.text, self._expected)
        except OSError:  # The detector unpacks its model on the disk, which may be full.
            self._can_detect = False
            return
        if guess.is_sure:
            self._expected = guess.code

    def state(self, id_: str, code: str, text: str = "") -> None:
        self._guesses[id_] = detection.stated(code, text)

    def settled(self) -> dict[str, str]:
        """Returns the languages by id, without those that could not be detected now."""
        codes = detection.settle(list(self._guesses.values()), self._usual)
        return {id_: code or "" for id_, code in zip(self._guesses, codes, strict=True)}


def give_missing_languages(study: Study) -> None:
    """Gives a language to the texts that have none yet, such as those of an older study.

    One that the user chose for the whole study holds for them all.
    """
    entries = study.entries()
    missing = [entry.id for entry in entries if entry.language is None]
    languages = dict.fromkeys(missing, language_code(study.settings.language or ""))
    if not all(languages.values()):
        pending = PendingLanguages(entries)
        for document in study.documents(missing):
            pending.add(document.id, document)
        languages = dict(pending.settled())
    if languages:
        study.set_languages(languages)
