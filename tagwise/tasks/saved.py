"""Each task's evaluation, as the user set it up. The settings' names begin with the task's."""

from collections.abc import Callable, Sequence
from typing import Any

from scoring.lenses import lenses
from scoring.tasks.slots import Query
from tagwise.corpus.facts import HOP, slot_key
from tagwise.query.choices import Choices, likely_gold
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.tasks.content import Content, content_layers
from tagwise.tasks.graph_maps import saved_options
from tagwise.tasks.linking import MATCHES, Linking, linking_layers
from tagwise.tasks.slots import Slots, slot_layers, slots_in

LAYERS: dict[str, Callable[[Study], list[str]]] = {
    "linking": linking_layers,
    "slots": slot_layers,
    "content": content_layers,
}


def saved_linking(study: Study) -> Linking:
    settings, maps = study.settings, saved_options(study)
    gold, systems = _roles(study, "linking")
    usable = [
        name
        for name, lens in lenses().items()
        if name in settings.linking_lenses
        and (lens.task == "ner" or name in maps)
        and (gold or not lens.needs_gold)
    ]
    mode = settings.linking_mode
    choices = Choices(
        labels=tuple(settings.linking_labels),
        mode=mode if mode in MATCHES else "exact",
        lenses=tuple(usable),
        lens_options={**settings.lens_options, **maps},
        label_map=settings.label_map,
    )
    return Linking(study, gold, systems, choices, settings.linking_counts_nil)


def saved_slots(study: Study) -> Slots:
    """Returns the slot evaluation as the user set it up.

    Until the user picks some, the queried slots are those that the gold fills.
    """
    settings = study.settings
    gold, systems = _roles(study, "slots")
    slots: Sequence[Any] = settings.slots_queried or slots_in(study, [gold] if gold else systems)
    keys = set(map(slot_key, slots))
    single = (slot for slot in settings.slots_single if slot_key(slot) in keys)
    query = Query(tuple(slots), tuple(single), settings.slots_gold_entities)
    return Slots(study, gold, systems, query)


def add_two_hops(evaluation: Slots, first: str, second: str) -> None:
    slots = [*evaluation.query.slots, f"{first} {HOP} {second}"]
    evaluation.study.settings.slots_queried = list(dict.fromkeys(slots))


def saved_content(study: Study) -> Content:
    return Content(study, *_roles(study, "content"))


def _roles(study: Study, task: str) -> tuple[str | None, tuple[str, ...]]:
    """Returns the task's gold, and as systems all other layers that the user has not left out."""
    names, known = LAYERS[task](study), study.layers(None)
    gold = study.settings.get(Saved.task_gold.of(task), study.settings.gold)
    if gold != "" and gold not in names:
        gold = likely_gold({name: known[name] for name in names})
    hidden = study.settings[Saved.task_left_out.of(task)]
    return gold or None, tuple(name for name in names if name != gold and name not in hidden)
