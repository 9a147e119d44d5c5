"""Training a model on a gold, or on the passages that the user marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ner_runners.base import Settings
from ner_runners.trained import TRAINED
from ner_runners.training.lessons import Lesson, encode_lessons
from tagwise.compare.offset_audit import gold_stops_early, marked_parts
from tagwise.corpus.model import Layer, Mention
from tagwise.decide.passages import passages_in
from tagwise.errors import TagwiseError
from tagwise.jobs import policy, start
from tagwise.jobs.language import language
from tagwise.jobs.plan import stored_settings
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import covered_by_all
from tagwise.query.choices import Choices, filled_layers
from tagwise.query.coverage import without_positions
from tagwise.query.view import View
from tagwise.store.study import Study, digest
from tagwise.store.tagger_data import OPTION, data_key, drop_unused_data, save_data
from tagwise.wording import byte_size, counted, listed

FOLDS = 3
"""Each fold is a training of its own, so more would take too long on a laptop."""
MOST_CHARACTERS = 250_000
"""Of a larger gold, a random sample of about this size is learned from."""
FEWEST_NAMES = 10
ADVISED_PASSAGES = 40


def is_trained(layer: Layer) -> bool:
    """Returns whether a layer is that of a model which was trained here."""
    return (settings := stored_settings(layer)) is not None and settings.tagger == TRAINED.name


def starting_models(study: Study) -> list[str]:
    """Returns the models that training may start from, the default first. None on most servers."""
    return [model.name for model in policy.current().suggestions(TRAINED, language(study))]


def lessons(study: Study, choices: Choices) -> list[Lesson]:
    """Returns the gold's passages with their names of the chosen labels, dealt into folds.

    The passages of a document stay together if there are enough documents, as do equal passages.
    """
    if choices.gold is None:
        raise TagwiseError("There is nothing to learn from yet. Mark some passages, or add a gold.")
    lenses = choices.lenses
    if without_positions(study, [choices.gold]):
        lenses = (*lenses, "anchor")
    view, ids = View(study, replace(choices, lenses=lenses)), covered_by_all(study, [choices.gold])
    passages: list[tuple[str, Lesson]] = []
    room = MOST_CHARACTERS
    taggers = tuple(name for name in choices.systems if not is_trained(study.layer(name)))
    stops_early = gold_stops_early(study, replace(choices, systems=taggers))
    for document, layers in view.annotated([choices.gold], _in_random_order(study, ids.tolist())):
        gold, text = layers[choices.gold], document.text
        names = [m for m in gold.mentions if m.label in choices.labels and m.inside(text)]
        for first, end in passages_in(document, marked_parts(gold, stops_early=stops_early)):
            inside = (m for m in names if first <= m.start < end)
            moved = tuple(
                Mention(m.start - first, min(m.end, end) - first, m.label) for m in inside
            )
            if room > 0 and text[first:end].strip():
                passages.append((document.id, Lesson(text[first:end], first, moved, 0)))
                room -= end - first
        if room <= 0:
            break
    return _into_folds(passages)


def training_settings(study: Study, choices: Choices, model: str | None = None) -> Settings:
    """Keeps the lessons in the study, and returns the settings of a job that learns from them."""
    models = starting_models(study)
    if not models:
        raise TagwiseError(policy.NO_TRAINING)
    material = _enough_lessons(study, choices)
    options = {
        OPTION: save_data(study, encode_lessons(material)),
        "passages": len(material),
        "names": sum(len(lesson.names) for lesson in material),
        "folds": FOLDS,
    }
    return Settings(TRAINED.name, model or models[0], language(study), options)


class TrainingOffer(NamedTuple):
    """Whether there is something new to learn from, and a sentence on what or why not."""

    possible: bool
    sentence: str


def training_offer(study: Study, choices: Choices, model: str) -> TrainingOffer:
    """Says what training this model now would learn from, and what it would cost."""

    def measure() -> tuple[str, int, int]:
        material = _enough_lessons(study, choices)
        return (
            data_key(encode_lessons(material)),
            len(material),
            sum(len(lesson.text) for lesson in material),
        )

    state = View(study, choices).revisions([choices.gold, *choices.systems])
    try:
        key, count, size = get_or_compute(
            ("lessons", choices.labels, study.settings.seed), state, measure
        )
    except TagwiseError as reason:
        return TrainingOffer(False, str(reason))
    for layer in filled_layers(study).values():
        if (old := stored_settings(layer)) and (old.model, old.options.get(OPTION)) == (model, key):
            return TrainingOffer(False, "It has learned from all that is marked so far.")
    settings = Settings(TRAINED.name, model, language(study))
    download = TRAINED.download_mb(settings) if model in starting_models(study) else None
    first = f" It first downloads {byte_size(download * 1e6)}." if download else ""
    time = "some minutes" if size < MOST_CHARACTERS / 3 else "a quarter of an hour or more"
    return TrainingOffer(
        True,
        f"It will learn from {counted(count, 'passage')} of {choices.gold}, which takes {time} on "
        f"a laptop. You can go on working meanwhile.{first}",
    )


def start_training(study: Study, choices: Choices, model: str | None = None) -> str:
    """Queues the training, and then the tagging of the texts on which the candidates are compared.

    Returns the new layer's name.
    """
    try:
        settings = training_settings(study, choices, model)
        compared = {*covered_by_all(study, choices.systems), *study.covered(str(choices.gold))}
        return start(study, settings, only=compared, fit=True)
    finally:
        drop_unused_data(study)


def _enough_lessons(study: Study, choices: Choices) -> list[Lesson]:
    """Returns the `lessons`, or raises if they are too few to train and test on."""
    material = lessons(study, choices)
    names = sum(len(lesson.names) for lesson in material)
    if names < FEWEST_NAMES or len({lesson.fold for lesson in material}) < FOLDS:
        raise TagwiseError(
            f"{choices.gold} has {counted(names, 'name')} labelled {listed(choices.labels, 'or')} "
            f"in {counted(len(material), 'passage')}, which is too little to learn from. Mark more."
        )
    return material


def _in_random_order(study: Study, ids: list[str]) -> list[str]:
    salt = str(study.settings.seed)
    return sorted(ids, key=lambda id_: digest(salt + id_))


def _into_folds(passages: Sequence[tuple[str, Lesson]]) -> list[Lesson]:
    """Each document, or else each passage, goes to the fold that has least so far."""
    together = len({id_ for id_, _ in passages}) >= 2 * FOLDS
    sizes, dealt = [0] * FOLDS, []
    of_document: dict[str, int] = {}
    of_text: dict[str, int] = {}
    for id_, lesson in passages:
        fold = sizes.index(min(sizes))
        fold = of_document.setdefault(id_, fold) if together else fold
        fold = of_text.setdefault(lesson.text.strip(), fold)
        sizes[fold] += len(lesson.text)
        dealt.append(lesson._replace(fold=fold))
    return dealt
