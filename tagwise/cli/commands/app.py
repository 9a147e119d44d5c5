"""`tagwise` with no command, and `tagwise serve`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from tagwise.cli.base import command, say


def _open_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, metavar="N", help="default: 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser tab")


@command("open", "Open the app.", _open_arguments)
def run_open(options: Namespace) -> int:
    from tagwise.web.launch import launch

    return launch(port=options.port, browser=not options.no_browser)


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _serve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "settings", nargs="?", type=Path, metavar="FILE", help="the host's settings, in TOML"
    )
    parser.add_argument(
        "--study", help="a study of which each visitor gets a copy: its title, name or file"
    )
    parser.add_argument(
        "--address", help="where to listen: 127.0.0.1 behind a proxy (default: everywhere)"
    )
    _open_arguments(parser)


@command("serve", "Open the app for a workshop or a public demo.", _serve_arguments)
def run_serve(options: Namespace) -> int:
    from tagwise.hosting import host
    from tagwise.hosting.settings import HostSettings, read_settings
    from tagwise.web.serving import announcement, prepare, serve

    settings = read_settings(options.settings) if options.settings else HostSettings()
    server = host.share(replace(settings, study=options.study or settings.study))
    try:
        say("Getting ready…")
        prepare(server)
        port = options.port or 8501
        say(announcement(server, options.address, port))
        return serve(server, options.address, port, browser=not options.no_browser)
    finally:
        host.stop_sharing()
