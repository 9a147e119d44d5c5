"""Which answers count, what they say about each system, and what to ask next."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Literal

import numpy as np

from scoring.scores import Floats, measures, recall_share
from scoring.spot_check.pool import Pool, PooledName
from scoring.spot_check.rates import Prior, Rates
from scoring.uncertainty import KNOWN_WITHIN, NEGLIGIBLE, RESAMPLES, Estimates

Judgement = Literal["right", "wrong", "extent", "label", "unsure"]
"""`extent` is a name with this label that starts or ends elsewhere; `label` has another label."""

FEWEST_ANSWERS = 20
SURE = 0.95
_MOST_REPEATS = 3
"""A frequent name is asked about more often than this only when no other name is left."""
_FOR_PRECISION = 0.2
"""How much the systems' precision weighs in what is asked, against the choice between them."""
_AIM = 0.95 * KNOWN_WITHIN
"""The width to which the questions try to bring the intervals of precision, on average."""


class Design:
    """A pool that is not empty, in its order of asking. `batch_of` numbers documents' batches."""

    def __init__(self, pool: Pool, seed: int, batch_of: Mapping[str, int] | None = None) -> None:
        self.pool = pool
        self.queues = pool.queues(seed, batch_of or {})
        self.sizes = np.bincount(pool.stratum_of)
        self.prior = Prior(pool.strata)
        self.names = np.array([stratum.name for stratum in pool.strata])


class Sample:
    """The answers that count, the scores that they give, and the next questions.

    An answer counts when all before it in its queue are answered too. That makes the answers in
    each queue a simple random sample of it, whatever has happened to the taggers, labels or lenses
    since. Any other answer waits until its turn comes.

    `awaited` are rows that have been put on a list of questions, with their chance of being right.
    """

    def __init__(
        self,
        design: Design,
        answers: Mapping[PooledName, Judgement],
        mode: str,
        beta: float,
        awaited: Mapping[int, float] | None = None,
    ) -> None:
        self._design, self._answers, self._mode, self._beta = design, answers, mode, beta
        self._pool = pool = design.pool
        self._given = given = {pool.rows[c]: a for c, a in answers.items() if c in pool.rows}
        awaited = awaited or {}
        given.update(dict.fromkeys(awaited, "right"))
        self._heads = {
            stratum: [list(takewhile(given.__contains__, q)) for q in design.queues[stratum]]
            for stratum in set(pool.stratum_of[list(given)].tolist())
        }
        drawn = np.array([r for heads in self._heads.values() for h in heads for r in h], dtype=int)
        self._open = design.sizes > np.bincount(pool.stratum_of[drawn], minlength=len(design.sizes))
        self.drawn = len(drawn)
        names = design.names[pool.stratum_of[drawn]]
        self._times_asked = (design.names[:, None] == names[names != 0]).sum(axis=1)
        self.counted = [row for row in drawn.tolist() if given[row] != "unsure"]
        """Rows of the pool. Names that the user was unsure of are taken to be like the rest."""
        good = ("right", "extent") if mode == "partial" else ("right",)
        right = np.array([awaited.get(row, given[row] in good) for row in self.counted], float)
        strata, shares = pool.stratum_of[self.counted], pool.shares[mode]
        asked = np.bincount(strata, minlength=len(design.sizes))
        hits = np.bincount(strata, right, len(asked)).astype(float)
        self._rates = Rates(design.prior, hits, asked.astype(float))
        self._plain = np.where(asked, hits / asked.clip(min=1), self._rates.mean.round())
        self._predicted, self._left = shares.found, design.sizes - asked
        self._unknown = shares.sums.copy()
        np.subtract.at(self._unknown, strata, shares.weights[self.counted])
        self._known = right @ shares.weights[self.counted]
        self._expected = self._known + self._rates.mean @ self._unknown

    @property
    def finished(self) -> bool:
        return not self._open.any()

    @cached_property
    def estimates(self) -> Estimates:
        """Each system's scores. Answered names count as they are, others by their stratum's rate.

        The model doubts that any stratum is all right or all wrong, which sells a near-perfect
        tagger short. So the intervals also reach to the answers taken at face value.
        """
        random = np.random.default_rng(0)
        right = random.binomial(self._left, self._rates.draw(RESAMPLES // 2, random))
        totals = self._known + right / self._left.clip(min=1) @ self._unknown
        plain = self._known + self._plain @ self._unknown
        scores, draws, also = map(self._scores, (self._expected, totals, plain))
        return Estimates(self._pool.systems, scores, draws, also)

    @property
    def choice_settled(self) -> bool:
        """Whether more answers are unlikely to put another system clearly ahead of the leader."""
        leader = self.estimates.ranking[0]
        sure = self.estimates.chance_near_best(leader) >= SURE
        return self.finished or (sure and len(self.counted) >= FEWEST_ANSWERS)

    @property
    def settled(self) -> bool:
        """Whether the choice is settled, and the leader's precision is known."""
        known = self.estimates.known(self.estimates.ranking[0], "precision")
        return self.finished or (self.choice_settled and known)

    def next(self) -> PooledName | None:
        """Returns the next in line in the stratum where an answer tells most."""
        return None if self.finished else self._pool.candidates[self._next_rows(1)[0]]

    def upcoming(self, count: int) -> list[PooledName]:
        """Returns the next questions, chosen as if each answer before them came out as expected."""
        awaited: dict[int, float] = {}
        sample = self
        while len(awaited) < count and not sample.finished:
            # Once there are many, one more changes little, so they are chosen several at a time.
            rows = sample._next_rows(min(1 + len(awaited) // 50, count - len(awaited)))
            awaited |= {row: self._rates.mean[self._pool.stratum_of[row]] for row in rows}
            sample = Sample(self._design, self._answers, self._mode, self._beta, awaited)
        return [self._pool.candidates[row] for row in awaited]

    def _next_rows(self, count: int) -> Sequence[int]:
        """Returns at most so many rows: the next in line in the strata that are worth most."""
        # The same words again are dull to judge, and tell little about all the other names.
        worth = np.where(self._open, (self._worth() + 1e-12) / (1 + self._times_asked) ** 2, 0)
        if (fresh := self._open & (self._times_asked < _MOST_REPEATS)).any():
            worth *= fresh
        if self.drawn < len(self._given):
            # A question that lets waiting answers count is worth those as well.
            for stratum in filter(self._open.__getitem__, self._heads):
                worth[stratum] *= 1 + self._waiting_behind(stratum)
        best = np.argsort(-worth, kind="stable")[: min(count, np.count_nonzero(worth))].tolist()
        places, each = map(self._place, best), count // len(best)
        rows = (row for queue, done in places for row in queue[done : done + each])
        return [row for row in rows if row not in self._given]

    def _scores(self, totals: Floats) -> Floats:
        right, missed = np.split(totals, 2, axis=-1)
        return measures(right, self._predicted, right + missed, self._beta)

    def _place(self, stratum: int) -> tuple[list[int], int]:
        """The queue of which the smallest part has been asked, and how many that is."""
        queues = self._design.queues[stratum]
        done = [len(head) for head in self._heads.get(stratum, [[]] * len(queues))]
        places = [(queue, n) for queue, n in zip(queues, done, strict=True) if n < len(queue)]
        return min(places, key=lambda place: (place[1] + 0.5) / len(place[0]))

    def _waiting_behind(self, stratum: int) -> int:
        queue, done = self._place(stratum)
        behind = queue[done + 1 : done + 1 + len(self._given)]
        return len(list(takewhile(self._given.__contains__, behind)))

    def _worth(self) -> Floats:
        """By how much one more answer would shrink the variances that matter, for each stratum.

        Those are of the gaps between the leader and each rival, the more so the likelier the
        rival is to be clearly ahead, and of each system's precision, the more so the vaguer it is.
        """
        rates, share = self._rates, recall_share(self._beta)
        right, missed = np.split(self._expected, 2)
        totals = (share * (right + missed) + (1 - share) * self._predicted).clip(min=1e-9)
        f = right / totals
        right, missed = np.split(self._unknown, 2, axis=1)
        on_f = (right - share * (right + missed) * f) / totals
        leader = int(f.argmax())
        effect = np.hstack([on_f[:, [leader]] - on_f, right / self._predicted.clip(min=1)])
        slope, left = rates.slope[:, None], self._left.clip(min=1)[:, None]
        shared = rates.covariance_with(slope * effect)
        variance = (slope * effect * (shared + effect / left)).sum(axis=0) + 1e-18
        # A stratum whose first answers are all right looks certain. To stop asking there would
        # flatter the taggers, so a quarter, the variance of a coin's toss, is added to its own.
        gain = (slope + 0.25) * (shared + effect / left) ** 2
        gain /= 1 + slope * rates.variance[:, None]
        of_gap, of_precision = np.split(np.sqrt(variance), 2)
        distance = (f[leader] - f + NEGLIGIBLE / 100) / of_gap
        doubt = of_gap * np.exp(-0.5 * np.minimum(distance, 5) ** 2)
        # Precision matters little once the intervals are narrow enough, and much until then.
        too_wide = np.minimum(400 * of_precision.mean() / _AIM, 1.2)
        vagueness = _FOR_PRECISION * of_precision * too_wide**8 / len(f)
        return np.asarray(gain @ (np.append(doubt, vagueness) / variance))
