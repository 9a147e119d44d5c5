"""`tagwise divergence`, and `tagwise score` for names and for the other tasks."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tagwise.cli.base import (
    add_documents_filter,
    add_output,
    add_selection,
    add_study,
    comma_list,
    command,
    open_study,
    say,
    write_csv,
    write_scores,
)
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed

if TYPE_CHECKING:
    import pandas as pd

    from tagwise.store.study import Study
    from tagwise.tasks.base import Evaluation

_TASKS_OF = {
    "nil": ("linking",),
    "graph_map": ("linking",),
    "single": ("slots",),
    "gold_entities": ("slots",),
    "mode": ("linking",),
    "lens": ("linking",),
    "labels": ("linking", "slots"),
}
_HOLDS = {"linking": "links", "slots": "facts", "content": "extracted text"}
_ORBIS_MODES = {"perfect": "exact", "overlapping": "partial"}


def _divergence_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add_selection(parser)
    add_documents_filter(parser)
    add_output(parser)


@command(
    "divergence",
    "Count each system's names by document, and their spread, as CSV.",
    _divergence_arguments,
)
def run_divergence(options: Namespace) -> None:
    from tagwise.cli.selection import chosen
    from tagwise.compare.divergence import divergence_table
    from tagwise.query.choices import Choices

    with open_study(options) as study:
        choices = chosen(study, options, Choices.saved(study).gold)
        if not choices.systems:
            raise TagwiseError("There is no tagger's output to compare yet. Run a tagger first.")
        table = divergence_table(study, choices)
    if table.empty:
        raise TagwiseError("No document is covered by all of the systems. Leave one out.")
    write_csv(table, options.output, study, decimals=4)


def _score_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--gold", required=True, metavar="LAYER", help="the layer that is right")
    add_selection(parser)
    add_documents_filter(parser)
    parser.add_argument(
        "--mode", help="exact (default), contained, partial and, for ner, bag or iob"
    )
    parser.add_argument("--counting", choices=["standard", "paper"], default="standard")
    parser.add_argument("--task", choices=["ner", "linking", "slots", "content"], default="ner")
    add_output(parser)
    _add_task_options(parser)


@command("score", "Score systems against a gold, as CSV.", _score_arguments)
def run_score(options: Namespace) -> None:
    with open_study(options) as study:
        study.layer(options.gold)
        table = (
            _score_names(study, options) if options.task == "ner" else _score_task(study, options)
        )
    write_scores(table, options.output, study)


def _score_names(study: "Study", options: Namespace) -> "pd.DataFrame":
    from scoring.modes import MODES
    from tagwise.cli.selection import chosen
    from tagwise.compare.checkup import findings
    from tagwise.compare.comparison import Comparison

    mode = MODES.get(options.mode or "exact")
    if mode is None:
        raise TagwiseError(f"There is no mode called {options.mode}. Use {listed(MODES, 'or')}.")
    choices = replace(chosen(study, options, options.gold), counting=options.counting)
    comparison = Comparison(study, choices)
    comparison.require_overlap()
    if comparison.without_offsets and mode.pairing:
        mode = MODES["bag"]
        say(f"Scored as a bag of names: no positions in {listed(comparison.without_offsets)}.")
    if mode.on_tokens and not comparison.has_tokens:
        say("The gold has no tokens of its own, so the text was split into words.")
    table = comparison.scores(mode).drop(columns=["f", "total"])
    say(comparison.scope_sentence())
    for finding in findings(study, choices):
        if finding.serious:
            say(finding.for_terminal)
    return table


def _add_task_options(parser: ArgumentParser) -> None:
    """Options that only these tasks have."""
    linking = parser.add_argument_group("with --task linking")
    linking.add_argument(
        "--nil", choices=["count", "ignore"], help="names that the graph lacks (default: count)"
    )
    linking.add_argument(
        "--graph-map",
        action="append",
        type=Path,
        metavar="FILE",
        help="a table of old and new identifiers, or an owl:sameAs file; may be one of each",
    )
    slots = parser.add_argument_group(
        "with --task slots", "--labels names the slots; 'children>birthplace' takes two hops"
    )
    slots.add_argument("--single", metavar="SLOT,SLOT", help="the slots that have one value")
    slots.add_argument(
        "--gold-entities",
        action="store_true",
        help="leave out facts about entities that the gold does not describe",
    )


def _score_task(study: "Study", options: Namespace) -> "pd.DataFrame":
    for option, tasks in _TASKS_OF.items():
        if getattr(options, option) and options.task not in tasks:
            flag = f"--{option.replace('_', '-')}"
            raise TagwiseError(f"{flag} does not apply to --task {options.task}. Leave it out.")
    if options.counting != "standard":
        raise TagwiseError("The paper's counting is for NER only. Leave --counting out.")
    make = {"linking": _linking, "slots": _slots, "content": _content}[options.task]
    evaluation = make(study, options)
    evaluation.require_overlap()
    table = evaluation.scores().drop(columns="total", errors="ignore")
    for remark in evaluation.remarks():
        say(remark)
    say(f"Scored on {counted(len(evaluation.documents), evaluation.unit)}.")
    return table


def _systems(study: "Study", options: Namespace, offered: list[str]) -> tuple[str, ...]:
    from tagwise.cli.selection import layer_names

    others = [name for name in offered if name != options.gold]
    systems = layer_names(study, options.systems) if options.systems else others
    for name in (options.gold, *systems):
        if name not in offered:
            raise TagwiseError(
                f"The layer {name} has no {_HOLDS[options.task]}. "
                + (f"Use {listed(offered, 'or')}." if offered else "No layer of this study has.")
            )
    return tuple(systems)


def _linking(study: "Study", options: Namespace) -> "Evaluation":
    from scoring.lenses import lenses
    from tagwise.cli.selection import chosen
    from tagwise.tasks.graph_maps import read_graph_map, saved_options
    from tagwise.tasks.linking import Linking, linking_layers

    systems = _systems(study, options, linking_layers(study))
    choices, maps = chosen(study, options, options.gold), saved_options(study)
    given = [read_graph_map(path.name, path.read_bytes()) for path in options.graph_map or ()]
    if len({graph_map.lens for graph_map in given}) < len(given):
        raise TagwiseError("Give at most one table of changes and one file of translations.")
    for graph_map in given:
        maps[graph_map.lens] = graph_map.options
        say(f"Lens {graph_map.lens}: {graph_map.summary}.")
    for name in choices.lenses:
        if name in lenses() and lenses()[name].task == "linking" and name not in maps:
            raise TagwiseError(f"The lens {name} needs a file. Give it with --graph-map.")
    choices = replace(
        choices,
        mode=_ORBIS_MODES.get(options.mode, options.mode or "exact"),
        labels=choices.labels if (options.labels or "all").lower() != "all" else (),
        lenses=(*choices.lenses, *(graph_map.lens for graph_map in given)),
        lens_options={**choices.lens_options, **maps},
    )
    return Linking(study, options.gold, systems, choices, count_nil=options.nil != "ignore")


def _slots(study: "Study", options: Namespace) -> "Evaluation":
    from scoring.tasks.slots import Query
    from tagwise.corpus.facts import slot_key
    from tagwise.tasks.slots import Slots, slot_layers, slots_in

    systems = _systems(study, options, slot_layers(study))
    slots = comma_list(options.labels) or slots_in(study, [options.gold])
    if (options.labels or "").lower() == "all":
        slots = slots_in(study, [options.gold, *systems])
    single = comma_list(options.single)
    if unknown := [slot for slot in single if slot_key(slot) not in map(slot_key, slots)]:
        raise TagwiseError(f"{listed(unknown)} is not among the slots: {listed(slots)}.")
    query = Query(tuple(slots), tuple(single), options.gold_entities)
    return Slots(study, options.gold, systems, query)


def _content(study: "Study", options: Namespace) -> "Evaluation":
    from tagwise.tasks.content import Content, content_layers

    return Content(study, options.gold, _systems(study, options, content_layers(study)))
