"""How well a spot check picks a tagger and knows its precision, with the gold answering.

python -m benchmarks.spot_check DATA [--corpus NAME...] [--labels PER PER,LOC] [--pairs]

It drives the page's own sampler and estimator. There are two peers with as many answers: a simple
stratified estimator, and annotating whole random documents. `ideal` tells how hard the case is.
`P error` and `P width` are means over the taggers, in points. The corpora are:

  biographies  under the lenses anchor and annotated-only
  hipe         HIPE-2020 English, the gold and four submissions
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from contextlib import redirect_stdout
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import norm

from scoring.counting import Scorer
from scoring.modes import MODES
from scoring.scores import Score, from_counts, measures, recall_share
from scoring.spot_check.pool import ESTIMATED_MODES
from scoring.spot_check.sample import Design, Sample
from scoring.uncertainty import NEGLIGIBLE
from tagwise.cli import main as tagwise
from tagwise.corpus.model import Annotation
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.spot_check import SpotCheck
from tagwise.query.choices import Choices
from tagwise.query.short_names import short_names
from tagwise.query.view import View
from tagwise.store.study import Study


def load(corpus, data, path):
    """The study, and the choices under which it is scored."""
    if corpus == "hipe":
        folder = data / "hipe/hipe2020-en"
        for file in [*folder.glob("gold/*.tsv"), *sorted(folder.glob("submissions/*.tsv"))]:
            name = "gold" if file.parent.name == "gold" else file.name.split("_")[0]
            assert tagwise(["add", str(path), str(file), "--as", name]) == 0
        study = Study(path)
        # A HIPE file has several columns of tags; the first one keeps the bare name.
        return study, Choices(
            "gold", tuple(n for n in study.layers() if n.isalnum() and n != "gold")
        )
    assert tagwise(["add", str(path), str(data / "dutch-biographies/biographies.zip")]) == 0
    study = Study(path)
    return study, replace(Choices.saved(study), lenses=("anchor", "annotated-only"))


def judge(candidate, gold):
    """What a user who thinks like the gold would answer."""
    _, start, end, label = candidate
    if any(m[:3] == (start, end, label) for m in gold):
        return "right"
    if any(m.label == label and m.start < end and start < m.end for m in gold):
        return "extent"
    return "label" if any(m[:2] == (start, end) for m in gold) else "wrong"


def simulate(study, choices, trials, answers):
    """One row of results, in percent of the trials."""
    gold = gold_evidence(study, choices)
    view = View(study, choices)
    check = SpotCheck(study, choices)
    documents = list(view.annotated([choices.gold, *choices.systems], sorted(check.documents)))
    assert len(documents) == len(check.documents) == gold.documents
    truth = {d.id: layers[choices.gold].mentions for d, layers in documents}

    right, wrong, missed = gold.units.sum(axis=0).T
    in_pool = _real_names_in_pool(documents, choices)
    pooled = measures(right, right + wrong, np.float64(in_pool), choices.beta)
    real = gold.estimates.scores[:, 2]
    good = real >= real.max() - NEGLIGIBLE

    pool, accepted = check.design.pool, ("right", "extent" if choices.mode == "partial" else "")
    correct = np.array([judge(c, truth[c.document]) in accepted for c in pool.candidates])
    outcomes = defaultdict(list)
    for seed in range(trials):
        design, given, stop = Design(pool, seed), {}, None
        while True:
            sample = Sample(design, given, choices.mode, choices.beta)
            if stop is None and given and len(given) % 20 == 0 and sample.settled:
                stop = good[sample.estimates.scores[:, 2].argmax()]
            if len(given) == answers or (candidate := sample.next()) is None:
                break
            given[candidate] = judge(candidate, truth[candidate.document])
        low, high = sample.estimates.intervals()
        held = ((low - 1e-9 <= pooled) & (pooled <= high + 1e-9)).mean(axis=0)
        outcomes["good pick"].append(good[sample.estimates.scores[:, 2].argmax()])
        outcomes["simple"].append(good[_simply_stratified(pool, correct, answers, choices, seed)])
        outcomes["documents"].append(good[_by_documents(gold.units, answers, choices.beta, seed)])
        for measure, share in zip("PRF", held, strict=True):
            outcomes[f"{measure} held"].append(share)
        outcomes["P error"].append(abs(sample.estimates.scores - pooled)[:, 0].mean() / 100)
        outcomes["P width"].append((high - low)[:, 0].mean() / 100)
        outcomes["F width"].append((high - low)[:, 2].mean() / 100)
        outcomes["told to stop"].append(stop is not None)
        outcomes["good when told"] += [] if stop is None else [stop]
    return {
        "names": len(pool.candidates),
        "gold in pool": 100 * in_pool / (right + missed)[0],
        "lead": real.max() - np.sort(real)[-2],
        "ideal": _ideal(pool, correct, answers, choices, good),
        **{name: 100 * np.mean(values) if values else np.nan for name, values in outcomes.items()},
    }


def _real_names_in_pool(documents, choices):
    union = [
        Annotation(tuple(m for name in choices.systems for m in layers[name].mentions))
        for _, layers in documents
    ]
    gold = [layers[choices.gold] for _, layers in documents]
    counts = Scorer([d for d, _ in documents], gold, {"": union}).count("", MODES[choices.mode])
    return Score.of(counts[counts.label.isin(choices.labels)]).tp


def _simply_stratified(pool, correct, answers, choices, seed):
    """Strata by who found a name; answers by size, a fifth as many where all taggers agree."""
    random, shares = np.random.default_rng(seed), pool.shares[choices.mode]
    found_by = pool.shares["exact"].weights[:, : len(pool.systems)] > 0
    patterns, stratum = np.unique(found_by, axis=0, return_inverse=True)
    wanted = np.bincount(stratum) * np.where(patterns.all(axis=1), 0.2, 1)
    quotas = np.diff(np.round(np.cumsum([0, *wanted]) * answers / wanted.sum())).astype(int)
    totals = 0
    for number, quota in enumerate(quotas):
        rows = np.flatnonzero(stratum == number)
        asked = correct[random.permutation(rows)[:quota]]
        totals += (asked.sum() + 0.5) / (len(asked) + 1) * shares.weights[rows].sum(axis=0)
    right, missed = np.split(totals, 2)
    return measures(right, shares.found, right + missed, choices.beta)[:, 2].argmax()


def _ideal(pool, correct, answers, choices, good):
    """How often a stratified sample would put the best tagger ahead of its nearest worse rival, if
    it knew those two and each stratum's variance beforehand (Neyman allocation, normal errors)."""
    shares, share = pool.shares[choices.mode], recall_share(choices.beta)
    right, missed = np.split(shares.weights, 2, axis=1)
    totals = share * (correct @ (right + missed)) + (1 - share) * shares.found
    f = correct @ right / totals
    effect = (right - share * (right + missed) * f) / totals
    best, rival = np.where(good, f, -1).argmax(), np.where(good, -1, f).argmax()
    on_gap = pd.Series(correct * (effect[:, best] - effect[:, rival])).groupby(pool.stratum_of)
    error = (on_gap.size() * on_gap.std(ddof=0)).sum() / answers**0.5
    return 100 * norm.cdf((f[best] - f[rival]) / max(error, 1e-12))


def _by_documents(units, names, beta, seed):
    shuffled = np.random.default_rng(seed).permutation(units)
    enough = np.searchsorted(shuffled[:, 0, [0, 2]].sum(axis=1).cumsum(), names) + 1
    return from_counts(shuffled[:enough].sum(axis=0), beta)[:, 2].argmax()


def _cases(study, choices, options):
    short = short_names(study)
    groups = combinations(choices.systems, 2) if options.pairs else [choices.systems]
    for systems, mode, labels in product(groups, options.mode, options.labels):
        case = {"taggers": "+".join(map(short.get, systems)), "mode": mode, "labels": labels}
        yield case, replace(choices, systems=systems, mode=mode, labels=tuple(labels.split(",")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test corpora")
    corpora = ["biographies", "hipe"]
    parser.add_argument("--corpus", nargs="+", choices=corpora, default=corpora)
    parser.add_argument("--labels", nargs="+", default=["PER", "LOC", "ORG", "PER,LOC,ORG"])
    parser.add_argument("--mode", nargs="+", choices=ESTIMATED_MODES, default=["exact"])
    parser.add_argument("--pairs", action="store_true", help="each two taggers, not all at once")
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--answers", type=int, default=100)
    options = parser.parse_args()
    rows = []
    for corpus in options.corpus:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            study, choices = load(corpus, options.data, Path(folder) / "study.tagwise")
            with study:
                for case, chosen in _cases(study, choices, options):
                    row = simulate(study, chosen, options.trials, options.answers)
                    rows.append({"corpus": corpus, **case, **row})
                    print(*(f"{v:.1f}" if isinstance(v, float) else v for v in rows[-1].values()))
    print(pd.DataFrame(rows).round(1).to_string(index=False))


if __name__ == "__main__":
    main()
