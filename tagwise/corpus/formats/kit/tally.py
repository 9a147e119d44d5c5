"""Counts what was left out or changed, and says so once for each kind."""

from collections import Counter
from collections.abc import Collection, Iterator

from tagwise.corpus.model import Annotation, Document, Mention
from tagwise.corpus.names import CONTROL_CHARACTER, printable
from tagwise.wording import counted

_FIELDS = {"confidence": "confidences", "link": "links", "slot": "slots"}


class Tally:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def count(self, sentence: str, noun: str, number: int = 1) -> None:
        """Counts something: `count("Left out {}.", "comment")` leads to 'Left out 3 comments.'"""
        if number:
            self._counts[sentence, noun] += number

    def sentences(self) -> list[str]:
        return [
            sentence.replace("{}", counted(number, noun), 1)
            for (sentence, noun), number in self._counts.items()
        ]


class Losses(Tally):
    """What a writer could not put in its file.

    `holds` names what the format has room for: confidence, link, slot, regions and metadata.
    """

    def __init__(self, holds: Collection[str] = ()) -> None:
        super().__init__()
        self._holds = holds
        self._lacks = [name for name in _FIELDS if name not in holds]

    def document(self, document: Document) -> None:
        if document.metadata and "metadata" not in self._holds:
            self.count("This format cannot hold the metadata of {}.", "document")

    def printable(self, text: str) -> str:
        """Returns the text without the control characters that no text file may hold."""
        controls = len(CONTROL_CHARACTER.findall(text))
        self.count("Wrote a space for {}.", "control character", controls)
        return printable(text)

    def mentions(self, annotation: Annotation) -> Iterator[Mention]:
        """Returns all of the mentions, wherever they stand."""
        if annotation.regions is not None and "regions" not in self._holds:
            self.count("This format cannot say that only part of {} was annotated.", "document")
        for mention in annotation.mentions:
            for name in self._lacks:
                if getattr(mention, name) is not None:
                    self.count(f"This format cannot hold the {_FIELDS[name]} of {{}}.", "name")
            yield mention

    def placed(self, document: Document, annotation: Annotation) -> list[Mention]:
        """Returns the distinct mentions that stand where they claim to, outer ones first."""
        kept = []
        for mention in self.mentions(annotation):
            if mention.fits(document.text):
                kept.append(mention._replace(text=None))
            else:
                self.count(
                    "Left out {} with no position or a wrong one. "
                    "The anchor lens places such names, and JSONL, CSV and Excel keep them.",
                    "name",
                )
        distinct = list(dict.fromkeys(kept))
        self.count("Left out {} of a name at the same place.", "repeat", len(kept) - len(distinct))
        return sorted(distinct, key=lambda mention: (mention.start, -mention.end))
