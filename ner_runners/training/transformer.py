"""Fine-tunes a Hugging Face token classifier."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForTokenClassification, AutoTokenizer, logging

from ner_runners.device import CPU, Device
from ner_runners.local.words import conll_tokens
from ner_runners.training.lessons import Lesson, Progress, TaggedSentence, tagged_sentences
from tagwise.corpus.labels import LabelMap
from tagwise.errors import TagwiseError

TRAINED_LAYERS = 3
"""Only the top layers learn, so what the others make of a sentence is worked out once."""
RATE, HEAD_RATE = 1e-4, 1e-3
BATCH = 192
"""Subwords, padding included. Few passages have to give many steps."""
PASSES = 32
"""Divided by the root of the number of batches: five passes over 40 passages, two over 250."""
_LONGEST = 128
_IGNORED = -100
_FAMILY = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")
"""In these, the layers follow the embeddings one after the other, and are all alike."""


class _Row(NamedTuple):
    """A sentence as the lowest trained layer receives it, and the tag of each first subword."""

    states: Any
    tags: Any


class TransformerLearner:
    """A `Learner`. Labels that the model knew start from what it knew."""

    def __init__(self, base: Path, labels: Sequence[str], device: Device) -> None:
        logging.set_verbosity_error()
        torch.manual_seed(0)
        local = {"local_files_only": True, "trust_remote_code": False}
        self._tokenizer = AutoTokenizer.from_pretrained(base, add_prefix_space=True, **local)
        model = AutoModelForTokenClassification.from_pretrained(base, dtype=torch.float32, **local)
        if model.config.model_type not in _FAMILY:
            raise TagwiseError(
                f"Tagwise cannot train a model of the kind {model.config.model_type}. "
                "Choose one built on BERT, DistilBERT, RoBERTa, XLM-R, CamemBERT or ELECTRA."
            )
        self._tags = ["O", *(f"{part}-{label}" for label in labels for part in "BI")]
        _renew_head(model, self._tags)
        self._model = model.to(device.code).requires_grad_(False)
        body = model.base_model
        self._stack = getattr(body, "encoder", None) or body.transformer
        self._layers = self._stack.layer
        self._split = max(0, len(self._layers) - TRAINED_LAYERS)
        self._trained = torch.nn.ModuleList([*self._layers[self._split :], model.classifier])
        self._start = {k: v.clone() for k, v in self._trained.state_dict().items()}
        self._rows: dict[Lesson, list[_Row]] = {}
        self._halved = device == CPU and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        """Whether the processor multiplies 16-bit numbers itself. The weights keep all 32 bits."""

    def train(self, lessons: Sequence[Lesson], folder: Path, progress: Progress) -> None:
        self.fit(lessons, progress)
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def fit(self, lessons: Sequence[Lesson], progress: Progress) -> None:
        """Trains from the start, and leaves the result in memory."""
        rows = [row for lesson in lessons for row in self._read(lesson)]
        shuffler = random.Random(0)
        passes = max(2, round(PASSES / len(_batches(rows, shuffler)) ** 0.5))
        batches = [batch for _ in range(passes) for batch in _batches(rows, shuffler)]
        torch.manual_seed(0)
        self._trained.load_state_dict(self._start)
        self._trained.requires_grad_(True).train()
        groups = [
            {"params": self._trained[:-1].parameters(), "lr": RATE},
            {"params": self._trained[-1].parameters(), "lr": HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, fused=True)
        rise, steps = len(batches) // 10 + 1, len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / rise, 1 - step / steps)
        )
        for step, batch in enumerate(batches, 1):
            with torch.autocast("cpu", torch.bfloat16, enabled=self._halved):
                loss = self._upper(batch).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._trained.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            progress(step / steps)
        self._model.eval()

    def _read(self, lesson: Lesson) -> list[_Row]:
        """Runs the passage through the layers that do not learn."""
        if lesson not in self._rows:
            self._rows[lesson] = []
            sentences = tagged_sentences(lesson, conll_tokens)
            for ids, tags in chain.from_iterable(map(self._subwords, sentences)):
                with torch.no_grad(), self._only(slice(self._split)):
                    output = self._model.base_model(ids[None].to(self._model.device))
                self._rows[lesson].append(_Row(output.last_hidden_state[0].cpu(), tags))
        return self._rows[lesson]

    def _subwords(self, sentence: TaggedSentence) -> Iterator[tuple[Any, Any]]:
        """Yields a sentence's subword ids and their tags, in pieces if it is too long."""
        encoded = self._tokenizer(
            sentence.words,
            is_split_into_words=True,
            truncation=True,
            max_length=min(_LONGEST, self._model.config.max_position_embeddings - 2),
            return_overflowing_tokens=True,
        )
        seen: set[int | None] = {None}
        for piece, ids in enumerate(encoded["input_ids"]):
            tags = []
            for word in encoded.word_ids(piece):
                tags.append(_IGNORED if word in seen else self._tags.index(sentence.tags[word]))
                seen.add(word)
            if set(tags) != {_IGNORED}:
                yield torch.tensor(ids), torch.tensor(tags)

    def _upper(self, batch: Sequence[_Row]) -> Any:
        """Runs the layers that learn, with the stored states in place of the embeddings."""
        device = self._model.device
        states = pad_sequence([row.states for row in batch], batch_first=True).to(device)
        tags = pad_sequence([row.tags for row in batch], True, _IGNORED).to(device)
        mask = pad_sequence([torch.ones_like(row.tags) for row in batch], True).to(device)
        feed = self._stack.register_forward_pre_hook(
            lambda _, given, named: (
                ((states, *given[1:]), named) if given else ((), named | {"x": states})
            ),
            with_kwargs=True,
        )
        with feed, self._only(slice(self._split, None)):
            return self._model(input_ids=mask, attention_mask=mask, labels=tags)

    @contextmanager
    def _only(self, part: slice) -> Iterator[None]:
        self._stack.layer = self._layers[part]
        try:
            yield
        finally:
            self._stack.layer = self._layers


def _renew_head(model: Any, tags: Sequence[str]) -> None:
    """Gives the model these tags, with the weights of those that it had under any name."""
    old, mapped, config = model.classifier, LabelMap(), model.config
    known = {
        tag if tag == "O" else f"{tag[:2]}{mapped[tag[2:]]}": number
        for number, tag in config.id2label.items()
    }
    model.classifier = new = torch.nn.Linear(old.in_features, len(tags))
    with torch.no_grad():
        for number, tag in enumerate(tags):
            source = known.get(tag, known.get(f"I{tag[1:]}"))
            if source is not None:
                new.weight[number], new.bias[number] = old.weight[source], old.bias[source]
    config.id2label = dict(enumerate(tags))
    config.label2id = {tag: number for number, tag in enumerate(tags)}
    model.num_labels = len(tags)


def _batches(rows: Sequence[_Row], shuffler: random.Random) -> list[list[_Row]]:
    """Sentences of about one length go together, and the batches come in random order."""
    batches: list[list[_Row]] = []
    longest = 0
    for row in sorted(rows, key=lambda row: len(row.tags) * shuffler.uniform(0.85, 1.15)):
        longest = max(longest, len(row.tags))
        if not batches or longest * (len(batches[-1]) + 1) > BATCH:
            batches.append([])
            longest = len(row.tags)
        batches[-1].append(row)
    shuffler.shuffle(batches)
    return batches
