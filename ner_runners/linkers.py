"""Entity linkers. Each is a web service, whose address stands where a tagger has its model.

Those that answer in JSON count positions in UTF-16 units, as Java does.
"""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ner_runners.base import Access, Failure, Model, Passage, Settings, Tagger
from ner_runners.llm.chunks import chunks
from tagwise.certificates import certificate_problem, system_certificates
from tagwise.corpus.formats import nif
from tagwise.corpus.formats.kit.collector import from_utf16, mention, position
from tagwise.corpus.formats.source import Source
from tagwise.corpus.line_breaks import join_broken_words
from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Annotation, Mention
from tagwise.corpus.old_letters import modern_in_place
from tagwise.errors import TagwiseError

PATIENCE = 120.0
"""Seconds to wait for one reply."""
LARGEST_REPLY = 20_000_000

_SECRET = re.compile(r"(?:^|&)[\w-]*(?:key|token|secret|password)=", re.IGNORECASE)
_GOES_ON = "What is finished is saved: continue the run later."

_JSON = {"Accept": "application/json"}
_TURTLE = "application/x-turtle"
_TYPES = {
    "PER": ("DBpedia:Person", "wordnet_person_"),
    "LOC": ("DBpedia:Place", "yagoGeoEntity", "wordnet_location_"),
    "ORG": ("DBpedia:Organisation", "wordnet_organization_"),
}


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
            mentions = [
                name._replace(start=start + name.start, end=start + name.end)
                for start, end in (pieces if text.strip() else ())
                for name in self._ask(text[start:end])
            ]
        except _Unusable as problem:
            return Failure(str(problem))
        return Annotation(
            tuple(
                name._replace(start=start, end=end, text=name.text and original[start:end])
                if name.fits(text)
                else name._replace(start=start, end=end)
                for name in mentions
                for start, end in joined.original_spans(name.start, name.end)
            )
        )

    def _ask(self, text: str) -> list[Mention]:
        """Only replies that make sense are kept, so that a failed text is asked again."""
        request = self._api.request(text, self._settings)
        key = hashlib.sha256(json.dumps([self._url, request]).encode()).hexdigest()
        stored = self._access.replies.get(key)
        reply = self._post(request) if stored is None else stored
        try:
            mentions = sorted(self._api.parse(text, reply), key=lambda m: (m.start, m.end))
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, TagwiseError):
            raise _Unusable(
                f"The reply is not what {self._api.title} sends. Check the service's address."
            ) from None
        if not all(name.inside(text) for name in mentions):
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


def _nif_request(text: str, settings: Settings) -> Request:
    """GERBIL's protocol: a document without names goes out, and comes back with them."""
    turtle = f"""@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

<http://example.org/request#char=0,{len(text)}>
    a nif:RFC5147String, nif:String, nif:Context ;
    nif:beginIndex "0"^^xsd:nonNegativeInteger ;
    nif:endIndex "{len(text)}"^^xsd:nonNegativeInteger ;
    nif:isString {json.dumps(text, ensure_ascii=False)}^^xsd:string .
"""
    return Request(turtle, {"Content-Type": f"{_TURTLE}; charset=UTF-8", "Accept": _TURTLE})


def _nif_reply(text: str, reply: str) -> Iterator[Mention]:
    """NIF counts code points, but a service written in Java may count UTF-16 units."""
    reading = nif.read(Source("reply.ttl", reply.encode("utf-8-sig")))
    if any(document.text.strip() != text.strip() for document in reading.documents):
        raise ValueError("The reply is about another text.")
    point = from_utf16(text)
    for annotation in (a for layer in reading.layers for a in layer.annotations.values()):
        for name in annotation.mentions:
            moved = name._replace(start=point(name.start), end=point(name.end))
            best = moved if not name.fits(text) and moved.fits(text) else name
            yield best._replace(link=best.link or NIL)


def _spotlight_request(text: str, settings: Settings) -> Request:
    confidence = str(settings.options.get("confidence", 0.5))
    return Request({"text": text, "confidence": confidence}, _JSON)


def _spotlight_reply(text: str, reply: str) -> Iterator[Mention]:
    answer, point = json.loads(reply), from_utf16(text)
    if "@text" in answer and "Resources" not in answer:  # It found no names.
        return
    for resource in answer["Resources"]:
        start, name = point(position(resource["@offset"])), str(resource["@surfaceForm"])
        label, score = _label(resource.get("@types")), resource.get("@similarityScore")
        yield mention(start, start + len(name), label, name, score, resource["@URI"])


def _babelfy_request(text: str, settings: Settings) -> Request:
    form = {"text": text, "lang": settings.language.upper(), "annType": "NAMED_ENTITIES"}
    return Request(form, _JSON)


def _babelfy_reply(text: str, reply: str) -> Iterator[Mention]:
    """A fragment's end is its last character. An entry that DBpedia lacks is NIL."""
    answer, point = json.loads(reply), from_utf16(text)
    if not isinstance(answer, list):
        raise ValueError("The reply is no list.")
    for entry in answer:
        first, last = (position(entry["charFragment"][edge]) for edge in ("start", "end"))
        link = entry.get("DBpediaURL") or NIL
        yield mention(point(first), point(last + 1), "", None, entry.get("score"), link)


def _aida_request(text: str, settings: Settings) -> Request:
    return Request({"text": text}, _JSON)


def _aida_reply(text: str, reply: str) -> Iterator[Mention]:
    answer, point = json.loads(reply), from_utf16(text)
    for entry in answer["mentions"]:
        best, start = entry.get("bestEntity") or {}, position(entry["offset"])
        entity = best.get("kbIdentifier") or NIL
        types = (answer.get("entityMetadata") or {}).get(entity, {}).get("type")
        link = NIL if entity.endswith(("--OOKBE--", "--NME--")) else canonical(entity)
        span = point(start), point(start + position(entry["length"]))
        yield mention(*span, _label(types), entry["name"], best.get("disambiguationScore"), link)


def _label(types: Any) -> str:
    named = str(types or "")
    return next((label for label, signs in _TYPES.items() if any(s in named for s in signs)), "")


_linker = partial(Tagger, remote=True, task="linking")

SPOTLIGHT = _linker(
    "spotlight",
    "DBpedia Spotlight",
    partial(Linker, Api("DBpedia Spotlight", _spotlight_request, _spotlight_reply, 5_000)),
    models=lambda language: [Model(f"https://api.dbpedia-spotlight.org/{language}/annotate")],
    description="Links to DBpedia, in the language that its address names. Needs no key.",
    reads_language=False,
)
BABELFY = _linker(
    "babelfy",
    "Babelfy",
    partial(Linker, Api("Babelfy", _babelfy_request, _babelfy_reply, 3_000, "DBpedia", "key")),
    models=lambda language: [Model("https://babelfy.io/v1/disambiguate")],
    description="Links to DBpedia, in many languages. Needs a key from BabelNet.",
)
AIDA = _linker(
    "aida",
    "AIDA",
    partial(Linker, Api("AIDA", _aida_request, _aida_reply, 10_000, "DBpedia")),
    description="Links English text to YAGO, whose entries have DBpedia's names. Its public "
    "service has closed, so it needs a server of your own.",
    reads_language=False,
)
NIF_SERVICE = _linker(
    "nif",
    "Any NIF service",
    partial(Linker, Api("a NIF service", _nif_request, _nif_reply, 20_000)),
    description="A service that GERBIL can call, such as OpenTapioca, FREME or Recognyze.",
    reads_language=False,
)
