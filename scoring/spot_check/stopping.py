"""When a spot check may stop, by a rule that holds however often it is looked at.

A 95% interval that is looked at after every answer will sooner or later show a lead that is not
there. A confidence sequence (Howard et al. 2021) is wider, and holds at all times at once.
"""

from functools import cached_property
from math import log, sqrt

import numpy as np

from scoring.scores import Floats
from scoring.uncertainty import Estimates

MARGIN = 2.0
"""A tagger is safe to take if no other beats it by more than this many points."""
RISK = 0.05
_TIGHTEST_AT = 12
"""The mixture's prior, in answers. The bounds are tightest at about eight times as many."""


def widening(answers: int) -> float:
    """Returns how many standard errors Robbins's normal mixture bound spans, on one side."""
    growth = 1 + max(1, answers) / _TIGHTEST_AT
    return sqrt(growth / (growth - 1) * 2 * log(1 + sqrt(growth) / (2 * RISK)))


class Race:
    """What can be said of the gaps between systems after so many answers."""

    def __init__(self, estimates: Estimates, answers: int) -> None:
        self._estimates, self._answers = estimates, answers

    @cached_property
    def _least_leads(self) -> Floats:
        """By how much the system of each row leads that of each column, at the least.

        The model's estimate or the answers at face value, whichever is less, go into it.
        """
        estimates = self._estimates
        scores = [estimates.scores, *([] if estimates.also is None else [estimates.also])]
        leads = np.min([table[:, 2, None] - table[None, :, 2] for table in scores], axis=0)
        f = estimates.draws[:, :, 2]
        errors = (f[:, :, None] - f[:, None, :]).std(axis=0)
        return np.asarray(leads - widening(self._answers) * errors)

    def most_behind(self, system: str) -> float:
        """Returns by how many points some other system may yet beat this one."""
        return float(-self._least_leads[self._estimates.systems.index(system)].min())

    @cached_property
    def safe(self) -> list[str]:
        """The systems that are within `MARGIN` of the best, the highest first."""
        return [name for name in self._estimates.ranking if self.most_behind(name) <= MARGIN]
