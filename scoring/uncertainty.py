"""Scores with their uncertainty, and what follows from it for a choice between systems."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.scores import Floats, from_counts

MEASURES = ("precision", "recall", "f")
NEGLIGIBLE = 1.0
"""A difference in F-score, in points, that is not worth more work."""
KNOWN_WITHIN = 20.0
"""A rate is stated as known once its interval is narrower than this many points."""
RESAMPLES = 2_000
_GROUPS = 1_000


class Lead(NamedTuple):
    """How far one system's F-score is ahead of another's, with a 95% interval."""

    points: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        """Whether the whole interval lies above zero, as it is shown: to one decimal."""
        return self.low >= 0.05


@dataclass(frozen=True, slots=True)
class Estimates:
    """`scores` is systems by `MEASURES`, in percent. `draws` holds many plausible such tables."""

    systems: tuple[str, ...]
    scores: Floats
    draws: Floats
    also: Floats | None = None
    """Another estimate of `scores`, which their intervals must include."""
    room: tuple[float, ...] = ()
    """For each system, the share of its errors that it may not really make. Whatever is said of a
    system allows for that where it would change the answer, and never counts on it."""

    @property
    def _at_best(self) -> Floats:
        room = np.array(self.room or [0], dtype=np.float64)[:, None]
        return self.draws + room * (100 - self.draws)

    @property
    def ranking(self) -> list[str]:
        return [self.systems[i] for i in np.argsort(-self.scores[:, 2], kind="stable")]

    def f(self, system: str) -> float:
        return float(self.scores[self.systems.index(system), 2])

    def intervals(self) -> Floats:
        """Returns the low and the high ends of the 95% intervals, each shaped like `scores`."""
        low = np.percentile(self.draws, 2.5, axis=0).clip(0, 100)
        high = np.percentile(self._at_best, 97.5, axis=0).clip(0, 100)
        ends = np.stack([low, high, self.scores, self.scores if self.also is None else self.also])
        return np.stack([ends.min(axis=0), ends.max(axis=0)])

    def with_range(self, system: str, measure: str) -> tuple[float, float, float]:
        """Returns one of a system's `MEASURES`, and the low and the high end of its interval."""
        at = self.systems.index(system), MEASURES.index(measure)
        low, high = self.intervals()
        return float(self.scores[at]), float(low[at]), float(high[at])

    def known(self, system: str, measure: str, within: float = KNOWN_WITHIN) -> bool:
        """Says whether the interval is narrow enough for the estimate to be worth stating."""
        _, low, high = self.with_range(system, measure)
        return high - low < within

    def lead(self, system: str, over: str) -> Lead:
        first, second = self.systems.index(system), self.systems.index(over)
        f, at_best = self.draws[:, :, 2], self._at_best[:, :, 2]
        low = np.percentile(f[:, first] - at_best[:, second], 2.5).clip(-100, 100)
        high = np.percentile(at_best[:, first] - f[:, second], 97.5).clip(-100, 100)
        return Lead(self.f(system) - self.f(over), float(low), float(high))

    def chance_near_best(self, system: str) -> float:
        """Returns the share of draws in which no other system is more than `NEGLIGIBLE` ahead."""
        row = self.systems.index(system)
        others = np.delete(self._at_best[:, :, 2], row, axis=1).max(axis=1, initial=-np.inf)
        return float(np.mean(self.draws[:, row, 2] >= others - NEGLIGIBLE))

    def table(self) -> pd.DataFrame:
        """Returns a row a system, best first: each measure, and its `_low` and `_high`."""
        parts = dict(zip(("", "_low", "_high"), (self.scores, *self.intervals()), strict=True))
        columns = {
            measure + ending: values[:, column]
            for column, measure in enumerate(MEASURES)
            for ending, values in parts.items()
        }
        return pd.DataFrame(columns, index=pd.Index(self.systems, name="system")).loc[self.ranking]


def paired_bootstrap(counts: Floats, beta: float, seed: int = 0) -> tuple[Floats, Floats]:
    """Scores and their draws, from counts shaped units by systems by TP, FP and FN.

    Every system gets the same resample of units. Very many units are first dealt at random into
    groups, which leaves the variance of a sum as it was. A bootstrap of few units is too narrow,
    so the draws are spread by the factor that sets Student's interval apart from the normal one.
    With fewer than two units nothing is known, and the draws cover every score.
    """
    from scipy.special import ndtri, stdtrit

    scores = from_counts(counts.sum(axis=0), beta)
    if len(counts) < 2:
        anything = np.random.default_rng(seed).uniform(-10, 110, (RESAMPLES, *scores.shape))
        return scores, anything.clip(0, 100)
    order, times = _resamples(len(counts), seed)
    units = times.shape[1]
    counts = np.add.reduceat(counts[order], np.arange(units) * len(counts) // units)
    draws = from_counts(np.tensordot(times.astype(np.float64), counts, 1), beta)
    spread = np.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.975) / ndtri(0.975)
    return scores, scores + spread * (draws - scores)


@lru_cache(maxsize=2)
def _resamples(units: int, seed: int) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """The order in which units fill the groups, and how often each resample takes each group."""
    random = np.random.default_rng(seed)
    order = random.permutation(units) if units > _GROUPS else np.arange(units)
    groups = min(units, _GROUPS)
    picks = random.integers(groups, size=(RESAMPLES, groups))
    picks += groups * np.arange(RESAMPLES)[:, None]
    times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    return order, times.astype(np.uint16)


class RankTest(NamedTuple):
    """In how many units a system scores better and worse than another, and Wilcoxon's p."""

    better: int
    worse: int
    p: float


def signed_rank_test(first: Floats, second: Floats, beta: float) -> RankTest:
    """Compares two systems' F-scores unit by unit. Each is units by TP, FP and FN."""
    from scipy.stats import wilcoxon

    # Where the gold has nothing, finding nothing is perfect.
    a, b = (np.where(c.any(axis=1), from_counts(c, beta)[:, 2], 100) for c in (first, second))
    gaps = np.round(a - b, 9)
    gaps = gaps[gaps != 0]
    p = float(wilcoxon(gaps).pvalue) if len(gaps) else 1.0
    return RankTest(int((gaps > 0).sum()), int((gaps < 0).sum()), p)
