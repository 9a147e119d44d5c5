"""The recipe for a study as it stands."""

from typing import Any

import yaml

from scoring.lenses import lenses
from tagwise.corpus.layer_descriptions import other_models
from tagwise.corpus.model import Layer
from tagwise.corpus.model_names import portable
from tagwise.export.archive import SUFFIX
from tagwise.export.recipe.steps import ANYWAY
from tagwise.jobs.language import language_counts
from tagwise.jobs.models_used import left_out
from tagwise.jobs.routing import stored_routing
from tagwise.query.catalogue import layer_size
from tagwise.query.choices import Choices
from tagwise.query.selection import Selection
from tagwise.store.study import Study

_HEADER = """\
# Run this with: tagwise run THIS_FILE
# If the archive lies beside this file it is used, and else the study of that name in the app.
# To start from your sources instead, replace those two lines with `files: [a.zip, b.conll]`.
"""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quotes all that starts like a number, since the reader knows more forms of those."""
        style = "'" if data[:1] in "-0123456789" or data in ("NaN", "Infinity") else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def write_recipe(study: Study) -> str:
    """Returns the study's recipe. It names each tagger's model and settings, and never a key."""
    choices = Choices.saved(study)
    layers = [study.layer(name) for name in filter(None, [choices.gold, *choices.systems])]
    years, where = Selection.saved(study).as_stated()
    recipe = {
        "study": study.path.stem,
        "archive": study.path.stem + SUFFIX,
        "taggers": list(filter(None, (_tagging(study, layer) for layer in layers))) or None,
        "years": years,
        "where": where or None,
        "gold": choices.gold,
        "systems": list(choices.systems),
        "labels": list(choices.labels),
        "mode": choices.mode,
        "counting": choices.counting,
        "average": choices.average,
        "beta": choices.beta,
        "lenses": [_lens(name, choices) for name in choices.lenses],
        "label_map": dict(choices.label_map),
    }
    stated = {key: value for key, value in recipe.items() if value is not None}
    return _HEADER + yaml.dump(stated, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def _tagging(study: Study, layer: Layer) -> dict[str, Any] | None:
    """A layer on a sample gets its size as a limit, so that a new run costs no more.

    A `language` has one model read all texts, so it is stated only where that is what happened.
    """
    if (routing := stored_routing(layer)) is None:
        return None
    settings, covered = routing.settings, layer_size(study, layer.name).documents
    one_for_all = routing.reach == "all" or (
        list(language_counts(study)) == [settings.language] and not other_models(layer)
    )
    anyway = {ANYWAY: True} if routing.anyway and not one_for_all else {}
    readable = study.document_count() - len(left_out(study, layer))
    entry = {
        "tagger": settings.tagger,
        "model": portable(settings.model) if one_for_all or routing.reach == "model" else None,
        "language": settings.language if one_for_all else None,
        "options": {**settings.options, **anyway},
        "as": layer.name,
        "tokens_from": layer.tokens_from,
        "limit": covered if covered < readable else None,
    }
    return {key: value for key, value in entry.items() if value}


def _lens(name: str, choices: Choices) -> str | dict[str, Any]:
    defaults = lenses()[name].defaults
    changed = {
        k: v for k, v in choices.lens_options.get(name, {}).items() if v != defaults.get(k, v)
    }
    return {name: changed} if changed else name
