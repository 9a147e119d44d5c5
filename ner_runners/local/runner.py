"""Runs a model over many texts: in batches of like length, on whatever memory there is."""

import gc
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Protocol

from ner_runners import device as devices
from ner_runners.base import Failure, Passage
from ner_runners.device import CPU, Device
from ner_runners.local.problems import explained, gist, gpu_fault, no_memory, out_of_memory
from ner_runners.local.windows import Found, Text, Window, windows
from ner_runners.local.words import readable, spelling
from tagwise.corpus.line_breaks import EditedText, running_text
from tagwise.corpus.model import Annotation, Sentences

PREPARATION = 4
"""Part of every revision. Raise it with any change to what a model is given to read."""

_LARGEST_GPU_BATCH = 32
"""In CPU batches."""


@dataclass(frozen=True, slots=True)
class Limits:
    """How much a model reads at once, counted in its own `unit`."""

    unit: str
    window: int
    batch: int
    """On a CPU, padding included."""
    overhead: int
    """What a call costs on a CPU whatever its size, as the units that it could have read."""
    unit_bytes: int = 50_000
    """A generous guess at the working memory that one unit takes on a GPU."""
    context: int = 0
    """The words on each side of a sentence that the model also reads."""


class Engine(Protocol):
    """One library's model, loaded on one device."""

    revision: str
    labels: list[str]
    limits: Limits

    def tokenise(self, text: str) -> Sentences: ...

    def sizes(self, words: Sequence[str]) -> list[int]: ...

    def find(self, batch: Sequence[Window]) -> list[list[Found]]:
        """Returns the names in each window. The longest window comes first."""


class LocalRunner:
    """A `Runner` whose answers for a text do not depend on the texts that come with it."""

    def __init__(
        self,
        name: str,
        load: Callable[[Device], Engine],
        libraries: Sequence[str],
        *,
        gpu: bool = True,
        about: Mapping[str, Any] | None = None,
    ) -> None:
        """`about` is what the model's files say of it, for the provenance."""
        self._about = about or {}
        self._name, self._load, self._libraries = name, load, libraries
        self.device = devices.best_device() if gpu else CPU
        self.batch = 0
        """The most units in a batch. With 0, windows are read one at a time."""
        try:
            self._start()
        except Exception as error:
            if self.device == CPU or not (out_of_memory(error) or gpu_fault(error)):
                raise
        else:
            return
        self._leave_gpu()

    @property
    def provenance(self) -> Mapping[str, Any]:
        limits = self.engine.limits
        return {
            "revision": f"{self.engine.revision}+{PREPARATION}",
            "libraries": {library: version(library) for library in self._libraries},
            "device": self.device.name,
            "labels": sorted(set(self.engine.labels)),
            "window": f"{limits.window} {limits.unit}",
            **self._about,
        }

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        texts = [Text(_prepared(passage)) for passage in passages]
        waiting: list[Window] = []
        for text, passage in zip(texts, passages, strict=True):
            waiting += self._windows(text, passage.tokens)
        waiting.sort(key=lambda window: window.size)
        while waiting:
            batch = waiting[: -1 - self._batch_length(waiting) : -1]
            if self._read(batch):
                del waiting[-len(batch) :]
        return [
            Failure(text.failure)
            if text.failure
            else Annotation(text.mentions(), extra={"seconds": round(text.seconds, 6)})
            for text in texts
        ]

    def _windows(self, text: Text, given: Sentences | None) -> list[Window]:
        began = time.perf_counter()
        while True:
            try:
                cut = self._cut(text, given)
            except Exception as error:
                if not self._is_shortage(error):
                    text.failure = _failure(error)
                    return []
            else:
                text.seconds += time.perf_counter() - began
                return cut
            self._make_room(1)

    def _cut(self, text: Text, given: Sentences | None) -> list[Window]:
        if given:
            sentences = tuple(
                tuple((a, b) for a, b in sentence if a >= 0 and text.text[a:b].strip())
                for sentence in given
            )
        else:
            sentences = self.engine.tokenise(text.text) if text.text.strip() else ()
        text.spans = [span for sentence in sentences for span in sentence]
        text.words = [spelling(text.text[start:end]) for start, end in text.spans]
        lengths, sizes = list(map(len, sentences)), self.engine.sizes(text.words)
        limits = self.engine.limits
        return list(windows(text, lengths, sizes, limit=limits.window, context=limits.context))

    def _batch_length(self, waiting: Sequence[Window]) -> int:
        """Returns how many of the longest waiting windows form the next batch.

        It takes ever shorter ones, until their padding costs more than another call would.
        """
        longest = max(1, waiting[-1].size)
        most = min(len(waiting), self.batch // longest)
        overhead = self.engine.limits.overhead if self.device == CPU else self.batch
        length, useful = 1, longest
        while length < most:
            size = waiting[-1 - length].size
            if size * (overhead + length * longest) < useful * longest:
                break
            length, useful = length + 1, useful + size
        return length

    def _read(self, batch: Sequence[Window]) -> bool:
        """Tags a batch. Returns False if it has to be formed again, now that there is more room."""
        began = time.perf_counter()
        try:
            results = self.engine.find(batch)
        except Exception as error:
            shortage, reason = self._is_shortage(error), _failure(error)
        else:
            rate = (time.perf_counter() - began) / max(1, sum(window.size for window in batch))
            for window, names in zip(batch, results, strict=True):
                window.keep(names)
                window.source.seconds += rate * window.size
            return True
        # Only here, outside the handler, is the memory of the failed attempt free again.
        if shortage:
            self._make_room(len(batch), batch[0].size)
            return False
        if len(batch) == 1:
            batch[0].source.failure = reason
            return True
        for window in batch:
            while not window.source.failure and not self._read([window]):
                pass
        return True

    def _is_shortage(self, error: Exception) -> bool:
        return out_of_memory(error) or (self.device != CPU and gpu_fault(error))

    def _make_room(self, length: int, size: int = 0) -> None:
        """After `length` windows of `size` did not fit: halves the batch, or leaves the GPU."""
        if length > 1:
            self.batch = length // 2 * size
            self.device.release()
        elif self.device != CPU:
            del self.engine
            self._leave_gpu()
        else:
            raise no_memory(self._name)

    def _leave_gpu(self) -> None:
        gpu, self.device = self.device, CPU
        gc.collect()
        with suppress(RuntimeError):  # A GPU that has failed may refuse this too.
            gpu.release()
        with explained(self._name):
            self._start()

    def _start(self) -> None:
        with redirect_stdout(sys.stderr):
            self.engine = self._load(self.device)
        limits = self.engine.limits
        self.batch = limits.batch
        if self.device != CPU:
            fitting = self.device.free_memory() // 2 // limits.unit_bytes
            self.batch = min(fitting, _LARGEST_GPU_BATCH * limits.batch)


def _prepared(passage: Passage) -> EditedText:
    """Given tokens are read as they are, since they are what a score on tokens is about."""
    text = readable(passage.text)
    return EditedText(text) if passage.tokens else running_text(text)


def _failure(error: Exception) -> str:
    return f"The tagger could not read this text ({gist(error)})."
