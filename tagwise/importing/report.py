"""What an import found, in numbers and in sentences."""

from collections import Counter
from dataclasses import dataclass, field

from tagwise.corpus.model import Layer
from tagwise.corpus.name_list import NameList
from tagwise.wording import counted, listed

PASTED = "Pasted text"
_MOST_NOTES = 40


@dataclass(slots=True)
class LayerReport:
    layer: Layer
    found_as: str
    """Its name before the user gave it another."""
    documents: int = 0
    new_documents: int = 0
    """Those that it did not cover in the study before."""
    flagged: int = 0
    labels: Counter[str] = field(default_factory=Counter)

    is_new: bool = True
    """Whether it makes a layer, and does not join one that the study has."""

    @property
    def is_undecided(self) -> bool:
        """Whether it is a new layer of people's work that may or may not mark every name."""
        return self.is_new and self.layer.provenance.get("complete") is False

    @property
    def mentions(self) -> int:
        return self.labels.total()


@dataclass(slots=True)
class Report:
    formats: Counter[str] = field(default_factory=Counter)
    """How many files of each format were read."""
    documents: int = 0
    """New to the study."""
    matched: int = 0
    """Documents that the study had already."""
    described: int = 0
    """Documents of the study that get new metadata."""
    originals: int = 0
    """Documents of the study that now get the file which they came from."""
    conflicts: int = 0
    """Values of metadata that the files give otherwise than the study."""
    layers: list[LayerReport] = field(default_factory=list)
    lists: list[NameList] = field(default_factory=list)
    """Lists of known names that the study did not have."""
    notes: list[str] = field(default_factory=list)
    could_split: str | None = None
    """What cutting at the headings would have done, as in '1 file into 12 documents'."""

    @property
    def adds_anything(self) -> bool:
        layers = any(layer.new_documents for layer in self.layers)
        return bool(self.documents or self.described or self.originals or self.lists or layers)

    def additions(self) -> str:
        """Returns what is added, as in '3 documents and 2 layers of annotations'."""
        added = [entry for entry in self.layers if entry.new_documents]
        layers, joined = sum(x.is_new for x in added), [x.layer.name for x in added if not x.is_new]
        parts = [
            counted(self.documents, "document") if self.documents else "",
            f"{counted(layers, 'layer')} of annotations" if layers else "",
            f"more annotations for {listed(joined)}" if joined else "",
            f"metadata for {counted(self.described, 'document')}" if self.described else "",
            f"the original file of {counted(self.originals, 'document')}" if self.originals else "",
            *(f"a list of {names.summary}" for names in self.lists),
        ]
        return listed(filter(None, parts)) or "nothing"

    def files(self) -> str:
        """Returns what was read, as in '2 files (CoNLL and Word)'."""
        if PASTED in self.formats:
            return "the pasted text"
        return f"{counted(self.formats.total(), 'file')} ({listed(self.formats)})"

    def summary(self) -> str:
        if not self.adds_anything and self.conflicts:
            return f"Added nothing from {self.files()}, and kept the study's metadata."
        if not self.adds_anything:
            return f"Added nothing: the study already has all that is in {self.files()}."
        return f"Added {self.additions()} from {self.files()}."


class Notes:
    """Gathers sentences by file. One that many files share is said once."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[str, int]] = {}
        self._tallies: dict[str, tuple[str, str, int]] = {}

    def add(self, file: str, sentence: str) -> None:
        first, count = self._files.get(sentence, (file, 0))
        self._files[sentence] = first, count + 1

    def say(self, sentence: str) -> None:
        """Adds a sentence on the whole import."""
        self.add("", sentence)

    def tally(self, template: str, noun: str, example: str, count: int = 1) -> None:
        """Counts cases of one kind. The template's {} becomes '3 names'."""
        _, first, before = self._tallies.get(template, (noun, example, 0))
        self._tallies[template] = noun, first, before + count

    def sentences(self) -> list[str]:
        said = [
            f"{template.replace('{}', counted(count, noun), 1)} "
            + (f"The first: {first}." if count > 1 else f"It is {first}.")
            for template, (noun, first, count) in self._tallies.items()
        ]
        for sentence, (file, count) in self._files.items():
            others = f" and {counted(count - 1, 'other file')}" if count > 1 else ""
            said.append(f"{file}{others}: {sentence}" if file else sentence)
        if len(said) > _MOST_NOTES:
            said[_MOST_NOTES:] = [f"And {len(said) - _MOST_NOTES:,} more notes like these."]
        return said
