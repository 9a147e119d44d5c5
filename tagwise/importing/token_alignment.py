"""Lines up a file's tokens with the study's, where a few are missing, added or respelled."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from tagwise.corpus.model import Span
from tagwise.importing.aligning import edits_between

SAME_TOKENS = 0.8
"""The share of tokens that are spelled the same in two versions of a text."""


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
    for equal, run in groupby(edits_between(theirs, ours), lambda edit: edit.tag == "equal"):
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
