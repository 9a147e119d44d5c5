"""The places in the user's gazetteers that a name may be, ranked by the company that it keeps.

The largest town of a name is often the wrong one, so nearness to the other places in the same
documents counts for more than size.
"""

from math import log10

import polars as pl

from tagwise.corpus.coordinates import Point, distance_km
from tagwise.corpus.name_list import KnownName
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.listed import plain_name
from tagwise.names.name_parts import name_parts
from tagwise.names.reconciliation import Candidate

_NEIGHBOURS, _MOST_NAMESAKES = 20, 50
_NEAR_KM = 50
"""Closer than this, distance hardly matters."""
_FOR_SIZE, _FOR_OWN_NAME = 0.3, 0.3
"""What ten times the people, and not being a mere variant, are worth. Ten times nearer is 1."""


def namesakes(index: NameIndex, entry: IndexEntry) -> list[KnownName]:
    """Returns the places with one of its spellings, if need be without 'Lake' and the like."""
    called, spellings = index.authority.listed.places_called, [entry.name, *entry.spellings]
    places = [known for spelling in spellings for known in called(spelling)]
    places = places or called(name_parts(entry.label, entry.name).core)
    return sorted(dict.fromkeys(places), key=lambda known: -known.population)[:_MOST_NAMESAKES]


def gazetteer_candidates(index: NameIndex, entry: IndexEntry) -> list[Candidate]:
    """Returns the `namesakes`, the likeliest first. Each says which of the others lies nearest."""
    places = namesakes(index, entry)
    neighbours = _neighbours(index, entry) if places else []
    spellings = set(map(plain_name, [entry.name, *entry.spellings]))
    candidates = []
    for known in places:
        score = _FOR_SIZE * log10(known.population + 1_000)
        score += _FOR_OWN_NAME * (plain_name(known.name) in spellings)
        notes = [known.description, f"{known.population:,} people" if known.population else ""]
        if neighbours:
            apart = [_nearest_km(known.coordinates, points) for _, _, points in neighbours]
            weights = [weight for _, weight, _ in neighbours]
            remoteness = sum(w * log10(_NEAR_KM + km) for w, km in zip(weights, apart, strict=True))
            score -= remoteness / sum(weights)
            km, (name, _, _) = min(zip(apart, neighbours, strict=True))
            if known.coordinates:
                notes.append(f"{km:,.0f} km from {name}, which is in the same documents")
        said = "; ".join(filter(None, notes))
        candidates.append(
            Candidate(known.name, known.identifiers, said, round(score, 2), known.coordinates)
        )
    return sorted(candidates, key=lambda candidate: -(candidate.score or 0))


def _neighbours(index: NameIndex, entry: IndexEntry) -> list[tuple[str, float, list[Point]]]:
    """The places that share most documents with it: each one's name, weight, and where it may lie.

    One that the user has located weighs most, and one with many namesakes least.
    """
    own = index.mentions([entry.entry]).select("document").unique()
    others = index.mentions().filter(pl.col("label") == "LOC", pl.col("entry") != entry.entry)
    shared = others.join(own, "document", "semi").group_by("entry").agg(pl.n_unique("document"))
    ranked = shared.sort("document", "entry", descending=[True, False]).head(10 * _NEIGHBOURS)
    neighbours = []
    for number, documents in ranked.collect().rows():
        other = index.entry(number)
        if other.coordinates:
            neighbours.append((other.name, 2.0 * documents, [other.coordinates]))
        elif points := [x.coordinates for x in namesakes(index, other) if x.coordinates]:
            neighbours.append((other.name, documents / len(points), points))
    return neighbours[:_NEIGHBOURS]


def _nearest_km(point: Point | None, others: list[Point]) -> float:
    return min(distance_km(point, other) for other in others) if point else 20_000
