"""`tagwise remove`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_study, say
from tagwise.wording import counted


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "--document", action="append", metavar="ID", help="with all its names; may be repeated"
    )
    what.add_argument("--layer", metavar="NAME")


def run(options: Namespace) -> None:
    from tagwise.editing import changes as editing
    from tagwise.store.workspace import locate

    with locate(options.study) as study:
        if options.document:
            ids = list(dict.fromkeys(options.document))
            losses = [editing.document_losses(study, ids)]
            editing.remove_documents(study, ids)
            removed = counted(len(ids), "document")
        else:
            losses = editing.layer_losses(study, options.layer)
            editing.remove_layer(study, options.layer)
            removed = f"the layer {options.layer}"
    say(" ".join([*losses, f"Removed {removed}."]).strip())


REMOVE = Command("remove", "Remove documents or a layer from a study.", arguments, run)
