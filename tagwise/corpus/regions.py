"""The parts of a text that a layer covers. None stands for all of it."""

from collections.abc import Iterable, Sequence

from tagwise.corpus.model import Span

Regions = tuple[Span, ...] | None


def shared_regions(*sides: Iterable[Span] | None) -> Regions:
    """Returns the parts that all of the sides cover, cut wherever one of them has an edge."""
    shared: Regions = None
    for side in (tuple(side) for side in sides if side is not None):
        overlaps = ((max(a, c), min(b, d)) for a, b in shared or () for c, d in side)
        shared = side if shared is None else tuple(sorted((a, b) for a, b in overlaps if a < b))
    return shared


def gaps(regions: Sequence[Span], length: int) -> list[Span]:
    """Returns the parts of a text of this length that lie in none of the regions."""
    outside, reach = [], 0
    for start, end in [*sorted(regions), (length, length)]:
        if reach < min(start, length):
            outside.append((reach, min(start, length)))
        reach = max(reach, end)
    return outside


def covered_length(regions: Sequence[Span] | None, length: int) -> int:
    """Returns how many characters of a text of this length lie in the regions."""
    if regions is None:
        return length
    return length - sum(end - start for start, end in gaps(regions, length))
