"""`tagwise index` and `lookup`: who is who, and where."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tagwise.cli.base import (
    add_documents_filter,
    add_lenses,
    add_output,
    add_study,
    command,
    open_study,
    output_file,
    require_file,
    say,
    write_csv,
)
from tagwise.errors import TagwiseError
from tagwise.wording import counted

if TYPE_CHECKING:
    from tagwise.names.authority import Name
    from tagwise.names.index import NameIndex
    from tagwise.names.reconciliation import Candidate

_BY_SUFFIX = {".xlsx": "xlsx", ".docx": "docx", ".xml": "tei", ".geojson": "geojson"}
_LOOKUP_COLUMNS = ["name", "label", "identifier", "candidate", "description", "score"]


def _whose_names(parser: ArgumentParser, labels: str) -> None:
    add_study(parser)
    parser.add_argument("--layer", help="whose names (default: those that the app opens on)")
    parser.add_argument(
        "--labels", default=labels, metavar="A,B", help=f"default: {labels or 'PER,LOC,ORG'}"
    )
    add_output(parser)
    add_lenses(parser)
    add_documents_filter(parser)


def _index_arguments(parser: ArgumentParser) -> None:
    _whose_names(parser, "all")
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--format",
        type=str.lower,
        choices=["csv", "by-document", *_BY_SUFFIX.values()],
        help="by-document is CSV with the documents' metadata, and geojson has the places with "
        "coordinates (default: by the ending of --output, else csv)",
    )
    what.add_argument(
        "--suggest", action="store_true", help="list groups that may be one name, and merge nothing"
    )
    parser.add_argument(
        "--read",
        type=Path,
        metavar="FILE",
        help="first take merges, identifiers and coordinates from this table, such as an edited "
        "copy of the index",
    )


@command("index", "List a layer's names, with their spellings and counts.", _index_arguments)
def run_index(options: Namespace) -> None:
    from tagwise.cli.selection import index_of
    from tagwise.export.index_files import INDEX_FORMATS
    from tagwise.names.index_table import read_changes
    from tagwise.names.places import map_sentence
    from tagwise.names.suggestions import suggestions_table

    output: Path | None = options.output
    form = options.format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "csv")
    require_file(output, f".{form}")
    with open_study(options, final_names=not options.layer) as study:
        index = index_of(study, options)
        if options.read:
            changes = read_changes(index, options.read.name, options.read.read_bytes())
            changes.save()
            say(changes.sentence())
            index = index.again()
        if options.suggest:
            write_csv(suggestions_table(index), output, study)
        elif form in INDEX_FORMATS:
            with output_file(output, study) as out:
                out.write(INDEX_FORMATS[form].write(index))
        else:
            write_csv(index.table() if form == "csv" else index.by_document(), output, study)
        say(map_sentence(index) if form == "geojson" else index.sentence())


def _lookup_arguments(parser: ArgumentParser) -> None:
    _whose_names(parser, "")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--service", metavar="URL", help="a reconciliation service, which gets only the names"
    )
    source.add_argument(
        "--gazetteers", action="store_true", help="those that you added to the study, for places"
    )
    parser.add_argument("--count", type=int, metavar="N", help="so many names (default: all)")
    parser.add_argument(
        "--skip", type=int, default=0, metavar="N", help="go on after so many names"
    )
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="candidates for each (5)")


@command(
    "lookup", "List whom or what each name may be, as CSV. It saves nothing.", _lookup_arguments
)
def run_lookup(options: Namespace) -> None:
    import pandas as pd

    from tagwise.cli.selection import index_of

    if min(options.skip, options.count or 0, options.limit - 1) < 0:
        raise TagwiseError("--count and --skip cannot be negative, and --limit is 1 or more.")
    answers: dict[Name, list[Candidate]] = {}
    with open_study(options, final_names=not options.layer) as study:
        failure = None
        try:
            for batch in _answers(index_of(study, options), options):
                answers |= batch
        except TagwiseError as error:
            if not answers:
                raise
            failure = f"{error} To go on, add --skip {options.skip + len(answers)}."
        rows = [
            (name, label, next(iter(x.identifiers), ""), x.name, x.description, x.score)
            for (label, name), candidates in answers.items()
            for x in candidates
        ]
        write_csv(pd.DataFrame(rows, columns=_LOOKUP_COLUMNS), options.output, study)
    found = sum(map(bool, answers.values()))
    say(f"Found candidates for {found:,} of {counted(len(answers), 'name')}. Nothing was saved.")
    if failure:
        raise TagwiseError(failure)


def _answers(index: "NameIndex", options: Namespace) -> Iterator[dict["Name", list["Candidate"]]]:
    from tagwise.names.gazetteer_matches import gazetteer_candidates
    from tagwise.names.identifying import unidentified, unlocated
    from tagwise.names.reconciliation import Service

    part = options.skip, None if options.count is None else options.skip + options.count
    if options.gazetteers:
        if not index.authority.listed.gazetteers:
            raise TagwiseError("The study has no gazetteer. Add one from GeoNames or the like.")
        for entry in islice(unlocated(index), *part):
            yield {entry.key: gazetteer_candidates(index, entry)[: options.limit]}
        return
    service = Service(options.service)
    names = [entry.key for entry in islice(unidentified(index, service.authority), *part)]
    say(f"Sending {counted(len(names), 'name')}, and no more of the texts, to {service.address}.")
    yield from service.look_up(names, options.limit)
