"""GPT, or any language model behind an OpenAI-compatible service.

The model only lists names. The positions that such models report are made up, so we find each name
in the text ourselves, and count one that is not there as invented.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple

from ner_runners.base import Access, Failure, Model, Passage, Settings, Tagger
from ner_runners.llm.chat import Chat
from ner_runners.llm.chunks import CHUNK, chunks
from ner_runners.llm.problems import TooLong, Unanswered
from ner_runners.llm.prompts import PRESETS, Name, filled, schema
from ner_runners.llm.reply import Reply, subject, usage
from tagwise.corpus.line_breaks import EditedText, join_broken_words
from tagwise.corpus.model import Annotation, Mention, Sentences, Span
from tagwise.corpus.old_letters import modern_in_place
from tagwise.corpus.placing import mark_listed
from tagwise.corpus.tokens import Tokens
from tagwise.errors import TagwiseError
from tagwise.wording import listed

SMALLEST_PIECE = 400
"""A piece no longer than this is not halved again when its reply is cut off."""
CHARACTERS_A_TOKEN = 3.5


class Question:
    """The options `preset`, `prompt`, `labels` and `rules` by label, with their defaults."""

    def __init__(self, settings: Settings) -> None:
        name = settings.options.get("preset", "structured")
        if name not in PRESETS:
            raise TagwiseError(f"There is no prompt called {name}. Use {listed(PRESETS, 'or')}.")
        self.preset = PRESETS[name]
        self.template: str = settings.options.get("prompt") or self.preset.prompt
        chosen = settings.options.get("labels") if "{labels}" in self.template else None
        self.labels = list(chosen or self.preset.labels)
        rules = settings.options.get("rules", {})
        self._described = [f"{x} ({rules[x]})" if x in rules else x for x in self.labels]
        self.labels_known = "{labels}" in self.template or self.template == self.preset.prompt
        """An edited prompt may ask for labels of its own."""

    def prompt(self, text: str) -> str:
        return filled(self.template, self._described, text)


class Estimate(NamedTuple):
    requests: int
    tokens: int
    """Sent. Replies add to that."""


def estimate(settings: Settings, lengths: Iterable[int]) -> Estimate:
    """Returns roughly what tagging texts of these lengths will send."""
    lengths = list(lengths)
    requests = sum(ceil(length / CHUNK) for length in lengths)
    characters = sum(lengths) + requests * len(Question(settings).prompt(""))
    return Estimate(requests, int(float(f"{characters / CHARACTERS_A_TOKEN:.2g}")))


@dataclass(slots=True)
class _Findings:
    about: str
    mentions: list[Mention] = field(default_factory=list)
    invented: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    problem: str | None = None


class GptRunner:
    def __init__(self, settings: Settings, access: Access) -> None:
        self._question = question = Question(settings)
        labels = question.labels if question.labels_known else None
        self._chat = Chat(settings, access, schema(labels) if question.preset.structured else None)
        self._asked = {
            "prompt": question.prompt("{text}"),
            "window": f"{CHUNK} characters",
            "marks": "every occurrence",
            **({"labels": labels} if labels else {}),
        }

    @property
    def provenance(self) -> dict[str, Any]:
        return {**self._chat.provenance, **self._asked}

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        """Tags each text in pieces. Once a piece has failed, the others are no longer sent."""
        texts = [join_broken_words(passage.text) for passage in passages]
        pieces = [(n, span) for n, joined in enumerate(texts) for span in chunks(joined.text)]
        totals = [_Findings(about=subject(passage.text)) for passage in passages]

        def find(piece: tuple[int, Span]) -> _Findings:
            number, span = piece
            findings = _Findings(about=totals[number].about)
            try:
                if not totals[number].problem:
                    self._find(texts[number].text, span, findings)
            except Unanswered as problem:
                totals[number].problem = str(problem)
            return findings

        for (number, _), findings in zip(pieces, self._chat.each(find, pieces), strict=True):
            totals[number].mentions += findings.mentions
            totals[number].invented += findings.invented
            totals[number].replies += findings.replies
        return list(map(_result, totals, texts, (passage.tokens for passage in passages)))

    def _find(self, text: str, span: Span, findings: _Findings) -> None:
        """A piece that is too long to read or to answer is asked again in smaller ones."""
        offset, piece = span[0], text[span[0] : span[1]]
        divisible = len(piece) > SMALLEST_PIECE

        def read(reply: Reply) -> list[Name] | None:
            return None if reply.cut_off and divisible else self._question.preset.read(reply)

        try:
            prompt = self._question.prompt(modern_in_place(piece))
            reply, names = self._chat.ask(prompt, read, findings.about)
            findings.replies.append(reply)
        except TooLong:
            if not divisible:
                raise
            names = None
        if names is None:
            for start, end in chunks(piece, len(piece) * 3 // 5):
                self._find(text, (offset + start, offset + end), findings)
            return
        mentions, invented = mark_listed(piece, [(name, label) for name, label in names if name])
        findings.mentions += [m.at(offset + m.start, offset + m.end) for m in mentions]
        findings.invented += [name.encode(errors="replace").decode() for name in invented]


def _result(
    findings: _Findings, joined: EditedText, tokens: Sentences | None
) -> Annotation | Failure:
    if findings.problem:
        return Failure(findings.problem)
    mentions = [
        Mention(*span, m.label) for m in findings.mentions for span in joined.original_spans(*m[:2])
    ]
    if tokens:
        [mentions] = Tokens([""], [tokens]).snap([mentions], drop=True)
    extra = {**usage(findings.replies), "invented": list(dict.fromkeys(findings.invented))}
    return Annotation(tuple(sorted(set(mentions), key=lambda m: m[:3])), extra=extra)


GPT = Tagger(
    "gpt",
    "GPT",
    GptRunner,
    lambda language: [Model("gpt-5.6-luna", "the smallest of its family")],
    description="A language model at OpenAI, or in Ollama or llama.cpp. Texts are sent to it.",
    needs=("openai",),
    remote=True,
    reads_language=False,
)
