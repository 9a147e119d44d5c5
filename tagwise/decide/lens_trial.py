"""What the scores against a gold would be with one more lens."""

from dataclasses import replace
from typing import NamedTuple

from scoring.scores import Floats
from scoring.uncertainty import Estimates, paired_bootstrap
from tagwise.decide.evidence import (
    Evidence,
    gold_evidence,
    kept_evidence,
    scored_units,
    standard_comparison,
)
from tagwise.decide.spot_check import MOST_CHARACTERS, bounded_sample
from tagwise.query.choices import Choices
from tagwise.store.study import Study


class LensTrial(NamedTuple):
    estimates: Estimates
    sampled: bool


def try_lens(study: Study, choices: Choices, lens: str) -> LensTrial:
    """Returns the scores as they would be with the lens.

    A lens goes through every mention, which takes minutes in a large study. There it is tried on a
    sample, and the change that it makes, with its uncertainty, is added to the whole's scores.
    """
    tried = replace(choices, lenses=(*choices.lenses, lens))
    comparison = standard_comparison(study, choices)
    sample = bounded_sample(study, comparison.documents, MOST_CHARACTERS)
    if len(sample) == len(comparison.documents):
        return LensTrial(gold_evidence(study, tried).estimates, sampled=False)

    def work_out() -> Evidence:
        whole = gold_evidence(study, choices)
        scores, draws = _bootstrap(study, tried, sample)
        scores_before, draws_before = _bootstrap(study, choices, sample)
        shifted = replace(
            whole.estimates,
            scores=(whole.estimates.scores + scores - scores_before).clip(0, 100),
            draws=whole.estimates.draws + draws - draws_before,
        )
        return replace(whole, estimates=shifted, units=None)

    evidence = kept_evidence(study, tried, ("lens trial", study.settings.seed), work_out)
    return LensTrial(evidence.estimates, sampled=True)


def _bootstrap(study: Study, choices: Choices, ids: list[str]) -> tuple[Floats, Floats]:
    """The scores in these documents, and their draws. Equal documents get equal resamples."""
    comparison = standard_comparison(study, choices)
    scorer = comparison.view.scorer(comparison.gold, comparison.systems, ids)
    return paired_bootstrap(scored_units(scorer, choices, comparison.mode, ids), choices.beta)
