"""Flair's sequence taggers."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ner_runners.base import Access, Model, Settings, Tagger
from ner_runners.device import Device
from ner_runners.local import downloads, model_card, sources
from ner_runners.local.onednn_linear import multiply_with_onednn
from ner_runners.local.problems import explained
from ner_runners.local.runner import Limits, LocalRunner
from ner_runners.local.windows import Found, Window
from ner_runners.local.words import conll_tokens
from tagwise.corpus.model import Sentences
from tagwise.errors import TagwiseError


def _large(language: str) -> Model:
    return Model(f"flair/ner-{language}-large", "most accurate", 2240, 20)


def _historical(name: str, note: str = "historical newspapers", size: int | None = None) -> Model:
    """Built on hmBERT or hmTEAMS, which have read newspapers and books as OCR gives them."""
    family = "hmTEAMS" if name.startswith("hmteams/") else "hmBERT"
    return Model(name, f"made for {note}; not run by us", size, 200, family)


_NEWSEYE = "newspapers of 1850 to 1950"
_MODELS = {
    "nl": [
        _large("dutch"),
        Model("flair/ner-dutch", "faster", 502, 200),
        _historical("hmbert-64k/flair-icdar-nl"),
    ],
    "en": [
        _large("english"),
        Model("flair/ner-english-fast", "faster", 257, 400),
        _historical(
            "hmbert-64k/flair-hipe-2022-topres19th-en", "places in 19th-century newspapers"
        ),
    ],
    "de": [
        _large("german"),
        Model("flair/ner-german", "faster", 1470, 200),
        _historical("hmteams/flair-hipe-2022-newseye-de", _NEWSEYE),
    ],
    "es": [_large("spanish")],
    "fr": [
        Model("flair/ner-french", "", 1300, 200),
        _historical("hmbert/flair-hipe-2022-newseye-fr", _NEWSEYE, 443),
    ],
    "da": [Model("flair/ner-danish", "", None, 200)],
    "fi": [_historical("hmteams/flair-hipe-2022-newseye-fi", _NEWSEYE)],
    "sv": [_historical("hmteams/flair-hipe-2022-newseye-sv", _NEWSEYE)],
}
_SIZES = {model.name: model.download_mb for offered in _MODELS.values() for model in offered}
_TRAINED_ON = {model.name: [code] for code, offered in _MODELS.items() for model in offered}
_CHECKPOINTS = ("pytorch_model.bin", "best-model.pt", "final-model.pt")


def models(language: str) -> list[Model]:
    fallback = replace(_large("english"), note="not trained on this language")
    return list(_MODELS.get(sources.language_code(language), [fallback]))


def load(settings: Settings, access: Access) -> LocalRunner:
    model = sources.source(settings, models)
    with explained(str(model)):
        if isinstance(model, Path):
            file = _checkpoint(model)
            revision = sources.fingerprint([file])
        else:
            file = _downloaded(model) or _download(model)
            revision = file.parent.name
        engine = partial(SequenceEngine, file, revision)
        about = model_card.about(file.parent) if file.name in _CHECKPOINTS else {}
        return LocalRunner(str(model), engine, ("flair", "transformers", "torch"), about=about)


class SequenceEngine:
    """Gives Flair words, never raw text, in which it would drop characters and shift offsets."""

    def __init__(self, file: Path, revision: str, device: Device) -> None:
        import flair
        import torch

        logging.getLogger("flair").setLevel(logging.ERROR)
        self._device = flair.device = torch.device(device.code)
        self.tagger = _read(file)
        if any(isinstance(part, torch.nn.RNNBase) for part in self.tagger.modules()):
            device.require_lstm()
        multiply_with_onednn(self.tagger, device)
        self.revision = revision
        tags = self.tagger.label_dictionary.get_items()
        self.labels = [tag[2:] for tag in tags if tag[:2] in ("B-", "I-", "E-", "S-")]
        if not self.labels:
            raise TagwiseError(
                f"{file} labels single words, not names. Choose a Flair model for named entities."
            )
        context = max(getattr(part, "context_length", 0) for part in self.tagger.modules())
        self.limits = Limits(
            "characters", 1000, batch=8192, overhead=150 if context else 2000, context=context
        )

    def tokenise(self, text: str) -> Sentences:
        return conll_tokens(text)

    def sizes(self, words: Sequence[str]) -> list[int]:
        return [len(word) + 1 for word in words]

    def find(self, batch: Sequence[Window]) -> list[list[Found]]:
        import flair

        flair.device = self._device
        sentences = [self._sentence(window) for window in batch]
        self.tagger.predict(sentences, mini_batch_size=len(batch), label_name="name")
        return [
            [Found(s[0].idx - 1, s[-1].idx, s.tag, s.score) for s in sentence.get_spans("name")]
            for sentence in sentences
        ]

    def _sentence(self, window: Window) -> Any:
        """Returns a Flair sentence linked to its neighbours, not to whatever shares its batch."""
        from flair.data import Sentence

        before, after = ([Sentence(w)] if w else [] for w in window.context(self.limits.context))
        sentence = Sentence(window.words)
        Sentence.set_context_for_sentences([*before, sentence, *after])
        return sentence


def _read(file: Path) -> Any:
    """Loads a checkpoint, offline if it can.

    An older one loads its base model's tokenizer by name, which may be here already. If only half
    of it is, transformers raises an `AttributeError`.
    """
    from flair.models import SequenceTagger

    with suppress(OSError, AttributeError), _hub_offline():
        return SequenceTagger.load(file)
    return SequenceTagger.load(file)


@contextmanager
def _hub_offline() -> Iterator[None]:
    """Flair passes no `local_files_only` on, and HF_HUB_OFFLINE is read only at import."""
    from transformers.utils import hub

    before, hub._is_offline_mode = hub._is_offline_mode, True
    try:
        yield
    finally:
        hub._is_offline_mode = before


def _checkpoint(path: Path) -> Path:
    for file in (path, *(path / name for name in _CHECKPOINTS), *sorted(path.glob("*.pt"))):
        if file.is_file():
            return file
    raise TagwiseError(
        f"{path} holds no Flair model. Choose the model's file, such as final-model.pt."
    )


def _cache(name: str) -> Path:
    """Where Flair itself keeps the model, so that neither downloads what the other has."""
    root = os.environ.get("FLAIR_CACHE_ROOT") or Path.home() / ".flair"
    return Path(root, "models", name.rpartition("/")[2])


def _downloaded(name: str, language: str = "") -> Path | None:
    return sources.cached_file(name, _CHECKPOINTS[0], _cache(name))


def _download(name: str) -> Path:
    from huggingface_hub.errors import EntryNotFoundError

    if "/" not in name:
        raise TagwiseError(
            f"There is no file or folder {name}. Check the path, or give the model's full name, "
            "such as flair/ner-dutch-large."
        )
    checkpoint = downloads.fetch_from_hub(name, _CHECKPOINTS[0], _cache(name))
    with suppress(OSError, EntryNotFoundError):  # Not every model has a card.
        downloads.fetch_from_hub(name, model_card.FILE, _cache(name))
    return checkpoint


FLAIR = Tagger(
    "flair",
    "Flair",
    load,
    models,
    sources.download_size(models, _SIZES, _downloaded),
    description="Large models that also read the neighbouring sentences. The slowest.",
    downloaded_mb=sources.download_progress(
        models, lambda name, _: downloads.hub_files(name, _cache(name))
    ),
    trained_on=lambda settings: _TRAINED_ON.get(settings.model, ()),
    load_factor=2.0,  # The checkpoint is read whole, and then copied into the network.
    reads_language=False,
    needs=("flair", "torch"),
    citation="""@inproceedings{akbik2019flair,
  title = {{FLAIR}: An Easy-to-Use Framework for State-of-the-Art {NLP}},
  author = {Akbik, Alan and Bergmann, Tanja and Blythe, Duncan and Rasul, Kashif and
    Schweter, Stefan and Vollgraf, Roland},
  booktitle = {Proceedings of the 2019 Conference of the North American Chapter of the
    Association for Computational Linguistics (Demonstrations)},
  pages = {54--59},
  year = {2019}
}""",
)
