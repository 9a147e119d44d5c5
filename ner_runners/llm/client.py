"""The connection to an OpenAI-compatible service, and the models that it lists."""

import os
import re
from datetime import date
from typing import TYPE_CHECKING, Any

from ner_runners.base import Model
from ner_runners.llm.endpoint import default_endpoint, environment_key
from ner_runners.llm.problems import explained, not_a_service
from tagwise.certificates import system_certificates
from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    from openai import OpenAI

CONNECT_SECONDS = 10
LISTING_SECONDS = 5

_NOT_FOR_TEXT = re.compile(
    r"embed|moderation|whisper|transcribe|tts|audio|realtime|image|dall-e|sora|veo-", re.IGNORECASE
)


def connect(endpoint: str, key: str | None, seconds: float) -> "OpenAI":
    """Returns a client that waits this long for a reply, never retries and follows no redirect."""
    import openai

    if key and not re.fullmatch(r"[!-~]+", key):
        raise TagwiseError("The key holds a space or an unusual character. Copy it again.")
    return openai.OpenAI(
        base_url=endpoint,
        api_key=key or "none",
        timeout=openai.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
        max_retries=0,
        default_headers=_headers(endpoint, key),
        http_client=openai.DefaultHttpxClient(follow_redirects=False, verify=system_certificates()),
    )


def listed_models(endpoint: str, key: str | None) -> list[Model]:
    """Asks the service for its models, and returns those that can still answer a prompt."""
    import openai

    key = key or environment_key(endpoint)
    try:
        with connect(endpoint, key, LISTING_SECONDS) as client:
            entries = _model_entries(client, key)
        ends = {str(entry["id"]): str(entry.get("shutdown_date") or "") for entry in entries}
    except openai.APIError as error:
        raise TagwiseError(str(explained(error, endpoint, None, key))) from None
    except (ValueError, LookupError, TypeError):
        raise not_a_service(endpoint) from None
    return [
        Model(name, end and f"shuts down on {end}")
        for name, end in sorted(ends.items())
        if not _NOT_FOR_TEXT.search(name) and (not end or end > date.today().isoformat())
    ]


def _model_entries(client: "OpenAI", key: str | None) -> list[Any]:
    """Anthropic takes a bearer key for chats, but wants headers of its own for this list."""
    import openai

    try:
        reply = client.models.with_raw_response.list()
    except openai.APIStatusError as refusal:
        if not key or refusal.status_code not in (400, 401):
            raise
        headers: dict[str, Any] = {"x-api-key": key, "anthropic-version": "2023-06-01"}
        try:
            reply = client.models.with_raw_response.list(
                extra_headers=headers | {"Authorization": openai.omit}, extra_query={"limit": 1000}
            )
        except openai.APIStatusError:
            raise refusal from None
    return reply.http_response.json()["data"] or []


def _headers(endpoint: str, key: str | None) -> dict[str, Any]:
    """The library adds headers from the environment, which are for its endpoint and key."""
    from openai import omit

    if endpoint == default_endpoint() and key == environment_key(endpoint):
        return {}
    custom = re.findall(r"(?m)^\s*([\w-]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
    dropped = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], omit)
    return {**dropped, "Authorization": f"Bearer {key or 'none'}"}
