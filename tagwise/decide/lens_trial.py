"""What the scores against a gold would be with one more lens."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.scores import Floats
from scoring.uncertainty import Estimates, paired_bootstrap
from tagwise.decide.evidence import gold_evidence, standard_comparison, summed_by_document
from tagwise.decide.spot_check import MOST_CHARACTERS, bounded_sample
from tagwise.query.cache import get_or_compute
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

    def work_out() -> Estimates:
        whole = gold_evidence(study, choices).estimates
        (scores, draws), (scores_before, draws_before) = (
            paired_bootstrap(_counts(study, each, sample), choices.beta)
            for each in (tried, choices)
        )
        return replace(
            whole,
            scores=(whole.scores + scores - scores_before).clip(0, 100),
            draws=whole.draws + draws - draws_before,
        )

    key = "lens trial", choices.gold, choices.systems, choices.labels, choices.mode, choices.beta
    state = standard_comparison(study, tried).state, study.settings.seed
    estimates = get_or_compute(key, state, work_out, lambda result: result.draws.nbytes)
    return LensTrial(estimates, sampled=True)


def _counts(study: Study, choices: Choices, ids: list[str]) -> Floats:
    """TP, FP and FN in the chosen labels, for each of these documents and each system."""
    comparison = standard_comparison(study, choices)
    scorer = comparison.view.scorer(comparison.gold, comparison.systems, ids)
    tables = (scorer.count(system, comparison.mode) for system in comparison.systems)
    chosen = (table[table["label"].isin(choices.labels)] for table in tables)
    return np.stack([summed_by_document(table, pd.Index(ids)) for table in chosen], axis=1)
