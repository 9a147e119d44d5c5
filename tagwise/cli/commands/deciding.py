"""`tagwise ask`, `answer`, `verdict`, `report`, `vote` and `combine`: choosing a tagger."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tagwise.cli.base import (
    add_documents_filter,
    add_lenses,
    add_output,
    add_selection,
    add_study,
    command,
    open_study,
    output_file,
    say,
    write_csv,
)
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed

if TYPE_CHECKING:
    from tagwise.decide.verdict import Verdict
    from tagwise.store.study import Study


def _ask_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add_selection(parser)
    add_documents_filter(parser, as_in_app=True)
    parser.add_argument("--count", type=int, default=100, metavar="N", help="default: 100")
    parser.add_argument("--seed", type=int, metavar="N", help="for the draw; the study keeps it")
    parser.add_argument(
        "--judge", metavar="NAME", help="who will answer; others get other questions"
    )
    add_output(parser)


@command("ask", "Write the spot check's next questions as CSV.", _ask_arguments)
def run_ask(options: Namespace) -> None:
    from tagwise.decide.question_sheet import HOW_TO_ANSWER, questions
    from tagwise.decide.spot_check import SpotCheck
    from tagwise.judgements.answers import judge_named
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
            judge = judge_named(study, options.judge)
            table = questions(SpotCheck(study, choices), options.count, judge)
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


def _answer_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV or Excel")
    parser.add_argument("--judge", metavar="NAME", help="who answered (default: as in `ask`)")


@command("answer", "Read back the questions of `ask`, with the answers.", _answer_arguments)
def run_answer(options: Namespace) -> None:
    from tagwise.corpus.formats.source import Source
    from tagwise.decide.question_sheet import take_answers
    from tagwise.decide.spot_check import SpotCheck
    from tagwise.decide.spot_check_words import advice
    from tagwise.judgements.answers import judge_named
    from tagwise.query.choices import Choices
    from tagwise.query.selection import narrowed

    source = Source(options.file.name, options.file.read_bytes())
    with open_study(options) as study:
        choices = Choices.saved(study)
        if not choices.systems:
            raise TagwiseError("There is no tagger's output that these answers could be about.")
        judge = None if options.judge is None else judge_named(study, options.judge)
        notes = take_answers(SpotCheck(study, choices), source, judge)
        if (check := SpotCheck(narrowed(study), choices)).design:
            notes.append(advice(check, check.sample()))
    say(" ".join(notes))


def _verdict_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--by", choices=["gold", "answers"], help="what to judge by, if the study has both"
    )
    parser.add_argument(
        "--goal",
        type=str.lower,
        choices=["network", "index", "edition", "counts"],
        help="what the names are for, which decides what counts as right (default: as in the app)",
    )
    parser.add_argument("--labels", metavar="PER,LOC,ORG|all", help="default: the goal's")
    add_lenses(parser)
    add_documents_filter(parser, as_in_app=True)


def _verdict(study: "Study", options: Namespace) -> "Verdict":
    """Goes by the app's choices, but for what the options say. It saves nothing."""
    from tagwise.cli.selection import saved_or_chosen
    from tagwise.decide.goals import GOALS, with_goal
    from tagwise.decide.verdict import Verdict

    options.gold, goal = None, GOALS.get(options.goal)
    stated = saved_or_chosen(study, options)
    choices = with_goal(study, stated, goal) if goal else stated
    if options.labels:
        choices = replace(choices, labels=stated.labels)
    return Verdict.of(study, choices, options.by, goal)


@command(
    "verdict",
    "Say which tagger to use, with all scores and their ranges, as JSON.",
    _verdict_arguments,
)
def run_verdict(options: Namespace) -> None:
    from scoring.uncertainty import MEASURES
    from tagwise.decide import verdict_words as words
    from tagwise.decide.judges import answer_counts
    from tagwise.decide.pitfalls import warnings
    from tagwise.judgements.answers import judge_title

    with open_study(options) as study:
        verdict = _verdict(study, options)
        source, estimates = verdict.evidence.source, verdict.evidence.estimates
        if source == "agreement":
            raise TagwiseError(
                "There is no gold and no answer to judge by yet. Start with `tagwise ask`."
            )
        if options.by not in (None, source):
            raise TagwiseError(f"The study has no {options.by} to judge these taggers by.")
        candidates = {
            name: {m: [round(x, 2) for x in estimates.with_range(name, m)] for m in MEASURES}
            for name in estimates.ranking
        }
        result = {
            "choice": verdict.choice,
            "settled": verdict.settled,
            "candidates": candidates,
            "recall_of": verdict.evidence.recall_of,
            "warnings": warnings(verdict),
            "judges": {judge_title(judge): n for judge, n in answer_counts(study).items()},
        }
        say(" ".join([f"{words.headline(verdict)}.", *words.sentences(verdict)]))
        for warning in warnings(verdict, lambda finding: finding.for_terminal):
            say(warning)
    print(json.dumps(result, ensure_ascii=False))


def _report_arguments(parser: ArgumentParser) -> None:
    _verdict_arguments(parser)
    add_output(parser)


@command(
    "report",
    "Write the verdict as one HTML file, with the choices made in the app.",
    _report_arguments,
)
def run_report(options: Namespace) -> None:
    from tagwise.decide.verdict_words import headline
    from tagwise.export.report import report_html

    with open_study(options, final_names=True) as study, output_file(options.output, study) as out:
        verdict = _verdict(study, options)
        out.write(report_html(verdict).encode())
        title = headline(verdict)
    say(f"{title}.")


def _vote_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--systems", required=True, metavar="A,B,C", help="the layers that vote")
    parser.add_argument(
        "--at-least",
        type=int,
        metavar="N",
        help="votes that a name needs: 1 is the union, all is unanimous (default: more than half)",
    )
    parser.add_argument("--as", dest="name", metavar="LAYER", help="the new layer's name")
    add_lenses(parser)


@command("vote", "Add a layer of the names on which enough systems agree.", _vote_arguments)
def run_vote(options: Namespace) -> None:
    from scoring.lenses import lenses
    from tagwise.cli.selection import chosen
    from tagwise.derived.votes import add_vote

    with open_study(options) as study:
        choices = chosen(study, options)
        for lens in choices.lenses:
            if lens in lenses() and lenses()[lens].needs_gold:
                raise TagwiseError(f"A vote cannot look at the gold. Use {lens} when you score it.")
        at_least = len(choices.systems) // 2 + 1 if options.at_least is None else options.at_least
        name = add_vote(study, choices, choices.systems, at_least, options.name)
        _say_added(study, name)


def _combine_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add = parser.add_argument
    add("--as", dest="name", metavar="LAYER", help="the layer's name; learning again replaces it")
    add(
        "--gold", metavar="LAYER", help="learn from this (default: the answers or the study's gold)"
    )
    add("--systems", metavar="A,B", help="the taggers to combine (default: the study's choice)")
    add("--labels", metavar="A,B|all", help="default: the study's choice")
    add_lenses(parser)


@command(
    "combine",
    "Add a combination of the taggers, learned from answers or a gold.",
    _combine_arguments,
)
def run_combine(options: Namespace) -> None:
    from tagwise.cli.selection import saved_or_chosen
    from tagwise.decide.combination import add_combination, what_it_learned

    with open_study(options) as study:
        choices = saved_or_chosen(study, options)
        name = add_combination(study, choices, options.name, from_gold=bool(options.gold) or None)
        _say_added(study, name)
        print(what_it_learned(study.layer(name)))


def _say_added(study: "Study", name: str) -> None:
    size = study.size(name)
    say(f"Added {name}: {counted(size.mentions, 'name')} in {counted(size.documents, 'document')}.")
