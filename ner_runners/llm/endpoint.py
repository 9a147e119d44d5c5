"""Where a language model is asked, and with which key."""

import os
from ipaddress import ip_address
from urllib.parse import SplitResult, parse_qs, urlsplit

from ner_runners.base import Settings
from tagwise.errors import TagwiseError

OPENAI = "https://api.openai.com/v1"
OLLAMA_PORT = 11434
_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")


def default_endpoint() -> str:
    """Returns OPENAI_BASE_URL, else OpenAI."""
    return checked(os.environ.get("OPENAI_BASE_URL") or OPENAI)


def endpoint_of(settings: Settings) -> str:
    """Returns the option `base_url`, else the default."""
    return checked(settings.options.get("base_url") or default_endpoint())


def checked(address: str) -> str:
    """Returns the address in one spelling. It is stored, so one that may hold a key is refused."""
    try:
        parts = urlsplit(address.strip())
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise TagwiseError(
            "The service's address must start with http:// or https://, "
            "as in http://localhost:11434/v1."
        )
    if _is_azure(parts):
        parts = parts._replace(
            path=f"{parts.path.rstrip('/').partition('/openai')[0]}/openai/v1", query=""
        )
    if "@" in parts.netloc or parts.query:
        raise TagwiseError(
            "The service's address may not hold a password or a question mark, because it is "
            "saved with the results. Give the key separately."
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def _is_azure(address: SplitResult) -> bool:
    """Azure's portal shows addresses with a deployment and a version. /openai/v1 needs neither."""
    if set(parse_qs(address.query)) - {"api-version"}:
        return False
    bare = not address.path.strip("/") or address.path.startswith("/openai")
    versioned = "api-version" in address.query and "/openai" in address.path
    return versioned or (bare and (address.hostname or "").endswith(_AZURE_HOSTS))


def environment_key(endpoint: str) -> str | None:
    """Returns OPENAI_API_KEY, but only for the endpoint that it was set for."""
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    return key if key and endpoint == default_endpoint() else None


def is_local(endpoint: str) -> bool:
    """Says whether the address is on this computer or its own network, or has Ollama's port."""
    try:
        parts = urlsplit(endpoint)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return False
    try:
        nearby = not ip_address(host).is_global
    except ValueError:
        nearby = "." not in host or host.endswith((".local", ".localhost", ".internal", ".lan"))
    return nearby or port == OLLAMA_PORT


def scrubbed(message: str, key: str | None) -> str:
    """Returns the message without this key or the environment's."""
    for secret in (key, os.environ.get("OPENAI_API_KEY")):
        if secret and len(secret.strip()) > 3:
            message = message.replace(secret.strip(), "[key]")
    return message
