"""Matches tokens that come without ids to the documents that they run through.

A few of the tokens may be missing, added or respelled.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, dropwhile, groupby

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from tagwise.corpus.model import Annotation, Document, Mention, Span
from tagwise.errors import TagwiseError
from tagwise.importing import aligning
from tagwise.importing.aligning import Carry, bare
from tagwise.importing.document_index import HEAD, DocumentIndex
from tagwise.wording import counted

SAME_TOKENS = 0.8
"""The share of tokens that are spelled the same in two versions of a text."""

_SAME_START = 80
_COMPARED = 3_000
_TAIL = 30
"""So many last tokens show where in the study a file ends."""


@dataclass(frozen=True)
class TokenisedText:
    text: str
    spans: Sequence[Span]

    @cached_property
    def words(self) -> list[str]:
        """Each token in lower case."""
        return [self.text[start:end].lower() for start, end in self.spans]


class TokenAlignment:
    """Where each of the file's tokens lies in the study's text. Call it to carry a span over."""

    def __init__(self, theirs: TokenisedText, ours: TokenisedText) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._places: list[Span] = []
        self.same = 0
        """Tokens that are spelled alike in both."""
        self.missing = 0
        """The study's tokens that the file lacks."""
        for equal, a, b in _stretches(theirs.words, ours.words):
            if equal:
                self.same += len(a)
            if len(a) == len(b):
                pairs = [(theirs.spans[i], ours.spans[j]) for i, j in zip(a, b, strict=True)]
            else:
                pairs = list(_by_letters(theirs, a, ours, b))
                self.missing += max(0, len(b) - len(a))
            for (start, end), place in pairs:
                self._starts.append(start)
                self._ends.append(end)
                self._places.append(place)

    def __call__(self, start: int, end: int) -> Span | None:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        return (self._places[first][0], self._places[last][1]) if first <= last else None


def are_alike(same: int, total: int) -> bool:
    """Says whether so many tokens in common make two texts versions of one."""
    return same >= max(1, min(SAME_TOKENS * total, total - 1))


def _stretches(theirs: list[str], ours: list[str]) -> Iterator[tuple[bool, range, range]]:
    """The runs of tokens that agree and that differ, by their numbers on both sides."""
    blocks = aligning.edits_between(theirs, ours)
    for equal, run in groupby(blocks, lambda edit: edit.tag == "equal"):
        edits = list(run)
        first, last = edits[0], edits[-1]
        yield equal, range(first.src_start, last.src_end), range(first.dest_start, last.dest_end)


def _by_letters(
    theirs: TokenisedText, a: range, ours: TokenisedText, b: range
) -> Iterator[tuple[Span, Span]]:
    """Places the tokens of a stretch that is split in another way, such as New-York."""
    letters = [(n, theirs.text[at]) for n in a for at in range(*theirs.spans[n])]
    places = [at for n in b for at in range(*ours.spans[n])]
    by_token: dict[int, list[int]] = {}
    for edit in Levenshtein.opcodes([c for _, c in letters], [ours.text[at] for at in places]):
        if edit.tag in ("equal", "replace"):
            for step in range(edit.src_end - edit.src_start):
                token = letters[edit.src_start + step][0]
                by_token.setdefault(token, []).append(places[edit.dest_start + step])
    for token, offsets in by_token.items():
        yield theirs.spans[token], (offsets[0], offsets[-1] + 1)


class Stream:
    """Documents as one text, with a line end between them."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.text = "\n".join(document.text for document in documents)
        self.starts = [0, *accumulate(len(document.text) + 1 for document in documents[:-1])]

    def joined(self, annotations: dict[str, Annotation]) -> Annotation:
        mentions: list[Mention] = []
        tokens: list[tuple[Span, ...]] = []
        for document, shift in zip(self.documents, self.starts, strict=True):
            annotation = annotations.get(document.id, Annotation())
            mentions += (m.at(m.start + shift, m.end + shift) for m in annotation.mentions)
            for sentence in annotation.tokens or ():
                tokens.append(tuple((start + shift, end + shift) for start, end in sentence))
        return Annotation(tuple(mentions), tokens=tuple(tokens))

    def split(self, annotation: Annotation) -> dict[str, Annotation]:
        """Cuts an annotation into its documents. A name across two of them is a name in each."""
        mentions: list[list[Mention]] = [[] for _ in self.documents]
        sentences: list[dict[int, list[Span]]] = [{} for _ in self.documents]
        for mention in annotation.mentions:
            if mention.start < 0:
                mentions[0].append(mention)
                continue
            for n in range(self.index(mention.start), self.index(mention.end - 1) + 1):
                start, end = self._within(n, mention.start, mention.end)
                mentions[n].append(mention._replace(start=start, end=end))
        for number, sentence in enumerate(annotation.tokens or ()):
            for start, end in sentence:
                n = self.index(start)
                sentences[n].setdefault(number, []).append(self._within(n, start, end))
        return {
            document.id: Annotation(tuple(names), tokens=tuple(map(tuple, tokens.values())))
            for document, names, tokens in zip(self.documents, mentions, sentences, strict=True)
            if tokens
        }

    def tokenised(self, annotations: dict[str, Annotation]) -> TokenisedText:
        sentences = self.joined(annotations).tokens or ()
        return TokenisedText(self.text, [span for sentence in sentences for span in sentence])

    def index(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def _within(self, n: int, start: int, end: int) -> Span:
        shift = self.starts[n]
        return max(0, start - shift), min(len(self.documents[n].text), end - shift)


@dataclass(frozen=True, slots=True)
class StreamMatch:
    theirs: Stream
    ours: Stream
    carry: Carry
    difference: str | None = None

    @property
    def merges(self) -> bool:
        """Whether the file has several documents where the study has one."""
        return len(self.theirs.documents) > len(self.ours.documents) == 1

    def explanation(self, shelf: DocumentIndex) -> str:
        """Returns the note for the user: how it was matched, and what may be amiss."""
        said = "Matched to the study's documents by the order of its tokens."
        last = self.ours.documents[-1].id
        if self.merges:
            return (
                f"{said} Its {len(self.theirs.documents):,} documents all lie in the study's one "
                f"document {last}. To keep them apart, start a new study and add this file first: "
                "the gold before the predictions."
            )
        if len(self.ours.documents) > 1 and last != next(reversed(shelf.digests)):
            return f"{said} It ends with {last}: if it should have more, it is cut short."
        return said


def match_stream(
    shelf: DocumentIndex, documents: Sequence[Document], annotations: dict[str, Annotation]
) -> StreamMatch | None:
    """Finds the study's documents that these tokens run through, or None if they are other texts.

    Raises if they begin like the study's and then depart.
    """
    theirs = Stream(documents)
    squeezed, tokens = bare(theirs.text), theirs.tokenised(annotations)
    failure = None
    for first in _beginnings(shelf, squeezed[:HEAD].lower()):
        ours = _from(shelf, first, len(squeezed))
        if carry := aligning.by_characters(theirs.text, ours.text):
            return StreamMatch(theirs, ours, carry)
        further = _from(shelf, first, int(len(squeezed) / SAME_TOKENS), at_least=True)
        our_tokens = {d.id: Annotation(tokens=shelf.tokens(d.id)) for d in further.documents}
        if all(our_tokens[document.id].tokens for document in ours.documents):
            if match := _by_tokens(theirs, tokens, further, our_tokens):
                return match
            failure = failure or _cut_short(tokens, further, our_tokens)
        else:
            for texts in (ours, further):
                if carry := aligning.by_characters(theirs.text, texts.text, exactly=False):
                    return StreamMatch(theirs, texts, carry, _difference(theirs, texts))
        size = min(_COMPARED, len(squeezed), len(bare(ours.text)))
        if fuzz.ratio(squeezed[:size].lower(), bare(ours.text)[:size].lower()) >= _SAME_START:
            failure = failure or (
                f"Its tokens do not match the study's. They first differ "
                f"{_difference(theirs, further)}. "
                "Export it from the same texts, or add it to a new study."
            )
    if failure:
        raise TagwiseError(failure)
    return None


def _by_tokens(
    theirs: Stream, tokens: TokenisedText, further: Stream, our_tokens: dict[str, Annotation]
) -> StreamMatch | None:
    """The match with as many of the documents as end like the file, if there is one."""
    words, size = further.tokenised(our_tokens).words, len(tokens.spans)
    ends = list(accumulate(sum(map(len, a.tokens or ())) for a in our_tokens.values()))

    def unlikeness(n: int) -> tuple[float, int]:
        tail = words[max(0, ends[n] - _TAIL) : ends[n]]
        return Levenshtein.normalized_distance(tokens.words[-_TAIL:], tail), abs(ends[n] - size)

    near = (n for n, end in enumerate(ends) if are_alike(min(end, size), max(end, size)))
    last = ends.index(size) if size in ends else None
    best = min(near, key=unlikeness, default=None)
    if best is not None and unlikeness(best)[0] <= 0.5:
        last = best if last is None or unlikeness(last)[0] > 0.5 else last
    if last is None:
        return None
    ours = Stream(further.documents[: last + 1])
    lined_up = TokenAlignment(tokens, ours.tokenised(our_tokens))
    if not are_alike(lined_up.same, max(size, ends[last])):
        return None
    difference = _difference(theirs, ours)
    if lined_up.missing:
        difference += f". The file lacks {lined_up.missing:,} of {counted(ends[last], 'token')}"
    return StreamMatch(theirs, ours, lined_up, difference)


def _cut_short(
    tokens: TokenisedText, further: Stream, our_tokens: dict[str, Annotation]
) -> str | None:
    """The message for a file that agrees with the study, but stops inside a document."""
    ours, size = further.tokenised(our_tokens), len(tokens.spans)
    if len(ours.spans) <= size:
        return None
    edits = aligning.edits_between(tokens.words, ours.words[:size])
    if not are_alike(sum(e.src_end - e.src_start for e in edits if e.tag == "equal"), size):
        return None
    return (
        f"It is cut short: it stops after {counted(size, 'token')}, in the middle of the document "
        f"{further.documents[further.index(ours.spans[size][0])].id}. Export or download it again."
    )


def _difference(theirs: Stream, ours: Stream) -> str:
    """Where they first differ, with the words counted from the start of that document."""
    at, where = aligning.first_difference(theirs.text, ours.text)
    if n := ours.index(at):
        rest = _after(theirs.text, len(bare(ours.text[: ours.starts[n]])))
        where = aligning.first_difference(rest, ours.text[ours.starts[n] :])[1]
    return f"in {ours.documents[n].id} {where}"


def _beginnings(shelf: DocumentIndex, head: str) -> list[str]:
    """The few documents that begin most like this."""

    def alike(a: str, b: str, **_: object) -> float:
        size = min(len(a), len(b))
        return fuzz.ratio(a[:size], b[:size]) - (HEAD - size) / HEAD

    best = process.extract(head, shelf.heads, scorer=alike, limit=3, score_cutoff=_SAME_START - 10)
    return [str(id_) for _, _, id_ in best]


def _from(shelf: DocumentIndex, first: str, length: int, *, at_least: bool = False) -> Stream:
    """The documents from this one on whose length together comes nearest, or reaches it."""
    documents: list[Document] = []
    for id_ in dropwhile(first.__ne__, shelf.digests):
        document = shelf.document(id_)
        size = len(bare(document.text))
        if documents and size > 2 * length and not at_least:
            break
        documents.append(document)
        length -= size
        if length <= 0:
            break
    return Stream(documents)


def _after(text: str, characters: int) -> str:
    for position, character in enumerate(text):
        if characters <= 0:
            return text[position:]
        characters -= not character.isspace()
    return ""


def within_tokens(annotation: Annotation, text: str) -> Annotation:
    """Limits an annotation to the part of the text that its tokens cover."""
    if annotation.regions is not None or not annotation.tokens:
        return annotation
    start, end = annotation.tokens[0][0][0], annotation.tokens[-1][-1][1]
    partly = any(map(str.isalnum, text[:start] + text[end:]))
    return replace(annotation, regions=((start, end),)) if partly else annotation
