"""Asks a language model at any OpenAI-compatible service, and pays for no usable reply twice."""

import hashlib
import itertools
import json
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import tenacity

from ner_runners.base import Access, Settings
from ner_runners.llm.client import connect
from ner_runners.llm.endpoint import endpoint_of, environment_key, is_local, scrubbed
from ner_runners.llm.parameters import Parameters, after_rejection, first_try, with_room_to_reason
from ner_runners.llm.problems import Unanswered, explained, not_a_service, pause, should_retry
from ner_runners.llm.reply import Reply

T = TypeVar("T")
R = TypeVar("R")

AT_ONCE = 4
"""Requests under way at the same time. A local service gets one: it would queue the others, and
their wait would count towards their timeout."""
TIMEOUT = 300


class Chat:
    """Asks `settings.model` at the option `base_url`. Safe to use from threads.

    With a `schema`, it asks for structured output.
    """

    def __init__(
        self, settings: Settings, access: Access, schema: Mapping[str, Any] | None = None
    ) -> None:
        self.endpoint = endpoint_of(settings)
        self._model, self._schema, self._replies = settings.model, schema, access.replies
        self._key = (access.key or "").strip() or environment_key(self.endpoint)
        self._client = connect(self.endpoint, self._key, TIMEOUT)
        self._parameters = first_try(structured=bool(schema))
        self._used: list[Parameters] = []
        self._guard = threading.Lock()
        self._asking: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    @property
    def provenance(self) -> dict[str, Any]:
        """`parameters` lists each set of them that is behind a usable reply so far."""
        import openai

        libraries = {"openai": openai.__version__}
        return {"endpoint": self.endpoint, "libraries": libraries, "parameters": list(self._used)}

    def ask(self, prompt: str, read: Callable[[Reply], T], about: str = "") -> tuple[Reply, T]:
        """Returns a reply, and what `read` makes of it. A saved one is used if `read` accepts it.

        Raises `Unanswered`, as `read` does, where only this prompt failed (`TooLong` is one
        kind), and `TagwiseError` where the next would fail too.
        """
        request = json.dumps([self.endpoint, self._model, prompt, self._schema], sort_keys=True)
        first = hashlib.sha256(request.encode()).hexdigest()
        later = (f"{first} {attempt}" for attempt in itertools.count(2))
        with self._guard:
            turn = self._asking.setdefault(first, threading.Semaphore())
        with turn:
            key = first
            while stored := self._replies.get(key):
                with suppress(Unanswered):
                    return self._read(Reply(**json.loads(stored)), read)
                key = next(later)
            reply = replace(self._send(prompt), about=about)
            self._replies[key] = json.dumps(asdict(reply))
        roomier = with_room_to_reason(reply.parameters)
        if reply.still_reasoning and roomier != reply.parameters:
            self._change(reply.parameters, roomier)
            return self.ask(prompt, read, about)
        return self._read(reply, read)

    def each(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Does `work` for each item, a few at once. After an error no new one is begun."""
        errors: list[Exception] = []

        def attempt(item: T) -> R:
            if errors:
                raise errors[0]
            try:
                return work(item)
            except Exception as error:
                errors.append(error)
                raise

        with ThreadPoolExecutor(1 if is_local(self.endpoint) else AT_ONCE) as pool:
            return list(pool.map(attempt, items))

    def _read(self, reply: Reply, read: Callable[[Reply], T]) -> tuple[Reply, T]:
        if reply.still_reasoning:
            raise Unanswered("The model was still reasoning when its reply was cut off.")
        content = read(reply)
        with self._guard:
            if reply.parameters and reply.parameters not in self._used:
                self._used.append(reply.parameters)
        return reply, content

    def _change(self, sent: Parameters, better: Parameters) -> None:
        """Another thread may have got further already."""
        with self._guard:
            if self._parameters == sent:
                self._parameters = better

    def _send(self, prompt: str) -> Reply:
        import openai

        retrying = tenacity.Retrying(retry=should_retry, wait=pause)
        while True:
            sent = self._parameters
            try:
                return retrying(self._request, prompt, sent)
            except openai.APIError as error:
                rejected = getattr(error, "status_code", 0) in (400, 422)
                better = after_rejection(sent, str(error.body)) if rejected else None
                if better is None:
                    raise explained(error, self.endpoint, self._model, self._key) from None
                self._change(sent, better)

    def _request(self, prompt: str, parameters: Parameters) -> Reply:
        began, arguments = time.monotonic(), dict(parameters)
        if "response_format" in arguments:
            described = {"name": "answer", "strict": True, "schema": self._schema}
            arguments["response_format"] = {"type": "json_schema", "json_schema": described}
        response = self._client.chat.completions.with_raw_response.create(
            model=self._model, messages=[{"role": "user", "content": prompt}], **arguments
        )
        try:
            body = json.loads(response.text)
            choice = (body["choices"] or [{}])[0]
            message, used = choice.get("message") or {}, body.get("usage") or {}
            text = message.get("content") or ""
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text)
            return Reply(
                scrubbed(str(text), self._key) if len(self._key or "") > 15 else str(text),
                choice.get("finish_reason") == "length",
                bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
                int(used.get("prompt_tokens") or 0),
                int(used.get("completion_tokens") or 0),
                round(time.monotonic() - began, 4),
                str(body.get("model") or ""),
                parameters,
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise not_a_service(self.endpoint) from None
