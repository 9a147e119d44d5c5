"""Builds a `Reading` from values that came out of a file, and so may be of any type."""

import math
import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tagwise.corpus.formats.base import LayerData, Reading
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Annotation, Document, Layer, Mention, Sentences

_SURROGATE = re.compile("[\ud800-\udfff]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_FARTHEST = 2**31


def string(value: object) -> str:
    """Returns text or a number as text that can be stored: half of a UTF-16 pair becomes U+FFFD."""
    if not isinstance(value, str | int | float):
        raise ValueError(f"{repr(value)[:40]} stands where text should")
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def position(value: Any) -> int:
    """Returns an offset, also where it is written as '12' or 12.0."""
    try:
        number = value if type(value) is int else float(value)
        if abs(number) < _FARTHEST and number == int(number):
            return int(number)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{repr(value)[:40]} stands where a position should")


def mention(
    start: object,
    end: object,
    label: object,
    text: object = None,
    confidence: Any = None,
    link: object = None,
    slot: object = None,
) -> Mention:
    """Raises ValueError for a value that makes no sense."""
    score = None if confidence in (None, "") else float(confidence)
    return Mention(
        position(start),
        position(end),
        "" if label is None else sys.intern(string(label)),
        None if text is None else string(text),
        score if score is None or math.isfinite(score) else None,
        string(link) if link else None,
        string(slot) if slot else None,
    )


def from_utf16(text: str) -> Callable[[int], int]:
    """Turns offsets in UTF-16 units, as Java counts them, into code points of the text."""
    pairs = [match.start() + number for number, match in enumerate(_ASTRAL.finditer(text))]
    return lambda offset: offset - bisect_left(pairs, offset)


@dataclass(slots=True)
class AnnotationDraft:
    """What one annotator says about one document, so far."""

    mentions: list[Mention] = field(default_factory=list)
    triples: list[list[str]] = field(default_factory=list)
    tokens: Sentences | None = None


class Collector(Tally):
    """`default` names the layer of annotations for which the file names no annotator."""

    def __init__(
        self, source: Source, default: str | None = None, *, by_people: bool = False
    ) -> None:
        super().__init__()
        self.by_people = by_people
        """Whether the format is one in which people mark names."""
        self.models: set[str] = set()
        """The annotators in such a file that are programs."""
        self._stem = source.path.stem or "document"
        self._default = (default or self._stem).strip() or "imported"
        self._documents: dict[str, Document] = {}
        self._ids: dict[tuple[str | None, str], str] = {}
        self._layers: dict[str | None, dict[str, AnnotationDraft]] = defaultdict(dict)
        self._stated = False

    def document(self, id_: object, text: object, metadata: Mapping[str, Any] | None = None) -> str:
        """Adds a document, unless it is there already. Returns its id, made up if need be."""
        stated, text = None if id_ in (None, "") else string(id_), string(text)
        if (stated, text) not in self._ids:
            number = len(self._documents) + 1
            name = stated or f"{self._stem}-{number}"
            if name in self._documents:
                self.count("Numbered the id of {}, since another text has that id.", "document")
            while name in self._documents:
                name = f"{name} ({number})"
            self._documents[name] = Document(name, text, dict(metadata or {}))
            self._ids[stated, text] = name
            self._stated |= stated is not None
        return self._ids[stated, text]

    def entry(self, id_: str, annotator: str | None = None) -> AnnotationDraft:
        """Makes the annotator's layer cover the document."""
        return self._layers[(annotator or "").strip() or None].setdefault(id_, AnnotationDraft())

    def covers(self, id_: str, annotator: str | None = None) -> bool:
        return id_ in self._layers.get(annotator, ())

    def reading(self) -> Reading:
        """Relations become a second layer, for slot filling."""
        layers = []
        for annotator, entries in self._layers.items():
            name, named = annotator or self._default, annotator is not None
            names = {i: Annotation(tuple(e.mentions), tokens=e.tokens) for i, e in entries.items()}
            layer = Layer(name)
            if self.by_people and annotator not in self.models:
                layer = Layer(name, "human", {"complete": False})
            layers.append(LayerData(layer, names, named))
            if any(entry.triples for entry in entries.values()):
                facts = {i: Annotation(extra={"triples": e.triples}) for i, e in entries.items()}
                layers.append(LayerData(Layer(f"{name} relations", task="slots"), facts, named))
        stated = self._stated or not self._documents
        return Reading(list(self._documents.values()), layers, self.sentences(), stated)


def add_relations(
    entry: AnnotationDraft,
    relations: Iterable[tuple[object, str, object]],
    names: Mapping[Any, str],
    tally: Tally,
) -> None:
    """Adds relations as facts. Each is a name's key, a slot, and the key of the name in it."""
    for entity, slot, value in relations:
        if entity in names and value in names:
            entry.triples.append([names[entity], slot, names[value]])
        else:
            tally.count("Left out {} with an end that is not a marked name.", "relation")
