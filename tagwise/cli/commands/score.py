"""`tagwise score`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from tagwise.cli.base import (
    Command,
    add_output,
    add_selection,
    add_study,
    open_study,
    say,
    write_scores,
)
from tagwise.errors import TagwiseError
from tagwise.wording import listed

if TYPE_CHECKING:
    import pandas as pd

    from tagwise.store.study import Study


def arguments(parser: ArgumentParser) -> None:
    from tagwise.cli.other_tasks import add_task_options

    add_study(parser)
    parser.add_argument("--gold", required=True, metavar="LAYER", help="the layer that is right")
    add_selection(parser)
    parser.add_argument(
        "--mode", help="exact (default), contained, partial and, for ner, bag or iob"
    )
    parser.add_argument("--counting", choices=["standard", "paper"], default="standard")
    parser.add_argument("--task", choices=["ner", "linking", "slots", "content"], default="ner")
    add_output(parser)
    add_task_options(parser)


def run(options: Namespace) -> None:
    from tagwise.cli.other_tasks import score_task

    with open_study(options) as study:
        study.layer(options.gold)
        table = (
            _score_names(study, options) if options.task == "ner" else score_task(study, options)
        )
    write_scores(table, options.output, study)


def _score_names(study: "Study", options: Namespace) -> "pd.DataFrame":
    from scoring.modes import MODES
    from tagwise.cli.selection import chosen
    from tagwise.compare.checkup import findings
    from tagwise.compare.comparison import Comparison

    mode = MODES.get(options.mode or "exact")
    if mode is None:
        raise TagwiseError(f"There is no mode called {options.mode}. Use {listed(MODES, 'or')}.")
    choices = replace(chosen(study, options, options.gold), counting=options.counting)
    comparison = Comparison(study, choices)
    comparison.require_overlap()
    if comparison.without_offsets and mode.pairing:
        mode = MODES["bag"]
        say(f"Scored as a bag of names: no positions in {listed(comparison.without_offsets)}.")
    if mode.on_tokens and not comparison.has_tokens:
        say("The gold has no tokens of its own, so the text was split into words.")
    table = comparison.scores(mode).drop(columns=["f", "total"])
    say(comparison.scope_sentence())
    for finding in findings(study, choices):
        if finding.serious:
            say(finding.for_terminal)
    return table


SCORE = Command("score", "Score systems against a gold, as CSV.", arguments, run)
