"""What tells one state of a study's documents and layers from another: their checksums."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from tagwise.query.cache import get_or_compute
from tagwise.store.study import Study

Checksums = NDArray[np.uint64]


def revisions(study: Study, layers: Iterable[str | None] = (), ids: list[str] | None = None) -> str:
    """Returns a state for the cache, which changes when the corpus or one of these layers does.

    With `ids`, a layer's other documents do not count. The state rests on content alone, so the
    copies of one study in a workshop share their results.
    """
    known, corpus = _documents(study)
    keys = None if ids is None else known["key"].reindex(ids, fill_value=0).to_numpy()
    states = [
        (name, _layer(study, name)[1] if keys is None else checksums(study, name, keys).tobytes())
        for name in filter(None, layers)
    ]
    return xxh3_64_hexdigest(repr([corpus, states]).encode())


def documents(study: Study) -> pd.DataFrame:
    """Returns each document's `key`, `checksum`, `kind` and `length`, by id and in order."""
    return _documents(study)[0]


def checksums(study: Study, layer: str, keys: NDArray[np.int64]) -> Checksums:
    """Returns the checksum of the layer's annotation of each document, or 0 where it has none."""
    return _layer(study, layer)[0].take(keys, mode="clip")


def _documents(study: Study) -> tuple[pd.DataFrame, str]:
    def read() -> tuple[pd.DataFrame, str]:
        columns = ["key", "checksum", "document", "kind", "length"]
        types = dict(zip(columns, ["int64", "uint64", "str", "category", "int64"], strict=True))
        table = pd.DataFrame(study.document_checksums(), columns=columns).astype(types)
        return table.set_index("document"), xxh3_64_hexdigest(
            table["checksum"].to_numpy().tobytes()
        )

    key = study.identity, "documents"
    return get_or_compute(key, study.corpus_revision, read, lambda known: 80 * len(known[0]))


def _layer(study: Study, layer: str) -> tuple[Checksums, str]:
    """By document key. The last place is 0, and stands for all later keys."""

    def read() -> tuple[Checksums, str]:
        keys, values = study.checksums(layer).T
        by_key = np.zeros(keys.max(initial=0) + 2, np.uint64)
        by_key[keys] = values
        return by_key, xxh3_64_hexdigest(by_key.tobytes())

    key = study.identity, "checksums"
    return get_or_compute(key, study.version(layer), read, lambda by_key: by_key[0].nbytes)
