"""What a model learns from: passages with their names, and the words in which it reads them."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from ner_runners.local.words import readable, spelling
from tagwise.corpus.line_breaks import running_text
from tagwise.corpus.model import Mention, Sentences

Progress = Callable[[float], None]
"""Is told what share of the work is done."""


class Lesson(NamedTuple):
    """A passage in which every name is marked."""

    text: str
    start: int
    """Where it stands in its document."""
    names: tuple[Mention, ...]
    """With offsets into the passage."""
    fold: int
    """The part of the cross-validation that is trained without it."""


class TaggedSentence(NamedTuple):
    """Words as a model gets to see them, each with its tag in IOB2."""

    words: list[str]
    tags: list[str]


class Learner(Protocol):
    """One library's way of training."""

    def train(self, lessons: Sequence[Lesson], folder: Path, progress: Progress) -> None:
        """Saves a model that has learned from these lessons, and from no earlier ones."""


def encode_lessons(lessons: Sequence[Lesson]) -> bytes:
    """Returns the lessons as JSON."""
    return json.dumps(
        [(x.text, x.start, [m[:3] for m in x.names], x.fold) for x in lessons]
    ).encode()


def decode_lessons(data: bytes) -> list[Lesson]:
    """Reads what `encode_lessons` wrote."""
    return [
        Lesson(text, start, tuple(Mention(*name) for name in names), fold)
        for text, start, names, fold in json.loads(data)
    ]


def fingerprint(text: str) -> str:
    """Returns what a passage is known by, without giving its words away."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]


def tagged_sentences(
    lesson: Lesson, tokenise: Callable[[str], Sentences]
) -> Iterator[TaggedSentence]:
    """Yields the passage as tagging will read it. Of names that overlap, the outermost counts."""
    edited = running_text(readable(lesson.text))
    owner: list[Mention | None] = [None] * len(lesson.text)
    for name in sorted(lesson.names, key=lambda m: m.start - m.end):
        if not any(owner[name.start : name.end]):
            owner[name.start : name.end] = [name] * (name.end - name.start)
    for sentence in filter(None, tokenise(edited.text)):
        tags, before = [], None
        for span in sentence:
            owners = (each for a, b in edited.original_spans(*span) for each in owner[a:b])
            mention = next(filter(None, owners), None)
            tags.append(f"{'I' if mention == before else 'B'}-{mention.label}" if mention else "O")
            before = mention
        yield TaggedSentence([spelling(edited.text[a:b]) for a, b in sentence], tags)
