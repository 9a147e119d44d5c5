"""What a tagger is: texts in, mentions out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from tagwise.corpus.model import Annotation, Sentences

OWN = "own"
"""The task of a tagger of names that the user makes, from what the study holds."""


@dataclass(frozen=True, slots=True)
class Settings:
    """Everything that decides a tagger's answers. It is stored, so it never holds a key."""

    tagger: str
    model: str
    language: str = "en"
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Passage:
    """A text to tag. With `tokens`, the tagger uses them in place of its own."""

    text: str
    tokens: Sentences | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    """Why one text could not be tagged, in a plain sentence."""

    reason: str


class ReplyCache(Protocol):
    """Keeps a service's replies, so that none is paid for twice. Safe to use from threads."""

    def get(self, key: str, /) -> str | None: ...

    def __setitem__(self, key: str, reply: str, /) -> None: ...


@dataclass(frozen=True, slots=True)
class Access:
    """What a tagger needs for one run, besides its settings. It is never stored."""

    key: str | None = field(default=None, repr=False)
    replies: ReplyCache = field(default_factory=dict[str, str], repr=False)
    data: bytes = field(default=b"", repr=False)
    """What one of the user's own taggers is made from: a list, or passages to learn from."""
    folder: Path | None = None
    """Where it may save a model."""
    report: Callable[[str], None] = lambda message: None
    """Tells the user how far loading is. Call it at most once a second."""


class Runner(Protocol):
    """A loaded tagger."""

    @property
    def provenance(self) -> Mapping[str, Any]:
        """`revision`, `libraries`, `device`, `labels`, and whatever else decides its answers."""

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        """Returns a result for each passage, with offsets into its text.

        Raises `TagwiseError` where going on is pointless (a wrong key, no memory).
        """


@dataclass(frozen=True, slots=True)
class Model:
    """A model that we suggest."""

    name: str
    note: str = ""
    """A few words for choosing, such as 'most accurate' or 'fast'."""
    download_mb: int | None = None
    words_per_second: int | None = None
    """Roughly, on two cores of a laptop."""
    family: str = ""
    """What kind of model it is, where the tagger's title would mislead."""


@dataclass(frozen=True, slots=True)
class Tagger:
    """A kind of tagger. Define one at the top of a module in this package and it is found."""

    name: str
    title: str
    load: Callable[[Settings, Access], Runner]
    """Downloads the model if need be. Raises `TagwiseError` with a remedy."""
    models: Callable[[str], Sequence[Model]] = lambda language: ()
    """Suggestions for a language code, the default first."""
    download_mb: Callable[[Settings], int | None] = lambda settings: 0
    """What loading would fetch: 0 if all is here, None if unknown. Imports nothing heavy."""
    description: str = ""
    needs: tuple[str, ...] = ()
    """Modules that must be installed."""
    remote: bool = False
    """Whether it sends text to a service."""
    task: str = "ner"
    """The page that offers it: `ner`, `linking` or `slots`; or else `OWN`."""
    citation: str = ""
    """BibTeX for the library that runs its models. A model's own comes from its provenance."""
    downloaded_mb: Callable[[Settings], float] = lambda settings: 0
    """How much of a download has arrived. Imports nothing heavy."""
    trained_on: Callable[[Settings], Collection[str]] = lambda settings: ()
    """The codes of the languages that a model was trained on, or none if that is not known."""
    load_factor: float = 1.5
    """The memory that loading takes, in times the size of the model's files."""
    reads_language: bool = True
    """Whether a model's answers depend on `Settings.language`. If not, a run in another language
    continues the same layer."""
