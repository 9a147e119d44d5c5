"""`tagwise withdraw`: taking one judge's answers out of a spot check."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import add_study, command, open_study, say
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed


def _arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--judge", required=True, metavar="NAME", help="whose answers to delete")


@command("withdraw", "Delete one judge's answers to the spot check.", _arguments)
def run_withdraw(options: Namespace) -> None:
    from tagwise.judgements.answers import judge_named, judge_title, withdraw
    from tagwise.refresh import refresh

    with open_study(options) as study:
        judge, known = (
            judge_named(study, options.judge),
            study.judgements.judges("answer", "question"),
        )
        if judge not in known:
            names = listed(map(judge_title, known)) or "none yet"
            raise TagwiseError(f"There is no judge called {options.judge}. The study has {names}.")
        withdrawn = withdraw(study, judge)
        refresh(study)
    say(f"Withdrew {counted(withdrawn, 'answer')} by {judge_title(judge)}.")
