"""A worker process, as its parent sees it."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from ner_runners.base import Passage, ReplyCache, Settings
from tagwise.errors import TagwiseError
from tagwise.jobs.hardware import worker_environment
from tagwise.worker.engine import Tagged


class Crashed(Exception):
    """The process ended unasked: it was killed, ran out of memory or hit a fault in a library."""


class Abandoned(Exception):
    """Nobody wants the answer any more. The process is still at work, so close it."""


class WorkerProcess:
    """The key travels through a pipe, so it shows in no list of processes and no file."""

    def __init__(self, settings: Settings, access: Mapping[str, Any]) -> None:
        """`access` has the fields of `Access` that are plain values."""
        self.progress = ""
        """What the tagger last reported while it was loading."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tagwise.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=worker_environment(),
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self._send((settings, dict(access)))

    def tag(
        self, passages: Sequence[Passage], replies: ReplyCache, wanted: Callable[[], bool]
    ) -> Tagged:
        """Has the worker tag these passages.

        The first call loads the model, also with no passages. `wanted` is asked meanwhile.
        """
        self._send(passages)
        while True:
            try:
                kind, content = self._messages.get(timeout=0.3)
            except Empty:
                if not wanted():
                    raise Abandoned from None
                continue
            if kind == "tagged":
                return cast(Tagged, content)
            if kind == "error":
                raise cast(TagwiseError, content)
            if kind == "ended":
                self._messages.put((kind, content))
                raise Crashed
            if kind == "progress":
                self.progress = content
            else:
                self._send(_consult(replies, kind, content))

    def close(self) -> None:
        """Ends the worker. Ending the process is the one sure way to get a model's memory back."""
        self._process.kill()
        with suppress(OSError):
            self._input.close()
        self._process.wait()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # The process has ended, which `_listen` reports.
            self._input.write(pickle.dumps(message))
            self._input.flush()

    def _listen(self) -> None:
        try:
            with cast(IO[bytes], self._process.stdout) as output:
                while True:
                    self._messages.put(pickle.load(output))
        except Exception:  # The end of the pipe, perhaps in the middle of a message.
            self._messages.put(("ended", None))


def _consult(replies: ReplyCache, kind: str, content: Any) -> object:
    try:
        if kind == "get":
            return replies.get(content)
        key, reply = content
        replies[key] = reply
    except TagwiseError as error:
        return error
    return None
