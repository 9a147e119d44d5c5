"""Whether the interval of a trained model's score holds for the text that was not marked.

python -m benchmarks.training_intervals [--corpus hipe] [--model NAME] [--trials 20]

In each trial, random passages of the gold count as marked, and `tagwise train` learns from them.
The verdict's 95% intervals rest on those passages alone. They hold if they contain the model's
scores on all other passages: exact, on people, places and organisations. The peer is a tagger that
learned nothing, with intervals from the same passages.
"""

import argparse
import os
import random
import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.biographies import DATA
from benchmarks.gold_corpora import load
from benchmarks.training import add_marked, run
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.passages import passages


def annotated_passages(study, gold):
    """The biographies' gold covers only the start of a text, so passages end with its last name."""
    names = study.annotations(gold, study.ids())
    for document in study.documents():
        last = max((m.end for m in names[document.id].mentions), default=0)
        for start, end in passages(document).values():
            if start < last:
                yield document.id, (start, min(end, last))


def trial(corpus, model, count, seed, folder):
    """A row for the trained model, and one for the peer."""
    with redirect_stdout(sys.stderr):
        study, choices = load(corpus, DATA, folder / "study.tagwise")
    with study:
        study.settings.seed = seed
        spans = list(annotated_passages(study, choices.gold))
        random.Random(seed).shuffle(spans)
        add_marked(study, choices.gold, "marked", spans[:count])
        add_marked(study, choices.gold, "rest", spans[count:])
        run("train", study.path, "--gold", "marked", "--model", model, "--as", "trained")
        choices = replace(choices, systems=("trained", choices.systems[0]), lenses=())
        shown, true = (
            gold_evidence(study, replace(choices, gold=gold)).estimates
            for gold in ("marked", "rest")
        )
    low, high = shown.intervals()
    held = 100.0 * ((low <= true.scores) & (true.scores <= high))
    columns = {
        "F shown": shown.scores[:, 2],
        "F true": true.scores[:, 2],
        "F width": (high - low)[:, 2],
        **{f"{measure} held": held[:, n] for n, measure in enumerate("PRF")},
    }
    return pd.DataFrame(columns, index=["trained", "peer"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=["hipe", "biographies"], default="hipe")
    parser.add_argument("--model", default="dslim/distilbert-NER")
    parser.add_argument("--passages", type=int, default=40)
    parser.add_argument("--trials", type=int, default=20)
    options, rows = parser.parse_args(), []
    for seed in range(options.trials):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TAGWISE_HOME"] = folder
            rows.append(trial(options.corpus, options.model, options.passages, seed, Path(folder)))
        print(f"Seed {seed}:", *rows[-1].round(1).to_numpy().tolist(), flush=True)
    print(pd.concat(rows).groupby(level=0).mean().round(1).to_string())


if __name__ == "__main__":
    main()
