"""Which vote of the best taggers would beat them all."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.counting import COUNTS, Scorer
from scoring.scores import from_counts
from scoring.voting import vote
from tagwise.corpus.model import Annotation
from tagwise.decide.evidence import Evidence, single_taggers, standard_comparison
from tagwise.decide.spot_check import SpotCheck, bounded_sample
from tagwise.query.cache import get_or_compute
from tagwise.query.choices import Choices
from tagwise.store.study import Study


class Prospect(NamedTuple):
    """A combination that is not stored yet, and by how many points it beats the best candidate."""

    members: tuple[str, ...]
    at_least: int
    gain: float


def prospects(study: Study, choices: Choices, evidence: Evidence) -> list[Prospect]:
    """Returns union, vote and unanimous of the three best single taggers, best first.

    On a large corpus the gain comes from a sample of documents.
    """
    singles = single_taggers(study, choices)
    best = [name for name in evidence.estimates.ranking if name in singles][:3]
    members = tuple(name for name in singles if name in best)
    if len(members) < 2 or evidence.source == "agreement" or not evidence.enough:
        return []
    if evidence.source == "answers":
        scores = SpotCheck(study, choices).vote_scores(members)
        gains = [score - evidence.estimates.scores[:, 2].max() for score in scores]
    else:
        gains = _gains_on_gold(study, choices, members, evidence.estimates.ranking[0])
    layers = study.layers()
    stored = [layers[name] for name in choices.systems if set(layers[name].inputs) == set(members)]
    have = {layer.provenance.get("at_least") for layer in stored}
    missing = [Prospect(members, k, float(g)) for k, g in enumerate(gains, 1) if k not in have]
    return sorted(missing, key=lambda prospect: -prospect.gain)


def _gains_on_gold(
    study: Study, choices: Choices, members: tuple[str, ...], leader: str
) -> list[float]:
    comparison = standard_comparison(study, choices)
    if comparison.without_offsets:
        return []

    def count() -> list[pd.DataFrame]:
        """By label: the leader's counts, then those of each vote."""
        ids = bounded_sample(study, comparison.documents)
        needed = [comparison.gold, *{leader, *members}]
        batch = list(comparison.view.annotated(needed, ids))
        systems = {"0": [layers[leader] for _, layers in batch]} | {
            str(k): [Annotation(vote(d.text, [a[name] for name in members], k)) for d, a in batch]
            for k in range(1, len(members) + 1)
        }
        scorer = Scorer([d for d, _ in batch], [a[comparison.gold] for _, a in batch], systems)
        tables = (scorer.count(name, comparison.mode) for name in systems)
        return [table.groupby("label")[COUNTS].sum() for table in tables]

    key = "vote prospects", comparison.mode.name, members, leader, study.settings.seed
    tables = get_or_compute(key, comparison.state, count, lambda sums: 2_000 * len(sums))
    sums = [table[table.index.isin(choices.labels)].to_numpy(float).sum(axis=0) for table in tables]
    base, *scores = from_counts(np.array(sums), choices.beta)[:, 2].tolist()
    return [value - base for value in scores]
