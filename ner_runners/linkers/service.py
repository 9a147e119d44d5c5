"""Asks a linking service over HTTP, and says in plain words what goes wrong."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ner_runners.base import Access, Failure, Passage, Settings
from ner_runners.llm.chunks import chunks
from tagwise.certificates import certificate_problem, system_certificates
from tagwise.corpus.line_breaks import join_broken_words
from tagwise.corpus.model import Annotation, Mention
from tagwise.corpus.old_letters import modern_in_place
from tagwise.errors import TagwiseError

PATIENCE = 120.0
"""Seconds to wait for one reply."""
LARGEST_REPLY = 20_000_000

_SECRET = re.compile(r"(?:^|&)[\w-]*(?:key|token|secret|password)=", re.IGNORECASE)
_GOES_ON = "What is finished is saved: continue the run later."


class Request(NamedTuple):
    """The body of a POST: a form, or a document."""

    body: dict[str, str] | str
    headers: dict[str, str]


@dataclass(frozen=True, slots=True)
class Api:
    """One kind of service."""

    title: str
    request: Callable[[str, Settings], Request]
    parse: Callable[[str, str], Iterable[Mention]]
    """Takes the text and the reply. It may raise anything on a reply of the wrong shape."""
    longest: int
    """Characters in one request."""
    graph: str | None = None
    key_field: str | None = None


class _Unusable(Exception):
    """The reply to one text is of no use, though that to the next may be."""


class Linker:
    """Sends texts one at a time to `settings.model`, and to no address that it redirects to."""

    def __init__(self, api: Api, settings: Settings, access: Access) -> None:
        self._api, self._settings, self._access = api, settings, access
        self._url = checked_address(settings.model)
        self.provenance: dict[str, Any] = {"endpoint": self._url}
        if api.graph:
            self.provenance["graph"] = api.graph

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        return [self._link(passage.text) for passage in passages]

    def _link(self, original: str) -> Annotation | Failure:
        joined = join_broken_words(modern_in_place(original))
        text, longest = joined.text, self._api.longest
        pieces = chunks(text, longest) if len(text) > longest else [(0, len(text))]
        try:
            found = [
                mention._replace(start=start + mention.start, end=start + mention.end)
                for start, end in (pieces if text.strip() else ())
                for mention in self._ask(text[start:end])
            ]
        except _Unusable as problem:
            return Failure(str(problem))
        return Annotation(
            tuple(
                mention._replace(start=start, end=end, text=mention.text and original[start:end])
                if mention.fits(text)
                else mention._replace(start=start, end=end)
                for mention in found
                for start, end in joined.original_spans(mention.start, mention.end)
            )
        )

    def _ask(self, text: str) -> list[Mention]:
        """Only replies that make sense are kept, so that a failed text is asked again."""
        request = self._api.request(text, self._settings)
        key = hashlib.sha256(json.dumps([self._url, request]).encode()).hexdigest()
        stored = self._access.replies.get(key)
        reply = self._post(request) if stored is None else stored
        try:
            mentions = sorted(self._api.parse(text, reply), key=lambda mention: mention[:2])
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, TagwiseError):
            raise _Unusable(
                f"The reply is not what {self._api.title} sends. Check the service's address."
            ) from None
        if not all(mention.inside(text) for mention in mentions):
            raise _Unusable("The reply puts names at places that the text does not have.")
        if stored is None:
            self._access.replies[key] = reply
        return mentions

    def _post(self, request: Request) -> str:
        import httpx

        body, field, key = request.body, self._api.key_field, self._access.key
        payload: dict[str, Any] = {"content": body}
        if isinstance(body, dict):
            payload = {"data": body | ({field: key} if field and key else {})}
        deadline, received = time.monotonic() + PATIENCE, bytearray()
        try:
            with httpx.stream(
                "POST",
                self._url,
                headers=request.headers,
                timeout=PATIENCE,
                verify=system_certificates(),
                **payload,
            ) as response:
                self._check(response.status_code)
                for part in response.iter_bytes():
                    received += part
                    if len(received) > LARGEST_REPLY:
                        raise _Unusable("The reply was too large to be an answer.")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The reply trickles in.")
                return received.decode(response.encoding or "utf-8", "replace")
        except httpx.TimeoutException:
            raise TagwiseError(
                f"{self._url} did not answer within {PATIENCE:g} seconds. {_GOES_ON}"
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            unreached = f"{self._url} could not be reached. Check the address and your network."
            problem = certificate_problem(error, self._url) or unreached
            raise TagwiseError(f"{problem} {_GOES_ON}") from None

    def _check(self, status: int) -> None:
        if status in (401, 403):
            cause = "refused access. Check the key and its daily limit"
        elif status == 429:
            cause = "asks you to slow down (its rate limit)"
        elif status in (502, 503, 504):
            cause = f"is down (error {status})"
        elif status in (404, 405) or 300 <= status < 400:
            cause = f"has moved or is not the service's address (error {status}). Check it"
        elif status >= 400:
            raise _Unusable(f"The service answered with error {status}.")
        else:
            return
        raise TagwiseError(f"{self._url} {cause}. {_GOES_ON}")


def checked_address(address: str) -> str:
    """Returns the address. It gets stored, so one that holds a secret is refused."""
    try:
        parts = urlsplit(address := address.strip())
        host = parts.hostname if parts.scheme in ("http", "https") and parts.port != 0 else None
    except ValueError:
        host = None
    if not host:
        raise TagwiseError("Give the service's whole address, starting with http:// or https://.")
    if "@" in parts.netloc or _SECRET.search(parts.query):
        raise TagwiseError("The address may not hold a key or a password, because it is saved.")
    return address
