"""Documents, mentions and layers."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
"""A start and an exclusive end, in code points."""

Sentences = tuple[tuple[Span, ...], ...]
"""A text's tokens, sentence by sentence."""

DocumentKind = Literal["text", "html"]
Origin = Literal[
    "tagger", "imported", "human", "vote", "combination", "corrected", "version", "passages"
]
"""Where a layer comes from: a tagger's run, a tagger's imported output, people's work, a vote, a
learned combination, a tagger's names as corrected, a version of the gold, or marked passages."""

Task = Literal["ner", "slots", "content"]

UNPLACED = -1
"""The start and end of a mention whose source gave a name but no offsets."""


def squeeze(name: str) -> str:
    """Returns a name in NFC without white space: the form in which names are compared."""
    return "".join(unicodedata.normalize("NFC", name).split())


class Mention(NamedTuple):
    """A name in a text. `text` is what its source claimed stands there, if it claimed anything.

    A tuple, because a study holds millions. Offsets are kept as they came, right or wrong.
    """

    start: int
    end: int
    label: str
    text: str | None = None
    confidence: float | None = None
    link: str | None = None
    slot: str | None = None

    @property
    def key(self) -> tuple[int, int, str]:
        """What makes two mentions of one text the same: the start, the end and the label."""
        return self[:3]

    def inside(self, text: str) -> bool:
        """Says whether the offsets form a span of the text."""
        return 0 <= self.start < self.end <= len(text)

    def fits(self, text: str) -> bool:
        """Says whether the offsets form a span that, white space aside, holds the claimed text."""
        start, end, claimed = self[0], self[1], self[3]
        if not 0 <= start < end <= len(text):
            return False
        words = text[start:end]
        return not claimed or claimed == words or squeeze(claimed) == squeeze(words)

    def at(self, start: int, end: int) -> "Mention":
        """Returns the same mention in another place."""
        return tuple.__new__(Mention, (start, end, *self[2:]))

    def name(self, text: str) -> str:
        """Returns the claimed text, else the slice."""
        return self.text or (text[self.start : self.end] if self.start >= 0 else "")


@dataclass(frozen=True, slots=True)
class Document:
    """A text that never changes. An `html` document is a web page's source, and is not tagged.

    Its date is a field of its metadata, which `query.dates` reads.
    """

    id: str
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    kind: DocumentKind = "text"
    language: str | None = None
    """A code such as `nl`, where the document has its own."""

    def __post_init__(self) -> None:
        if not self.id:
            raise ValueError("A document needs an id.")


@dataclass(frozen=True, slots=True)
class Annotation:
    """What one layer says about one document. With no mentions, it says 'found nothing'."""

    mentions: tuple[Mention, ...] = ()
    regions: tuple[Span, ...] | None = None
    """The parts of the text that the layer covers. None is all of it."""
    tokens: Sentences | None = None
    """The source's own tokens, where it has them."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """JSON values: `seconds` spent, `invented` names, or the output of another task."""


@dataclass(frozen=True, slots=True)
class Layer:
    """One source's annotations: a tagger's run, an imported file, a person's work, a vote."""

    name: str
    kind: Origin = "imported"
    provenance: Mapping[str, Any] = field(default_factory=dict)
    """JSON values that say how it was made: `tagger`, `model`, `revision`, `libraries`, `settings`,
    `device`, `labels` (all that the model can give), `file` and `format`. `complete` is false for
    people's work that need not mark every name."""
    task: Task = "ner"
    """Layers for entity linking are `ner` layers whose mentions have links."""
    inputs: tuple[str, ...] = ()
    """The layers that it follows, by their present names: a vote's members, the layer that it
    corrects, or the one on whose tokens it ran. A study keeps them by id."""
    id: int = field(default=0, compare=False)
    """Given by the study, and never used for another layer."""

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("A layer needs a name.")

    @property
    def by_people(self) -> bool:
        """Whether people made or corrected its names."""
        return self.kind in ("human", "corrected", "version", "passages")

    @property
    def is_combined(self) -> bool:
        """Whether it picks among the names of other taggers."""
        return self.kind in ("vote", "combination")

    @property
    def competes(self) -> bool:
        """Whether it is a candidate for the verdict until the user says otherwise."""
        return not self.by_people and self.tokens_from is None

    @property
    def made_from(self) -> tuple[str, ...]:
        """The names of its inputs, or those that they had when it was `detached`."""
        return self.inputs or tuple(self.provenance.get("made_from", ()))

    @property
    def tokens_from(self) -> str | None:
        """The name of the layer on whose tokens a tagger ran."""
        return self.made_from[0] if self.kind == "tagger" and self.made_from else None

    @property
    def is_detached(self) -> bool:
        """Whether it has lost an input, and so stays as it is."""
        return "made_from" in self.provenance

    def detached(self) -> "Layer":
        """Returns the layer as it is kept once an input is gone."""
        provenance = {**self.provenance, "made_from": list(self.made_from)}
        return replace(self, provenance=provenance, inputs=())
