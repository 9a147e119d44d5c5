"""What goes wrong at a language-model service: what to try again, and what to tell the user."""

import random
import re
from typing import Any

from tenacity import RetryCallState

from ner_runners.llm.endpoint import default_endpoint, scrubbed
from tagwise.certificates import certificate_problem
from tagwise.errors import TagwiseError
from tagwise.wording import duration, shortened

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 60.0
LONGEST_EXPLANATION = 1_000

_NO_CREDIT = r"insufficient_quota|billing_|credit balance"
_BAD_KEY = r"api.key.(not valid|invalid|expired)|valid api.key|missing authorization"
_TOO_LONG = r"context.{0,12}(length|size|window)|too (long|large)|too many tokens"


class Unanswered(Exception):
    """One prompt got no usable reply. The message says why, in a plain sentence."""


class TooLong(Unanswered):
    """The prompt is more than the model can read."""


def should_retry(state: RetryCallState) -> bool:
    """Says whether to ask again. Not after a timeout: the service may have charged for that."""
    import openai

    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, openai.RateLimitError):
        return state.attempt_number < 9 and not re.search(_NO_CREDIT, str(error.body))
    passing = isinstance(error, openai.InternalServerError | openai.APIConnectionError)
    lasting = isinstance(error, openai.APITimeoutError) or certificate_problem(error, "")
    return passing and not lasting and state.attempt_number < 4


def pause(state: RetryCallState) -> float:
    """Returns the seconds to wait: as long as the service asks, else twice as long each time."""
    error: Any = state.outcome.exception() if state.outcome else None
    try:
        seconds = float(error.response.headers["retry-after"])
    except (AttributeError, KeyError, ValueError):
        seconds = FIRST_PAUSE * 2 ** (state.attempt_number - 1) * random.uniform(0.8, 1.2)
    return max(0.0, min(LONGEST_PAUSE, seconds))


def explained(error: Any, endpoint: str, model: str | None, key: str | None) -> Exception:
    """Returns `Unanswered` if the client's error concerns one prompt, else a `TagwiseError`.

    The service's own explanation is passed on, without the key.
    """
    status, body = getattr(error, "status_code", None), str(error.body)
    if status is None:
        return _no_reply(error, endpoint)
    said = shortened(" ".join(scrubbed(_explanation(error.body), key).split()), LONGEST_EXPLANATION)
    quoted = f" It says: “{said}”" if said else ""
    if status in (401, 403) or re.search(_BAD_KEY, body, re.IGNORECASE):
        return TagwiseError(_key_problem(endpoint, model, key) + quoted)
    if status == 402 or re.search(_NO_CREDIT, body):
        return TagwiseError(
            f"The key has no credit left at {endpoint}. Add some, then continue.{quoted}"
        )
    if status == 429:
        return TagwiseError(
            f"{endpoint} keeps asking to slow down (its rate limit). Continue later.{quoted}"
        )
    if status in (404, 405) or status < 400:
        lacking = f"model called {model}" if model else "list of models"
        return TagwiseError(
            f"{endpoint} has no {lacking}, or is not the service's address. "
            f"Check both: the address usually ends in /v1.{quoted}"
        )
    if status == 413 or re.search(_TOO_LONG, body, re.IGNORECASE):
        return TooLong(f"The text is longer than the model can read.{quoted}")
    return Unanswered(f"The service answered with error {status}.{quoted}")


def not_a_service(endpoint: str) -> TagwiseError:
    """Returns the error for an answer of the wrong shape, such as a web page."""
    return TagwiseError(
        f"{endpoint} did not answer as a language-model service does. "
        "Check the address: it usually ends in /v1."
    )


def _no_reply(error: Any, endpoint: str) -> Exception:
    """The client has one error for a slow reply and for a connection that was never made."""
    if type(error.__cause__).__name__ == "ReadTimeout":
        seconds = error.request.extensions["timeout"]["read"]
        return Unanswered(f"The service did not answer within {duration(seconds)}.")
    return TagwiseError(
        certificate_problem(error, endpoint)
        or f"{endpoint} could not be reached. Check the address and your network, or that the "
        "program that serves the model is running."
    )


def _explanation(body: object) -> str:
    """Gemini wraps its error in a list. A proxy's web page explains nothing."""
    if isinstance(body, list):
        return " ".join(map(_explanation, body))
    if isinstance(body, dict):
        return _explanation(body.get("message") or body.get("error") or body.get("detail"))
    return body if isinstance(body, str) and not body.lstrip().startswith("<") else ""


def _key_problem(endpoint: str, model: str | None, key: str | None) -> str:
    if key:
        purpose = f" for {model}" if model else ""
        return f"{endpoint} did not accept the key{purpose}. Check the key and what it may use."
    both = "" if endpoint == default_endpoint() else " and OPENAI_BASE_URL to this address"
    return f"{endpoint} needs a key. Enter one on the page, or set OPENAI_API_KEY to the key{both}."
