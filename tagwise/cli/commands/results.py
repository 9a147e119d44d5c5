"""`tagwise export` and `counts`: using the names."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tagwise.cli.base import (
    add_documents_filter,
    add_lenses,
    add_output,
    add_study,
    comma_list,
    command,
    goes_to_a_file,
    open_study,
    output_file,
    require_file,
    say,
    write_csv,
)
from tagwise.errors import TagwiseError
from tagwise.wording import listed

if TYPE_CHECKING:
    from tagwise.store.study import Study

_WORKBOOK, _SITE = "workbook", "site"


def _export_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        help="jsonl, csv, xlsx, conll, brat, label-studio, nif, tei, "
        "originals for your own TEI files with the names written in, site for a web companion, "
        "or workbook for the scores and the divergence matrix "
        "(default: by the ending of --output, else jsonl)",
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
    add_documents_filter(parser)
    site = parser.add_argument_group(
        "for a site (default: as on the Export page, and the documents selected there)"
    )
    for name in ("title", "introduction", "credit", "licence"):
        site.add_argument(f"--{name}", metavar="TEXT")
    site.add_argument("--address", metavar="URL", help="where it will stand, for citations")
    site.add_argument("--fields", metavar="A,B|all|none", help="the metadata to show")
    site.add_argument(
        "--snippets-only",
        action=BooleanOptionalAction,
        help="for texts in copyright: only a few words around the names",
    )


@command("export", "Write texts and names, or all scores, to a file.", _export_arguments)
def run_export(options: Namespace) -> None:
    from tagwise.export.files import export_formats

    suffixes = {name: known.suffix for name, known in export_formats().items()} | {
        _WORKBOOK: ".xlsx",
        _SITE: ".zip",
    }
    output: Path | None = options.output
    fitting = (name for name, end in suffixes.items() if output and output.suffix.lower() == end)
    form = options.format or next(fitting, "jsonl")
    if form not in suffixes:
        raise TagwiseError(f"There is no format called {form}. Use {listed(suffixes, 'or')}.")
    require_file(output, suffixes[form])
    options.for_excel = goes_to_a_file(output)
    options.selected_in_app = form == _SITE
    usual_names = form == _SITE and not options.systems
    with open_study(options, final_names=usual_names) as study, output_file(output, study) as out:
        write = _write_site if form == _SITE else partial(_write_export, form)
        notes = write(study, options, out)
    for note in notes:
        say(note)


def _write_site(study: "Study", options: Namespace, out: BinaryIO) -> list[str]:
    from tagwise.cli.selection import index_of, layer_names
    from tagwise.export.site.publication import (
        Publication,
        coverage_note,
        stated_fields,
        what_becomes_public,
    )
    from tagwise.export.site.writing import write_site

    options.layer, *others = layer_names(study, options.systems) if options.systems else [None]
    if others:
        raise TagwiseError("A site holds one layer's names. Choose one with --layers.")
    options.labels = options.labels or "all"
    index = index_of(study, options)
    stated = {name: getattr(options, name) for name in Publication.__slots__}
    if options.fields is not None:
        stated["fields"] = stated_fields(study, comma_list(options.fields))
    publication = replace(
        Publication.saved(study), **{k: v for k, v in stated.items() if v is not None}
    )
    say(" ".join(["This becomes public:", *what_becomes_public(index, publication)]))
    if lacking := coverage_note(index):
        say(f"{lacking} To cover all, run a tagger on them, and name its layer with --layers.")
    return write_site(index, publication, out, _show_progress)


def _show_progress(share: float, doing: str) -> None:
    if sys.stderr.isatty():
        bar = f"[{'#' * round(20 * share):20}] {doing:45}"
        print(f"\r{bar}", end="\n" if share == 1 else "", file=sys.stderr)


def _write_export(form: str, study: "Study", options: Namespace, out: BinaryIO) -> list[str]:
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


def _counts_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--layer", required=True, metavar="LAYER", help="whose names to count")
    parser.add_argument(
        "--gold", metavar="LAYER", help="a random sample of gold, with which to correct the counts"
    )
    parser.add_argument(
        "--by",
        metavar="FIELD",
        help="a field of the metadata, language, or year, decade or century (decade:FIELD for "
        "another field than the date)",
    )
    parser.add_argument("--labels", metavar="PER,LOC,ORG|all", help="default: PER,LOC,ORG")
    add_lenses(parser)
    add_documents_filter(parser)
    add_output(parser)


@command(
    "counts", "Count mentions by group, raw and corrected with a gold, as CSV.", _counts_arguments
)
def run_counts(options: Namespace) -> None:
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
