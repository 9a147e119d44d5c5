"""Carries annotations from one spelling of a text to another: other spaces, or other tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from os.path import commonprefix

from rapidfuzz.distance import Levenshtein, Opcode

from tagwise.corpus.model import UNPLACED, Annotation, Span
from tagwise.corpus.names import printable

Carry = Callable[[int, int], Span | None]
"""Where a span of one text lies in the other, if anywhere."""

ALIKE = 0.9
"""The share of characters in which two texts agree if they are versions of one."""
_EFFORT = 300_000**2
"""The most that comparing two texts may cost: their length times their differences."""
_RUN = re.compile(r"[^\s\ufeff\x00-\x1f]+")


def bare(text: str) -> str:
    """Returns the text without white space, control characters and byte-order marks."""
    return "".join(printable(text).split()).replace("\ufeff", "")


class _Steps:
    """A rising map of positions, given as runs: where each starts on both sides, and its length."""

    def __init__(self, runs: Sequence[tuple[int, int, int]]) -> None:
        self._runs = runs
        self._starts = [start for start, _, _ in runs]
        self._ends = [start + length for start, _, length in runs]

    def __call__(self, start: int, end: int) -> Span | None:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        if first > last:
            return None
        (a, b, _), (c, d, length) = self._runs[first], self._runs[last]
        return b + max(0, start - a), d + min(length, end - c)


def _runs(text: str) -> list[tuple[int, int, int]]:
    runs, position = [], 0
    for match in _RUN.finditer(text):
        runs.append((match.start(), position, len(match[0])))
        position += len(match[0])
    return runs


def by_characters(theirs: str, ours: str, *, exactly: bool = True) -> Carry | None:
    """Returns the carry between texts that differ in white space only, else None.

    Unless `exactly`, they may differ in a few characters too, and `theirs` may be only a part.
    """
    a, b = bare(theirs), bare(ours)
    if (at := b.find(a)) >= 0 and (len(a) == len(b) or not exactly):
        middle = [(0, at, len(a))]
    elif exactly:
        return None
    else:
        at = max(0, b.find(a[:40]))
        edits = edits_between(a, b[at : _end_in(b, a, at)])
        if sum(e.src_end - e.src_start for e in edits if e.tag == "equal") < ALIKE * len(a):
            return None
        middle = [
            (e.src_start, at + e.dest_start, e.src_end - e.src_start)
            for e in edits
            if e.tag in ("equal", "replace")
        ]
    steps = _Steps(_runs(theirs)), _Steps(middle), _Steps([(q, p, n) for p, q, n in _runs(ours)])

    def carry(start: int, end: int) -> Span | None:
        span: Span | None = start, end
        for step in steps:
            span = span and step(*span)
        return span

    return carry


def edits_between(theirs: Sequence[Hashable], ours: Sequence[Hashable]) -> list[Opcode]:
    """Returns the blocks that turn one into the other, or none if they are long and far apart."""
    most = _EFFORT // max(1, len(theirs), len(ours))
    distance = Levenshtein.distance(theirs, ours, score_cutoff=most, score_hint=64)
    return [] if distance > most else list(Levenshtein.opcodes(theirs, ours, score_hint=distance))


def _end_in(whole: str, part: str, start: int) -> int:
    """Where the part ends, so that its last characters are not spread over the rest."""
    at = whole.find(part[-20:], start + int(len(part) * ALIKE) - 20)
    return at + 20 if at >= 0 and len(part) > 40 else start + int(len(part) * 1.02) + 5


def carried(annotation: Annotation, carry: Carry, theirs: str) -> tuple[Annotation, int]:
    """Returns the annotation on the other text, and how many mentions have no place there.

    Those, like mentions whose offsets were wrong already, keep their claim but no position.
    """
    mentions, lost = [], 0
    for mention in annotation.mentions:
        if not mention.inside(theirs):
            mentions.append(mention)
        elif span := carry(mention.start, mention.end):
            mentions.append(mention.at(*span))
        else:
            claim = mention.name(theirs)
            mentions.append(mention._replace(start=UNPLACED, end=UNPLACED, text=claim))
            lost += 1

    def spans(old: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(filter(None, (carry(*span) for span in old)))

    regions = annotation.regions and spans(annotation.regions)
    tokens = annotation.tokens and tuple(filter(None, map(spans, annotation.tokens)))
    return replace(annotation, mentions=tuple(mentions), regions=regions, tokens=tokens), lost


def first_difference(theirs: str, ours: str) -> tuple[int, str]:
    """Returns where in `ours` they first differ, white space aside, and a phrase that shows it."""
    same = len(commonprefix([bare(theirs), bare(ours)]))  # noqa: RUF071
    shown = []
    for text, ended in ((theirs, "is cut short"), (ours, "has ended")):
        start, before = next(((p, q) for p, q, n in _runs(text) if q + n > same), (len(text), same))
        words = " ".join(text[start : start + 40].split())
        shown.append(f"has “{words}”" if words else ended)
    word = len(ours[:start].split()) + 1
    return start + same - before, f"at word {word:,}, the file {shown[0]} and the study {shown[1]}"
