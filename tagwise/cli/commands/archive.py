"""`tagwise pack` and `tagwise unpack`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass
from pathlib import Path
from typing import BinaryIO

from tagwise.cli.base import Command, add_study, open_study, output_file, say
from tagwise.errors import TagwiseError

_VARIABLE = "TAGWISE_ARCHIVE_PASSWORD"


def pack_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--output", type=Path, metavar="PATH", help="default: STUDY.tagpack, here")
    parser.add_argument(
        "--lock", action="store_true", help=f"encrypt it with a password: typed, or in {_VARIABLE}"
    )


def run_pack(options: Namespace) -> None:
    from tagwise.export import archive

    with open_study(options) as study:
        path = options.output or Path(study.path.stem + archive.SUFFIX)
        password = _password(confirm=True) if options.lock else None
        with output_file(path, study) as out:
            id_ = archive.pack(study, out, password)
    say(f"Wrote {path}. Its id:")
    print(id_)


def unpack_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="ARCHIVE")
    parser.add_argument(
        "study",
        nargs="?",
        metavar="STUDY",
        help="a new file, or a bare name in the app (default: in the app, under its own title)",
    )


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


PACK = Command("pack", "Write a whole study as one archive.", pack_arguments, run_pack)
UNPACK = Command("unpack", "Make a study from an archive.", unpack_arguments, run_unpack)
