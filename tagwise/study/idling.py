"""Uses the time between two clicks, on one thread that gives way to the next click."""

import sqlite3
import threading
from collections.abc import Iterable
from contextlib import suppress

from tagwise.errors import TagwiseError

QUIET = (0.5, 2.0)
"""Seconds without a click before the short steps, while the browser draws, and before the long."""


class Idler:
    def __init__(self) -> None:
        self._guard = threading.RLock()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, short: Iterable[object], long: Iterable[object] = ()) -> None:
        """Goes through these steps, in place of any earlier ones."""
        with self._guard:
            self.stop()
            self._stop.clear()
            self._thread = threading.Thread(target=self._work, args=(short, long), daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """Waits for the step in hand: two threads at once would slow each other down far more."""
        with self._guard:
            self._stop.set()
            if self._thread:
                self._thread.join()

    def _work(self, *stages: Iterable[object]) -> None:
        # A page says what is wrong when it is asked for. The study may also have been closed.
        with suppress(TagwiseError, sqlite3.ProgrammingError):
            for seconds, steps in zip(QUIET, stages, strict=True):
                if self._stop.wait(seconds) or any(self._stop.is_set() for _ in steps):
                    return
