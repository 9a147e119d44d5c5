"""`tagwise add`, `remove`, `info`, `rename`, `pack` and `unpack`."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass
from pathlib import Path
from typing import BinaryIO

from tagwise.cli.base import add_study, command, open_study, output_file, say
from tagwise.errors import TagwiseError
from tagwise.wording import counted

_VARIABLE = "TAGWISE_ARCHIVE_PASSWORD"


_READING_OPTIONS = """task text_column id_column rows replace_metadata keep_margins notes made_by
    part split sheet encoding""".split()


def _add_arguments(parser: ArgumentParser) -> None:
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
    column = parser.add_mutually_exclusive_group()
    column.add_argument("--text-column", metavar="NAME", help="of a table (default: guessed)")
    column.add_argument(
        "--name-column",
        metavar="NAME",
        help="read a table as a list of names to look for, which are in this column",
    )
    parser.add_argument("--sheet", metavar="NAME", help="of an Excel file (default: the fullest)")
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="of files that are not in UTF-8, such as windows-1252 (default: guessed)",
    )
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
    parser.add_argument(
        "--part",
        action="append",
        metavar="TYPE",
        help="read only TEI divisions of this type; may be repeated, or a list with commas. "
        "`all` is the whole body (default: the body without translations and commentary)",
    )
    parser.add_argument(
        "--split", action="store_true", help="cut a volume at its headings into documents"
    )


@command("add", "Read files into a study, which is created if need be.", _add_arguments)
def run_add(options: Namespace) -> None:
    from tagwise.importing.adding import add_paths
    from tagwise.query.choices import is_called_gold

    given = {key: getattr(options, key) for key in _READING_OPTIONS}
    chosen = {key: value for key, value in given.items() if value}
    if options.name_column:
        if options.rows not in (None, "list"):
            raise TagwiseError("--name-column is for a list of names. Leave out --rows.")
        chosen |= {"rows": "list", "text_column": options.name_column}
    report = add_paths(
        options.study, options.files, layer=options.layer, options=chosen, as_gold=options.gold
    )
    for note in report.notes:
        say(note)
    if report.could_split and report.documents:
        say(f"With --split, the headings would cut {report.could_split}.")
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


def _remove_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "--document", action="append", metavar="ID", help="with all its names; may be repeated"
    )
    what.add_argument("--layer", metavar="NAME")


@command("remove", "Remove documents or a layer from a study.", _remove_arguments)
def run_remove(options: Namespace) -> None:
    from tagwise.editing import changes
    from tagwise.store.workspace import locate

    with locate(options.study) as study:
        if options.document:
            ids = list(dict.fromkeys(options.document))
            losses = [changes.document_losses(study, ids)]
            changes.remove_documents(study, ids)
            removed = counted(len(ids), "document")
        else:
            losses = changes.layer_losses(study, options.layer)
            changes.remove_layer(study, options.layer)
            removed = f"the layer {options.layer}"
    say(" ".join([*losses, f"Removed {removed}."]).strip())


@command("info", "Count a study's documents and layers, as JSON.", add_study)
def run_info(options: Namespace) -> None:
    with open_study(options) as study:
        sizes = {name: study.size(name) for name in study.layers(None)}
        layers = {n: {"documents": s.documents, "mentions": s.mentions} for n, s in sizes.items()}
        info = {"documents": study.document_count(None), "layers": layers}
    print(json.dumps(info, ensure_ascii=False, indent=2))


def _rename_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("old", metavar="OLD", help="the layer's name")
    parser.add_argument("new", metavar="NEW", help="its new name")


@command("rename", "Give a layer another name.", _rename_arguments)
def run_rename(options: Namespace) -> None:
    from tagwise.editing.changes import rename_layer
    from tagwise.store.workspace import locate

    with locate(options.study) as study:
        new = rename_layer(study, options.old, options.new)
    say(f"{options.old} is now called {new}.")


def _pack_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--output", type=Path, metavar="PATH", help="default: STUDY.tagpack, here")
    parser.add_argument(
        "--lock", action="store_true", help=f"encrypt it with a password: typed, or in {_VARIABLE}"
    )


@command("pack", "Write a whole study as one archive.", _pack_arguments)
def run_pack(options: Namespace) -> None:
    from tagwise.export import archive

    with open_study(options) as study:
        path = options.output or Path(study.path.stem + archive.SUFFIX)
        password = _password(confirm=True) if options.lock else None
        with output_file(path, study) as out:
            id_ = archive.pack(study, out, password)
    say(f"Wrote {path}. Its id:")
    print(id_)


def _unpack_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="ARCHIVE")
    parser.add_argument(
        "study",
        nargs="?",
        metavar="STUDY",
        help="a new file, or a bare name in the app (default: in the app, under its own title)",
    )


@command("unpack", "Make a study from an archive.", _unpack_arguments)
def run_unpack(options: Namespace) -> None:
    from tagwise.export import archive
    from tagwise.export.recipe.steps import study_path
    from tagwise.store.workspace import Workspace

    with options.archive.open("rb") as file:
        if options.study:
            name = options.study
            id_ = archive.unpack(file, study_path(name, Path()), password_for(file))
        else:
            study, id_ = archive.unpack_into(Workspace.default(), file, password_for(file))
            name = study.path.stem
            study.close()
    say(f"Made the study {name}. The archive's id:")
    print(id_)


def password_for(file: BinaryIO) -> str | None:
    from tagwise.export.archive import is_locked

    return _password(confirm=False) if is_locked(file) else None


def _password(*, confirm: bool) -> str:
    """Never an option, which would stay in the shell's history."""
    password = os.environ.get(_VARIABLE, "")
    if not password and sys.stdin.isatty():
        password = getpass("Password: ")
        if confirm and password != getpass("Once more: "):
            raise TagwiseError("The two passwords differ.")
    if not password:
        raise TagwiseError(f"A locked archive needs a password. Type it, or set {_VARIABLE}.")
    return password
