"""Small results that are kept between clicks, for all studies together, within a budget."""

import os
import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

T = TypeVar("T")

_BUDGET = int(os.environ.get("TAGWISE_CACHE_MB", "300")) * 1_000_000
_cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(_BUDGET, getsizeof=itemgetter(1))
_guard = threading.Lock()
_turns: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()


def get_or_compute(
    key: Hashable, state: Hashable, make: Callable[[], T], size: Callable[[T], int] = lambda _: 0
) -> T:
    """Returns `make()`, or what it gave for this key and state before. Treat that as read-only.

    `state` is usually `revisions` of the layers that were read, and `size` a guess in bytes.
    """
    with turn((key, state)):
        with _guard:
            entry = _cache.get((key, state))
        if entry is None:
            value = make()
            entry = value, size(value) + 10_000
            with _guard, suppress(ValueError):  # Too large to keep.
                _cache[key, state] = entry
        result: T = entry[0]
        return result


def clear() -> None:
    """Forgets every result."""
    with _guard:
        _cache.clear()


def turn(key: Hashable) -> AbstractContextManager[object]:
    """Returns a lock for this key, so that nothing is worked out twice at once."""
    with _guard:
        return _turns.setdefault(key, threading.Semaphore())
