"""`tagwise counts`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from tagwise.cli.base import Command, add_lenses, add_output, add_study, open_study, say, write_csv
from tagwise.errors import TagwiseError


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--layer", required=True, metavar="LAYER", help="whose names to count")
    parser.add_argument(
        "--gold", metavar="LAYER", help="a random sample of gold, with which to correct the counts"
    )
    parser.add_argument(
        "--by",
        metavar="FIELD",
        help="a field of the metadata, or year, decade or century (as decade:FIELD if several "
        "fields hold dates)",
    )
    parser.add_argument("--labels", metavar="PER,LOC,ORG|all", help="default: PER,LOC,ORG")
    add_lenses(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    from tagwise.cli.selection import chosen
    from tagwise.counts import count_words
    from tagwise.counts.table import COLUMNS
    from tagwise.query.choices import Choices
    from tagwise.query.coverage import part_clause, scope
    from tagwise.query.document_groups import find_grouping

    with open_study(options) as study:
        for name in filter(None, (options.layer, options.gold)):
            if study.layer(name).task != "ner":
                raise TagwiseError(f"{name} does not hold names.")
        options.systems = options.layer
        choices = chosen(study, options, options.gold)
        if (saved := Choices.saved(study)).gold == options.layer and not options.gold:
            choices = replace(choices, gold=saved.gold, systems=saved.systems)
        grouping = find_grouping(study, options.by) if options.by else None
        counts = count_words.counts_of(study, choices, options.layer, grouping)
        if counts.documents.empty:
            raise TagwiseError(f"{options.layer} covers no document yet.")
        if part_clause(study, [options.layer]):
            say(f"These are the mentions {scope(study, [options.layer])}.")
        table = counts.table()
        by_label = table.groupby("label", sort=False)
        notes = ((label, n) for label, rows in by_label for n in count_words.cautions(counts, rows))
        labels_of: dict[str, list[str]] = {}
        for label, note in notes:
            labels_of.setdefault(note, []).append(str(label))
    for note, labels in labels_of.items():
        say(f"{', '.join(labels)}: {note}")
    write_csv(table[COLUMNS], options.output, study, decimals=1)


COUNTS = Command(
    "counts", "Count mentions by group, raw and corrected with a gold, as CSV.", arguments, run
)
