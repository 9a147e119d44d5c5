"""Puts documents together from a token a line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tagwise.corpus.formats.base import EmptyFileError, LayerData, Reading
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.token_files.tags import chunks, parse
from tagwise.corpus.model import Annotation, Document, Layer, Mention, Span
from tagwise.wording import counted


class Token(NamedTuple):
    line: int
    text: str
    tags: tuple[str, ...]
    """One for each of the file's layers."""
    after: str = " "
    link: str | None = None
    ends_sentence: bool = False


@dataclass
class Builder:
    """Takes tokens, breaks and markers in the order of the file."""

    source: Source
    layer_names: list[str]
    """An empty name is the file's main layer, which the user may name."""
    metadata: dict[str, Any] = field(default_factory=dict)
    unit: str = "line"
    """What a token's number counts."""

    def __post_init__(self) -> None:
        stem = self.source.path.name.split(".")[0].strip() or "tokens"
        self.stem = self.source.path.stem.strip() if self.source.path.stem.count(".") > 1 else stem
        layers = [
            LayerData(Layer(name or self.stem), named=bool(name)) for name in self.layer_names
        ]
        self.reading = Reading(layers=layers, stated_ids=False, rebuilt=True)
        self._id: str | None = None
        self._ids: set[str] = set()
        self._blocks: list[list[Token]] = [[]]
        self._sentence_text: dict[int, str] = {}
        self._unopened: list[int] = []
        """The lines on which a name began without a B- tag."""
        self._invalid: list[int] = []
        """The lines without a valid tag."""

    def add(self, token: Token) -> None:
        self._blocks[-1].append(token)

    def end_block(self) -> None:
        """Takes a blank line, which ends the sentence and any name."""
        if self._blocks[-1]:
            self._blocks.append([])

    def sentence_text(self, text: str) -> None:
        """Takes the next sentence as it was written, which tells where the spaces are."""
        self.end_block()
        self._sentence_text[len(self._blocks) - 1] = text

    def new_document(self, id_: str | None = None) -> None:
        if self._blocks[0]:
            self._close()
        self._id = id_ or self._id

    def finish(self) -> Reading:
        self.new_document()
        reading = self.reading
        if not reading.documents:
            raise EmptyFileError("It has no tokens. Each line needs a word and then its tag.")
        if len(reading.documents) == 1 and not reading.stated_ids:
            (only,) = reading.documents
            reading.documents = [Document(self.stem, only.text, only.metadata)]
            for layer in reading.layers:
                layer.annotations = {self.stem: layer.annotations[only.id]}
        if self._unopened:
            reading.notes.append(
                f"Repaired {counted(len(self._unopened), 'name')} that began with an I- or E- tag "
                f"and no B- tag (usual in IOB1), first on {self.unit} {self._unopened[0]}."
            )
        if self._invalid:
            reading.notes.append(
                f"Read {counted(len(self._invalid), 'token')} without a valid tag as no name (O), "
                f"first on {self.unit} {self._invalid[0]}."
            )
        return reading

    def _close(self) -> None:
        id_ = self._id or f"{self.stem}-{len(self._ids) + 1}"
        if id_ in self._ids:
            id_ = f"{id_} ({len(self._ids) + 1})"
            self.reading.notes.append(f"The id {self._id} occurs again, so that one is {id_}.")
        self._ids.add(id_)
        self.reading.stated_ids |= self._id is not None
        pieces: list[str] = []
        sentences: list[tuple[Span, ...]] = []
        mentions: list[list[Mention]] = [[] for _ in self.layer_names]
        position = 0
        for number, block in enumerate(filter(None, self._blocks)):
            spans = []
            for token, gap in zip(block, self._gaps(number, block), strict=True):
                spans.append((position, position + len(token.text)))
                pieces += (token.text, gap)
                position += len(token.text) + len(gap)
            for column, in_layer in enumerate(mentions):
                in_layer += self._mentions(block, spans, column)
            sentences += _sentences(block, spans)
        self.reading.documents.append(Document(id_, "".join(pieces[:-1]), self.metadata))
        for layer, in_layer in zip(self.reading.layers, mentions, strict=True):
            layer.annotations[id_] = Annotation(tuple(in_layer), tokens=tuple(sentences))
        self._id, self._blocks, self._sentence_text, self.metadata = None, [[]], {}, {}

    def _gaps(self, number: int, block: list[Token]) -> list[str]:
        """What follows each token. A sentence ends its line."""
        gaps = [token.after for token in block[:-1]]
        written = self._sentence_text.get(number, "")
        if written and "".join(written.split()) == "".join(token.text for token in block):
            position, gaps = 0, []
            for token in block[:-1]:
                position = written.find(token.text, position) + len(token.text)
                gaps.append(" " if written[position : position + 1].isspace() else "")
        return [*gaps, "\n"]

    def _mentions(self, block: list[Token], spans: list[Span], column: int) -> Iterator[Mention]:
        for token in block:
            if parse(token.tags[column]) is None:
                self._invalid.append(token.line)
        for first, last, label, unopened in chunks(token.tags[column] for token in block):
            if unopened:
                self._unopened.append(block[first].line)
            link = None if column else block[first].link
            yield Mention(spans[first][0], spans[last][1], label, link=link)


def _sentences(block: list[Token], spans: list[Span]) -> Iterator[tuple[Span, ...]]:
    """A mark for a sentence's end does not count inside a name."""
    start = 0
    for after, token in enumerate(block[:-1], 1):
        if token.ends_sentence:
            following = parse(block[after].tags[0]) if token.tags else None
            if not following or following[0] not in "IE":
                yield tuple(spans[start:after])
                start = after
    yield tuple(spans[start:])


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Returns numbered lines. Unlike `splitlines`, it leaves a token such as U+2028 alone."""
    ending = "\n" if "\n" in text else "\r"
    for number, line in enumerate(text.split(ending), 1):
        yield number, line.rstrip("\r").lstrip("\ufeff")
