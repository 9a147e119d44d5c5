"""Combines several taggers' names into those on which enough of them agree."""

from collections import Counter
from collections.abc import Iterable

from tagwise.corpus.model import UNPLACED, Annotation, Mention, squeeze


def vote(text: str, ballots: Iterable[Annotation], at_least: int) -> tuple[Mention, ...]:
    """Returns the mentions that at least so many ballots have with one start, end and label."""
    votes = Counter(
        span for ballot in ballots for span in {m.key for m in ballot.mentions if m.inside(text)}
    )
    return tuple(Mention(*span) for span in sorted(votes) if votes[span] >= at_least)


def vote_on_names(text: str, ballots: Iterable[Annotation], at_least: int) -> tuple[Mention, ...]:
    """Returns the names that at least so many gave with the same label, wherever they put them."""
    votes = Counter(
        name
        for ballot in ballots
        for name in {(m.label, squeeze(m.name(text))) for m in ballot.mentions}
    )
    return tuple(Mention(UNPLACED, UNPLACED, *n) for n in sorted(votes) if votes[n] >= at_least)


def without_overlaps(text: str, ballots: list[Annotation], at_least: int) -> list[Mention]:
    """Returns `vote` without overlaps: the name with the most votes wins, then the longest."""
    kept: list[Mention] = []
    for votes in range(len(ballots), at_least - 1, -1):
        for mention in sorted(vote(text, ballots, votes), key=lambda m: m.start - m.end):
            if all(mention.end <= other.start or other.end <= mention.start for other in kept):
                kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)
