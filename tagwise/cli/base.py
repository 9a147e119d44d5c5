"""What a command is, and what commands share."""

import os
import re
import shutil
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, BinaryIO, cast

from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    import pandas as pd

    from tagwise.store.study import Study

_IN_MEMORY = 32_000_000


@dataclass(frozen=True, slots=True)
class Command:
    """Define one at the top of a module in `commands`, as `command` does, and it is found."""

    name: str
    help: str
    arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], int | None]
    """Imports what it needs itself, so that no command waits for another's libraries."""


def command(
    name: str, help: str, arguments: Callable[[ArgumentParser], None]
) -> Callable[[Callable[[Namespace], int | None]], Command]:
    """Returns a decorator that makes a command of the function that runs it."""
    return partial(Command, name, help, arguments)


def comma_list(given: str | None) -> list[str]:
    """Returns the items of an option such as 'PER, LOC'."""
    return [item.strip() for item in (given or "").split(",") if item.strip()]


def say(message: str) -> None:
    """Progress, a warning or an error."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def output_file(path: Path | None, study: "Study") -> Iterator[BinaryIO]:
    """Opens --output or, without it, standard output. Either gets all of the result or nothing."""
    from tagwise.store.atomic import atomic_write

    if path is None:
        with SpooledTemporaryFile(_IN_MEMORY) as draft:
            yield cast(BinaryIO, draft)
            draft.seek(0)
            shutil.copyfileobj(draft, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    elif path.exists() and path.samefile(study.path):
        raise TagwiseError("That is the study's own file. Choose another for --output.")
    else:
        with atomic_write(path) as out:
            yield out


@contextmanager
def open_study(options: Namespace, *, final_names: bool = False) -> Iterator["Study"]:
    """Opens the study that a command names, and brings what it derives up to date.

    With the options of `add_documents_filter`, it shows only the documents that they select.
    """
    from tagwise.refresh import refresh
    from tagwise.store.workspace import locate

    with locate(options.study) as study:
        refresh(study, final_names=final_names)
        if "years" in options:
            from tagwise.cli.selection import selected

            yield selected(study, options)
        else:
            yield study


def add_documents_filter(parser: ArgumentParser, *, as_in_app: bool = False) -> None:
    """Adds --years and --where. `as_in_app` is for commands that follow the app's choices."""
    default = "as selected in the app" if as_in_app else "all"
    parser.add_argument(
        "--years", metavar="1850-1859", help=f"only documents of these years (default: {default})"
    )
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="only documents with this metadata, language or id; may be repeated",
    )
    parser.set_defaults(selected_in_app=as_in_app)


def add_study(parser: ArgumentParser) -> None:
    parser.add_argument(
        "study", metavar="STUDY", help="a study's file, or the bare name of a study in the app"
    )


def add_selection(parser: ArgumentParser) -> None:
    """Adds the options that `selection.chosen` reads."""
    parser.add_argument("--systems", metavar="A,B", help="the layers to compare (default: all)")
    parser.add_argument("--labels", metavar="PER,LOC,ORG|all", help="default: PER,LOC,ORG")
    add_lenses(parser)


def add_lenses(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lens",
        action="append",
        default=[],
        metavar="NAME[:OPTION=VALUE]",
        help="anchor, trim, titles, annotated-only, outermost, innermost, 0min, 0max or omax; "
        "may be repeated",
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="PATH", help="default: standard output")


def require_file(output: Path | None, suffix: str) -> None:
    """Raises where a format that is not text would go to the terminal."""
    if not output and suffix in (".zip", ".xlsx", ".docx") and sys.stdout.isatty():
        raise TagwiseError(f"This format is not text. Add --output NAME{suffix}.")


def goes_to_a_file(path: Path | None) -> bool:
    """Says whether --output or else standard output begins a file, and is no pipe or terminal.

    CSV then gets a byte-order mark. Excel garbles accents without one, and scripts trip over it.
    """
    if path is not None:
        return path.is_file() or not path.exists()
    try:
        status = os.fstat(sys.stdout.fileno())
    except (OSError, ValueError):  # It is no stream of the operating system's.
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size


def write_csv(
    table: "pd.DataFrame", path: Path | None, study: "Study", decimals: int | None = None
) -> None:
    """Writes a table to --output or else to standard output."""
    from tagwise.corpus.spreadsheet import delimited

    if goes_to_a_file(path):
        data = delimited(table, decimals=decimals).encode("utf-8-sig")
    else:
        text = delimited(table, decimals=decimals)
        data = re.sub(r'("[^"]*")|\r(?=\n)', lambda part: part[1] or "", text).encode()
    with output_file(path, study) as out:
        out.write(data)


def write_scores(scores: "pd.DataFrame", path: Path | None, study: "Study") -> None:
    """Writes a score table. A file outlives its command, and so keeps the column that names the
    paper's counting. In a pipe the columns are always the same, and standard error names it."""
    if not goes_to_a_file(path):
        scores = scores.drop(columns="counting", errors="ignore")
    write_csv(scores, path, study, decimals=2)
