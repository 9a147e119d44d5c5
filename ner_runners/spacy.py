"""spaCy's pipelines. They run on the CPU, and need no torch."""

import re
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from ner_runners.base import Access, Model, Settings, Tagger
from ner_runners.device import Device
from ner_runners.local import downloads, sources
from ner_runners.local.problems import explained
from ner_runners.local.runner import Limits, LocalRunner
from ner_runners.local.windows import Found, Window
from ner_runners.local.words import piecewise
from tagwise.corpus.model import Sentences, Span
from tagwise.errors import TagwiseError

_LANGUAGES = "ca da de el en es fi fr hr it ko lt mk nb nl pl pt ro sl sv".split()
_MULTILINGUAL = Model("xx_ent_wiki_sm", "nine languages", 11, 10_000)
_WIKIPEDIAS = "de en es fr it nl pl pt ru".split()
_SMALL_MB = {"de": 13, "en": 12, "es": 12, "fr": 15, "nl": 12, "sv": 13}
_USUAL_SMALL_MB = 15
_OFFICIAL = re.compile(r"([a-z]{2})_[a-z]+_[a-z]+_(sm|md|lg|trf)")


def models(language: str) -> list[Model]:
    code = sources.language_code(language)
    code = "nb" if code == "no" else code
    multilingual = [_MULTILINGUAL] if code in _WIKIPEDIAS else []
    if code not in _LANGUAGES:
        return multilingual or [replace(_MULTILINGUAL, note="not trained on this language")]
    stem = f"{code}_core_{'web' if code == 'en' else 'news'}"
    return [
        Model(f"{stem}_sm", "small and fast", _SMALL_MB.get(code, _USUAL_SMALL_MB), 5000),
        Model(f"{stem}_lg", "more accurate", None, 4000),
        *multilingual,
    ]


_SIZES = {model.name: model.download_mb for code in _LANGUAGES for model in models(code)}


def _trained_on(settings: Settings) -> list[str]:
    """spaCy's names begin with the language."""
    if settings.model == _MULTILINGUAL.name:
        return _WIKIPEDIAS
    official = _OFFICIAL.fullmatch(settings.model)
    return [official[1]] if official and official[1] != "xx" else []


def load(settings: Settings, access: Access) -> LocalRunner:
    model = sources.source(settings, models)
    with explained(str(model)):
        engine = partial(LanguageEngine, located(model))
        return LocalRunner(str(model), engine, ("spacy",), gpu=False)


def located(model: Path | str) -> Path | str:
    """Returns what `spacy.load` takes for a pipeline, which is downloaded if need be."""
    return _pipeline(model) if isinstance(model, Path) else _present(model) or _download(model)


def is_pipeline(model: str) -> bool:
    """Returns whether a name or a folder is that of a spaCy pipeline."""
    if _OFFICIAL.fullmatch(model):
        return True
    try:
        if Path(model).is_absolute():
            return bool(_pipeline(Path(model)))
        return "/" not in model and bool(_present(model))
    except (TagwiseError, OSError, ValueError):
        return False


class LanguageEngine:
    """Reads a text whole where it can, as spaCy does, so a window is no single sentence."""

    limits = Limits("words", 4000, batch=4000, overhead=4000)

    def __init__(self, model: Path | str, device: Device) -> None:
        import spacy

        self._nlp = nlp = spacy.load(model)
        self.labels = [
            label
            for name, component in nlp.pipeline
            if "doc.ents" in nlp.get_pipe_meta(name).assigns
            for label in getattr(component, "labels", ())
        ]
        if not self.labels:
            raise TagwiseError(
                f"{model} does not find names. Choose a spaCy pipeline with a ner component."
            )
        self.revision = f"{nlp.meta['version']} {sources.fingerprint(nlp.path.rglob('*'))}"

    def tokenise(self, text: str) -> Sentences:
        return (tuple(span for piece in piecewise(text, self._tokens) for span in piece),)

    def sizes(self, words: Sequence[str]) -> list[int]:
        return [1] * len(words)

    def find(self, batch: Sequence[Window]) -> list[list[Found]]:
        documents = self._nlp.pipe(map(self._document, batch), batch_size=len(batch))
        return [[Found(e.start, e.end, e.label_) for e in document.ents] for document in documents]

    def _tokens(self, text: str) -> list[list[Span]]:
        return [[(token.idx, token.idx + len(token)) for token in self._nlp.tokenizer(text)]]

    def _document(self, window: Window) -> Any:
        from spacy.tokens import Doc

        text, spans = window.source.text, window.source.spans[window.first : window.end]
        following = [start for start, _ in spans[1:]] + [len(text)]
        spaces = [end < start for (_, end), start in zip(spans, following, strict=True)]
        return Doc(self._nlp.vocab, words=window.words, spaces=spaces)


def _pipeline(folder: Path) -> Path:
    """Returns the folder with config.cfg, which an unpacked package has a level or two down."""
    for pattern in ("config.cfg", "model-best/config.cfg", "*/config.cfg", "*/*/config.cfg"):
        for config in sorted(folder.glob(pattern)):
            return config.parent
    raise TagwiseError(
        f"{folder} holds no spaCy pipeline. Choose the folder that has config.cfg in it."
    )


def _release(name: str) -> str:
    """The pipeline's version for the installed spaCy."""
    major, minor, *_ = version("spacy").split(".")
    return f"{name}-{major}.{minor}.0"


def _cache() -> Path:
    return user_cache_path("Tagwise", appauthor=False) / "spacy"


def _wheel(name: str) -> Path:
    return _cache() / f"{_release(name)}.whl"


def _present(name: str, language: str = "") -> Path | str | None:
    """The name of an installed package, or the folder of an earlier download."""
    if entry_points(group="spacy_models", name=name):
        return name
    folder = _cache() / _release(name)
    return _pipeline(folder) if folder.is_dir() else None


def _download(name: str) -> Path:
    """Unpacks the wheel in a cache, since `spacy download` needs pip and the right to install."""
    from spacy import about

    if not _OFFICIAL.fullmatch(name):
        raise TagwiseError(
            f"spaCy has no pipeline called {name}, and there is no folder of that name. "
            "Check the spelling: their names look like nl_core_news_sm."
        )
    release = _release(name)
    address = f"{about.__download_url__}/{release}/{release}-py3-none-any.whl"
    wheel = _wheel(name)
    with FileLock(_cache() / f"{release}.lock"):
        if not (_cache() / release).exists():  # Another worker may have been quicker.
            downloads.fetch(address, wheel)
            try:
                with (
                    tempfile.TemporaryDirectory(dir=_cache()) as scratch,
                    zipfile.ZipFile(wheel) as zipped,
                ):
                    zipped.extractall(Path(scratch, release))
                    Path(scratch, release).rename(_cache() / release)
            finally:
                wheel.unlink()
    return _pipeline(_cache() / release)


SPACY = Tagger(
    "spacy",
    "spaCy",
    load,
    models,
    sources.download_size(models, _SIZES, _present),
    description="Small models that are quick on any laptop.",
    downloaded_mb=sources.download_progress(
        models, lambda name, _: [_wheel(name), downloads.partial_file(_wheel(name))]
    ),
    trained_on=_trained_on,
    reads_language=False,
    needs=("spacy",),
    citation="""@misc{honnibal2020spacy,
  title = {{spaCy}: Industrial-strength Natural Language Processing in {Python}},
  author = {Honnibal, Matthew and Montani, Ines and Van Landeghem, Sofie and Boyd, Adriane},
  doi = {10.5281/zenodo.1212303},
  year = {2020}
}""",
)
