"""`tagwise export`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tagwise.cli.base import (
    Command,
    add_lenses,
    add_output,
    add_study,
    goes_to_a_file,
    open_study,
    output_file,
    say,
)
from tagwise.errors import TagwiseError
from tagwise.wording import listed

if TYPE_CHECKING:
    from tagwise.store.study import Study

_WORKBOOK = "workbook"


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        help="jsonl, csv, xlsx, conll, brat, label-studio, nif, tei, "
        "originals for your own TEI files with the names written in, or workbook for the "
        "scores and the divergence matrix (default: by the ending of --output, else jsonl)",
    )
    add_output(parser)
    parser.add_argument(
        "--layers", dest="systems", metavar="A,B", help="the layers to write (default: all)"
    )
    parser.add_argument(
        "--gold", metavar="LAYER", help="for scores and lenses (default: the app's gold)"
    )
    parser.add_argument("--labels", metavar="A,B", help="write only these labels (default: all)")
    parser.add_argument(
        "--metadata",
        action="store_true",
        help="in csv and xlsx, add each name's entry in the index and its document's metadata",
    )
    parser.add_argument(
        "--no-index", action="store_true", help="leave out the index's merges and identifiers"
    )
    add_lenses(parser)


def run(options: Namespace) -> None:
    from tagwise.export.files import export_formats

    suffixes = {name: known.suffix for name, known in export_formats().items()} | {
        _WORKBOOK: ".xlsx"
    }
    output: Path | None = options.output
    fitting = (name for name, end in suffixes.items() if output and output.suffix.lower() == end)
    form = options.format or next(fitting, "jsonl")
    if form not in suffixes:
        raise TagwiseError(f"There is no format called {form}. Use {listed(suffixes, 'or')}.")
    if not output and suffixes[form] in (".zip", ".xlsx") and sys.stdout.isatty():
        raise TagwiseError(f"This format is not text. Add --output NAME{suffixes[form]}.")
    options.for_excel = goes_to_a_file(output)
    with open_study(options) as study, output_file(output, study) as out:
        notes = _write(study, form, options, out)
    for note in notes:
        say(note)


def _write(study: "Study", form: str, options: Namespace, out: BinaryIO) -> list[str]:
    from scoring.lenses import lenses
    from tagwise.cli.selection import chosen
    from tagwise.export.files import export_layers
    from tagwise.query.choices import Choices

    gold = study.layer(options.gold).name if options.gold else Choices.saved(study).gold
    choices = chosen(study, options, gold)
    for name in choices.lenses:
        if gold is None and name in lenses() and lenses()[name].needs_gold:
            raise TagwiseError(f"The lens {name} needs a gold. Name it with --gold.")
    if form == _WORKBOOK:
        from tagwise.export.workbook import write_workbook

        return write_workbook(study, choices, out)
    as_stored = form == "jsonl" and not options.systems  # The whole study, to be read back.
    layers = choices.systems if options.systems else None
    every_label = not options.labels or options.labels.lower() == "all"
    return export_layers(
        study,
        form,
        out,
        layers,
        choices,
        None if every_label else choices.labels,
        indexed=not (options.no_index or as_stored),
        with_metadata=options.metadata,
        for_excel=options.for_excel,
    )


EXPORT = Command("export", "Write texts and names, or all scores, to a file.", arguments, run)
