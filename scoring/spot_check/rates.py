"""The share of right names in each stratum, given the answers so far.

There are about as many strata as answers, so strata borrow from those that resemble them: a
stratum's log-odds are a sum of effects (of its label, of who found it, of its rivals, of its looks)
and a part of its own. All have normal priors that treat every tagger alike. The posterior is
approximated by the nearest normal distribution (variational Bayes).
"""

from collections.abc import Hashable, Sequence

import numpy as np

from scoring.scores import Floats
from scoring.spot_check.pool import Stratum, sums_by
from scoring.table import Ints

_KIN, _ALONE = 1.0, 0.6
"""The prior standard deviations of the part that a stratum shares with those that differ from it
only in their words and looks, and of its own part."""
_NAME, _NAME_HERE = 2.0, 1.5
"""The same for the effect of a name that has strata of its own, and for such a stratum's part."""
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
_WEIGHTS = _WEIGHTS / _WEIGHTS.sum()


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


class Prior:
    """Assumes only that a name is likelier to be right the more taggers found it, and less likely
    if it has a rival, is part of a longer name, or looks odd."""

    def __init__(self, strata: Sequence[Stratum]) -> None:
        found_by = np.array([s.found_by for s in strata], dtype=float)
        rivals = np.array([(s.other_extent, s.other_label, s.outvoted) for s in strata], float)
        looks = np.array([(s.inside, s.odd) for s in strata], float)
        support = 2 * found_by.sum(axis=1, keepdims=True) / max(1, found_by.shape[1]) - 1
        unanimous = found_by.all(axis=1, keepdims=True)
        overall = 1.5 * np.ones_like(support)
        shared = np.hstack([overall, support, unanimous, 0.7 * (found_by - 0.5), rivals])
        labels = np.array([s.label for s in strata])
        by_label = (0.6 * shared * (labels == label)[:, None] for label in np.unique(labels))
        one_name = np.array([s.name != 0 for s in strata])
        names = _numbered([(s.label, s.name) for s in strata])
        same_name = names[:, None] == np.unique(names[one_name])
        # One name is mostly all right or all wrong. That wider spread would pull its expected
        # share towards a half, and stretching its log-odds by this factor undoes that.
        stretch = np.where(one_name, np.sqrt(1 + 0.35 * (_NAME**2 + _NAME_HERE**2)), 1)
        whose = found_by - found_by.mean(axis=1, keepdims=True)
        general = stretch[:, None] * np.hstack([shared, *by_label, 0.6 * whose, 0.7 * looks])
        against = looks.sum(axis=1) + 0.5 * rivals.any(axis=1)
        self.mean: Floats = stretch * (support[:, 0] - against)
        # Strata by effects, each scaled by its prior standard deviation.
        self._effects = np.hstack([general, _NAME * same_name])
        self._kin = _numbered([s._replace(inside=False, odd=False, name=0) for s in strata])
        self._with_kin, self._alone = _KIN * stretch, np.where(one_name, _NAME_HERE, _ALONE)
        self.variance: Floats = (self._effects**2).sum(axis=1) + self._with_kin**2 + self._alone**2

    def covariance(self, strata: Ints) -> Floats:
        """Returns the covariance of each stratum's log-odds with that of each of these strata."""
        kin = self._kin[:, None] == self._kin[strata]
        table = self._effects @ self._effects[strata].T
        table += kin * np.outer(self._with_kin, self._with_kin[strata])
        table[strata, np.arange(len(strata))] += self._alone[strata] ** 2
        return np.asarray(table)

    def covariance_with(self, weights: Floats) -> Floats:
        """Returns the covariance of each stratum's log-odds with each weighted sum (a column)."""
        with_kin = self._with_kin[:, None]
        kin = with_kin * sums_by(with_kin * weights, self._kin, 0)[self._kin]
        alone = self._alone[:, None] ** 2 * weights
        return np.asarray(self._effects @ (self._effects.T @ weights) + kin + alone)

    def deviations(self, number: int, random: np.random.Generator) -> Floats:
        """Samples how far the log-odds lie from their mean: a row a draw, a column a stratum."""
        sizes = self._effects.shape[1], self._kin.max() + 1, len(self._kin)
        effects, kin, alone = (random.standard_normal((number, size)) for size in sizes)
        shared = effects @ self._effects.T + self._with_kin * kin[:, self._kin]
        return np.asarray(shared + self._alone * alone)


def _numbered(groups: Sequence[Hashable]) -> Ints:
    """Returns a number for each, the same for those that are equal."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups])


class Rates:
    """The posterior, given how many names were `asked` about and `right` in each stratum.

    `mean` is each stratum's expected share p of right names, and `slope` the expected p(1 - p).
    """

    def __init__(self, prior: Prior, right: Floats, asked: Floats) -> None:
        self._prior = prior
        self._seen = seen = np.flatnonzero(asked)
        cross, right, asked = prior.covariance(seen), right[seen], asked[seen]
        kernel, start = cross[seen], prior.mean[seen]
        # The answers in a stratum act as one noisy reading of its log-odds.
        precision, pull = asked / 5, right - asked / 2
        for _ in range(50):
            inverse = np.linalg.inv(kernel + np.diag(1 / precision))
            weights = inverse @ (pull / precision - start)
            centre = start + kernel @ weights
            mean, slope = _expected(centre, (1 - inverse.diagonal() / precision) / precision)
            change = asked * slope - precision, right - asked * (mean - slope * centre) - pull
            if np.all(np.abs(change) < 0.01 * precision):
                break
            precision, pull = precision + 0.7 * change[0], pull + 0.7 * change[1]
        self._cross, self._gain, self._noise = cross, cross @ inverse, precision**-0.5
        self._centre = prior.mean + cross @ weights
        self.variance: Floats = prior.variance - (self._gain * cross).sum(1)
        """Of each stratum's log-odds."""
        self.mean, self.slope = _expected(self._centre, self.variance)

    def covariance_with(self, weights: Floats) -> Floats:
        """Returns the covariance of each stratum's log-odds with each weighted sum (a column)."""
        return self._prior.covariance_with(weights) - self._gain @ (self._cross.T @ weights)

    def draw(self, number: int, random: np.random.Generator) -> Floats:
        """Samples shares of right names from the posterior: a row a draw, a column a stratum."""
        free = self._prior.deviations(number, random)
        noise = self._noise * random.standard_normal((number, len(self._seen)))
        return logistic(self._centre + free - (free[:, self._seen] + noise) @ self._gain.T)


def _expected(centre: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Returns the means of p and of p(1 - p) for normal log-odds, by Gauss-Hermite quadrature."""
    shares = logistic(centre[:, None] + np.sqrt(variance.clip(min=0))[:, None] * _NODES)
    return shares @ _WEIGHTS, (shares * (1 - shares)) @ _WEIGHTS
