"""The layer whose names the user goes on with: on Names, Counts and Export."""

from contextlib import suppress

from tagwise.decide.verdict import NoEvidenceError, Verdict
from tagwise.derived.corrected_layer import (
    CorrectedLayer,
    last_correction,
    open_layer,
)
from tagwise.query.catalogue import layer_size
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.study import Study


def working_layer(study: Study) -> str | None:
    """Returns the corrected names as `refresh` left them, or else the `chosen_layer`."""
    corrected = open_layer(study)
    return corrected.name if corrected else chosen_layer(study)


def corrected_layer(study: Study) -> CorrectedLayer:
    """Returns the chosen layer, to be corrected."""
    return CorrectedLayer(study, chosen_layer(study))


def layers_to_choose(study: Study) -> list[str]:
    """Returns the layers from which corrections can start."""
    corrected = open_layer(study)
    return [name for name in filled_layers(study) if not corrected or name != corrected.name]


def chosen_layer(study: Study) -> str | None:
    """Returns the layer that the user chose or began to correct, else the verdict's choice.

    With no verdict it is the tagger that has read the most, or else the gold.
    """
    study = study.whole
    offered, corrected = layers_to_choose(study), open_layer(study)
    begun = corrected.inputs if corrected and last_correction(study) else ()
    for name in (study.settings.chosen_layer, *begun):
        if name in offered:
            return str(name)
    choices = Choices.saved(study)
    systems = [name for name in choices.systems if name in offered]
    if len(systems) > 1:
        with suppress(NoEvidenceError):
            if (winner := Verdict.of(study, choices).choice) in offered:
                return winner
    rest = systems or ([choices.gold] if choices.gold in offered else offered)
    return max(filter(None, rest), key=lambda n: layer_size(study, n).documents, default=None)
