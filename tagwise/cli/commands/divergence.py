"""`tagwise divergence`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_output, add_selection, add_study, open_study, write_csv
from tagwise.errors import TagwiseError


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add_selection(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    from tagwise.cli.selection import chosen
    from tagwise.compare.divergence import divergence_table
    from tagwise.query.choices import Choices

    with open_study(options) as study:
        choices = chosen(study, options, Choices.saved(study).gold)
        if not choices.systems:
            raise TagwiseError("There is no tagger's output to compare yet. Run a tagger first.")
        table = divergence_table(study, choices)
    if table.empty:
        raise TagwiseError("No document is covered by all of the systems. Leave one out.")
    write_csv(table, options.output, study, decimals=4)


DIVERGENCE = Command(
    "divergence", "Count each system's names by document, and their spread, as CSV.", arguments, run
)
