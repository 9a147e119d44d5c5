"""XLM-R, and any other Hugging Face token classifier."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, chain
from pathlib import Path
from statistics import fmean
from typing import Any

from ner_runners.base import Access, Model, Settings, Tagger
from ner_runners.device import Device, has_torch
from ner_runners.local import downloads, model_card, sources
from ner_runners.local.problems import explained
from ner_runners.local.runner import Limits, LocalRunner
from ner_runners.local.windows import Found, Window
from ner_runners.local.words import conll_tokens
from tagwise.corpus.formats.token_files.tags import chunks, parse
from tagwise.corpus.model import Sentences
from tagwise.errors import TagwiseError

_DEFAULT = "Davlan/xlm-roberta-base-ner-hrl"
_MODELS = (
    Model(_DEFAULT, "ten languages", 1110, 250, "XLM-R"),
    Model("dslim/bert-base-NER", "for English", 434, 250, "BERT"),
    Model("dslim/distilbert-NER", "for English, and fast", 262, 500, "DistilBERT"),
)
_TRAINED_ON = {model.name: ["en"] for model in _MODELS} | {
    _DEFAULT: "ar de en es fr it lv nl pt zh".split()
}
_WINDOW = 256
NUMPY_FACTOR = 0.3
"""Without PyTorch, memory goes to the tokenizer and one layer: this share of the download."""

_WEIGHTS = (r"model(-\d+-of-\d+)?\.safetensors", r"pytorch_model(-\d+-of-\d+)?\.bin")
_SMALL_FILE = re.compile(r"[^/]+\.(json|txt|model|codes)")
_VOCABULARY = re.compile(r"tokenizer\.json|vocab\..*|.*\.model")


def models(language: str) -> list[Model]:
    code = sources.language_code(language)
    fitting = [model for model in _MODELS if code in _TRAINED_ON[model.name]]
    return fitting or [replace(_MODELS[0], note="not trained on this language")]


def load(settings: Settings, access: Access) -> LocalRunner:
    model = sources.source(settings, models)
    with explained(str(model)):
        folder = located(model)
        if isinstance(model, Path):
            names = [file.name for file in folder.iterdir()]
            revision = sources.fingerprint(folder / name for name in _needed(names))
        else:
            revision = folder.name
        engine = partial(Classifier, str(model), folder, revision)
        libraries = "transformers", "torch" if has_torch() else "numpy"
        return LocalRunner(str(model), engine, libraries, about=model_card.about(folder))


def located(model: Path | str) -> Path:
    """Returns a model's folder. One that is given by its name is downloaded if need be."""
    if not isinstance(model, Path):
        return _downloaded(model) or _download(model)
    folder = model if model.is_dir() else model.parent
    if not _is_complete(folder):
        raise TagwiseError(
            f"{folder} holds no whole Hugging Face model. Choose the folder that has "
            "config.json, the weights and the tokenizer's files."
        )
    return folder


class Classifier:
    """Labels each word by its first subword, so that no name starts or ends inside a word."""

    def __init__(self, name: str, folder: Path, revision: str, device: Device) -> None:
        # Without PyTorch, transformers would announce that no model can run.
        os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
        from transformers import AutoConfig, AutoTokenizer, logging

        logging.set_verbosity_error()
        local = {"local_files_only": True, "trust_remote_code": False}
        self._tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True, **local)
        config = AutoConfig.from_pretrained(folder, **local)
        self.network = _network(name, folder, config, self._tokenizer.pad_token_id or 0, device)
        tags = [str(config.id2label[number]) for number in range(config.num_labels)]
        self._tags = [tag if parse(tag) else f"I-{'_'.join(tag.split())}" for tag in tags]
        roles = [parse(tag) or ("O", "") for tag in self._tags]
        if not self.network.trained or ("O", "") not in roles:
            raise TagwiseError(
                f"{name} was not trained to find names, or does not name its labels. Choose a "
                f"model for named entities (token classification), such as {_DEFAULT}."
            )
        self.revision = revision
        self.labels = [label for role, label in roles if role != "O"]

        probe = self._tokenizer("a", return_special_tokens_mask=True)
        ids, special = probe["input_ids"], probe["special_tokens_mask"]
        self._opening = ids[: special.index(0)]
        self._closing = ids[len(ids) - special[::-1].index(0) :]
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(config, "max_position_embeddings", 0)
        longest = min(self._tokenizer.model_max_length, positions - 2 if positions > 0 else 512)
        window = min(_WINDOW, longest - sum(special))
        memory = 100 * getattr(config, "hidden_size", 1024)
        self.limits = Limits(
            "subwords", window, batch=1024, overhead=self.network.overhead, unit_bytes=memory
        )
        self._subwords = lru_cache(200_000)(partial(_subwords, self._tokenizer, window // 2))

    def tokenise(self, text: str) -> Sentences:
        return conll_tokens(text)

    def sizes(self, words: Sequence[str]) -> list[int]:
        return [len(self._subwords(word)) for word in words]

    def find(self, batch: Sequence[Window]) -> list[list[Found]]:
        words = [list(map(self._subwords, window.words)) for window in batch]
        rows = [[*self._opening, *chain(*row), *self._closing] for row in words]
        firsts = [list(accumulate(map(len, row[:-1]), initial=len(self._opening))) for row in words]
        return [
            _names([self._tags[tag] for tag, _ in row], [chance for _, chance in row])
            for row in self.network.label(rows, firsts)
        ]


def _network(name: str, folder: Path, config: Any, padding: int, device: Device) -> Any:
    if has_torch():
        from ner_runners.local.torch_network import TorchNetwork

        return TorchNetwork(folder, padding, device)
    from ner_runners.local.numpy_network import NumpyNetwork

    return NumpyNetwork(name, folder, config)


def _names(tags: Sequence[str], chances: Sequence[float]) -> list[Found]:
    return [
        Found(first, last + 1, label, fmean(chances[first : last + 1]))
        for first, last, label, _ in chunks(tags)
    ]


def _subwords(tokenizer: Any, most: int, word: str) -> list[int]:
    ids = tokenizer([word], is_split_into_words=True, add_special_tokens=False)["input_ids"]
    return list(ids[:most] or [tokenizer.unk_token_id or 0])


def _weights(files: Sequence[str]) -> list[str]:
    """Returns the files of weights in one format, though a repository may have several."""
    kinds = ([file for file in files if re.fullmatch(kind, file)] for kind in _WEIGHTS)
    return sorted(next(filter(None, kinds), []))


def _needed(files: Sequence[str]) -> list[str]:
    """Returns the files to fetch. Weights come last, so a broken download never looks whole."""
    return [*filter(_SMALL_FILE.fullmatch, files), *_weights(files)]


def _is_complete(folder: Path) -> bool:
    files = [file.name for file in folder.iterdir()]
    weights = _weights(files)
    shards = re.search(r"-of-(\d+)", "".join(weights))
    whole = len(weights) >= (int(shards[1]) if shards else 1)
    return whole and "config.json" in files and any(map(_VOCABULARY.fullmatch, files))


def _downloaded(name: str, language: str = "") -> Path | None:
    config = sources.cached_file(name, "config.json")
    return config.parent if config and _is_complete(config.parent) else None


def _download(name: str) -> Path:
    from huggingface_hub import model_info

    files = [file.rfilename for file in model_info(name, timeout=30).siblings]
    if "config.json" in files:
        for file in [*{model_card.FILE}.intersection(files), *_needed(files)]:
            downloads.fetch_from_hub(name, file)
    if folder := _downloaded(name):
        return folder
    raise TagwiseError(
        f"{name} is not a transformers model with PyTorch weights and a tokenizer. "
        "If it is one for Flair or spaCy, choose that tagger."
    )


XLMR = Tagger(
    "xlmr",
    "XLM-R",
    load,
    models,
    sources.download_size(
        models, {model.name: model.download_mb for model in _MODELS}, _downloaded
    ),
    description="One model for many languages, or any other from the Hugging Face site.",
    downloaded_mb=sources.download_progress(models, lambda name, _: downloads.hub_files(name)),
    trained_on=lambda settings: _TRAINED_ON.get(settings.model, ()),
    reads_language=False,
    needs=("transformers",),
    load_factor=1.5 if has_torch() else NUMPY_FACTOR,
    citation="""@inproceedings{wolf2020transformers,
  title = {Transformers: State-of-the-Art Natural Language Processing},
  author = {Wolf, Thomas and Debut, Lysandre and Sanh, Victor and Chaumond, Julien and others},
  booktitle = {Proceedings of the 2020 Conference on Empirical Methods in Natural Language
    Processing: System Demonstrations},
  pages = {38--45},
  year = {2020}
}""",
)
