"""Three letters with a gold and two taggers, as fixtures."""

import pytest

from tagwise.compare.comparison import Comparison
from tagwise.query.choices import Choices
from tests.support.studies import fill

LETTERS = {
    "gold": {
        "a": "[Jan de Witt|PER] ging naar [Delft|LOC] en [Leiden|LOC].",
        "b": "[Anna|PER] schreef uit Gouda aan de [VOC|ORG] in [Delft|ORG].",
        "c": "In [Delft|LOC] woonde [van der Meer|PER].",
    },
    "first": {
        "a": "[Jan|PER] [de Witt|PER] ging naar [Delft|LOC] en Leiden.",
        "b": "[Anna|PER] schreef uit [Gouda|LOC] aan [de VOC|ORG] in [Delft|LOC].",
        "c": "In [Delft|LOC] woonde van der [Meer|LOC].",
    },
    "second": {
        "a": "[Jan de Witt|PER] ging naar [Delft|LOC] en Leiden.",
        "b": "[Anna|MISC] schreef uit [Gouda|LOC] aan de [VOC|ORG] in [Delft|LOC].",
        "c": "In [Delft|LOC] woonde [van der Meer|PER].",
    },
}


@pytest.fixture
def letters(study):
    """Eight gold names. `first` has 3 right, 6 wrong and 5 missed; `second` 5, 2 and 3."""
    fill(study, LETTERS)
    study.set_metadata(
        {
            "a": {"collection": "Witt", "date": "1672-08-20"},
            "b": {"collection": "VOC", "date": "3 mei 1701"},
            "c": {"collection": "Witt"},
        }
    )
    return study


@pytest.fixture
def compare():
    def comparison(study, **settings):
        study.settings.update(**settings)
        return Comparison(study, Choices.saved(study))

    return comparison
