"""`tagwise verdict`."""

import json
from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_study, open_study, say
from tagwise.errors import TagwiseError


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--by", choices=["gold", "answers"], help="what to judge by, if the study has both"
    )


def run(options: Namespace) -> None:
    from scoring.uncertainty import MEASURES
    from tagwise.decide import verdict_words as words
    from tagwise.decide.verdict import Verdict
    from tagwise.query.choices import Choices

    with open_study(options) as study:
        verdict = Verdict.of(study, Choices.saved(study), options.by)
        source, estimates = verdict.evidence.source, verdict.evidence.estimates
        if source == "agreement":
            raise TagwiseError(
                "There is no gold and no answer to judge by yet. Start with `tagwise ask`."
            )
        if options.by not in (None, source):
            raise TagwiseError(f"The study has no {options.by} to judge these taggers by.")
        candidates = {
            name: {m: [round(x, 2) for x in estimates.with_range(name, m)] for m in MEASURES}
            for name in estimates.ranking
        }
        result = {"choice": verdict.choice, "settled": verdict.settled, "candidates": candidates}
        say(" ".join([f"{words.headline(verdict)}.", *words.sentences(verdict)]))
        for caution in words.cautions(verdict):
            say(caution)
    print(json.dumps(result, ensure_ascii=False))


VERDICT = Command(
    "verdict",
    "Say which tagger to use, with all scores and their ranges, as JSON.",
    arguments,
    run,
)
