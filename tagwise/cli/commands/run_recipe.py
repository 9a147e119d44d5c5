"""`tagwise run`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tagwise.cli.base import add_output, command, say, write_csv, write_scores
from tagwise.errors import TagwiseError
from tagwise.wording import listed

if TYPE_CHECKING:
    from tagwise.export.recipe.reading import Recipe
    from tagwise.query.choices import Choices
    from tagwise.store.study import Study


def _recipe_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("recipe", type=Path, metavar="YAML", help="the Export page writes one")
    add_output(parser)


@command("run", "Add files, tag and score, as a YAML file says.", _recipe_arguments)
def run_recipe(options: Namespace) -> int:
    from tagwise.cli.commands.tagging import tag
    from tagwise.cli.selection import announced
    from tagwise.export.recipe.choosing import choices_of, save_choices
    from tagwise.export.recipe.reading import LARGEST, read_recipe
    from tagwise.export.recipe.steps import still_to_tag
    from tagwise.query.selection import narrowed, stated_selection
    from tagwise.refresh import refresh
    from tagwise.store.study import Study

    file, code = options.recipe.absolute(), 0
    with file.open("rb") as stream:
        recipe = read_recipe(stream.read(LARGEST + 1))
    path, is_own = _gather(recipe, file)
    with Study(path) as study:
        for step in recipe.taggers:
            if work := still_to_tag(study, step, file.parent):
                settings, left = work
                code |= tag(
                    study, settings, layer=step.layer, limit=left, tokens_from=step.tokens_from
                )
        refresh(study)
        choices = choices_of(study, recipe.scoring)
        selection = stated_selection(study, recipe.years, recipe.where)
        if is_own:
            save_choices(study, choices)
            selection.save(study)
        _write_results(announced(narrowed(study, selection)), choices, options.output)
    say(f"The study is {path}.")
    return code


def _gather(recipe: "Recipe", file: Path) -> tuple[Path, bool]:
    """The study with its files added, and whether the recipe made it.

    The choices in a study that somebody made in the app stay as they are.
    """
    from tagwise.cli.commands.studies import password_for
    from tagwise.export.archive import unpack
    from tagwise.export.recipe.steps import places, uploads
    from tagwise.importing.adding import add_paths

    path, archive = places(recipe, file)
    is_own = not (recipe.study and path.exists())
    groups = uploads(recipe, file.parent)
    if archive:
        with archive.open("rb") as packed:
            say(f"Opened the archive {unpack(packed, path, password_for(packed))}.")
    for paths, layer, options in groups:
        report = add_paths(str(path), paths, layer=layer, options=options)
        for line in (*report.notes, report.summary()):
            say(line)
    return path, is_own


def _write_results(study: "Study", choices: "Choices", output: Path | None) -> None:
    from tagwise.compare.checkup import findings
    from tagwise.compare.comparison import Comparison
    from tagwise.compare.divergence import divergence_table

    if not choices.systems:
        raise TagwiseError("There is no tagger's output to compare. Name one under `taggers`.")
    if choices.lenses:
        say(f"Lenses: {listed(choices.lenses)}.")
    for finding in findings(study, choices):
        lens = finding.mend and finding.mend.lens
        say(f"Check-up: {finding.message}" + (f" Try `lenses: [{lens}]`." if lens else ""))
    if choices.gold is None:
        say("There is no gold, so this is how far the taggers differ, not their scores.")
        write_csv(divergence_table(study, choices), output, study, decimals=4)
        return
    comparison = Comparison(study, choices)
    comparison.require_overlap()
    if comparison.mode.name != choices.mode:
        say(f"These layers and this counting do not allow the mode {choices.mode}.")
    say(f"The gold is {choices.gold}, and the mode {comparison.mode.name}.")
    say(comparison.scope_sentence())
    unused = ["total", "f"] if choices.beta == 1 else ["total"]
    write_scores(comparison.scores().drop(columns=unused), output, study)
