"""`tagwise train`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from tagwise.cli.base import Command, add_study, open_study, say
from tagwise.wording import counted


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add = parser.add_argument
    add("--gold", metavar="LAYER", help="the layer to learn from (default: the study's gold)")
    add("--model", metavar="NAME_OR_PATH", help="a Hugging Face model, a spaCy pipeline, or blank")
    add("--labels", metavar="A,B|all", help="the labels to learn (default: the study's choice)")
    add("--limit", type=int, metavar="N", help="tag at most N texts with it: a random sample")
    add("--as", dest="layer", metavar="LAYER", help="the layer to fill")
    parser.set_defaults(lens=[])


def run(options: Namespace) -> int:
    from tagwise.cli.commands.tag import tag
    from tagwise.cli.selection import saved_or_chosen
    from tagwise.decide.training import training_settings
    from tagwise.jobs.plan import model_folder
    from tagwise.query.study_labels import hidden_labels_note
    from tagwise.store.tagger_data import drop_unused_data

    model = (options.model or "").strip()
    if model and (path := Path(model).expanduser()).exists():
        model = str(path.resolve())
    with open_study(options) as study:
        choices = saved_or_chosen(study, options)
        try:
            settings = training_settings(study, choices, model)
            names, passages = settings.options["names"], settings.options["passages"]
            say(f"Learning from {counted(names, 'name')} in {counted(passages, 'passage')}.")
            if hidden := hidden_labels_note(study, replace(choices, systems=())):
                say(f"{hidden} To learn every label, add --labels all.")
            code = tag(study, settings, layer=options.layer, limit=options.limit)
        finally:
            drop_unused_data(study)
        if (folder := model_folder(study, settings)).is_dir():
            say("The model is saved in this folder:")
            print(folder)
    return code


TRAIN = Command("train", "Train a model on a gold, and tag the corpus with it.", arguments, run)
