"""Trains the entity recogniser of a spaCy pipeline. It needs no PyTorch."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from ner_runners.training.lessons import Lesson, Progress, tagged_sentences
from tagwise.corpus.labels import LabelMap
from tagwise.corpus.model import Sentences

STEPS, FEWEST_PASSES, MOST_PASSES = 400, 4, 25
BATCH = 2
"""Passages."""


class SpacyLearner:
    """A `Learner`. It goes on from the pipeline's own recogniser, if that has one."""

    def __init__(self, base: Path | str | None, language: str, labels: Sequence[str]) -> None:
        self._base, self._language, self._labels = base, language, labels

    def train(self, lessons: Sequence[Lesson], folder: Path, progress: Progress) -> None:
        spacy.util.fix_random_seed(0)
        nlp, shuffler = self._pipeline(), random.Random(0)
        fresh = "ner" not in nlp.pipe_names
        recogniser = nlp.add_pipe("ner") if fresh else nlp.get_pipe("ner")
        mapped = LabelMap()
        known = {mapped[label]: label for label in sorted(recogniser.labels, reverse=True)}
        spelled = {label: known.get(label, label) for label in self._labels}
        examples = [_example(nlp, lesson, spelled) for lesson in lessons]
        for label in spelled.values():
            recogniser.add_label(label)
        if fresh:
            recogniser.initialize(lambda: examples, nlp=nlp)
        optimiser = nlp.create_optimizer()
        passes = min(MOST_PASSES, max(FEWEST_PASSES, STEPS * BATCH // len(examples)))
        frozen = [name for name in nlp.pipe_names if name not in ("ner", "tok2vec")]
        for done in range(1, passes + 1):
            shuffler.shuffle(examples)
            for batch in spacy.util.minibatch(examples, BATCH):
                nlp.update(batch, drop=0.2, sgd=optimiser, exclude=frozen)
            progress(done / passes)
        nlp.to_disk(folder)

    def _pipeline(self) -> Any:
        """Only what the recogniser needs is kept, so that the model is small and quick."""
        if self._base is None:
            try:
                return spacy.blank(self._language)
            except ImportError:  # A language that spaCy lacks, or whose word splitter is absent.
                return spacy.blank("xx")
        nlp = spacy.load(self._base)
        shared = nlp.get_pipe("tok2vec") if "tok2vec" in nlp.pipe_names else None
        kept = ["ner", "tok2vec"] if shared and "ner" in shared.listening_components else ["ner"]
        for name in [name for name in nlp.component_names if name not in kept]:
            nlp.remove_pipe(name)
        return nlp


def _example(nlp: Any, lesson: Lesson, spelled: dict[str, str]) -> Any:
    def tokenise(text: str) -> Sentences:
        tokens = (token for token in nlp.tokenizer(text) if not token.is_space)
        return (tuple((token.idx, token.idx + len(token)) for token in tokens),)

    words, tags = next(tagged_sentences(lesson, tokenise), ([], []))
    respelled = [tag if tag == "O" else tag[:2] + spelled[tag[2:]] for tag in tags]
    return Example(Doc(nlp.vocab, words=words), Doc(nlp.vocab, words=words, ents=respelled))
