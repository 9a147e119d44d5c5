"""The worker process: it loads one model, and tags what its parent sends.

Messages are pickled tuples on standard input and output. The worker never opens a study, and it
ends as soon as its parent does.
"""

import os
import pickle
import signal
import threading
from functools import partial
from queue import SimpleQueue
from typing import Any, NoReturn

from ner_runners.base import Access
from tagwise.errors import TagwiseError
from tagwise.worker.engine import LoadedTagger


class Parent:
    """The pipes to the parent, which is also the cache of a service's replies."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # Libraries print.
        self._messages: SimpleQueue[Any] = SimpleQueue()
        self._turn = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def receive(self) -> Any:
        return self._messages.get()

    def send(self, kind: str, content: object) -> None:
        self._output.write(pickle.dumps((kind, content)))
        self._output.flush()

    def get(self, key: str, /) -> str | None:
        reply: str | None = self._ask("get", key)
        return reply

    def __setitem__(self, key: str, reply: str, /) -> None:
        self._ask("set", (key, reply))

    def _ask(self, kind: str, content: object) -> Any:
        with self._turn:
            self.send(kind, content)
            answer = self.receive()
        if isinstance(answer, TagwiseError):
            raise answer
        return answer

    def _listen(self) -> NoReturn:
        try:
            while True:
                self._messages.put(pickle.load(self._input))
        finally:
            os._exit(0)


def serve() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    parent = Parent()
    settings, access = parent.receive()
    access = Access(**access, replies=parent, report=partial(parent.send, "progress"))
    engine = None
    while True:
        passages = parent.receive()
        try:
            engine = engine or LoadedTagger(settings, access)
            parent.send("tagged", engine.tag(passages))
        except TagwiseError as error:
            parent.send("error", error)


if __name__ == "__main__":
    serve()
