"""`tagwise index`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tagwise.cli.base import (
    Command,
    add_lenses,
    add_output,
    add_study,
    open_study,
    output_file,
    say,
    write_csv,
)
from tagwise.errors import TagwiseError

_BY_SUFFIX = {".xlsx": "xlsx", ".docx": "docx", ".xml": "tei"}


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--layer", help="whose names (default: those that the app opens on)")
    parser.add_argument("--labels", default="all", metavar="A,B", help="default: all")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=["csv", "by-document", *_BY_SUFFIX.values()],
        help="by-document is CSV with the documents' metadata "
        "(default: by the ending of --output, else csv)",
    )
    add_output(parser)
    parser.add_argument(
        "--read",
        type=Path,
        metavar="FILE",
        help="first take merges and identifiers from this table, an edited copy of the index",
    )
    add_lenses(parser)


def run(options: Namespace) -> None:
    from dataclasses import replace

    from tagwise.cli.selection import chosen
    from tagwise.decide.working_layer import working_layer
    from tagwise.export.index_files import INDEX_FORMATS
    from tagwise.names.index import NameIndex
    from tagwise.names.index_table import read_changes
    from tagwise.query.choices import Choices

    output: Path | None = options.output
    form = options.format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "csv")
    if not output and form in ("xlsx", "docx") and sys.stdout.isatty():
        raise TagwiseError(f"This format is not text. Add --output NAME.{form}.")
    with open_study(options, final_names=not options.layer) as study:
        if not (layer := options.layer or working_layer(study)):
            raise TagwiseError("There are no names to index yet. Run a tagger first.")
        if study.layer(layer).task != "ner":
            raise TagwiseError(f"The layer {layer} holds no names. Choose another with --layer.")
        options.systems = layer
        choices = replace(chosen(study, options), gold=Choices.saved(study).gold)
        index = NameIndex(study, choices, layer)
        if options.read:
            changes = read_changes(index, options.read.name, options.read.read_bytes())
            changes.save(study)
            say(changes.sentence())
            index = NameIndex(study, choices, layer)
        if form in INDEX_FORMATS:
            with output_file(output, study) as out:
                out.write(INDEX_FORMATS[form].write(index))
        else:
            write_csv(index.table() if form == "csv" else index.by_document(), output, study)
        say(index.sentence())


INDEX = Command("index", "List a layer's names, with their spellings and counts.", arguments, run)
