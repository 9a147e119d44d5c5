"""A study's spot check: the documents that it draws on, and the user's answers."""

from collections.abc import Mapping, Sequence
from copy import copy

import numpy as np
import pandas as pd

from scoring.modes import MODES
from scoring.spot_check.pool import ESTIMATED_MODES, PooledName, build_pool
from scoring.spot_check.sample import FEWEST_ANSWERS, Design, Judgement, Sample
from tagwise.corpus.model import Mention
from tagwise.decide.evidence import Evidence, single_taggers
from tagwise.judgements.answers import Answer, save_answers, saved_answers
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.versions import revisions
from tagwise.query.view import View
from tagwise.store.study import Study

MOST_CHARACTERS = 2_000_000
"""A larger corpus is represented by a random sample of documents of about this size."""


def bounded_sample(study: Study, ids: pd.Index, characters: float = MOST_CHARACTERS) -> list[str]:
    """Returns all of the documents if they fit, else those first in a lasting random order."""
    lengths = catalogue(study)["length"].reindex(ids).to_numpy()
    if lengths.sum() <= characters:
        return ids.tolist()
    lots = pd.util.hash_array(
        ids.to_numpy(object), hash_key=f"{study.settings.seed:016}", categorize=False
    )
    order = np.argsort(lots)
    enough = np.searchsorted(lengths[order].cumsum(), characters) + 1
    return ids[np.sort(order[:enough])].tolist()


class SpotCheck:
    """Cheap to make. `design` is None where the taggers share no document or found no name."""

    def __init__(self, study: Study, choices: Choices) -> None:
        self.study, self.choices = study, choices
        self.mode = MODES[choices.mode if choices.mode in ESTIMATED_MODES else "exact"]
        self.answers = saved_answers(study)
        settings, layers = study.settings, study.layers()
        self._handed_out = settings.spot_check_handed_out
        begun = bool(self.answers or self._handed_out)
        # A tagger that is left out later still tells the strata apart, so that answers stay valid.
        earlier = settings.spot_check_taggers if begun else []
        drawn_from = settings.spot_check_batches if begun else []
        # A learned combination picks among the names of one stratum, so it has to split them.
        learned = [name for name in choices.systems if layers[name].kind == "combination"]
        self.taggers = list(dict.fromkeys([*earlier, *single_taggers(study, choices), *learned]))
        self.taggers = self.taggers or list(choices.systems)
        # For the same reason, a name that once had strata of its own keeps them.
        self._apart = tuple(settings.spot_check_apart if begun else ())
        state = revisions(study), revisions(study.whole, choices.systems), study.settings.seed

        def frame() -> tuple[list[list[str]], dict[str, int], int]:
            # The batches are of the whole study, so that answers count under any selection.
            batches = _batches(
                study.whole, covered_by_all(study.whole, choices.systems), drawn_from
            )
            finished = covered_by_all(study, choices.systems)
            still = set(finished.intersection([id_ for batch in batches for id_ in batch]))
            numbers = {i: n for n, batch in enumerate(batches) for i in batch if i in still}
            return batches, numbers, len(finished)

        key = "spot check documents"
        self._batches, self.documents, self.finished_documents = get_or_compute(
            key, (state, repr(drawn_from)), frame, lambda framed: 200 * len(framed[1])
        )
        self.design = self._design()

    def _design(self) -> Design | None:
        study, choices = self.study, self.choices
        view = View.comparing(study, choices)
        layers = list(dict.fromkeys([*choices.systems, *self.taggers]))

        def build() -> Design | None:
            documents = view.annotated(layers, sorted(self.documents))
            learned = [name for name in layers if study.layer(name).kind == "combination"]
            pool = build_pool(
                documents, choices.systems, self.taggers, choices.labels, self._apart, learned
            )
            return Design(pool, study.settings.seed, self.documents) if pool.candidates else None

        def size(design: Design | None) -> int:
            return 600 * len(design.pool.candidates) if design else 0

        # While a tagger works through other documents, the pool need not be built again.
        state = (
            view.key,
            revisions(study, [*layers, view.gold], list(self.documents)),
            study.settings.seed,
        )
        key = "spot check pool", choices.systems, tuple(self.taggers), choices.labels, self._apart
        return get_or_compute((*key, hash(tuple(self.documents.items()))), state, build, size)

    @property
    def unasked_documents(self) -> int:
        """How many documents were tagged after the check began, in batches without any answer."""
        answered = {self.documents.get(name.document) for name in self.answers}
        return sum(batch not in answered for batch in self.documents.values())

    def sample(self, mode: str | None = None, design: Design | None = None) -> Sample:
        design = design or self.design
        assert design is not None
        judgements = {candidate: answer.judgement for candidate, answer in self.answers.items()}
        return Sample(design, judgements, mode or self.mode.name, self.choices.beta)

    def vote_scores(self, members: Sequence[str]) -> list[float]:
        """Returns the estimated F-score of 'at least 1', 'at least 2', ... of these systems."""
        assert self.design is not None
        design = copy(self.design)
        design.pool = design.pool.votes_of(members)
        return [float(f) for f in self.sample(design=design).estimates.scores[:, 2]]

    def evidence(self, mode: str | None = None) -> Evidence:
        sample = self.sample(mode)
        enough = sample.finished or len(sample.counted) >= FEWEST_ANSWERS
        shown = MODES[mode] if mode else self.mode
        documents, answers = len(self.documents), len(sample.counted)
        return Evidence("answers", sample.estimates, shown, documents, answers, enough)

    def answer(
        self, candidate: PooledName, judgement: Judgement, fix: Mention | None = None
    ) -> None:
        self.save({candidate: Answer(judgement, fix)})

    def save(self, answers: Mapping[PooledName, Answer]) -> None:
        """Saves the answers, with what the questions were drawn from."""
        names = self.design.names.tolist() if self.design else []
        with self.study.transaction():
            self.study.settings.update(
                spot_check_taggers=self.taggers,
                spot_check_batches=self._batches,
                spot_check_apart=sorted({*self._apart, *names} - {0}),
                spot_check_handed_out=self._handed_out,
            )
            save_answers(self.study, answers)

    def hand_out(self, count: int) -> list[PooledName]:
        """Returns the next questions, which will still count if more is tagged in the meantime."""
        questions = self.sample().upcoming(count)
        self._handed_out = True
        self.save({})
        return questions


def _batches(study: Study, finished: pd.Index, saved: Sequence[list[str]]) -> list[list[str]]:
    """The documents to draw on. Those finished later join as a batch with queues of its own.

    Adding them to the old queues would put unanswered names ahead of the answered ones.
    """
    used = finished.isin([id_ for batch in saved for id_ in batch])
    room = MOST_CHARACTERS - catalogue(study)["length"].reindex(finished[used]).sum()
    if room > 0 and (~used).sum() * 4 >= max(1, used.sum()):
        return [*saved, bounded_sample(study, finished[~used], room)]
    return list(saved)
