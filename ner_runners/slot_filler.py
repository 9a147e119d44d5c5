"""A language model that fills the slots that the user names."""

import json
from collections.abc import Sequence
from typing import Any

from ner_runners.base import Access, Failure, Passage, Settings, Tagger
from ner_runners.llm.chat import Chat
from ner_runners.llm.chunks import chunks
from ner_runners.llm.problems import Unanswered
from ner_runners.llm.prompts import strict_object
from ner_runners.llm.reply import Reply, subject, usage
from tagwise.corpus.facts import Fact, slot_key, with_facts
from tagwise.corpus.formats.kit.collector import string
from tagwise.corpus.line_breaks import join_broken_words
from tagwise.corpus.model import Annotation
from tagwise.errors import TagwiseError

PROMPT = """List the facts that the text states for these slots: {slots}.
A fact has an entity (who or what it is about), one of those slots, and one value.
Call an entity by the fullest name that the text gives it. Copy values as the text writes them.
Give a separate fact for each value. Add nothing that the text does not state.
Answer with JSON only: {{"facts": [{{"entity": "...", "slot": "...", "value": "..."}}]}}
{opening}
Text:
{text}"""
_OPENING = "\nThe text is part of a longer one, which begins: {}\n"
_CHUNK = 6_000


class SlotFiller:
    def __init__(self, settings: Settings, access: Access) -> None:
        named = settings.options.get("slots") or settings.options.get("labels") or ()
        self._slots = {slot_key(slot): slot.strip() for slot in named if slot.strip()}
        if not self._slots:
            raise TagwiseError("Name the slots to fill, such as birthplace, parents and employer.")
        fact = strict_object({name: {"type": "string"} for name in Fact._fields})
        fact["properties"]["slot"]["enum"] = list(self._slots.values())
        schema = strict_object({"facts": {"type": "array", "items": fact}})
        self._chat = Chat(settings, access, schema)

    @property
    def provenance(self) -> dict[str, Any]:
        return {**self._chat.provenance, "prompt": PROMPT, "slots": list(self._slots.values())}

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        return self._chat.each(self._fill, passages)

    def _fill(self, passage: Passage) -> Annotation | Failure:
        """Later pieces get the text's opening too, which says who 'she' is."""
        slots = json.dumps(list(self._slots.values()), ensure_ascii=False)
        text, about = join_broken_words(passage.text).text, subject(passage.text)
        replies, facts = [], []
        try:
            for number, (start, end) in enumerate(chunks(text, _CHUNK)):
                opening = _OPENING.format(text[:300]) if number else ""
                prompt = PROMPT.format(slots=slots, opening=opening, text=text[start:end])
                reply, stated = self._chat.ask(prompt, self._facts, about)
                replies.append(reply)
                facts += stated
        except Unanswered as problem:
            return Failure(str(problem))
        return Annotation(extra={**with_facts(facts).extra, **usage(replies)})

    def _facts(self, reply: Reply) -> list[Fact]:
        answer, facts = reply.json(), []
        try:
            for item in answer if isinstance(answer, list) else answer["facts"]:
                slot, given = self._slots.get(slot_key(item["slot"])), item["value"]
                values = given if isinstance(given, list) else [given]
                facts += [
                    Fact(string(item["entity"]).strip(), slot, string(value).strip())
                    for value in values
                    if slot and value is not None and str(value).strip()
                ]
        except (LookupError, TypeError, ValueError):
            raise Unanswered("The model's reply was not the list of facts asked for.") from None
        return facts


GPT_SLOTS = Tagger(
    "gpt-slots",
    "GPT, or another language model",
    SlotFiller,
    description="Fills the slots that you name, through any OpenAI-compatible service.",
    needs=("openai",),
    remote=True,
    task="slots",
    reads_language=False,
)
