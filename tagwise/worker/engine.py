"""A loaded tagger, as a worker process or a cluster's worker holds it."""

import sys
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ner_runners import taggers
from ner_runners.base import Access, Failure, Passage, Settings
from ner_runners.llm.endpoint import scrubbed
from ner_runners.name_list import LIST
from ner_runners.training.held_out import with_held_out
from tagwise.corpus.model import Annotation
from tagwise.errors import SetupError, TagwiseError

NO_MEMORY = "Close other programs or choose a smaller model, then continue."


class Tagged(NamedTuple):
    """A result for each passage, and the runner's provenance after it gave them."""

    results: list[Annotation | Failure]
    provenance: dict[str, Any]


class LoadedTagger:
    """Whatever the tagger raises comes out as a `Failure` or a `TagwiseError`, without the key."""

    def __init__(self, settings: Settings, access: Access) -> None:
        self._key = access.key
        try:
            runner = taggers()[settings.tagger].load(settings, access)
            on_disk = settings.tagger != LIST.name  # A list's title is never taken for a path.
            self._runner = with_held_out(runner, settings.model) if on_disk else runner
        except Exception as error:
            raise self._fatal(error) or TagwiseError(
                f"{settings.model} could not be loaded ({self._logged(error)}). "
                "Check that it is a model for this tagger."
            ) from None

    def tag(self, passages: Sequence[Passage]) -> Tagged:
        return Tagged(self._results(passages) if passages else [], dict(self._runner.provenance))

    def _results(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        began = time.perf_counter()
        try:
            pairs = list(zip(passages, self._runner.tag(passages), strict=True))
        except Exception as error:
            if fatal := self._fatal(error):
                raise fatal from None
            if len(passages) == 1:
                return [Failure(f"The tagger could not handle this text ({self._logged(error)}).")]
            return [result for passage in passages for result in self._results([passage])]
        pace = (time.perf_counter() - began) / sum(len(p.text) + 1 for p in passages)
        return [
            Failure(scrubbed(result.reason, self._key))
            if isinstance(result, Failure)
            else replace(result, extra={"seconds": pace * (len(p.text) + 1), **result.extra})
            for p, result in pairs
        ]

    def _fatal(self, error: Exception) -> TagwiseError | None:
        if isinstance(error, MemoryError):
            return SetupError("The tagger ran out of memory.", NO_MEMORY)
        if isinstance(error, SetupError):
            return SetupError(scrubbed(error.cause, self._key), error.remedy)
        if isinstance(error, TagwiseError):
            return TagwiseError(scrubbed(str(error), self._key))
        return None

    def _logged(self, error: Exception) -> str:
        """Prints the traceback for whoever looks into it, and returns its gist."""
        print(scrubbed("".join(traceback.format_exception(error)), self._key), file=sys.stderr)
        gist = scrubbed(f"{type(error).__name__}: {error}", self._key)
        return " ".join(gist.split())[:200]
