"""A language model's reply, as it is read from the service and saved in the study."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ner_runners.llm.parameters import Parameters
from ner_runners.llm.problems import Unanswered


@dataclass(frozen=True, slots=True)
class Reply:
    """What the model said, and what that took when it was first asked."""

    text: str
    cut_off: bool = False
    refused: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    model: str = ""
    """As the service names it, often with a date."""
    parameters: Parameters = field(default_factory=dict)
    """Those of the request that the service accepted."""
    about: str = ""
    """The `subject` of the text that was asked about, so that the reply can go when that does."""

    @property
    def still_reasoning(self) -> bool:
        """Whether the token limit came before the answer had begun."""
        text = self._after_reasoning
        return self.cut_off and (not text or text.startswith("<think>"))

    def answer(self) -> str:
        """Returns the text without the model's reasoning.

        Raises `Unanswered` unless it is complete.
        """
        if self.refused:
            raise Unanswered("The model refused to answer.")
        if self.cut_off:
            raise Unanswered("The model's reply was cut off.")
        if not self._after_reasoning:
            raise Unanswered("The model's reply was empty.")
        return self._after_reasoning

    def json(self) -> Any:
        """Returns the JSON in the answer, also inside a code block or after a word of
        introduction."""
        text = self.answer()
        opening = re.search(r'\{|\[\s*[\[\]{"]', text)
        try:
            return json.JSONDecoder().raw_decode(text, opening.start() if opening else 0)[0]
        except (ValueError, RecursionError):
            raise Unanswered("The model's reply was not the JSON that was asked for.") from None

    @property
    def _after_reasoning(self) -> str:
        return self.text.rpartition("</think>")[2].strip()


def subject(text: str) -> str:
    """Returns what a reply knows its text by, without giving the words away."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]


def usage(replies: Iterable[Reply]) -> dict[str, Any]:
    """Returns what an annotation's `extra` says about the replies behind it."""
    replies = list(replies)
    return {
        "usage": {
            "input_tokens": sum(reply.input_tokens for reply in replies),
            "output_tokens": sum(reply.output_tokens for reply in replies),
        },
        "seconds": round(sum(reply.seconds for reply in replies), 4),
        "answered_by": sorted({reply.model for reply in replies} - {""}),
    }
