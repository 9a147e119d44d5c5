"""`tagwise rename`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_study, say


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("old", metavar="OLD", help="the layer's name")
    parser.add_argument("new", metavar="NEW", help="its new name")


def run(options: Namespace) -> None:
    from tagwise.editing.changes import rename_layer
    from tagwise.store.workspace import locate

    with locate(options.study) as study:
        new = rename_layer(study, options.old, options.new)
    say(f"{options.old} is now called {new}.")


RENAME = Command("rename", "Give a layer another name.", arguments, run)
