"""A Hugging Face token classifier in PyTorch."""

import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForTokenClassification

from ner_runners.device import CPU, Device
from ner_runners.local.onednn_linear import multiply_with_onednn

_FAMILY = {"bert", "camembert", "roberta", "xlm-roberta"}
"""In these, only attention mixes positions, and nothing does after the last layer."""


class TorchNetwork:
    overhead = 32
    """What a call costs whatever its size, in subwords."""

    def __init__(self, folder: Path, padding: int, device: Device) -> None:
        self.model, report = AutoModelForTokenClassification.from_pretrained(
            folder,
            dtype=torch.float32,
            output_loading_info=True,
            local_files_only=True,
            trust_remote_code=False,
        )
        self.trained = not report["missing_keys"]
        self.model.to(device.code).eval()
        multiply_with_onednn(self.model, device)
        self._padding, self._skipper = padding, Skipper(self.model, device)

    def label(
        self, rows: Sequence[Sequence[int]], places: Sequence[Sequence[int]]
    ) -> list[list[tuple[int, float]]]:
        """Returns the likeliest tag and its chance, at the given places in each row of subwords."""
        tensors = [torch.tensor(row) for row in rows]
        ids = pad_sequence(tensors, batch_first=True, padding_value=self._padding)
        mask = pad_sequence([torch.ones_like(row) for row in tensors], batch_first=True)
        read = torch.zeros_like(mask)
        for flags, wanted in zip(read, places, strict=True):
            flags[wanted] = 1
        self._skipper.expect(mask, read)
        with torch.inference_mode():
            device = self.model.device
            logits = self.model(input_ids=ids.to(device), attention_mask=mask.to(device)).logits
            chances, best = (part.tolist() for part in logits.softmax(-1).max(-1))
        return [
            [(tag[i], chance[i]) for i in wanted]
            for wanted, chance, tag in zip(places, chances, best, strict=True)
        ]


class Skipper:
    """Leaves out the part of an encoder's work that cannot reach an answer.

    The feed-forward step is two thirds of a layer, and reads each position alone. It is skipped
    for padding, and in the last layer for every position whose label is not read. Other models
    stay as they are, and so do those on a GPU, where choosing rows makes it wait.
    """

    def __init__(self, model: Any, device: Device) -> None:
        self._steps: list[_Step] = []
        if device == CPU and model.config.model_type in _FAMILY:
            for layer in model.base_model.encoder.layer:
                layer.chunk_size_feed_forward = 0
                layer.feed_forward_chunk = _Step(layer)
                self._steps.append(layer.feed_forward_chunk)

    def expect(self, filled: Any, read: Any) -> None:
        """Takes masks of the next batch's positions: those with a subword, and those to read."""
        filled, read = (mask.flatten().nonzero()[:, 0] for mask in (filled, read))
        for step in self._steps:
            step.rows = read if step is self._steps[-1] else filled


class _Step:
    def __init__(self, layer: Any) -> None:
        self._layer, self._whole = weakref.proxy(layer), type(layer).feed_forward_chunk
        self.rows: Any = None

    def __call__(self, states: Any) -> Any:
        """Skipped positions keep the state that they came with."""
        flat = states.flatten(0, 1)
        if len(self.rows) == len(flat):
            return self._whole(self._layer, states)
        done = self._whole(self._layer, flat.index_select(0, self.rows))
        return flat.index_copy_(0, self.rows, done).view_as(states)
