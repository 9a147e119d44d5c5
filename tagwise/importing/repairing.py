"""Repairs offsets that were counted in another way, where the quoted names prove it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from tagwise.corpus.model import Annotation, Mention, Span
from tagwise.wording import listed

PROOF = 0.8
"""The share of all quoted names that must stand at their offsets after a repair."""
_LUCK = 200
"""A repair must leave right what was right, but for one name in so many that fitted by chance."""
_PROBES = 6
_IN_A_BROWSER = (
    "in UTF-16 units",
    "with other line ends",
    "in UTF-16 units and with other line ends",
)


class Repair(NamedTuple):
    annotation: Annotation
    moved: int = 0
    reason: str = ""


class _Unit(NamedTuple):
    reason: str
    wide: str
    """A pattern for the characters that count as more than one."""
    encoding: str
    size: int


_UNITS = (
    _Unit("", "", "utf-32-le", 4),
    _Unit("in UTF-16 units", "[\U00010000-\U0010ffff]", "utf-16-le", 2),
    _Unit("in bytes", "[^\0-\x7f]", "utf-8", 1),
)
_LINE_ENDS = (("", 0), (r"\r\n", 1), (r"(?<!\r)\n", 2))
"""Line ends in the text, and what each counted for."""


def repair(annotation: Annotation, text: str) -> Repair:
    """Moves names to where their quoted text stands, if one way of counting explains it."""
    quoted = [m for m in annotation.mentions if m.text and m.start >= 0]
    wrong = [m for m in quoted if text[m.start : m.end] != m.text and not m.fits(text)]
    if not wrong:
        return Repair(annotation)
    probes = wrong[:: max(1, len(wrong) // _PROBES)][:_PROBES]
    best, most = None, max(len(quoted) - len(wrong), PROOF * len(quoted) - 1e-9)
    for reason, convert in _countings(text):
        if 2 * sum(_moved(m, convert).fits(text) for m in probes) >= len(probes):
            fits = [_moved(m, convert).fits(text) for m in quoted]
            spoiled = sum(m.fits(text) and not now for m, now in zip(quoted, fits, strict=True))
            if sum(fits) > most and spoiled <= len(quoted) // _LUCK:
                best, most = (reason, convert), sum(fits)
    if best is None:
        return Repair(annotation)
    reason, convert = best
    mentions = tuple(
        new if old.start >= 0 and (new := _moved(old, convert)).fits(text) else old
        for old in annotation.mentions
    )
    count = sum(new != old for new, old in zip(mentions, annotation.mentions, strict=True))

    def spans(old: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple((max(0, convert(start)), convert(end)) for start, end in old)

    regions = annotation.regions and spans(annotation.regions)
    tokens = annotation.tokens and tuple(map(spans, annotation.tokens))
    return Repair(
        replace(annotation, mentions=mentions, regions=regions, tokens=tokens), count, reason
    )


def repair_unquoted(annotation: Annotation, text: str) -> Repair:
    """Moves names from a browser tool that quotes none, if that makes whole words of them."""
    mentions = annotation.mentions
    if annotation.tokens or any(m.text or m.start < 0 for m in mentions):
        return Repair(annotation)
    best, whole = Repair(annotation), [_is_whole(m, text) for m in mentions]
    most = max(sum(whole), PROOF * len(mentions) - 1e-9)
    for reason, convert in () if all(whole) else _countings(text):
        if reason in _IN_A_BROWSER:
            moved = tuple(_moved(m, convert) for m in mentions)
            fits = [_is_whole(m, text) for m in moved]
            if sum(fits) > most:
                count = sum(new != old for new, old in zip(moved, mentions, strict=True))
                best, most = Repair(replace(annotation, mentions=moved), count, reason), sum(fits)
    return best


def _is_whole(mention: Mention, text: str) -> bool:
    """Whether it neither begins nor ends inside a word or with white space."""
    start, end = mention.start, mention.end
    edges = text[max(0, start - 1) : start + 1], text[end - 1 : end + 1]
    return (
        mention.inside(text)
        and not (text[start].isspace() or text[end - 1].isspace())
        and not any(len(pair) == 2 and pair.isalnum() for pair in edges)
    )


def _moved(mention: Mention, convert: Callable[[int], int]) -> Mention:
    return mention.at(convert(mention.start), convert(mention.end))


def _countings(text: str) -> Iterator[tuple[str, Callable[[int], int]]]:
    """Each way of counting that differs for this text. Those that the text bears out come first."""
    endings = [ending for ending in _LINE_ENDS if not ending[0] or re.search(ending[0], text)]
    ways = []
    for unit, (ending, worth) in product(_UNITS, endings):
        marks = [0, _width("\ufeff", unit)]
        if unit.wide and not re.search(unit.wide, text):
            marks = [mark for mark in marks if mark > 1]
        theirs, ours = [0], [0]
        pattern = "|".join(filter(None, (ending, unit.wide)))
        for match in re.finditer(pattern, text) if pattern and marks else ():
            width = worth if match[0][-1] == "\n" else _width(match[0], unit)
            theirs.append(theirs[-1] + match.start() - ours[-1] + width)
            ours.append(match.end())
        for mark in marks:
            reasons = [
                unit.reason,
                "with other line ends" if ending else "",
                "from 1 or with a byte-order mark" if mark else "",
            ]
            if any(reasons):
                reason = listed(filter(None, reasons))
                ways.append((mark, reason, partial(_converted, theirs, ours, mark)))
    return ((reason, convert) for _, reason, convert in sorted(ways, key=lambda way: way[0]))


def _converted(theirs: list[int], ours: list[int], mark: int, position: int) -> int:
    step = max(0, bisect_right(theirs, position - mark) - 1)
    return ours[step] + position - mark - theirs[step]


def _width(character: str, unit: _Unit) -> int:
    return len(character.encode(unit.encoding, "surrogatepass")) // unit.size
