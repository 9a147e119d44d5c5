"""`tagwise combine`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_lenses, add_study, open_study, say
from tagwise.wording import counted


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add = parser.add_argument
    add("--as", dest="name", metavar="LAYER", help="the layer's name; learning again replaces it")
    add(
        "--gold", metavar="LAYER", help="learn from this (default: the answers or the study's gold)"
    )
    add("--systems", metavar="A,B", help="the taggers to combine (default: the study's choice)")
    add("--labels", metavar="A,B|all", help="default: the study's choice")
    add_lenses(parser)


def run(options: Namespace) -> None:
    from tagwise.cli.selection import saved_or_chosen
    from tagwise.decide.combination import add_combination, what_it_learned

    with open_study(options) as study:
        choices = saved_or_chosen(study, options)
        name = add_combination(study, choices, options.name, from_gold=bool(options.gold) or None)
        size, sentence = study.size(name), what_it_learned(study.layer(name))
    say(f"Added {name}: {counted(size.mentions, 'name')} in {counted(size.documents, 'document')}.")
    print(sentence)


COMBINE = Command(
    "combine", "Add a combination of the taggers, learned from answers or a gold.", arguments, run
)
