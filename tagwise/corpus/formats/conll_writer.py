"""Writes a layer as CoNLL: a token a line, with its tag in IOB2."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

from tagwise.corpus.formats.base import Export, Writer
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.model import Mention, Sentences, Span
from tagwise.corpus.names import printable
from tagwise.corpus.regions import gaps
from tagwise.corpus.segments import tokenise
from tagwise.wording import listed

_PIECE = re.compile(r"\S+")
_NEW_DOCUMENT = "-DOCSTART- -X- O O"
"""As spaCy wants it, to the letter. It takes any other line for a token, so there are no ids."""


def write(export: Export, out: BinaryIO) -> list[str]:
    """Writes what the layer covers: a tag O in the rest would say that no name stands there."""
    losses, layer = Losses(["regions"]), export.layers[0].name
    for document, layers in export.documents():
        losses.document(document)
        text, annotation = losses.printable(document.text), layers[layer]
        names = _flat(losses.placed(document, annotation), text, losses)
        read = text
        if annotation.regions is not None:
            read = _blanked(text, gaps(annotation.regions, len(text)), names)
        if read.split() != text.split():
            losses.count("Left out the text that was not read or marked in {}.", "document")
        lines = list(_lines(read, annotation.tokens or tokenise(read), names))
        if not lines:
            losses.count("Left out {} without any words.", "document")
            continue
        losses.count("This format cannot hold the ids of {}, which keep their order.", "document")
        out.write(f"{_NEW_DOCUMENT}\n\n{''.join(lines)}\n".encode())
    lenses = f"The names are as seen through the lenses {listed(export.lenses)}."
    return [*losses.sentences(), *([lenses] if export.lenses else [])]


def _blanked(text: str, unread: list[Span], names: list[Mention]) -> str:
    """Returns the text with line ends for what is unread, but for a name that runs into it."""
    characters = list(text)
    for start, end in unread:
        characters[start:end] = "\n" * (end - start)
    for name in names:
        characters[name.start : name.end] = text[name.start : name.end]
    return "".join(characters)


def _flat(names: list[Mention], text: str, losses: Losses) -> list[Mention]:
    """The names that tags can express: of two that overlap, the one that starts first."""
    kept: list[Mention] = []
    for name in names:
        words = text[name.start : name.end]
        start = name.end - len(words.lstrip())
        label = "_".join(printable(name.label).split()) or "ENTITY"
        if not words.strip():
            losses.count("Left out {} of nothing but white space.", "name")
        elif kept and start < kept[-1].end:
            losses.count("Left out {} inside or across another, as a token has one tag.", "name")
        else:
            losses.count("Cut white space off the edge of {}.", "name", words != words.strip())
            losses.count("Respelled the label of {} as one word.", "name", label != name.label)
            kept.append(Mention(start, start + len(words.strip()), label))
    return kept


def _lines(text: str, sentences: Sentences, names: list[Mention]) -> Iterator[str]:
    """Tokens are cut where a name starts or ends, and no sentence ends inside a name.

    Text that the tokens pass over gets tokens too, so that the file can be matched to the text.
    """
    edges = {edge for sentence in sentences for token in sentence for edge in token}
    cuts = sorted(edges.union(*((name.start, name.end) for name in names)))
    openings = {sentence[0][0] for sentence in sentences if sentence}
    starts, begun = [name.start for name in names], False
    for piece in _PIECE.finditer(text):
        inner = cuts[bisect_right(cuts, piece.start()) : bisect_left(cuts, piece.end())]
        for start, end in pairwise([piece.start(), *inner, piece.end()]):
            number, tag = bisect_right(starts, start) - 1, "O"
            if number >= 0 and start < names[number].end:
                tag = f"{'B' if start == starts[number] else 'I'}-{names[number].label}"
            if begun and start in openings and not tag.startswith("I"):
                yield "\n"
            begun = True
            yield f"{text[start:end]}\t{tag}\n"


WRITER = Writer("conll", "CoNLL", ".conll", write)
