"""The rules for comparing names, from strict to loose: `tidy`, `squeeze` and `fold`."""

import re
import unicodedata

from tagwise.corpus.model import squeeze

__all__ = ["fold", "printable", "squeeze", "tidy"]


CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f]")
"""A file that has these is not taken for text."""


def printable(text: str) -> str:
    """Returns the text with a space for each control character, so that positions stay."""
    return CONTROL_CHARACTER.sub(" ", text)


def tidy(name: str) -> str:
    """Returns a name in NFC with single spaces: the form in which names are listed."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def fold(name: str) -> str:
    """Returns a name without white space or letter case: the form in which names are looked up.

    It is in NFD, so that a text folds to what its characters fold to one by one.
    """
    return "".join(unicodedata.normalize("NFD", name.casefold()).split())
