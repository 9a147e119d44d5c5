"""Entries of an index that may be one name. The user decides whether they are."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl
import regex

from scoring.lenses.edges import TITLES
from tagwise.corpus.links import canonical
from tagwise.names.authority import kept_apart
from tagwise.names.index import LONE_INITIAL, IndexEntry, NameIndex
from tagwise.query.cache import get_or_compute

MOST_ENTRIES = 5_000
"""Of each label, so many of the most mentioned entries are compared."""
_CHOICES = 3
"""One name is offered to at most so many others, the most mentioned first."""
_COMPARED_AT_ONCE = 500
_WORD = regex.compile(r"[\p{L}\p{N}]+")
_NUMBER = regex.compile(r"\b(?:[IVXLC]+\b(?!\.\s*\w)|\d+\b)")
_TITLES = {*TITLES, *"gen col capt lt maj hon gov senator judge esq baron bishop".split()}
_PARTICLES = set("van von de der den ter ten te het t du la le di da del".split())
_LOOK_ALIKES = str.maketrans({"1": "i", "l": "i", "0": "o", "5": "s", "f": "s", "c": "e"})

Pairs = Iterator[tuple[int, int, str]]
"""The places of a name and of the one to keep, and the reason."""


class MergeSuggestion(NamedTuple):
    """The entry `name` may be the same as `into`, which is the better heading."""

    label: str
    name: str
    into: str
    reason: str
    mentions: int
    into_mentions: int


def suggestions(index: NameIndex) -> list[MergeSuggestion]:
    """Returns the merges that the user has not refused, those that move most mentions first."""

    def make() -> pl.DataFrame:
        named = index.entries.select("entry", "label", "name").lazy()
        named = named.filter(~pl.col("name").str.contains(LONE_INITIAL))
        top = named.group_by("label", maintain_order=True).agg(pl.col("entry").head(MOST_ENTRIES))
        merges = []
        for numbers in top.collect()["entry"]:
            merges += suggest(list(map(IndexEntry._make, index.entries[numbers].rows())))
        merges.sort(key=lambda s: (-min(s.mentions, s.into_mentions), -s.into_mentions))
        return pl.DataFrame(merges, MergeSuggestion.__annotations__, orient="row")

    table = get_or_compute(
        "suggestions", index.state, make, lambda rows: int(rows.estimated_size())
    )
    merges, refused = map(MergeSuggestion._make, table.rows()), kept_apart(index.study)
    return [s for s in merges if (s.label, frozenset([s.name, s.into])) not in refused]


def suggest(entries: Sequence[IndexEntry]) -> list[MergeSuggestion]:
    """Returns likely merges among entries of one label, which come the most mentioned first."""
    words = [_words(entry.name) for entry in entries]
    numbers = [_NUMBER.findall(entry.name) for entry in entries]
    rules = [_same_identifier(entries), _same_words(words), _titles(words)]
    if entries and entries[0].label == "PER":
        rules.append(_shorter_forms(words))
    merges: dict[frozenset[int], MergeSuggestion] = {}
    offers: dict[int, int] = defaultdict(int)
    for a, b, reason in (pair for rule in (*rules, _slips(words)) for pair in rule):
        one, other, pair = entries[a], entries[b], frozenset([a, b])
        identifiers = {canonical(entry.identifier) for entry in (one, other) if entry.identifier}
        # Willem I is not Willem II.
        alike = numbers[a] == numbers[b] or reason.startswith("same")
        if alike and len(identifiers) < 2 and pair not in merges and offers[a] < _CHOICES:
            offers[a] += 1
            merges[pair] = MergeSuggestion(
                one.label, one.name, other.name, reason, one.mentions, other.mentions
            )
    return list(merges.values())


def _words(name: str) -> tuple[str, ...]:
    """Without accents, capitals and a genitive, and with 'Darwin, Charles' turned round."""
    plain = regex.sub(r"\p{M}|['’]s$", "", unicodedata.normalize("NFKD", name)).casefold()
    return tuple(
        _WORD.findall(" ".join(plain.split(",")[::-1]) if plain.count(",") == 1 else plain)
    )


def _bare(words: tuple[str, ...]) -> tuple[str, ...]:
    """Without titles. 'A.' is an initial, though 'a' is an article."""
    while len(words) > 1 and len(words[0]) > 1 and words[0] in _TITLES:
        words = words[1:]
    return words


def _equal(keys: Sequence[object], reason: str) -> Pairs:
    first: dict[object, int] = {}
    for place, key in enumerate(keys):
        if key and first.setdefault(key, place) != place:
            yield place, first[key], reason


def _same_identifier(entries: Sequence[IndexEntry]) -> Pairs:
    return _equal([e.identifier and canonical(e.identifier) for e in entries], "same identifier")


def _same_words(words: Sequence[tuple[str, ...]]) -> Pairs:
    return _equal(list(map("".join, words)), "same letters")


def _titles(words: Sequence[tuple[str, ...]]) -> Pairs:
    for a, b, reason in _equal(list(map(_bare, words)), "title or article"):
        yield (a, b, reason) if len(words[a]) >= len(words[b]) else (b, a, reason)


def _shorter_forms(words: Sequence[tuple[str, ...]]) -> Pairs:
    """A person's surname alone, or with initials or fewer of the given names."""
    families, given = defaultdict(list), []
    for place, name in enumerate(map(_bare, words)):
        given.append([word for word in name[:-1] if word not in _PARTICLES])
        if name and len(name[-1]) > 2 and not _NUMBER.fullmatch(name[-1].upper()):
            families[name[-1]].append(place)
    for family in families.values():
        for pair in combinations(family[:100], 2):
            a, b = sorted(pair, key=lambda place: len("".join(given[place])))
            short, full = given[a], given[b]
            if full and not short:
                yield a, b, "surname alone"
            elif short != full and len(short) <= len(full) and all(map(_shortens, short, full)):
                yield a, b, "initials" if short != full[: len(short)] else "fewer given names"


def _shortens(short: str, full: str) -> bool:
    """'C.' and 'Joh.' may stand for a given name."""
    return short == full or (len(short) <= 3 and full.startswith(short))


def _slips(words: Sequence[tuple[str, ...]]) -> Pairs:
    """Letters that OCR confuses, or one other letter in a long word."""
    reason = "OCR slip or other spelling"
    texts = list(map(" ".join, words))
    looks = [text.replace("rn", "m").replace("vv", "w").translate(_LOOK_ALIKES) for text in texts]
    yield from _equal([len(look) > 3 and look for look in looks], reason)
    for common, rare in _one_letter_apart(texts):
        if all(len(word) >= 5 for word in set(words[common]) ^ set(words[rare])):
            yield rare, common, reason


def _one_letter_apart(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yields the places of each two texts that are one edit apart, the earlier first."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    for first in range(0, len(texts), _COMPARED_AT_ONCE):
        rows, columns = texts[first : first + _COMPARED_AT_ONCE], texts[first:]
        edits = cdist(rows, columns, scorer=Levenshtein.distance, score_cutoff=1, dtype="uint8")
        for row, column in np.argwhere(edits == 1).tolist():
            if row < column:
                yield first + row, first + column
