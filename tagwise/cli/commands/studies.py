"""`tagwise info`, `rename`, `pack` and `unpack`."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass
from pathlib import Path
from typing import BinaryIO

from tagwise.cli.base import add_study, command, open_study, output_file, say
from tagwise.errors import TagwiseError

_VARIABLE = "TAGWISE_ARCHIVE_PASSWORD"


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
