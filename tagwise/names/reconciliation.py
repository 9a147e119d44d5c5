"""A client of the W3C's Reconciliation Service API 0.2, as Wikidata, the GND and Getty offer it.

It sends names, with their kind if the service has a type for it, and nothing from the texts.
"""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from ner_runners.linkers import LARGEST_REPLY, checked_address
from tagwise import __version__
from tagwise.certificates import certificate_problem, system_certificates
from tagwise.corpus.coordinates import Point, read_point
from tagwise.corpus.links import canonical, graph_of
from tagwise.errors import TagwiseError
from tagwise.names.authority import Name, as_spelling
from tagwise.wording import duration, shortened

if TYPE_CHECKING:
    import httpx

SERVICES = {
    "https://wikidata-reconciliation.wmcloud.org/en/api": "Wikidata",
    "https://lobid.org/gnd/reconcile/": "GND",
    "https://services.getty.edu/vocab/reconcile/": "Getty (ULAN and TGN)",
}
CANDIDATES = 5
PATIENCE = 60.0
"""Seconds to wait for a reply, or at a service's request."""
_USUAL_BATCH, _LARGEST_BATCH, _TRIES = 10, 25, 4
_BUSY = (429, 502, 503, 504)
_TYPES = {
    "PER": ("DifferentiatedPerson", "/ulan"),
    "LOC": ("PlaceOrGeographicName", "/tgn"),
    "ORG": ("CorporateBody", "/ulan"),
}
"""The GND's and Getty's types for each label. One is sent if the manifest lists it."""
_HUMAN, _COORDINATES = "Q5", "P625"


class Candidate(NamedTuple):
    """Whom or what a name may be, by a service or a gazetteer."""

    name: str
    identifiers: Sequence[str]
    description: str = ""
    score: float | None = None
    coordinates: Point | None = None


class _TooLarge(TagwiseError):
    """The service wants smaller batches."""


class Service:
    """Nothing is sent until a method is called, and only ever to this host."""

    def __init__(self, address: str) -> None:
        self.address = checked_address(address)

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        manifest = self._ask(None)
        if "name" not in manifest and "identifierSpace" not in manifest:
            raise self._not_a_service()
        return manifest

    @property
    def authority(self) -> str | None:
        """The graph of its identifiers."""
        return graph_of(self._identifier("Q1" if self._is_wikidata else "1"))

    @property
    def _is_wikidata(self) -> bool:
        return "wikidata.org/entity" in str(self._manifest.get("identifierSpace"))

    def look_up(
        self, names: Sequence[Name], limit: int = CANDIDATES
    ) -> Iterator[dict[Name, list[Candidate]]]:
        """Yields the candidates for one batch of names after another, the best first.

        A name that a reply passes over is left out. The API has no offset, so for the next page
        of candidates ask again with a higher `limit`.
        """
        stated = self._manifest.get("batchSize")
        size = min(stated, _LARGEST_BATCH) if type(stated) is int and stated > 0 else _USUAL_BATCH
        done = 0
        while batch := names[done : done + size]:
            queries = {f"q{n}": self._query(name, limit) for n, name in enumerate(batch)}
            try:
                reply = self._ask({"queries": json.dumps(queries)})
            except _TooLarge:
                if not (size := len(batch) // 2):
                    raise
                continue
            if reply and reply.keys().isdisjoint(queries):
                raise self._not_a_service()
            answered = ((name, reply.get(key)) for name, key in zip(batch, queries, strict=True))
            yield {name: self._candidates(result)[:limit] for name, result in answered if result}
            done += len(batch)

    def coordinates(self, identifier: str) -> Point | None:
        """Returns where one of Wikidata's places lies, by the API's data extension."""
        if self._is_wikidata and self._manifest.get("extend"):
            query = {"ids": [identifier], "properties": [{"id": _COORDINATES}]}
            reply = self._ask({"extend": json.dumps(query)})
            with suppress(LookupError, TypeError, ValueError):
                return read_point(reply["rows"][identifier][_COORDINATES][0]["str"])
        return None

    def _query(self, name: Name, limit: int) -> dict[str, object]:
        label, words = name
        listed = self._manifest.get("defaultTypes")
        offered = [x.get("id") for x in listed if type(x) is dict] if type(listed) is list else []
        types = [type_ for type_ in _TYPES.get(label, ()) if type_ in offered]
        if self._is_wikidata and label == "PER":
            types = [_HUMAN]
        return {"query": words, "limit": limit} | ({"type": types[0]} if types else {})

    def _candidates(self, result: Any) -> list[Candidate]:
        try:
            candidates = [
                Candidate(
                    shortened(as_spelling(str(found.get("name") or found["id"])), 200),
                    [self._identifier(as_spelling(str(found["id"])))],
                    shortened(as_spelling(str(found.get("description") or _kinds(found))), 400),
                    None if found.get("score") is None else float(found["score"]),
                )
                for found in result["result"] or ()
            ]
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self._not_a_service() from None
        return sorted(candidates, key=lambda candidate: -(candidate.score or 0))

    def _identifier(self, id_: str) -> str:
        """An address where the manifest gives a way to one. Wikidata's stay bare."""
        space, view = str(self._manifest.get("identifierSpace")), self._manifest.get("view")
        template = str(view.get("url")) if type(view) is dict else ""
        if self._is_wikidata or canonical(id_).startswith("https://"):
            return id_
        if space.startswith("http") and space.endswith(("/", "#", "=")):
            return space + quote(id_, "/:")
        return template.replace("{{id}}", quote(id_, "/:")) if "{{id}}" in template else id_

    def _ask(self, form: dict[str, str] | None) -> dict[str, Any]:
        """Posts the form or, without one, gets the manifest. It waits while the service is busy."""
        import tenacity

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda reply: _wait_after(reply[0], 1) <= PATIENCE),
            wait=lambda state: _wait_after(state.outcome.result()[0], state.attempt_number),  # type: ignore[union-attr]
            stop=tenacity.stop_after_attempt(_TRIES),
            retry_error_callback=lambda state: state.outcome.result(),  # type: ignore[union-attr]
        )
        response, body = retrying(self._send, form)
        self._check(response)
        with suppress(ValueError, RecursionError):
            if type(reply := json.loads(body)) is dict:
                return reply
        raise self._not_a_service()

    def _send(self, form: dict[str, str] | None) -> tuple["httpx.Response", bytes]:
        import httpx

        headers = {"Accept": "application/json", "User-Agent": f"Tagwise/{__version__}"}
        deadline, body = time.monotonic() + PATIENCE, bytearray()
        try:
            with httpx.Client(
                headers=headers, timeout=PATIENCE, verify=system_certificates()
            ) as client:
                request = client.build_request("POST" if form else "GET", self.address, data=form)
                response = client.send(request, stream=True)
                if (moved := response.next_request) and moved.url.netloc == request.url.netloc:
                    request.url, self.address = moved.url, str(moved.url)
                    response = client.send(request, stream=True)
                for part in response.iter_bytes():
                    body += part
                    if len(body) > LARGEST_REPLY or time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The reply does not end.")
        except httpx.TimeoutException:
            raise TagwiseError(
                f"{self.address} did not answer within {PATIENCE:g} seconds."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            unreached = f"{self.address} could not be reached. Check the address and your network."
            raise TagwiseError(certificate_problem(error, self.address) or unreached) from None
        return response, bytes(body)

    def _check(self, response: "httpx.Response") -> None:
        status = response.status_code
        if status == 413:
            raise _TooLarge(f"{self.address} finds even one name too long (error 413).")
        if response.next_request:
            cause = f"has moved to {response.next_request.url}. Use that address if you trust it"
        elif status == 429:
            pause = duration(min(_wait_after(response, _TRIES), 1e6))
            cause = f"asks you to slow down (its rate limit). Go on in {pause} or later"
        elif status in (401, 403):
            cause = "refused access. Tagwise can use only services that need no key"
        elif status >= 500:
            cause = f"is down (error {status}). Go on later"
        elif status >= 300:
            cause = f"is not the address of a reconciliation service (error {status})"
        else:
            return
        raise TagwiseError(f"{self.address} {cause}.")

    def _not_a_service(self) -> TagwiseError:
        return TagwiseError(
            f"The reply of {self.address} is not what a reconciliation service sends. Check the "
            "address, which is the one that OpenRefine takes."
        )


def _wait_after(response: "httpx.Response", attempt: int) -> float:
    """Returns the seconds until another try. They are endless if none is called for."""
    if response.status_code not in _BUSY:
        return float("inf")
    stated = response.headers.get("Retry-After", "").strip()
    return float(stated) if stated.replace(".", "", 1).isdecimal() else 2.0 ** (attempt - 1)


def _kinds(candidate: dict[str, Any]) -> str:
    kinds = (x.get("name", "") if type(x) is dict else x for x in candidate.get("type") or ())
    return ", ".join(map(str, kinds))
