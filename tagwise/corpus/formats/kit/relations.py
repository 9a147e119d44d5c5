"""Relations between marked names, as facts for slot filling."""

from collections.abc import Iterable, Mapping
from typing import Any

from tagwise.corpus.formats.kit.collector import AnnotationDraft
from tagwise.corpus.formats.kit.tally import Tally


def add_relations(
    entry: AnnotationDraft,
    relations: Iterable[tuple[object, str, object]],
    names: Mapping[Any, str],
    tally: Tally,
) -> None:
    """Adds relations as facts. Each is a name's key, a slot, and the key of the name in it."""
    for entity, slot, value in relations:
        if entity in names and value in names:
            entry.triples.append([names[entity], slot, names[value]])
        else:
            tally.count("Left out {} with an end that is not a marked name.", "relation")
