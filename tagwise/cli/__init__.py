"""The command line. Results go to standard output, progress and warnings to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from tagwise import __version__
from tagwise.cli.base import Command, say
from tagwise.discovery import discover
from tagwise.errors import TagwiseError
from tagwise.store.serialization import collect_garbage_less_often

_LISTED_AS = {
    "pack": "archive",
    "unpack": "archive",
    "answer": "ask",
    "withdraw": "ask",
    "lookup": "index",
}
"""The help is alphabetical, but keeps these pairs together."""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    collect_garbage_less_often()
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except TagwiseError as error:
        say(str(error))
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
    except KeyboardInterrupt:
        say("Stopped. What was finished is saved.")
        return 130
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tagwise",
        description="Choose a named-entity tagger for your own sources. "
        "With no command, opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"Tagwise {__version__}")
    commands = discover(Command, "tagwise.cli.commands")
    commands["open"].arguments(parser)
    parser.set_defaults(run=commands.pop("open").run)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in sorted(commands.values(), key=lambda c: _LISTED_AS.get(c.name, c.name)):
        subparser = subparsers.add_parser(command.name, help=command.help, description=command.help)
        command.arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
