"""A study's spot check: the documents that it draws on, and the user's answers."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import partial

import numpy as np
import pandas as pd

from scoring.lenses.annotated_only import ANNOTATED_ONLY
from scoring.lenses.edges import TITLES_LENS, TRIM
from scoring.modes import MODES
from scoring.spot_check.likely_names import likely_names
from scoring.spot_check.pool import ESTIMATED_MODES, PooledName, build_pool
from scoring.spot_check.sample import Answer, Design, Judgement, Sample
from scoring.spot_check.unmarked import WORD, TextWords, UnmarkedWords, by_document
from tagwise.compare.offset_audit import marked_parts
from tagwise.corpus.model import Annotation, Mention
from tagwise.corpus.regions import Regions, shared_regions
from tagwise.decide.evidence import Evidence, single_taggers
from tagwise.decide.stated_answers import through_lenses
from tagwise.judgements.answers import handed_out, save_answers, saved_answers
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.choices import Choices
from tagwise.query.versions import revisions
from tagwise.query.view import View
from tagwise.store.judgements import OWNER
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
        self.answers, self.handed_out = self.answers_through(choices.lenses), handed_out(study)
        settings, layers = study.settings, study.layers()
        begun = bool(self.answers or settings.spot_check_handed_out)
        # A tagger that is left out later still tells the strata apart, so that answers stay valid.
        earlier = settings.spot_check_taggers if begun else []
        drawn_from = settings.spot_check_batches if begun else []
        # A learned combination picks among the names of one stratum, so it has to split them.
        learned = [name for name in choices.systems if layers[name].kind == "combination"]
        self.taggers = list(dict.fromkeys([*earlier, *single_taggers(study, choices), *learned]))
        self.taggers = self.taggers or list(choices.systems)
        # For the same reason, a name that once had strata of its own keeps them.
        self._apart = tuple(settings.spot_check_apart if begun else ())
        # And the words keep their weights, which follow from the first taggers and labels.
        first = settings.spot_check_word_taggers if begun else []
        self._learned_from = (
            (first, settings.spot_check_word_labels)
            if first
            else (self.taggers, list(choices.labels))
        )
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

    def answers_through(self, lenses: Collection[str]) -> dict[PooledName, Answer]:
        """Returns the answers as those of these lenses show them that move a name's edges."""
        options = self.choices.lens_options
        moving = (lens for lens in (TRIM, TITLES_LENS) if lens.name in lenses)
        seen = [(lens, {**lens.defaults, **options.get(lens.name, {})}) for lens in moving]
        return through_lenses(self.study, saved_answers(self.study), seen)

    def _design(self) -> Design | None:
        study, choices = self.study, self.choices
        view = View.comparing(study, choices)
        layers = list(dict.fromkeys([*choices.systems, *self.taggers]))

        def build() -> Design | None:
            documents = list(
                view.annotated([*layers, *filter(None, [view.gold])], sorted(self.documents))
            )
            learned = [name for name in layers if study.layer(name).kind == "combination"]
            pool = build_pool(
                documents, choices.systems, self.taggers, choices.labels, self._apart, learned
            )
            if not pool.candidates:
                return None
            texts = {document.id: document.text for document, _ in documents}
            regions = {d.id: self._regions(view, d.id, by_layer) for d, by_layer in documents}
            words = UnmarkedWords(self._weighed_words(), texts, pool.candidates, regions)
            return Design(pool, study.settings.seed, self.documents, words)

        def size(design: Design | None) -> int:
            return (
                600 * len(design.pool.candidates) + 40 * design.words.size
                if design and design.words
                else 0
            )

        # While a tagger works through other documents, the pool need not be built again.
        state = (
            view.key,
            revisions(study, [*layers, view.gold], list(self.documents)),
            study.settings.seed,
            repr(self._learned_from),
        )
        key = "spot check pool", choices.systems, tuple(self.taggers), choices.labels, self._apart
        return get_or_compute((*key, hash(tuple(self.documents.items()))), state, build, size)

    def _regions(self, view: View, id_: str, layers: Mapping[str, Annotation]) -> Regions:
        """The parts of a text in which the taggers' names are seen. None is all of it."""
        gold = layers.get(view.gold or "") if ANNOTATED_ONLY.name in self.choices.lenses else None
        marked = marked_parts(gold, stops_early=True) if gold else None
        return shared_regions(view.parts.get(id_), marked)

    def _weighed_words(self) -> dict[str, TextWords]:
        """Each batch is weighed by itself and whole, so that no later text or selection counts."""
        study, (taggers, labels) = self.study.whole, self._learned_from
        view, known = View(study, Choices(lenses=("anchor",))), catalogue(study).index
        weighed: dict[str, TextWords] = {}
        for batch in self._batches:
            if ids := sorted(known.intersection(batch)):
                weighed |= get_or_compute(
                    ("word weights", hash(tuple(ids)), tuple(labels)),
                    (view.key, revisions(study, taggers, ids)),
                    partial(_weigh_words, view, taggers, labels, ids),
                    lambda texts: sum(400 + 24 * len(text.weight) for text in texts.values()),
                )
        return weighed

    @property
    def unasked_documents(self) -> int:
        """How many documents were tagged after the check began, in batches without any answer."""
        answered = {self.documents.get(name.document) for name in self.answers}
        return sum(batch not in answered for batch in self.documents.values())

    def can_ask(self, question: PooledName) -> bool:
        """Says whether it is a question under the present choices."""
        design = self.design
        if design is None or design.words is None or question.document not in self.documents:
            return False
        is_word = question.label == WORD and design.words.weight(*question[:3]) > 0
        return is_word or question in design.pool.rows

    def sample(self, mode: str | None = None, design: Design | None = None) -> Sample:
        design = design or self.design
        assert design is not None
        return Sample(
            design, self.answers, mode or self.mode.name, self.choices.beta, self.handed_out
        )

    def vote_scores(self, members: Sequence[str]) -> list[float]:
        """Returns the estimated F-score of 'at least 1', 'at least 2', ... of these systems."""
        assert self.design is not None
        design = copy(self.design)
        design.pool = design.pool.votes_of(members)
        return [float(f) for f in self.sample(design=design).estimates.scores[:, 2]]

    def evidence(self, mode: str | None = None) -> Evidence:
        sample = self.sample(mode)
        return Evidence(
            "answers",
            sample.estimates,
            MODES[mode] if mode else self.mode,
            len(self.documents),
            sample.size,
            sample.enough,
            of_all_names=sample.of_all_names,
            safe=tuple(sample.race.safe) if sample.choice_settled else (),
        )

    def answer(
        self,
        candidate: PooledName,
        judgement: Judgement,
        fix: Mention | None = None,
        judge: str = OWNER,
    ) -> None:
        self.save({candidate: Answer(judgement, fix)}, judge)

    def save(self, answers: Mapping[PooledName, Answer], judge: str = OWNER) -> None:
        with self.study.transaction():
            self.keep_design()
            save_answers(self.study, answers, judge)

    def keep_design(self, *, handed_out: bool = False) -> None:
        """Saves what the questions are drawn from, so that they count whatever is tagged later."""
        settings, names = self.study.settings, self.design.names.tolist() if self.design else []
        settings.update(
            spot_check_taggers=self.taggers,
            spot_check_batches=self._batches,
            spot_check_apart=sorted({*self._apart, *names} - {0}),
            spot_check_word_taggers=self._learned_from[0],
            spot_check_word_labels=self._learned_from[1],
            spot_check_handed_out=handed_out or settings.spot_check_handed_out,
        )


def _weigh_words(
    view: View, taggers: Sequence[str], labels: Sequence[str], ids: list[str]
) -> dict[str, TextWords]:
    texts, marked = [], []
    for document, layers in view.annotated(taggers, ids):
        mentions = (m for layer in layers.values() for m in layer.mentions if m.label in labels)
        texts.append(document.text)
        marked.append([(m.start, m.end) for m in mentions if m.inside(document.text)])
    return by_document(ids, likely_names(texts, marked))


def _batches(study: Study, finished: pd.Index, saved: Sequence[list[str]]) -> list[list[str]]:
    """The documents to draw on. Those finished later join as a batch with queues of its own.

    Adding them to the old queues would put unanswered names ahead of the answered ones.
    """
    used = finished.isin([id_ for batch in saved for id_ in batch])
    room = MOST_CHARACTERS - catalogue(study)["length"].reindex(finished[used]).sum()
    if room > 0 and (~used).sum() * 4 >= max(1, used.sum()):
        return [*saved, bounded_sample(study, finished[~used], room)]
    return list(saved)
