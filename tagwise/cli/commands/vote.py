"""`tagwise vote`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_lenses, add_study, open_study, say
from tagwise.errors import TagwiseError
from tagwise.wording import counted


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--systems", required=True, metavar="A,B,C", help="the layers that vote")
    parser.add_argument(
        "--at-least",
        type=int,
        metavar="N",
        help="votes that a name needs: 1 is the union, all is unanimous (default: more than half)",
    )
    parser.add_argument("--as", dest="name", metavar="LAYER", help="the new layer's name")
    add_lenses(parser)


def run(options: Namespace) -> None:
    from scoring.lenses import lenses
    from tagwise.cli.selection import chosen
    from tagwise.derived.votes import add_vote

    with open_study(options) as study:
        choices = chosen(study, options)
        for lens in choices.lenses:
            if lens in lenses() and lenses()[lens].needs_gold:
                raise TagwiseError(f"A vote cannot look at the gold. Use {lens} when you score it.")
        at_least = len(choices.systems) // 2 + 1 if options.at_least is None else options.at_least
        name = add_vote(study, choices, choices.systems, at_least, options.name)
        size = study.size(name)
    say(f"Added {name}: {counted(size.mentions, 'name')} in {counted(size.documents, 'document')}.")


VOTE = Command("vote", "Add a layer of the names on which enough systems agree.", arguments, run)
