"""Which answers count, what they say about each system, and what to ask next."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from scoring.scores import Floats, measures, recall_share
from scoring.spot_check.missed import Found, MissedNames, near_miss_draws, unmarked_draws
from scoring.spot_check.pool import Pool, PooledName, sums_by
from scoring.spot_check.rates import Prior, Rates
from scoring.spot_check.stopping import Race
from scoring.spot_check.unmarked import WORD, UnmarkedWords
from scoring.uncertainty import KNOWN_WITHIN, NEGLIGIBLE, RESAMPLES, Estimates
from tagwise.corpus.model import Mention

Judgement = Literal["right", "wrong", "extent", "label", "unsure"]
"""`extent` is a name with this label that starts or ends elsewhere; `label` has another label. Of
a word that no tagger marked, `right` says that it is part of a name."""

FEWEST_ANSWERS = 20
FEWEST_WORDS = 5
"""From so many answers about unmarked words on, recall is of all names."""
SURE = 0.95
_USUAL_WORDS, _MORE_WORDS = (40, 4 / 9), (70, 1.0)
"""Up to so many questions about words, there are so many for each about a name. There are more
once two of them have turned up a name."""
_WORDS_LATER = 0.1
_MOST_REPEATS = 3
"""A frequent name is asked about more often than this only when no other name is left."""
_FOR_PRECISION = 0.2
"""How much the systems' precision weighs in what is asked, against the choice between them."""
_AIM = 0.95 * KNOWN_WITHIN
"""The width to which the questions try to bring the intervals of precision, on average."""
_DRAWS = RESAMPLES // 2


class Answer(NamedTuple):
    judgement: Judgement
    fix: Mention | None = None
    """The name as it should have been, if the judge said."""


class Design:
    """A pool that is not empty, in its order of asking. `batch_of` numbers documents' batches."""

    def __init__(
        self,
        pool: Pool,
        seed: int,
        batch_of: Mapping[str, int] | None = None,
        words: UnmarkedWords | None = None,
    ) -> None:
        self.pool, self.words = pool, words
        self.queues = pool.queues(seed, batch_of or {})
        self.word_queues = words.queues(seed, batch_of or {}) if words else []
        self.sizes = np.bincount(pool.stratum_of)
        self.prior = Prior(pool.strata)
        self.names = np.array([stratum.name for stratum in pool.strata])
        self.labels = np.array([stratum.label for stratum in pool.strata])
        has_rival = np.array([s.other_extent or s.other_label for s in pool.strata])
        self.kinds = has_rival + np.array([stratum.outvoted for stratum in pool.strata], int)
        """Of each stratum, for near misses: it has no rival, a rival, or one with more votes."""


class Sample:
    """The answers that count, the scores that they give, and the next questions.

    An answer counts when all before it in its queue are answered too, or are `handed_out` to
    someone. That makes the answers in each queue a simple random sample of it, whatever has
    happened to the taggers, labels or lenses since. Any other answer waits until its turn comes.

    `awaited` are questions that are planned for as if they had come out as expected.
    """

    def __init__(
        self,
        design: Design,
        answers: Mapping[PooledName, Answer],
        mode: str,
        beta: float,
        handed_out: Collection[PooledName] = (),
        awaited: Mapping[PooledName, float] | None = None,
    ) -> None:
        self._design, self._answers, self._mode, self._beta = design, answers, mode, beta
        self._handed_out, self._awaited = handed_out, awaited or {}
        self._pool = pool = design.pool
        taken = {*answers, *handed_out, *self._awaited}
        self._given = given = {pool.rows[name] for name in taken if name in pool.rows}
        self._heads = {
            stratum: [list(takewhile(given.__contains__, q)) for q in design.queues[stratum]]
            for stratum in set(pool.stratum_of[list(given)].tolist())
        }
        self._word_heads = [
            list(takewhile(taken.__contains__, queue.questions)) for queue in design.word_queues
        ]
        reached = np.array([r for heads in self._heads.values() for h in heads for r in h], int)
        self._reached = len(reached)
        self._open = design.sizes > np.bincount(
            pool.stratum_of[reached], minlength=len(design.sizes)
        )
        names = design.names[pool.stratum_of[reached]]
        self._times_asked = (design.names[:, None] == names[names != 0]).sum(axis=1)
        in_turn = [pool.candidates[row] for row in reached.tolist()]
        words = [word for head in self._word_heads for word in head]
        self.words_drawn = sum(word in answers for word in words)
        self.drawn = self.words_drawn + sum(name in answers for name in in_turn)
        """How many answers came in their turn, about names and about words."""
        self.counted = [pool.rows[name] for name in in_turn if self._tells(name)]
        """Rows of the pool. Names that the judge was unsure of are taken to be like the rest."""
        self.words = [word for word in words if word in answers and self._tells(word)]
        """The unmarked words whose answers count."""
        self._right = right = np.array([self._rightness(pool.candidates[r]) for r in self.counted])
        strata, shares = pool.stratum_of[self.counted], pool.shares[mode]
        asked = np.bincount(strata, minlength=len(design.sizes))
        hits = np.bincount(strata, right, len(asked)).astype(float)
        self._rates = Rates(design.prior, hits, asked.astype(float))
        self._plain = np.where(asked, hits / asked.clip(min=1), self._rates.mean.round())
        self._predicted, self._left = shares.found, design.sizes - asked
        self._unknown = shares.sums.copy()
        np.subtract.at(self._unknown, strata, shares.weights[self.counted])
        self._expected = right @ shares.weights[self.counted] + self._rates.mean @ self._unknown

    def _tells(self, question: PooledName) -> bool:
        answer = self._answers.get(question)
        return answer.judgement != "unsure" if answer else question in self._awaited

    def _rightness(self, name: PooledName) -> float:
        if name not in self._answers:
            return self._awaited[name]
        good = ("right", "extent") if self._mode == "partial" else ("right",)
        return float(self._answers[name].judgement in good)

    @property
    def size(self) -> int:
        """How many answers count, about names and about words."""
        return len(self.counted) + len(self.words)

    @property
    def finished(self) -> bool:
        """Whether no question is left."""
        return not self._open.any() and not self._word_is_due()

    @property
    def enough(self) -> bool:
        """Whether there are enough answers to trust the intervals."""
        return self.size >= FEWEST_ANSWERS or (self.finished and not self._is_waiting)

    @property
    def _is_waiting(self) -> bool:
        return any(
            name not in self._answers and name in self._pool.rows for name in self._handed_out
        )

    @property
    def of_all_names(self) -> bool:
        """Whether recall is of all names, and not only of those that some tagger found."""
        words = self._design.words
        return words is not None and len(self.words) >= min(FEWEST_WORDS, words.size)

    # Scores

    @cached_property
    def _right_left(self) -> Floats:
        """Draws of how many of each stratum's unjudged names are right."""
        random = np.random.default_rng(0)
        return np.asarray(random.binomial(self._left, self._rates.draw(_DRAWS, random)), float)

    @cached_property
    def estimates(self) -> Estimates:
        """Each system's scores. Answered names count as they are, others by their stratum's rate.

        The model doubts that any stratum is all right or all wrong, which sells a near-perfect
        tagger short. So the intervals also reach to the answers taken at face value.
        """
        return self.estimates_for(None)

    def estimates_for(self, label: str | None) -> Estimates:
        """Returns the `estimates` for the names with one label, or else for all."""
        shares = self._pool.shares[self._mode]
        expected, draws, plain = self._totals(label)
        missed, missed_draws, plainly_missed = self._missed_by_all(label)
        found = shares.sums[self._design.labels == label, : len(self._pool.systems)]
        predicted = self._predicted if label is None else found.sum(axis=0)

        def scores(totals: Floats, missed_by_all: float | Floats) -> Floats:
            right, lacking = np.split(totals, 2, axis=-1)
            return measures(right, predicted, right + lacking + missed_by_all, self._beta)

        tables = (
            scores(expected, missed),
            scores(draws, missed_draws[:, None]),
            scores(plain, plainly_missed),
        )
        return Estimates(self._pool.systems, *tables)

    def answers_about(self, label: str) -> int:
        """Returns how many of the answers that count are about names with this label."""
        return sum(self._pool.candidates[row].label == label for row in self.counted)

    def real_names(self, label: str) -> tuple[float, float, float]:
        """Returns how many names with this label the texts hold, with a 95% interval."""
        expected, draws, _ = self._totals(label)
        missed, missed_draws, _ = self._missed_by_all(label)
        columns = [0, len(self._pool.systems)]  # What the first system has, and what it lacks.
        value = float(expected[columns].sum() + missed)
        low, high = np.percentile(draws[:, columns].sum(axis=1) + missed_draws, [2.5, 97.5])
        return value, min(float(low), value), max(float(high), value)

    def _totals(self, label: str | None) -> tuple[Floats, Floats, Floats]:
        """Each system's right and missed names in the pool: expected, drawn, and at face value."""
        wanted = np.ones(len(self._left)) if label is None else self._design.labels == label
        weights = self._pool.shares[self._mode].weights[self.counted]
        known = (self._right * wanted[self._pool.stratum_of[self.counted]]) @ weights
        unknown, drawn = self._unknown * wanted[:, None], self._right_left / self._left.clip(min=1)
        return (
            known + self._rates.mean @ unknown,
            known + drawn @ unknown,
            known + self._plain @ unknown,
        )

    def _missed_by_all(self, label: str | None = None) -> tuple[float, Floats, float]:
        """The names (with this label) that no tagger has: expected, drawn, and at face value."""
        words = self._design.words
        if words is None or not self.of_all_names:
            return 0.0, np.zeros(_DRAWS), 0.0
        missed, random = MissedNames(self._pool, words, self._mode), np.random.default_rng(1)

        def share(found: Found) -> float:
            return found.share if label in (None, found.label) else 0.0

        near = self._near_misses(missed)
        kinds, shares = [kind for kind, _ in near], [share(found) for _, found in near]
        wrong_left = sums_by((self._left - self._right_left).T, self._design.kinds, 3).T
        expected = np.bincount(self._design.kinds, self._left * (1 - self._rates.mean), 3)
        rates, rate_draws = near_miss_draws(shares, kinds, wrong_left, random)
        value, draws = (
            sum(shares) + expected @ rates,
            sum(shares) + (wrong_left * rate_draws).sum(1),
        )
        plain = (
            sum(shares) + np.bincount(self._design.kinds, self._left * (1 - self._plain), 3) @ rates
        )
        if self.words:
            weights = np.array([words.weight(*word[:3]) for word in self.words])
            hits = np.array([share(self._in_word(missed, word)) for word in self.words])
            left = max(0.0, words.total - weights.sum())
            unmarked, unmarked_spread = unmarked_draws(hits, weights, left, _DRAWS, random)
            value, draws, plain = value + unmarked, draws + unmarked_spread, plain + unmarked
        return float(value), draws, float(plain)

    def _near_misses(self, missed: MissedNames) -> list[tuple[int, Found]]:
        """The kind of each wrong candidate, with its share in a name that no tagger has.

        Without the name as it should be, that is known only if nothing else overlaps it.
        """
        near = []
        for row, right in zip(self.counted, self._right, strict=True):
            candidate, kind = (
                self._pool.candidates[row],
                self._design.kinds[self._pool.stratum_of[row]],
            )
            if right or candidate not in self._answers:
                continue
            judgement, fix = self._answers[candidate]
            if fix:
                near.append((kind, missed.near(candidate, fix)))
            elif judgement == "wrong":
                near.append((kind, Found(0, candidate.label)))
            elif judgement == "extent" and not kind:
                near.append((kind, Found(1, candidate.label)))
        return near

    def _in_word(self, missed: MissedNames, word: PooledName) -> Found:
        judgement, fix = self._answers[word]
        if judgement == "wrong":
            return Found(0, WORD)
        return missed.unmarked(word, fix or Mention(word.start, word.end, WORD))

    # Stopping

    @cached_property
    def race(self) -> Race:
        return Race(self.estimates, len(self.counted))

    @property
    def choice_settled(self) -> bool:
        """Whether the leader is safe to take, however often that has been looked at."""
        return self.enough and self.estimates.ranking[0] in self.race.safe

    @property
    def settled(self) -> bool:
        """Whether the choice is settled, and the leader's precision is known."""
        known = self.estimates.known(self.estimates.ranking[0], "precision")
        return (self.finished and not self._is_waiting) or (self.choice_settled and known)

    # Asking

    def next(self) -> PooledName | None:
        """Returns a word if one is due, or else the next name where an answer tells most."""
        return next(iter(self._next_questions(1)), None)

    def upcoming(self, count: int, at_once: int = 1) -> list[PooledName]:
        """Returns the next questions, chosen as if each answer before them came out as expected.

        Once there are many, one more changes little, so they are chosen several at a time.
        """
        awaited = {name: self._expectation(name) for name in self._handed_out}
        questions: list[PooledName] = []
        while len(questions) < count:
            sample = Sample(self._design, self._answers, self._mode, self._beta, (), awaited)
            most = min(max(at_once, 1 + len(questions) // 50), count - len(questions))
            if not (more := sample._next_questions(most)):
                break
            questions += more
            awaited |= {name: self._expectation(name) for name in more}
        return questions

    def _expectation(self, question: PooledName) -> float:
        row = self._pool.rows.get(question)
        return 0.0 if row is None else float(self._rates.mean[self._pool.stratum_of[row]])

    def _next_questions(self, count: int) -> list[PooledName]:
        if self._word_is_due():
            queue, done = self._word_place()
            return [queue[done]]
        rows = self._next_rows(count) if self._open.any() else []
        return [self._pool.candidates[row] for row in rows]

    def _word_is_due(self) -> bool:
        asked = sum(map(len, self._word_heads))
        if asked == sum(len(queue.questions) for queue in self._design.word_queues):
            return False
        names = sum(self._answers[word].judgement != "wrong" for word in self.words)
        most, share = _MORE_WORDS if names >= 2 else _USUAL_WORDS
        wanted = min(share * self._reached, most + _WORDS_LATER * (self._reached - most / share))
        if not self._open.any():
            wanted = max(wanted, FEWEST_WORDS, min(most, 2 * self._reached))
        return asked + 1 <= wanted + 0.5

    def _word_place(self) -> tuple[list[PooledName], int]:
        """The queue that has had the fewest questions for its weight, and how many that is."""
        queues = zip(self._design.word_queues, map(len, self._word_heads), strict=True)
        open_ = [(queue, done) for queue, done in queues if done < len(queue.questions)]
        queue, done = min(open_, key=lambda place: (place[1] + 0.5) / place[0].total)
        return queue.questions, done

    def _next_rows(self, count: int) -> Sequence[int]:
        """Returns at most so many rows: the next in line in the strata that are worth most."""
        # The same words again are dull to judge, and tell little about all the other names.
        worth = np.where(self._open, (self._worth() + 1e-12) / (1 + self._times_asked) ** 2, 0)
        if (fresh := self._open & (self._times_asked < _MOST_REPEATS)).any():
            worth *= fresh
        if self._reached < len(self._given):
            # A question that lets waiting answers count is worth those as well.
            for stratum in filter(self._open.__getitem__, self._heads):
                worth[stratum] *= 1 + self._waiting_behind(stratum)
        best = np.argsort(-worth, kind="stable")[: min(count, np.count_nonzero(worth))].tolist()
        places, each = map(self._place, best), count // len(best)
        rows = (row for queue, done in places for row in queue[done : done + each])
        return [row for row in rows if row not in self._given]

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
