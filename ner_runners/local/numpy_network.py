"""BERT, DistilBERT and (XLM-)RoBERTa token classifiers in NumPy, for where there is no PyTorch.

The arithmetic is the same, in 32 bits. Each weight is read from its file when it is needed, so a
large model takes little more memory than a small one.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import ndtr, softmax

from tagwise.errors import TagwiseError

Floats = NDArray[np.float32]

_BERT = (
    "encoder.layer",
    *("attention.self.query", "attention.self.key", "attention.self.value"),
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT = (
    "transformer.layer",
    *("attention.q_lin", "attention.k_lin", "attention.v_lin"),
    *("attention.out_lin", "sa_layer_norm"),
    *("ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_FAMILIES = {
    "bert": ("bert", _BERT),
    "camembert": ("roberta", _BERT),
    "distilbert": ("distilbert", _DISTILBERT),
    "roberta": ("roberta", _BERT),
    "xlm-roberta": ("roberta", _BERT),
}
"""What each kind of model calls its weights: their prefix, then the layers and their parts."""


class NumpyNetwork:
    overhead = 1024
    """Nothing is padded, and each call reads all the weights, so a batch should be full."""

    def __init__(self, name: str, folder: Path, config: Any) -> None:
        self._config, self._files, precisions = config, {}, set()
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, "numpy") as file:
                self._files.update(dict.fromkeys(keys := file.keys(), path))
                precisions |= {file.get_slice(key).get_dtype() for key in keys}
        self._prefix, self._parts = _FAMILIES.get(config.model_type, ("", _BERT))
        if (
            f"{self._prefix}.embeddings.LayerNorm.weight" not in self._files
            or "BF16" in precisions
            or getattr(config, "hidden_act", getattr(config, "activation", None)) != "gelu"
            or getattr(config, "position_embedding_type", "absolute") != "absolute"
        ):
            raise TagwiseError(
                f"{name} needs PyTorch, which is not installed here. Without it, choose a BERT or "
                "RoBERTa model that has a model.safetensors file, such as dslim/bert-base-NER."
            )
        self.trained = "classifier.weight" in self._files

    def label(
        self, rows: Sequence[Sequence[int]], places: Sequence[Sequence[int]]
    ) -> list[list[tuple[int, float]]]:
        """Returns the likeliest tag and its chance, at the given places in each row of subwords."""
        edges = list(pairwise(accumulate(map(len, rows), initial=0)))
        states = self._embed(rows)
        for number in range(self._config.num_hidden_layers):
            states = self._layer(number, states, edges)
        chances = softmax(self._linear("classifier", states), axis=-1)
        best = list(zip(chances.argmax(-1).tolist(), chances.max(-1).tolist(), strict=True))
        return [[best[a + i] for i in wanted] for (a, _), wanted in zip(edges, places, strict=True)]

    def _embed(self, rows: Sequence[Sequence[int]]) -> Floats:
        """All rows end to end. RoBERTa counts positions from just after its padding's number."""
        first = self._config.pad_token_id + 1 if self._prefix == "roberta" else 0
        part = f"{self._prefix}.embeddings"
        states = self._look_up(f"{part}.word_embeddings.weight", np.concatenate(rows))
        positions = np.concatenate([first + np.arange(len(row)) for row in rows])
        states += self._weight(f"{part}.position_embeddings.weight")[positions]
        if (types := f"{part}.token_type_embeddings.weight") in self._files:
            states += self._weight(types)[0]
        return self._normalise(f"{part}.LayerNorm", states)

    def _layer(self, number: int, states: Floats, edges: Sequence[tuple[int, int]]) -> Floats:
        layers, *parts = self._parts
        *inputs, merge, first_norm, widen, narrow, last_norm = (
            f"{self._prefix}.{layers}.{number}.{part}" for part in parts
        )
        shape = len(states), self._config.num_attention_heads, -1
        query, key, value = (self._linear(x, states).reshape(shape).swapaxes(0, 1) for x in inputs)
        query /= np.float32(query.shape[-1] ** 0.5)
        attended = [
            softmax(query[:, a:b] @ key[:, a:b].swapaxes(1, 2), axis=-1) @ value[:, a:b]
            for a, b in edges
        ]
        merged = np.concatenate(attended, axis=1).swapaxes(0, 1).reshape(states.shape)
        states = self._normalise(first_norm, states + self._linear(merge, merged))
        wide = self._linear(widen, states)
        wide *= ndtr(wide)  # GELU
        return self._normalise(last_norm, states + self._linear(narrow, wide))

    def _linear(self, name: str, states: Floats) -> Floats:
        return states @ self._weight(f"{name}.weight").T + self._weight(f"{name}.bias")

    def _normalise(self, name: str, states: Floats) -> Floats:
        epsilon = getattr(self._config, "layer_norm_eps", 1e-12)
        centred = states - states.mean(-1, keepdims=True)
        scaled: Floats = centred / np.sqrt(centred.var(-1, keepdims=True) + epsilon)
        return scaled * self._weight(f"{name}.weight") + self._weight(f"{name}.bias")

    def _weight(self, name: str) -> Floats:
        with safe_open(self._files[name], "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def _look_up(self, name: str, numbers: NDArray[np.int_]) -> Floats:
        """Reads only these rows: XLM-R's vocabulary takes 770 MB."""
        rows = {}
        for number in set(numbers.tolist()):
            with safe_open(self._files[name], "numpy") as file:
                rows[number] = file.get_slice(name)[number : number + 1]
        return np.concatenate([rows[number] for number in numbers.tolist()], dtype=np.float32)
