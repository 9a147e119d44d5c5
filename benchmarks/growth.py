"""Whether learning a combination and correcting names grow faster than the job.

`python -m benchmarks.growth` times each at its usual size and at ten times that. A ratio of 10 is
in step with the job.
"""

import random
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.biographies import GOLD, biographies, repeated
from scoring.spot_check.sample import Answer
from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Annotation, Document
from tagwise.decide.combination import add_combination
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.working_layer import corrected_layer
from tagwise.judgements.corrections import Correction
from tagwise.query import cache
from tagwise.query.choices import Choices
from tagwise.refresh import refresh
from tagwise.store.serialization import collect_garbage_less_often
from tagwise.store.study import Study


def as_one_volume(source: Study, path: Path, size: int) -> None:
    """Joins documents into one text of about `size` characters."""
    documents = [d for d in source.documents() if (size := size - len(d.text)) > -len(d.text)]
    with Study(path, create=True) as study:
        study.add_documents([Document("volume", "\n".join(d.text for d in documents))])
        for layer in source.layers().values():
            stored, mentions, at = source.annotations(layer.name, [d.id for d in documents]), [], 0
            for document in documents:
                fitting = stored.get(document.id, Annotation()).mentions
                fitting = (m for m in fitting if m.fits(document.text))
                mentions += [m.at(m.start + at, m.end + at) for m in fitting]
                at += len(document.text) + 1
            study.save_layer(layer)
            study.put(layer.name, {"volume": Annotation(tuple(mentions))})


def combining(mode: str):
    def prepare(study: Study, scale: int):
        choices = replace(Choices.saved(study), gold=GOLD, mode=mode)
        return lambda: add_combination(study, choices, from_gold=True)

    return prepare


def combining_answers(study: Study, scale: int):
    choices, chance = replace(Choices.saved(study), gold=None), random.Random(0)
    check = SpotCheck(study, choices)
    asked = chance.sample(check.design.pool.candidates, 100 * scale)
    check.save({name: Answer(chance.choice(["right", "right", "wrong"])) for name in asked})
    return lambda: add_combination(study, choices, from_gold=False)


def names_to_correct(study: Study, count: int):
    study.settings.chosen_layer = Choices.saved(study).systems[0]
    names = [(d, m) for d, found in corrected_layer(study).each(study.ids()) for m in found]
    return random.Random(0).sample(names, count)


def correcting(study: Study, scale: int):
    names = names_to_correct(study, 200 * scale)

    def work():
        for document, name in names:
            corrected_layer(study).correct(document.id, Edit(name.start, name.end, "SHIP"))

    return work


def applying_again(study: Study, scale: int):
    """Corrections and rules are made again when the user starts from another tagger."""
    for number, (document, name) in enumerate(names_to_correct(study, 200 * scale)):
        made = Correction.made(document, [name], Edit(name.start, name.end, "SHIP"))
        corrected_layer(study).add(made if number % 10 else replace(made, document=None))
    study.settings.chosen_layer = Choices.saved(study).systems[1]
    return lambda: refresh(study, final_names=True)


CASES = {
    "Combining by a gold, 347 and 3,470 texts": (repeated, (347, 3470), combining("exact")),
    "The same by 100 and 1,000 answers": (repeated, (347, 3470), combining_answers),
    "The same by a gold, partial, in one volume": (
        as_one_volume,
        (50_000, 500_000),
        combining("partial"),
    ),
    "Making 200 and 2,000 corrections in 347 texts": (repeated, (347, 347), correcting),
    "Applying them again, in 347 and 3,470 texts": (repeated, (347, 3470), applying_again),
    "The same in one volume": (as_one_volume, (50_000, 500_000), applying_again),
}


def main() -> None:
    collect_garbage_less_often()
    with TemporaryDirectory() as folder, biographies(Path(folder, "source.tagwise")) as source:
        for number, (title, (make, sizes, prepare)) in enumerate(CASES.items()):
            seconds = []
            for scale, size in zip((1, 10), sizes, strict=True):
                make(source, path := Path(folder, f"{number}-{scale}.tagwise"), size)
                with Study(path, check=False) as study:
                    work = prepare(study, scale)
                    cache.clear()
                    began = time.perf_counter()
                    work()
                    seconds.append(time.perf_counter() - began)
            usual, tenfold = seconds
            print(f"{title:<48}{usual:7.2f} s{tenfold:7.2f} s{tenfold / usual:6.1f}", flush=True)


if __name__ == "__main__":
    main()
