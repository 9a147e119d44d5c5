"""What the next click is likely to need, worked out in short steps so that it is in the cache."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from tagwise.scoring.lenses import COMMON, lenses
from tagwise.study.catalogue import catalogue, covered_by_all
from tagwise.study.checkup import findings
from tagwise.study.choices import Choices
from tagwise.study.comparison import Comparison
from tagwise.study.decision.evidence import gold_evidence, standard_comparison
from tagwise.study.decision.names import network
from tagwise.study.decision.spot_check import MOST_CHARACTERS
from tagwise.study.heatmap import Arrangement, Heatmap
from tagwise.study.items import items
from tagwise.study.store import Study
from tagwise.study.tagging import busy
from tagwise.study.view import View

SLOW_IMPORTS = ("scipy.special", "scipy.optimize", "scipy.stats", "networkx")
"""Libraries that pages import when they first need them."""


def likely_next(study: Study) -> Iterator[object]:
    """Compare as it is and with one lens more or less, then the later pages. Writes nothing.

    There are no steps while a tagger needs the machine, or where one step would take seconds.
    """
    choices = Choices.saved(study)
    if not choices.systems or catalogue(study)["length"].sum() > MOST_CHARACTERS or busy(study):
        return
    yield from _compare(study, choices)
    for name in COMMON:
        if choices.gold or not lenses()[name].needs_gold:
            yield from _compare(study, replace(choices, lenses=(*{*choices.lenses} ^ {name},)))
    yield from map(import_module, SLOW_IMPORTS)
    yield from _later_pages(study, choices)


def _later_pages(study: Study, choices: Choices) -> Iterator[object]:
    if choices.gold and len((comparison := standard_comparison(study, choices)).documents):
        yield from (items(comparison, system) for system in choices.systems)
        yield gold_evidence(study, choices)
    ids = covered_by_all(study, list(choices.systems)).tolist()
    unit = study.settings.get("tie unit", "sentence")
    yield from (network(study, choices, layer, ids, unit) for layer in choices.systems)


def _compare(study: Study, choices: Choices) -> Iterator[object]:
    for layer in filter(None, (choices.gold, *choices.systems)):
        yield next(View(study, choices).batches([layer]), None)
    yield findings(study, choices)
    if choices.gold:
        comparison = Comparison(study, choices)
        yield from (comparison.counts(system) for system in choices.systems)
        yield comparison.scores()
    yield Heatmap(study, choices, Arrangement.saved(study, choices))
