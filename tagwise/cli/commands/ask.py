"""`tagwise ask` and `tagwise answer`: the spot check, by way of a spreadsheet."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tagwise.cli.base import (
    Command,
    add_output,
    add_selection,
    add_study,
    open_study,
    say,
    write_csv,
)
from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    from tagwise.store.study import Study


def ask_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add_selection(parser)
    parser.add_argument("--count", type=int, default=100, metavar="N", help="default: 100")
    parser.add_argument("--seed", type=int, metavar="N", help="for the draw; the study keeps it")
    add_output(parser)


def ask(options: Namespace) -> None:
    from tagwise.decide.question_sheet import HOW_TO_ANSWER, questions
    from tagwise.decide.spot_check import SpotCheck
    from tagwise.query.choices import Choices
    from tagwise.query.study_labels import hidden_labels_note, study_labels

    if options.count < 1:
        raise TagwiseError("--count takes a number from 1 up.")
    with open_study(options) as study:
        with study.transaction():
            _save_choices(study, options)
            choices = Choices.saved(study)
            if not choices.systems:
                raise TagwiseError("There is no tagger's output to ask about. Run a tagger first.")
            table = questions(SpotCheck(study, choices), options.count)
        rules = study_labels(study).rules(choices.labels)
        hidden = hidden_labels_note(study, choices)
        write_csv(table, options.output, study, decimals=0)
    notes = [HOW_TO_ANSWER, *(f"{label}: {rule}" for label, rule in rules.items()), hidden]
    say("\n".join(filter(None, notes)) if len(table) else "Every name has been judged.")


def _save_choices(study: "Study", options: Namespace) -> None:
    """Saves what the options name. All else stays as it was chosen before."""
    from tagwise.cli.selection import chosen, layer_names
    from tagwise.derived.passage_gold import passage_log
    from tagwise.judgements.answers import saved_answers
    from tagwise.query.choices import Choices, filled_layers, labels_in, save_systems
    from tagwise.wording import listed

    if options.systems:
        systems = layer_names(study, options.systems)
        if unfit := [name for name in systems if name not in filled_layers(study)]:
            raise TagwiseError(f"There are no names to ask about in {listed(unfit)}.")
        if (gold := Choices.saved(study).gold) in systems:
            raise TagwiseError(f"{gold} is the gold, so it is not judged. Leave it out.")
        save_systems(study, systems)
    asked, saved = chosen(study, options), Choices.saved(study)
    if options.labels:
        used = labels_in(study, list(saved.systems), saved.label_map)
        labels = [label for label in asked.labels if label in used]
        if not labels:
            raise TagwiseError(f"These taggers use only the labels {listed(used) or '(none)'}.")
        study.settings.labels = labels
    if options.lens:
        study.settings.update(lenses=list(asked.lenses), lens_options=asked.lens_options)
    if options.seed is not None:
        if not 0 <= options.seed < 10**16:
            raise TagwiseError("--seed takes a number from 0 up, of at most 16 digits.")
        if not saved_answers(study) and not passage_log(study):
            study.settings.seed = options.seed
        elif options.seed != study.settings.seed:
            say(
                f"The study keeps the seed {study.settings.seed}, with which its earlier work was "
                "drawn."
            )


def answer_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV or Excel")


def answer(options: Namespace) -> None:
    from tagwise.corpus.formats.source import Source
    from tagwise.decide.question_sheet import take_answers
    from tagwise.decide.spot_check import SpotCheck
    from tagwise.decide.spot_check_words import advice
    from tagwise.query.choices import Choices

    source = Source(options.file.name, options.file.read_bytes())
    with open_study(options) as study:
        choices = Choices.saved(study)
        if not choices.systems:
            raise TagwiseError("There is no tagger's output that these answers could be about.")
        notes = take_answers(SpotCheck(study, choices), source)
        if (check := SpotCheck(study, choices)).design:
            notes.append(advice(check, check.sample()))
    say(" ".join(notes))


ASK = Command("ask", "Write the spot check's next questions as CSV.", ask_arguments, ask)
ANSWER = Command(
    "answer", "Read back the questions of `ask`, with the answers.", answer_arguments, answer
)
