"""Brings all that a study derives up to date. Each page run and each command calls it once."""

import shutil
from contextlib import suppress

from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
from tagwise.store.study import Study


def refresh(study: Study, *, final_names: bool = False) -> None:
    """Finishes a removal, gives texts a language, and redoes derived layers that are outdated.

    With `final_names` it also makes the corrected names from the layer that the user goes on with,
    which can take a verdict. What it imports is slow to load, and most studies need none of it.
    """
    if study.read_only:
        return
    study.complete_file()
    if study.has_leftovers and _has_room_for_a_copy(study):
        from tagwise.editing.traces import erase_leftovers

        erase_leftovers(study)
    if _lacks_languages(study):
        from tagwise.importing.document_languages import give_missing_languages

        with suppress(TagwiseError):  # On a full disk the study is still read, and this waits.
            give_missing_languages(study)
    layers = [layer for layer in study.layers().values() if not layer.is_detached]
    for layer in layers:
        if layer.is_combined and layer.inputs:
            from tagwise.derived.votes import refresh_combined

            refresh_combined(study, layer)
    corrected = next((layer for layer in layers if layer.kind == "corrected"), None)
    if corrected or (final_names and study.judgements.count("answer")):
        from tagwise.decide.working_layer import chosen_layer
        from tagwise.derived.corrected_layer import CorrectedLayer

        if corrected and not final_names and not study.settings.chosen_layer:
            source = next(iter(corrected.inputs), None)
        else:
            source = chosen_layer(study)
        CorrectedLayer(study, source).refresh()


def _lacks_languages(study: Study) -> bool:
    """Texts without one are all those of an older study, or the last that were added."""

    def look() -> bool:
        ids = study.ids()
        return any(text.language is None for text in study.documents(ids[:1] + ids[-1:]))

    return get_or_compute((study.identity, "lacks languages"), study.corpus_revision, look)


def _has_room_for_a_copy(study: Study) -> bool:
    """Writing the file anew takes that, in the log and in a draft."""
    return shutil.disk_usage(study.path.parent).free > 2 * study.path.stat().st_size
