"""The layer whose names the user goes on with: on Names, Counts and Export."""

from collections import defaultdict
from contextlib import suppress

from tagwise.decide.spot_check import saved_answers
from tagwise.decide.verdict import NoEvidenceError, Verdict
from tagwise.derived.corrected_layer import (
    CorrectedLayer,
    Judged,
    close_if_orphaned,
    last_correction,
    open_layer,
)
from tagwise.derived.votes import refresh_votes
from tagwise.query.catalogue import layer_size
from tagwise.query.choices import Choices, filled_layers
from tagwise.store.study import Study

_CHOSEN = "chosen layer"


def working_layer(study: Study) -> str | None:
    """Returns the corrected names, brought up to date, else the `chosen_layer`."""
    corrected = corrected_layer(study)
    return corrected.name or corrected.source


def corrected_layer(study: Study) -> CorrectedLayer:
    """Returns the chosen layer with the answers and corrections, after storing what has changed."""
    refresh_votes(study)
    if closed := close_if_orphaned(study):
        choose_layer(study, closed)
    corrected = CorrectedLayer(study, chosen_layer(study), _judged(study))
    if not study.read_only:
        corrected.refresh()
    return corrected


def refresh_corrections(study: Study) -> None:
    """Brings the combinations up to date, and the corrected names if the study has them."""
    refresh_votes(study)
    if open_layer(study):
        corrected_layer(study)


def choose_layer(study: Study, name: str) -> None:
    """Records that the user goes on with this layer, whatever the verdict says later."""
    study.settings[_CHOSEN] = name


def layers_to_choose(study: Study) -> list[str]:
    """Returns the layers from which corrections can start."""
    corrected = open_layer(study)
    return [name for name in filled_layers(study) if not corrected or name != corrected.name]


def chosen_layer(study: Study) -> str | None:
    """Returns the layer that the user chose or began to correct, else the verdict's choice.

    With no verdict it is the tagger that has read the most, or else the gold.
    """
    offered, corrected = layers_to_choose(study), open_layer(study)
    begun = corrected.provenance["starts_from"] if corrected and last_correction(study) else None
    for name in (study.settings.get(_CHOSEN), begun):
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


def _judged(study: Study) -> dict[str, list[Judged]]:
    """A name with the wrong edges stays, unless the user said where they should be."""
    judged = defaultdict(list)
    for (document, start, end, label), (judgement, fix) in saved_answers(study).items():
        if fix or judgement in ("right", "wrong", "label"):
            judged[document].append(Judged(start, end, label, judgement == "right"))
        if fix:
            judged[document].append(Judged(*fix[:3], True))
    return dict(judged)
