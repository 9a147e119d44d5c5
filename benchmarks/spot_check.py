"""How well a spot check knows precision and recall, and when it may stop, with the gold answering.

python -m benchmarks.spot_check DATA scores [--corpus NAME...] [--mode partial]
python -m benchmarks.spot_check DATA stopping [--corpus NAME...] [--pairs]

It drives the page's own sampler and estimator, on the corpora in `gold_corpora`. Errors and widths
are means over the taggers, in points, and the rest is in percent of the trials.

`scores` gives 130 answers. Its peer is recall among the names found, from the same answers.
`stopping` looks after every answer. Its peer stops when 95% sure of being within a point.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.gold_corpora import CORPORA, judge, load
from scoring.spot_check.pool import ESTIMATED_MODES
from scoring.spot_check.sample import SURE, Design, Sample
from scoring.spot_check.stopping import MARGIN
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.spot_check import SpotCheck
from tagwise.query.short_names import short_names
from tagwise.query.view import View


class Case:
    """A corpus and its taggers, with their true scores."""

    def __init__(self, study, choices):
        self.choices, check = choices, SpotCheck(study, choices)
        gold = gold_evidence(study, choices)
        assert len(check.documents) == gold.documents
        self.real, self._design = gold.estimates.scores, check.design
        annotated = View(study, choices).annotated([choices.gold], sorted(check.documents))
        self._truth = {d.id: layers[choices.gold].mentions for d, layers in annotated}

    def design(self, seed, *, words=True):
        return Design(self._design.pool, seed, words=self._design.words if words else None)

    def sample(self, design, answers):
        return Sample(design, answers, self.choices.mode, self.choices.beta)

    def answer(self, question):
        return judge(question, self._truth[question.document], self.choices.labels)

    def is_good(self, system):
        scores = self.real[:, 2]
        return scores[self.choices.systems.index(system)] >= scores.max() - MARGIN


def scores(case, seed, answers):
    design, given = case.design(seed), {}
    while len(given) < answers and (questions := case.sample(design, given).upcoming(5, 2)):
        given |= {question: case.answer(question) for question in questions}
    estimates = case.sample(design, given).estimates
    low, high = estimates.intervals()
    errors = estimates.scores - case.real
    held = (low - 1e-9 <= case.real) & (case.real <= high + 1e-9)
    found_only = case.sample(case.design(seed, words=False), given).estimates.scores
    return {
        "R error": abs(errors[:, 1]).mean(),
        "R bias": errors[:, 1].mean(),
        "R width": (high - low)[:, 1].mean(),
        "peer's R error": abs(found_only - case.real)[:, 1].mean(),
        "P error": abs(errors[:, 0]).mean(),
        "F error": abs(errors[:, 2]).mean(),
        **{f"{measure} held": 100 * held[:, n].mean() for n, measure in enumerate("PRF")},
        "good pick": 100 * case.is_good(estimates.ranking[0]),
    }


def stopping(case, seed, answers):
    design, given, row = case.design(seed), {}, {"stopped": 0}
    while len(given) < answers and (question := (sample := case.sample(design, given)).next()):
        if sample.enough:
            estimates, leader = sample.estimates, sample.estimates.ranking[0]
            if estimates.known(leader, "precision") and estimates.chance_near_best(leader) >= SURE:
                row.setdefault("peer good", 100 * case.is_good(leader))
            if sample.settled:
                good = all(map(case.is_good, sample.race.safe))
                return row | {"stopped": 100, "then good": 100 * good, "after": len(given)}
        given[question] = case.answer(question)
    return row


def _cases(study, choices, options):
    short = short_names(study)
    groups = combinations(choices.systems, 2) if options.pairs else [choices.systems]
    for systems, mode, labels in product(groups, options.mode, options.labels):
        name = {"taggers": "+".join(map(short.get, systems))[:40], "mode": mode, "labels": labels}
        chosen = replace(choices, systems=systems, mode=mode, labels=tuple(labels.split(",")))
        yield name, Case(study, chosen)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test corpora")
    parser.add_argument("what", choices=["scores", "stopping"])
    parser.add_argument("--corpus", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--labels", nargs="+", default=["PER,LOC,ORG"])
    parser.add_argument("--mode", nargs="+", choices=ESTIMATED_MODES, default=["exact"])
    parser.add_argument("--pairs", action="store_true", help="each two taggers, not all at once")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--answers", type=int, help="default: 130, or at most 300 for stopping")
    options = parser.parse_args()
    trial, usual = (scores, 130) if options.what == "scores" else (stopping, 300)
    threadpool_limits(1)
    rows = []
    for corpus in options.corpus:
        with tempfile.TemporaryDirectory() as folder:
            study, choices = load(corpus, options.data, Path(folder) / "study.tagwise")
            with study:
                for name, case in _cases(study, choices, options):
                    outcomes = defaultdict(list)
                    for seed in range(options.trials):
                        for key, value in trial(case, seed, options.answers or usual).items():
                            outcomes[key].append(value)
                    second, best = np.sort(case.real[:, 2])[-2:]
                    means = {key: np.mean(values) for key, values in outcomes.items()}
                    rows.append({"corpus": corpus, **name, "lead": best - second, **means})
                    shown = (f"{v:.1f}" if isinstance(v, float) else v for v in rows[-1].values())
                    print(*shown, file=sys.stderr)
    print(pd.DataFrame(rows).round(1).to_string(index=False))


if __name__ == "__main__":
    main()
