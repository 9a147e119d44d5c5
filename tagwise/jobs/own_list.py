"""Tagging with one of a study's lists of names."""

from ner_runners.base import Settings
from ner_runners.name_list import LIST
from tagwise.errors import TagwiseError
from tagwise.jobs.control import start
from tagwise.store.study import Study
from tagwise.store.tagger_data import OPTION, list_keys
from tagwise.wording import listed


def list_settings(study: Study, title: str, *, slips: bool = False) -> Settings:
    """Returns the settings for tagging with one of the study's lists, as it is now."""
    keys = list_keys(study)
    if title not in keys:
        there = f"It has {listed(keys)}." if keys else "It has no lists."
        raise TagwiseError(f"There is no file {title}, and the study has no such list. {there}")
    options: dict[str, object] = {OPTION: keys[title]}
    if slips:
        options["slips"] = True
    return Settings(LIST.name, title, options=options)


def tag_with_list(study: Study, title: str, *, slips: bool = False) -> str:
    """Queues every text that the list has not been through, and returns the layer's name."""
    return start(study, list_settings(study, title, slips=slips), fit=True)
