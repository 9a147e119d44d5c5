"""Changing what a study already holds: removing and renaming documents and layers."""

from collections.abc import Sequence

from tagwise.decide.running_cost import tagger_of
from tagwise.decide.training import is_trained
from tagwise.derived.corrected_layer import correction_count, open_layer
from tagwise.editing.traces import erase_leftovers, traces_erased, trained_on
from tagwise.errors import TagwiseError
from tagwise.jobs import jobs
from tagwise.query.choices import Choices, versions
from tagwise.query.versions import documents
from tagwise.store.study import Study
from tagwise.store.tagger_data import drop_unused_data
from tagwise.wording import counted, listed


def remove_documents(study: Study, ids: Sequence[str]) -> None:
    """Removes documents, with all the names, answers and corrections in them."""
    with study.transaction():
        known = documents(study).index
        if unknown := [id_ for id_ in ids if id_ not in known]:
            raise TagwiseError(f"The study has no document called {listed(unknown[:5], 'or')}.")
        _require_idle(study)
        with traces_erased(study, ids):
            study.remove_documents(ids)
    erase_leftovers(study)


def document_losses(study: Study, ids: Sequence[str]) -> str:
    """Returns sentences on the gold and the models that would go with these documents."""
    gold = Choices.saved(study).gold
    covered = len(study.covered(gold).intersection(ids)) if gold else 0
    said = [f"The gold loses {counted(covered, 'document')}."] if covered else []
    if taught := [layer.name for layer in trained_on(study, ids)]:
        said.append(
            f"The model behind {listed(taught)} has learned from this text, so it is deleted. The "
            "names that it found elsewhere stay."
        )
    return " ".join(said)


def rename_layer(study: Study, old: str, new: str) -> str:
    """Renames a layer and returns the new name. The gold stays what it was, whatever the names."""
    new = new.strip()
    if not new:
        raise TagwiseError("A layer needs a name.")
    with study.transaction():
        study.layer(old)
        if new != old:
            _require_idle(study, old)
            gold = Choices.saved(study).gold
            study.rename_layer(old, new)
            gold = new if gold == old else gold
            if Choices.saved(study).gold != gold:
                study.settings.gold = gold
    return new


def remove_layer(study: Study, name: str) -> None:
    """Removes a layer. If it is the gold, only an earlier version of it takes that place."""
    with study.transaction():
        _require_idle(study, name)
        was_gold, successor = Choices.saved(study).gold == name, _earlier_version(study, name)
        corrected, has_corrections = open_layer(study), correction_count(study) > 0
        tagger = tagger_of(study, name)
        study.remove_layer(name)
        drop_unused_data(study)
        if tagger and tagger.remote:
            study.replies.drop_without("layer")
        if corrected and name in corrected.inputs and has_corrections:
            study.settings.chosen_layer = corrected.name
        elif corrected and name in corrected.inputs:  # It held only answers, and those stay.
            study.remove_layer(corrected.name)
        if was_gold and Choices.saved(study).gold != successor:
            study.settings.gold = successor
        study.has_leftovers = True
    erase_leftovers(study)


def layer_losses(study: Study, name: str) -> list[str]:
    """Returns sentences on what else changes when this layer is removed."""
    said = []
    if Choices.saved(study).gold == name:
        earlier = _earlier_version(study, name)
        then = f"“{earlier}” is the gold again" if earlier else "the study has no gold to score by"
        said.append(f"This layer is the gold. Without it, {then}.")
    followers = [layer for layer in study.layers().values() if name in layer.inputs]
    if made_of_it := [layer.name for layer in followers if layer.kind != "corrected"]:
        said.append(f"What was made from it stays, but gets no new texts: {listed(made_of_it)}.")
    if any(layer.kind == "corrected" for layer in followers) and correction_count(study):
        said.append(
            "Your corrected names stay as they are, but their corrections can no longer be undone "
            "or applied to other texts. To keep that, first start them from another layer on Read."
        )
    if name in study.settings.spot_check_taggers and study.judgements.count("answer"):
        said.append(
            "The spot check's questions were drawn with it, so some answers may stop counting. "
            "If you only untick it under Taggers, they all count."
        )
    if is_trained(study.layer(name)):
        said.append("The model that was trained for it is deleted too.")
    if study.layer(name).kind == "corrected":
        said.append("It holds your corrections from Read. Answers to the spot check stay in use.")
    return said


def _earlier_version(study: Study, name: str) -> str | None:
    return next(reversed(versions(study, name)[:-1]), None)


def _require_idle(study: Study, layer: str | None = None) -> None:
    """A job knows its layer by name, and the layer whose tokens it reads."""
    for job in jobs(study):
        if job.active and layer in (None, job.layer, *study.layer(job.layer).inputs):
            raise TagwiseError(f"{job.layer} is still tagging. Stop it first, or let it finish.")
