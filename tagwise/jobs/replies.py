"""A service's replies as one job sees them: saved in the study, and charged to the host's cap."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from ner_runners.base import Passage
from ner_runners.llm.reply import subject
from tagwise.errors import TagwiseError
from tagwise.jobs import policy
from tagwise.store.replies import SavedReply
from tagwise.store.study import Study

UNREPORTED = 2_000
"""The tokens charged to a spending cap for a reply that does not say what it used."""


class Replies:
    """A `ReplyCache`. A miss comes just before a request, so it is where to refuse or time one."""

    def __init__(
        self, study: Study, layer: str, wanted: Callable[[], bool], *, on_our_key: bool
    ) -> None:
        self._stored, self._layer = study.replies, layer
        self._documents: dict[str, str] = {}
        self._wanted = wanted
        self._on_our_key = on_our_key
        self._waiting_since: float | None = None

    def get(self, key: str, /) -> str | None:
        reply = self._stored.get(key)
        if reply is None:
            if not self._wanted():
                raise TagwiseError("The job was stopped.")
            if self._on_our_key:
                policy.current().check_spending()
            self._waiting_since = time.monotonic()
        return reply

    def __setitem__(self, key: str, reply: str, /) -> None:
        self._waiting_since = time.monotonic()  # Other requests may be under way.
        if self._on_our_key:
            with suppress(ValueError, TypeError, KeyError):
                used = json.loads(reply)
                policy.current().spend(used["input_tokens"] + used["output_tokens"] or UNREPORTED)
        document = None
        with suppress(ValueError, TypeError, KeyError):
            document = self._documents[json.loads(reply)["about"]]
        self._stored.add(SavedReply(key, reply, self._layer, document))

    def silence(self) -> float:
        """Returns the seconds since the last request or reply. Before the first, that is 0."""
        return 0 if self._waiting_since is None else time.monotonic() - self._waiting_since

    def begin_batch(self, passages: Mapping[str, Passage]) -> None:
        """Learns which documents the next replies are about, and starts the clock afresh."""
        self._documents = {subject(passage.text): id_ for id_, passage in passages.items()}
        self._waiting_since = None
