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
from tagwise.study.decision.examples import examples
from tagwise.study.decision.names import network
from tagwise.study.decision.spot_check import MOST_CHARACTERS
from tagwise.study.decision.votes import prospects
from tagwise.study.heatmap import Arrangement, Heatmap
from tagwise.study.items import items
from tagwise.study.store import Study
from tagwise.study.tagging import busy
from tagwise.study.view import View

Steps = Iterator[object]

SLOW_IMPORTS = ("scipy.special", "scipy.optimize", "scipy.stats", "networkx")
"""Libraries that pages import when they first need them."""


def other_choices(study: Study, page: str, *, lenses_first: bool = False) -> Steps:
    """The page in another mode, or with one lens more or less. Other pages lead to Compare."""
    if not (choices := _worth_it(study)):
        return
    needs = _NEEDS.get(page, _compare)
    modes = standard_comparison(study, choices).modes if needs is _errors and choices.gold else []
    by_mode = [replace(choices, mode=mode.name) for mode in modes]
    by_lens = [
        replace(choices, lenses=tuple({*choices.lenses} ^ {name}))
        for name in COMMON
        if choices.gold or not lenses()[name].needs_gold
    ]
    for other in (choices, *(by_lens + by_mode if lenses_first else by_mode + by_lens)):
        yield from needs(study, other)


def other_pages(study: Study) -> Steps:
    """Some of these steps are long."""
    if choices := _worth_it(study):
        yield from map(import_module, SLOW_IMPORTS)
        for needs in _NEEDS.values():
            yield from needs(study, choices)
        yield from _scores(study, replace(choices, counting="paper"))


def _worth_it(study: Study) -> Choices | None:
    """Not while a tagger needs the machine, nor where one step would take seconds."""
    choices, small = Choices.saved(study), catalogue(study)["length"].sum() <= MOST_CHARACTERS
    return choices if choices.systems and small and not busy(study) else None


def _scores(study: Study, choices: Choices) -> Steps:
    """Every page has the panel of lenses, which shows their effect on the scores."""
    for layer in filter(None, (choices.gold, *choices.systems)):
        yield next(View(study, choices).batches([layer]), None)
    yield findings(study, choices)
    if choices.gold:
        comparison = Comparison(study, choices)
        yield from (comparison.counts(system) for system in choices.systems)
        yield comparison.scores()


def _compare(study: Study, choices: Choices) -> Steps:
    yield from _scores(study, choices)
    yield Heatmap(study, choices, Arrangement.saved(study, choices))


def _errors(study: Study, choices: Choices) -> Steps:
    yield from _scores(study, choices)
    if choices.gold:
        yield from (items(standard_comparison(study, choices), s) for s in choices.systems)


def _verdict(study: Study, choices: Choices) -> Steps:
    yield from _scores(study, choices)
    if choices.gold and len((comparison := standard_comparison(study, choices)).documents):
        yield (evidence := gold_evidence(study, choices))
        for mode in comparison.modes:
            if not mode.on_tokens:
                yield gold_evidence(study, replace(choices, mode=mode.name))
        yield examples(study, choices, "gold", evidence.estimates.ranking[0])
        yield prospects(study, choices, evidence)


def _networks(study: Study, choices: Choices) -> Steps:
    yield from _scores(study, choices)
    ids = covered_by_all(study, list(choices.systems)).tolist()
    unit = study.settings.get("tie unit", "sentence")
    yield from (network(study, choices, layer, ids, unit) for layer in choices.systems)


_NEEDS = {
    "compare": _compare,
    "errors": _errors,
    "runs": _errors,
    "verdict": _verdict,
    "network": _networks,
}
