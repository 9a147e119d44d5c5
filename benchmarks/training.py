"""What training on a few passages gains on other documents, and how long it takes.

python -m benchmarks.training [--model dslim/distilbert-NER] [--passages 40] [--seed 1]

The model learns from random passages in one half of HIPE-2020 English, through `tagwise train`.
It and the model that it started from are scored on the other half: exact micro F1 on people,
places and organisations. The time includes cross-validation and tagging the whole corpus.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from benchmarks.biographies import DATA
from ner_runners.trained import BLANK, library_of
from tagwise.cli import main as tagwise
from tagwise.corpus.model import Annotation, Layer
from tagwise.decide.evidence import gold_evidence
from tagwise.decide.passages import passages
from tagwise.query.choices import Choices
from tagwise.store.study import Study


def add_marked(study, gold, name, spans):
    """Adds a layer with the gold's names in these passages, each a document's id and a span."""
    regions = defaultdict(list)
    for id_, span in sorted(spans):
        regions[id_].append(span)
    names = study.annotations(gold, list(regions))
    marked = {
        id_: Annotation(
            tuple(m for m in names[id_].mentions if any(a <= m.start < b for a, b in own)),
            tuple(own),
        )
        for id_, own in regions.items()
    }
    study.save_layer(Layer(name, "human"))
    study.put(name, marked)


def split(study, count, seed):
    """Adds the layers `marked`, of passages in every other document, and `other half`."""
    documents = list(study.documents())
    spans = [(d.id, span) for d in documents[::2] for span in passages(d).values()]
    add_marked(study, "gold", "marked", random.Random(seed).sample(spans, count))
    study.save_layer(Layer("other half", "human"))
    study.put("other half", study.annotations("gold", [d.id for d in documents[1::2]]))


def run(*arguments):
    with redirect_stdout(sys.stderr):
        assert tagwise(list(map(str, arguments))) == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="dslim/distilbert-NER")
    parser.add_argument("--passages", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TAGWISE_HOME"] = folder
        path, model = Path(folder, "hipe.tagwise"), options.model
        run("add", path, *(DATA / "hipe/hipe2020-en/gold").glob("*.tsv"), "--as", "gold")
        with Study(path) as study:
            study.settings.update(seed=options.seed, language="en")
            split(study, options.passages, options.seed)
            began = os.times()
            run("train", path, "--gold", "marked", "--model", model, "--as", "trained")
            time.sleep(1)  # The worker's time counts once it has ended.
            spent = [after - before for before, after in zip(began, os.times(), strict=True)]
            print(f"{spent[4] - 1:.0f} s by the clock, {sum(spent[:4]):.0f} processor seconds")
            choices = Choices(systems=("trained",))
            if model != BLANK:
                tagger = library_of(model).name
                run("tag", path, "--tagger", tagger, "--model", model, "--as", "untrained")
                choices = Choices(systems=("untrained", "trained"))
            for gold in ("other half", "marked"):
                evidence = gold_evidence(study, replace(choices, gold=gold))
                print(f"On {gold} ({evidence.names} names):")
                print(evidence.estimates.table().filter(regex="^f").round(1).to_string())


if __name__ == "__main__":
    main()
