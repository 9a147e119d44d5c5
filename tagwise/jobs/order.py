"""The order in which every tagger takes a study's texts."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from tagwise.query.cache import get_or_compute
from tagwise.store.study import DocumentInfo, Study

_COLLECTION_FIELDS = ("collection", "source", "folder")


def tagging_order(study: Study) -> list[str]:
    """Returns all texts' ids, shuffled so that each collection has its share of any first part.

    Any first part is therefore a sample of the corpus. The order depends on the ids and the
    collections alone, so it is the same on every machine.
    """
    return list(lengths_in_order(study))


def lengths_in_order(study: Study) -> dict[str, int]:
    """Returns each text's number of characters by id, in tagging order. Treat it as read-only."""
    return get_or_compute(
        (study.identity, "tagging order"),
        study.corpus_revision,
        lambda: {entry.id: entry.length for entry in _shuffled(study.entries())},
        lambda lengths: 150 * len(lengths),
    )


def _shuffled(entries: Sequence[DocumentInfo]) -> list[DocumentInfo]:
    field = _collection_field(entries)
    collections = defaultdict(list)
    for entry in entries:
        collections[str(entry.metadata.get(field))].append(entry)
    places: dict[str, float] = {}
    for name, members in collections.items():
        members.sort(key=lambda entry: _chance("document", entry.id))
        offset = _chance("collection", name)
        places |= {entry.id: (rank + offset) / len(members) for rank, entry in enumerate(members)}
    return sorted(entries, key=lambda entry: (places[entry.id], entry.id))


def _collection_field(entries: Sequence[DocumentInfo]) -> str:
    fields = {field.lower(): field for field in sorted({f for e in entries for f in e.metadata})}
    return next((fields[name] for name in _COLLECTION_FIELDS if name in fields), "")


def _chance(seed: str, name: str) -> float:
    """A number from 0 to 1 that looks random."""
    return int.from_bytes(hashlib.sha256(f"{seed} {name}".encode()).digest()[:6]) / 2**48
