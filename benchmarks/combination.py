"""How good a learned combination is, and whether its intervals hold.

python -m benchmarks.combination [--corpus biographies hipe] [--trials 20] [--answers 100]
                                 [--questions page|sheet|random]

The gold answers yes or no, and the combination learns from those answers alone. The questions come
one by one as on the page, all at once as in a spreadsheet, or at random from all names that were
found. Scores are exact micro F1 against the whole gold. `held` is how often the spot check's 95%
interval for the combination contains its true precision, recall and F1, with recall among the names
that some tagger found; it means little for random questions, most of which the spot check sets
aside. `from gold` learns from the gold, and is cross-validated.
"""

import argparse
import random
import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.biographies import DATA
from benchmarks.gold_corpora import load
from scoring.scores import measures
from scoring.spot_check.sample import Answer, Design, Sample
from tagwise.decide.combination import add_combination
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.spot_check import SpotCheck
from tagwise.derived.votes import add_vote
from tagwise.judgements.answers import start_over
from tagwise.query.view import View


def questions(design, real, number, way, seed):
    if way == "random":
        return random.Random(seed).sample(design.pool.candidates, number)
    if way == "sheet":
        return Sample(design, {}, "exact", 1).upcoming(number)
    given = {}
    while len(given) < number:
        name = Sample(design, given, "exact", 1).next()
        given[name] = Answer("right" if name in real else "wrong")
    return list(given)


def trial(study, choices, real, seed, options):
    start_over(study)
    study.settings.seed = seed
    check = SpotCheck(study, choices)
    names_only = Design(check.design.pool, seed)
    asked = questions(names_only, real, options.answers, options.questions, seed)
    check.save({name: Answer("right" if name in real else "wrong") for name in asked})
    both = replace(
        choices, systems=(*choices.systems, add_combination(study, choices, from_gold=False))
    )
    gold, check = gold_evidence(study, both), SpotCheck(study, both)
    right, wrong, _ = gold.units.sum(axis=0)[-1]
    pooled = np.float64(len(real.intersection(check.design.pool.candidates)))
    truth = measures(right, right + wrong, pooled, 1)
    estimates = check.sample().estimates
    low, high = (bound[-1] for bound in estimates.intervals())
    return {
        "combination": gold.estimates.scores[-1, 2],
        **{
            f"{m} held": 100.0 * (a <= x <= b)
            for m, a, x, b in zip("PRF", low, truth, high, strict=True)
        },
        "F bias": estimates.scores[-1, 2] - truth[2],
        "F width": high[2] - low[2],
    }


def compare(study, choices, options):
    seen = View(study, choices).annotated([choices.gold])
    real = {(d.id, *m[:3]) for d, own in seen if own for m in own[choices.gold].mentions}

    def best(*systems):
        return gold_evidence(study, replace(choices, systems=systems)).estimates.scores[:, 2].max()

    rows = pd.DataFrame(
        [trial(study, choices, real, seed, options) for seed in range(options.trials)]
    )
    votes = [add_vote(study, choices, choices.systems, n) for n in (2, 3)]
    return {
        "best tagger": best(*choices.systems),
        "best vote of all": best(*votes),
        **rows.mean(),
        "sd": rows["combination"].std(),
        "from gold": best(add_combination(study, choices, from_gold=True)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = ["biographies", "hipe"]
    parser.add_argument("--corpus", nargs="+", choices=corpora, default=corpora)
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--questions", choices=["page", "sheet", "random"], default="page")
    options, results = parser.parse_args(), {}
    for corpus in options.corpus:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            study, choices = load(corpus, DATA, Path(folder) / "study.tagwise")
            with study:
                results[corpus] = compare(study, choices, options)
    print(pd.DataFrame(results).round(1).to_string())


if __name__ == "__main__":
    main()
