"""Follows a knowledge graph as it changes, or translates from one graph to another."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.lenses.base import Lens, Scene
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Mention, squeeze
from tagwise.corpus.names import fold
from tagwise.corpus.placing import NameFinder


class _Moved(NamedTuple):
    mention: Mention
    origins: frozenset[str]


def same_as(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
    """Replaces each link by the one that stands for it.

    `links` gives, for each identifier, the one that stands for all that mean the same.
    """
    links = scene.options["links"]
    return [m._replace(link=links.get(canonical(m.link), m.link)) for m in mentions]


def graph_changes(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
    """Brings links up to date with the graph.

    `moved` gives the successor of an entity, `new` the entity for a name that was NIL, and `split`
    the pairs of name and entity that take an entity's place.

    The last two look at the name, and so correct only the gold: a linker gets no credit for them.
    """
    moved, is_gold = scene.options["moved"], scene.gold is None
    result: list[_Moved] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, mention.end)):
        old, name = canonical(mention.link), squeeze(fold(mention.name(scene.text)))
        origins = frozenset([old])
        if is_gold and old == NIL and name in scene.options["new"]:
            result.append(_Moved(mention._replace(link=scene.options["new"][name]), origins))
        elif is_gold and (parts := _split(mention, scene.options["split"].get(old), scene.text)):
            result += (_Moved(part, origins) for part in parts)
        elif old not in moved:
            result.append(_Moved(mention, origins))
        else:
            result.append(_Moved(mention._replace(link=moved[old]), origins))
    return _merged(result, scene.text)


def _split(mention: Mention, parts: Sequence[Sequence[str]] | None, text: str) -> list[Mention]:
    """Returns a mention for each of the parts' names inside this one. Longer names go first."""
    if not parts or not mention.inside(text):
        return []
    links = {part[0]: part[1] for part in parts}
    placed = NameFinder(text[mention.start : mention.end]).rest(links)
    return [
        Mention(mention.start + start, mention.start + end, mention.label, link=links[name])
        for name, (start, end) in sorted(placed, key=lambda item: item[1])
    ]


def _merged(moved: Sequence[_Moved], text: str) -> list[Mention]:
    """Joins neighbouring mentions that were different entities and have become the same one."""
    result: list[_Moved] = []
    for mention, origins in moved:
        if result:
            last, before = result[-1]
            link = canonical(mention.link)
            same = link != NIL and link == canonical(last.link) and not origins & before
            touching = last.inside(text) and last.end <= mention.start <= last.end + 3
            if same and touching and not text[last.end : mention.start].strip(" ,-–/("):
                result[-1] = _Moved(last._replace(end=mention.end, text=None), before | origins)
                continue
        result.append(_Moved(mention, origins))
    return [item.mention for item in result]


GRAPH_CHANGES = Lens(
    "graph-changes",
    "Follow changes in the graph",
    "New, deleted, split and merged entities, from a table of old and new identifiers.",
    graph_changes,
    order=70,
    defaults={"moved": {}, "new": {}, "split": {}},
    needs_gold=True,
    task="linking",
)
SAME_AS = Lens(
    "same-as",
    "Translate between graphs",
    "Identifiers that owl:sameAs joins count as one, such as DBpedia's and Wikidata's.",
    same_as,
    order=71,
    defaults={"links": {}},
    task="linking",
)
