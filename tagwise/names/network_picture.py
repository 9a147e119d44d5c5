"""Which names and ties a picture of a network shows, and where."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tagwise.names.authority import Name
from tagwise.names.index import LONE_INITIAL
from tagwise.names.network import Network, Tie
from tagwise.query.cache import get_or_compute
from tagwise.wording import shortened

FONT = 13
"""The height of a name's letters, in the units of the picture."""
_STEP = 6


@dataclass(frozen=True, slots=True)
class Layout:
    """Each name's centre. No circle or caption covers another."""

    width: int
    height: int
    places: Mapping[Name, tuple[float, float]]


def top_names(networks: Sequence[Network], most: int, *, of_each_label: bool = False) -> list[Name]:
    """Returns about `most` names: those with most mentions and, among equals, most ties.

    `of_each_label` shares the places between the labels, or towns would crowd out people.
    A lone initial stands for many people, and is passed over.
    """
    key, state = (
        ("top names", most, of_each_label),
        tuple((n.index.state, n.unit) for n in networks),
    )
    return list(get_or_compute(key, state, lambda: _top_names(networks, most, of_each_label)))


def _top_names(networks: Sequence[Network], most: int, of_each_label: bool) -> list[Name]:
    nodes = _contenders(networks, 2 * most + 1)
    summed = nodes.group_by("label", "name").agg(pl.sum("mentions", "strength"), pl.min("entry"))
    ranked = summed.sort(
        "mentions", "strength", "entry", "label", "name", descending=[True, True, *[False] * 3]
    )
    parts = ranked.partition_by("label", maintain_order=True) if of_each_label else [ranked]
    turns = zip_longest(*([number] * min(most, len(part)) for number, part in enumerate(parts)))
    shares = Counter([number for turn in turns for number in turn if number is not None][:most])
    chosen = (parts[n].head(_cut(parts[n], share)) for n, share in shares.items())
    names = pl.concat([ranked.clear(), *chosen]).sort(
        "mentions", descending=True, maintain_order=True
    )
    return names.select("label", "name").rows()


def _contenders(networks: Sequence[Network], places: int) -> pl.DataFrame:
    """Returns each network's nodes whose names, summed, may be in the first places of a label.

    That takes as many mentions as the last of those places has in any one network, and so a fair
    share of that number in at least one.
    """
    tables = [n.index.scan_entries().select("entry", "label", "name", "mentions") for n in networks]
    named = [table.filter(~pl.col("name").str.contains(LONE_INITIAL)) for table in tables]
    last_place = pl.col("mentions").top_k(places).min() * (pl.len() >= places)
    floors = pl.concat(table.group_by("label").agg(floor=last_place).collect() for table in named)
    if not floors.is_empty():
        rows = pl.concat(named).join(floors.group_by("label").max().lazy(), "label")
        strong = rows.filter(pl.col("mentions") * len(tables) >= pl.col("floor")).collect()
        tables = [table.join(strong.lazy(), ["label", "name"], "semi") for table in tables]
    return pl.concat(
        nodes.with_columns(network.nodes["strength"].gather(nodes["entry"]))
        for network, nodes in zip(networks, pl.collect_all(tables), strict=True)
    )


def _cut(ranked: pl.DataFrame, share: int) -> int:
    """Near `share`, between two names that differ. Of very many equals, the first in the text."""
    keys = [*ranked.head(2 * share + 1).select("mentions", "strength").rows(), None]
    ends = range((share + 1) // 2, min(len(ranked), share + (share + 3) // 4) + 1)
    gaps = [end for end in ends if keys[end - 1] != keys[end]]
    return min(gaps, key=lambda end: (abs(end - share), -end), default=share)


def drawn_ties(ties: Mapping[Tie, int], most: int) -> dict[Tie, int]:
    """Returns each name's strongest tie, and up to `most` that are stronger than the rest."""
    ranked = sorted(ties, key=lambda tie: -ties[tie])
    floor = ties[ranked[most]] if len(ranked) > most else 0
    strongest = {name: tie for tie in reversed(ranked) for name in tie}
    if ranked and floor == ties[ranked[0]]:
        floor -= 1  # Nothing tells them apart.
    return {t: ties[t] for t in ranked if ties[t] > floor or t in strongest.values()}


def radii(mentions: Mapping[Name, int], most: int = 0) -> dict[Name, float]:
    """Returns the radius of each name's mark, whose area grows with its mentions.

    `most` are the mentions of the largest mark, if that is in another picture.
    """
    most = max([4, most, *mentions.values()])
    return {name: 4 + 12 * (count / most) ** 0.5 for name, count in mentions.items()}


def caption(name: Name) -> str:
    """Returns a name as the picture has it."""
    return shortened(name[1], 24)


def force_layout(sizes: Mapping[Name, float], ties: Mapping[Tie, int], width: int) -> Layout:
    """Places names of these radii, with tied ones drawn together as if by springs.

    Each then takes the nearest spot where it and its caption are free, the largest first.
    """
    names = sorted(sizes, key=lambda name: -sizes[name])
    radius = np.array([sizes[name] for name in names])
    halves = np.maximum(radius, [min(_width(caption(name)), width - 20) / 2 for name in names]) + 5
    boxes = np.stack([halves, radius + FONT / 2 + 6], axis=1)
    wanted = _springs(names, ties)
    height = int(
        max(240, 3.2 * (4 * boxes.prod(axis=1)).sum() / width, min(width / 2, 26 * len(names)))
    )
    while (centres := _spread(wanted, boxes, width, height)) is None:
        height += height // 8
    places = {name: (x, y - FONT / 2) for name, (x, y) in zip(names, centres.tolist(), strict=True)}
    return Layout(width, height, places)


def _springs(names: list[Name], ties: Mapping[Tie, int]) -> NDArray[np.float64]:
    """Kamada and Kawai's layout in the unit square, with its crowded parts stretched."""
    import networkx as nx

    if len(names) < 2:
        return np.full((len(names), 2), 0.5)
    graph: nx.Graph[Name] = nx.Graph()
    graph.add_nodes_from(names)
    graph.add_weighted_edges_from((*tie, 0.6 + weight**-0.5) for tie, weight in ties.items())
    paths = dict(nx.all_pairs_dijkstra_path_length(graph))
    # Names with no path between them would otherwise fly apart, and squeeze the rest.
    far = 0.5 + max(1, *(length for lengths in paths.values() for length in lengths.values()))
    distances = {a: {b: paths[a].get(b, far) for b in names} for a in names}
    places = nx.kamada_kawai_layout(graph, distances)
    points = np.array([places[name] for name in names])
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    ranks = points.argsort(axis=0).argsort(axis=0) / (len(names) - 1)
    return np.asarray((scaled + ranks) / 2)


def _spread(
    wanted: NDArray[np.float64], boxes: NDArray[np.float64], width: int, height: int
) -> NDArray[np.float64] | None:
    """The centres of boxes with these half sizes, or None if they do not all fit."""
    x, y = np.meshgrid(np.arange(0, width, _STEP), np.arange(0, height, _STEP), sparse=True)
    size, centres = np.array([width, height]), np.zeros((len(boxes), 2))
    points = wanted[:, ::-1] if height > width else wanted
    for number, (point, box) in enumerate(zip(points, boxes, strict=True)):
        free = (abs(x - width / 2) <= width / 2 - box[0]) & (
            abs(y - height / 2) <= height / 2 - box[1]
        )
        for (left, top), (wide, high) in zip(centres[:number], boxes[:number] + box, strict=True):
            free &= (abs(x - left) >= wide) | (abs(y - top) >= high)
        if not free.any():
            return None
        aim = box + point * (size - 2 * box)
        distance = np.where(free, (x - aim[0]) ** 2 + (y - aim[1]) ** 2, np.inf)
        centres[number] = np.array(np.unravel_index(distance.argmin(), free.shape))[::-1] * _STEP
    return centres


def _width(text: str) -> float:
    """A generous guess, since only the browser knows the font."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" or c in "MWmw…" for c in text)
    return FONT * (0.5 * len(text) + 0.15 * sum(map(str.isupper, text)) + 0.5 * wide)
