"""`tagwise add`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tagwise.cli.base import Command, add_study, say
from tagwise.wording import counted

_READING_OPTIONS = (
    "task text_column id_column rows replace_metadata keep_margins notes made_by".split()
)


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file, zip or folder")
    parser.add_argument(
        "--as", dest="layer", metavar="LAYER", help="the name for the layer of files that hold one"
    )
    parser.add_argument(
        "--task",
        choices=["slots", "content"],
        help="read tables as facts (slots), or keep web pages as HTML (content)",
    )
    parser.add_argument(
        "--made-by",
        choices=["people", "tagger"],
        help="who marked the names (default: people in TEI and annotation tools, else a tagger)",
    )
    parser.add_argument(
        "--gold", action="store_true", help="the files mark every name: make their layer the gold"
    )
    parser.add_argument("--text-column", metavar="NAME", help="of a table (default: guessed)")
    parser.add_argument("--id-column", metavar="NAME", help="of a table (default: guessed)")
    parser.add_argument(
        "--rows",
        choices=["documents", "metadata", "names", "list"],
        help="what each row of a table holds (default: guessed)",
    )
    parser.add_argument(
        "--replace-metadata",
        action="store_true",
        help="where the files and the study differ, take the files' values",
    )
    parser.add_argument(
        "--keep-margins",
        action="store_true",
        help="keep the running heads and page numbers of PDF and hOCR",
    )
    parser.add_argument("--notes", action="store_true", help="include the editorial notes in TEI")


def run(options: Namespace) -> None:
    from tagwise.importing.adding import add_paths
    from tagwise.query.choices import is_called_gold

    given = {key: getattr(options, key) for key in _READING_OPTIONS}
    chosen = {key: value for key, value in given.items() if value}
    report = add_paths(
        options.study, options.files, layer=options.layer, options=chosen, as_gold=options.gold
    )
    for note in report.notes:
        say(note)
    print(report.summary())
    for entry in report.layers:
        documents, names = counted(entry.documents, "document"), counted(entry.mentions, "mention")
        held = f"{names} in {documents}" if entry.layer.task == "ner" else documents
        print(f"{entry.layer.name}: {held}")
        if entry.is_undecided and not (options.gold or is_called_gold(entry.layer.name)):
            say(
                f"{entry.layer.name} is taken as people's work, so it is no candidate for the "
                "verdict. If it marks every name, add it again with --gold. If a program made it, "
                "remove it and add it with --made-by tagger."
            )


ADD = Command("add", "Read files into a study, which is created if need be.", arguments, run)
