"""What the next click is likely to need, put in the cache in steps that write nothing."""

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


def other_lenses(study: Study) -> Iterator[object]:
    """Compare as it is, and with one lens more or less."""
    if choices := _worth_it(study):
        yield from _compare(study, choices)
        for name in COMMON:
            if choices.gold or not lenses()[name].needs_gold:
                switched = tuple({*choices.lenses} ^ {name})
                yield from _compare(study, replace(choices, lenses=switched))


def later_pages(study: Study) -> Iterator[object]:
    """Errors, Verdict and the networks. These steps are longer."""
    if not (choices := _worth_it(study)):
        return
    yield from map(import_module, SLOW_IMPORTS)
    if choices.gold and len((comparison := standard_comparison(study, choices)).documents):
        yield from (items(comparison, system) for system in choices.systems)
        yield gold_evidence(study, choices)
    ids = covered_by_all(study, list(choices.systems)).tolist()
    unit = study.settings.get("tie unit", "sentence")
    yield from (network(study, choices, layer, ids, unit) for layer in choices.systems)


def _worth_it(study: Study) -> Choices | None:
    """Not while a tagger needs the machine, nor where one step would take seconds."""
    choices, small = Choices.saved(study), catalogue(study)["length"].sum() <= MOST_CHARACTERS
    return choices if choices.systems and small and not busy(study) else None


def _compare(study: Study, choices: Choices) -> Iterator[object]:
    for layer in filter(None, (choices.gold, *choices.systems)):
        yield next(View(study, choices).batches([layer]), None)
    yield findings(study, choices)
    if choices.gold:
        comparison = Comparison(study, choices)
        yield from (comparison.counts(system) for system in choices.systems)
        yield comparison.scores()
    yield Heatmap(study, choices, Arrangement.saved(study, choices))
