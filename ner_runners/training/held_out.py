"""Keeps a trained model from being scored on what it learned from.

For each such passage, the model's folder has the names that a model trained without it found
there. Wherever the passage comes up, those stand in for the model's own.
"""

import gc
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ner_runners.base import Failure, Passage, Runner
from ner_runners.training.lessons import Learner, Lesson, Progress, fingerprint
from tagwise.corpus.model import Annotation, Mention
from tagwise.errors import TagwiseError

FILE = "held-out.jsonl"


def train_and_hold_out(
    learner: Learner,
    load: Callable[[Path], Runner],
    lessons: Sequence[Lesson],
    folder: Path,
    progress: Progress,
) -> None:
    """Saves a model of all lessons, with the cross-validated names of each."""
    folds, lines = sorted({lesson.fold for lesson in lessons}), []

    def report(done: int, share: float) -> None:
        progress((done + share) / (len(folds) + 1))

    for done, fold in enumerate([*folds, None]):
        known = [lesson for lesson in lessons if lesson.fold != fold]
        gc.collect()  # Windows does not overwrite a file that the last fold's runner has open.
        learner.train(known, folder, partial(report, done))
        unseen = [lesson for lesson in lessons if lesson.fold == fold]
        results = load(folder).tag([Passage(lesson.text) for lesson in unseen]) if unseen else []
        for lesson, result in zip(unseen, results, strict=True):
            if isinstance(result, Failure):
                raise TagwiseError(f"The new model could not be tested. {result.reason}")
            names = [(m.start, m.end, m.label, m.confidence) for m in result.mentions]
            entry = lesson.start, len(lesson.text), fingerprint(lesson.text), names
            lines.append(f"{json.dumps(entry)}\n")
    (folder / FILE).write_text("".join(lines), encoding="utf-8")


def with_held_out(runner: Runner, model: str | Path) -> Runner:
    """Returns the runner, held to the cross-validated names if its folder has any."""
    try:
        lines = Path(model, FILE).read_text(encoding="utf-8").splitlines()
    except (OSError, ValueError):  # No folder, or not one of ours.
        return runner
    return _HeldOutRunner(runner, [json.loads(line) for line in lines])


class _HeldOutRunner:
    def __init__(self, runner: Runner, entries: list[Any]) -> None:
        self._runner, self._entries = runner, entries

    @property
    def provenance(self) -> Mapping[str, Any]:
        return {**self._runner.provenance, "cross_validated": len(self._entries)}

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        return [
            result if isinstance(result, Failure) else self._unseen(passage.text, result)
            for passage, result in zip(passages, self._runner.tag(passages), strict=True)
        ]

    def _unseen(self, text: str, annotation: Annotation) -> Annotation:
        """Returns the annotation with cross-validated names in the passages that were learned."""
        mentions = list(annotation.mentions)
        for start, length, mark, names in self._entries:
            end = start + length
            if end <= len(text) and fingerprint(text[start:end]) == mark:
                mentions = [m for m in mentions if m.end <= start or end <= m.start]
                mentions += [Mention(start + a, start + b, x, None, c) for a, b, x, c in names]
        return replace(annotation, mentions=tuple(sorted(mentions, key=lambda m: m.key)))
